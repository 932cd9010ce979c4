//! What most rules need.

pub(crate) use ctxc_common::text::Text;
pub(crate) use ctxc_common::{messages, pattern};
pub(crate) use ctxc_project::documents::facts::Fact;
pub(crate) use ctxc_project::fs::Found;
pub(crate) use ctxc_project::model::agent::Agent;
pub(crate) use ctxc_project::model::instruction::Instruction;
pub(crate) use ctxc_project::model::markdown_file::MarkdownFile;
pub(crate) use ctxc_project::model::place::Place;
pub(crate) use ctxc_project::model::skill::Skill;
pub(crate) use ctxc_proto::audit::Criterion;
pub(crate) use ctxc_proto::report::Outcome;
pub(crate) use ctxc_proto::rule::{RuleId, Severity};
pub(crate) use ctxc_syntax::markdown::prose::{Prose, ReadAs};
pub(crate) use ctxc_syntax::text::splice::Splice;
pub(crate) use serde::{Deserialize, Serialize};

pub(crate) use crate::engine::finding::{Finding, Saving};
pub(crate) use crate::engine::rule::{Applies, Class, Deduction, Effort, Need, Rule, Yield};
pub(crate) use crate::engine::subject::Subject;
pub(crate) use crate::engine::verdict::Verdict;
pub(crate) use crate::fix::{Editor, FileEdit, Fix, FixKind, LazyFix, Phase};
