//! The index and today's projects, put together for an answer.

use std::collections::BTreeMap;

use anyhow::Result;
use camino::Utf8Path;
use ctxc_analysis::{Loader, Packages, Record, Session, Survey, Today, Viewpoint};
use ctxc_common::{project, repository};
use ctxc_proto::request::{Launch, Query};
use ctxc_proto::usage::{DEFAULT_DAYS, Figures, Forgotten};

use crate::process::job::Errand;
use crate::store::state_file::{DAY, now};
use crate::transcripts::index::{Indexed, Search};
use crate::transcripts::scope::Scope;
use crate::workspace::projects::Projects;

pub struct Surveyor<'a> {
    pub projects: &'a Projects,
    pub errand: &'a Errand,
    /// In seconds since the Unix epoch.
    pub since: u64,
}

/// At the start of a day, so that the same question gets the same answer a moment later.
pub fn default_since() -> u64 {
    (now() / DAY).saturating_sub(DEFAULT_DAYS) * DAY
}

impl Surveyor<'_> {
    /// The files of all its worktrees count as those of the checkout that asks.
    pub fn of_project(&self, launch: &Launch, today: &Today) -> Figures {
        let root = repository::root_of(&launch.dir);
        let mut survey = self.survey(launch, &Scope::around(&launch.dir), Some(root));
        survey.add(root, today);
        survey.finish()
    }

    /// The projects are read for this answer alone, and not watched from now on.
    pub fn of_all(&self, loader: Loader, Query { launch, choices, .. }: &Query) -> Result<Figures> {
        let config = self.projects.config.current()?;
        let mut survey = self.survey(launch, &Scope::default(), None);
        let names = survey.projects();
        // A project that is gone had the user's own skills and agents too.
        let mut by_dir = BTreeMap::<_, Vec<_>>::new();
        for name in &names {
            let nearest = name.ancestors().find(|dir| dir.is_absolute() && dir.is_dir());
            by_dir.entry(nearest.or(launch.env.home.as_deref())).or_default().push(name);
        }
        for (dir, names) in by_dir {
            let Some(launch) = dir.map(|dir| Launch { dir: dir.to_owned(), env: launch.env.clone() }) else { continue };
            let loader = Loader { installed: self.projects.installed(&launch, None), ..loader };
            let Ok(project) = loader.load(&launch, Viewpoint::Personal, &mut Record::default()) else { continue };
            let today = Today {
                project: &project,
                packages: &Packages::default(),
                preferences: &self.projects.preferences(&config, &launch, choices),
                history: &self.projects.histories.read(&launch).unwrap_or_default(),
                fs: loader.fs,
            };
            names.into_iter().for_each(|name| survey.add(name, &today));
        }
        Ok(survey.finish())
    }

    fn survey(&self, launch: &Launch, scope: &Scope, root: Option<&Utf8Path>) -> Survey {
        let catch_up = |profile| {
            self.projects.index.catch_up(Search { profile, scope, since: self.since }, self.errand, |indexed| indexed)
        };
        let profile = project::user_dir(&launch.env);
        let mut indexed = profile.as_deref().map(catch_up).unwrap_or_default();
        indexed.sort_by(|a, b| (&a.record.origin.cwd, &a.id).cmp(&(&b.record.origin.cwd, &b.id)));
        Survey::new(&indexed.iter().map(|indexed| session(indexed, root)).collect::<Vec<_>>(), self.since)
    }
}

fn session<'a>(
    Indexed { id, record, unreadable_files, is_lost }: &'a Indexed,
    root: Option<&'a Utf8Path>,
) -> Session<'a> {
    let project = root.unwrap_or(&record.origin.project);
    Session {
        id,
        project,
        checkout: record.origin.checkout.as_deref().unwrap_or(project),
        digests: record.cursors.iter().map(|cursor| &cursor.digest).collect(),
        unreadable_files: *unreadable_files,
        is_lost: *is_lost,
    }
}

/// Of one project, or of all.
pub fn forget(projects: &Projects, launch: Option<&Launch>) -> Result<Forgotten> {
    let sessions = match launch.map(|launch| (project::user_dir(&launch.env), &launch.dir)) {
        Some((Some(profile), dir)) => projects.index.forget(&profile, &Scope::around(dir))?,
        Some((None, _)) => 0,
        None => projects.index.forget_all()?,
    };
    Ok(Forgotten { sessions })
}
