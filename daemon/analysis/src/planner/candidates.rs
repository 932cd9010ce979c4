//! The fixes that the rules have for one phase, in the order in which they are tried.

use std::cmp::Reverse;

use camino::Utf8Path;
use ctxc_common::secrets;

use crate::engine::{Judgement, Rule};
use crate::fix::{Edit, Editor, Fix, FixKind, LazyFix, MAX_SEPARATE, Phase};

/// One fix that is yet to be written, or all of a file's that may be joined.
pub(super) struct Candidate<'a> {
    pub rule: &'static Rule,
    pub kind: &'static FixKind,
    /// Of the findings that carry them.
    path: Option<&'a Utf8Path>,
    fixes: Vec<&'a LazyFix>,
}

pub(super) fn all(judgement: &Judgement) -> impl Iterator<Item = Candidate<'_>> {
    Phase::REPAIRS.into_iter().chain(Phase::OFFERS).flat_map(|phase| in_phase(judgement, phase))
}

pub(super) fn in_phase(judgement: &Judgement, phase: Phase) -> Vec<Candidate<'_>> {
    let mut candidates = Vec::<Candidate>::new();
    for (rule, verdict) in &judgement.verdicts {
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
                _ => candidates.push(Candidate { rule, kind: fix.kind, path, fixes: vec![fix] }),
            }
        }
    }
    candidates
}

impl Candidate<'_> {
    fn may_join(&self, path: Option<&Utf8Path>, kind: &FixKind) -> bool {
        kind.joined_title.is_some() && kind.name == self.kind.name && path == self.path
    }

    pub fn file(&self) -> Option<&Utf8Path> {
        self.fixes[0].file.as_deref()
    }

    /// It is masked as it will be when it is shown, so that `--accept` knows it again.
    pub fn id_of(&self, fix: &Fix) -> String {
        secrets::masked(&format!("{}:{}", self.kind.name, fix.key)).into_owned()
    }

    pub fn write(&self, editor: &Editor) -> Vec<Fix> {
        let fixes = self.fixes.iter().flat_map(|fix| fix.write(editor));
        let (Some(title), Some(path)) = (self.kind.joined_title, self.path) else {
            return fixes.collect();
        };
        // Those in doubt are never joined with the others.
        let (plain, doubted): (Vec<_>, Vec<_>) = fixes.partition(|fix| fix.doubts.is_empty());
        let mut written = Vec::new();
        for (key, fixes) in [("all", plain), ("all-in-doubt", doubted)] {
            if fixes.len() > MAX_SEPARATE {
                written.extend(joined(format!("{path}:{key}"), title(fixes.len(), &editor.show(path)), fixes));
            } else {
                written.extend(fixes);
            }
        }
        written
    }
}

fn joined(key: String, title: String, fixes: Vec<Fix>) -> Option<Fix> {
    let (mut edits, mut relies_on, mut doubts) = (Vec::new(), Vec::new(), Vec::new());
    for fix in fixes {
        edits.extend(fix.edits);
        relies_on.extend(fix.relies_on);
        doubts.extend(fix.doubts);
    }
    relies_on.sort();
    relies_on.dedup();
    Some(Fix {
        key,
        title,
        edits: vec![Edit::joined(&edits.iter().collect::<Vec<_>>())?],
        relies_on,
        doubts,
        ..Fix::default()
    })
}
