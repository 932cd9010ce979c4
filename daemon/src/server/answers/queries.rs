//! The answers that take a whole project, and what its transcripts add to them.

use std::sync::Arc;

use anyhow::Result;
use camino::Utf8PathBuf;
use ctxc_analysis::{
    Focus, LoadedProject, Loader, PackageCache, Packages, Preferences, Record, Stale, Today, Viewpoint,
};
use ctxc_proto::audit::{AgentAudit, ChangedTools, SkillAudit};
use ctxc_proto::context::{Context, Section};
use ctxc_proto::edit::Proposal;
use ctxc_proto::language::Language;
use ctxc_proto::report::Report;
use ctxc_proto::request::{self, Launch, Query, View};
use ctxc_proto::usage::{Figures, Start, Usage};

use crate::git::{self, GitPast};
use crate::process::job::Errand;
use crate::server::answers::usage::{Surveyor, default_since};
use crate::workspace::projects::Projects;

pub struct Queries<'a> {
    pub projects: &'a Projects,
    pub loader: Loader<'a>,
    pub errand: &'a Errand,
}

/// A fresh project, with what the user chose for it.
struct Queried<'a> {
    launch: &'a Launch,
    loaded: Arc<LoadedProject>,
    preferences: Preferences,
    language: Option<Language>,
    reads_transcripts: bool,
}

