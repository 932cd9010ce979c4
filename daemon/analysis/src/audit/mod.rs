//! The skill audit and the agent audit. Every judgement is a function of the cached parse.

mod agent_flags;
mod agents;
mod conflicts;
mod skills;

use camino::Utf8Path;
use ctxc_proto::audit::{Criterion, Inference, Quote, Scorecard, Status};
use ctxc_proto::context::Scope;

use crate::parse::signals::{Demand, Signals};
use crate::pattern::pattern;

/// Points for one criterion, with a note for each point that is lost.
struct Tally(Criterion);

impl Tally {
    fn new(criterion: &str) -> Self {
        Self(Criterion { criterion: criterion.to_owned(), points: 0, max: 0, notes: Vec::new() })
    }

    fn points(mut self, points: u8, earned: bool, otherwise: impl Into<String>) -> Self {
        self.0.max += points;
        if earned {
            self.0.points += points;
        } else {
            self.0.notes.push(otherwise.into());
        }
        self
    }

    fn point(self, earned: bool, otherwise: impl Into<String>) -> Self {
        self.points(1, earned, otherwise)
    }

    /// Points that only [`Self::void_if`] takes away.
    fn granted(self, points: u8) -> Self {
        self.points(points, true, "")
    }

    /// Loses every point, for this one reason.
    fn void_if(self, condition: bool, note: impl Into<String>) -> Self {
        if condition { Self(Criterion { points: 0, notes: vec![note.into()], ..self.0 }) } else { self }
    }
}

struct Scale {
    max: u8,
    good: u8,
    needs_work: u8,
}

struct Identity<'a> {
    name: &'a str,
    path: &'a Utf8Path,
    scope: Scope,
    loaded: bool,
}

impl Scale {
    fn card(&self, of: Identity, tallies: [Tally; 6], placeholders: &[Quote]) -> Scorecard {
        let notes: Vec<_> = tallies.into_iter().map(|tally| tally.0).collect();
        let score = notes.iter().map(|criterion| criterion.points).sum::<u8>().min(self.max);
        Scorecard {
            name: of.name.to_owned(),
            path: of.path.to_owned(),
            scope: of.scope,
            loaded: of.loaded,
            score,
            max_score: self.max,
            status: match score {
                _ if score >= self.good => Status::Good,
                _ if score >= self.needs_work => Status::NeedsWork,
                _ => Status::Fix,
            },
            criteria: notes.iter().map(|criterion| (criterion.criterion.clone(), criterion.points.into())).collect(),
            notes,
            placeholders: placeholders.to_vec(),
        }
    }
}

fn is_kebab_case(name: &str) -> bool {
    pattern!("^[a-z0-9]+(?:-[a-z0-9]+)*$").is_match(name)
}

fn placeholder_note(placeholders: &[Quote]) -> String {
    placeholders
        .first()
        .map(|quote| format!("Remove the placeholder on line {}: {}", quote.line, quote.text))
        .unwrap_or_default()
}

fn effort_level(effort: &str) -> Option<Demand> {
    match &*effort.to_ascii_lowercase() {
        "low" => Some(Demand::Mechanical),
        "medium" => Some(Demand::Judgement),
        "high" | "xhigh" | "max" => Some(Demand::Deep),
        _ => None,
    }
}

/// The author's choice stands unless the evidence rules it out.
fn infer_effort(declared: Option<&str>, signals: &Signals) -> Inference {
    let accepted = declared.and_then(effort_level).filter(|level| signals.plausible.contains(level));
    let inferred = accepted.unwrap_or(signals.likely);
    Inference {
        declared: declared.map(str::to_owned),
        inferred: inferred.effort().to_owned(),
        evidence: signals.evidence(inferred),
        mismatch: declared.is_some() && accepted.is_none(),
    }
}

fn because(inference: &Inference) -> String {
    match &inference.evidence[..] {
        [] => "no words point either way".to_owned(),
        words => format!("from \"{}\"", words.join("\", \"")),
    }
}

fn effort_note(effort: &Inference) -> String {
    match &effort.declared {
        Some(declared) => {
            format!("Effort mismatch: declared {declared}, inferred {} ({})", effort.inferred, because(effort))
        }
        None => format!("Add `effort: {}` ({})", effort.inferred, because(effort)),
    }
}
