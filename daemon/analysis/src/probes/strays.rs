//! Files that look like Claude Code's configuration, but that it never reads.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::project::{CLAUDE_DIR, MCP_FILE};
use ctxc_project::claude::wiring::KnownNames;
use ctxc_project::documents::json::OnlyKeys;
use ctxc_project::documents::{Files, PlainText};
use ctxc_project::fs::Found;
use ctxc_project::load::Loaded;
use ctxc_project::load::json_file::JsonFile;
use ctxc_project::load::servers::SERVERS_KEY;
use ctxc_project::load::settings::SHARED_SETTINGS;
use ctxc_project::load::site::Site;
use ctxc_project::model::place::Place;
use ctxc_project::model::plugin::Plugin;
use ctxc_syntax::json::JsonNode;

const IGNORE_FILE: &str = ".claudeignore";
const IN_PROJECT: [&str; 7] = [
    ".claude/hooks.json",
    ".claude/hooks/hooks.json",
    ".claude/mcp.json",
    ".claude/.mcp.json",
    ".claude/config.json",
    ".claude/settings.jsonc",
    ".claude.json",
];
const IN_USER_FOLDER: [&str; 4] = ["hooks.json", "mcp.json", ".mcp.json", "settings.jsonc"];
const IN_PLUGIN: [&str; 3] = ["hooks.json", ".claude-plugin/hooks.json", ".claude-plugin/.mcp.json"];

/// The files that Claude Code does read in one kind of folder.
struct ProperFiles {
    settings: &'static str,
    servers: &'static str,
}

const PROJECT_FILES: ProperFiles = ProperFiles { settings: SHARED_SETTINGS, servers: MCP_FILE };
const USER_FILES: ProperFiles = ProperFiles { settings: "settings.json", servers: "~/.claude.json" };
const PLUGIN_FILES: ProperFiles = ProperFiles { settings: "hooks/hooks.json", servers: MCP_FILE };

#[derive(Clone)]
pub(crate) struct Stray {
    pub place: Place,
    pub content: StrayContent,
    /// The file that would be read.
    pub belongs_in: &'static str,
    /// The real path of the folder that `belongs_in` starts from.
    pub base: Utf8PathBuf,
}

#[derive(Clone)]
pub(crate) enum StrayContent {
    /// Holds the names of the events.
    Hooks(Vec<String>),
    /// Holds the names of the servers.
    Servers(Vec<String>),
    Settings,
    IgnorePatterns,
}

impl Stray {
    fn new(dir: &Found, name: &str, content: StrayContent, proper: &ProperFiles) -> Self {
        let belongs_in = if matches!(content, StrayContent::Servers(_)) { proper.servers } else { proper.settings };
        Self { place: Place::start_of(&dir.path.join(name)), content, belongs_in, base: dir.real.clone() }
    }
}

pub(super) fn find(files: &mut Files, loaded: &Loaded) -> Vec<Stray> {
    let mut strays = in_project(files, &loaded.site);
    strays.extend(in_user_folder(files, &loaded.site));
    for plugin in loaded.published.loadable() {
        strays.extend(in_plugin(files, plugin));
    }
    strays.retain(|stray| {
        !loaded.published.loadable().chain(loaded.plugins.loaded()).any(|plugin| reads(plugin, &stray.place.path))
    });
    strays
}

/// A plugin's manifest can name any file, and a plugin has a `settings.json` of its own.
fn reads(plugin: &Plugin, file: &Utf8Path) -> bool {
    plugin.parts.hooks.events.iter().any(|event| event.name.place.path == file)
        || plugin.parts.servers.all.iter().any(|server| server.place.path == file)
        || plugin.root.as_ref().is_some_and(|root| root.path.join("settings.json") == file)
}

