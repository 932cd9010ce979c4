//! `CLAUDE.md` files, rule files, and all that they import.

mod following;
pub mod graph;
mod pass;
pub mod rule_scope;

use std::sync::Arc;

use camino::Utf8PathBuf;
use ctxc_proto::context::{Kind, Load, Scope};
use ctxc_syntax::markdown::links::FileLink;

pub(super) use self::pass::Pass;
use super::place::Place;
use crate::claude::versions::Version;
use crate::documents::imports::Import;
use crate::documents::instruction::InstructionFile;
use crate::fs::Found;

pub struct Instruction {
    pub file: Found,
    pub kind: Kind,
    pub scope: Scope,
    /// In a folder below the launch directory, `Always` means from the first read of a file there.
    pub load: Load,
    pub doc: Arc<InstructionFile>,
    /// Outermost first.
    pub imported_by: Vec<Utf8PathBuf>,
    /// The kind of the file at the start of the import chain.
    pub origin: Kind,
    /// The folder that its `paths` start from.
    pub anchor: Utf8PathBuf,
    /// What came of each of `doc.imports`.
    outcomes: Vec<ImportOutcome>,
    /// Whether each of `doc.links` leads somewhere. Only those of the project that stay inside it are looked at.
    link_outcomes: Vec<Option<bool>>,
}

impl Instruction {
    pub fn is_always_on(&self) -> bool {
        self.load == Load::Always
    }

    /// As opposed to imported code or data, where `@word` and `/word` mean other things.
    pub fn is_markdown(&self) -> bool {
        self.kind != Kind::Import
            || self.file.real.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
    }

    pub fn imports(&self) -> impl Iterator<Item = (&Import, &ImportOutcome)> {
        self.doc.imports.iter().zip(&self.outcomes)
    }

    /// Each with whether it leads somewhere.
    pub fn links(&self) -> impl Iterator<Item = (&FileLink, bool)> {
        self.doc.links.iter().zip(&self.link_outcomes).filter_map(|(link, is_valid)| Some((link, (*is_valid)?)))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum ImportOutcome {
    Loaded,
    Missing,
    Skipped(Skip),
    /// Not a file name, or not for this viewpoint to judge.
    Ignored,
}

/// Why a file that exists doesn't load.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    TooDeep {
        max_hops: usize,
    },
    NotApproved,
    NotText,
    Folder,
    Excluded,
    Denied,
    /// The import ends at a space in the path.
    Spaced,
    /// Versions before this one take the punctuation after an import for a part of the path.
    Punctuated(Version),
    /// Versions before this one read no `AGENTS.md`.
    AgentsMdUnknown(Version),
    /// By the `instructionFiles` option.
    SwitchedOff,
    /// It belongs to the checkout or bare repository that this worktree lies in.
    BesideWorktree,
    /// An `AGENTS.md` beside a `CLAUDE.md`.
    Superseded,
}

pub struct Skipped {
    pub file: Found,
    pub kind: Kind,
    pub scope: Scope,
    pub why: Skip,
    /// The setting that keeps it out.
    pub setting: Option<Place>,
    /// Only a file that another may stand in for is read.
    pub doc: Option<Arc<InstructionFile>>,
}

#[derive(Default)]
pub struct Instructions {
    /// In the order that they are sent.
    pub files: Vec<Instruction>,
    pub skipped: Vec<Skipped>,
    /// Whether a `CLAUDE.md` in the launch directory or above makes this no project of `AGENTS.md` files.
    pub has_claude_md: bool,
}

impl Instructions {
    pub fn always_on(&self) -> impl Iterator<Item = &Instruction> {
        self.files.iter().filter(|file| file.is_always_on())
    }

    pub fn rule_files(&self) -> impl Iterator<Item = &Instruction> {
        self.files.iter().filter(|file| file.kind == Kind::RuleFile)
    }
}
