//! The least harmful offers that bring the always-on tokens down to a target.
//!
//! A phase is used only once all before it are used up. Offers can be for the same text, so their savings are a
//! guide to the choice, and only a load says whether it is enough.

use std::cmp::Reverse;
use std::rc::Rc;

use ctxc_project::error::Error;
use ctxc_proto::edit::{Proposal, ProposedFix};
use rustc_hash::FxHashSet;

use super::accepted::IfDoubted;
use super::candidates::RuleVerdicts;
use super::moves::suggestions;
use super::stage::Stage;
use super::{Planner, candidates};
use crate::fix::{Editor, Phase};

/// Fixes make room for others, as a skill that leaves a full listing does for the saving of the next.
const MAX_ROUNDS: usize = 3;

/// An offer that a plan may take.
struct PlanStep {
    id: String,
    phase: Phase,
    saves: usize,
}

impl Planner<'_> {
    /// Takes only the safe fixes that save tokens. A repair that makes lost text load is right, but leads away from the
    /// target.
    pub fn take_safe_savings<'s>(
        &mut self,
        start: Rc<Stage<'s>>,
        fixes: &mut Vec<ProposedFix>,
    ) -> Result<Rc<Stage<'s>>, Error> {
        let mut all = Vec::new();
        self.take_safe_fixes(start.clone(), &mut all, false)?;
        let ids = all.into_iter().filter(|fix| fix.saves_tokens > 0).map(|fix| fix.id);
        let taken = self.take(start, ids.collect(), IfDoubted::Keep)?;
        fixes.extend(taken.fixes);
        Ok(taken.stage)
    }

    /// Adds the fixes that reach the target, or that come closest to it.
    pub fn reach<'s>(
        &mut self,
        target: usize,
        start: Rc<Stage<'s>>,
        proposal: &mut Proposal,
    ) -> Result<Rc<Stage<'s>>, Error> {
        let mut stage = start.clone();
        let mut fixes = Vec::new();
        let mut tried = FxHashSet::default();
        for round in 0..=MAX_ROUNDS {
            if stage.always_tokens() <= target {
                break;
            }
            let mut steps = stage.with_editor(self.safety, |verdicts, editor| self.steps(verdicts, editor));
            steps.retain(|step| tried.insert(step.id.clone()));
            if steps.is_empty() || round == MAX_ROUNDS {
                proposal.has_more = !steps.is_empty();
                break;
            }
            steps.sort_by_key(|step| (step.phase, Reverse(step.saves)));
            while stage.always_tokens() > target && !steps.is_empty() {
                let ids = next_steps(&mut steps, stage.always_tokens() - target);
                let taken = self.take(stage, ids, IfDoubted::Drop)?;
                stage = taken.stage;
                fixes.extend(taken.fixes);
            }
        }
        let needed = needed_ids(&fixes, target.saturating_sub(stage.always_tokens()));
        if needed.len() < fixes.len() {
            let leaner = self.take(start, needed, IfDoubted::Drop)?;
            if leaner.stage.always_tokens() <= target.max(stage.always_tokens()) {
                stage = leaner.stage;
                fixes = leaner.fixes;
            }
        }
        proposal.fixes.extend(fixes);
        if stage.always_tokens() > target && !self.wants_one() {
            proposal.largest_left = stage.with_editor(self.safety, |_, editor| suggestions::largest(editor));
        }
        Ok(stage)
    }

    /// Returns the offers that take no more judgement than whether the saving is worth it.
    fn steps(&self, verdicts: &RuleVerdicts, editor: &Editor) -> Vec<PlanStep> {
        let mut steps = Vec::new();
        for candidate in Phase::PLANNED.into_iter().flat_map(|phase| candidates::in_phase(verdicts, phase)) {
            for fix in self.wanted_fixes(&candidate, editor) {
                let Some(trial) = self.trial(&candidate, fix, editor) else { continue };
                if let Some(saves @ 1..) = trial.fix.expected_saving()
                    && trial.may_be_planned()
                {
                    steps.push(PlanStep { id: trial.id, phase: trial.kind.phase, saves: saves.unsigned_abs() });
                }
            }
        }
        steps
    }
}

/// Removes steps of the first phase and returns their ids. It takes the largest until one alone closes the gap, and
/// then the smallest that does.
fn next_steps(steps: &mut Vec<PlanStep>, mut gap: usize) -> Vec<String> {
    let phase = steps[0].phase;
    let mut ids = Vec::new();
    while gap > 0 && steps.first().is_some_and(|step| step.phase == phase) {
        let enough = steps.iter().take_while(|step| step.phase == phase && step.saves >= gap).count();
        let step = steps.remove(enough.saturating_sub(1));
        gap = gap.saturating_sub(step.saves);
        ids.push(step.id);
    }
    ids
}

/// Returns the ids without those that going `slack` past the target has made needless. The latest fixes are the most
/// harmful, so they are dropped first.
fn needed_ids(fixes: &[ProposedFix], mut slack: usize) -> Vec<String> {
    let mut ids = Vec::new();
    for fix in fixes.iter().rev() {
        match slack.checked_sub(fix.saves_tokens.max(0).unsigned_abs()) {
            Some(rest) => slack = rest,
            None => ids.push(fix.id.clone()),
        }
    }
    ids.reverse();
    ids
}
