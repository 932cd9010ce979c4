//! All that one rule has to say about a project.

use ctxc_common::text::Text;
use ctxc_proto::report::Outcome;
use rustc_hash::FxHashSet;

use super::finding::{Finding, HasFixes};
use crate::fix::LazyFix;

#[derive(Clone)]
pub(crate) struct Verdict<Fixes = Vec<LazyFix>> {
    pub outcome: Outcome,
    /// Why a scored check came out so. Other rules give none.
    pub reason: Option<Text>,
    pub findings: Vec<Finding<Fixes>>,
    /// The fixes that belong to no single finding.
    pub fixes: Fixes,
}

impl Verdict {
    pub fn not_applicable(reason: Text) -> Self {
        Self { outcome: Outcome::Na, reason: Some(reason), findings: Vec::new(), fixes: Vec::new() }
    }

    /// The verdict of a rule that isn't scored and has no finding.
    pub fn nothing_found() -> Self {
        Self::from_iter([])
    }

    /// The verdict of a scored check. One that passes has no findings.
    pub fn new(outcome: Outcome, reason: Text, findings: impl IntoIterator<Item = Finding>) -> Self {
        let findings = if outcome == Outcome::Pass { Vec::new() } else { findings.into_iter().collect() };
        Self { outcome, reason: Some(reason), findings, fixes: Vec::new() }
    }

    pub fn with_fixes(mut self, fixes: impl IntoIterator<Item = LazyFix>) -> Self {
        self.fixes.extend(fixes);
        self
    }

    pub fn without_fixes(self) -> Verdict<HasFixes> {
        Verdict {
            outcome: self.outcome,
            reason: self.reason,
            findings: self.findings.into_iter().map(Finding::without_fixes).collect(),
            fixes: HasFixes(!self.fixes.is_empty()),
        }
    }

    /// Passes when nothing is found. `reason` gets the counts of the faulty and of all.
    pub fn unless_any(
        otherwise: Outcome,
        reason: impl FnOnce(usize, usize) -> Text,
        all: usize,
        findings: impl IntoIterator<Item = Finding>,
    ) -> Self {
        let findings: Vec<_> = findings.into_iter().collect();
        let outcome = if findings.is_empty() { Outcome::Pass } else { otherwise };
        Self { outcome, reason: Some(reason(findings.len(), all)), findings, fixes: Vec::new() }
    }
}

impl<Fixes> Verdict<Fixes> {
    /// Keeps the first finding at each place.
    pub fn drop_repeats(&mut self) {
        let mut seen = FxHashSet::default();
        self.findings.retain(|finding| seen.insert(finding.place.clone()));
    }
}

/// The verdict of a rule that isn't scored.
impl FromIterator<Finding> for Verdict {
    fn from_iter<I: IntoIterator<Item = Finding>>(findings: I) -> Self {
        Self { outcome: Outcome::Na, reason: None, findings: findings.into_iter().collect(), fixes: Vec::new() }
    }
}
