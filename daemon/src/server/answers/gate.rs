//! `ctxc check`: what git would commit and nothing else, so that every machine gets the same answer.

use anyhow::{Context, Result, ensure};
use ctxc_analysis::{
    Committable, FileSystem, LoadedProject, Loader, PackageCache, Packages, Past, Preferences, Record, Side, Stale,
    Viewpoint,
};
use ctxc_proto::report::{FailOn, Gate};
use ctxc_proto::request::{Check, Launch, Query};

use crate::git::{self, GitPast, GitTree, staged};

/// The work tree or a revision, read.
struct Read<'a> {
    fs: &'a dyn FileSystem,
    project: LoadedProject,
    record: Record,
    packages: Packages,
    stale: Stale,
}

impl<'a> Read<'a> {
    /// `whole` holds all that the loader sees, and is walked in its place.
    fn of(loader: Loader<'a>, whole: &dyn FileSystem, launch: &Launch, past: &dyn Past) -> Result<Self> {
        let mut record = Record::default();
        let project = loader.load(launch, Viewpoint::Team, &mut record)?;
        let packages = loader.packages(&project, whole);
        let stale = PackageCache::default().stale(loader, &project, &packages, past);
        Ok(Self { fs: loader.fs, project, record, packages, stale })
    }

    fn side(&self, preferences: &Preferences) -> Side<'_> {
        let Self { fs, project, record, packages, stale } = self;
        Side { assessment: project.assess(preferences), fs: *fs, record, packages, stale }
    }
}

pub fn check(loader: Loader, check: &Check) -> Result<Gate> {
    ensure!(
        check.base.is_some() || !check.fail_on.contains(&FailOn::New),
        "--fail-on new needs --base REV, to tell what is new"
    );
    let Query { launch, choices, .. } = &check.query;
    let preferences =
        Preferences { plan_flag: choices.plan, model_flag: choices.model.clone(), ..Preferences::default() };
    let repository = git::repository(loader, launch)?;
    let (work_tree, root) = (Committable::new(&repository), repository.root());
    let open = |revision: &str| GitTree::open(&repository, &work_tree, &launch.dir, revision);
    let staged_id = if check.staged { Some(staged::tree(root)?) } else { None };
    let staged_tree = staged_id.as_deref().map(open).transpose()?;
    let mut now = match staged_id.as_ref().zip(staged_tree.as_ref()) {
        Some((id, tree)) => Read::of(Loader { fs: tree, ..loader }, tree, launch, &GitPast::of_staged(root, id))?,
        None => Read::of(Loader { fs: &work_tree, ..loader }, loader.fs, launch, &GitPast::of_work_tree(root, None))?,
    };
    let Some(revision) = &check.base else {
        return Ok(now.side(&preferences).gate(check, None));
    };
    let revision = &if check.staged { staged::base(root, revision) } else { revision.clone() };
    let tree = open(revision)?;
    let base = Read::of(Loader { fs: &tree, ..loader }, &tree, launch, &GitPast::at(root, revision));
    let base = base.with_context(|| format!("at {revision}"))?;
    now.project.note_skills_of(&base.project);
    Ok(now.side(&preferences).gate(check, Some(&base.side(&preferences))))
}
