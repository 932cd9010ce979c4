//! Taking in edits to the bodies of skills and agents without loading the project again.

use std::sync::Arc;

use camino::Utf8Path;
use ctxc_project::documents::Files;
use ctxc_project::documents::agent::AgentFile;
use ctxc_project::documents::on_demand::OnDemandDocument;
use ctxc_project::documents::skill::SkillFile;
use ctxc_project::fs::{Found, Record, RewrittenFile};

use crate::engine::memo::BodyEdit;
use crate::project::{LoadedProject, Loader};

/// With more rewritten files than this, a load is quicker, since it parses on all cores.
const MAX_FILES: usize = 8;

impl Loader<'_> {
    /// Brings the project up to date if nothing but bodies has changed. `None` means that it must be loaded again.
    ///
    /// `record` is that of the project's load, revalidated.
    pub fn take_in_body_edits(self, mut project: LoadedProject, record: &mut Record) -> Option<LoadedProject> {
        let rewritten = record.take_rewritten_files(self.fs)?;
        // The prompt of an agent that the session runs as is always on, and so concerns nearly every rule.
        if rewritten.len() > MAX_FILES || project.has_main_agent() || project.needs_requested_facts() {
            return None;
        }
        let mut files = Files::resume(self.fs, self.like(&project).parser(), std::mem::take(record));
        let took_all = rewritten.into_iter().all(|file| project.take_in(&mut files, file).is_some());
        *record = files.into_record();
        if !took_all {
            return None;
        }
        Some(project)
    }
}

impl LoadedProject {
    fn has_main_agent(&self) -> bool {
        self.loaded.session_agent.is_some()
            || self.loaded.published.plugins.iter().any(|own| own.plugin.parts.agent.is_some())
    }

    fn take_in(&mut self, files: &mut Files, RewrittenFile { real, old_document }: RewrittenFile) -> Option<()> {
        let real = Utf8Path::new(&*real);
        let loaded = &mut self.loaded;
        let own_plugins = loaded.published.plugins.iter_mut();
        match old_document.downcast::<SkillFile>() {
            Ok(old) => {
                let skills = loaded.skills.all.iter_mut().chain(own_plugins.flat_map(|own| &mut own.skills.all));
                let holders = skills.map(|skill| (&skill.file, &mut skill.doc));
                replace(files, real, &*old, holders, |edit| self.memo.forget(edit))
            }
            Err(old_document) => {
                let old = old_document.downcast::<AgentFile>().ok()?;
                let agents = loaded.agents.iter_mut().chain(own_plugins.flat_map(|own| &mut own.agents));
                let holders = agents.map(|agent| (&agent.file, &mut agent.doc));
                replace(files, real, &*old, holders, |edit| self.memo.forget(edit))
            }
        }
    }
}

/// Reads the file again and, if its header is as before, hands the new document to each skill or agent that it defines.
fn replace<'h, D: OnDemandDocument>(
    files: &mut Files,
    real: &Utf8Path,
    old: &D,
    holders: impl Iterator<Item = (&'h Found, &'h mut Arc<D>)>,
    mut note: impl FnMut(&BodyEdit),
) -> Option<()> {
    let new = files.document::<D>(&Found::real_file(real)).ok()?;
    if new.header() != old.header() {
        return None;
    }
    for (file, document) in holders.filter(|(file, _)| file.real.as_str() == real.as_str()) {
        *document = new.clone();
        note(&BodyEdit { file, old_facts: &old.markdown().facts, new_facts: &new.markdown().facts });
    }
    Some(())
}
