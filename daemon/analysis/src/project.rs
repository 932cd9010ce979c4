//! Loading a project: all that Claude Code reads, and what the project tells ctxc.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::claude::ClaudeCode;
use ctxc_project::claude::versions::Installed;
use ctxc_project::documents::{Cache, Parser};
use ctxc_project::error::Error;
use ctxc_project::fs::{FileSystem, Record};
use ctxc_project::load::reader::Reader;
use ctxc_project::load::site::Site;
use ctxc_project::load::{Loaded, Viewpoint};
use ctxc_proto::request::Launch;

use crate::engine::memo::Memo;
use crate::engine::policy::Policy;
use crate::engine::{Judged, Occasion};
use crate::probes::Probes;
use crate::rules::{self, catalog};

/// A load that fails because a file was saved meanwhile is tried again.
const MAX_ATTEMPTS: usize = 4;

/// Where a load reads from.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub fs: &'a dyn FileSystem,
    pub cache: &'a Cache,
    pub installed: Installed,
}

/// All that an answer needs, before a model is chosen.
pub struct LoadedProject {
    pub(crate) loaded: Loaded,
    pub(crate) probes: Probes,
    pub(crate) policy: Policy,
    pub(crate) installed: Installed,
    pub(crate) memo: Memo,
}

impl<'a> Loader<'a> {
    /// Loads as the newest Claude Code does.
    pub fn new(fs: &'a dyn FileSystem, cache: &'a Cache) -> Self {
        Self { fs, cache, installed: Installed::default() }
    }

    /// Loads as the Claude Code of that project does.
    pub fn like(self, project: &LoadedProject) -> Self {
        Self { installed: project.installed, ..self }
    }

    /// Loads a project. `record` holds what an earlier load saw, revalidated, and is left with what this one saw.
    pub fn load(self, launch: &Launch, viewpoint: Viewpoint, record: &mut Record) -> Result<LoadedProject, Error> {
        let mut project = self.load_once(launch, viewpoint, record);
        for _ in 1..MAX_ATTEMPTS {
            if project.is_ok() || !record.has_torn_file() {
                break;
            }
            record.revalidate(self.fs);
            project = self.load_once(launch, viewpoint, record);
        }
        project
    }

    fn load_once(self, launch: &Launch, viewpoint: Viewpoint, record: &mut Record) -> Result<LoadedProject, Error> {
        let mut reader = self.reader(std::mem::take(record));
        let project = LoadedProject::read(&mut reader, launch, viewpoint);
        *record = reader.files.into_record();
        let mut project = project?;
        project.loaded.models.last_session_model = self.installed.last_model;
        Ok(LoadedProject { installed: self.installed, ..project })
    }

    /// The repository root, or the launch directory outside git.
    pub fn root(self, launch: &Launch) -> Result<Utf8PathBuf, Error> {
        Ok(Site::locate(&mut self.reader(Record::default()).files, launch, Viewpoint::Team)?.root.real)
    }

    pub(crate) fn parser(self) -> Parser<'a> {
        Parser::new(self.cache, ClaudeCode::for_version(self.installed.version), rules::scanners())
    }

    pub(crate) fn reader(self, earlier: Record) -> Reader<'a> {
        Reader::new(self.parser().files(self.fs, earlier))
    }
}

impl LoadedProject {
    pub(crate) fn read(reader: &mut Reader, launch: &Launch, viewpoint: Viewpoint) -> Result<Self, Error> {
        let loaded = Loaded::read(reader, launch, viewpoint)?;
        let probes = Probes::read(&mut reader.files, &loaded);
        let policy = Policy::read(&mut reader.files, &loaded.site, |name| Ok(rules::find(name)?.id.clone()))?;
        let project = Self { loaded, probes, policy, installed: Installed::default(), memo: Memo::default() };
        if project.needs_requested_facts() {
            let judged = project.judged();
            judged.complete_skill_facts(&mut reader.files)?;
            judged.complete_agent_facts(&mut reader.files)?;
        }
        Ok(project)
    }

    /// The files that the rules judge at the launch.
    pub(crate) fn judged(&self) -> Judged<'_> {
        Judged::at_launch(&self.loaded, &self.probes)
    }

    /// Whether the project has brought a rule of the audits that reads bodies into the report.
    pub(crate) fn needs_requested_facts(&self) -> bool {
        let mut others = catalog::all().filter(|rule| !rule.applies_to(Occasion::Launch));
        others.any(|rule| self.policy.severity(&rule.id).is_some() && rule.facts().next().is_some())
    }

    /// Whether anything comes from the folder or above it, rather than only from the user.
    pub fn is_configured(&self) -> bool {
        self.loaded.is_configured()
    }

    /// The repository root, or the launch directory outside git.
    pub fn root(&self) -> &Utf8Path {
        self.loaded.root()
    }

    /// Where auto memory is, or would be. `None` when it is switched off.
    pub fn memory_path(&self) -> Option<&Utf8Path> {
        self.loaded.memory_path.as_deref()
    }
}
