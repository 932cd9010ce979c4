//! What Claude Code loads when it starts in a folder.
//!
//! Loading does all the reading. Everything after it is a pure function of [`Loaded`].

pub mod agents;
pub mod entries;
pub mod instructions;
pub mod listing;
pub mod memory;
pub mod misplaced_import;
pub mod plugins;
pub mod policy;
pub mod reason;
pub mod scratch;
pub mod settings;
pub mod site;
pub mod skills;
pub mod style;
pub mod walk;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::context::Scope;
use ctxc_proto::request::Launch;

use self::agents::Agent;
use self::instructions::Instructions;
use self::memory::Memory;
use self::policy::Policy;
use self::scratch::Scratch;
use self::settings::Settings;
use self::site::Site;
use self::skills::Skills;
use self::style::Style;
use self::walk::{Problem, Reader};
use crate::fs::{Cache, FileSystem, Files, Record};

/// Whose files count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Viewpoint {
    /// Everything that this user's Claude Code would load.
    Personal,
    /// Only what is in the repository and shared, so every machine gets the same answer.
    Team,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Everything read for one launch, before a model is chosen.
pub struct Loaded {
    pub(crate) site: Site,
    pub(crate) settings: Settings,
    pub(crate) policy: Policy,
    pub(crate) instructions: Instructions,
    /// The instructions as a teammate with a clean machine gets them. Quality judges these.
    pub(crate) shared: Instructions,
    pub(crate) memory: Option<Memory>,
    pub(crate) memory_path: Option<Utf8PathBuf>,
    pub(crate) skills: Skills,
    pub(crate) agents: Vec<Agent>,
    pub(crate) style: Option<Style>,
    pub(crate) scratch: Scratch,
    pub(crate) problems: Vec<Problem>,
}

/// Where a load reads from.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub fs: &'a dyn FileSystem,
    pub cache: &'a Cache,
}

impl Loader<'_> {
    /// `record` holds what an earlier load saw, revalidated, and is left with what this one saw.
    pub fn load(self, launch: &Launch, viewpoint: Viewpoint, record: &mut Record) -> Result<Loaded, Error> {
        let mut reader = Reader::new(Files::new(self.fs, self.cache, std::mem::take(record)));
        let loaded = Loaded::read(&mut reader, launch, viewpoint);
        *record = reader.files.into_record();
        loaded
    }

    /// The repository root, or the launch directory outside git.
    pub fn root(self, launch: &Launch) -> Result<Utf8PathBuf, Error> {
        let mut files = Files::new(self.fs, self.cache, Record::default());
        Ok(Site::locate(&mut files, launch, Viewpoint::Team)?.root.real)
    }
}

impl Loaded {
    fn read(reader: &mut Reader, launch: &Launch, viewpoint: Viewpoint) -> Result<Self, Error> {
        let site = Site::locate(&mut reader.files, launch, viewpoint)?;
        if viewpoint == Viewpoint::Team {
            reader.files.confine_to(&site.root.real);
        }
        let policy = Policy::read(&mut reader.files, &site)?;
        let settings = Settings::read(reader, &site);
        let instructions = Instructions::read(reader, &site, &settings);
        let shared_site = site.shared();
        let shared_settings = Settings::read(reader, &shared_site);
        let plugins = plugins::enabled(&mut reader.files, &site, &settings);
        let memory_path = memory::path(&site, &settings);
        Ok(Self {
            shared: Instructions::read(reader, &shared_site, &shared_settings),
            memory: memory_path.as_deref().and_then(|path| Memory::read(reader, path)),
            skills: Skills::read(reader, &site, &settings, &plugins),
            agents: agents::read(reader, &site, &settings, &plugins),
            style: Style::read(reader, &site, &settings, &plugins),
            scratch: Scratch::read(&mut reader.files, &site),
            problems: std::mem::take(&mut reader.problems),
            memory_path,
            instructions,
            policy,
            settings,
            site,
        })
    }

    /// Whether anything comes from the folder or above it, rather than only from the user.
    pub fn is_configured(&self) -> bool {
        let instructions = self.instructions.files.iter().map(|file| file.scope);
        let skills = self.skills.all.iter().map(|skill| skill.scope);
        let agents = self.agents.iter().map(|agent| agent.scope);
        let mut scopes =
            instructions.chain(skills).chain(agents).chain(self.problems.iter().map(|problem| problem.scope));
        self.site.has_claude_dir
            || self.memory.is_some()
            || scopes.any(|scope| matches!(scope, Scope::Project | Scope::Local | Scope::Ancestor))
    }

    /// Where auto memory is, or would be. `None` when it is switched off.
    pub fn memory_path(&self) -> Option<&Utf8Path> {
        self.memory_path.as_deref()
    }

    /// The repository root, or the launch directory outside git.
    pub fn root(&self) -> &Utf8Path {
        &self.site.root.real
    }
}
