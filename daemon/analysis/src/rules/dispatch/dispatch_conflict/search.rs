//! The pairs of a fleet that overlap, without comparing every two agents.

use ctxc_proto::audit::Conflict;
use ctxc_proto::language::Language;
use rustc_hash::FxHashMap;

use super::concepts::Concept;
use super::overlap;
use super::remit::{Remit, Topic};
use crate::rules::prelude::*;

/// From this size on, what most agents say tells nothing.
const FLEET: usize = 5;
/// A fleet of copies would otherwise give a pair for every two of them.
const MAX_RIVALS: usize = 16;
/// Each topic brings up no more than so many later agents.
const MAX_HOLDERS: usize = 64;
/// Of what only one of a pair covers.
const SUGGESTED_WORDS: usize = 3;

pub(crate) struct Pair {
    /// Positions in the fleet.
    pub members: [usize; 2],
    shared: Vec<String>,
    similarity: f32,
    same_trigger: bool,
    suggestion: Text,
}

impl Pair {
    pub fn conflict(&self, fleet: &[&Agent], language: Language) -> Conflict {
        let [a, b] = self.members.map(|member| fleet[member].name.clone());
        let (shared, suggestion) = (self.shared.clone(), self.suggestion.in_language(language));
        Conflict { a, b, shared, similarity: self.similarity, same_trigger: self.same_trigger, suggestion }
    }
}

/// An agent that competes for tasks.
struct Rival<'a> {
    position: usize,
    agent: &'a Agent,
    remit: Remit,
    /// Of its topics that tell anything in this fleet, by concept.
    weights: Vec<(Concept, f32)>,
}

impl Rival<'_> {
    /// Its job, even if only its name has it, and then its topics.
    fn concepts(&self) -> impl Iterator<Item = Concept> {
        let job = self.remit.role.job().map(Concept::Job).filter(|&job| !self.remit.mentions(job));
        job.into_iter().chain(self.remit.topics.iter().map(|topic| topic.concept))
    }

    /// The cosine of what the two descriptions say beside their jobs.
    fn likeness(&self, other: &Self) -> f32 {
        let jobs = [self, other].map(|rival| rival.remit.role.job().map(Concept::Job));
        let [ours, theirs] =
            [self, other].map(|rival| rival.weights.iter().filter(move |(concept, _)| !jobs.contains(&Some(*concept))));
        let product = ours.clone().fold(0.0, |sum, (concept, weight)| {
            let at = other.weights.binary_search_by_key(concept, |(concept, _)| *concept);
            sum + at.map_or(0.0, |at| weight * other.weights[at].1)
        });
        if product == 0.0 {
            return 0.0;
        }
        let [ours, theirs] = [ours, theirs].map(|weights| weights.map(|(_, weight)| weight * weight).sum::<f32>());
        (product / (ours * theirs).sqrt()).min(1.0)
    }

    /// It has then settled which of the two is for what.
    fn points_to(&self, other: &Self) -> bool {
        let name = other.agent.own_name();
        name.contains('-') && !self.agent.name.contains(name) && self.agent.description().contains(name)
    }
}

struct Index<'a> {
    rivals: Vec<Rival<'a>>,
    /// In ascending order.
    holders: FxHashMap<Concept, Vec<usize>>,
}

