//! Requests to replies, the same on the socket and on pipes.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::Result;
use ctxc_analysis::{Disk, Interruptible, Loaded, Loader, Preferences};
use ctxc_proto::health::DaemonStatus;
use ctxc_proto::history::History;
use ctxc_proto::i18n::Language;
use ctxc_proto::places::Places;
use ctxc_proto::request::{Choices, Launch, Query, Request, Session};
use ctxc_proto::summary::Summary;
use ctxc_proto::wire::{self, PROTOCOL, RELEASE, Reply};
use serde::Serialize;

use crate::overview::overview;
use crate::projects::{Keep, Look, Projects, Refresh};
use crate::sessions::Sessions;
use crate::{doctor, gate, git};

/// The request, or the reply that refuses it.
pub fn decode(line: &[u8]) -> Result<Request, Vec<u8>> {
    let envelope = wire::decode(line).map_err(|error| refusal(format!("not a ctxc message: {error}")))?;
    match envelope.body {
        Ok(request) if envelope.protocol <= PROTOCOL || matches!(request, Request::Stop) => Ok(request),
        Err(error) if envelope.protocol <= PROTOCOL => Err(refusal(format!("bad request: {error}"))),
        _ => Err(refusal(format!("protocol {} is newer than this daemon's", envelope.protocol))),
    }
}

pub fn refusal(cause: impl Display) -> Vec<u8> {
    wire::encode(&Reply::<()>::Error(format!("{cause:#}").trim_end().to_owned()))
}

fn reply(answer: Result<impl Serialize>) -> Vec<u8> {
    answer.map_or_else(refusal, |answer| wire::encode(&Reply::Ok(answer)))
}

pub struct Service {
    pub projects: Arc<Projects>,
    sessions: Sessions,
}

/// A fresh project, with what the user chose for it.
struct Case {
    loaded: Arc<Loaded>,
    preferences: Preferences,
    language: Option<Language>,
}

impl Service {
    pub fn new(projects: Projects) -> Self {
        Self { projects: Arc::new(projects), sessions: Sessions::default() }
    }

    /// Reads the configuration and the remembered models, and writes nothing.
    pub fn transient(places: &Places) -> Self {
        Self::new(Projects::new(places, None))
    }

    /// For requests that can be answered without blocking.
    pub fn answer_at_once(&self, request: &Request) -> Option<Vec<u8>> {
        match request {
            Request::Glance { launch, session, session_id } => {
                let leading = self.if_leading(launch, session.as_ref(), session_id.as_deref());
                let preferences = self.glance_preferences(launch, session.as_ref()).ok()?;
                self.projects.unchanged_summary(launch, leading, &preferences).map(|summary| reply(Ok(summary)))
            }
            Request::DaemonStatus | Request::Stop => Some(reply(Ok(self.status()))),
            _ => None,
        }
    }

    /// Once `client_left` is set, the work ends early and the reply means nothing.
    pub fn answer(&self, request: Request, client_left: &AtomicBool) -> Vec<u8> {
        let fs = Interruptible { base: &Disk, interrupted: client_left };
        let loader = Loader { fs: &fs, cache: &self.projects.cache };
        let case = |query| self.case(loader, query);
        match request {
            Request::Glance { launch, session, session_id } => {
                reply(self.glance(&launch, session.as_ref(), session_id.as_deref()))
            }
            Request::Watch { launch } => reply(self.summary(loader, &launch, &Choices::default(), Keep::Always)),
            Request::Status { query } => reply(self.summary(loader, &query.launch, &query.choices, Keep::IfConfigured)),
            Request::StatusAll { choices } => reply(overview(&self.projects, &choices)),
            Request::Context { query, text } => reply(case(&query).map(|case| {
                let language = case.language.unwrap_or_default();
                case.loaded.assess(&case.preferences).context(language, text.then_some(loader.fs))
            })),
            Request::Report { query } => {
                reply(case(&query).map(|case| case.loaded.assess(&case.preferences).report(case.language)))
            }
            Request::Check { query, base } => reply(gate::check(loader, &query, base.as_deref())),
            Request::Skills { query } => reply(case(&query).map(|case| case.loaded.audit_skills())),
            Request::Agents { query, dir: None } => reply(case(&query).map(|case| case.loaded.audit_agents())),
            Request::Agents { query, dir: Some(dir) } => {
                reply(case(&query).and_then(|case| Ok(case.loaded.audit_agents_in(loader, &dir)?)))
            }
            Request::Optimize { query, wanted } => reply(case(&query).and_then(|case| {
                let repository = git::repository(loader, &query.launch)?;
                Ok(loader.propose(&query.launch, &repository, &case.preferences, &wanted)?)
            })),
            Request::SetField { text, key, value } => {
                reply(ctxc_analysis::set_field(&text, &key, &value).map_err(Into::into))
            }
            Request::History { launch } => reply(self.history(loader, &launch)),
            Request::Rules { name } => reply(ctxc_analysis::rule_docs(name.as_deref()).map_err(Into::into)),
            Request::Doctor { query } => reply(Ok(doctor::examine(&self.projects, loader, &query))),
            Request::DaemonStatus | Request::Stop => reply(Ok(self.status())),
            _ => refusal("this daemon does not know that request"),
        }
    }

    fn case(&self, loader: Loader, Query { launch, choices }: &Query) -> Result<Case> {
        let config = self.projects.config.current()?;
        let loaded = self.projects.load_fresh(loader, launch)?;
        Ok(Case {
            loaded,
            preferences: self.projects.preferences(&config, launch, choices),
            language: choices.language.or(config.language),
        })
    }

    fn summary(&self, loader: Loader, launch: &Launch, choices: &Choices, keep: Keep) -> Result<Summary> {
        let preferences = self.projects.preferences(&*self.projects.config.current()?, launch, choices);
        let refresh = Refresh { loader, look: Look::Everywhere, keep, session: None };
        self.projects.with_fresh_state(launch, refresh, |state| state.summary(&preferences))
    }

    /// A prompt that has given up wants the answer next time, so this work is never cut short.
    fn glance(&self, launch: &Launch, session: Option<&Session>, id: Option<&str>) -> Result<Summary> {
        let preferences = self.glance_preferences(launch, session)?;
        let refresh = Refresh {
            loader: self.projects.loader(),
            look: Look::WhereEventsWere,
            keep: if session.is_some() { Keep::Always } else { Keep::IfConfigured },
            session: self.if_leading(launch, session, id),
        };
        self.projects.with_fresh_state(launch, refresh, |state| state.summary(&preferences))
    }

    /// A status line is answered for its own session, whichever leads.
    fn glance_preferences(&self, launch: &Launch, session: Option<&Session>) -> Result<Preferences> {
        let preferences = self.projects.preferences(&*self.projects.config.current()?, launch, &Choices::default());
        Ok(Preferences { session: session.cloned().unwrap_or(preferences.session), ..preferences })
    }

    fn if_leading<'s>(&self, launch: &Launch, session: Option<&'s Session>, id: Option<&str>) -> Option<&'s Session> {
        session.filter(|session| self.sessions.report(&launch.dir, id, session, Instant::now()))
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
