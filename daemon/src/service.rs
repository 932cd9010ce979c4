//! Requests to replies, the same on the socket and on pipes.

use std::fmt::Display;
use std::sync::Arc;

use anyhow::Result;
use ctxc_analysis::{Disk, FileSystem, Loaded, Preferences};
use ctxc_proto::health::DaemonStatus;
use ctxc_proto::history::History;
use ctxc_proto::i18n::Language;
use ctxc_proto::places::Places;
use ctxc_proto::request::{Choices, Launch, Query, Request, Session};
use ctxc_proto::summary::{Overview, ProjectError, Summary};
use ctxc_proto::wire::{self, PROTOCOL, RELEASE, Reply};
use serde::Serialize;

use crate::projects::{Keep, Projects};
use crate::{doctor, gate};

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
    pub projects: Projects,
}

/// A fresh project, with what the user chose for it.
struct Case {
    loaded: Arc<Loaded>,
    preferences: Preferences,
    language: Option<Language>,
}

impl Service {
    /// Reads the configuration and the remembered models, and writes nothing.
    pub fn transient(places: &Places) -> Self {
        Self { projects: Projects::new(places, None) }
    }

    /// For requests that can be answered without blocking.
    pub fn answer_at_once(&self, request: &Request) -> Option<Vec<u8>> {
        match request {
            Request::Glance { launch, session } => {
                self.projects.unchanged_summary(launch, session.as_ref()).map(|summary| reply(Ok(summary)))
            }
            Request::DaemonStatus | Request::Stop => Some(reply(Ok(self.status()))),
            _ => None,
        }
    }

    pub fn answer(&self, request: Request) -> Vec<u8> {
        let loader = self.projects.loader();
        match request {
            Request::Glance { launch, session } => {
                let keep = if session.is_some() { Keep::Always } else { Keep::IfConfigured };
                reply(self.summary(&launch, &Choices::default(), keep, session.as_ref()))
            }
            Request::Watch { launch } => reply(self.summary(&launch, &Choices::default(), Keep::Always, None)),
            Request::Status { query } => reply(self.summary(&query.launch, &query.choices, Keep::IfConfigured, None)),
            Request::StatusAll { choices } => reply(self.overview(&choices)),
            Request::Context { query, text } => reply(self.case(&query).map(|case| {
                case.loaded
                    .assess(&case.preferences)
                    .context(case.language.unwrap_or_default(), text.then_some(&Disk as &dyn FileSystem))
            })),
            Request::Report { query } => {
                reply(self.case(&query).map(|case| case.loaded.assess(&case.preferences).report(case.language)))
            }
            Request::Check { query, base } => reply(gate::check(loader, &query, base.as_deref())),
            Request::Skills { query } => reply(self.case(&query).map(|case| case.loaded.audit_skills())),
            Request::Agents { query, dir: None } => reply(self.case(&query).map(|case| case.loaded.audit_agents())),
            Request::Agents { query, dir: Some(dir) } => {
                reply(self.case(&query).and_then(|case| Ok(case.loaded.audit_agents_in(loader, &dir)?)))
            }
            Request::Optimize { query, wanted } => {
                reply(self.case(&query).and_then(|case| Ok(loader.propose(&query.launch, &case.preferences, &wanted)?)))
            }
            Request::SetField { text, key, value } => {
                reply(ctxc_analysis::set_field(&text, &key, &value).map_err(Into::into))
            }
            Request::History { launch } => reply(self.history(&launch)),
            Request::Rules { name } => reply(ctxc_analysis::rule_docs(name.as_deref()).map_err(Into::into)),
            Request::Doctor { query } => reply(Ok(doctor::examine(&self.projects, &query))),
            Request::DaemonStatus | Request::Stop => reply(Ok(self.status())),
            _ => refusal("this daemon does not know that request"),
        }
    }

    fn case(&self, Query { launch, choices }: &Query) -> Result<Case> {
        let config = self.projects.config.current()?;
        let loaded = self.projects.load(launch)?;
        Ok(Case {
            loaded,
            preferences: self.projects.preferences(&config, launch, choices),
            language: choices.language.or(config.language),
        })
    }

    fn summary(&self, launch: &Launch, choices: &Choices, keep: Keep, session: Option<&Session>) -> Result<Summary> {
        let config = self.projects.config.current()?;
        let mut preferences = self.projects.preferences(&config, launch, choices);
        preferences.session = session.cloned().unwrap_or(preferences.session);
        self.projects.visit(launch, keep, session, |state| state.summary(&preferences))
    }

    fn overview(&self, choices: &Choices) -> Result<Overview> {
        let config = self.projects.config.current()?;
        let mut launches = self.projects.known.launches();
        // One row for a folder, from the environment that used it last.
        launches.reverse();
        launches.sort_by(|a, b| a.dir.cmp(&b.dir));
        launches.dedup_by(|a, b| a.dir == b.dir);
        let mut overview = Overview::default();
        for launch in launches.into_iter().filter(|launch| launch.dir.is_dir()) {
            let preferences = self.projects.preferences(&config, &launch, choices);
            match self.projects.peek(&launch, |state| state.summary(&preferences)) {
                Ok(summary) => overview.projects.extend(summary.configured.then_some(summary)),
                Err(error) => overview.errors.push(ProjectError { project: launch.dir, error: format!("{error:#}") }),
            }
        }
        Ok(overview)
    }

    fn history(&self, launch: &Launch) -> Result<History> {
        if self.projects.resident.is_some() && self.projects.load(launch)?.is_configured() {
            self.projects.record(&self.projects.project(launch));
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
            watches: self.projects.resident.as_ref().map_or(0, |resident| resident.watcher.count()),
        }
    }
}
