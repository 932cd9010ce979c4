//! How demanding a task is, judged by its words. Neither `effort` nor `model` is looked at.

use std::cmp::Reverse;

use super::terms::{first_sentence_end, own_words};
use super::work::{self, Difficulty, Job};
use crate::rules::prelude::*;

/// What a word weighs in the name, or as the first word of work in the description: it says what the task is.
const LEADING: f32 = 3.0;
const IN_FIRST_SENTENCE: f32 = 2.0;
const IN_DESCRIPTION: f32 = 1.0;
/// A word in the body may be one step of many.
const IN_BODY: f32 = 0.4;
const OPENING_BYTES: usize = 3000;
/// Where a prompt says what the agent is for.
const INTRODUCTION_BYTES: usize = 400;
/// What each [`Difficulty`] adds to the two measures.
const THOUGHT: [f32; 5] = [-0.5, -0.25, 0.75, 1.0, 1.0];
const DEPTH: [f32; 5] = [-0.25, -0.25, -0.25, 0.75, 1.5];
/// The length of a body says nothing at the usual one, and no more beyond the other two.
const FEW_LINES: usize = 40;
const USUAL_LINES: f32 = 100.0;
const MANY_LINES: usize = 400;
const MAX_DELEGATIONS: usize = 3;
pub(crate) const MAX_EVIDENCE: usize = 4;
/// Words that begin with so many same letters are one.
const SAME_WORD_PREFIX: usize = 4;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Signals {
    /// How far the task is from mechanical. Easy steps beside a hard one take little away.
    pub thought: f32,
    /// How much of it is design, adversarial work or orchestration.
    pub depth: f32,
    /// Of the work that its name and description have words for.
    pub hardest: Option<Difficulty>,
    /// It is an agent whose name ends in a role that takes judgement: `test-analyst`, but not `test-runner`.
    pub has_skilled_role: bool,
    /// The words describe a subject, or work that another model does, so they rule nothing out.
    pub is_not_its_task: bool,
    /// Weightiest first.
    pub words: Vec<(Difficulty, String)>,
}

struct Cue<'a> {
    word: &'a str,
    difficulty: Difficulty,
    weight: f32,
}

impl Fact for Signals {
    const OF: &[ReadAs] = &[ReadAs::Skill, ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        let (name, description) = (prose.field("name"), own_words(&prose.field("description")));
        let mut summary = distinct(of_description(&description));
        summary.extend(work::named_in(&name).map(|(span, work)| Cue::new(&name[span], work.difficulty, LEADING)));
        // In "review the changelog" the easy word is only what the work is done to.
        if summary.first().is_some_and(|first| first.difficulty >= Difficulty::Judgement) {
            let easy = summary.iter_mut().filter(|cue| cue.difficulty < Difficulty::Judgement);
            easy.for_each(|cue| cue.weight = IN_DESCRIPTION);
        }
        let body = of_body(prose);
        // A word counts for less each time another of its kind has come before.
        let strength = |cues: &[Cue], level: usize| {
            cues.iter().filter(|cue| cue.difficulty as usize == level).map(|cue| cue.weight).sum::<f32>().sqrt()
        };
        let measure = |factors: [f32; 5]| -> f32 {
            let strength = |level| strength(&summary, level) + IN_BODY * strength(&body, level);
            factors.into_iter().enumerate().map(|(level, factor)| factor * strength(level)).sum()
        };
        let lines = prose.sent.lines().count().clamp(FEW_LINES, MANY_LINES);
        Self {
            thought: measure(THOUGHT) + (lines as f32 / USUAL_LINES).ln() / 2.0,
            depth: measure(DEPTH),
            hardest: summary.iter().map(|cue| cue.difficulty).max(),
            has_skilled_role: prose.read_as == ReadAs::Agent
                && work::named_in(&name).last().is_some_and(|(_, role)| role.difficulty >= Difficulty::Judgement),
            is_not_its_task: is_background(&description, prose) || hands_its_task_on(&description, prose),
            words: evidence(summary, body),
        }
    }
}

impl<'a> Cue<'a> {
    fn new(word: &'a str, difficulty: Difficulty, weight: f32) -> Self {
        Self { word, difficulty, weight }
    }
}

