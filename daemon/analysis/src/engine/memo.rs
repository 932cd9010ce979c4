//! The verdicts on one load, kept so that each rule runs once however many answers ask for them.

use std::sync::Arc;

use ctxc_project::claude::models::Preferences;
use ctxc_project::documents::facts::Facts;
use ctxc_project::fs::Found;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::finding::HasFixes;
use super::judge::Judge;
use super::judgement::Judgement;
use super::rule::Rule;
use super::verdict::Verdict;

/// The verdicts for the model that was last asked about.
#[derive(Default)]
pub(crate) struct Memo(Mutex<Remembered>);

#[derive(Default)]
struct Remembered {
    preferences: Preferences,
    verdicts: FxHashMap<&'static Rule, Arc<Verdict<HasFixes>>>,
}

/// An edit to a skill or an agent that has left its header as it was.
pub(crate) struct BodyEdit<'a> {
    pub file: &'a Found,
    pub old_facts: &'a Facts,
    pub new_facts: &'a Facts,
}

impl Memo {
    /// Gives what [`Judge::judge`] gives, and runs only the rules whose verdict is not known.
    pub fn judge(
        &self,
        judge: &Judge,
        preferences: &Preferences,
        rules: impl Iterator<Item = &'static Rule>,
    ) -> Judgement {
        let mut remembered = self.0.lock();
        if remembered.preferences != *preferences {
            *remembered = Remembered { preferences: preferences.clone(), verdicts: FxHashMap::default() };
        }
        let mut verdicts = Vec::new();
        for rule in rules.filter(|rule| judge.runs(rule)) {
            let verdict =
                remembered.verdicts.entry(rule).or_insert_with(|| Arc::new(judge.verdict(rule).without_fixes()));
            verdicts.push((rule, verdict.clone()));
        }
        Judgement { verdicts }
    }

    /// Forgets the verdicts that the edit may have changed.
    pub fn forget(&mut self, edit: &BodyEdit) {
        self.0.get_mut().verdicts.retain(|rule, verdict| outlives(rule, verdict, edit));
    }
}

fn outlives(rule: &Rule, verdict: &Verdict<HasFixes>, edit: &BodyEdit) -> bool {
    // A finding in the file may have moved to another line.
    let places = verdict.findings.iter().flat_map(|finding| [Some(&finding.place), finding.related.as_ref()]);
    let mut paths = places.flatten().map(|place| place.path.as_str());
    !rule.needs_body_sizes()
        && rule.facts().all(|fact| edit.old_facts.agrees_with(edit.new_facts, fact))
        && !paths.any(|path| path == edit.file.path.as_str() || path == edit.file.real.as_str())
}
