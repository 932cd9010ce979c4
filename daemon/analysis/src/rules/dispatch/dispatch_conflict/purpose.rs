//! What an agent is for, as an orchestrator learns it from the name and the description.

use rustc_hash::FxHashSet;

use crate::prose::concepts::{self, Concept, ConceptMention};
use crate::prose::terms::{first_sentence_end, key_terms, own_words};
use crate::prose::trigger;
use crate::prose::work::JobKind;
use crate::rules::prelude::*;

/// What a topic weighs, by the first of these places that has it.
const IN_NAME: f32 = 2.0;
const IN_FIRST_SENTENCE: f32 = 1.5;
const FURTHER_ON: f32 = 1.0;
const MIN_TRIGGER_TERMS: usize = 2;
/// Whatever a description says after this many topics doesn't decide a call.
const MAX_TOPICS: usize = 100;

#[derive(Serialize, Deserialize)]
pub(crate) struct AgentPurpose {
    pub(super) role: AgentRole,
    /// What the name narrows the agent down to: `go` for `go-reviewer`.
    pub(super) subjects: Vec<Concept>,
    /// The concepts of the description, in order and each once.
    pub(super) topics: Vec<Topic>,
    /// The concepts of the sentence that says when to use the agent.
    pub(super) trigger: Vec<Concept>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum AgentRole {
    /// The name gives the job, as `go-reviewer` does.
    Named(JobKind),
    /// The name gives only a subject, as `go-expert` does, so the agent takes any job there.
    Expert,
    /// The name is a nickname, so the job is the first one in the description.
    Described(Option<JobKind>),
}

impl AgentRole {
    pub fn job(self) -> Option<JobKind> {
        match self {
            Self::Named(job) => Some(job),
            Self::Described(job) => job,
            Self::Expert => None,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Topic {
    pub concept: Concept,
    /// The words for the concept, as they are first written.
    pub word: String,
    pub weight: f32,
}

impl AgentPurpose {
    pub(super) fn mentions(&self, concept: Concept) -> bool {
        self.topics.iter().any(|topic| topic.concept == concept)
    }
}

impl Fact for AgentPurpose {
    const KINDS: &[ReadAs] = &[ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        let name = prose.field("name");
        let description = own_words(&prose.field("description"));
        let mut subjects = first_concepts(concepts::in_name(&name));
        let topics = topics(&description, &subjects);
        let role = take_role(&name, &mut subjects, &topics);
        Self { role, subjects, topics, trigger: trigger_concepts(&description) }
    }
}

pub(super) fn first_job(topics: &[Topic]) -> Option<JobKind> {
    topics.iter().find_map(|topic| topic.concept.job())
}

fn first_concepts(mentions: Vec<ConceptMention>) -> Vec<Concept> {
    mentions.into_iter().take(MAX_TOPICS).map(|mention| mention.concept).collect()
}

fn topics(description: &str, name_concepts: &[Concept]) -> Vec<Topic> {
    let (first_sentence, rest) = description.split_at(first_sentence_end(description));
    let mut seen = FxHashSet::default();
    let mut topics = Vec::new();
    for (text, weight) in [(first_sentence, IN_FIRST_SENTENCE), (rest, FURTHER_ON)] {
        for ConceptMention { concept, word } in concepts::in_description(text) {
            if topics.len() < MAX_TOPICS && seen.insert(concept) {
                let weight = if name_concepts.contains(&concept) { IN_NAME } else { weight };
                topics.push(Topic { concept, word, weight });
            }
        }
    }
    topics
}

fn trigger_concepts(description: &str) -> Vec<Concept> {
    let Some(start) = trigger::position(description) else { return Vec::new() };
    let sentence = description[start..].split(". ").next().unwrap_or_default();
    if key_terms(sentence).len() < MIN_TRIGGER_TERMS {
        return Vec::new();
    }
    first_concepts(concepts::in_description(sentence))
}

/// Returns the agent's role, and takes the concepts that the role accounts for out of those of its name.
fn take_role(name: &str, subjects: &mut Vec<Concept>, topics: &[Topic]) -> AgentRole {
    let named_jobs: Vec<_> = subjects.iter().filter_map(|concept| concept.job()).collect();
    let Some(&last_job) = named_jobs.last() else {
        let is_one_word = !name.contains(['-', '_', ' ']);
        let is_nickname = is_one_word && !topics.iter().any(|topic| subjects.contains(&topic.concept));
        if is_nickname || subjects.is_empty() {
            subjects.clear();
            return AgentRole::Described(first_job(topics));
        }
        return AgentRole::Expert;
    };
    // A `plan-reviewer` reviews, but a `test-writer` tests.
    let named_job = match named_jobs[..] {
        [.., product @ (JobKind::Test | JobKind::Document), JobKind::Build | JobKind::Write] => product,
        _ => last_job,
    };
    let job = match described_product(named_job, subjects, topics) {
        Some(product) => {
            subjects.clear();
            product
        }
        None => job_on_subjects(named_job, subjects),
    };
    subjects.retain(|subject| !subject.is_implied_by(job) && *subject != Concept::Job(last_job));
    AgentRole::Named(job)
}

/// Returns the job of a maker whose description alone says what it makes: an `author` of guides documents.
fn described_product(named_job: JobKind, subjects: &[Concept], topics: &[Topic]) -> Option<JobKind> {
    if !is_making(named_job) {
        return None;
    }
    let has_own_subject = topics.iter().any(|topic| topic.concept.job().is_none() && subjects.contains(&topic.concept));
    if has_own_subject {
        return None;
    }
    let product = topics.iter().filter_map(|topic| topic.concept.job()).find(|&job| !is_making(job))?;
    if matches!(product, JobKind::Test | JobKind::Document) { Some(product) } else { None }
}

fn is_making(job: JobKind) -> bool {
    matches!(job, JobKind::Build | JobKind::Write)
}

/// Returns what a job that fits any work means for the name's subjects: a `bug-hunter` debugs.
fn job_on_subjects(named_job: JobKind, subjects: &[Concept]) -> JobKind {
    match named_job {
        JobKind::Find | JobKind::Fix | JobKind::Analyse if subjects.contains(&Concept::subject("bug")) => {
            JobKind::Debug
        }
        JobKind::Find | JobKind::Verify | JobKind::Analyse if subjects.contains(&Concept::subject("security")) => {
            JobKind::Review
        }
        _ => named_job,
    }
}
