//! `CLAUDE.md` files, rule files, and all that they import.

use std::sync::Arc;

use camino::Utf8PathBuf;
use ctxc_proto::context::Load;
use ctxc_proto::entry::{Kind, Scope};
use ctxc_syntax::markdown::links::FileLink;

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
    /// The chain of files that first led to this one, outermost first.
    pub imported_by: Vec<Utf8PathBuf>,
    /// The kind of the file at the start of the import chain.
    pub origin: Kind,
    /// The folder that the file's `paths` start from.
    pub anchor: Utf8PathBuf,
    /// What came of each of `doc.imports`.
    pub(crate) outcomes: Vec<ImportOutcome>,
    /// Whether each of `doc.links` leads somewhere. `None` for a link that leaves the project.
    /// Empty for a file that is not the project's.
    pub(crate) link_outcomes: Vec<Option<bool>>,
}

impl Instruction {
    pub fn is_always_on(&self) -> bool {
        self.load == Load::Always
    }

    /// Returns false for imported code or data, where `@word` and `/word` mean other things.
    pub fn is_markdown(&self) -> bool {
        self.kind != Kind::Import
            || self.file.real.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
    }

    pub fn imports(&self) -> impl Iterator<Item = (&Import, &ImportOutcome)> {
        self.doc.imports.iter().zip(&self.outcomes)
    }

    /// Returns the links that were looked up, each with whether it leads somewhere.
    pub fn links(&self) -> impl Iterator<Item = (&FileLink, bool)> {
        self.doc.links.iter().zip(&self.link_outcomes).filter_map(|(link, is_valid)| Some((link, (*is_valid)?)))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum ImportOutcome {
    Loaded,
    Missing,
    Skipped(Skip),
    /// The import names no file, or none that this viewpoint can judge.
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
    /// The `instructionFiles` option keeps `AGENTS.md` out.
    SwitchedOff,
    /// The file belongs to the checkout or bare repository that this worktree lies in.
    BesideWorktree,
    /// The file is an `AGENTS.md`, and a `CLAUDE.md` takes its place.
    Superseded,
}

/// An instruction file that exists and doesn't load.
pub struct SkippedInstruction {
    pub file: Found,
    pub kind: Kind,
    pub scope: Scope,
    pub why: Skip,
    /// The setting that keeps the file out.
    pub setting: Option<Place>,
    /// The text, which is read only if a file with the same text could stand in for this one.
    pub doc: Option<Arc<InstructionFile>>,
}

#[derive(Default)]
pub struct Instructions {
    /// The files, in the order that they are sent.
    pub files: Vec<Instruction>,
    pub skipped: Vec<SkippedInstruction>,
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
