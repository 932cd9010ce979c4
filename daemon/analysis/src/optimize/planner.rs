//! The plan: first the safe fixes, each on top of the last, then the offers.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::edit::{self, KnownFile, Proposal};
use ctxc_proto::request::{Extent, Launch, Wanted};
use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::{self, Candidate};
use super::measure::{Effect, Effects, Measure};
use crate::edit::safety::Safety;
use crate::edit::{Edit, Editor, Fix, MAX_SEPARATE, Phase};
use crate::error::Error;
use crate::fs::{Overlay, Record, Stat};
use crate::git::Repository;
use crate::load::Viewpoint;
use crate::model::Preferences;
use crate::project::{LoadedProject, Loader};
use crate::rules::{self, Judgement, Rule};

/// For extra loads that tell apart the effects of fixes that were measured together, in paths
/// looked at. Once that is spent, a doubt about one fix counts against them all.
const SPARE_WORK: usize = 20_000;
/// Of one kind of offer. More come up as these are taken.
const MAX_BATCHES: usize = MAX_SEPARATE + 1;
/// A fix that is still needed after this many goes doesn't work.
const MAX_REPEATS: usize = 8;
const DOUBTS_SHOWN: usize = 3;

impl Loader<'_> {
    /// Nothing is written: the client applies what the user accepts.
    pub fn propose(
        self,
        launch: &Launch,
        repository: &Repository,
        preferences: &Preferences,
        wanted: &Wanted,
    ) -> Result<Proposal, Error> {
        let only = wanted.rules.iter().map(|name| rules::find(name)).collect::<Result<_, _>>()?;
        let source = Source { loader: self, launch, preferences };
        let stage = source.stage(Overlay::new(self.fs), Record::default())?;
        let mut planner = Planner {
            source,
            safety: &Safety::new(self.fs, self.parser(), repository, &stage.project.loaded.site),
            wanted,
            only,
            answered: wanted.skip.iter().map(String::as_str).collect(),
            set_aside: FxHashMap::default(),
            repeats: FxHashMap::default(),
            spare_loads: (SPARE_WORK / stage.record.path_count()).clamp(4, 200),
        };
        planner.plan(stage)
    }
}

/// What each stage is loaded from.
#[derive(Clone, Copy)]
struct Source<'a> {
    loader: Loader<'a>,
    launch: &'a Launch,
    preferences: &'a Preferences,
}

/// The project with some edits applied in memory.
struct Stage<'a> {
    fs: Overlay<'a>,
    record: Record,
    project: LoadedProject,
    measure: Measure,
}

impl<'a> Source<'a> {
    fn stage(self, fs: Overlay<'a>, mut record: Record) -> Result<Stage<'a>, Error> {
        record.revalidate(&fs);
        let project = Loader { fs: &fs, ..self.loader }.load(self.launch, Viewpoint::Personal, &mut record)?;
        let measure = Measure::of(&project.assess(self.preferences));
        Ok(Stage { fs, record, project, measure })
    }
}

/// A fix that isn't measured yet, with every doubt that is known so far.
struct Trial {
    id: String,
    rule: &'static Rule,
    kind: &'static str,
    fix: Fix,
    relies_on: Vec<KnownFile>,
}

impl Trial {
    fn edited(&self) -> impl Iterator<Item = &Utf8Path> {
        self.fix.edits.iter().map(Edit::path)
    }

    fn into_reply(self, effect: Effect) -> edit::Fix {
        let mut seen = FxHashSet::default();
        let doubts =
            self.fix.doubts.iter().chain(&effect.doubts).map(String::as_str).filter(|doubt| seen.insert(*doubt));
        let caution = doubts.take(DOUBTS_SHOWN).collect::<Vec<_>>().join(" ");
        edit::Fix {
            id: self.id,
            kind: self.kind.to_owned(),
            rule: self.rule.id.clone(),
            title: self.fix.title,
            caution: if caution.is_empty() { None } else { Some(caution) },
            saves_tokens: effect.saves_tokens,
            saves_ondemand_tokens: effect.saves_ondemand_tokens,
            edits: self.fix.edits.iter().map(Edit::written_out).collect(),
            relies_on: self.relies_on,
        }
    }
}

struct Planner<'a> {
    source: Source<'a>,
    safety: &'a Safety<'a>,
    wanted: &'a Wanted,
    only: Vec<&'static Rule>,
    answered: FxHashSet<&'a str>,
    /// By id, the fixes that seemed safe until they were measured, with what that showed.
    set_aside: FxHashMap<String, Vec<String>>,
    repeats: FxHashMap<String, usize>,
    spare_loads: usize,
}

