//! Agents, and the line that announces each.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_common::text::Text;
use ctxc_proto::context::{Kind, Scope};
use ctxc_syntax::frontmatter::State;
use ctxc_syntax::json::shape::Misfit;
use rustc_hash::{FxHashMap, FxHashSet};

use super::denials;
use super::memory::AgentMemory;
use super::place::Place;
use super::plugins::{Plugin, PluginName, Plugins};
use super::settings::Settings;
use super::site::Site;
use super::walk::{LeftOut, Reader};
use crate::claude::{ClaudeCode, hook_shape};
use crate::documents::agent::AgentFile;
use crate::fs::Found;
use crate::window::listing::Line;
use crate::window::reason;

pub const AGENT_FILE: &str = "AGENT.md";
/// Folders whose files without frontmatter are material for agents rather than agents.
const MATERIAL_DIRS: [&str; 7] = ["docs", "examples", "helpers", "reference", "references", "shared", "templates"];

pub struct Agent {
    /// Its `name`, or else what its file is called.
    pub name: String,
    pub scope: Scope,
    pub plugin: Option<Arc<PluginName>>,
    pub file: Found,
    pub doc: Arc<AgentFile>,
    pub standing: Standing,
    /// Only an agent that is `Listed` sends it.
    pub line: Line,
    pub memory: Option<AgentMemory>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Standing {
    Listed,
    DeniedAt(Place),
    ShadowedBy(Utf8PathBuf),
    Invalid(Defect),
}

/// Why Claude Code skips the file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Defect {
    NoFrontmatter,
    UnreadableFrontmatter,
    NoName,
    BadName,
    NoDescription,
    BadHooks,
    /// Only older versions fail on its frontmatter.
    Misread,
}

impl Agent {
    pub fn is_valid(&self) -> bool {
        !matches!(self.standing, Standing::Invalid(_))
    }

    pub fn is_loaded(&self) -> bool {
        self.standing == Standing::Listed
    }

    /// Without its plugin's.
    pub fn own_name(&self) -> &str {
        self.name.rsplit(':').next().filter(|_| self.plugin.is_some()).unwrap_or(&self.name)
    }

    /// Whether it is in a plugin of the project's own, which people install without that other one.
    pub fn is_published_apart_from(&self, other: Option<&PluginName>) -> bool {
        self.scope == Scope::Project && self.plugin.as_deref().zip(other).is_some_and(|(own, other)| own.id != other.id)
    }

    pub fn description(&self) -> &str {
        self.doc.text_field("description").unwrap_or_default()
    }

    pub fn model(&self) -> Option<&str> {
        self.doc.markdown.frontmatter.scalar("model")
    }
}

/// The folder's name for an `AGENT.md`, or else the file's.
pub fn stem(path: &Utf8Path) -> &str {
    let named = if path.file_name() == Some(AGENT_FILE) {
        path.parent().and_then(Utf8Path::file_name)
    } else {
        path.file_stem()
    };
    named.unwrap_or_default()
}

pub(super) fn read(reader: &mut Reader, site: &Site, settings: &Settings, plugins: &Plugins) -> Vec<Agent> {
    note_left_out(reader, site, plugins);
    let mut groups = Vec::new();
    for (dir, scope) in site.component_dirs(reader, "agents", Kind::Agent) {
        groups.push(read_dir(reader, &dir, scope, None));
    }
    groups.extend(plugins.loaded().map(|plugin| of_plugin(reader, plugin, Scope::Plugin)));
    let mut agents = settle_names(groups);
    for agent in agents.iter_mut().filter(|agent| agent.is_loaded()) {
        agent.memory = AgentMemory::read(reader, site, settings, agent);
    }
    let denied = denials::of_agents(settings);
    for agent in agents.iter_mut().filter(|agent| agent.is_loaded()) {
        if let Some(denial) = denied.get(&*agent.name) {
            agent.standing = Standing::DeniedAt(denial.clone());
        }
    }
    agents
}

pub(super) fn of_plugin(reader: &mut Reader, plugin: &Plugin, scope: Scope) -> Vec<Agent> {
    plugin.parts.agents.iter().flat_map(|place| read_dir(reader, place, scope, Some(&plugin.name))).collect()
}

/// Those above the repository, and those of dropped plugins.
fn note_left_out(reader: &mut Reader, site: &Site, plugins: &Plugins) {
    let leave_out = |reader: &mut Reader, agents: Vec<Agent>, reason: Text, setting: Option<&Place>| {
        for Agent { name, scope, plugin, file, .. } in agents {
            let (reason, setting) = (reason.clone(), setting.cloned());
            reader.left_out.push(LeftOut { file, role: (Kind::Agent, scope), name, plugin, reason, setting });
        }
    };
    for dir in site.component_dirs_above(&mut reader.files, "agents") {
        let agents = read_dir(reader, &dir, Scope::Ancestor, None);
        leave_out(reader, agents, reason::above_repository(), None);
    }
    for (plugin, dropped) in plugins.dropped() {
        let agents = of_plugin(reader, plugin, Scope::Plugin);
        leave_out(reader, agents, reason::plugin_dropped(dropped.describe()), Some(&dropped.place));
    }
}

/// By its whole name, or else by that without its plugin's.
pub fn position_of(agents: &[Agent], name: &str) -> Option<usize> {
    let can_run = |agent: &Agent| matches!(agent.standing, Standing::Listed | Standing::DeniedAt(_));
    let by_name = agents.iter().position(|agent| can_run(agent) && agent.name == name);
    by_name.or_else(|| agents.iter().position(|agent| can_run(agent) && agent.own_name() == name))
}

