//! Edits that would mend a finding, before they are measured.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::fs::Found;
use ctxc_proto::edit::Order;

use super::editor::Editor;
use super::file_edit::Edit;

/// A reply has a fix's whole file twice. So beyond this many for one file, they become one.
pub(crate) const MAX_SEPARATE: usize = 8;

#[derive(Default)]
pub(crate) struct Fix {
    /// Tells it from others of its kind, and stays the same while other fixes are applied.
    pub key: String,
    pub title: String,
    pub edits: Vec<Edit>,
    /// Files that hold what it removes.
    pub relies_on: Vec<Utf8PathBuf>,
    /// Why a person must decide.
    pub doubts: Vec<String>,
    /// No plan for a target takes it.
    pub is_by_hand_only: bool,
    /// Always-on tokens, where it takes no load of the edited text to know them.
    pub known_saving: Option<isize>,
    /// Always-on tokens, to within a few. A plan chooses by this, so that it needn't load the project for each offer.
    pub estimated_saving: Option<isize>,
    /// Those that leave the launch.
    pub orders: Vec<Order>,
    /// Tokens of what is no file, as the transcripts have them.
    pub saves_recorded: usize,
}

impl Fix {
    pub fn new(key: impl ToString, title: String, edits: impl Into<Vec<Edit>>) -> Self {
        Self { key: key.to_string(), title, edits: edits.into(), ..Self::default() }
    }

    pub fn expected_saving(&self) -> Option<isize> {
        self.known_saving.or(self.estimated_saving)
    }

    /// A doubt that is more than the usual price of its kind.
    pub fn grave_doubt(mut self, doubt: Option<String>) -> Self {
        self.is_by_hand_only |= doubt.is_some();
        self.doubts.splice(0..0, doubt);
        self
    }

    pub fn doubt(self, doubt: &str) -> Self {
        self.doubts([doubt])
    }

    pub fn doubts(mut self, doubts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.doubts.extend(doubts.into_iter().map(Into::into));
        self
    }
}

/// Shared by fixes that do the same thing to different files.
pub(crate) struct FixKind {
    /// It starts their ids, which programs keep.
    pub name: &'static str,
    pub phase: Phase,
    /// For a kind of which one file can need thousands: the title of so many in that file, as one.
    pub joined_title: Option<fn(usize, &str) -> String>,
}

/// When a kind has its turn. One phase can uncover work for those after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    /// Makes a rule file load as it was meant to.
    Scope,
    /// Mends a few characters where they stand.
    Spelling,
    Move,
    Import,
    /// Removes text, which is right only once it is settled what else loads.
    Remove,
    /// From here on, a fix changes when text loads, and each phase gives up more than the one before.
    Unused,
    /// Claude Code brings the text back with the files that it is about.
    Narrow,
    /// Claude reads source code by itself anyway.
    SourceToPath,
    /// Whether it is worth its price takes judgement, so no plan has it.
    ById,
}

impl Phase {
    /// Those whose fixes can be safe.
    pub const REPAIRS: [Self; 5] = [Self::Scope, Self::Spelling, Self::Move, Self::Import, Self::Remove];
    /// Only a person can say whether these are right, so each has a doubt.
    pub const OFFERS: [Self; 4] = [Self::Unused, Self::Narrow, Self::SourceToPath, Self::ById];
    /// The offers that a plan for a target may take.
    pub const PLANNED: [Self; 3] = [Self::Unused, Self::Narrow, Self::SourceToPath];
}

/// Worked out only for `optimize`, since that takes the text of files.
pub(crate) struct LazyFix {
    pub kind: &'static FixKind,
    /// Set when the keys of its fixes start with this file's path, so that one is found without writing all.
    pub file: Option<Utf8PathBuf>,
    write: Box<WriteFixes>,
}

type WriteFixes = dyn Fn(&Editor) -> Vec<Fix>;

impl LazyFix {
    /// `write` gives none when the files turn out not to allow it.
    pub fn new<F: IntoIterator<Item = Fix>>(kind: &'static FixKind, write: impl Fn(&Editor) -> F + 'static) -> Self {
        Self { kind, file: None, write: Box::new(move |editor| write(editor).into_iter().collect()) }
    }

    /// `write` gets the real path.
    pub fn of_file<F>(kind: &'static FixKind, file: &Found, write: impl Fn(&Editor, &Utf8Path) -> F + 'static) -> Self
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
