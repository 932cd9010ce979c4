//! From ideas to measured fixes: first the safe ones, each on top of the last, then the offers.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::edit::{Fix, KnownFile, Proposal};
use ctxc_proto::request::{Extent, Launch, Wanted};
use rustc_hash::{FxHashMap, FxHashSet};

use super::measure::{Effect, Effects, Measure};
use super::patches::MAX_SEPARATE;
use super::safety::Safety;
use super::{Idea, Workspace, copies, imports, listing, moves, offers, repairs, scopes};
use crate::error::Error;
use crate::fs::{Overlay, Record, Stat};
use crate::git::Repository;
use crate::load::Viewpoint;
use crate::model::Preferences;
use crate::project::{LoadedProject, Loader};
use crate::rules::{self, lost_text::LISTING_OVER_BUDGET};

type Gather = for<'a> fn(&'a Workspace) -> Vec<Idea<'a>>;

/// Those that can be safe. One kind can uncover work for the kinds after it.
const REPAIRS: [Gather; 6] =
    [scopes::ideas, repairs::quoting, repairs::near_misses, moves::misplaced_skills, imports::ideas, copies::ideas];
const OFFERS: [Gather; 2] = [offers::ideas, listing::ideas];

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
        let only = wanted.rules.iter().map(|name| rules::find(name).map(|rule| rule.name)).collect::<Result<_, _>>()?;
        let project = Project { loader: self, launch, preferences };
        let stage = project.stage(Overlay::new(self.fs), Record::default())?;
        let mut planner = Planner {
            project,
            safety: &Safety::new(self, repository, &stage.loaded.loaded.site),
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

#[derive(Clone, Copy)]
struct Project<'a> {
    loader: Loader<'a>,
    launch: &'a Launch,
    preferences: &'a Preferences,
}

/// The project with some edits applied in memory.
struct Stage<'a> {
    fs: Overlay<'a>,
    record: Record,
    loaded: LoadedProject,
    measure: Measure,
}

impl<'a> Project<'a> {
    fn stage(self, fs: Overlay<'a>, mut record: Record) -> Result<Stage<'a>, Error> {
        record.revalidate(&fs);
        let loaded = Loader { fs: &fs, ..self.loader }.load(self.launch, Viewpoint::Personal, &mut record)?;
        let measure = Measure::of(&loaded.assess(self.preferences));
        Ok(Stage { fs, record, loaded, measure })
    }
}

/// A fix that isn't measured yet.
struct Trial {
    fix: Fix,
    doubts: Vec<String>,
}

impl Trial {
    fn edited(&self) -> impl Iterator<Item = &Utf8Path> {
        self.fix.edits.iter().map(|edit| &*edit.path)
    }

