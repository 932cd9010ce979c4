//! What a rule consists of.

use ctxc_common::text::Text;
use ctxc_proto::report::Severity;

use super::subject::Subject;
use super::verdict::Verdict;
use crate::parse::facts::Scanner;

pub(crate) struct Rule {
    /// What users type. Its module has the same name.
    pub name: &'static str,
    pub title: fn() -> Text,
    pub class: Class,
    /// The gravest that its findings get, unless the project sets another.
    pub severity: Severity,
    pub effort: Effort,
    /// Its page in the manual: what it finds, why that matters, and what to do.
    pub what: &'static str,
    pub why: &'static str,
    pub remedy: &'static str,
    /// Rules that say the same more exactly. Where one of them speaks, this one stays quiet.
    pub yields_to: &'static [Yield],
    /// What its check needs to know from the text of files.
    pub facts: &'static [Scanner],
    pub check: fn(&Subject) -> Verdict,
}

#[derive(Clone, Copy)]
pub(crate) enum Class {
    /// Counts towards the score, under this number.
    Check(u8),
    /// Something that Claude Code does without a word.
    Silent,
    Advice,
}

/// The value is what a saving is divided by when quick wins are ranked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effort {
    Small = 1,
    Medium = 4,
    Large = 16,
}

pub(crate) enum Yield {
    /// To any finding of that rule in the same file, or for a folder anywhere in it.
    InFile(&'static Rule),
    /// To a finding of that rule about the same bytes.
    AtPlace(&'static Rule),
}

impl Rule {
    pub fn title(&self) -> Text {
        (self.title)()
    }

    pub fn check_number(&self) -> Option<u8> {
        match self.class {
            Class::Check(number) => Some(number),
            _ => None,
        }
    }

    pub fn is_silent_failure(&self) -> bool {
        matches!(self.class, Class::Silent)
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Rule {}

impl std::hash::Hash for Rule {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
