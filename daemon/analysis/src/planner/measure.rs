//! What fixes do, from loading the project with and without them.
//!
//! A load for each fix would take quadratic time. So fixes of different files are applied together,
//! and each difference is put down to the fix that edited its file, or a file that imports it.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::fs::Found;
use ctxc_proto::context::{Kind, Load};
use ctxc_proto::history::delta;
use ctxc_proto::summary::Summary;
use rustc_hash::{FxHashMap, FxHashSet};

use super::grants::{self, Grant};
use super::trial::Trial;
use super::working;
use crate::assessment::Assessment;
use crate::fix::safety::Safety;
use crate::fix::{Edit, Phase};

/// What a person should know of, if a fix brings it about.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Hazard {
    Grant {
        effect: String,
        detail: String,
    },
    Failure {
        rule: &'static str,
    },
    /// It is sent as instructions, under this path.
    Sent(Utf8PathBuf),
}

/// Every path in it is a real one.
pub(super) struct Measure {
    pub summary: Summary,
    /// Always on, and on demand.
    tokens: FxHashMap<Utf8PathBuf, [usize; 2]>,
    /// For each file of a plugin that the project publishes, what it adds to every request of an installer.
    install_tokens: FxHashMap<Utf8PathBuf, usize>,
    importers: FxHashMap<Utf8PathBuf, Utf8PathBuf>,
    hazards: FxHashSet<(Utf8PathBuf, Hazard)>,
    /// For each thing that works, the doubt about ending it, and its file.
    working: FxHashMap<String, Utf8PathBuf>,
}

#[derive(Default, Clone, PartialEq)]
pub(super) struct Effect {
    pub saves_tokens: isize,
    pub saves_ondemand_tokens: isize,
    pub saves_install_tokens: Option<isize>,
    pub doubts: Vec<String>,
}

pub(super) struct Effects {
    /// In the order of the fixes.
    pub each: Vec<Effect>,
    /// What can be put down to none of several fixes, such as a listing that goes over its budget.
    pub shared: Effect,
}

impl Effects {
    /// Whether the fixes can't yet be taken as they are, each with its own effect.
    pub fn need_another_load(&self) -> bool {
        self.shared != Effect::default() || self.each.iter().any(|effect| !effect.doubts.is_empty())
    }

    /// In place of another load: any doubt counts against all, and the first gets the tokens.
    pub fn share_out(&mut self) {
        let shared = std::mem::take(&mut self.shared);
        let any_doubt = self.each.iter().chain([&shared]).find_map(|effect| effect.doubts.first());
        let doubt = any_doubt.map(|doubt| format!("It was measured with other fixes, and this holds for one: {doubt}"));
        for effect in self.each.iter_mut().filter(|effect| effect.doubts.is_empty()) {
            effect.doubts.extend(doubt.clone());
        }
        self.each[0].saves_tokens += shared.saves_tokens;
        self.each[0].saves_ondemand_tokens += shared.saves_ondemand_tokens;
        if let Some(tokens) = shared.saves_install_tokens {
            *self.each[0].saves_install_tokens.get_or_insert(0) += tokens;
        }
    }
}

impl Measure {
    pub fn of(assessment: &Assessment) -> Self {
        let real_paths: FxHashMap<_, _> = assessment
            .counted
            .entries
            .iter()
            .filter_map(|entry| entry.file)
            .map(|file| (&*file.path, &*file.real))
            .collect();
        let real = |path: &Utf8Path| real_paths.get(path).copied().unwrap_or(path).to_owned();
        let grant = |Grant { file, effect, detail }| (real(file), Hazard::Grant { effect, detail });
        let mut measure = Self {
            summary: assessment.summary(),
            tokens: FxHashMap::default(),
            install_tokens: assessment.counted.install_tokens_by_file(),
            importers: FxHashMap::default(),
            hazards: grants::all(assessment).into_iter().map(grant).collect(),
            working: working::all(assessment).into_iter().map(|it| (it.loss, real(it.file))).collect(),
        };
        for entry in assessment.counted.entries.iter().filter(|entry| entry.load != Load::Never) {
            let Some(file) = entry.file else { continue };
            let tokens = measure.tokens.entry(file.real.clone()).or_default();
            tokens[usize::from(entry.load == Load::OnDemand)] += assessment.counted.count(entry.tokens);
            measure.importers.extend(entry.imported_by.last().map(|importer| (file.real.clone(), real(importer))));
            if matches!(entry.kind, Kind::ClaudeMd | Kind::Import | Kind::RuleFile) {
                measure.hazards.insert((file.real.clone(), Hazard::Sent(file.path.clone())));
            }
        }
        let failures = assessment
            .silent_failures()
            .map(|failure| (real(&failure.finding.place.path), Hazard::Failure { rule: failure.rule.name() }));
        measure.hazards.extend(failures);
        measure
    }