fn in_project(files: &mut Files, site: &Site) -> Vec<Stray> {
    let dir = &site.dir;
    if site.is_home(dir) {
        return Vec::new();
    }
    let mut names = IN_PROJECT.to_vec();
    // Beside the real files, these two are more likely another program's.
    if files.find_in(dir, MCP_FILE).is_err() {
        names.push("mcp.json");
    }
    if site.has_claude_dir && files.find_in(dir, SHARED_SETTINGS).is_err() {
        names.push("settings.json");
    }
    let mut strays: Vec<_> = names.into_iter().filter_map(|name| read(files, dir, name, &PROJECT_FILES)).collect();
    let patterns = files.document_in::<PlainText>(dir, IGNORE_FILE);
    if patterns.is_some_and(|text| text.0.lines().any(|line| !line.trim().is_empty() && !line.starts_with('#'))) {
        strays.push(Stray::new(dir, IGNORE_FILE, StrayContent::IgnorePatterns, &PROJECT_FILES));
    }
    strays
}

fn in_user_folder(files: &mut Files, site: &Site) -> Vec<Stray> {
    const LOCAL_SETTINGS: &str = "settings.local.json";
    let Some(config) = &site.config else { return Vec::new() };
    let mut strays: Vec<_> = IN_USER_FOLDER.iter().filter_map(|name| read(files, config, name, &USER_FILES)).collect();
    // For a launch in the home folder, the local settings are that folder's own.
    if !site.is_home(&site.dir)
        && !site.is_home(&site.root)
        && let Some(Ok(file)) = JsonFile::<OnlyKeys>::read(files, config, LOCAL_SETTINGS)
        && file.json.get(&[]).is_some_and(has_more_than_approvals)
    {
        strays.push(Stray::new(config, LOCAL_SETTINGS, StrayContent::Settings, &USER_FILES));
    }
    strays
}

/// Claude Code itself writes what the user has allowed in a session that started at home.
fn has_more_than_approvals(settings: &JsonNode) -> bool {
    settings.entries().into_iter().filter(|(_, value)| value.has_content()).any(|(key, value)| match key {
        "permissions" => ["deny", "ask"].iter().any(|list| value.get(list).is_some_and(JsonNode::has_content)),
        _ => !key.starts_with('$') && !key.ends_with("Servers"),
    })
}

fn in_plugin(files: &mut Files, plugin: &Plugin) -> Vec<Stray> {
    let Some(root) = &plugin.root else { return Vec::new() };
    let mut strays: Vec<_> = IN_PLUGIN.iter().filter_map(|name| read(files, root, name, &PLUGIN_FILES)).collect();
    // Beside hooks that are read, a `hooks.json` is more likely for another program.
    if plugin.parts.hooks.all().next().is_some() {
        strays.retain(|stray| !matches!(stray.content, StrayContent::Hooks(_)));
    }
    strays
}

fn read(files: &mut Files, dir: &Found, name: &str, proper: &ProperFiles) -> Option<Stray> {
    let content = match JsonFile::<OnlyKeys>::read(files, dir, name)? {
        Ok(file) => content(name, file.json.get(&[])?, &files.parser.claude.names)?,
        Err(_) if name.ends_with(".jsonc") => StrayContent::Settings,
        Err(_) => return None,
    };
    Some(Stray::new(dir, name, content, proper))
}

/// Returns `None` for a file that may as well be another program's.
fn content(name: &str, top: &JsonNode, known: &KnownNames) -> Option<StrayContent> {
    if let Some(servers) = top.get(SERVERS_KEY)
        && servers.has_content()
    {
        return Some(StrayContent::Servers(keys(servers)));
    }
    for events in top.get("hooks").into_iter().chain([top]).map(keys) {
        if events.iter().any(|event| known.matched_by(event).is_some()) {
            return Some(StrayContent::Hooks(events));
        }
    }
    let is_named_for_hooks = name.starts_with(CLAUDE_DIR) && name.ends_with("hooks.json");
    if is_named_for_hooks && top.get("hooks").is_some_and(JsonNode::has_content) {
        return Some(StrayContent::Hooks(Vec::new()));
    }
    let has_rules = top.get("permissions").is_some_and(|lists| lists.get("allow").or(lists.get("deny")).is_some());
    if name.ends_with(".jsonc") || has_rules { Some(StrayContent::Settings) } else { None }
}

fn keys(object: &JsonNode) -> Vec<String> {
    object.entries().into_iter().map(|(key, _)| key.to_owned()).collect()
}
