//! What the rules of the audits have in common.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::agents::unreadable;
use super::prelude::*;

/// For a flag about a field, since no field of such an agent can be read.
pub(crate) const UNLESS_UNREADABLE: &[Yield] = &[Yield::InFile(&unreadable::RULE)];

/// A finding whose message is the rule's title. The audits show only its advice.
pub(crate) fn note(place: Place, title: Text, advice: Text) -> Finding {
    Finding::new(place, sentence(title), advice)
}

pub(crate) fn of_agents(subject: &Subject, fault: impl Fn(&Agent) -> Option<Finding>) -> Verdict {
    subject.audited_agents().into_iter().filter_map(fault).collect()
}

pub(crate) fn of_skills(subject: &Subject, fault: impl Fn(&Skill) -> Option<Finding>) -> Verdict {
    subject.audited_skills().into_iter().filter_map(fault).collect()
}

pub(crate) fn of_both(subject: &Subject, fault: impl Fn(&dyn MarkdownFile) -> Option<Finding>) -> Verdict {
    let skills = subject.audited_skills().into_iter().filter_map(|skill| fault(skill));
    skills.chain(subject.audited_agents().into_iter().filter_map(|agent| fault(agent))).collect()
}

/// Each audited agent with the first other valid one that has the same key, if there is one.
pub(crate) fn with_first_alike<'a, K: Hash + Eq>(
    subject: &Subject<'a>,
    key: impl Fn(&'a Agent) -> Option<K>,
) -> Vec<(&'a Agent, &'a Agent)> {
    let mut groups = FxHashMap::<K, Vec<&Agent>>::default();
    for agent in subject.fleet().iter().copied().filter(|agent| agent.is_valid()) {
        if let Some(key) = key(agent) {
            groups.entry(key).or_default().push(agent);
        }
    }
    let with_other = |agent: &'a Agent| {
        let other = groups.get(&key(agent)?)?.iter().find(|other| other.path() != agent.path())?;
        Some((agent, *other))
    };
    subject.audited_agents().into_iter().filter_map(with_other).collect()
}

pub(crate) fn is_kebab_case(name: &str) -> bool {
    pattern!("^[a-z0-9]+(?:-[a-z0-9]+)*$").is_match(name)
}

/// In characters.
pub(crate) fn description_length(agent: &Agent) -> usize {
    agent.description().trim().chars().count()
}

messages! {
    sentence(title) { en: "{title}.", ko: "{title}.", ja: "{title}。", zh: "{title}。" }
}
