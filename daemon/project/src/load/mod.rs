//! What Claude Code loads when it starts in a folder.
//!
//! Loading does all the reading. Everything after it is a pure function of [`Loaded`].

pub mod agents;
pub mod definition;
pub mod denials;
pub mod excludes;
pub mod git_files;
pub mod hooks;
pub mod instructions;
pub mod lead;
pub mod markdown_file;
pub mod memory;
pub mod models;
pub mod packages;
pub mod place;
pub mod plugins;
pub mod published;
pub mod refusal;
pub mod servers;
pub mod settings;
pub mod site;
pub mod skills;
pub mod style;
pub mod switches;
pub mod uncommitted;
pub mod user_state;
pub mod walk;
pub mod wiring;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::context::Scope;
use ctxc_proto::request::Launch;
use ctxc_proto::usage;
use rustc_hash::FxHashSet;

use self::agents::Agent;
use self::hooks::Hook;
use self::instructions::{Instructions, Pass};
use self::lead::Lead;
use self::memory::Memory;
use self::place::Place;
use self::plugins::{PluginName, Plugins};
use self::published::Published;
use self::servers::Server;
use self::settings::Settings;
use self::site::Site;
use self::skills::Skills;
use self::style::Style;
use self::switches::{Switch, Switches};
use self::uncommitted::Uncommitted;
use self::walk::{LeftOut, Problem, Reader};
use self::wiring::{Sources, Wiring};
use crate::claude::ClaudeCode;
use crate::claude::models::ModelSetup;
use crate::error::Error;
use crate::fs::{Fault, Found};
use crate::window::listing::Line;

/// Whose files count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Viewpoint {
    /// Everything that this user's Claude Code would load.
    Personal,
    /// Only what is in the repository and shared, so every machine gets the same answer.
    Team,
}

/// Everything read for one launch, before a model is chosen.
pub struct Loaded {
    pub claude: &'static ClaudeCode,
    pub site: Site,
    pub settings: Settings,
    /// The cap on a skill's description, by the project's shared settings alone.
    pub shared_description_cap: usize,
    pub models: ModelSetup,
    pub switches: Switches,
    pub plugins: Plugins,
    /// The `claudeMd` of the managed settings, with its file.
    pub managed_instructions: Option<(Found, Place, Line)>,
    pub instructions: Instructions,
    /// The instructions as a teammate with a clean machine gets them. Quality judges these.
    pub shared: Instructions,
    pub memory: Option<Memory>,
    pub memory_path: Option<Utf8PathBuf>,
    pub skills: Skills,
    pub agents: Vec<Agent>,
    pub lead: Option<Lead>,
    pub style: Option<Style>,
    pub servers: Vec<Server>,
    pub wiring: Wiring,
    pub published: Published,
    pub left_out: Vec<LeftOut>,
    pub problems: Vec<Problem>,
}

impl Loaded {
    pub fn read(reader: &mut Reader, launch: &Launch, viewpoint: Viewpoint) -> Result<Self, Error> {
        let site = Site::locate(&mut reader.files, launch, viewpoint)?;
        if viewpoint == Viewpoint::Team {
            reader.files.confine_to(&site.root.real);
        }
        let settings = Settings::read(&mut reader.files, &site);
        let instructions = Pass::new(reader, &site, &settings).at_launch();
        let shared_site = site.shared();
        let shared_settings = Settings::read(&mut reader.files, &shared_site);
        let plugins = Plugins::read(&mut reader.files, &site, &settings);
        let agents = agents::read(reader, &site, &settings, &plugins);
        let lead = Lead::find(&mut reader.files, &settings, &plugins, &agents);
        let lead_model = lead.as_ref().and_then(|lead| agents[lead.position?].model());
        let managed_instructions = settings.managed_instructions().map(|text| {
            (text.file().clone(), text.place(), Line::new(&mut reader.files, text.value.trim().to_owned()))
        });
        let memory_path = memory::path(&site, &settings);
        let skills = Skills::read(reader, &site, &settings, &plugins);
        let published = Published::read(reader, &site, &site.dir);
        let sources = Sources {
            site: &site,
            settings: &settings,
            plugins: &plugins,
            published: &published,
            skills: &skills,
            agents: &agents,
        };
        let wiring = Wiring::read(&mut reader.files, &sources);
        let shared = Pass::new(reader, &shared_site, &shared_settings).at_launch();
        if viewpoint == Viewpoint::Team {
            let mut uncommitted = Uncommitted::of(&site);
            let Reader { files, problems, .. } = reader;
            problems
                .retain(|it| it.fault != Fault::DeadLink || !uncommitted.covers_or_leads_there(files, &it.file.path));
        }
        Ok(Self {
            wiring,
            shared,
            claude: reader.claude(),
            models: models::setup(&settings, reader.claude(), lead_model),
            shared_description_cap: shared_settings.description_cap(reader.claude()),
            switches: Switches::of(&settings),
            memory: memory_path.as_deref().and_then(|path| Memory::read(reader, path)),
            style: Style::read(reader, &site, &settings, &plugins),
            servers: servers::read(&mut reader.files, &site, &settings, &plugins),
            problems: std::mem::take(&mut reader.problems),
            left_out: std::mem::take(&mut reader.left_out),
            skills,
            published,
            plugins,
            agents,
            lead,
            managed_instructions,
            memory_path,
            instructions,
            settings,
            site,
        })
    }

