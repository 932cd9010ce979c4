//! Reads a repository's blobs, from one `git cat-file --batch` that starts when the first is wanted.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use camino::{Utf8Path, Utf8PathBuf};
use parking_lot::Mutex;

use super::command::git;

pub(super) struct BlobReader {
    root: Utf8PathBuf,
    process: Mutex<Option<CatFileProcess>>,
}

struct CatFileProcess {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl BlobReader {
    pub fn new(root: &Utf8Path) -> Self {
        Self { root: root.to_owned(), process: Mutex::default() }
    }

    /// The first `limit` bytes of a blob. `name` is its id, or `commit:path`.
    pub fn read(&self, name: &str, limit: u64) -> io::Result<Vec<u8>> {
        let mut process = self.process.lock();
        let CatFileProcess { child, output } = match &mut *process {
            Some(running) => running,
            None => process.insert(CatFileProcess::start(&self.root)?),
        };
        writeln!(child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?, "{name}")?;
        let mut header = String::new();
        output.read_line(&mut header)?;
        // The header's last word is the size, or `missing`.
        let last_word = header.split_whitespace().next_back().unwrap_or_default();
        let size: u64 = last_word.parse().map_err(|_| io::ErrorKind::NotFound)?;
        let mut bytes = Vec::new();
        output.take(size.min(limit)).read_to_end(&mut bytes)?;
        // The rest of the blob is skipped, with the line end that follows it.
        io::copy(&mut output.take(size + 1 - bytes.len() as u64), &mut io::sink())?;
        Ok(bytes)
    }
}

impl CatFileProcess {
    fn start(root: &Utf8Path) -> io::Result<Self> {
        let mut command = git(root);
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn()?;
        let output = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { child, output })
    }
}

impl Drop for CatFileProcess {
    fn drop(&mut self) {
        // Waiting closes the process's input first, which ends it.
        let _ = self.child.wait();
    }
}
