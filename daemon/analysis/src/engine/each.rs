//! Checks that hold for each of the project's agents or skills.

use ctxc_common::text::Text;
use ctxc_project::model::agent::Agent;
use ctxc_project::model::skill::Skill;
use ctxc_proto::report::Outcome;

use super::finding::Finding;
use super::nothing::{no_agents, no_skills};
use super::subject::Subject;
use super::verdict::Verdict;

/// `reason` gets the counts of the findings and of all agents.
pub(crate) fn each_agent(
    subject: &Subject,
    otherwise: Outcome,
    reason: impl FnOnce(usize, usize) -> Text,
    fault: impl Fn(&Agent) -> Option<Finding>,
) -> Verdict {
    let agents = subject.agents();
    if agents.is_empty() {
        return Verdict::not_applicable(no_agents());
    }
    Verdict::unless_any(otherwise, reason, agents.len(), agents.into_iter().filter_map(fault))
}

/// `reason` gets the counts of the findings and of all skills.
pub(crate) fn each_skill<'a, F: IntoIterator<Item = Finding>>(
    subject: &Subject<'a>,
    otherwise: Outcome,
    reason: impl FnOnce(usize, usize) -> Text,
    faults: impl Fn(&'a Skill) -> F,
) -> Verdict {
    let skills = subject.skills();
    if skills.is_empty() {
        return Verdict::not_applicable(no_skills());
    }
    Verdict::unless_any(otherwise, reason, skills.len(), skills.into_iter().flat_map(faults))
}
