//! Plugins: what each holds, and why Claude Code drops one whole.

use std::sync::Arc;

use camino::Utf8PathBuf;
use ctxc_proto::entry::Scope;

use super::hook::Hooks;
use super::owner::PluginName;
use super::place::{Place, PlacedText};
use super::refusal::{Refusal, RefusalCause};
use super::server::Servers;
use crate::fs::Found;

#[derive(Default)]
pub struct Plugins {
    /// The plugins that are switched on, whether or not they load.
    pub enabled: Vec<Plugin>,
    pub switched_off: Vec<SwitchedOffPlugin>,
    /// The folder where Claude Code keeps what it installs.
    pub dir: Option<Found>,
}

/// A folder in `skills/` that is a plugin, and is switched off.
pub struct SwitchedOffPlugin {
    pub real_root: Utf8PathBuf,
    /// `None` when the plugin's own manifest says that it is off by default.
    pub switch: Option<Place>,
}

pub struct Plugin {
    pub name: Arc<PluginName>,
    pub version: Option<String>,
    /// `None` when the plugin's files can't be found.
    pub root: Option<Found>,
    /// The parts are read even for a dropped plugin, to say what is lost.
    pub parts: PluginParts,
    pub dependencies: Vec<Dependency>,
    pub(crate) is_on_by_default: bool,
    /// The plugin's status: `None` if it loads.
    pub dropped: Option<Dropped>,
}

#[derive(Clone)]
pub struct Dropped {
    pub cause: DropCause,
    /// What to edit to make the plugin load.
    pub place: Place,
}

#[derive(Clone)]
pub enum DropCause {
    /// Claude Code refuses the plugin's manifest, its hooks, its marketplace or its entry there.
    Refused(RefusalCause),
    /// Holds the scope of the settings that enable the plugin.
    NotInstalled(Scope),
    Delisted,
    /// The marketplace has a name that is kept for Anthropic's, and came from elsewhere.
    ReservedName,
    /// The marketplace's entry names a folder that isn't there.
    NoFolder,
    /// An entry that isn't `strict` lists components, and there is a manifest too.
    TwoDefinitions,
    /// Holds the missing dependency, with its range of versions.
    Needs(String),
    Untrusted,
    /// Holds the id of the plugin that has the name.
    NameTaken(String),
}

pub struct Dependency {
    pub name: String,
    /// `None` for the marketplace of the plugin that has the dependency.
    pub marketplace: Option<String>,
    /// A range of versions, as npm writes them.
    pub range: Option<String>,
    pub place: Place,
}

#[derive(Default)]
pub struct PluginParts {
    /// Whether some part can be of use with no trace in a transcript.
    pub has_traceless: bool,
    /// Each is a skill's folder, or a folder of skills' folders.
    pub skills: Vec<Found>,
    pub commands: Vec<Found>,
    pub named_commands: Vec<ManifestCommand>,
    pub agents: Vec<Found>,
    pub styles: Vec<Found>,
    pub workflows: Vec<Found>,
    /// The hooks as the plugin defines them. `LoadedWiring` has their status under the settings.
    pub hooks: Hooks,
    /// The servers as the plugin defines them. `LoadedWiring` has their status under the settings.
    pub servers: Servers,
    /// The name of the agent that the plugin makes the session run as.
    pub agent: Option<PlacedText>,
    pub dead_paths: Vec<DeadPath>,
    pub replaced_dirs: Vec<ReplacedDir>,
}

/// A command that `commands` defines in its object form.
pub struct ManifestCommand {
    pub name: String,
    pub description: Option<String>,
    /// The command's `source`, or else the file that holds its `content`.
    pub file: Found,
    pub content: Option<String>,
}

/// A path in a manifest or a marketplace's entry that gives nothing.
pub struct DeadPath {
    pub path: Utf8PathBuf,
    pub place: Place,
    /// Whether the path leads to a file, though `skills` takes only folders.
    pub is_file: bool,
}

/// A usual folder, such as `agents/`, that the manifest's own paths take the place of.
#[derive(Clone)]
pub struct ReplacedDir {
    pub dir: Found,
    /// The manifest's key that replaces the folder.
    pub by: Place,
}

impl Plugins {
    pub fn loaded(&self) -> impl Iterator<Item = &Plugin> {
        self.enabled.iter().filter(|plugin| plugin.dropped.is_none())
    }

    pub fn dropped(&self) -> impl Iterator<Item = (&Plugin, &Dropped)> {
        self.enabled.iter().filter_map(|plugin| Some((plugin, plugin.dropped.as_ref()?)))
    }
}

impl Plugin {
    pub fn without_files(id: &str, dropped: Dropped) -> Self {
        let prefix = id.split('@').next().unwrap_or(id).to_owned();
        Self {
            name: Arc::new(PluginName { id: id.to_owned(), prefix }),
            version: None,
            root: None,
            parts: PluginParts::default(),
            dependencies: Vec::new(),
            is_on_by_default: true,
            dropped: Some(dropped),
        }
    }
}

impl From<Refusal> for Dropped {
    fn from(Refusal { place, cause }: Refusal) -> Self {
        Self { cause: DropCause::Refused(cause), place }
    }
}

impl Dependency {
    /// Returns the status of a plugin for which this dependency is missing.
    pub fn unmet(&self) -> Dropped {
        let wanted = match &self.range {
            Some(range) => format!("{} {range}", self.name),
            None => self.name.clone(),
        };
        Dropped { cause: DropCause::Needs(wanted), place: self.place.clone() }
    }
}

impl PluginParts {
    /// Returns every file and folder that a skill, command, agent, style or workflow is taken from.
    pub fn places(&self) -> impl Iterator<Item = &Found> {
        let lists = [&self.skills, &self.commands, &self.agents, &self.styles, &self.workflows];
        lists.into_iter().flatten().chain(self.named_commands.iter().map(|command| &command.file))
    }
}
