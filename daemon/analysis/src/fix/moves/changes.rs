//! The edits of one move, gathered from its parts.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::error::Error;
use ctxc_project::fs::Found;
use ctxc_syntax::text::splice::Splice;
use ctxc_syntax::tokens::Tokens;

use crate::fix::claims::DisjointRanges;
use crate::fix::{Editor, FileEdit};

/// What a move does to each file. Every path in it is a real one.
#[derive(Default)]
pub(crate) struct Changes {
    created: Vec<FileEdit>,
    splices: BTreeMap<Utf8PathBuf, DisjointRanges<Splice>>,
    /// For each file that receives text, the file that the text comes from.
    sources: BTreeMap<Utf8PathBuf, Utf8PathBuf>,
    deleted: Option<Utf8PathBuf>,
    lines_left_behind: Vec<(Utf8PathBuf, String)>,
}

impl Changes {
    pub fn create(&mut self, path: &Utf8Path, text: String, source: &Utf8Path) {
        self.created.push(FileEdit::Create { path: path.to_owned(), text, source: Some(source.to_owned()) });
    }

    /// Adds a splice, unless an earlier one replaces some of the same text, as when an import stands in a link.
    pub fn splice(&mut self, path: &Utf8Path, splice: Splice) {
        let known = self.splices.entry(path.to_owned()).or_default();
        if !known.overlaps(&splice.range) {
            known.insert(splice.range.clone(), splice);
        }
    }

    /// Adds a splice that brings text from `source`.
    pub fn receive(&mut self, path: &Utf8Path, splice: Splice, source: &Utf8Path) {
        self.splice(path, splice);
        self.sources.insert(path.to_owned(), source.to_owned());
    }

    /// Adds a splice that puts a line in the place of what leaves.
    pub fn leave_behind(&mut self, path: &Utf8Path, splice: Splice) {
        self.lines_left_behind.push((path.to_owned(), splice.replacement.clone()));
        self.splice(path, splice);
    }

    pub fn delete(&mut self, path: &Utf8Path) {
        self.deleted = Some(path.to_owned());
    }

    pub fn tokens_added_at_launch(&self, editor: &Editor) -> usize {
        let mut tokens = 0;
        for (path, line) in &self.lines_left_behind {
            if editor.instruction(path).is_some_and(|file| file.is_always_on()) {
                tokens += editor.counted.count(Tokens::count(line));
            }
        }
        tokens
    }

    /// Returns the edits with the files that receive text first, so that some file holds the text at every moment.
    pub fn into_edits(self, editor: &Editor) -> Result<Vec<FileEdit>, Error> {
        let mut edits = self.created;
        let mut changed: Vec<_> = self.splices.into_iter().collect();
        changed.sort_by_key(|(path, _)| !self.sources.contains_key(path));
        for (path, splices) in changed {
            let edit = FileEdit::change(Found::real_file(&path), editor.required_text(&path)?, splices.into_values());
            let edit = edit.ok_or_else(|| Error(format!("{} would not change as it has to", editor.show(&path))))?;
            let source = self.sources.get(&path).map(|source| &**source);
            edits.push(edit.receiving_from(source));
        }
        if let Some(path) = self.deleted {
            edits.push(FileEdit::Delete { text: editor.required_text(&path)?, path });
        }
        Ok(edits)
    }
}
