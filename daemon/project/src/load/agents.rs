//! Finds the agents, and writes the line that announces each.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_proto::entry::{Kind, Scope};
use ctxc_syntax::frontmatter::{self, FrontmatterState};
use ctxc_syntax::json::shape::BadValue;
use regex::Captures;
use rustc_hash::{FxHashMap, FxHashSet};

use super::reader::Reader;
use super::settings::Settings;
use super::site::Site;
use super::{denials, memory};
use crate::claude::{ClaudeCode, hook_shape};
use crate::documents::agent::AgentFile;
use crate::fs::Found;
use crate::model::agent::{AGENT_FILE, Agent, AgentStatus, Defect, stem};
use crate::model::left_out::{LeftOut, Omission};
use crate::model::line::SentLine;
use crate::model::owner::PluginName;
use crate::model::plugin::{Plugin, Plugins};

/// Folders whose files without frontmatter are material for agents rather than agents.
const MATERIAL_DIRS: [&str; 7] = ["docs", "examples", "helpers", "reference", "references", "shared", "templates"];

pub(super) fn read(reader: &mut Reader, site: &Site, settings: &Settings, plugins: &Plugins) -> Vec<Agent> {
    note_left_out(reader, site, plugins);
    let mut groups = Vec::new();
    for (dir, scope) in site.component_dirs(reader, "agents", Kind::Agent) {
        groups.push(read_dir(reader, &dir, scope, None));
    }
    groups.extend(plugins.loaded().map(|plugin| read_plugin(reader, plugin, Scope::Plugin)));
    let mut agents = settle_names(groups);
    let denied = denials::denied_agents(settings);
    for agent in agents.iter_mut().filter(|agent| agent.is_loaded()) {
        agent.memory = memory::read_for_agent(reader, site, settings, agent);
        if let Some(denial) = denied.get(&*agent.name) {
            agent.status = AgentStatus::DeniedAt(denial.clone());
        }
    }
    agents
}

pub(super) fn read_plugin(reader: &mut Reader, plugin: &Plugin, scope: Scope) -> Vec<Agent> {
    plugin.parts.agents.iter().flat_map(|place| read_dir(reader, place, scope, Some(&plugin.name))).collect()
}

/// Notes the agents above the repository, and those of dropped plugins.
fn note_left_out(reader: &mut Reader, site: &Site, plugins: &Plugins) {
    for dir in site.component_dirs_above(&mut reader.files, "agents") {
        let agents = read_dir(reader, &dir, Scope::Ancestor, None);
        leave_out(reader, agents, &Omission::AboveRepository);
    }
    for (plugin, dropped) in plugins.dropped() {
        let agents = read_plugin(reader, plugin, Scope::Plugin);
        leave_out(reader, agents, &Omission::PluginDropped(dropped.clone()));
    }
}

fn leave_out(reader: &mut Reader, agents: Vec<Agent>, omission: &Omission) {
    for Agent { name, scope, plugin, file, .. } in agents {
        reader.left_out.push(LeftOut { file, kind: Kind::Agent, scope, name, plugin, omission: omission.clone() });
    }
}

/// Joins the agents of several folders, and marks those that lose their name to another.
///
/// An earlier folder wins a name. Within one, Claude Code follows the directory's order; the last in
/// name order stands in for that here.
pub fn settle_names(groups: Vec<Vec<Agent>>) -> Vec<Agent> {
    let mut holders = FxHashMap::<String, Utf8PathBuf>::default();
    let mut real_paths = FxHashSet::default();
    let mut all = Vec::new();
    for mut group in groups {
        group.retain(|agent| real_paths.insert(agent.file.real.as_str().to_owned()));
        for agent in group.iter_mut().rev().filter(|agent| agent.is_valid()) {
            match holders.get(&agent.name) {
                Some(holder) => agent.status = AgentStatus::ShadowedBy(holder.clone()),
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
        let name = match plugin {
            Some(plugin) => [&[&*plugin.prefix], &folders[..], &[own_name]].concat().join(":"),
            None => own_name.to_owned(),
        };
        let text = format!("- {name}: {} (Tools: {})", listed_description(&doc, plugin), tools_label(&doc));
        let line = SentLine::new(&mut reader.files, text);
        agents.push(Agent {
            name,
            scope,
            plugin: plugin.cloned(),
            file: file.clone(),
            doc,
            status: defect.map_or(AgentStatus::Listed, AgentStatus::Invalid),
            line,
            memory: None,
        });
    }
    agents
}

fn listed_description(doc: &AgentFile, plugin: Option<&Arc<PluginName>>) -> String {
    let description = doc.text_field("description");
    match (plugin, description) {
        (Some(_), Some(description)) => without_tags(description.trim()),
        (Some(plugin), None) => without_tags(&format!("Agent from {} plugin", plugin.prefix)),
        (None, _) => frontmatter::with_line_breaks(description.unwrap_or_default()),
    }
}

fn defect(doc: &AgentFile, claude: &ClaudeCode) -> Option<Defect> {
    let frontmatter = &doc.markdown.frontmatter;
    if matches!(frontmatter.state, FrontmatterState::Absent) {
        return Some(Defect::NoFrontmatter);
    }
    if !frontmatter.is_readable() {
        return Some(Defect::UnreadableFrontmatter);
    }
    if claude.misreads(frontmatter) {
        return Some(Defect::Misread);
    }
    let Some(name) = doc.text_field("name") else { return Some(Defect::NoName) };
    if name.contains(':') || name.starts_with('-') {
        return Some(Defect::BadName);
    }
    if doc.text_field("description").is_none() {
        return Some(Defect::NoDescription);
    }
    if claude.bad_hooks_drop_agents && bad_hook(doc).is_some() {
        return Some(Defect::BadHooks);
    }
    None
}

/// Returns the first value under `hooks` for which Claude Code skips the whole agent.
pub fn bad_hook(doc: &AgentFile) -> Option<BadValue> {
    hook_shape::frontmatter_bad_value(doc.markdown.hooks()?)
}

/// Returns whether a file that isn't a valid agent was never meant to be one.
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
    let keeps_examples = is_balanced(text, "example") && is_balanced(text, "commentary");
    let tags = pattern!(r"<(?:(/?(?:example|commentary)>)|\s*/?[A-Za-z])");
    let disarmed = tags.replace_all(text, |found: &Captures| match found.get(1) {
        Some(_) if keeps_examples => found[0].to_owned(),
        _ => found[0].replacen('<', "&lt;", 1),
    });
    disarmed.into_owned()
}

fn is_balanced(text: &str, tag: &str) -> bool {
    text.matches(&format!("<{tag}>")).count() == text.matches(&format!("</{tag}>")).count()
}

fn tools_label(doc: &AgentFile) -> String {
    match (doc.granted_tools(), doc.disallowed_tools()) {
        (Some(tools), _) if tools.is_empty() => "None".to_owned(),
        (Some(tools), _) => tools.join(", "),
        (None, disallowed) if disallowed.is_empty() => "All tools".to_owned(),
        (None, disallowed) => format!("All tools except {}", disallowed.join(", ")),
    }
}