impl Queries<'_> {
    pub fn context(&self, request::Context { query, text, view }: &request::Context) -> Result<Context> {
        let project = self.load(query)?;
        let (is_whole, language) = (matches!(view, View::Project), project.language.unwrap_or_default());
        let packages = if is_whole { self.packages(&project) } else { Arc::default() };
        let focus = match view {
            View::Project | View::Launch => Focus::Launch(&packages),
            View::File(file) => Focus::File(file),
            View::Agent(name) => Focus::Agent(name),
        };
        let mut context = project.loaded.context(self.loader, &project.preferences, focus, language, *text)?;
        if is_whole {
            context.beyond_files.launch = self.start(&project, language);
        }
        Ok(context)
    }

    pub fn report(&self, query: &Query) -> Result<Report> {
        Ok(self.report_on(&self.load(query)?))
    }

    fn report_on(&self, project: &Queried) -> Report {
        let packages = self.packages(project);
        let usage = self.figures(project, &packages, default_since());
        let stale = self.stale(project, &packages);
        let mut report =
            project.loaded.assess(&project.preferences).report(&packages, &usage, &stale, project.language);
        report.beyond_files.launch = self.start(project, report.language);
        report
    }

    pub fn shareable_report(&self, query: &Query) -> Result<Report> {
        let project = self.load(query)?;
        let own = self.report_on(&project);
        let Queried { launch, loaded, mut preferences, .. } = project;
        // The shared files are counted for this user's model, so that a finding has the figures that the user has seen.
        preferences.session.model.clone_from(&own.summary.model);
        preferences.session.window = Some(own.summary.window);

        let loader = self.loader.like(&loaded);
        let shared = loader.load(launch, Viewpoint::Team, &mut Record::default())?;
        let packages = loader.packages(&shared, loader.fs);
        let stale =
            PackageCache::default().stale(loader, &shared, &packages, &GitPast::of_work_tree(loaded.root(), None));
        let shared = shared.assess(&preferences).report(&packages, &Figures::default(), &stale, Some(own.language));
        Ok(loaded.shareable_report(own, &shared, loader.fs))
    }

    pub fn skills(&self, request::Skills { query, dir }: &request::Skills) -> Result<SkillAudit> {
        let project = self.load(query)?;
        let usage = self.figures(&project, &Packages::default(), default_since());
        let language = project.language.unwrap_or_default();
        match dir {
            Some(dir) => Ok(project.loaded.audit_skills_in(self.loader, dir, &usage, language)?),
            None => Ok(project.loaded.audit_skills(&usage, language)),
        }
    }

    pub fn agents(&self, request::Agents { query, dir }: &request::Agents) -> Result<AgentAudit> {
        let project = self.load(query)?;
        let usage = self.figures(&project, &Packages::default(), default_since());
        let language = project.language.unwrap_or_default();
        match dir {
            Some(dir) => Ok(project.loaded.audit_agents_in(self.loader, dir, &usage, language)?),
            None => Ok(project.loaded.audit_agents(&usage, language)),
        }
    }

    pub fn change_tools(&self, ask: &request::ChangeTools) -> Result<ChangedTools> {
        Ok(self.load(&ask.query)?.loaded.change_tools(&ask.text, ask.change, &ask.tools)?)
    }

    pub fn agent_referrers(&self, ask: &request::AgentReferrers) -> Result<Vec<Utf8PathBuf>> {
        Ok(self.load(&ask.query)?.loaded.referrers_of_agent(self.loader.fs, &ask.name, &ask.path))
    }

    pub fn usage(&self, request::Usage { query, since, all }: &request::Usage) -> Result<Usage> {
        let (config, since) = (self.projects.config.current()?, since.unwrap_or_else(default_since));
        let enabled = config.reads_transcripts();
        let figures = if !enabled {
            Figures::default()
        } else if *all {
            self.surveyor(since).of_all(self.loader, query)?
        } else {
            let project = self.load(query)?;
            self.figures(&project, &self.packages(&project), since)
        };
        let language = query.choices.language.or(config.language).unwrap_or_default();
        Ok(Usage { project: (!all).then(|| query.launch.dir.clone()), language, since, enabled, figures })
    }

    pub fn optimize(&self, request::Optimize { query, wanted }: &request::Optimize) -> Result<Proposal> {
        let project = self.load(query)?;
        let usage = self.figures(&project, &self.packages(&project), default_since());
        let Queried { launch, loaded, preferences, .. } = project;
        let repository = git::repository(self.loader, launch)?;
        Ok(self.loader.like(&loaded).propose(launch, &repository, &preferences, &usage, wanted)?)
    }

    pub fn propose_move(&self, request::Move { query, wanted }: &request::Move) -> Result<Proposal> {
        let Queried { launch, loaded, preferences, .. } = self.load(query)?;
        let repository = git::repository(self.loader, launch)?;
        Ok(self.loader.like(&loaded).propose_move(launch, &repository, &preferences, wanted)?)
    }

    pub fn sections(&self, query: &Query) -> Result<Vec<Section>> {
        let Queried { launch, loaded, preferences, .. } = self.load(query)?;
        let repository = git::repository(self.loader, launch)?;
        Ok(self.loader.like(&loaded).sections(launch, &repository, &preferences)?)
    }

    fn load<'q>(&self, Query { launch, choices, .. }: &'q Query) -> Result<Queried<'q>> {
        let config = self.projects.config.current()?;
        Ok(Queried {
            launch,
            loaded: self.projects.load_fresh(self.loader, launch)?,
            preferences: self.projects.preferences(&config, launch, choices),
            language: choices.language.or(config.language),
            reads_transcripts: config.reads_transcripts(),
        })
    }

    fn packages(&self, Queried { launch, loaded, .. }: &Queried) -> Arc<Packages> {
        match self.projects.get(launch) {
            Some(project) => project.packages.lock().fresh(self.loader, loaded),
            None => Arc::new(self.loader.packages(loaded, self.loader.fs)),
        }
    }

    fn stale(&self, Queried { launch, loaded, .. }: &Queried, packages: &Packages) -> Stale {
        let store = self.projects.background.as_ref().map(|background| &*background.store as _);
        let past = GitPast::of_work_tree(loaded.root(), store);
        match self.projects.get(launch) {
            Some(project) => project.packages.lock().stale(self.loader, loaded, packages, &past),
            None => PackageCache::default().stale(self.loader, loaded, packages, &past),
        }
    }

    fn start(&self, project: &Queried, language: Language) -> Option<Start> {
        let opening = if project.reads_transcripts { self.projects.index.latest_opening(project.launch) } else { None };
        project.loaded.start(&opening?, &project.preferences, self.loader.fs, language)
    }

    fn figures(&self, project: &Queried, packages: &Packages, since: u64) -> Figures {
        let Queried { launch, loaded, preferences, .. } = project;
        if !project.reads_transcripts {
            return Figures::default();
        }
        let history = &self.projects.histories.read(launch).unwrap_or_default();
        let today = Today { project: loaded, packages, preferences, history, fs: self.loader.fs };
        self.surveyor(since).of_project(launch, &today)
    }

    fn surveyor(&self, since: u64) -> Surveyor<'_> {
        Surveyor { projects: self.projects, errand: self.errand, since }
    }
}
