//! Puts a project's changes into its history, and remembers how it was before the last of them.

use std::sync::Arc;
use std::time::Instant;

use ctxc_analysis::{Baseline, Snapshot};
use ctxc_proto::history::Event;
use ctxc_proto::request::{Choices, Launch};

use super::Workspace;
use super::project::OpenProject;
use super::task::MonitorTask;
use crate::history::events;

impl Workspace {
    /// Puts the project's state, as last read, into the history. A load that failed is left out.
    pub fn add_to_history(&self, project: &OpenProject) {
        let Some(background) = &self.background else { return };
        let launch = &project.launch;
        let mut recorded = project.recorded.lock();
        let preferences = self.preferences(&self.config.last_valid(), launch, &Choices::default());
        let mut state = project.state.lock();
        if !state.is_trustworthy(Instant::now()) {
            return;
        }
        let Ok(current) = state.snapshot(&preferences) else { return };
        drop(state);

        let earlier = recorded.replace(current.clone()).or_else(|| background.store.snapshot(launch).map(Arc::new));
        self.tell_monitor(MonitorTask::Recorded(launch.clone(), current.clone()));
        if earlier.as_ref() == Some(&current) {
            return;
        }

        let event = self.next_event(launch, earlier.as_deref(), &current);
        *project.before_last_change.lock() = earlier.as_deref().map(Baseline::from_snapshot);
        background.store.set_snapshot(launch, &current);
        let Some(event) = event else { return };
        if let Err(error) = self.histories.append(launch, event.clone()) {
            tracing::warn!("{error:#}");
        }
        let _ = background.changes.send((launch.clone(), event));
    }

    fn next_event(&self, launch: &Launch, earlier: Option<&Snapshot>, current: &Snapshot) -> Option<Event> {
        match earlier {
            Some(earlier) => events::between(earlier, current),
            None => events::following(self.histories.read(launch).ok()?.last(), &current.summary),
        }
    }

    /// The project as it was before its last change. Until the next change, further calls return it as it is now.
    pub fn take_state_before_last_change(&self, project: &OpenProject) -> Option<Baseline> {
        self.add_to_history(project);
        let current = project.recorded.lock().as_deref().map(Baseline::from_snapshot);
        std::mem::replace(&mut *project.before_last_change.lock(), current)
    }
}
