//! Undo data: a file of JSON lines for each run, a header and then a step for each edit.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::places::{Places, create_private_dir};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::disk::Content;

const FORMAT: u32 = 1;
const KEPT_RUNS: usize = 50;

#[derive(Serialize, Deserialize)]
pub struct Header {
    version: u32,
    project: Utf8PathBuf,
    pub command: String,
}

#[derive(Serialize, Deserialize)]
pub struct Step {
    pub path: Utf8PathBuf,
    pub before: Option<Content>,
    /// The hash of what was about to be written; `None` for a deletion.
    pub after: Option<u64>,
    /// Folders made for it, deepest first.
    pub new_dirs: Vec<Utf8PathBuf>,
}

pub struct Journal {
    dir: PathBuf,
    header: Header,
    file: Option<File>,
}

fn dir_of(places: &Places, project: &Utf8Path) -> PathBuf {
    places.state().join("undo").join(format!("{:016x}", xxh3_64(project.as_str().as_bytes())))
}

/// Oldest first.
fn runs(dir: &Path) -> Vec<(u64, PathBuf)> {
    let paths = fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut runs: Vec<_> = paths
        .filter_map(|path| Some((path.file_name()?.to_str()?.strip_suffix(".jsonl")?.parse().ok()?, path)))
        .collect();
    runs.sort();
    runs
}

fn line(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok([serde_json::to_vec(value)?, vec![b'\n']].concat())
}

impl Journal {
    pub fn new(places: &Places, project: &Utf8Path, command: &str) -> Self {
        Self {
            dir: dir_of(places, project),
            header: Header { version: FORMAT, project: project.to_owned(), command: command.to_owned() },
            file: None,
        }
    }

    pub fn append<'a>(&mut self, steps: impl Iterator<Item = &'a Step>) -> Result<()> {
        let lines = steps.map(line).collect::<Result<Vec<_>>>()?.concat();
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(self.begin().with_context(|| self.dir.display().to_string())?),
        };
        let length = file.metadata()?.len();
        // Half a line must not be left in front of a later step.
        Ok(file.write_all(&lines).and_then(|()| file.sync_data()).inspect_err(|_| _ = file.set_len(length))?)
    }

    fn begin(&self) -> Result<File> {
        create_private_dir(&self.dir)?;
        let earlier = runs(&self.dir);
        let number = earlier.last().map_or(1, |(number, _)| number + 1);
        let mut file =
            File::options().append(true).create_new(true).open(self.dir.join(format!("{number:06}.jsonl")))?;
        file.write_all(&line(&self.header)?)?;
        earlier.iter().rev().skip(KEPT_RUNS - 1).for_each(|(_, path)| _ = fs::remove_file(path));
        Ok(file)
    }
}

pub struct Recorded {
    pub file: PathBuf,
    pub header: Header,
    pub steps: Vec<Step>,
}

/// The latest run that got as far as an edit.
pub fn latest(places: &Places, project: &Utf8Path) -> Result<Option<Recorded>> {
    for (_, file) in runs(&dir_of(places, project)).into_iter().rev() {
        let context = || format!("cannot read the undo data in {}", file.display());
        let bytes = fs::read(&file).with_context(context)?;
        // A line without its end was cut short before its edit began.
        let lines: Vec<_> = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n")).collect();
        if let [header, steps @ ..] = &lines[..]
            && !steps.is_empty()
        {
            let header: Header = serde_json::from_slice(header).with_context(context)?;
            ensure!(header.version <= FORMAT, "{} was written by a newer ctxc", file.display());
            let steps = steps
                .iter()
                .map(|step| serde_json::from_slice(step))
                .collect::<Result<_, _>>()
                .with_context(context)?;
            return Ok(Some(Recorded { file, header, steps }));
        }
    }
    Ok(None)
}
