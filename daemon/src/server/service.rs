//! Requests to replies, the same on the socket and on pipes.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use ctxc_analysis::{Disk, Interruptible, Loader, Preferences};
use ctxc_proto::health::DaemonStatus;
use ctxc_proto::history::History;
use ctxc_proto::places::Places;
use ctxc_proto::report::Aftermath;
use ctxc_proto::request::{Ask, Choices, Glance, Launch, Request, Session};
use ctxc_proto::summary::Summary;
use ctxc_proto::wire::{self, PROTOCOL, RELEASE, Reply};

use super::answers::{doctor, gate, hook, usage};
use crate::process::job::Errand;
use crate::server::answers::overview::overview;
use crate::server::answers::queries::Queries;
use crate::transcripts::Access;
use crate::workspace::projects::{Keep, Look, Projects, Refresh};
use crate::workspace::sessions::Sessions;

/// The request, or the reply that refuses it.
pub fn decode(line: &[u8]) -> Result<Request, Vec<u8>> {
    let envelope = wire::decode(line).map_err(|error| refusal(format!("not a ctxc message: {error}")))?;
    match envelope.body {
        Ok(request) if envelope.protocol <= PROTOCOL || matches!(request, Request::Stop(_)) => Ok(request),
        Err(error) if envelope.protocol <= PROTOCOL => Err(refusal(format!("bad request: {error}"))),
        _ => Err(refusal(format!("protocol {} is newer than this daemon's", envelope.protocol))),
    }
}

pub fn refusal(cause: impl Display) -> Vec<u8> {
    wire::encode(&Reply::<()>::Error(format!("{cause:#}").trim_end().to_owned()))
}

/// The compiler holds each answer to the type that its request names.
fn reply<R: Ask>(request: &R, answer: impl FnOnce(&R) -> Result<R::Reply>) -> Vec<u8> {
    answer(request).map_or_else(refusal, |answer| wire::encode(&Reply::Ok(answer)))
}

pub struct Service {
    pub projects: Arc<Projects>,
    sessions: Sessions,
}

impl Service {
    pub fn new(projects: Projects) -> Self {
        Self { projects: Arc::new(projects), sessions: Sessions::default() }
    }

    /// Reads the configuration and the remembered models, and writes nothing.
    pub fn transient(places: &Places, index_access: Access) -> Self {
        Self::new(Projects::new(places, None, index_access))
    }

    /// For requests that can be answered without blocking.
    pub fn answer_at_once(&self, request: &Request) -> Option<Vec<u8>> {
        match request {
            Request::Glance(glance) => {
                let summary = self.glance_if_unchanged(glance)?;
                Some(reply(glance, |_| Ok(summary)))
            }
            Request::Edited(edited) if hook::is_of_no_concern(&self.projects, edited) => {
                Some(reply(edited, |_| Ok(Aftermath::default())))
            }
            Request::DaemonStatus(request) => Some(reply(request, |_| Ok(self.status()))),
            Request::Stop(request) => Some(reply(request, |_| Ok(self.status()))),
            _ => None,
        }
    }

