//! The fixes that a finding carries, before they are written.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::fs::Found;

use super::editor::Editor;
use super::proposed::{Fix, FixKind};

/// A way to write fixes. That takes the text of files, so it is done only for `optimize`.
pub(crate) struct LazyFix {
    pub kind: &'static FixKind,
    /// Set when the keys of its fixes start with this file's path, so that a fix is found by id without writing all.
    pub file: Option<Utf8PathBuf>,
    write: Box<WriteFixes>,
}

type WriteFixes = dyn Fn(&Editor) -> Vec<Fix>;

impl LazyFix {
    /// `write` returns no fix when the files turn out not to allow one.
    pub fn new<F: IntoIterator<Item = Fix>>(kind: &'static FixKind, write: impl Fn(&Editor) -> F + 'static) -> Self {
        Self { kind, file: None, write: Box::new(move |editor| write(editor).into_iter().collect()) }
    }

    /// Like [`Self::new`], for fixes whose keys start with the path of `file`. `write` is given its real path.
    pub fn for_file<F>(kind: &'static FixKind, file: &Found, write: impl Fn(&Editor, &Utf8Path) -> F + 'static) -> Self
    where
        F: IntoIterator<Item = Fix>,
    {
        let real = file.real.clone();
        Self { file: Some(file.path.clone()), ..Self::new(kind, move |editor| write(editor, &real)) }
    }

    pub fn write(&self, editor: &Editor) -> Vec<Fix> {
        (self.write)(editor)
    }
}
