//! `ctxc hook`: what Claude's last edit has done.

use std::sync::Arc;

use anyhow::Result;
use ctxc_analysis::{EditedFile, LoadedProject, Record, may_be_of_package};
use ctxc_proto::report::EditEffects;
use ctxc_proto::request::{Before, Choices, Edited};

use crate::workspace::{Keep, Recheck, Refresh, Workspace};

/// The project as it is after the edit.
struct EditedProject {
    loaded: Arc<LoadedProject>,
    record: Record,
}

/// Whether it is sure, with no look at the disk, that nothing loads the file.
pub fn is_of_no_concern(workspace: &Workspace, Edited { launch, file, .. }: &Edited) -> bool {
    if may_be_of_package(launch, file) {
        return false;
    }
    workspace.read_if_unchanged(launch, |state| if state.record.depends_on(file) { None } else { Some(()) }).is_some()
}

pub fn judge_edit(workspace: &Workspace, Edited { launch, file, before, id }: &Edited) -> Result<EditEffects> {
    let loader = workspace.loader();
    let is_in_package = may_be_of_package(launch, file);
    let refresh = Refresh { loader, recheck: Recheck::PathsWithEvents, keep: Keep::Always, session: None };
    let concerned = workspace.with_fresh_state(launch, refresh, |state| {
        let loaded = state.loaded()?;
        if !is_in_package && !state.record.depends_on(file) {
            return Ok(None);
        }
        Ok(Some(EditedProject { loaded, record: state.record.clone() }))
    })?;
    let Some(EditedProject { loaded, record }) = concerned else { return Ok(EditEffects::default()) };
    let project = workspace.get_or_open(launch);
    // With both the plugin and the settings, one edit runs the hook twice.
    if id.as_ref().is_some_and(|id| project.is_repeated_edit(id)) {
        return Ok(EditEffects::default());
    }

    let config = workspace.config.current()?;
    let preferences = workspace.preferences(&config, launch, &Choices::default());
    let edited = EditedFile { loader: loader.like(&loaded), launch, preferences: &preferences, file };
    let baseline = match before {
        Before::Text(text) => edited.baseline(record, Some(text))?,
        Before::Absent => edited.baseline(record, None)?,
        // The history knows nothing of packages, so a file in one counts as new.
        Before::Unknown => match workspace.take_state_before_last_change(&project) {
            Some(baseline) if !is_in_package => baseline,
            _ => edited.baseline(record, None)?,
        },
    };
    Ok(edited.effects(&loaded, &baseline))
}
