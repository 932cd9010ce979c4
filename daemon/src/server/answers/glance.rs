//! `ctxc prompt` and `ctxc statusline`: a project's summary, as quickly as it can be had.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use ctxc_analysis::Preferences;
use ctxc_proto::request::{Choices, Glance, Session};
use ctxc_proto::summary::Summary;

use crate::workspace::{Keep, OpenSessions, Recheck, Refresh, Workspace};

pub struct Glances {
    workspace: Arc<Workspace>,
    sessions: OpenSessions,
}

impl Glances {
    pub fn new(workspace: Arc<Workspace>) -> Self {
        Self { workspace, sessions: OpenSessions::default() }
    }

    /// The last summary, if it is known to be right with no look at the project's files.
    pub fn summary_if_unchanged(&self, glance: &Glance) -> Option<Summary> {
        let session = self.leading_session(glance);
        let preferences = self.preferences(glance).ok()?;
        self.workspace.unchanged_summary(&glance.launch, session, &preferences)
    }

    /// A prompt that has given up wants the answer next time, so this work is never cut short.
    pub fn summary(&self, glance: &Glance) -> Result<Summary> {
        let preferences = self.preferences(glance)?;
        let refresh = Refresh {
            loader: self.workspace.loader(),
            recheck: Recheck::PathsWithEvents,
            keep: if glance.session.is_some() { Keep::Always } else { Keep::IfConfigured },
            session: self.leading_session(glance),
        };
        self.workspace.fresh_summary(&glance.launch, refresh, &preferences)
    }

    /// A status line is answered for its own session, whichever session sets the project's model.
    fn preferences(&self, glance: &Glance) -> Result<Preferences> {
        let config = self.workspace.config.current()?;
        let mut preferences = self.workspace.preferences(&config, &glance.launch, &Choices::default());
        if let Some(session) = &glance.session {
            preferences.session = session.clone();
        }
        Ok(preferences)
    }

    /// Notes that the glance's session is open, and returns it if it is the one that sets its project's model.
    fn leading_session<'g>(&self, glance: &'g Glance) -> Option<&'g Session> {
        let session = glance.session.as_ref()?;
        let leads = self.sessions.report(&glance.launch.dir, glance.session_id.as_deref(), session, Instant::now());
        if leads { Some(session) } else { None }
    }
}
