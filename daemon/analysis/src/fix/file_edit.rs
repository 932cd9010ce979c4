//! What a fix does to one file.

use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::fs::Found;
use ctxc_proto::edit;
use ctxc_syntax::text::splice::{self, Splice};

use super::file_text::FileText;

/// A change to one file. All edits of a file share its `text`, which is the text that was judged.
#[derive(Clone)]
pub(crate) enum FileEdit {
    Change {
        file: Found,
        text: Rc<FileText>,
        splices: Vec<Splice>,
        /// The file that the added text comes from, if text moves here.
        source: Option<Utf8PathBuf>,
    },
    Create {
        path: Utf8PathBuf,
        text: String,
        /// The file that the new one takes its text, and so its permissions, from.
        source: Option<Utf8PathBuf>,
    },
    Delete {
        path: Utf8PathBuf,
        text: Rc<FileText>,
    },
}

impl FileEdit {
    /// Returns `None` if the splices change nothing, or don't fit the text.
    pub fn change(file: Found, text: Rc<FileText>, mut splices: Vec<Splice>) -> Option<Self> {
        splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
        if !splice::fit(text.body(), &splices) {
            return None;
        }
        if splices.iter().all(|splice| text.body()[splice.range.clone()] == splice.replacement) {
            return None;
        }
        Some(Self::Change { file, text, splices, source: None })
    }

    /// Records which file the text that a change adds comes from.
    pub fn receiving_from(mut self, origin: Option<&Utf8Path>) -> Self {
        if let Self::Change { source, .. } = &mut self {
            *source = origin.map(Utf8Path::to_owned);
        }
        self
    }

    pub fn source(&self) -> Option<&Utf8Path> {
        match self {
            Self::Change { source, .. } | Self::Create { source, .. } => source.as_deref(),
            Self::Delete { .. } => None,
        }
    }

    /// Returns one edit that does what all do, or `None` unless they are changes to different parts of one file.
    pub fn joined(edits: &[&Self]) -> Option<Self> {
        let Self::Change { file, text, .. } = edits.first()? else { return None };
        let mut all = Vec::new();
        for edit in edits {
            match edit {
                Self::Change { splices, .. } if edit.path() == file.real => all.extend_from_slice(splices),
                _ => return None,
            }
        }
        let source = edits.iter().find_map(|edit| edit.source());
        Some(Self::change(file.clone(), text.clone(), all)?.receiving_from(source))
    }

    /// Returns the file's real path, which has no link on the way.
    pub fn path(&self) -> &Utf8Path {
        match self {
            Self::Change { file, .. } => &file.real,
            Self::Create { path, .. } | Self::Delete { path, .. } => path,
        }
    }

    /// Returns the size of the file in bytes, before the edit unless the file is new.
    pub fn size(&self) -> usize {
        match self {
            Self::Change { text, .. } | Self::Delete { text, .. } => text.whole.len(),
            Self::Create { text, .. } => text.len(),
        }
    }

    /// Returns the file's whole text after the edit, or `None` if it is deleted.
    pub fn after(&self) -> Option<String> {
        match self {
            Self::Change { text, splices, .. } => Some(text.with_body(&splice::spliced(text.body(), splices))),
            Self::Create { text, .. } => Some(text.clone()),
            Self::Delete { .. } => None,
        }
    }

    /// Returns the form that replies have, with the whole file before and after.
    pub fn to_reply(&self) -> edit::Edit {
        let before = match self {
            Self::Change { text, .. } | Self::Delete { text, .. } => Some(text.whole.clone()),
            Self::Create { .. } => None,
        };
        let source = self.source().map(Utf8Path::to_owned);
        edit::Edit { path: self.path().to_owned(), before, after: self.after(), source }
    }
}
