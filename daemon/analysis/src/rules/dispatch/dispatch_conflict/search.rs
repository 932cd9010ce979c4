//! The pairs of a fleet that overlap, without comparing every two agents.

use ctxc_proto::audit::Conflict;
use ctxc_proto::language::Language;
use rustc_hash::FxHashMap;

use super::overlap;
use super::purpose::AgentPurpose;
use crate::prose::concepts::Concept;
use crate::rules::prelude::*;

/// In a fleet of this size or more, what most agents say tells nothing.
const LARGE_FLEET: usize = 5;
/// The most pairs that one agent starts. A fleet of copies would otherwise give a pair for every two of them.
const MAX_RIVALS: usize = 16;
/// The most later agents that one topic brings up for comparison.
const MAX_HOLDERS: usize = 64;
/// How many words of what only one agent covers a suggestion quotes.
const SUGGESTED_WORDS: usize = 3;

/// Two agents that overlap.
pub(crate) struct OverlappingPair {
    /// The positions of the two in the fleet.
    pub members: [usize; 2],
    shared: Vec<String>,
    similarity: f32,
    same_trigger: bool,
    suggestion: Text,
}

impl OverlappingPair {
    pub fn conflict(&self, fleet: &[&Agent], language: Language) -> Conflict {
        let [a, b] = self.members;
        Conflict {
            a: fleet[a].name.clone(),
            b: fleet[b].name.clone(),
            shared: self.shared.clone(),
            similarity: self.similarity,
            same_trigger: self.same_trigger,
            suggestion: self.suggestion.in_language(language),
        }
    }
}

/// Returns the overlapping pairs, the most alike first. `strictness` scales how alike two agents must be.
pub(super) fn find(fleet: &[&Agent], competes: impl Fn(&Agent) -> bool, strictness: f32) -> Vec<OverlappingPair> {
    let mut rivals = Vec::new();
    for (position, agent) in fleet.iter().enumerate() {
        if competes(agent) {
            rivals.push(Rival { position, agent, purpose: agent.facts().get(), weights: Vec::new() });
        }
    }
    let index = RivalsByConcept::new(rivals);
    let mut pairs = Vec::new();
    for (at, rival) in index.rivals.iter().enumerate() {
        let candidates = index.candidates(at).into_iter().map(|other| &index.rivals[other]);
        pairs.extend(candidates.filter_map(|other| index.compare(rival, other, strictness)).take(MAX_RIVALS));
    }
    pairs.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    pairs
}

/// An agent that competes for tasks.
struct Rival<'a> {
    /// The agent's position in the fleet.
    position: usize,
    agent: &'a Agent,
    purpose: AgentPurpose,
    /// The weights of the topics that tell anything in this fleet, sorted by concept.
    weights: Vec<TopicWeight>,
}

struct TopicWeight {
    concept: Concept,
    weight: f32,
}

impl Rival<'_> {
    fn job(&self) -> Option<Concept> {
        self.purpose.role.job().map(Concept::Job)
    }

    /// Returns the agent's topics, and its job even if only its name has that.
    fn concepts(&self) -> Vec<Concept> {
        let mut concepts: Vec<_> = self.purpose.topics.iter().map(|topic| topic.concept).collect();
        if let Some(job) = self.job()
            && !concepts.contains(&job)
        {
            concepts.push(job);
        }
        concepts
    }

    /// Returns the cosine of what the two descriptions say beside their jobs.
    fn likeness(&self, other: &Self) -> f32 {
        let jobs = [self.job(), other.job()];
        let mut product = 0.0;
        for topic in self.weights_beside(&jobs) {
            if let Ok(at) = other.weights.binary_search_by_key(&topic.concept, |theirs| theirs.concept) {
                product += topic.weight * other.weights[at].weight;
            }
        }
        if product == 0.0 {
            return 0.0;
        }
        let our_squares: f32 = self.weights_beside(&jobs).map(|topic| topic.weight * topic.weight).sum();
        let their_squares: f32 = other.weights_beside(&jobs).map(|topic| topic.weight * topic.weight).sum();
        (product / (our_squares * their_squares).sqrt()).min(1.0)
    }

    fn weights_beside(&self, jobs: &[Option<Concept>]) -> impl Iterator<Item = &TopicWeight> {
        self.weights.iter().filter(|topic| !jobs.contains(&Some(topic.concept)))
    }

    /// Whether the description names the other agent, which settles which of the two is for what.
    fn points_to(&self, other: &Self) -> bool {
        let name = other.agent.own_name();
        name.contains('-') && !self.agent.name.contains(name) && self.agent.description().contains(name)
    }

    /// Returns the agent's name with a few words for what the other doesn't cover, if there is any such thing.
    fn distinction(&self, other: &Self) -> Option<String> {
        let topics = self.purpose.topics.iter().filter(|topic| !other.purpose.mentions(topic.concept));
        let words: Vec<_> = topics.take(SUGGESTED_WORDS).map(|topic| topic.word.as_str()).collect();
        if words.is_empty() {
            return None;
        }
        Some(format!("{}: {}", self.agent.name, words.join(", ")))
    }
}

