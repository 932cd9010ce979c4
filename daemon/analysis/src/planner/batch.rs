//! The fixes that one load measures.
//!
//! Fixes of one file usually get a load each, and so an exact saving and a diff of their own. That is quadratic in
//! time and in the reply's size, so where many wait for one file, all that leave each other's lines alone go together.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::edit;
use rustc_hash::{FxHashMap, FxHashSet};

use super::measure::Effect;
use super::trial::Trial;
use crate::fix::Edit;

/// Of fixes that wait for one file.
const MAX_SEPARATE_LOADS: usize = 24;

/// Of the trials, in their order, those that can be made at once.
pub(super) fn next(trials: Vec<Trial>) -> Vec<Trial> {
    let mut waiting = FxHashMap::<_, usize>::default();
    for path in trials.iter().filter(|trial| can_share_files(trial)).flat_map(Trial::edited) {
        *waiting.entry(path).or_default() += 1;
    }
    if waiting.values().any(|count| *count > MAX_SEPARATE_LOADS) {
        let mut claims = LineClaims::default();
        return trials.into_iter().filter(|trial| can_share_files(trial) && claims.take(trial)).collect();
    }
    let mut claims = Claims::default();
    let mut batch = Vec::new();
    for trial in trials {
        let is_free = claims.allow(&trial);
        // Also if it has to wait, so that no later one overtakes it.
        claims.add(&trial);
        if is_free {
            batch.push(trial);
        }
    }
    batch
}

/// No load can tell the savings in one file apart, so each must know its own.
fn can_share_files(trial: &Trial) -> bool {
    trial.fix.expected_saving().is_some() && trial.relies_on.is_empty()
}

pub(super) fn shares_files(batch: &[Trial]) -> bool {
    let mut seen = FxHashSet::default();
    !batch.iter().flat_map(Trial::edited).all(|path| seen.insert(path))
}

/// One for each file. Those that receive text come first, so that it is never in no file.
pub(super) fn edits<'t>(batch: impl IntoIterator<Item = &'t Trial>) -> Vec<Edit> {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for edit in batch.into_iter().flat_map(|trial| &trial.fix.edits) {
        by_file.entry(edit.path()).or_default().push(edit);
    }
    let joined = by_file.into_values().map(|edits| match edits[..] {
        [only] => only.clone(),
        _ => Edit::joined(&edits).expect("their lines were claimed"),
    });
    let mut edits: Vec<_> = joined.collect();
    edits.sort_by_key(|edit| edit.source().is_none());
    edits
}

/// `effects` are in the order of the batch. If it shares files, its first fix gets all the edits.
pub(super) fn into_replies(mut batch: Vec<Trial>, mut effects: Vec<Effect>) -> Vec<edit::Fix> {
    let mut first_id = None;
    if shares_files(&batch) {
        let all = edits(&batch);
        let mut unexplained: isize = effects.iter().map(|effect| effect.saves_tokens).sum();
        for (trial, effect) in batch.iter_mut().zip(&mut effects) {
            trial.fix.edits.clear();
            effect.saves_tokens = trial.fix.expected_saving().unwrap_or_default();
            unexplained -= effect.saves_tokens;
        }
        // The sum stays exact.
        let count = effects.len().cast_signed();
        for effect in &mut effects {
            effect.saves_tokens += unexplained / count;
        }
        effects[0].saves_tokens += unexplained % count;
        batch[0].fix.edits = all;
        first_id = Some(batch[0].id.clone());
    }
    let mut fixes: Vec<_> =
        batch.into_iter().zip(effects).map(|(trial, effect)| trial.into_reply(effect, true)).collect();
    for fix in fixes.iter_mut().skip(1) {
        fix.made_with.clone_from(&first_id);
    }
    fixes
}

/// The files that the fixes of one batch edit.
#[derive(Default)]
pub(super) struct Claims(FxHashSet<Utf8PathBuf>);

impl Claims {
    /// Whether it neither edits nor counts on one of them.
    pub fn allow(&self, trial: &Trial) -> bool {
        let relied_on = trial.relies_on.iter().map(|file| &*file.path);
        trial.edited().chain(relied_on).all(|path| !self.0.contains(path))
    }

    pub fn add(&mut self, trial: &Trial) {
        self.0.extend(trial.edited().map(Utf8Path::to_owned));
    }
}

/// For each file, the starts and ends of what the fixes of one batch replace.
#[derive(Default)]
struct LineClaims(FxHashMap<Utf8PathBuf, BTreeSet<(usize, usize)>>);

impl LineClaims {
    /// Claims all that the trial replaces, unless some of that is claimed already.
    fn take(&mut self, trial: &Trial) -> bool {
        let wanted =
            || trial.fix.edits.iter().flat_map(|edit| replaced(edit).into_iter().map(|range| (edit.path(), range)));
        if wanted().any(|(path, range)| self.overlaps(path, &range)) {
            return false;
        }
        for (path, range) in wanted() {
            self.0.entry(path.to_owned()).or_default().insert((range.start, range.end));
        }
        true
    }

    fn overlaps(&self, path: &Utf8Path, range: &Range<usize>) -> bool {
        let last_before_end = self.0.get(path).and_then(|claimed| claimed.range(..(range.end, 0)).next_back());
        last_before_end.is_some_and(|(_, end)| *end > range.start)
    }
}

/// Each offset is one higher, so that a whole file also has the places before its start and after its end.
fn replaced(edit: &Edit) -> Vec<Range<usize>> {
    match edit {
        Edit::Change { splices, .. } => splices.iter().map(|it| it.range.start + 1..it.range.end + 1).collect(),
        Edit::Create { .. } | Edit::Delete { .. } => Vec::from_iter(Some(0..usize::MAX)),
    }
}
