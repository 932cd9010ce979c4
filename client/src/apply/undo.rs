//! Taking a run back. It can be interrupted and repeated.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use camino::Utf8Path;
use ctxc_common::repository;
use ctxc_proto::places::Places;

use super::content::{FileData, PathContent, hash_at};
use super::journal::{self, JournalStep, RecordedRun};
use super::{disk, moved};
use crate::sandbox;

pub struct Undo {
    run: RecordedRun,
}

/// The folders whose runs `ctxc undo` looks at.
#[derive(Clone, Copy, PartialEq)]
pub enum UndoScope {
    Project,
    /// The project and the folders below it in the same repository, as after `ctxc optimize pkg`.
    ProjectAndBelow,
}

#[derive(Clone, Copy, PartialEq)]
pub enum UndoAction {
    Restore,
    Remove,
    /// The file is already as it was.
    Nothing,
    /// Someone has edited the file since.
    Conflict,
    /// The run moved text into the file, out of one that can't be restored. So the file may hold the only copy.
    Spare,
}

/// One file of the run.
pub struct UndoEntry<'a> {
    pub action: UndoAction,
    /// The run's edits to the file, in order. The first holds how the file was before the run.
    steps: Vec<&'a JournalStep>,
    hash_now: Option<u64>,
}

impl<'a> UndoEntry<'a> {
    fn new(steps: Vec<&'a JournalStep>) -> Self {
        // An edit by hand between two of the run's own would be lost as well.
        let is_unbroken = steps
            .windows(2)
            .all(|pair| pair[1].before_hash() == pair[0].after || pair[1].before_hash() == pair[0].before_hash());
        let (is_readable, hash_now) = match hash_at(&steps[0].path) {
            Ok(hash) => (true, hash),
            Err(_) => (false, None),
        };
        let action = if is_readable && hash_now == steps[0].before_hash() {
            UndoAction::Nothing
        } else if !is_readable || !is_unbroken || steps.iter().all(|step| step.after != hash_now) {
            UndoAction::Conflict
        } else if steps[0].before.is_some() {
            UndoAction::Restore
        } else {
            UndoAction::Remove
        };
        Self { action, steps, hash_now }
    }

    /// The undo data of 0.1.7 names no source for a file that existed, but its moves only ever added to the end.
    fn has_received_text(&self) -> bool {
        if self.steps.iter().any(|step| step.source.is_some()) {
            return true;
        }
        let Some(PathContent::File { data: FileData::Text(before), .. }) = &self.steps[0].before else { return false };
        fs::read_to_string(self.path()).is_ok_and(|now| now.starts_with(before.trim_end()))
    }

    pub fn path(&self) -> &'a Utf8Path {
        &self.steps[0].path
    }
}

impl Undo {
    pub fn latest(places: &Places, project: &Utf8Path, scope: UndoScope) -> Result<Option<Self>> {
        let here = journal::latest_in(&journal::project_dir(places, project), |_| true)?;
        let mut runs = moved::runs_before_renaming(places, project);
        runs.extend(here);
        if scope == UndoScope::ProjectAndBelow {
            runs.extend(runs_below(places, project));
        }
        if runs.is_empty() {
            runs = moved::runs_before_copying(places, project);
        }
        Ok(runs
            .into_iter()
            .max_by_key(|run| run.file.metadata().and_then(|file| file.modified()).ok())
            .map(|run| Self { run }))
    }

    pub fn command(&self) -> &str {
        &self.run.header.command
    }

    /// Returns where the project was at the time of the run.
    pub fn project(&self) -> &Utf8Path {
        &self.run.header.project
    }

