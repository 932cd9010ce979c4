//! The one way that users' files are changed.
//!
//! Before a file is touched, its bytes are in the journal and on disk, and it is checked once more.
//! So an interrupt at any point leaves `ctxc undo` able to restore it, and a save in between wins.

mod attributes;
mod content;
pub mod disk;
mod emptied;
mod journal;
mod moved;
mod new_folders;
mod rename;
pub mod undo;

use std::collections::HashMap;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::edit::{Edit, ProposedFix};
use ctxc_proto::places::Places;
use xxhash_rust::xxh3::xxh3_64;

use self::content::{PathContent, hash_at};
use self::disk::{StagedChange, ensure_unchanged};
use self::emptied::EmptiedFolder;
use self::journal::{Journal, JournalStep};
use crate::sandbox;

/// Edits that one `ctxc undo` takes back together.
pub struct EditRun {
    journal: Journal,
    groups: usize,
    /// Thousands of fixes can count on one file, which is read again only when it looks changed.
    relied_on: HashMap<Utf8PathBuf, HashedFile>,
}

struct HashedFile {
    stamp: LengthAndTimes,
    hash: Option<u64>,
}

#[derive(PartialEq)]
struct LengthAndTimes {
    length: u64,
    created: Option<SystemTime>,
    modified: Option<SystemTime>,
}

struct PlannedStep {
    step: JournalStep,
    after: Option<PathContent>,
}

impl EditRun {
    /// Nothing is stored until the first edit.
    pub fn new(places: &Places, project: &Utf8Path, command: &str) -> Self {
        Self { journal: Journal::new(places, project, command), groups: 0, relied_on: HashMap::new() }
    }

    /// Applies the fix's edits, unless a file that the fix counts on has changed.
    pub fn apply_fix(&mut self, fix: &ProposedFix) -> Result<()> {
        for file in &fix.relies_on {
            ensure!(
                self.current_hash(&file.path)?.is_some_and(|hash| format!("{hash:016x}") == file.hash),
                "{} has changed since it was read, so a fix that counts on it was not made",
                file.path
            );
        }
        self.apply(&fix.edits)
    }

    fn current_hash(&mut self, path: &Utf8Path) -> Result<Option<u64>> {
        let Ok(found) = path.metadata() else { return hash_at(path) };
        let stamp =
            LengthAndTimes { length: found.len(), created: found.created().ok(), modified: found.modified().ok() };
        if let Some(known) = self.relied_on.get(path)
            && known.stamp == stamp
        {
            return Ok(known.hash);
        }
        let hash = hash_at(path)?;
        self.relied_on.insert(path.to_owned(), HashedFile { stamp, hash });
        Ok(hash)
    }

    /// Applies all the edits or none. Nothing is changed if any of the files is no longer as it was read.
    pub fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        let folders = new_folders::with_permissions(edits);
        self.carry_out(plan_all(edits).map_err(sandbox::with_remedy)?)?;
        for (folder, permissions) in folders {
            std::fs::set_permissions(folder, permissions)
                .with_context(|| format!("cannot set the permissions of {folder}"))?;
        }
        Ok(())
    }

    /// Deletes a file. `read` is what the file held when the user was shown it. A link is removed, not its target.
    pub fn delete(&mut self, path: &Utf8Path, read: &[u8]) -> Result<()> {
        let before = PathContent::read(path)?;
        ensure_unchanged(path, std::fs::read(path).ok().as_deref().map(xxh3_64), Some(xxh3_64(read)))?;
        self.carry_out(vec![plan(path.to_owned(), before, None)])
    }

    fn carry_out(&mut self, mut planned: Vec<PlannedStep>) -> Result<()> {
        self.groups += 1;
        for PlannedStep { step, .. } in &mut planned {
            step.group = self.groups;
        }
        let steps = planned.iter().map(|planned| &planned.step);
        let start = self.journal.append(steps).context("nothing was changed, because the undo data can't be saved");
        let start = start.map_err(sandbox::with_remedy)?;
        write_all(&planned).inspect_err(|_| {
            // A step that was never taken would make undo see a later edit in that file.
            if !planned.iter().any(PlannedStep::is_in_effect) {
                self.journal.retract(start);
            }
        })
    }
}

