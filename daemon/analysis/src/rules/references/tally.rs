//! The count of valid and broken references, from which a scored check gets its verdict.

use crate::rules::prelude::*;

/// The references that a check has looked at.
#[derive(Default)]
pub(super) struct ReferenceTally {
    pub valid: usize,
    pub broken: Vec<Finding>,
    /// Notes on the references that can't be judged on this machine. They cost no points.
    pub undecided: Vec<Finding>,
}

impl ReferenceTally {
    pub fn verdict(self) -> Verdict {
        let mut verdict = match self.valid + self.broken.len() {
            0 => Verdict::not_applicable(no_references()),
            all => Verdict::unless_any(Outcome::Fail, reason, all, self.broken),
        };
        verdict.findings.extend(self.undecided);
        verdict
    }
}

messages! {
    reason(bad, all) {
        en: "{bad} of {all} references are broken",
        ko: "참조 {all}개 중 {bad}개가 깨짐",
        ja: "参照 {all} 件中 {bad} 件が無効",
        zh: "{all} 处引用中有 {bad} 处失效",
    }
    no_references() { en: "no references", ko: "참조 없음", ja: "参照なし", zh: "没有引用" }
}
