//! Taking a run back. It can be interrupted and repeated.

use std::fs;

use anyhow::Result;
use camino::Utf8Path;
use ctxc_proto::places::Places;

use super::disk::{self, Content};
use super::journal::{self, Recorded, Step};

pub struct Undo(Recorded);

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Restore,
    Remove,
    /// It is already as it was.
    Keep,
    /// Someone has edited it since.
    Conflict,
}

impl Undo {
    pub fn latest(places: &Places, project: &Utf8Path) -> Result<Option<Self>> {
        Ok(journal::latest(places, project)?.map(Self))
    }

    pub fn command(&self) -> &str {
        &self.0.header.command
    }

    /// Each file once, with its first step, which holds how it was before the run.
    fn files(&self) -> impl Iterator<Item = (&Step, Action)> {
        let steps = &self.0.steps;
        let firsts = steps
            .iter()
            .enumerate()
            .filter(|(index, step)| steps[..*index].iter().all(|earlier| earlier.path != step.path));
        firsts.map(|(_, first)| {
            let own: Vec<_> = steps.iter().filter(|step| step.path == first.path).collect();
            // An edit by hand between two of the run's own would be lost as well.
            let is_unbroken = own.windows(2).all(|pair| {
                pair[1].before.as_ref().map(Content::hash) == pair[0].after || pair[1].before == pair[0].before
            });
            let action = match Content::read(&first.path).map(|now| now.as_ref().map(Content::hash)) {
                Ok(now) if now == first.before.as_ref().map(Content::hash) => Action::Keep,
                Ok(now) if is_unbroken && own.iter().any(|step| step.after == now) => {
                    first.before.as_ref().map_or(Action::Remove, |_| Action::Restore)
                }
                _ => Action::Conflict,
            };
            (first, action)
        })
    }

    pub fn actions(&self) -> Vec<(&Utf8Path, Action)> {
        self.files().map(|(step, action)| (&*step.path, action)).collect()
    }

    /// Files in conflict are left alone. Returns where their old text is kept, if there are any.
    pub fn carry_out(&self) -> Result<Option<std::path::PathBuf>> {
        let mut files: Vec<_> = self.files().collect();
        // Text is back in its old place before its new place goes.
        files.sort_by_key(|(_, action)| *action == Action::Remove);
        for (step, action) in &files {
            let _ = fs::remove_file(disk::staging_path(&step.path));
            if matches!(action, Action::Restore | Action::Remove) {
                disk::put(&step.path, step.before.as_ref())?;
            }
        }
        // One that someone has put other files in stays.
        self.0.steps.iter().rev().flat_map(|step| &step.new_dirs).for_each(|dir| _ = fs::remove_dir(dir));
        let kept = files
            .iter()
            .any(|(_, action)| *action == Action::Conflict)
            .then(|| self.0.file.with_extension(format!("{}.skipped", std::process::id())));
        kept.as_ref().map_or_else(|| fs::remove_file(&self.0.file), |kept| fs::rename(&self.0.file, kept))?;
        Ok(kept)
    }
}
