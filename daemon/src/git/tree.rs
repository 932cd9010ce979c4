//! A git revision as a file system.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};
use ctxc_analysis::{DirEntry, FileSystem, Stamp, Stat};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::git;

const MAX_LINK_BYTES: u64 = 4096;

enum Node {
    Dir(Vec<DirEntry>),
    File { id: String, size: u64 },
    Link { id: String },
}

pub struct GitTree {
    nodes: FxHashMap<Utf8PathBuf, Node>,
    /// `git cat-file --batch`.
    objects: Mutex<(Child, BufReader<ChildStdout>)>,
}

impl GitTree {
    /// `launch_dir` exists in the tree even if the revision is older than it.
    pub fn open(root: &Utf8Path, launch_dir: &Utf8Path, revision: &str) -> Result<Self> {
        let listing = git(root)
            .args(["ls-tree", "-r", "-t", "-l", "-z", "--end-of-options", revision])
            .output()
            .context("--base needs git")?;
        if !listing.status.success() {
            bail!("cannot read revision {revision}: {}", String::from_utf8_lossy(&listing.stderr).trim());
        }
        let outside = launch_dir.ancestors().map(Utf8Path::to_owned).chain([root.join(".git")]);
        let mut nodes: FxHashMap<_, _> = outside.map(|dir| (dir, Node::Dir(Vec::new()))).collect();
        for (details, name) in
            String::from_utf8_lossy(&listing.stdout).split('\0').filter_map(|line| line.split_once('\t'))
        {
            let node = match details.split_whitespace().collect::<Vec<_>>()[..] {
                ["120000", _, id, _] => Node::Link { id: id.to_owned() },
                [_, "blob", id, size] => Node::File { id: id.to_owned(), size: size.parse().unwrap_or_default() },
                _ => Node::Dir(Vec::new()),
            };
            // A commit can hold names that git would refuse to check out.
            if name.split('/').any(|part| part.eq_ignore_ascii_case(".git") || matches!(part, "" | "." | "..")) {
                continue;
            }
            let path = root.join(name);
            if let Some(Node::Dir(siblings)) = path.parent().and_then(|parent| nodes.get_mut(parent)) {
                siblings.push(DirEntry {
                    name: path.file_name().unwrap_or_default().to_owned(),
                    may_be_dir: !matches!(node, Node::File { .. }),
                });
            }
            nodes.insert(path, node);
        }
        let mut child = git(root)
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let output = BufReader::new(child.stdout.take().context("git has no output")?);
        Ok(Self { nodes, objects: Mutex::new((child, output)) })
    }

    fn blob(&self, id: &str, limit: u64) -> io::Result<Vec<u8>> {
        let (child, output) = &mut *self.objects.lock();
        writeln!(child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?, "{id}")?;
        let mut header = String::new();
        output.read_line(&mut header)?;
        let size: u64 =
            header.split_whitespace().nth(2).and_then(|size| size.parse().ok()).ok_or(io::ErrorKind::NotFound)?;
        let mut bytes = Vec::new();
        output.take(size.min(limit)).read_to_end(&mut bytes)?;
        io::copy(&mut output.take(size + 1 - bytes.len() as u64), &mut io::sink())?;
        Ok(bytes)
    }
}

impl Drop for GitTree {
    fn drop(&mut self) {
        // Waiting closes its input first, which ends it.
        let _ = self.objects.get_mut().0.wait();
    }
}

impl FileSystem for GitTree {
    fn stat(&self, path: &Utf8Path) -> Stat {
        match self.nodes.get(path) {
            None => Stat::Absent,
            Some(Node::Dir(_)) => Stat::Dir { stamp: Stamp::default() },
            Some(Node::File { size, .. }) => Stat::File { size: *size, stamp: Stamp::default() },
            Some(Node::Link { id }) => match self.blob(id, MAX_LINK_BYTES) {
                Ok(target) => Stat::Link(String::from_utf8_lossy(&target).into_owned().into()),
                Err(error) => Stat::Failed(error.kind()),
            },
        }
    }

    fn list(&self, dir: &Utf8Path) -> io::Result<Vec<DirEntry>> {
        match self.nodes.get(dir) {
            Some(Node::Dir(entries)) => Ok(entries.clone()),
            _ => Err(io::ErrorKind::NotADirectory.into()),
        }
    }

    fn read(&self, file: &Utf8Path, limit: u64) -> io::Result<Vec<u8>> {
        match self.nodes.get(file) {
            Some(Node::File { id, .. }) => self.blob(id, limit),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}