    pub fn answer(&self, request: &Request, errand: &Errand) -> Vec<u8> {
        let fs = Interruptible { base: &Disk, interrupted: &errand.abandoned };
        let loader = Loader::new(&fs, &self.projects.cache);
        let queries = Queries { projects: &self.projects, loader, errand };
        match request {
            Request::Glance(ask) => reply(ask, |ask| self.glance(ask)),
            Request::Edited(ask) => reply(ask, |ask| hook::aftermath(&self.projects, ask)),
            Request::Watch(ask) => {
                reply(ask, |ask| self.summary(loader, &ask.launch, &Choices::default(), Keep::Always))
            }
            Request::Status(ask) => {
                reply(ask, |ask| self.summary(loader, &ask.query.launch, &ask.query.choices, Keep::IfConfigured))
            }
            Request::StatusAll(ask) => reply(ask, |ask| overview(&self.projects, &ask.choices)),
            Request::Context(ask) => reply(ask, |ask| queries.context(ask)),
            Request::Report(ask) => reply(ask, |ask| queries.report(&ask.query)),
            Request::ShareableReport(ask) => reply(ask, |ask| queries.shareable_report(&ask.query)),
            Request::Check(ask) => reply(ask, |ask| gate::check(loader, ask)),
            Request::Skills(ask) => reply(ask, |ask| queries.skills(ask)),
            Request::Agents(ask) => reply(ask, |ask| queries.agents(ask)),
            Request::ChangeTools(ask) => reply(ask, |ask| queries.change_tools(ask)),
            Request::AgentReferrers(ask) => reply(ask, |ask| queries.agent_referrers(ask)),
            Request::Usage(ask) => reply(ask, |ask| queries.usage(ask)),
            Request::Forget(ask) => reply(ask, |ask| usage::forget(&self.projects, ask.launch.as_ref())),
            Request::Optimize(ask) => reply(ask, |ask| queries.optimize(ask)),
            Request::Move(ask) => reply(ask, |ask| queries.propose_move(ask)),
            Request::Sections(ask) => reply(ask, |ask| queries.sections(&ask.query)),
            Request::SetField(ask) => reply(ask, |ask| Ok(ctxc_analysis::set_field(&ask.text, &ask.key, &ask.value)?)),
            Request::History(ask) => reply(ask, |ask| self.history(loader, &ask.launch)),
            Request::Rules(ask) => reply(ask, |ask| Ok(ctxc_analysis::rule_docs(ask.name.as_deref())?)),
            Request::Doctor(ask) => reply(ask, |ask| Ok(doctor::examine(&self.projects, loader, &ask.query))),
            Request::DaemonStatus(ask) => reply(ask, |_| Ok(self.status())),
            Request::Stop(ask) => reply(ask, |_| Ok(self.status())),
        }
    }

    fn summary(&self, loader: Loader, launch: &Launch, choices: &Choices, keep: Keep) -> Result<Summary> {
        let preferences = self.projects.preferences(&*self.projects.config.current()?, launch, choices);
        let refresh = Refresh { loader, look: Look::Everywhere, keep, session: None };
        self.projects.with_fresh_state(launch, refresh, |state| state.summary(&preferences))
    }

    fn glance_if_unchanged(&self, glance: &Glance) -> Option<Summary> {
        let leading = self.leading_session(glance);
        self.projects.unchanged_summary(&glance.launch, leading, &self.glance_preferences(glance).ok()?)
    }

    /// A prompt that has given up wants the answer next time, so this work is never cut short.
    fn glance(&self, glance: &Glance) -> Result<Summary> {
        let preferences = self.glance_preferences(glance)?;
        let refresh = Refresh {
            loader: self.projects.loader(),
            look: Look::WhereEventsWere,
            keep: if glance.session.is_some() { Keep::Always } else { Keep::IfConfigured },
            session: self.leading_session(glance),
        };
        self.projects.with_fresh_state(&glance.launch, refresh, |state| state.summary(&preferences))
    }

    /// A status line is answered for its own session, whichever leads.
    fn glance_preferences(&self, Glance { launch, session, .. }: &Glance) -> Result<Preferences> {
        let preferences = self.projects.preferences(&*self.projects.config.current()?, launch, &Choices::default());
        Ok(Preferences { session: session.clone().unwrap_or(preferences.session), ..preferences })
    }

    /// The session that asks, if it is the one that sets its project's model.
    fn leading_session<'g>(&self, glance: &'g Glance) -> Option<&'g Session> {
        let session = glance.session.as_ref()?;
        let leads = self.sessions.report(&glance.launch.dir, glance.session_id.as_deref(), session, Instant::now());
        leads.then_some(session)
    }

    fn history(&self, loader: Loader, launch: &Launch) -> Result<History> {
        if self.projects.background.is_some() && self.projects.load_fresh(loader, launch)?.is_configured() {
            self.projects.add_to_history(&self.projects.get_or_open(launch));
        }
        Ok(History { project: launch.dir.clone(), events: self.projects.histories.read(launch)? })
    }

    fn status(&self) -> DaemonStatus {
        DaemonStatus {
            running: true,
            pid: Some(std::process::id()),
            release: Some(RELEASE.to_owned()),
            projects: self.projects.known.launches().len(),
            files_parsed: self.projects.cache.parses(),
            watches: self.projects.background.as_ref().map_or(0, |background| background.watcher.count()),
        }
    }
}
