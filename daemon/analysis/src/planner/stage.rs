//! The project at one point of a plan.

use std::rc::Rc;

use ctxc_project::claude::models::Preferences;
use ctxc_project::error::Error;
use ctxc_project::fs::{Overlay, Record};
use ctxc_project::load::Viewpoint;
use ctxc_project::window::counted::Counted;
use ctxc_proto::request::Launch;
use ctxc_proto::usage::Figures;

use super::batch;
use super::candidates::RuleVerdicts;
use super::effect::Effects;
use super::measure::Measure;
use super::trial::Trial;
use crate::engine::uses::UsesByFile;
use crate::engine::{Judge, Judged, Occasion};
use crate::fix::Editor;
use crate::fix::safety::Safety;
use crate::project::{LoadedProject, Loader};
use crate::rules::catalog;

/// What each stage is loaded from.
#[derive(Clone, Copy)]
pub(super) struct StageInputs<'a> {
    pub loader: Loader<'a>,
    pub launch: &'a Launch,
    pub preferences: &'a Preferences,
    pub usage: &'a Figures,
}

/// The project, loaded with some edits applied in memory.
pub(super) struct Stage<'a> {
    inputs: StageInputs<'a>,
    fs: Overlay<'a>,
    pub record: Record,
    pub project: LoadedProject,
    pub measure: Measure,
}

impl<'a> Stage<'a> {
    pub fn first(inputs: StageInputs<'a>) -> Result<Rc<Self>, Error> {
        Self::load(inputs, Overlay::new(inputs.loader.fs), Record::default())
    }

    fn load(inputs: StageInputs<'a>, fs: Overlay<'a>, mut record: Record) -> Result<Rc<Self>, Error> {
        record.revalidate(&fs);
        let project = Loader { fs: &fs, ..inputs.loader }.load(inputs.launch, Viewpoint::Personal, &mut record)?;
        let measure = Measure::new(&project.assess(inputs.preferences));
        Ok(Rc::new(Self { inputs, fs, record, project, measure }))
    }

    pub fn always_tokens(&self) -> usize {
        self.measure.summary.totals.always_tokens
    }

    /// Returns the stage after these fixes, which must leave each other's lines alone, and what they do.
    pub fn after<'t>(
        &self,
        batch: impl IntoIterator<Item = &'t Trial>,
        safety: &Safety,
    ) -> Result<(Rc<Self>, Effects), Error> {
        let trials: Vec<_> = batch.into_iter().collect();
        let mut fs = self.fs.clone();
        for edit in batch::edits(trials.iter().copied()) {
            fs.set(edit.path(), edit.after().as_deref());
        }
        let next = Self::load(self.inputs, fs, self.record.clone())?;
        let effects = self.measure.effects(&next.measure, &trials, safety);
        Ok((next, effects))
    }

    /// Judges the stage, also by the rules that need transcripts, and lets `work` write fixes for the findings.
    /// Runs the rules for their fixes, and hands their verdicts to `work` with an editor for this stage.
    pub fn with_editor<T>(&self, safety: &Safety, work: impl FnOnce(&RuleVerdicts, &Editor) -> T) -> T {
        let LoadedProject { loaded, policy, .. } = &self.project;
        let counted = Counted::new(loaded, self.inputs.preferences);
        let judged = Judged { uses: UsesByFile::new(self.inputs.usage), ..self.project.judged() };
        let judge = Judge::new(&counted, policy, Occasion::Launch, judged);
        let mut verdicts: Vec<_> =
            catalog::all().filter(|rule| judge.runs(rule)).map(|rule| (rule, judge.verdict(rule))).collect();
        // What one person's sessions suggest is tried after what holds for everyone.
        verdicts.sort_by_key(|(rule, _)| rule.needs_transcripts());
        work(&verdicts, &Editor::new(&counted, safety, &self.fs, &self.record))
    }
}