    /// Whether anything comes from the folder or above it, rather than only from the user.
    pub fn is_configured(&self) -> bool {
        let instructions = self.instructions.files.iter().map(|file| file.scope);
        let instructions = instructions.chain(self.instructions.skipped.iter().map(|file| file.scope));
        let skills = self.skills.all.iter().map(|skill| skill.scope);
        let agents = self.agents.iter().map(|agent| agent.scope);
        let mut scopes =
            instructions.chain(skills).chain(agents).chain(self.problems.iter().map(|problem| problem.scope));
        self.site.has_claude_dir
            || self.site.has_mcp_file
            || self.published.exists
            || self.memory.is_some()
            || scopes.any(|scope| matches!(scope, Scope::Project | Scope::Local | Scope::Ancestor))
    }

    /// What keeps the listing of skills from the session itself.
    pub fn hidden_skill_listing(&self) -> Option<&Switch> {
        self.switches.skill_listing.as_ref().or_else(|| self.lead.as_ref()?.skill_listing.as_ref())
    }

    /// The names of the plugins that the settings enable, and of which no file is here to say what they hold.
    pub fn unread_plugins(&self) -> Vec<&str> {
        let is_read =
            |id: &str| self.plugins.enabled.iter().any(|plugin| plugin.name.id == id && plugin.root.is_some());
        let is_own = |name: &str| self.published.plugins.iter().any(|own| own.plugin.name.prefix == name);
        let unread =
            self.settings.enabled_plugins().into_iter().filter(|(id, _)| !is_read(id) && !id.ends_with("@builtin"));
        unread.filter_map(|(id, _)| id.split('@').next()).filter(|name| !is_own(name)).collect()
    }

    /// The names of those that some agent starts with. It would lose one that left the listing.
    pub fn preloaded_skills(&self) -> FxHashSet<&str> {
        let agents = self.agents.iter().filter(|agent| agent.is_loaded());
        agents.flat_map(|agent| self.skills.preloaded_by(agent)).map(|skill| &*skill.name).collect()
    }

    /// Those that run in a session, with where they come from.
    pub fn hooks(&self) -> impl Iterator<Item = (&Hook, Scope, Option<&PluginName>)> {
        let of_settings = self.settings.hooks().map(|(hook, scope)| (hook, scope, None));
        let of_plugins = self
            .plugins
            .loaded()
            .flat_map(|plugin| plugin.parts.hooks.iter().map(|hook| (hook, Scope::Plugin, Some(&*plugin.name))));
        let are_off = self.settings.flag("disableAllHooks", true).is_some();
        of_settings.chain(of_plugins).filter(move |(_, scope, _)| !are_off || *scope == Scope::Managed)
    }

    pub fn wiring_counts(&self) -> usage::Wiring {
        usage::Wiring {
            mcp_servers: self.servers.iter().filter(|server| server.is_on).count(),
            hooks: self.hooks().count(),
        }
    }

    /// The repository root, or the launch directory outside git.
    pub fn root(&self) -> &Utf8Path {
        &self.site.root.real
    }
}