    fn into_fix(self, effect: Effect) -> Fix {
        let mut seen = FxHashSet::default();
        let doubts = self.doubts.iter().chain(&effect.doubts).map(String::as_str).filter(|doubt| seen.insert(*doubt));
        let caution = doubts.take(DOUBTS_SHOWN).collect::<Vec<_>>().join(" ");
        Fix {
            caution: (!caution.is_empty()).then_some(caution),
            saves_tokens: effect.saves_tokens,
            saves_ondemand_tokens: effect.saves_ondemand_tokens,
            ..self.fix
        }
    }
}

struct Planner<'a> {
    project: Project<'a>,
    safety: &'a Safety<'a>,
    wanted: &'a Wanted,
    only: Vec<&'static str>,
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
            let batch = self.with_workspace(&stage, |files| self.safe_batch(files));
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
            let offers = self.with_workspace(&stage, |files| self.offers(files));
            fixes.extend(self.measure_offers(&stage, offers)?);
        }
        Ok(Proposal { before, after: stage.measure.summary, fixes })
    }

    fn wants_one(&self) -> bool {
        self.wanted.extent == Extent::Next
    }

    fn with_workspace<T>(&self, stage: &Stage, work: impl FnOnce(&Workspace) -> T) -> T {
        let assessment = stage.loaded.assess(self.project.preferences);
        work(&Workspace::new(&assessment, self.safety, &stage.fs, &stage.record))
    }

    /// Of the first kind that has any, the fixes that seem safe and leave each other's files alone.
    fn safe_batch(&self, files: &Workspace) -> Vec<Trial> {
        for gather in REPAIRS {
            let (mut batch, mut taken) = (Vec::new(), FxHashSet::<Utf8PathBuf>::default());
            for idea in gather(files).iter().filter(|idea| idea.doubts.is_empty()) {
                if self.set_aside.contains_key(&idea.id()) || self.repeats.get(&idea.id()) >= Some(&MAX_REPEATS) {
                    continue;
                }
                let Some(trial) = self.write_out(files, idea) else { continue };
                let relied_on = trial.fix.relies_on.iter().map(|file| &*file.path);
                if trial.doubts.is_empty() && trial.edited().chain(relied_on).all(|path| !taken.contains(path)) {
                    taken.extend(trial.edited().map(Utf8Path::to_owned));
                    batch.push(trial);
                }
            }
            if !batch.is_empty() {
                return batch;
            }
        }
        Vec::new()
    }

    /// Adds those of the batch that are still safe once measured to `fixes`, and gives the stage after them.
    fn apply(&mut self, stage: Stage<'a>, mut batch: Vec<Trial>, fixes: &mut Vec<Fix>) -> Result<Stage<'a>, Error> {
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
                batch.iter().for_each(|trial| *self.repeats.entry(trial.fix.id.clone()).or_default() += 1);
                fixes.extend(batch.into_iter().zip(each).map(|(trial, effect)| trial.into_fix(effect)));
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
                self.set_aside.insert(trial.fix.id, doubts);
            }
        }
        rest
    }

    /// Each with its batch: offers of one kind that leave each other's files alone.
    fn offers(&self, files: &Workspace) -> Vec<(Trial, (&'static str, usize))> {
        let (mut offers, mut full_kinds) = (Vec::new(), Vec::new());
        let mut next_batch = FxHashMap::<(&str, Utf8PathBuf), usize>::default();
        for idea in REPAIRS.iter().chain(&OFFERS).flat_map(|gather| gather(files)) {
            if full_kinds.contains(&idea.kind) {
                continue;
            }
            let Some(mut trial) = self.write_out(files, &idea) else { continue };
            trial.doubts.extend(self.set_aside.get(&trial.fix.id).into_iter().flatten().cloned());
            if trial.doubts.is_empty() {
                continue;
            }
            // These all compete for the listing, as if it were a file that each one edits.
            let listing = (idea.rule.name == LISTING_OVER_BUDGET.name).then_some(Utf8Path::new(""));
            let keys: Vec<_> = trial.edited().chain(listing).map(|path| (idea.kind, path.to_owned())).collect();
            let batch = keys.iter().filter_map(|key| next_batch.get(key)).copied().max().unwrap_or(0);
            next_batch.extend(keys.into_iter().map(|key| (key, batch + 1)));
            offers.push((trial, (idea.kind, batch)));
            if self.wants_one() {
                break;
            } else if batch + 1 == MAX_BATCHES {
                full_kinds.push(idea.kind);
            }
        }
        offers
    }

    /// Each against the stage as it is, since the user may take any of them.
    fn measure_offers(&mut self, stage: &Stage<'a>, offers: Vec<(Trial, (&str, usize))>) -> Result<Vec<Fix>, Error> {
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
        Ok(offers.into_iter().zip(effects).map(|((trial, _), effect)| trial.into_fix(effect)).collect())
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
        edits.iter().copied().flatten().for_each(|edit| fs.apply(edit));
        let next = self.project.stage(fs, stage.record.clone())?;
        let effects = stage.measure.effects(&next.measure, &edits, self.safety);
        Ok((next, effects))
    }

    /// `None` for what the user didn't ask for, and what the files don't allow.
    fn write_out(&self, files: &Workspace, idea: &Idea) -> Option<Trial> {
        let (id, loaded) = (idea.id(), files.assessment.counted.loaded);
        let is_asked_for = self.only.is_empty() || self.only.contains(&idea.rule.name);
        let is_answered = self.answered.contains(idea.kind) || self.answered.contains(&*id);
        if !is_asked_for || is_answered || files.assessment.policy.disables(idea.rule) {
            return None;
        }
        let change = (idea.write_out)()?;
        // Through a link, a new file could land anywhere.
        let is_real =
            |path: &Utf8Path| path.ancestors().all(|part| !matches!(self.project.loader.fs.stat(part), Stat::Link(_)));
        if !change.edits.iter().all(|edit| is_real(&edit.path) && (self.wanted.outside || loaded.site.owns(&edit.path)))
        {
            return None;
        }
        let doubts = [idea.doubts.clone(), self.safety.of_change(&change), change.doubts].concat();
        let known = |path: Utf8PathBuf| Some(KnownFile { hash: format!("{:016x}", files.text(&path)?.hash), path });
        let fix = Fix {
            id,
            kind: idea.kind.to_owned(),
            rule: idea.rule.name.to_owned(),
            title: idea.title.clone(),
            caution: None,
            saves_tokens: 0,
            saves_ondemand_tokens: 0,
            edits: change.edits,
            relies_on: change.relies_on.into_iter().map(known).collect::<Option<_>>()?,
        };
        Some(Trial { fix, doubts })
    }
}