    /// Returns the files in the order that the run first touched them.
    pub fn entries(&self) -> Vec<UndoEntry<'_>> {
        let mut by_file = Vec::<Vec<&JournalStep>>::new();
        let mut positions = HashMap::new();
        for step in &self.run.steps {
            let position = *positions.entry(&step.path).or_insert(by_file.len());
            if position == by_file.len() {
                by_file.push(Vec::new());
            }
            by_file[position].push(step);
        }
        let mut entries: Vec<_> = by_file.into_iter().map(UndoEntry::new).collect();
        spare_what_conflicts_need(&mut entries);
        entries
    }

    /// Returns the old bytes, with today's permissions: a file that has been made private since stays so.
    fn restored(&self, entry: &UndoEntry) -> Result<Option<PathContent>> {
        let Some(mut content) = entry.steps[0].before.clone() else { return Ok(None) };
        let PathContent::File { attributes, .. } = &mut content else { return Ok(Some(content)) };
        if let Some(PathContent::File { attributes: today, .. }) = PathContent::read(entry.path())? {
            *attributes = today;
            return Ok(Some(content));
        }
        for step in self.run.steps.iter().filter(|step| step.source.as_deref() == Some(entry.path())) {
            if let Ok(Some(PathContent::File { attributes: moved, .. })) = PathContent::read(&step.path) {
                *attributes = moved;
            }
        }
        Ok(Some(content))
    }

    /// Files in conflict are left alone. Returns where their old text is kept, if there are any.
    pub fn carry_out(&self, entries: &[UndoEntry]) -> Result<Option<PathBuf>> {
        // Undo data that can't be removed afterwards would stand before every earlier run.
        fs::File::options()
            .append(true)
            .open(&self.run.file)
            .context("nothing was undone, because the undo data can't be changed")
            .map_err(sandbox::with_remedy)?;
        for entry in entries {
            let _ = fs::remove_file(disk::staging_path(entry.path()));
        }
        for folder in self.run.steps.iter().flat_map(|step| &step.emptied).rev() {
            folder.restore();
        }
        // Text is back in its old place before its new place goes.
        for entry in entries.iter().filter(|entry| entry.action == UndoAction::Restore) {
            disk::put(entry.path(), self.restored(entry)?.as_ref(), entry.hash_now)?;
        }
        for entry in entries.iter().filter(|entry| entry.action == UndoAction::Remove) {
            disk::put(entry.path(), None, entry.hash_now)?;
        }
        for step in self.run.steps.iter().rev() {
            step.remove_new_dirs();
        }
        if entries.iter().all(|entry| entry.action != UndoAction::Conflict) {
            fs::remove_file(&self.run.file)?;
            return Ok(None);
        }
        let kept = self.run.file.with_extension(format!("{}.skipped", std::process::id()));
        fs::rename(&self.run.file, &kept)?;
        Ok(Some(kept))
    }
}

/// Returns the latest run of each folder below the project.
fn runs_below(places: &Places, project: &Utf8Path) -> Vec<RecordedRun> {
    let root = repository::nearest_root(project);
    let mut runs = Vec::new();
    for dir in journal::other_dirs(places, project) {
        let latest = journal::latest_in(&dir, |header| {
            header.project.starts_with(project) && header.root.as_deref() == Some(root)
        });
        if let Ok(Some(run)) = latest {
            runs.push(run);
        }
    }
    runs
}

/// Spares each file that may hold text from a file in conflict.
///
/// Text moves between the files of one group of edits, and on through files that groups share.
fn spare_what_conflicts_need(entries: &mut [UndoEntry]) {
    let mut members = HashMap::<usize, Vec<usize>>::new();
    for (index, entry) in entries.iter().enumerate() {
        for step in &entry.steps {
            members.entry(step.group).or_default().push(index);
        }
    }
    let mut pending: Vec<_> =
        (0..entries.len()).filter(|&index| entries[index].action == UndoAction::Conflict).collect();
    let mut reached = HashSet::new();
    while let Some(index) = pending.pop() {
        if reached.insert(index) {
            let entry = &mut entries[index];
            if entry.action == UndoAction::Remove || entry.action == UndoAction::Restore && entry.has_received_text() {
                entry.action = UndoAction::Spare;
            }
            pending.extend(entry.steps.iter().filter_map(|step| members.remove(&step.group)).flatten());
        }
    }
}
