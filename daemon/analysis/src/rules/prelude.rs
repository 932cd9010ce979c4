//! What most rules need.

pub(crate) use ctxc_common::messages;
pub(crate) use ctxc_common::text::Text;
pub(crate) use ctxc_proto::audit::Criterion;
pub(crate) use ctxc_proto::report::{Outcome, Severity};
pub(crate) use ctxc_proto::rule::RuleId;
pub(crate) use serde::{Deserialize, Serialize};

pub(crate) use super::finding::{Finding, Saving};
pub(crate) use super::rule::{Class, Deduction, Effort, Rule, Shown, Yield};
pub(crate) use super::subject::Subject;
pub(crate) use super::verdict::Verdict;
pub(crate) use crate::edit::{Edit, Editor, Fix, FixKind, LazyFix, Phase, Splice};
pub(crate) use crate::fs::Found;
pub(crate) use crate::load::agents::Agent;
pub(crate) use crate::load::instructions::Instruction;
pub(crate) use crate::load::markdown_file::MarkdownFile;
pub(crate) use crate::load::place::Place;
pub(crate) use crate::load::skills::Skill;
pub(crate) use crate::parse::facts::{Fact, Scanner};
pub(crate) use crate::parse::prose::{Prose, ReadAs};
pub(crate) use ctxc_common::pattern;