fn of_description(description: &str) -> impl Iterator<Item = Cue<'_>> {
    let first_sentence = first_sentence_end(description);
    let mut own: Vec<_> = work::named_in(description).filter(|(span, _)| work::is_its_own(description, span)).collect();
    // In "run a security audit" the work is the audit.
    if let [(_, verb), (object, work), ..] = &own[..]
        && verb.job == Some(Job::Run)
        && work.difficulty > Difficulty::Judgement
        && object.start < first_sentence
    {
        own.remove(0);
    }
    own.into_iter().enumerate().map(move |(index, (span, work))| {
        let weight = match (span.start < first_sentence, index) {
            (true, 0) => LEADING,
            (true, _) => IN_FIRST_SENTENCE,
            (false, _) => IN_DESCRIPTION,
        };
        Cue::new(&description[span], work.difficulty, weight)
    })
}

/// Hard tasks have easy steps too, so only the hard ones tell anything.
fn of_body<'p>(prose: &'p Prose) -> Vec<Cue<'p>> {
    let opening = prose.opening(OPENING_BYTES);
    let steps = work::named_in(opening).filter(|(span, work)| {
        work.difficulty >= Difficulty::Judgement
            && work::is_its_own(opening, span)
            && !prose.outline.in_code(prose.start + span.start)
    });
    let mut cues = distinct(steps.map(|(span, work)| Cue::new(&opening[span], work.difficulty, 1.0)));
    let delegates = pattern!(
        r"\b(?:spawn|dispatch|launch|delegate)[a-z]* (?:[a-z0-9`*-]+ ){0,4}(?:sub-?)?agents?\b",
        r"|\b(?:several|multiple|parallel) (?:sub-?)?agents\b|subagent_type",
    );
    let delegations = delegates.find_iter(&prose.lower[prose.start..]).take(MAX_DELEGATIONS);
    cues.extend(delegations.map(|found| Cue::new(found.as_str(), Difficulty::Deep, 1.0)));
    cues
}

fn distinct<'a>(cues: impl Iterator<Item = Cue<'a>>) -> Vec<Cue<'a>> {
    let mut seen = rustc_hash::FxHashSet::default();
    cues.filter(|cue| seen.insert((cue.difficulty as u8, cue.word.chars().take(SAME_WORD_PREFIX).collect::<String>())))
        .collect()
}

fn evidence(mut summary: Vec<Cue>, body: Vec<Cue>) -> Vec<(Difficulty, String)> {
    summary.sort_by_key(|cue| Reverse(cue.weight as u8));
    let mut kept = [0; 5];
    let cues = distinct(summary.into_iter().chain(body)).into_iter().filter(|cue| {
        kept[cue.difficulty as usize] += 1;
        kept[cue.difficulty as usize] <= MAX_EVIDENCE
    });
    cues.map(|cue| (cue.difficulty, cue.word.to_owned())).collect()
}

/// Knowledge for other tasks to draw on.
fn is_background(description: &str, prose: &Prose) -> bool {
    let knowledge = pattern!(
        r"^(?:[^ .,:]+ ){0,4}(?:[a-z]+-)?(?:knowledge|reference|conventions|guidelines|patterns|best practices|cheat ?sheet|primer|style guide)\b",
    );
    let is_knowledge = |opening: regex::Match| {
        work::named_in(opening.as_str()).all(|(span, work)| span.start > 0 || work.job.is_none())
    };
    prose.read_as == ReadAs::Skill
        && (prose.field("user-invocable") == "false" || knowledge.find(description).is_some_and(is_knowledge))
}

/// The thinking is then done by another program or model.
fn hands_its_task_on(description: &str, prose: &Prose) -> bool {
    let hands_on = pattern!(
        r"\b(?:calls?|invokes?|delegates?|forwards?|relays?|hands?|sends?|pass(?:es)?)\b[^.\n]{0,40}",
        r"\b(?:cli|llm|(?:another|external|second) (?:model|ai))\b",
    );
    hands_on.is_match(description) || hands_on.is_match(prose.opening(INTRODUCTION_BYTES))
}
