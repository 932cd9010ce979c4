//! How demanding a task is, judged by its words. Neither `effort` nor `model` is looked at.

use std::cmp::Reverse;

use ctxc_common::pattern;
use ctxc_project::documents::facts::Fact;
use ctxc_syntax::markdown::prose::{Prose, ReadAs};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::terms::{first_sentence_end, own_words};
use super::work::{self, Difficulty, JobKind};

/// What a word weighs in the name, or as the first word of work in the description: it says what the task is.
const LEADING: f32 = 3.0;
const IN_FIRST_SENTENCE: f32 = 2.0;
const IN_DESCRIPTION: f32 = 1.0;
/// The factor for the body's words as a whole, since a word there may be one step of many.
const IN_BODY: f32 = 0.4;
/// How much of a body is searched for words of work.
const OPENING_BYTES: usize = 3000;
/// How far into a prompt it is expected to say what the agent is for.
const INTRODUCTION_BYTES: usize = 400;
/// A body of the usual length says nothing of the task. A shorter or longer one does, up to the other two lengths.
const USUAL_LINES: f32 = 100.0;
const FEW_LINES: usize = 40;
const MANY_LINES: usize = 400;
const MAX_DELEGATIONS: usize = 3;
pub(crate) const MAX_EVIDENCE: usize = 4;
/// Two words count as one if they begin with this many equal letters.
const SAME_WORD_PREFIX: usize = 4;

/// What the words of one difficulty add to the two measures of a [`Demand`].
struct Contribution {
    difficulty: Difficulty,
    thought: f32,
    depth: f32,
}

const CONTRIBUTIONS: [Contribution; 5] = [
    Contribution { difficulty: Difficulty::Mechanical, thought: -0.5, depth: -0.25 },
    Contribution { difficulty: Difficulty::Routine, thought: -0.25, depth: -0.25 },
    Contribution { difficulty: Difficulty::Judgement, thought: 0.75, depth: -0.25 },
    Contribution { difficulty: Difficulty::Demanding, thought: 1.0, depth: 0.75 },
    Contribution { difficulty: Difficulty::Deep, thought: 1.0, depth: 1.5 },
];

/// How demanding a task is, and how far that estimate can be trusted.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Signals {
    pub demand: Demand,
    /// The file is an agent whose name ends in a role that takes judgement: `test-analyst`, but not `test-runner`.
    pub has_skilled_role: bool,
    /// The words describe a subject, or work that another model does, so they rule nothing out.
    pub is_not_its_task: bool,
}

impl Fact for Signals {
    const KINDS: &[ReadAs] = &[ReadAs::Skill, ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        let description = own_words(&prose.field("description"));
        Self {
            demand: Demand::read(prose),
            has_skilled_role: has_skilled_role(prose),
            is_not_its_task: is_background(&description, prose) || hands_its_task_on(&description, prose),
        }
    }
}

/// What the words of a skill or an agent ask of a model.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Demand {
    /// How far the task is from mechanical. Easy steps beside a hard one take little away.
    pub thought: f32,
    /// How much of the task is design, adversarial work or orchestration.
    pub depth: f32,
    /// The hardest work that the name and the description have words for.
    pub hardest: Option<Difficulty>,
    /// The words that the measures rest on, weightiest first.
    pub words: Vec<(Difficulty, String)>,
}

impl Demand {
    pub fn read(prose: &Prose) -> Self {
        let name = prose.field("name");
        let description = own_words(&prose.field("description"));
        let summary = summary_cues(&name, &description);
        let body = body_cues(prose);

        let mut thought = 0.0;
        let mut depth = 0.0;
        for contribution in CONTRIBUTIONS {
            let difficulty = contribution.difficulty;
            let strength = strength(&summary, difficulty) + IN_BODY * strength(&body, difficulty);
            thought += contribution.thought * strength;
            depth += contribution.depth * strength;
        }
        let line_feeds = memchr::memchr_iter(b'\n', prose.sent.as_bytes()).count();
        let lines = (line_feeds + 1).clamp(FEW_LINES, MANY_LINES);
        thought += (lines as f32 / USUAL_LINES).ln() / 2.0;

        let hardest = summary.iter().map(|cue| cue.difficulty).max();
        Self { thought, depth, hardest, words: evidence(summary, body) }
    }
}

/// A word of work, and how much it says about the whole task.
struct Cue<'a> {
    word: &'a str,
    difficulty: Difficulty,
    weight: f32,
}

/// Returns the joint weight of the cues of one difficulty. Each further cue adds less than the one before.
fn strength(cues: &[Cue], difficulty: Difficulty) -> f32 {
    let weight: f32 = cues.iter().filter(|cue| cue.difficulty == difficulty).map(|cue| cue.weight).sum();
    weight.sqrt()
}

/// Returns the cues of the description, and then those of the name.
fn summary_cues<'a>(name: &'a str, description: &'a str) -> Vec<Cue<'a>> {
    let mut cues = distinct(description_cues(description));
    for (span, work) in work::named_in(name) {
        cues.push(Cue { word: &name[span], difficulty: work.difficulty, weight: LEADING });
    }
    // In "review the changelog" the easy word is only what the work is done to.
    if cues.first().is_some_and(|first| first.difficulty >= Difficulty::Judgement) {
        for cue in &mut cues {
            if cue.difficulty < Difficulty::Judgement {
                cue.weight = IN_DESCRIPTION;
            }
        }
    }
    cues
}

