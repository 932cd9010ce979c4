//! The one way that users' files are changed.
//!
//! Before a file is touched, its bytes are in the journal and on disk. Each write is atomic. So an
//! interrupt at any point leaves every file whole, and `ctxc undo` able to restore it.

pub mod disk;
mod journal;
pub mod undo;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::edit::Edit;
use ctxc_proto::places::Places;

use self::disk::Content;
use self::journal::{Journal, Step};

/// Edits that one `ctxc undo` takes back together.
pub struct Run {
    journal: Journal,
}

struct Planned {
    step: Step,
    after: Option<Content>,
}

impl Run {
    /// Nothing is stored until the first edit.
    pub fn new(places: &Places, project: &Utf8Path, command: &str) -> Self {
        Self { journal: Journal::new(places, project, command) }
    }

    /// Changes nothing if any of the files is no longer as it was read.
    pub fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        let planned = edits.iter().map(|edit| {
            // A write goes through a link, which stays a link.
            let path = if edit.after.is_some() { disk::resolved(&edit.path) } else { edit.path.clone() };
            let before = Content::read(&path)?;
            ensure_unchanged(&path, before.as_ref().map(Content::bytes), edit.before.as_deref().map(str::as_bytes))?;
            let model = match &edit.source {
                Some(source) => Content::read(source)?,
                None => before.clone(),
            };
            Ok(plan(path, before, edit.after.as_deref().map(|text| Content::text(text, model.as_ref()))))
        });
        self.carry_out(planned.collect::<Result<_>>()?)
    }

    /// `read` is what the file held when the user was shown it. A link is removed, not its target.
    pub fn delete(&mut self, path: &Utf8Path, read: &[u8]) -> Result<()> {
        ensure_unchanged(path, std::fs::read(path).ok().as_deref(), Some(read))?;
        self.carry_out(vec![plan(path.to_owned(), Content::read(path)?, None)])
    }

    fn carry_out(&mut self, planned: Vec<Planned>) -> Result<()> {
        self.journal
            .append(planned.iter().map(|planned| &planned.step))
            .context("nothing was changed, because the undo data can't be saved")?;
        planned.iter().try_for_each(|Planned { step, after }| disk::put(&step.path, after.as_ref()))
    }
}

fn ensure_unchanged(path: &Utf8Path, now: Option<&[u8]>, read: Option<&[u8]>) -> Result<()> {
    ensure!(now == read, "{path} has changed since it was read, so it was left alone");
    Ok(())
}

fn plan(path: Utf8PathBuf, before: Option<Content>, after: Option<Content>) -> Planned {
    let new_dirs = path.ancestors().skip(1).take_while(|dir| !dir.exists()).map(Utf8Path::to_owned).collect();
    Planned { step: Step { after: after.as_ref().map(Content::hash), path, before, new_dirs }, after }
}

/// The text of a file that is about to be edited.
pub fn read_text(path: &Utf8Path) -> Result<String> {
    ensure!(path.is_file(), "{path} is not a regular file");
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {path}"))?;
    String::from_utf8(bytes).ok().with_context(|| format!("{path} is not UTF-8, so it was left alone"))
}
