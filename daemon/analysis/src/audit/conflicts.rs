//! Agents whose descriptions an orchestrator can't tell apart.

use ctxc_proto::audit::Conflict;
use rustc_hash::FxHashMap;

use crate::load::agents::Agent;
use crate::parse::terms::Term;

const MIN_SHARED_TERMS: usize = 4;
/// Cosine of the two descriptions, with rare terms weighing more.
const MIN_SIMILARITY: f32 = 0.5;
/// Among many pairs, more are alike by chance.
const MIN_FLEET_SIMILARITY: f32 = 0.55;
/// For one that is a special case of the other.
const MIN_SPECIAL_CASE_SIMILARITY: f32 = 0.65;
/// For two written from one template, such as a Godot and a Unity specialist.
const MIN_SIBLING_SIMILARITY: f32 = 0.75;
/// From this size on, a term that most agents use tells nothing.
const FLEET: usize = 5;
const MIN_TRIGGER_TERMS: usize = 2;
/// A fleet of copies would otherwise give a pair for every two of them.
const MAX_RIVALS: usize = 16;
/// A term in more descriptions than this still weighs in, but doesn't by itself bring a pair up.
const MAX_HOLDERS: usize = 64;

pub(super) struct Pair {
    /// Indexes into the agents.
    pub members: [usize; 2],
    pub conflict: Conflict,
}

struct Vocabulary {
    holders: FxHashMap<u64, Vec<usize>>,
    agents: usize,
}

impl Vocabulary {
    fn holders(&self, term: &Term) -> &[usize] {
        self.holders.get(&term.stem).map_or(&[], Vec::as_slice)
    }

    fn is_key(&self, term: &Term) -> bool {
        self.agents < FLEET || self.holders(term).len() * 2 <= self.agents
    }

    /// The square of the term's weight.
    fn energy(&self, term: &Term) -> f32 {
        // A pair's own two uses of a term are no sign that it is common.
        let others = self.holders(term).len().max(2) as f32;
        if self.is_key(term) { (1.0 + self.agents as f32 / others).ln().powi(2) } else { 0.0 }
    }
}

/// Most alike first.
pub(super) fn find(agents: &[&Agent], competes: impl Fn(&Agent) -> bool) -> Vec<Pair> {
    let fleet: Vec<_> = agents.iter().copied().enumerate().filter(|(_, agent)| competes(agent)).collect();
    let mut vocabulary = Vocabulary { holders: FxHashMap::default(), agents: fleet.len() };
    for (index, agent) in &fleet {
        agent.doc.terms.iter().for_each(|term| vocabulary.holders.entry(term.stem).or_default().push(*index));
    }
    let lengths: Vec<_> = agents
        .iter()
        .map(|agent| agent.doc.terms.iter().map(|term| vocabulary.energy(term)).sum::<f32>().sqrt())
        .collect();
    let mut pairs = Vec::new();
    for &(index, agent) in &fleet {
        let key_terms = agent.doc.terms.iter().filter(|term| vocabulary.is_key(term));
        let later = key_terms
            .flat_map(|term| vocabulary.holders(term).iter().copied().filter(|&other| other > index).take(MAX_HOLDERS));
        let mut candidates: Vec<_> = later.collect();
        candidates.sort_unstable();
        let rivals =
            candidates.chunk_by(|a, b| a == b).filter(|hits| hits.len() >= MIN_TRIGGER_TERMS).filter_map(|hits| {
                let conflict = compare(agent, agents[hits[0]], &vocabulary, lengths[index] * lengths[hits[0]])?;
                Some(Pair { members: [index, hits[0]], conflict })
            });
        pairs.extend(rivals.take(MAX_RIVALS));
    }
    pairs.sort_by(|a, b| b.conflict.similarity.total_cmp(&a.conflict.similarity));
    pairs
}

fn compare(a: &Agent, b: &Agent, vocabulary: &Vocabulary, lengths: f32) -> Option<Conflict> {
    let shared: Vec<_> = a.doc.terms.iter().filter(|term| has(b, term) && vocabulary.is_key(term)).collect();
    let similarity = (shared.iter().map(|term| vocabulary.energy(term)).sum::<f32>() / lengths).min(1.0);
    let stems = |agent: &Agent| agent.doc.trigger_terms.iter().map(|term| term.stem).collect::<Vec<_>>();
    let same_trigger = a.doc.trigger_terms.iter().filter(|term| vocabulary.is_key(term)).count() >= MIN_TRIGGER_TERMS
        && stems(a) == stems(b);
    let needed = match (stands_apart(a, b), stands_apart(b, a)) {
        (true, true) => MIN_SIBLING_SIMILARITY,
        _ if vocabulary.agents < FLEET => MIN_SIMILARITY,
        (false, false) => MIN_FLEET_SIMILARITY,
        _ => MIN_SPECIAL_CASE_SIMILARITY,
    };
    let is_alike = shared.len() >= MIN_SHARED_TERMS && similarity >= needed;
    let points_to = |agent: &Agent, other: &Agent| {
        other.name.contains('-') && !agent.name.contains(&other.name) && agent.description().contains(&other.name)
    };
    (a.name != b.name && (is_alike || same_trigger) && !points_to(a, b) && !points_to(b, a)).then(|| Conflict {
        a: a.name.clone(),
        b: b.name.clone(),
        shared: shared.iter().map(|term| term.word.clone()).collect(),
        similarity: (similarity * 100.0).round() / 100.0,
        same_trigger,
        suggestion: suggestion(a, b),
    })
}

/// Its description bears out a word of its name that the other's lacks.
fn stands_apart(agent: &Agent, other: &Agent) -> bool {
    // Stemming leaves `tester` and `testing` apart.
    let bears_out = |agent: &Agent, name: &Term| {
        agent.doc.terms.iter().any(|term| term.word.chars().take(4).eq(name.word.chars().take(4)))
    };
    agent.doc.name_terms.iter().any(|name| bears_out(agent, name) && !bears_out(other, name))
}

fn has(agent: &Agent, term: &Term) -> bool {
    agent.doc.terms.iter().any(|own| own.stem == term.stem)
}

fn suggestion(a: &Agent, b: &Agent) -> String {
    let own = |agent: &Agent, other: &Agent| {
        let words: Vec<_> =
            agent.doc.terms.iter().filter(|term| !has(other, term)).take(3).map(|term| &*term.word).collect();
        (!words.is_empty()).then(|| format!("{}: {}", agent.name, words.join(", ")))
    };
    match (own(a, b), own(b, a)) {
        (Some(a), Some(b)) => {
            format!("Lead each description with what only it covers ({a}; {b}), and say what it is not for.")
        }
        _ => "Merge the two, or give each its own scope and say what it is not for.".to_owned(),
    }
}

/// Agents that are linked by conflicts, largest group first.
pub(super) fn groups(agents: &[&Agent], pairs: &[Pair]) -> Vec<Vec<String>> {
    let mut leaders: Vec<_> = (0..agents.len()).collect();
    let leader_of = |leaders: &[usize], member: usize| {
        std::iter::successors(Some(member), |&at| (leaders[at] != at).then(|| leaders[at])).last().unwrap_or(member)
    };
    for Pair { members: [a, b], .. } in pairs {
        let (a, b) = (leader_of(&leaders, *a), leader_of(&leaders, *b));
        leaders[a.max(b)] = a.min(b);
    }
    let mut groups = vec![Vec::new(); agents.len()];
    for (index, agent) in agents.iter().enumerate() {
        groups[leader_of(&leaders, index)].push(agent.name.clone());
    }
    groups.retain(|group| group.len() > 1);
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}