fn description_cues(description: &str) -> Vec<Cue<'_>> {
    let first_sentence_end = first_sentence_end(description);
    let mut own_work: Vec<_> =
        work::named_in(description).filter(|(span, _)| work::is_own_work(description, span)).collect();
    // In "run a security audit" the work is the audit.
    if let [(_, verb), (object_span, object), ..] = &own_work[..]
        && verb.job == Some(JobKind::Run)
        && object.difficulty > Difficulty::Judgement
        && object_span.start < first_sentence_end
    {
        own_work.remove(0);
    }
    let mut cues = Vec::new();
    for (span, work) in own_work {
        let weight = if span.start >= first_sentence_end {
            IN_DESCRIPTION
        } else if cues.is_empty() {
            LEADING
        } else {
            IN_FIRST_SENTENCE
        };
        cues.push(Cue { word: &description[span], difficulty: work.difficulty, weight });
    }
    cues
}

/// Returns only the body's hard steps and its delegations, since hard tasks have easy steps too.
fn body_cues<'p>(prose: &'p Prose) -> Vec<Cue<'p>> {
    let opening = prose.opening(OPENING_BYTES);
    let mut steps = Vec::new();
    for (span, work) in work::named_in(opening) {
        if work.difficulty >= Difficulty::Judgement
            && !prose.outline.in_code(prose.start + span.start)
            && work::is_own_work(opening, &span)
        {
            steps.push(Cue { word: &opening[span], difficulty: work.difficulty, weight: 1.0 });
        }
    }
    let mut cues = distinct(steps);
    for word in delegations(&prose.lower[prose.start..]) {
        cues.push(Cue { word, difficulty: Difficulty::Deep, weight: 1.0 });
    }
    cues
}

/// Returns the first few phrases that hand work to other agents.
fn delegations(lower_body: &str) -> Vec<&str> {
    // Every such phrase has this word, which is far quicker to search for.
    if !lower_body.contains("agent") {
        return Vec::new();
    }
    let delegates = pattern!(
        r"\b(?:spawn|dispatch|launch|delegate)[a-z]* (?:[a-z0-9`*-]+ ){0,4}(?:sub-?)?agents?\b",
        r"|\b(?:several|multiple|parallel) (?:sub-?)?agents\b|subagent_type",
    );
    delegates.find_iter(lower_body).take(MAX_DELEGATIONS).map(|found| found.as_str()).collect()
}

/// Keeps the first cue for each word.
fn distinct(mut cues: Vec<Cue>) -> Vec<Cue> {
    let mut seen = FxHashSet::default();
    cues.retain(|cue| {
        let prefix_end = cue.word.char_indices().nth(SAME_WORD_PREFIX).map_or(cue.word.len(), |(at, _)| at);
        seen.insert((cue.difficulty, &cue.word[..prefix_end]))
    });
    cues
}

/// Returns the weightiest few words of each difficulty.
fn evidence<'a>(mut cues: Vec<Cue<'a>>, body: Vec<Cue<'a>>) -> Vec<(Difficulty, String)> {
    cues.sort_by_key(|cue| Reverse(cue.weight as u8));
    cues.extend(body);
    let mut counts = FxHashMap::<Difficulty, usize>::default();
    let mut words = Vec::new();
    for cue in distinct(cues) {
        let count = counts.entry(cue.difficulty).or_default();
        if *count < MAX_EVIDENCE {
            *count += 1;
            words.push((cue.difficulty, cue.word.to_owned()));
        }
    }
    words
}

fn has_skilled_role(prose: &Prose) -> bool {
    if prose.read_as != ReadAs::Agent {
        return false;
    }
    work::named_in(&prose.field("name")).last().is_some_and(|(_, role)| role.difficulty >= Difficulty::Judgement)
}

/// Whether the file is a skill of knowledge for other tasks to draw on.
fn is_background(description: &str, prose: &Prose) -> bool {
    if prose.read_as != ReadAs::Skill {
        return false;
    }
    if prose.field("user-invocable") == "false" {
        return true;
    }
    let knowledge = pattern!(
        r"^(?:[^ .,:]+ ){0,4}(?:[a-z]+-)?(?:knowledge|reference|conventions|guidelines|patterns|best practices|cheat ?sheet|primer|style guide)\b",
    );
    let Some(opening) = knowledge.find(description) else { return false };
    // "Review the conventions" is a task, although it ends like "Our conventions".
    let starts_with_job = work::named_in(opening.as_str()).any(|(span, work)| span.start == 0 && work.job.is_some());
    !starts_with_job
}

/// Whether the task goes to another program or model, which then does the thinking.
fn hands_its_task_on(description: &str, prose: &Prose) -> bool {
    let hands_on = pattern!(
        r"\b(?:calls?|invokes?|delegates?|forwards?|relays?|hands?|sends?|pass(?:es)?)\b[^.\n]{0,40}",
        r"\b(?:cli|llm|(?:another|external|second) (?:model|ai))\b",
    );
    hands_on.is_match(description) || hands_on.is_match(prose.opening(INTRODUCTION_BYTES))
}
