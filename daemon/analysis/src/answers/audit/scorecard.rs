//! The scoring of one file by its findings.

use camino::Utf8Path;
use ctxc_project::model::markdown_file::MarkdownFile;
use ctxc_proto::audit::{Criterion, CriterionScore, Quote, Scorecard, Status};
use ctxc_proto::entry::Scope;
use ctxc_proto::language::Language;
use ctxc_proto::usage::Uses;
use rustc_hash::FxHashMap;

use crate::engine::{Audit, Reported, Rule};
use crate::rules::bodies::placeholder::{self, Placeholders};

/// How one audit scores a file.
pub(super) struct Rubric {
    pub audit: Audit,
    /// Each criterion with its full points. Rules say what they take away.
    pub criteria: [(Criterion, u8); 6],
    /// The highest score, although the criteria may add up to more.
    pub max: u8,
    pub good_from: u8,
    pub needs_work_from: u8,
}

/// The skill or agent that a scorecard is for.
pub(super) struct ScoredFile<'a> {
    pub name: &'a str,
    pub path: &'a Utf8Path,
    pub scope: Scope,
    pub loaded: bool,
    pub uses: Uses,
}

/// Findings, grouped by the file that they are in.
pub(super) struct FindingsByFile<'a>(FxHashMap<&'a Utf8Path, Vec<Reported<'a>>>);

impl<'a> FindingsByFile<'a> {
    pub fn new(findings: impl IntoIterator<Item = Reported<'a>>) -> Self {
        let mut by_file = FxHashMap::<_, Vec<_>>::default();
        for found in findings {
            by_file.entry(&*found.finding.place.path).or_default().push(found);
        }
        Self(by_file)
    }

    pub fn in_file(&self, path: &Utf8Path) -> &[Reported<'a>] {
        self.0.get(path).map_or(&[], Vec::as_slice)
    }
}

/// Whether one of the findings is from the rule. A rule that is switched off has none, so its details are left out too.
pub(super) fn has_finding_from(findings: &[Reported], rule: &Rule) -> bool {
    findings.iter().any(|found| found.rule == rule)
}

/// Returns the lines of a file that have placeholders, if the rule for those has found any.
pub(super) fn placeholders(file: &dyn MarkdownFile, findings: &[Reported]) -> Vec<Quote> {
    if has_finding_from(findings, &placeholder::RULE) { file.facts().get::<Placeholders>().0 } else { Vec::new() }
}

impl Rubric {
    pub fn score(&self, findings: &[Reported], language: Language) -> Vec<CriterionScore> {
        self.criteria.iter().map(|&(criterion, max)| self.score_one(criterion, max, findings, language)).collect()
    }

    fn score_one(&self, criterion: Criterion, max: u8, findings: &[Reported], language: Language) -> CriterionScore {
        let mut score = CriterionScore { criterion, points: max, max, notes: Vec::new() };
        for Reported { rule, finding } in findings {
            for deduction in rule.deductions() {
                if deduction.audit != self.audit || deduction.criterion != criterion {
                    continue;
                }
                let note = match deduction.note {
                    Some(note) => note().in_language(language),
                    None => finding.advice.in_language(language),
                };
                // A fault that takes every point is the only reason worth giving.
                if deduction.points >= max {
                    return CriterionScore { points: 0, notes: vec![note], ..score };
                }
                score.points = score.points.saturating_sub(deduction.points);
                score.notes.push(note);
            }
        }
        score
    }

    pub fn card(&self, file: ScoredFile, notes: Vec<CriterionScore>, placeholders: Vec<Quote>) -> Scorecard {
        let score = notes.iter().map(|criterion| criterion.points).sum::<u8>().min(self.max);
        let status = if score >= self.good_from {
            Status::Good
        } else if score >= self.needs_work_from {
            Status::NeedsWork
        } else {
            Status::Fix
        };
        Scorecard {
            name: file.name.to_owned(),
            path: file.path.to_owned(),
            scope: file.scope,
            loaded: file.loaded,
            score,
            max_score: self.max,
            status,
            criteria: notes.iter().map(|note| (note.criterion.to_string(), note.points.into())).collect(),
            notes,
            placeholders,
            uses: file.uses,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::answers::audit::{agents, skills};
    use crate::rules::catalog::ALL;

    #[test]
    fn every_deduction_is_from_a_criterion_that_has_the_points() {
        for rule in ALL {
            for deduction in rule.deductions() {
                let rubric =
                    [&skills::RUBRIC, &agents::RUBRIC].into_iter().find(|rubric| rubric.audit == deduction.audit);
                let mut criteria = rubric.unwrap().criteria.iter();
                let fits =
                    criteria.any(|&(criterion, max)| criterion == deduction.criterion && max >= deduction.points);
                assert!(fits, "{}", rule.id);
            }
        }
    }
}