impl<'a> Planner<'a> {
    fn plan(&mut self, mut stage: Stage<'a>) -> Result<Proposal, Error> {
        let before = stage.measure.summary.clone();
        let (mut fixes, mut fixes_at_last_try) = (Vec::new(), 0);
        while fixes.is_empty() || !self.wants_one() {
            let batch = self.with_editor(&stage, |judgement, editor| self.safe_batch(judgement, editor));
            if !batch.is_empty() {
                stage = self.apply(stage, batch, &mut fixes)?;
            } else if fixes.len() > fixes_at_last_try && !self.set_aside.is_empty() {
                // Later fixes may have cleared the way for them.
                fixes_at_last_try = fixes.len();
                self.set_aside.clear();
            } else {
                break;
            }
        }
        if self.wanted.extent == Extent::All || (self.wants_one() && fixes.is_empty()) {
            let offers = self.with_editor(&stage, |judgement, editor| self.offers(judgement, editor));
            fixes.extend(self.measure_offers(&stage, offers)?);
        }
        Ok(Proposal { before, after: stage.measure.summary, fixes })
    }

    fn wants_one(&self) -> bool {
        self.wanted.extent == Extent::Next
    }

    fn with_editor<T>(&self, stage: &Stage, work: impl FnOnce(&Judgement, &Editor) -> T) -> T {
        let assessment = stage.project.assess(self.source.preferences);
        work(&assessment.judgement, &Editor::new(&assessment.counted, self.safety, &stage.fs, &stage.record))
    }

    /// Of the first phase that has any, the fixes that seem safe and leave each other's files alone.
    fn safe_batch(&self, judgement: &Judgement, editor: &Editor) -> Vec<Trial> {
        for phase in Phase::REPAIRS {
            let (mut batch, mut taken) = (Vec::new(), FxHashSet::<Utf8PathBuf>::default());
            for candidate in candidates::in_phase(judgement, phase) {
                for fix in self.wanted_fixes(&candidate, editor).into_iter().filter(|fix| fix.doubts.is_empty()) {
                    let Some(trial) = self.trial(&candidate, fix, editor) else { continue };
                    let relied_on = trial.relies_on.iter().map(|file| &*file.path);
                    if self.seems_safe(&trial) && trial.edited().chain(relied_on).all(|path| !taken.contains(path)) {
                        taken.extend(trial.edited().map(Utf8Path::to_owned));
                        batch.push(trial);
                    }
                }
            }
            if !batch.is_empty() {
                return batch;
            }
        }
        Vec::new()
    }

    fn seems_safe(&self, trial: &Trial) -> bool {
        trial.fix.doubts.is_empty() && self.repeats.get(&trial.id).is_none_or(|&repeats| repeats < MAX_REPEATS)
    }

