//! The fixes that the rules have for one phase, in the order in which they are tried.

use std::cmp::Reverse;

use camino::Utf8Path;
use ctxc_common::secrets;

use crate::engine::Rule;
use crate::engine::verdict::Verdict;
use crate::fix::joining::join_if_many;
use crate::fix::{Editor, Fix, FixKind, LazyFix, Phase, Spacing};

/// The rules' verdicts, with their fixes.
pub(super) type RuleVerdicts = [(&'static Rule, Verdict)];

/// One fix that is yet to be written, or all of a file's that may be joined.
pub(super) struct FixCandidate<'a> {
    pub rule: &'static Rule,
    pub kind: &'static FixKind,
    /// The file of the findings that carry the fixes. It is `None` for a fix of a rule's whole verdict.
    path: Option<&'a Utf8Path>,
    fixes: Vec<&'a LazyFix>,
}

pub(super) fn all(verdicts: &RuleVerdicts) -> impl Iterator<Item = FixCandidate<'_>> {
    Phase::REPAIRS.into_iter().chain(Phase::OFFERS).flat_map(|phase| in_phase(verdicts, phase))
}

/// Returns the candidates rule by rule. A rule's offers come with the largest saving first.
pub(super) fn in_phase(verdicts: &RuleVerdicts, phase: Phase) -> Vec<FixCandidate<'_>> {
    let mut candidates = Vec::<FixCandidate>::new();
    for (rule, verdict) in verdicts {
        let mut findings: Vec<_> = verdict.findings.iter().filter(|finding| !finding.fixes.is_empty()).collect();
        if Phase::OFFERS.contains(&phase) {
            findings.sort_by_key(|finding| Reverse(finding.saving.always_on() + finding.saving.on_demand()));
        }
        let carried =
            findings.into_iter().flat_map(|finding| finding.fixes.iter().map(|fix| (Some(&*finding.place.path), fix)));
        let all = carried.chain(verdict.fixes.iter().map(|fix| (None, fix)));
        for (path, fix) in all.filter(|(_, fix)| fix.kind.phase == phase) {
            match candidates.last_mut() {
                Some(last) if last.may_join(path, fix.kind) => last.fixes.push(fix),
                _ => candidates.push(FixCandidate { rule, kind: fix.kind, path, fixes: vec![fix] }),
            }
        }
    }
    candidates
}

impl FixCandidate<'_> {
    fn may_join(&self, path: Option<&Utf8Path>, kind: &FixKind) -> bool {
        kind.joined_title.is_some() && kind.name == self.kind.name && path == self.path
    }

    /// Returns the file whose path starts the keys of its fixes, if there is one.
    pub fn file(&self) -> Option<&Utf8Path> {
        self.fixes[0].file.as_deref()
    }

    /// Returns the fix's id, masked as it will be when it is shown, so that `--accept` knows it again.
    pub fn id_for(&self, fix: &Fix) -> String {
        secrets::masked(&format!("{}:{}", self.kind.name, fix.key)).into_owned()
    }

    pub fn write(&self, editor: &Editor) -> Vec<Fix> {
        let fixes = self.fixes.iter().flat_map(|fix| fix.write(editor)).collect();
        let (Some(title), Some(path)) = (self.kind.joined_title, self.path) else { return fixes };
        join_if_many(fixes, path.as_str(), Spacing::MayTouch, |count| title(count, &editor.show(path)))
    }
}
