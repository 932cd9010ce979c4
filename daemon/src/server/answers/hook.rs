//! `ctxc hook`: what Claude's last edit has done.

use anyhow::Result;
use ctxc_analysis::{Baseline, EditedFile, may_be_of_package};
use ctxc_proto::report::Aftermath;
use ctxc_proto::request::{Before, Choices, Edited};

use crate::workspace::projects::{Keep, Look, Projects, Refresh};

/// Whether it is sure, with no look at the disk, that nothing loads the file.
pub fn is_of_no_concern(projects: &Projects, Edited { launch, file, .. }: &Edited) -> bool {
    !may_be_of_package(launch, file)
        && projects.if_unchanged(launch, |state| (!state.record.depends_on(file)).then_some(())).is_some()
}

pub fn aftermath(projects: &Projects, Edited { launch, file, before, id }: &Edited) -> Result<Aftermath> {
    let (loader, is_below) = (projects.loader(), may_be_of_package(launch, file));
    let refresh = Refresh { loader, look: Look::WhereEventsWere, keep: Keep::Always, session: None };
    let concerned = projects.with_fresh_state(launch, refresh, |state| {
        Ok((is_below || state.record.depends_on(file))
            .then_some(state.loaded()?)
            .map(|loaded| (loaded, state.record.clone())))
    })?;
    let Some((loaded, record)) = concerned else { return Ok(Aftermath::default()) };
    let project = projects.get_or_open(launch);
    // With both the plugin and the settings, one edit runs the hook twice.
    if id.is_some() && std::mem::replace(&mut *project.last_edit.lock(), id.clone()) == *id {
        return Ok(Aftermath::default());
    }
    let preferences = projects.preferences(&*projects.config.current()?, launch, &Choices::default());
    let edited = EditedFile { loader: loader.like(&loaded), launch, preferences: &preferences, file };
    let remembered = || {
        projects.add_to_history(&project);
        let now = project.recorded.lock().as_deref().map(Baseline::of);
        std::mem::replace(&mut *project.before_last_change.lock(), now).filter(|_| !is_below)
    };
    let baseline = match before {
        Before::Text(text) => edited.baseline(record, Some(text))?,
        Before::Absent => edited.baseline(record, None)?,
        Before::Unknown => remembered().map_or_else(|| edited.baseline(record, None), Ok)?,
    };
    Ok(edited.aftermath(&loaded, &baseline))
}