    /// Adds those of the batch that are still safe once measured to `fixes`, and gives the stage after them.
    fn apply(
        &mut self,
        stage: Stage<'a>,
        mut batch: Vec<Trial>,
        fixes: &mut Vec<edit::Fix>,
    ) -> Result<Stage<'a>, Error> {
        while !batch.is_empty() {
            let (next, mut effects) = self.try_out(&stage, &batch)?;
            if effects.need_another_load() && !self.take_spare_load() {
                effects.share_out();
            }
            let Effects { each, shared } = effects;
            if each.iter().any(|effect| !effect.doubts.is_empty()) {
                batch = self.without_doubted(batch, each);
            } else if batch.len() > 1 && self.wants_one() {
                batch.truncate(1);
            } else if shared != Effect::default() {
                batch.truncate(batch.len() / 2);
            } else {
                batch.iter().for_each(|trial| *self.repeats.entry(trial.id.clone()).or_default() += 1);
                fixes.extend(batch.into_iter().zip(each).map(|(trial, effect)| trial.into_reply(effect)));
                return Ok(next);
            }
        }
        Ok(stage)
    }

    fn without_doubted(&mut self, batch: Vec<Trial>, effects: Vec<Effect>) -> Vec<Trial> {
        let mut rest = Vec::new();
        for (trial, Effect { doubts, .. }) in batch.into_iter().zip(effects) {
            if doubts.is_empty() {
                rest.push(trial);
            } else {
                self.set_aside.insert(trial.id, doubts);
            }
        }
        rest
    }

    /// Each with its batch: offers of one kind that leave each other's files alone.
    fn offers(&self, judgement: &Judgement, editor: &Editor) -> Vec<(Trial, (&'static str, usize))> {
        let (mut offers, mut offered, mut full_kinds) = (Vec::new(), FxHashSet::default(), Vec::new());
        let mut next_batch = FxHashMap::<(&str, Utf8PathBuf), usize>::default();
        let phases = Phase::REPAIRS.into_iter().chain(Phase::OFFERS);
        for candidate in phases.flat_map(|phase| candidates::in_phase(judgement, phase)) {
            let kind = candidate.kind.name;
            if full_kinds.contains(&kind) {
                continue;
            }
            for fix in self.wanted_fixes(&candidate, editor) {
                let Some(trial) = self.trial(&candidate, fix, editor) else { continue };
                // Two rules can offer the same thing.
                if trial.fix.doubts.is_empty() || !offered.insert(trial.id.clone()) {
                    continue;
                }
                let mut keys: Vec<_> = trial.edited().map(|path| (kind, path.to_owned())).collect();
                if candidate.kind.phase == Phase::Listing {
                    // As if the listing were a file that each one edits.
                    keys.push((kind, Utf8PathBuf::new()));
                }
                let batch = keys.iter().filter_map(|key| next_batch.get(key)).copied().max().unwrap_or(0);
                next_batch.extend(keys.into_iter().map(|key| (key, batch + 1)));
                offers.push((trial, (kind, batch)));
                if self.wants_one() {
                    return offers;
                }
                if batch + 1 == MAX_BATCHES {
                    full_kinds.push(kind);
                    break;
                }
            }
        }
        offers
    }

    /// Each against the stage as it is, since the user may take any of them.
    fn measure_offers(
        &mut self,
        stage: &Stage<'a>,
        offers: Vec<(Trial, (&str, usize))>,
    ) -> Result<Vec<edit::Fix>, Error> {
        let mut batches = BTreeMap::<_, Vec<usize>>::new();
        offers.iter().enumerate().for_each(|(index, (_, batch))| batches.entry(batch).or_default().push(index));
        let mut effects = vec![Effect::default(); offers.len()];
        let mut pending: Vec<_> = batches.values().map(Vec::as_slice).collect();
        while let Some(batch) = pending.pop() {
            let (_, Effects { each, shared }) = self.try_out(stage, batch.iter().map(|&index| &offers[index].0))?;
            if shared != Effect::default() && self.take_spare_load() {
                pending.extend(batch.chunks(batch.len().div_ceil(2)));
            } else {
                batch.iter().zip(each).for_each(|(&index, effect)| effects[index] = effect);
            }
        }
        Ok(offers.into_iter().zip(effects).map(|((trial, _), effect)| trial.into_reply(effect)).collect())
    }

    fn take_spare_load(&mut self) -> bool {
        let has_one = self.spare_loads > 0;
        self.spare_loads -= usize::from(has_one);
        has_one
    }

    fn try_out<'t>(
        &self,
        stage: &Stage<'a>,
        batch: impl IntoIterator<Item = &'t Trial>,
    ) -> Result<(Stage<'a>, Effects), Error> {
        let edits: Vec<_> = batch.into_iter().map(|trial| &trial.fix.edits[..]).collect();
        let mut fs = stage.fs.clone();
        for edit in edits.iter().copied().flatten() {
            fs.set(edit.path(), edit.after().as_deref());
        }
        let next = self.source.stage(fs, stage.record.clone())?;
        let effects = stage.measure.effects(&next.measure, &edits, self.safety);
        Ok((next, effects))
    }

    fn wanted_fixes(&self, candidate: &Candidate, editor: &Editor) -> Vec<Fix> {
        let is_asked_for = self.only.is_empty() || self.only.contains(&candidate.rule);
        if is_asked_for && !self.answered.contains(candidate.kind.name) { candidate.write(editor) } else { Vec::new() }
    }

    /// `None` for what the user has answered, and for files that are not to be edited.
    fn trial(&self, candidate: &Candidate, mut fix: Fix, editor: &Editor) -> Option<Trial> {
        let id = format!("{}:{}", candidate.kind.name, fix.key);
        if self.answered.contains(&*id) || !fix.edits.iter().all(|edit| self.may_edit(edit.path(), editor)) {
            return None;
        }
        fix.doubts.extend(fix.edits.iter().flat_map(|edit| self.safety.of_edit(edit)));
        fix.doubts.extend(self.set_aside.get(&id).into_iter().flatten().cloned());
        let known = |path: &Utf8PathBuf| {
            Some(KnownFile { hash: format!("{:016x}", editor.text(path)?.hash), path: path.clone() })
        };
        let relies_on = fix.relies_on.iter().map(known).collect::<Option<_>>()?;
        Some(Trial { id, rule: candidate.rule, kind: candidate.kind.name, fix, relies_on })
    }

    fn may_edit(&self, path: &Utf8Path, editor: &Editor) -> bool {
        // Through a link, a new file could land anywhere.
        let is_real = path.ancestors().all(|part| !matches!(self.source.loader.fs.stat(part), Stat::Link(_)));
        is_real && (self.wanted.outside || editor.loaded.site.owns(path))
    }
}
