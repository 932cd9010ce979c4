//! What fixes do, from loading the project with and without them.
//!
//! A load for each fix would take quadratic time. So fixes of different files are applied together,
//! and each difference is put down to the fix that edited its file, or a file that imports it.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::fs::Found;
use ctxc_proto::context::Load;
use ctxc_proto::entry::Kind;
use ctxc_proto::history::delta;
use ctxc_proto::summary::Summary;
use rustc_hash::{FxHashMap, FxHashSet};

use super::effect::{Effect, Effects};
use super::grants::{self, Grant};
use super::trial::Trial;
use super::working;
use crate::assessment::Assessment;
use crate::fix::safety::Safety;
use crate::fix::{FileEdit, Phase};

/// Something that a person should know of, if a fix brings it about.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Hazard {
    /// Something runs, or is allowed without asking.
    Grant { effect: String, detail: String },
    /// A rule finds a silent failure.
    Failure { rule: &'static str },
    /// The file is sent as instructions, under this path.
    Sent(Utf8PathBuf),
}

#[derive(Clone, Copy, Default)]
struct FileTokens {
    always_on: usize,
    on_demand: usize,
}

/// What is compared between two loads of the project. Every path in it is a real one.
pub(super) struct Measure {
    pub summary: Summary,
    tokens: FxHashMap<Utf8PathBuf, FileTokens>,
    /// For each file of a plugin that the project publishes, what it adds to every request of an installer.
    install_tokens: FxHashMap<Utf8PathBuf, usize>,
    /// For each imported file, the file that imports it.
    importers: FxHashMap<Utf8PathBuf, Utf8PathBuf>,
    hazards: FxHashSet<(Utf8PathBuf, Hazard)>,
    /// For each thing that works, the doubt about ending it, and its file.
    working: FxHashMap<String, Utf8PathBuf>,
}

impl Measure {
    pub fn new(assessment: &Assessment) -> Self {
        let real_paths = RealPaths::new(assessment);
        let mut measure = Self {
            summary: assessment.summary(),
            tokens: FxHashMap::default(),
            install_tokens: assessment.counted.install_tokens_by_file(),
            importers: FxHashMap::default(),
            hazards: FxHashSet::default(),
            working: FxHashMap::default(),
        };
        for Grant { file, effect, detail } in grants::all(assessment) {
            measure.hazards.insert((real_paths.get(file), Hazard::Grant { effect, detail }));
        }
        for thing in working::all(assessment) {
            measure.working.insert(thing.loss, real_paths.get(thing.file));
        }
        for entry in assessment.counted.entries.iter().filter(|entry| entry.load != Load::Never) {
            let Some(file) = entry.file else { continue };
            let tokens = measure.tokens.entry(file.real.clone()).or_default();
            let count = assessment.counted.count(entry.tokens);
            if entry.load == Load::OnDemand {
                tokens.on_demand += count;
            } else {
                tokens.always_on += count;
            }
            if let Some(importer) = entry.imported_by.last() {
                measure.importers.insert(file.real.clone(), real_paths.get(importer));
            }
            if matches!(entry.kind, Kind::ClaudeMd | Kind::Import | Kind::RuleFile) {
                measure.hazards.insert((file.real.clone(), Hazard::Sent(file.path.clone())));
            }
        }
        for failure in assessment.silent_failures() {
            let path = real_paths.get(&failure.finding.place.path);
            measure.hazards.insert((path, Hazard::Failure { rule: failure.rule.name() }));
        }
        measure
    }

    pub fn edits_own_plugin(&self, trial: &Trial) -> bool {
        trial.edited().any(|path| self.install_tokens.contains_key(path))
    }

    /// Returns the effects of the fixes that lead from `self` to `after`.
    pub fn effects(&self, after: &Self, trials: &[&Trial], safety: &Safety) -> Effects {
        let mut attribution = Attribution::new(self, after, trials);
        attribution.add_savings();
        attribution.add_install_savings();
        attribution.add_new_hazards(safety);
        attribution.add_losses();
        attribution.effects
    }

    /// Returns the file, the one that imports it, and so on outwards.
    fn import_chain<'a>(&'a self, path: &'a Utf8Path) -> impl Iterator<Item = &'a Utf8Path> {
        std::iter::successors(Some(path), |path| self.importers.get(*path).map(|importer| &**importer))
    }
}

/// The real path of each file that is counted, by the path under which Claude Code knows it.
struct RealPaths<'a>(FxHashMap<&'a Utf8Path, &'a Utf8Path>);

impl<'a> RealPaths<'a> {
    fn new(assessment: &'a Assessment) -> Self {
        let files = assessment.counted.entries.iter().filter_map(|entry| entry.file);
        Self(files.map(|file| (&*file.path, &*file.real)).collect())
    }

    fn get(&self, path: &Utf8Path) -> Utf8PathBuf {
        self.0.get(path).copied().unwrap_or(path).to_owned()
    }
}

