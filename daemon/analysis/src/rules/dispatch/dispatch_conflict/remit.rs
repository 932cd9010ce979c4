//! What an agent is for, as an orchestrator learns it from the name and the description.

use rustc_hash::FxHashSet;

use super::concepts::{self, Concept, Mention};
use crate::prose::terms::{first_sentence_end, key_terms, own_words};
use crate::prose::trigger;
use crate::prose::work::Job;
use crate::rules::prelude::*;

const IN_NAME: f32 = 2.0;
const IN_FIRST_SENTENCE: f32 = 1.5;
const FURTHER_ON: f32 = 1.0;
const MIN_TRIGGER_TERMS: usize = 2;
/// What a description says after so many things doesn't decide a call.
const MAX_TOPICS: usize = 100;

#[derive(Serialize, Deserialize)]
pub(crate) struct Remit {
    pub role: Role,
    /// What its name narrows it down to: `go` for `go-reviewer`.
    pub(super) subjects: Vec<Concept>,
    /// Of the description, in order and each once.
    pub(super) topics: Vec<Topic>,
    /// Of the sentence that says when it applies.
    pub(super) trigger: Vec<Concept>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// Its name gives its job, as `go-reviewer` does.
    Named(Job),
    /// Its name gives only a subject, as `go-expert` does, so it takes any job there.
    Expert,
    /// Its name is a nickname. This is the first job in its description.
    Described(Option<Job>),
}

impl Role {
    pub fn job(self) -> Option<Job> {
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
    /// As first written.
    pub word: String,
    pub weight: f32,
}

impl Remit {
    pub(super) fn mentions(&self, concept: Concept) -> bool {
        self.topics.iter().any(|topic| topic.concept == concept)
    }
}

impl Fact for Remit {
    const OF: &[ReadAs] = &[ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        let (name, description) = (prose.field("name"), own_words(&prose.field("description")));
        let mut subjects = concepts_of(concepts::of_name(&name));
        let topics = topics(&description, &subjects);
        let is_nickname = !name.contains(['-', '_', ' ']) && !topics.iter().any(|one| subjects.contains(&one.concept));
        let role = match job_of_name(&subjects).map(|(job, words)| (meant_job(job, &mut subjects, &topics), words)) {
            Some((job, words)) => {
                subjects.retain(|subject| !subject.goes_without_saying(job) && *subject != Concept::Job(words));
                Role::Named(job)
            }
            None if is_nickname || subjects.is_empty() => {
                subjects.clear();
                Role::Described(first_job(&topics))
            }
            None => Role::Expert,
        };
        let sentence = trigger::position(&description).and_then(|at| description[at..].split_terminator(". ").next());
        let phrase = sentence.filter(|sentence| key_terms(sentence).len() >= MIN_TRIGGER_TERMS);
        let trigger = concepts_of(concepts::of_description(phrase.unwrap_or_default()));
        Self { role, subjects, topics, trigger }
    }
}

pub(super) fn first_job(topics: &[Topic]) -> Option<Job> {
    topics.iter().find_map(|topic| topic.concept.job())
}

fn concepts_of(mentions: Vec<Mention>) -> Vec<Concept> {
    mentions.into_iter().take(MAX_TOPICS).map(|mention| mention.concept).collect()
}

/// The job, and the last one that the name has a word for. A `plan-reviewer` reviews, but a `test-writer` tests.
fn job_of_name(name: &[Concept]) -> Option<(Job, Job)> {
    let mut jobs = name.iter().rev().filter_map(|concept| concept.job());
    match (jobs.next()?, jobs.next()) {
        (last @ (Job::Build | Job::Write), Some(product @ (Job::Test | Job::Document))) => Some((product, last)),
        (last, _) => Some((last, last)),
    }
}

/// A word that fits any work takes its meaning from the rest: a `bug-hunter` debugs, and an `author` of guides documents.
fn meant_job(named: Job, subjects: &mut Vec<Concept>, topics: &[Topic]) -> Job {
    let is_about = |subject| subjects.contains(&Concept::of_subject(subject));
    let is_borne_out =
        |subject: &Concept| subject.job().is_none() && topics.iter().any(|topic| topic.concept == *subject);
    let product =
        topics.iter().filter_map(|topic| topic.concept.job()).find(|job| !matches!(job, Job::Build | Job::Write));
    match (named, product) {
        (Job::Find | Job::Fix | Job::Analyse, _) if is_about("bug") => Job::Debug,
        (Job::Find | Job::Verify | Job::Analyse, _) if is_about("security") => Job::Review,
        (Job::Build | Job::Write, Some(product @ (Job::Test | Job::Document)))
            if !subjects.iter().any(is_borne_out) =>
        {
            subjects.clear();
            product
        }
        _ => named,
    }
}

fn topics(description: &str, name: &[Concept]) -> Vec<Topic> {
    let (first, rest) = description.split_at(first_sentence_end(description));
    let weighed = [(first, IN_FIRST_SENTENCE), (rest, FURTHER_ON)].into_iter().flat_map(|(text, weight)| {
        concepts::of_description(text).into_iter().map(move |Mention { concept, word }| Topic {
            concept,
            word,
            weight: if name.contains(&concept) { IN_NAME } else { weight },
        })
    });
    let mut seen = FxHashSet::default();
    weighed.filter(|topic| seen.insert(topic.concept)).take(MAX_TOPICS).collect()
}
