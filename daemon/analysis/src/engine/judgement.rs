//! What some rules have found.

use std::sync::Arc;

use camino::Utf8Path;
use ctxc_project::model::place::Place;
use ctxc_proto::rule::Severity;
use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::{Finding, HasFixes};
use super::rule::{Rule, Yield};
use super::verdict::Verdict;

/// The verdicts of some rules, in the order in which they ran.
#[derive(Default)]
pub(crate) struct Judgement {
    pub verdicts: Vec<(&'static Rule, Arc<Verdict<HasFixes>>)>,
}

/// A finding, with the rule that made it.
#[derive(Clone, Copy)]
pub(crate) struct Reported<'a> {
    pub rule: &'static Rule,
    pub finding: &'a Finding<HasFixes>,
}

impl Reported<'_> {
    pub fn severity(&self) -> Severity {
        self.finding.severity.unwrap_or(self.rule.severity)
    }

    /// Whether it is a silent failure, and more than a note.
    pub fn is_broken(&self) -> bool {
        self.rule.is_silent_failure() && self.severity() != Severity::Info
    }

    pub fn is_urgent(&self) -> bool {
        self.rule.is_urgent() && self.severity() != Severity::Info
    }
}

impl Judgement {
    pub fn findings_by(&self, rule: &Rule) -> &[Finding<HasFixes>] {
        self.verdict(rule).map_or(&[], |verdict| &verdict.findings)
    }

    /// Whether the rule has fixes that belong to no single finding.
    pub fn has_own_fixes(&self, rule: &Rule) -> bool {
        self.verdict(rule).is_some_and(|verdict| verdict.fixes.0)
    }

    fn verdict(&self, wanted: &Rule) -> Option<&Verdict<HasFixes>> {
        self.verdicts.iter().find(|(rule, _)| *rule == wanted).map(|(_, verdict)| &**verdict)
    }

    /// Every finding, also one that another rule makes more exactly.
    pub fn all_findings(&self) -> impl Iterator<Item = Reported<'_>> {
        self.verdicts
            .iter()
            .flat_map(|(rule, verdict)| verdict.findings.iter().map(|finding| Reported { rule, finding }))
    }

    /// The findings, with each fault only once.
    pub fn findings(&self) -> Vec<Reported<'_>> {
        without_repeated_faults(&self.verdicts.iter().collect::<Vec<_>>())
    }

    /// The same, where some of the rules have run again with more to go by.
    pub fn findings_updated_by<'a>(&'a self, later: &'a Self) -> Vec<Reported<'a>> {
        let kept = self.verdicts.iter().filter(|(rule, _)| later.verdict(rule).is_none());
        without_repeated_faults(&kept.chain(&later.verdicts).collect::<Vec<_>>())
    }
}

fn without_repeated_faults<'a>(verdicts: &[&'a (&'static Rule, Arc<Verdict<HasFixes>>)]) -> Vec<Reported<'a>> {
    let mut reported = Vec::new();
    for (rule, verdict) in verdicts.iter().filter(|(_, verdict)| !verdict.findings.is_empty()) {
        let taken = TakenPlaces::new(rule.applies.yields_to, verdicts);
        let own = verdict.findings.iter().filter(|finding| !taken.covers(&finding.place));
        reported.extend(own.map(|finding| Reported { rule, finding }));
    }
    reported
}

/// Where the rules that one rule yields to have already spoken.
#[derive(Default)]
struct TakenPlaces<'a> {
    paths: FxHashSet<&'a Utf8Path>,
    places: FxHashSet<&'a Place>,
    starts: FxHashMap<&'a Utf8Path, Vec<usize>>,
}

impl<'a> TakenPlaces<'a> {
    fn new(yields_to: &[Yield], verdicts: &[&'a (&'static Rule, Arc<Verdict<HasFixes>>)]) -> Self {
        let mut taken = Self::default();
        for yielded in yields_to {
            let (Yield::InFile(other) | Yield::AtPlace(other) | Yield::AroundPlace(other)) = yielded;
            let Some((_, verdict)) = verdicts.iter().find(|(rule, _)| rule == other) else { continue };
            for Finding { place, .. } in &verdict.findings {
                match yielded {
                    Yield::InFile(_) => taken.paths.extend(place.path.ancestors()),
                    Yield::AtPlace(_) => _ = taken.places.insert(place),
                    Yield::AroundPlace(_) => taken.starts.entry(&place.path).or_default().push(place.bytes.start),
                }
            }
        }
        taken
    }

    fn covers(&self, place: &Place) -> bool {
        let starts = self.starts.get(&*place.path).map_or(&[][..], Vec::as_slice);
        self.paths.contains(&*place.path)
            || self.places.contains(place)
            || starts.iter().any(|start| place.bytes.contains(start))
    }
}
