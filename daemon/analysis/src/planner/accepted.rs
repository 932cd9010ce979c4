//! Fixes that are chosen by id, each written and measured on top of those before it.

use std::rc::Rc;

use camino::Utf8Path;
use ctxc_project::error::Error;
use ctxc_proto::edit::{self, Proposal};
use rustc_hash::{FxHashMap, FxHashSet};

use super::measure::Effect;
use super::planner::Planner;
use super::stage::Stage;
use super::trial::Trial;
use super::{batch, candidates};
use crate::engine::Judgement;
use crate::fix::Editor;

pub(super) struct Taken<'s> {
    pub stage: Rc<Stage<'s>>,
    pub fixes: Vec<edit::Fix>,
    /// Ids that were on offer until another fix made them needless.
    superseded: Vec<String>,
    unknown: Vec<String>,
}

/// What becomes of a fix about which its measurement raises a doubt.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Doubted {
    Keep,
    Drop,
}

impl Planner<'_> {
    /// With an id that no fix has, it is an error, so that a typing mistake applies nothing.
    pub fn take_accepted<'s>(&mut self, stage: Rc<Stage<'s>>, proposal: &mut Proposal) -> Result<Rc<Stage<'s>>, Error> {
        let made: FxHashSet<_> = proposal.fixes.iter().map(|fix| &*fix.id).collect();
        let ids = self.wanted.accept.iter().filter(|id| !made.contains(id.as_str()));
        let Taken { stage, fixes, superseded, unknown } = self.take(stage, ids.cloned().collect(), Doubted::Keep)?;
        if let Some(id) = unknown.first() {
            return Err(Error(format!(
                "no fix has the id `{id}`, so nothing was changed; `ctxc optimize --dry-run` lists the ids \
                (--only hides some; one that builds on a safe fix needs --yes, one that builds on a move that move's id, \
                and one outside the project --include-outside)"
            )));
        }
        proposal.fixes.extend(fixes);
        proposal.superseded = superseded;
        Ok(stage)
    }

    /// In the order given, except that one waits for a later one that brings it about.
    pub fn take<'s>(
        &mut self,
        mut stage: Rc<Stage<'s>>,
        mut pending: Vec<String>,
        doubted: Doubted,
    ) -> Result<Taken<'s>, Error> {
        let (mut fixes, mut seen) = (Vec::new(), FxHashSet::default());
        while !pending.is_empty() {
            let mut trials =
                stage.with_editor(self.safety, |judgement, editor| self.by_id(&pending, judgement, editor));
            seen.extend(trials.keys().cloned());
            let mut batch = batch::next(pending.iter().filter_map(|id| trials.remove(id)).collect());
            if batch.is_empty() {
                break;
            }
            let (next, effects) = self.measured_apart(&stage, &mut batch)?;
            let is_doubted = |effect: &Effect| !effect.doubts.is_empty();
            let drops_some = doubted == Doubted::Drop && effects.iter().any(is_doubted);
            let settled = batch.iter().zip(&effects).filter(|(_, effect)| !drops_some || is_doubted(effect));
            let mut settled: FxHashSet<_> = settled.map(|(trial, _)| &*trial.id).collect();
            pending.retain(|id| !settled.remove(&**id));
            // The others of such a batch are measured again, without those.
            if !drops_some {
                stage = next;
                fixes.extend(batch::into_replies(batch, effects));
            }
        }
        let (mut superseded, unknown): (Vec<_>, _) = pending.into_iter().partition(|id| seen.contains(id));
        superseded.retain(|id| fixes.iter().all(|fix| fix.id != *id));
        Ok(Taken { stage, fixes, superseded, unknown })
    }

    fn by_id(&self, ids: &[String], judgement: &Judgement, editor: &Editor) -> FxHashMap<String, Trial> {
        let kinds: FxHashSet<_> = ids.iter().filter_map(|id| Some(id.split_once(':')?.0)).collect();
        let (mut missing, mut trials): (FxHashSet<_>, _) =
            (ids.iter().map(String::as_str).collect(), FxHashMap::default());
        let keys = ids.iter().filter_map(|id| Some(id.split_once(':')?.1));
        let files: FxHashSet<_> =
            keys.flat_map(|key| [key, key.rsplit_once('#').map_or(key, |(file, _)| file)]).collect();
        let is_named = |file: &Utf8Path| files.contains(file.as_str()) || files.contains(&*editor.show(file));
        for candidate in
            candidates::all(judgement).filter(|it| kinds.contains(it.kind.name) && it.file().is_none_or(is_named))
        {
            for fix in self.wanted_fixes(&candidate, editor) {
                if missing.remove(&*candidate.id_of(&fix)) {
                    trials.extend(self.trial(&candidate, fix, editor).map(|trial| (trial.id.clone(), trial)));
                }
            }
            if missing.is_empty() {
                break;
            }
        }
        trials
    }

    /// Shortens the batch until each fix has an effect of its own.
    fn measured_apart<'s>(
        &mut self,
        stage: &Stage<'s>,
        batch: &mut Vec<Trial>,
    ) -> Result<(Rc<Stage<'s>>, Vec<Effect>), Error> {
        loop {
            let (next, mut effects) = stage.after(&*batch, self.safety)?;
            if effects.shared != Effect::default() {
                // Fixes that share a file get their savings from their own estimates.
                let is_settled = effects.shared.doubts.is_empty() && batch::shares_files(batch);
                if !is_settled && self.take_spare_load() {
                    batch.truncate(batch.len() / 2);
                    continue;
                }
                effects.share_out();
            }
            return Ok((next, effects.each));
        }
    }
}