struct RivalsByConcept<'a> {
    rivals: Vec<Rival<'a>>,
    /// For each concept, the positions in `rivals` of those that have it, in ascending order.
    holders: FxHashMap<Concept, Vec<usize>>,
}

impl<'a> RivalsByConcept<'a> {
    fn new(rivals: Vec<Rival<'a>>) -> Self {
        let mut holders = FxHashMap::<_, Vec<_>>::default();
        for (at, rival) in rivals.iter().enumerate() {
            for concept in rival.concepts() {
                holders.entry(concept).or_default().push(at);
            }
        }
        let mut index = Self { rivals, holders };
        for at in 0..index.rivals.len() {
            index.rivals[at].weights = index.weights(&index.rivals[at].purpose);
        }
        index
    }

    fn holders(&self, concept: Concept) -> &[usize] {
        self.holders.get(&concept).map_or(&[], Vec::as_slice)
    }

    /// Returns the first few holders of a concept that come after the rival at `at`.
    fn later_holders(&self, concept: Concept, at: usize) -> &[usize] {
        let holders = self.holders(concept);
        let later = &holders[holders.partition_point(|&other| other <= at)..];
        &later[..later.len().min(MAX_HOLDERS)]
    }

    /// Whether a concept is rare enough to tell agents apart.
    fn is_telling(&self, concept: Concept) -> bool {
        self.rivals.len() < LARGE_FLEET || self.holders(concept).len() * 2 <= self.rivals.len()
    }

    /// Returns the later rivals that have the job of the one at `at`, or two of its topics.
    fn candidates(&self, at: usize) -> Vec<usize> {
        let rival = &self.rivals[at];
        // A rival's position comes once for each concept that it shares.
        let mut sharers = Vec::new();
        for concept in rival.concepts() {
            if self.is_telling(concept) {
                sharers.extend_from_slice(self.later_holders(concept, at));
            }
        }
        sharers.sort_unstable();
        let mut candidates = Vec::new();
        for repeats in sharers.chunk_by(|a, b| a == b) {
            if repeats.len() >= 2 {
                candidates.push(repeats[0]);
            }
        }
        if let Some(job) = rival.job() {
            candidates.extend_from_slice(self.later_holders(job, at));
        }
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }

    /// Weighs an agent's telling topics, the rare ones more.
    fn weights(&self, purpose: &AgentPurpose) -> Vec<TopicWeight> {
        let mut weights = Vec::new();
        for topic in purpose.topics.iter().filter(|topic| self.is_telling(topic.concept)) {
            // A pair's own two uses of a topic are no sign that it is common.
            let holders = self.holders(topic.concept).len().max(2);
            let rarity = (1.0 + self.rivals.len() as f32 / holders as f32).ln();
            weights.push(TopicWeight { concept: topic.concept, weight: topic.weight * rarity });
        }
        weights.sort_unstable_by_key(|topic| topic.concept);
        weights
    }

    fn compare(&self, a: &Rival, b: &Rival, strictness: f32) -> Option<OverlappingPair> {
        let trigger = &a.purpose.trigger;
        let same_trigger = *trigger == b.purpose.trigger && trigger.iter().any(|&concept| self.is_telling(concept));
        let threshold = if same_trigger { 0.0 } else { overlap::threshold(&a.purpose, &b.purpose)? };
        let likeness = a.likeness(b);
        if likeness < threshold * strictness || a.agent.name == b.agent.name || a.points_to(b) || b.points_to(a) {
            return None;
        }
        let shared_topics = a.purpose.topics.iter().filter(|topic| b.purpose.mentions(topic.concept));
        let shared: Vec<_> = shared_topics.map(|topic| topic.word.clone()).collect();
        if shared.is_empty() {
            return None;
        }
        Some(OverlappingPair {
            members: [a.position, b.position],
            shared,
            similarity: (likeness * 100.0).round() / 100.0,
            same_trigger,
            suggestion: suggestion(a, b),
        })
    }
}

fn suggestion(a: &Rival, b: &Rival) -> Text {
    match (a.distinction(b), b.distinction(a)) {
        (Some(a), Some(b)) => lead_with(a, b),
        _ => merge(),
    }
}

messages! {
    lead_with(a, b) {
        en: "Lead each description with what only it covers ({a}; {b}), and say what it is not for.",
        ko: "각 설명을 그 에이전트만 다루는 내용({a}; {b})으로 시작하고, 맡지 않는 일도 적으세요.",
        ja: "それぞれの説明を、そのエージェントだけが扱うこと（{a}; {b}）で始め、対象外のことも書いてください。",
        zh: "让每个描述以只有它负责的内容（{a}；{b}）开头，并说明它不负责什么。",
    }
    merge() {
        en: "Merge the two, or give each its own scope and say what it is not for.",
        ko: "둘을 합치거나, 각자의 범위를 정하고 맡지 않는 일을 적으세요.",
        ja: "2 つを統合するか、それぞれの範囲を決めて対象外のことを書いてください。",
        zh: "合并两者，或为各自划定范围并说明它不负责什么。",
    }
}