    pub fn edits_own_plugin(&self, trial: &Trial) -> bool {
        trial.edited().any(|path| self.install_tokens.contains_key(path))
    }

    /// Of these fixes, which lead from `self` to `after`.
    pub fn effects(&self, after: &Self, trials: &[&Trial], safety: &Safety) -> Effects {
        let fixes: Vec<_> = trials.iter().map(|trial| &trial.fix.edits[..]).collect();
        let edited = fixes.iter().enumerate().flat_map(|(fix, edits)| edits.iter().map(move |edit| (edit.path(), fix)));
        let edited: FxHashMap<_, _> = edited.collect();
        let shared = fixes.len();
        let cause_of = |path: &Utf8Path| {
            let inward = |measure: &Self| {
                let mut chain =
                    std::iter::successors(Some(path), |path| measure.importers.get(*path).map(|path| &**path));
                chain.find_map(|path| edited.get(path).copied())
            };
            if fixes.len() == 1 { 0 } else { inward(after).or_else(|| inward(self)).unwrap_or(shared) }
        };
        let mut effects = vec![Effect::default(); fixes.len() + 1];
        let new_paths = after.tokens.keys().filter(|path| !self.tokens.contains_key(*path));
        for path in self.tokens.keys().chain(new_paths) {
            let [old, new] = [self, after].map(|measure| measure.tokens.get(path).copied().unwrap_or_default());
            let effect = &mut effects[cause_of(path)];
            effect.saves_tokens += delta(new[0], old[0]);
            effect.saves_ondemand_tokens += delta(new[1], old[1]);
        }
        for path in self.install_tokens.keys().chain(after.install_tokens.keys()).collect::<FxHashSet<_>>() {
            let [old, new] = [self, after].map(|measure| measure.install_tokens.get(path).copied().unwrap_or_default());
            if old != new || edited.contains_key(&**path) {
                *effects[cause_of(path)].saves_install_tokens.get_or_insert(0) += delta(new, old);
            }
        }
        let created = fixes.iter().copied().flatten().filter(|edit| matches!(edit, Edit::Create { .. }));
        let created: BTreeSet<_> = created.map(Edit::path).collect();
        // A move brings along what was wrong with its text before.
        let moved =
            trials.iter().filter(|trial| Phase::OFFERS.contains(&trial.kind.phase)).flat_map(|it| &it.fix.edits);
        let sources: FxHashMap<_, _> = moved.filter_map(|edit| Some((edit.path(), edit.source()?))).collect();
        let came_along = |path: &Utf8Path, rule| {
            sources
                .get(path)
                .is_some_and(|&source| self.hazards.contains(&(source.to_owned(), Hazard::Failure { rule })))
        };
        for (path, hazard) in after.hazards.difference(&self.hazards).collect::<BTreeSet<_>>() {
            let doubt = match hazard {
                // The fix that made the file answers for what is in it.
                Hazard::Sent(_) if created.contains(&**path) => None,
                Hazard::Grant { effect, .. } => Some(effect.clone()),
                Hazard::Failure { rule } if came_along(path, rule) => None,
                Hazard::Failure { rule } => Some(format!("It leads to a new `{rule}` finding.")),
                Hazard::Sent(named) => match after.importers.get(path) {
                    Some(importer) => {
                        safety.of_loading(&Found { path: named.clone(), real: path.clone(), is_dir: false }, importer)
                    }
                    None => Some(format!("{} starts to load.", named.file_name().unwrap_or_default())),
                },
            };
            effects[cause_of(path)].doubts.extend(doubt);
        }
        // A cut is there to end something, and says so. A repair that empties a file has moved its text, or found it twice.
        let is_repair = |trial: &&Trial| Phase::REPAIRS.contains(&trial.kind.phase);
        let lost: BTreeSet<_> = self.working.iter().filter(|(loss, _)| !after.working.contains_key(*loss)).collect();
        for (loss, path) in lost {
            let cause = cause_of(path);
            let is_by_repair = trials.get(cause).map_or_else(|| trials.iter().all(is_repair), is_repair);
            let is_removed =
                edited.contains_key(&**path) && trials.get(cause).is_some_and(|it| it.kind.phase == Phase::Remove);
            if is_by_repair && !is_removed {
                effects[cause].doubts.push(loss.clone());
            }
        }
        Effects { shared: effects.pop().unwrap_or_default(), each: effects }
    }
}