/// An earlier folder wins a name. Within one, Claude Code follows directory order; the last in
/// name order stands in for that here.
pub fn settle_names(groups: Vec<Vec<Agent>>) -> Vec<Agent> {
    let mut holders = FxHashMap::<String, Utf8PathBuf>::default();
    let mut real_paths = FxHashSet::default();
    let mut all = Vec::new();
    for mut group in groups {
        group.retain(|agent| real_paths.insert(agent.file.real.as_str().to_owned()));
        for agent in group.iter_mut().rev().filter(|agent| agent.is_valid()) {
            match holders.get(&agent.name) {
                Some(holder) => agent.standing = Standing::ShadowedBy(holder.clone()),
                None => _ = holders.insert(agent.name.clone(), agent.file.path.clone()),
            }
        }
        all.append(&mut group);
    }
    all
}

pub fn read_dir(reader: &mut Reader, top: &Found, scope: Scope, plugin: Option<&Arc<PluginName>>) -> Vec<Agent> {
    let role = (Kind::Agent, scope);
    let files = reader.markdown_below(top, role);
    reader.files.preload::<AgentFile>(&files);
    let agent_dirs: FxHashSet<_> = files
        .iter()
        .filter(|file| file.path.file_name() == Some(AGENT_FILE))
        .filter_map(|file| file.path.parent())
        .collect();
    let mut agents = Vec::new();
    for file in &files {
        let Some(doc) = reader.document::<AgentFile>(file, role) else { continue };
        let folders: Vec<_> =
            file.path.parent().and_then(|dir| dir.strip_prefix(&top.path).ok()).into_iter().flatten().collect();
        let defect = if plugin.is_some() { None } else { defect(&doc, reader.claude()) };
        if defect.is_some() && is_document(&file.path, &doc, &folders, &agent_dirs) {
            continue;
        }
        let own_name = doc.text_field("name").unwrap_or(stem(&file.path));
        let (name, fallback) = match plugin {
            Some(plugin) => (
                [&[&*plugin.prefix], &folders[..], &[own_name]].concat().join(":"),
                format!("Agent from {} plugin", plugin.prefix),
            ),
            None => (own_name.to_owned(), String::new()),
        };
        let description = doc.text_field("description").unwrap_or(&fallback);
        let description =
            if plugin.is_some() { without_tags(description.trim()) } else { description.replace("\\n", "\n") };
        let line = Line::new(&mut reader.files, format!("- {name}: {description} (Tools: {})", tools_label(&doc)));
        agents.push(Agent {
            name,
            scope,
            plugin: plugin.cloned(),
            file: file.clone(),
            doc,
            standing: defect.map_or(Standing::Listed, Standing::Invalid),
            line,
            memory: None,
        });
    }
    agents
}

fn defect(doc: &AgentFile, claude: &ClaudeCode) -> Option<Defect> {
    match (doc.markdown.frontmatter.state, doc.text_field("name"), doc.text_field("description")) {
        (State::Absent, ..) => Some(Defect::NoFrontmatter),
        _ if !doc.markdown.frontmatter.is_readable() => Some(Defect::UnreadableFrontmatter),
        _ if claude.misreads(&doc.markdown.frontmatter) => Some(Defect::Misread),
        (_, None, _) => Some(Defect::NoName),
        (_, Some(name), _) if name.contains(':') || name.starts_with('-') => Some(Defect::BadName),
        (_, _, None) => Some(Defect::NoDescription),
        _ if claude.bad_hooks_drop_agents && bad_hook(doc).is_some() => Some(Defect::BadHooks),
        _ => None,
    }
}

pub fn bad_hook(doc: &AgentFile) -> Option<Misfit> {
    hook_shape::misfit_of_agent(doc.markdown.frontmatter.get("hooks")?.to_json())
}

/// Whether a file that isn't a valid agent was never meant to be one.
fn is_document(path: &Utf8Path, doc: &AgentFile, folders: &[&str], agent_dirs: &FxHashSet<&Utf8Path>) -> bool {
    let name = path.file_stem().unwrap_or_default().to_ascii_lowercase();
    let is_index =
        name.starts_with("readme") || name.ends_with("index") || matches!(&*name, "claude" | "agents" | "changelog");
    let is_beside_agent = path.file_name() != Some(AGENT_FILE) && path.ancestors().any(|dir| agent_dirs.contains(dir));
    let is_material =
        name.starts_with('_') || folders.iter().any(|folder| folder.starts_with('_') || MATERIAL_DIRS.contains(folder));
    is_index || is_beside_agent || (is_material && doc.markdown.frontmatter.key("name").is_none())
}

/// In a plugin's text, Claude Code disarms every tag but those of well-formed examples.
fn without_tags(text: &str) -> String {
    let is_balanced = |tag| text.matches(&format!("<{tag}>")).count() == text.matches(&format!("</{tag}>")).count();
    let keeps_examples = is_balanced("example") && is_balanced("commentary");
    let disarm = |found: &regex::Captures| match found.get(1) {
        Some(_) if keeps_examples => found[0].to_owned(),
        _ => found[0].replacen('<', "&lt;", 1),
    };
    pattern!(r"<(?:(/?(?:example|commentary)>)|\s*/?[A-Za-z])").replace_all(text, disarm).into_owned()
}

fn tools_label(doc: &AgentFile) -> String {
    match (doc.granted_tools(), doc.disallowed_tools()) {
        (Some(tools), _) if tools.is_empty() => "None".to_owned(),
        (Some(tools), _) => tools.join(", "),
        (None, disallowed) if disallowed.is_empty() => "All tools".to_owned(),
        (None, disallowed) => format!("All tools except {}", disallowed.join(", ")),
    }
}
