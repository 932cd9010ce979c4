//! `ctxc check`: what git would commit and nothing else, so that every machine gets the same answer.

use anyhow::{Context, Result, ensure};
use ctxc_analysis::{
    Committable, FileSystem, LoadedProject, Loader, PackageCache, Packages, Past, Preferences, Record, Side, Stale,
    Viewpoint,
};
use ctxc_proto::report::{FailOn, Gate};
use ctxc_proto::request::{Check, Launch, Query};

use crate::git::{self, GitPast, GitTree, staged};

/// The project as it is in the work tree, in the index, or at a revision.
struct LoadedVersion<'a> {
    fs: &'a dyn FileSystem,
    project: LoadedProject,
    record: Record,
    packages: Packages,
    stale: Stale,
}

impl<'a> LoadedVersion<'a> {
    /// `whole` holds all that the loader sees, and is walked in its place.
    fn read(loader: Loader<'a>, whole: &dyn FileSystem, launch: &Launch, past: &dyn Past) -> Result<Self> {
        let mut record = Record::default();
        let project = loader.load(launch, Viewpoint::Team, &mut record)?;
        let packages = loader.packages(&project, whole);
        let stale = PackageCache::default().stale(loader, &project, &packages, past);
        Ok(Self { fs: loader.fs, project, record, packages, stale })
    }

    fn read_tree(loader: Loader<'a>, tree: &'a GitTree, launch: &Launch, past: &dyn Past) -> Result<Self> {
        Self::read(Loader { fs: tree, ..loader }, tree, launch, past)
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
    let root = repository.root();
    let work_tree = Committable::new(&repository);

    let staged_tree;
    let mut current = if check.staged {
        let id = staged::tree(root)?;
        staged_tree = GitTree::open(&repository, &work_tree, &launch.dir, &id)?;
        LoadedVersion::read_tree(loader, &staged_tree, launch, &GitPast::for_staged(root, &id))?
    } else {
        let past = GitPast::for_work_tree(root, None);
        LoadedVersion::read(Loader { fs: &work_tree, ..loader }, loader.fs, launch, &past)?
    };
    let Some(revision) = &check.base else {
        return Ok(current.side(&preferences).gate(check, None));
    };

    let revision = if check.staged { staged::base(root, revision) } else { revision.clone() };
    let base_tree = GitTree::open(&repository, &work_tree, &launch.dir, &revision)?;
    let base = LoadedVersion::read_tree(loader, &base_tree, launch, &GitPast::at(root, &revision))
        .with_context(|| format!("at {revision}"))?;
    current.project.note_skills_of(&base.project);
    Ok(current.side(&preferences).gate(check, Some(&base.side(&preferences))))
}
