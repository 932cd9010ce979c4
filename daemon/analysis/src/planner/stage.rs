//! The project at one point of a plan.

use std::rc::Rc;

use ctxc_project::claude::models::Preferences;
use ctxc_project::error::Error;
use ctxc_project::fs::{Overlay, Record};
use ctxc_project::load::Viewpoint;
use ctxc_proto::request::Launch;
use ctxc_proto::usage::Figures;

use super::batch;
use super::measure::{Effects, Measure};
use super::trial::Trial;
use crate::engine::uses::UsesByFile;
use crate::engine::{Judge, Judged, Judgement, Occasion};
use crate::fix::Editor;
use crate::fix::safety::Safety;
use crate::project::{LoadedProject, Loader};
use crate::rules::catalog;

/// What each stage is loaded from.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub loader: Loader<'a>,
    pub launch: &'a Launch,
    pub preferences: &'a Preferences,
    pub usage: &'a Figures,
}

/// With some edits applied in memory.
pub(super) struct Stage<'a> {
    source: Source<'a>,
    fs: Overlay<'a>,
    pub record: Record,
    pub project: LoadedProject,
    pub measure: Measure,
}

impl<'a> Stage<'a> {
    pub fn first(source: Source<'a>) -> Result<Rc<Self>, Error> {
        Self::load(source, Overlay::new(source.loader.fs), Record::default())
    }

    fn load(source: Source<'a>, fs: Overlay<'a>, mut record: Record) -> Result<Rc<Self>, Error> {
        record.revalidate(&fs);
        let project = Loader { fs: &fs, ..source.loader }.load(source.launch, Viewpoint::Personal, &mut record)?;
        let measure = Measure::of(&project.assess(source.preferences));
        Ok(Rc::new(Self { source, fs, record, project, measure }))
    }

    pub fn always_tokens(&self) -> usize {
        self.measure.summary.totals.always_tokens
    }

    /// The stage after these fixes, which leave each other's lines alone.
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
        let next = Self::load(self.source, fs, self.record.clone())?;
        let effects = self.measure.effects(&next.measure, &trials, safety);
        Ok((next, effects))
    }

    pub fn with_editor<T>(&self, safety: &Safety, work: impl FnOnce(&Judgement, &Editor) -> T) -> T {
        let mut assessment = self.project.assess(self.source.preferences);
        let judged = Judged {
            uses: UsesByFile::new(self.source.usage),
            ..Judged::at_launch(&self.project.loaded, &self.project.probes)
        };
        let judge = Judge::new(&assessment.counted, assessment.policy, Occasion::Launch, judged);
        let with_usage = judge.judge(catalog::all().filter(|rule| rule.needs_transcripts()));
        assessment.judgement.update(with_usage);
        work(&assessment.judgement, &Editor::new(&assessment.counted, safety, &self.fs, &self.record))
    }
}
