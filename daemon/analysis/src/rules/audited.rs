//! What the rules of the audits have in common.

use super::prelude::*;

/// Returns a finding whose message is the rule's title. The audits show only its advice.
pub(crate) fn note(place: Place, title: Text, advice: Text) -> Finding {
    Finding::new(place, sentence(title), advice)
}

/// Looks for a fault in each audited agent.
pub(crate) fn check_agents(subject: &Subject, fault: impl Fn(&Agent) -> Option<Finding>) -> Verdict {
    subject.audited_agents().into_iter().filter_map(fault).collect()
}

/// Looks for a fault in each audited skill.
pub(crate) fn check_skills(subject: &Subject, fault: impl Fn(&Skill) -> Option<Finding>) -> Verdict {
    subject.audited_skills().into_iter().filter_map(fault).collect()
}

/// Looks for a fault in each audited skill, and then in each audited agent.
pub(crate) fn check_skills_and_agents(
    subject: &Subject,
    fault: impl Fn(&dyn MarkdownFile) -> Option<Finding>,
) -> Verdict {
    let mut findings = Vec::new();
    for skill in subject.audited_skills() {
        findings.extend(fault(skill));
    }
    for agent in subject.audited_agents() {
        findings.extend(fault(agent));
    }
    findings.into_iter().collect()
}

pub(crate) fn is_kebab_case(name: &str) -> bool {
    pattern!("^[a-z0-9]+(?:-[a-z0-9]+)*$").is_match(name)
}

messages! {
    sentence(title) { en: "{title}.", ko: "{title}.", ja: "{title}。", zh: "{title}。" }
}