/// Most alike first. `strictness` scales how alike two must be, and is 1 for a conflict.
pub(super) fn find<'a>(fleet: &[&'a Agent], competes: impl Fn(&Agent) -> bool, strictness: f32) -> Vec<Pair> {
    let competing = fleet.iter().enumerate().filter(|(_, agent)| competes(agent));
    let rival =
        |(position, agent): (_, &&'a Agent)| Rival { position, agent, remit: agent.facts().get(), weights: Vec::new() };
    let index = Index::of(competing.map(rival));
    let mut pairs = Vec::new();
    for (at, rival) in index.rivals.iter().enumerate() {
        let candidates = index.candidates(at).into_iter().map(|other| &index.rivals[other]);
        pairs.extend(candidates.filter_map(|other| index.compare(rival, other, strictness)).take(MAX_RIVALS));
    }
    pairs.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    pairs
}

impl<'a> Index<'a> {
    fn of(rivals: impl Iterator<Item = Rival<'a>>) -> Self {
        let (rivals, mut holders): (Vec<_>, FxHashMap<_, Vec<_>>) = (rivals.collect(), FxHashMap::default());
        for (at, rival) in rivals.iter().enumerate() {
            rival.concepts().for_each(|concept| holders.entry(concept).or_default().push(at));
        }
        let mut index = Self { rivals, holders };
        for at in 0..index.rivals.len() {
            index.rivals[at].weights = index.weights(&index.rivals[at].remit);
        }
        index
    }

    fn holders(&self, concept: Concept) -> &[usize] {
        self.holders.get(&concept).map_or(&[], Vec::as_slice)
    }

    fn is_telling(&self, concept: Concept) -> bool {
        self.rivals.len() < FLEET || self.holders(concept).len() * 2 <= self.rivals.len()
    }

    /// The later agents that have its job, or two of its topics.
    fn candidates(&self, at: usize) -> Vec<usize> {
        let later = |concept| {
            let holders = self.holders(concept);
            holders[holders.partition_point(|&other| other <= at)..].iter().copied().take(MAX_HOLDERS)
        };
        let rival = &self.rivals[at];
        let mut hits: Vec<_> = rival.concepts().filter(|&concept| self.is_telling(concept)).flat_map(later).collect();
        hits.sort_unstable();
        let mut candidates: Vec<_> = hits.chunk_by(|a, b| a == b).filter_map(|same| same.get(1).copied()).collect();
        candidates.extend(rival.remit.role.job().map(Concept::Job).into_iter().flat_map(later));
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }

    /// Rare topics weigh more.
    fn weights(&self, remit: &Remit) -> Vec<(Concept, f32)> {
        let weighed = |topic: &Topic| {
            // A pair's own two uses of a topic are no sign that it is common.
            let rarity = (1.0 + self.rivals.len() as f32 / self.holders(topic.concept).len().max(2) as f32).ln();
            (topic.concept, topic.weight * rarity)
        };
        let mut weights: Vec<_> =
            remit.topics.iter().filter(|topic| self.is_telling(topic.concept)).map(weighed).collect();
        weights.sort_unstable_by_key(|(concept, _)| *concept);
        weights
    }

    fn compare(&self, a: &Rival, b: &Rival, strictness: f32) -> Option<Pair> {
        let trigger = &a.remit.trigger;
        let same_trigger = *trigger == b.remit.trigger && trigger.iter().any(|&concept| self.is_telling(concept));
        let threshold = if same_trigger { 0.0 } else { overlap::threshold(&a.remit, &b.remit)? };
        let likeness = a.likeness(b);
        if likeness < threshold * strictness || a.agent.name == b.agent.name || a.points_to(b) || b.points_to(a) {
            return None;
        }
        let shared = a.remit.topics.iter().filter(|topic| b.remit.mentions(topic.concept));
        let shared: Vec<_> = shared.map(|topic| topic.word.clone()).collect();
        let similarity = (likeness * 100.0).round() / 100.0;
        let members = [a.position, b.position];
        (!shared.is_empty()).then(|| Pair { members, shared, similarity, same_trigger, suggestion: suggestion(a, b) })
    }
}

fn suggestion(a: &Rival, b: &Rival) -> Text {
    let own = |rival: &Rival, other: &Rival| {
        let topics = rival.remit.topics.iter().filter(|topic| !other.remit.mentions(topic.concept));
        let words: Vec<_> = topics.take(SUGGESTED_WORDS).map(|topic| &*topic.word).collect();
        (!words.is_empty()).then(|| format!("{}: {}", rival.agent.name, words.join(", ")))
    };
    match (own(a, b), own(b, a)) {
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
