//! Undo data: a file of JSON lines for each run, a header and then a step for each edit.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::private_dir::create_private_dir;
use ctxc_common::repository::{is_worktree, nearest_root};
use ctxc_proto::places::Places;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::content::PathContent;
use super::emptied::EmptiedFolder;

const FORMAT: u32 = 1;
const KEPT_RUNS: usize = 50;

#[derive(Serialize, Deserialize)]
pub struct JournalHeader {
    version: u32,
    pub project: Utf8PathBuf,
    pub command: String,
    /// The repository's root. With `folder_id`, it serves to find the project again after a move.
    pub root: Option<Utf8PathBuf>,
    pub folder_id: Option<String>,
    #[serde(default)]
    pub in_worktree: bool,
}

#[derive(Serialize, Deserialize)]
pub struct JournalStep {
    pub path: Utf8PathBuf,
    pub before: Option<PathContent>,
    /// The hash of what was about to be written; `None` for a deletion.
    pub after: Option<u64>,
    /// The file that the edit took text from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Utf8PathBuf>,
    /// The folders made for the file, deepest first.
    pub new_dirs: Vec<Utf8PathBuf>,
    /// The folders removed once the step's group was done, deepest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub emptied: Vec<EmptiedFolder>,
    /// The steps of one fix share a group. In undo data without groups, the whole run is one group.
    #[serde(default)]
    pub group: usize,
}

impl JournalStep {
    pub fn before_hash(&self) -> Option<u64> {
        self.before.as_ref().map(PathContent::hash)
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut Utf8PathBuf> {
        let emptied = self.emptied.iter_mut().map(|dir| &mut dir.path);
        self.new_dirs.iter_mut().chain(emptied).chain(&mut self.source).chain([&mut self.path])
    }

    /// Removes the folders made for the file, apart from those that have files in them.
    pub fn remove_new_dirs(&self) {
        for dir in &self.new_dirs {
            let _ = fs::remove_dir(dir);
        }
    }
}

pub struct Journal {
    dir: PathBuf,
    header: JournalHeader,
    file: Option<File>,
}

/// Returns an id that stays the same when the folder is renamed. An inode's number alone is soon used again.
pub fn folder_id(dir: &Utf8Path) -> Option<String> {
    let found = dir.metadata().ok()?;
    let born = found.created().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos();
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&found);
    #[cfg(not(unix))]
    let inode = 0;
    Some(format!("{inode}-{born}"))
}

/// Returns the folder of the project's undo data.
pub fn project_dir(places: &Places, project: &Utf8Path) -> PathBuf {
    places.state().join("undo").join(format!("{:016x}", xxh3_64(project.as_str().as_bytes())))
}

/// Returns the folders of all other projects' undo data.
pub fn other_dirs(places: &Places, project: &Utf8Path) -> Vec<PathBuf> {
    let own = project_dir(places, project);
    let all = fs::read_dir(places.state().join("undo")).into_iter().flatten().flatten().map(|entry| entry.path());
    all.filter(|dir| *dir != own).collect()
}

/// Returns the number and the file of each run in the folder, oldest first.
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
        let root = nearest_root(project);
        Self {
            dir: project_dir(places, project),
            header: JournalHeader {
                version: FORMAT,
                project: project.to_owned(),
                command: command.to_owned(),
                root: Some(root.to_owned()),
                folder_id: folder_id(project),
                in_worktree: is_worktree(root),
            },
            file: None,
        }
    }

    /// Stores the steps, and returns the offset at which they start, for [`Self::retract`].
    pub fn append<'a>(&mut self, steps: impl Iterator<Item = &'a JournalStep>) -> Result<u64> {
        let lines = steps.map(line).collect::<Result<Vec<_>>>()?.concat();
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(self.begin().with_context(|| self.dir.display().to_string())?),
        };
        let start = file.metadata()?.len();
        // Half a line must not be left in front of a later step.
        file.write_all(&lines).and_then(|()| file.sync_data()).inspect_err(|_| self.retract(start))?;
        Ok(start)
    }

    pub fn retract(&mut self, start: u64) {
        if let Some(file) = &mut self.file {
            let _ = file.set_len(start).and_then(|()| file.seek(SeekFrom::End(0)));
        }
    }

    fn begin(&self) -> Result<File> {
        create_private_dir(&self.dir)?;
        let earlier = runs(&self.dir);
        let number = earlier.last().map_or(1, |(number, _)| number + 1);
        let mut options = File::options();
        // The journal holds whole files, and some of those are private.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create_new(true).open(self.dir.join(format!("{number:06}.jsonl")))?;
        file.write_all(&line(&self.header)?)?;
        for (_, path) in earlier.iter().rev().skip(KEPT_RUNS - 1) {
            let _ = fs::remove_file(path);
        }
        Ok(file)
    }
}

pub struct RecordedRun {
    pub file: PathBuf,
    pub header: JournalHeader,
    pub steps: Vec<JournalStep>,
}

/// Returns the latest wanted run that got as far as an edit.
pub fn latest_in(dir: &Path, is_wanted: impl Fn(&JournalHeader) -> bool) -> Result<Option<RecordedRun>> {
    for (_, file) in runs(dir).into_iter().rev() {
        let run =
            read(&file, &is_wanted).with_context(|| format!("cannot read the undo data in {}", file.display()))?;
        if run.is_some() {
            return Ok(run);
        }
    }
    Ok(None)
}

/// Reads one run. A line without its end is ignored, since it was cut short before its edit began.
fn read(file: &Path, is_wanted: impl Fn(&JournalHeader) -> bool) -> Result<Option<RecordedRun>> {
    let mut reader = BufReader::new(File::open(file)?);
    let mut first = Vec::new();
    reader.read_until(b'\n', &mut first)?;
    if !first.ends_with(b"\n") {
        return Ok(None);
    }
    let header: JournalHeader = serde_json::from_slice(&first)?;
    ensure!(header.version <= FORMAT, "it was written by a newer ctxc");
    if !is_wanted(&header) {
        return Ok(None);
    }
    let mut rest = Vec::new();
    reader.read_to_end(&mut rest)?;
    let lines = rest.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
    let steps: Vec<_> = lines.map(serde_json::from_slice).collect::<Result<_, _>>()?;
    if steps.is_empty() {
        return Ok(None);
    }
    Ok(Some(RecordedRun { file: file.to_owned(), header, steps }))
}