/// Applies edits with the guards of [`EditRun::apply`] but no undo data.
/// It is for files that hold nothing of the user's.
pub fn apply_unrecorded(edits: &[Edit]) -> Result<()> {
    write_all(&plan_all(edits)?)
}

impl PlannedStep {
    fn is_in_effect(&self) -> bool {
        hash_at(&self.step.path).is_ok_and(|now| now == self.step.after)
    }
}

fn plan_all(edits: &[Edit]) -> Result<Vec<PlannedStep>> {
    let mut planned = edits.iter().map(plan_edit).collect::<Result<Vec<_>>>()?;
    let mut written = Vec::new();
    let mut deleted = Vec::new();
    for PlannedStep { step, after } in &planned {
        match after {
            Some(_) => written.push(step.path.as_path()),
            None => deleted.push(step.path.as_path()),
        }
    }
    let emptied = EmptiedFolder::find(&written, &deleted);
    if let Some(last) = planned.last_mut() {
        last.step.emptied = emptied;
    }
    Ok(planned)
}

fn plan_edit(edit: &Edit) -> Result<PlannedStep> {
    // A write goes through a link, which stays a link.
    let path = if edit.after.is_some() { disk::resolved(&edit.path) } else { edit.path.clone() };
    let before = PathContent::read(&path)?;
    let read = edit.before.as_deref().map(|text| xxh3_64(text.as_bytes()));
    ensure_unchanged(&path, before.as_ref().map(PathContent::hash), read)?;
    let source = match &edit.source {
        Some(source) => PathContent::read(source)?,
        None => None,
    };
    let after = edit.after.as_deref().map(|text| PathContent::text(text, before.as_ref().or(source.as_ref())));
    let mut planned = plan(path, before, after);
    planned.step.source.clone_from(&edit.source);
    Ok(planned)
}

fn plan(path: Utf8PathBuf, before: Option<PathContent>, after: Option<PathContent>) -> PlannedStep {
    let new_dirs = path.ancestors().skip(1).take_while(|dir| !dir.exists()).map(Utf8Path::to_owned).collect();
    PlannedStep {
        step: JournalStep {
            after: after.as_ref().map(PathContent::hash),
            path,
            before,
            source: None,
            new_dirs,
            emptied: Vec::new(),
            group: 0,
        },
        after,
    }
}

/// Makes every change, or after a failure takes back the changes made so far.
fn write_all(planned: &[PlannedStep]) -> Result<()> {
    let mut written = 0;
    if let Err(error) = stage_and_commit(planned, &mut written) {
        take_back(planned, written);
        return Err(sandbox::with_remedy(error));
    }
    for folder in planned.iter().flat_map(|planned| &planned.step.emptied) {
        folder.remove();
    }
    Ok(())
}

/// Stages every file before the first is changed, so that a full disk changes none. `written` counts the changes made.
fn stage_and_commit(planned: &[PlannedStep], written: &mut usize) -> Result<()> {
    let mut staged = Vec::new();
    for PlannedStep { step, after } in planned {
        staged.push(StagedChange::new(&step.path, after.as_ref())?);
    }
    for (change, PlannedStep { step, .. }) in staged.into_iter().zip(planned) {
        change.commit(step.before_hash())?;
        *written += 1;
    }
    Ok(())
}

fn take_back(planned: &[PlannedStep], written: usize) {
    // The last step goes back first, and a failure stops the rest: a new file may hold the only copy of moved text.
    for PlannedStep { step, .. } in planned[..written].iter().rev() {
        if disk::put(&step.path, step.before.as_ref(), step.after).is_err() {
            break;
        }
    }
    for PlannedStep { step, .. } in planned {
        step.remove_new_dirs();
    }
}

/// Returns the text of a file that is about to be edited.
pub fn read_text(path: &Utf8Path) -> Result<String> {
    ensure!(path.is_file(), "{path} is not a regular file");
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {path}"))?;
    String::from_utf8(bytes).ok().with_context(|| format!("{path} is not UTF-8, so it was left alone"))
}
