//! What a rule consists of.

use ctxc_common::text::Text;
use ctxc_project::documents::facts::{Fact, Scanner};
use ctxc_proto::audit::Criterion;
use ctxc_proto::rule::{RuleId, Severity};

use super::subject::{Occasion, Subject};
use super::verdict::Verdict;

pub(crate) struct Rule {
    /// The name that users type. The rule's module has the same name.
    pub id: RuleId,
    pub title: fn() -> Text,
    pub class: Class,
    /// The gravest severity that its findings get, unless the project sets another.
    pub severity: Severity,
    pub effort: Effort,
    /// Its page in the manual: what it finds, why that matters, and what to do.
    pub what: &'static str,
    pub why: &'static str,
    pub remedy: &'static str,
    pub applies: Applies,
    pub needs: &'static [Need],
    pub check: fn(&Subject) -> Verdict,
}

/// What a rule's findings count as.
#[derive(Clone, Copy)]
pub(crate) enum Class {
    /// A check that counts towards the score, under this number.
    Check(u8),
    /// A scored check of a habit that some teams have, rather than of a fault.
    Convention(u8),
    /// Something that Claude Code drops or ignores without a word.
    Silent,
    Advice,
    /// A weakness of one skill or agent, whose scorecard loses these points.
    Audit(&'static [Deduction]),
    /// Like `Audit`, and the agent audit also shows the rule's name beside the agent.
    Flag(&'static [Deduction]),
}

/// When a rule speaks. A rule of the audits also speaks at the launch once the project gives it a severity.
#[derive(Clone, Copy)]
pub(crate) struct Applies {
    at_launch: bool,
    in_packages: bool,
    in_audits: bool,
    after_each_edit: bool,
    pub yields_to: &'static [Yield],
}

impl Applies {
    /// The rule judges what Claude Code loads when it starts.
    pub const AT_LAUNCH: Self =
        Self { at_launch: true, in_packages: false, in_audits: false, after_each_edit: false, yields_to: &[] };
    /// The rule also judges the folders below the launch directory. This suits a rule that judges each file by itself.
    pub const IN_EVERY_FOLDER: Self = Self { in_packages: true, ..Self::AT_LAUNCH };
    pub const IN_AUDITS: Self = Self { at_launch: false, ..Self::IN_AUDITS_AND_AT_LAUNCH };
    pub const IN_AUDITS_AND_AT_LAUNCH: Self = Self { in_audits: true, ..Self::AT_LAUNCH };

    /// Has the hook tell the author of an edit at once, as it does for every silent failure.
    pub const fn and_after_each_edit(self) -> Self {
        Self { after_each_edit: true, ..self }
    }

    /// Keeps the rule quiet where another one says the same more exactly.
    pub const fn unless(self, yields_to: &'static [Yield]) -> Self {
        Self { yields_to, ..self }
    }
}

/// Which findings of another rule keep this one quiet.
pub(crate) enum Yield {
    /// Any finding in the same file, or for a folder anywhere in it.
    InFile(&'static Rule),
    /// A finding about the same bytes.
    AtPlace(&'static Rule),
    /// A finding that starts within the bytes of this one.
    AroundPlace(&'static Rule),
}

/// What a rule reads besides the loaded project. Nothing is worked out that no running rule needs.
pub(crate) enum Need {
    /// Something about the text of files, which is cached with each file.
    Fact(Scanner),
    /// The tokens or the lines of the bodies of skills and agents. Without it, a verdict outlives an edit to a body.
    BodySizes,
    /// What the repository once held. Only a report and the gate wait for git.
    GitHistory,
    /// What sessions really used. Only a report and `optimize` wait for that.
    Transcripts,
}

impl Need {
    pub const fn fact<F: Fact>() -> Self {
        Self::Fact(Scanner::new::<F>())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Audit {
    Skills,
    Agents,
}

pub(crate) struct Deduction {
    pub audit: Audit,
    pub criterion: Criterion,
    pub points: u8,
    /// What the scorecard says in place of the finding's advice.
    pub note: Option<fn() -> Text>,
}

impl Deduction {
    pub const fn skill(criterion: Criterion, points: u8) -> Self {
        Self { audit: Audit::Skills, criterion, points, note: None }
    }

    pub const fn agent(criterion: Criterion, points: u8) -> Self {
        Self { audit: Audit::Agents, criterion, points, note: None }
    }

    pub const fn noted(self, note: fn() -> Text) -> Self {
        Self { note: Some(note), ..self }
    }
}

/// How much work it is to follow the advice. A saving is divided by the value when quick wins are ranked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effort {
    Small = 1,
    Medium = 4,
    Large = 16,
}

impl Rule {
    pub fn name(&self) -> &str {
        self.id.as_str()
    }

    /// Whether users can call it so, by its name or its check's number.
    pub fn is_named(&self, name: &str) -> bool {
        self.name() == name || self.check_number().is_some_and(|number| name.parse() == Ok(number))
    }

    pub fn title(&self) -> Text {
        (self.title)()
    }

    pub fn check_number(&self) -> Option<u8> {
        match self.class {
            Class::Check(number) | Class::Convention(number) => Some(number),
            _ => None,
        }
    }

    pub fn is_convention(&self) -> bool {
        matches!(self.class, Class::Convention(_))
    }

    pub fn is_silent_failure(&self) -> bool {
        matches!(self.class, Class::Silent)
    }

    pub fn is_flag(&self) -> bool {
        matches!(self.class, Class::Flag(_))
    }

    pub fn deductions(&self) -> &'static [Deduction] {
        match self.class {
            Class::Audit(deductions) | Class::Flag(deductions) => deductions,
            _ => &[],
        }
    }

    pub fn applies_to(&self, occasion: Occasion) -> bool {
        match occasion {
            Occasion::Launch => self.applies.at_launch,
            Occasion::Package => self.applies.in_packages,
            Occasion::SkillAudit | Occasion::AgentAudit => self.applies.in_audits,
        }
    }

    pub fn is_in_audit(&self) -> bool {
        self.applies.in_audits
    }

    /// Whether the author of an edit should hear of its findings at once.
    pub fn is_urgent(&self) -> bool {
        self.is_silent_failure() || self.applies.after_each_edit
    }

    pub fn needs_body_sizes(&self) -> bool {
        self.needs.iter().any(|need| matches!(need, Need::BodySizes))
    }

    pub fn needs_transcripts(&self) -> bool {
        self.needs.iter().any(|need| matches!(need, Need::Transcripts))
    }

    pub fn needs_git_history(&self) -> bool {
        self.needs.iter().any(|need| matches!(need, Need::GitHistory))
    }

    pub fn facts(&self) -> impl Iterator<Item = &'static Scanner> {
        self.needs.iter().filter_map(|need| match need {
            Need::Fact(scanner) => Some(scanner),
            Need::BodySizes | Need::GitHistory | Need::Transcripts => None,
        })
    }
}

/// Each rule is a `static`, so its address identifies it.
impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Rule {}

impl std::hash::Hash for Rule {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}
