//! What is proposed for what is wanted, and what every way of planning shares.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::claude::models::Preferences;
use ctxc_project::error::Error;
use ctxc_project::fs::git::Repository;
use ctxc_proto::edit::{KnownFile, Proposal};
use ctxc_proto::request::{Extent, Launch, Wanted};
use ctxc_proto::usage::Figures;
use rustc_hash::{FxHashMap, FxHashSet};

use super::accepted::Doubted;
use super::candidates::Candidate;
use super::stage::{Source, Stage};
use super::trial::Trial;
use crate::engine::Rule;
use crate::fix::safety::Safety;
use crate::fix::{Editor, Fix};
use crate::project::Loader;
use crate::rules;

/// For extra loads that tell apart the effects of fixes that were measured together, in paths
/// looked at. Once that is spent, a doubt about one fix counts against them all.
const SPARE_WORK: usize = 20_000;

impl Loader<'_> {
    /// Nothing is written: the client applies what the user accepts.
    pub fn propose(
        self,
        launch: &Launch,
        repository: &Repository,
        preferences: &Preferences,
        usage: &Figures,
        wanted: &Wanted,
    ) -> Result<Proposal, Error> {
        let only = wanted.rules.iter().map(|name| rules::find(name)).collect::<Result<_, _>>()?;
        let stage = Stage::first(Source { loader: self, launch, preferences, usage })?;
        let before = stage.measure.summary.clone();
        let mut planner = Planner {
            safety: &Safety::new(self.fs, self.parser(), repository, &stage.project.loaded.site),
            wanted,
            only,
            answered: wanted.skip.iter().map(String::as_str).collect(),
            set_aside: FxHashMap::default(),
            spare_loads: (SPARE_WORK / stage.record.path_count()).clamp(4, 200),
        };
        let mut proposal = Proposal::empty(before);
        let first = stage.clone();
        let takes_safe_fixes = wanted.accept.is_empty() || wanted.extent == Extent::SafeOnly;
        let mut stage = match wanted.target {
            _ if !takes_safe_fixes => stage,
            Some(_) => planner.take_safe_savings(stage, &mut proposal.fixes)?,
            None => planner.take_safe_fixes(stage, &mut proposal.fixes, planner.wants_one())?,
        };
        if !wanted.accept.is_empty() {
            stage = planner.take_accepted(stage, &mut proposal)?;
        }
        if let Some(target) = wanted.target {
            stage = planner.reach(target, stage, &mut proposal)?;
        } else if wanted.accept.is_empty()
            && (wanted.extent == Extent::All || planner.wants_one() && proposal.fixes.is_empty())
        {
            planner.list_offers(&stage, &mut proposal)?;
        }
        if planner.wants_one() {
            let is_joined = proposal.fixes.get(1).is_some_and(|second| second.made_with.is_some());
            proposal.fixes.truncate(1);
            if is_joined {
                proposal.fixes = planner.take(first, vec![proposal.fixes[0].id.clone()], Doubted::Keep)?.fixes;
            }
        }
        Ok(Proposal { after: stage.measure.summary.clone(), ..proposal })
    }
}

pub(super) struct Planner<'a> {
    pub safety: &'a Safety<'a>,
    pub wanted: &'a Wanted,
    only: Vec<&'static Rule>,
    answered: FxHashSet<&'a str>,
    /// By id, the fixes that seemed safe until they were measured, with what that showed.
    pub set_aside: FxHashMap<String, Vec<String>>,
    spare_loads: usize,
}

impl Planner<'_> {
    pub fn wants_one(&self) -> bool {
        self.wanted.extent == Extent::Next
    }

    pub fn take_spare_load(&mut self) -> bool {
        let has_one = self.spare_loads > 0;
        self.spare_loads -= usize::from(has_one);
        has_one
    }

    pub fn wanted_fixes(&self, candidate: &Candidate, editor: &Editor) -> Vec<Fix> {
        let is_asked_for = self.only.is_empty() || self.only.contains(&candidate.rule);
        if is_asked_for && !self.answered.contains(candidate.kind.name) { candidate.write(editor) } else { Vec::new() }
    }

    /// `None` for what the user has answered, and for files that are not to be edited.
    pub fn trial(&self, candidate: &Candidate, fix: Fix, editor: &Editor) -> Option<Trial> {
        let id = candidate.id_of(&fix);
        if self.answered.contains(&*id) || !fix.edits.iter().all(|edit| self.may_edit(edit.path(), editor)) {
            return None;
        }
        let mut fix = self.safety.with_doubts(fix);
        fix.doubts.extend(self.set_aside.get(&id).into_iter().flatten().cloned());
        let known = |path: &Utf8PathBuf| {
            Some(KnownFile { hash: format!("{:016x}", editor.text(path)?.hash), path: path.clone() })
        };
        let relies_on = fix.relies_on.iter().map(known).collect::<Option<_>>()?;
        Some(Trial { id, rule: candidate.rule, kind: candidate.kind, fix, relies_on })
    }

    fn may_edit(&self, path: &Utf8Path, editor: &Editor) -> bool {
        editor.is_real(path) && (self.wanted.outside || editor.loaded.site.owns(path))
    }
}