/// Puts each difference between two measures down to one of the fixes that lie between them.
struct Attribution<'a> {
    before: &'a Measure,
    after: &'a Measure,
    trials: &'a [&'a Trial],
    /// For each edited file, the position of the fix that edits it.
    edited: FxHashMap<&'a Utf8Path, usize>,
    effects: Effects,
}

impl<'a> Attribution<'a> {
    fn new(before: &'a Measure, after: &'a Measure, trials: &'a [&'a Trial]) -> Self {
        let mut edited = FxHashMap::default();
        for (position, trial) in trials.iter().enumerate() {
            edited.extend(trial.edited().map(|path| (path, position)));
        }
        let effects = Effects { each: vec![Effect::default(); trials.len()], shared: Effect::default() };
        Self { before, after, trials, edited, effects }
    }

    /// Returns the position of the fix that answers for a difference in this file, if one does.
    fn cause(&self, path: &Utf8Path) -> Option<usize> {
        if self.trials.len() == 1 {
            return Some(0);
        }
        let mut files = self.after.import_chain(path).chain(self.before.import_chain(path));
        files.find_map(|file| self.edited.get(file).copied())
    }

    fn effect_for(&mut self, path: &Utf8Path) -> &mut Effect {
        match self.cause(path) {
            Some(position) => &mut self.effects.each[position],
            None => &mut self.effects.shared,
        }
    }

    fn add_savings(&mut self) {
        let Self { before, after, .. } = *self;
        let new_paths = after.tokens.keys().filter(|path| !before.tokens.contains_key(*path));
        for path in before.tokens.keys().chain(new_paths) {
            let old = before.tokens.get(path).copied().unwrap_or_default();
            let new = after.tokens.get(path).copied().unwrap_or_default();
            let effect = self.effect_for(path);
            effect.saves_tokens += delta(new.always_on, old.always_on);
            effect.saves_ondemand_tokens += delta(new.on_demand, old.on_demand);
        }
    }

    fn add_install_savings(&mut self) {
        let Self { before, after, .. } = *self;
        let paths: FxHashSet<_> = before.install_tokens.keys().chain(after.install_tokens.keys()).collect();
        for path in paths {
            let old = before.install_tokens.get(path).copied().unwrap_or_default();
            let new = after.install_tokens.get(path).copied().unwrap_or_default();
            if old != new || self.edited.contains_key(&**path) {
                *self.effect_for(path).saves_install_tokens.get_or_insert(0) += delta(new, old);
            }
        }
    }

    fn add_new_hazards(&mut self, safety: &Safety) {
        let Self { before, after, trials, .. } = *self;
        let mut created = FxHashSet::default();
        // For each file that receives moved text, the file that the text comes from.
        let mut sources = FxHashMap::default();
        for trial in trials {
            for edit in &trial.fix.edits {
                if matches!(edit, FileEdit::Create { .. }) {
                    created.insert(edit.path());
                }
                if let Some(source) = edit.source()
                    && Phase::OFFERS.contains(&trial.kind.phase)
                {
                    sources.insert(edit.path(), source);
                }
            }
        }
        for (path, hazard) in after.hazards.difference(&before.hazards).collect::<BTreeSet<_>>() {
            let doubt = match hazard {
                // The fix that made the file answers for what is in it.
                Hazard::Sent(_) if created.contains(&**path) => None,
                Hazard::Grant { effect, .. } => Some(effect.clone()),
                Hazard::Failure { rule } => {
                    // A move brings along what was wrong with its text before.
                    let came_along = sources
                        .get(&**path)
                        .is_some_and(|&source| before.hazards.contains(&(source.to_owned(), Hazard::Failure { rule })));
                    if came_along { None } else { Some(format!("It leads to a new `{rule}` finding.")) }
                }
                Hazard::Sent(named) => match after.importers.get(path) {
                    Some(importer) => safety.doubt_about_loading(
                        &Found { path: named.clone(), real: path.clone(), is_dir: false },
                        importer,
                    ),
                    None => Some(format!("{} starts to load.", named.file_name().unwrap_or_default())),
                },
            };
            self.effect_for(path).doubts.extend(doubt);
        }
    }

    /// Doubts each repair after which something no longer works. An offer is there to end something, and says so.
    fn add_losses(&mut self) {
        let Self { before, after, trials, .. } = *self;
        let lost: BTreeSet<_> = before.working.iter().filter(|(loss, _)| !after.working.contains_key(*loss)).collect();
        for (loss, path) in lost {
            let is_unintended = match self.cause(path).map(|position| trials[position]) {
                // A repair that empties a file has found its text twice.
                Some(trial) if trial.kind.phase == Phase::Remove => !self.edited.contains_key(&**path),
                Some(trial) => trial.is_repair(),
                None => trials.iter().all(|trial| trial.is_repair()),
            };
            if is_unintended {
                self.effect_for(path).doubts.push(loss.clone());
            }
        }
    }
}
