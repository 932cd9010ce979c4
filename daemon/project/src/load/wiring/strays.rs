//! Files that look like Claude Code's configuration, but that it never reads.

use camino::Utf8PathBuf;
use ctxc_common::project::{CLAUDE_DIR, MCP_FILE};
use ctxc_syntax::json::Node;

use super::servers::SERVERS_KEY;
use crate::documents::json::OnlyKeys;
use crate::documents::{Files, PlainText};
use crate::fs::Found;
use crate::load::place::Place;
use crate::load::plugins::Plugin;
use crate::load::refusal::JsonFile;
use crate::load::site::Site;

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
const OF_USER: [&str; 4] = ["hooks.json", "mcp.json", ".mcp.json", "settings.jsonc"];
const IN_PLUGIN: [&str; 3] = ["hooks.json", ".claude-plugin/hooks.json", ".claude-plugin/.mcp.json"];

#[derive(Clone)]
pub struct Stray {
    pub place: Place,
    pub holds: Holds,
    /// The file that would be read.
    pub belongs_in: &'static str,
    /// The real path of the folder that both names start from.
    pub base: Utf8PathBuf,
}

#[derive(Clone, PartialEq)]
pub enum Holds {
    /// By event.
    Hooks(Vec<String>),
    Servers(Vec<String>),
    Settings,
    IgnorePatterns,
}

pub(super) fn of_project(files: &mut Files, site: &Site) -> Vec<Stray> {
    let (dir, mut strays) = (&site.dir, Vec::new());
    if site.is_home(dir) {
        return strays;
    }
    // Beside the real ones, these two are more likely another program's.
    let undotted = [("mcp.json", MCP_FILE), ("settings.json", ".claude/settings.json")].into_iter();
    let has_claude_dir = files.dir_in(dir, CLAUDE_DIR).is_some();
    let undotted: Vec<_> = undotted
        .filter(|(name, real)| (has_claude_dir || *name == "mcp.json") && files.find_in(dir, real).is_err())
        .collect();
    for name in IN_PROJECT.into_iter().chain(undotted.into_iter().map(|(name, _)| name)) {
        strays.extend(read(files, dir, name, [".claude/settings.json", MCP_FILE]));
    }
    let patterns = files.document_in::<PlainText>(dir, IGNORE_FILE);
    if patterns.is_some_and(|text| text.0.lines().any(|line| !line.trim().is_empty() && !line.starts_with('#'))) {
        let place = Place::start_of(&dir.path.join(IGNORE_FILE));
        strays.push(Stray {
            place,
            holds: Holds::IgnorePatterns,
            belongs_in: ".claude/settings.json",
            base: dir.real.clone(),
        });
    }
    strays
}

pub(super) fn of_user(files: &mut Files, site: &Site) -> Vec<Stray> {
    let Some(config) = &site.config else { return Vec::new() };
    let mut strays: Vec<_> =
        OF_USER.iter().filter_map(|name| read(files, config, name, ["settings.json", "~/.claude.json"])).collect();
    // For a launch in the home folder, it is that folder's own.
    if !site.is_home(&site.dir)
        && !site.is_home(&site.root)
        && let Some(Ok(file)) = JsonFile::<OnlyKeys>::read(files, config, "settings.local.json")
        && file.json.get(&[]).is_some_and(has_more_than_approvals)
    {
        strays.push(Stray {
            place: Place::start_of(file.path()),
            holds: Holds::Settings,
            belongs_in: "settings.json",
            base: config.real.clone(),
        });
    }
    strays
}

/// Claude Code itself writes what the user has allowed in a session that started at home.
fn has_more_than_approvals(settings: &Node) -> bool {
    settings.entries().into_iter().filter(|(_, value)| value.has_content()).any(|(key, value)| match key {
        "permissions" => ["deny", "ask"].iter().any(|list| value.get(list).is_some_and(Node::has_content)),
        _ => !key.starts_with('$') && !key.ends_with("Servers"),
    })
}

pub(super) fn of_plugin(files: &mut Files, plugin: &Plugin) -> Vec<Stray> {
    let Some(root) = &plugin.root else { return Vec::new() };
    let strays = IN_PLUGIN.iter().filter_map(|name| read(files, root, name, ["hooks/hooks.json", MCP_FILE]));
    // Beside hooks that work, a `hooks.json` is more likely for another program.
    strays.filter(|stray| !matches!(stray.holds, Holds::Hooks(_)) || plugin.parts.hooks.is_empty()).collect()
}

fn read(files: &mut Files, dir: &Found, name: &str, [for_settings, for_servers]: [&'static str; 2]) -> Option<Stray> {
    let stray = |holds, belongs_in| {
        Some(Stray { place: Place::start_of(&dir.path.join(name)), holds, belongs_in, base: dir.real.clone() })
    };
    let file = match JsonFile::<OnlyKeys>::read(files, dir, name)? {
        Ok(file) => file,
        Err(_) if name.ends_with(".jsonc") => return stray(Holds::Settings, for_settings),
        Err(_) => return None,
    };
    let top = file.json.get(&[])?;
    let names = |node: &Node| node.entries().into_iter().map(|(name, _)| name.to_owned()).collect::<Vec<_>>();
    let has_events =
        |node: &&Node| names(node).iter().any(|name| files.parser.claude.wiring.matched_by(name).is_some());
    let filled = |node: &&Node| node.has_content();
    if let Some(servers) = top.get(SERVERS_KEY).filter(filled) {
        stray(Holds::Servers(names(servers)), for_servers)
    } else if let Some(hooks) = top.get("hooks").into_iter().chain([top]).find(has_events) {
        stray(Holds::Hooks(names(hooks)), for_settings)
    } else if name.ends_with("hooks.json")
        && name.starts_with(CLAUDE_DIR)
        && top.get("hooks").is_some_and(Node::has_content)
    {
        stray(Holds::Hooks(Vec::new()), for_settings)
    } else if name.ends_with(".jsonc")
        || ["allow", "deny"].iter().any(|list| file.json.get(&["permissions", list]).is_some())
    {
        stray(Holds::Settings, for_settings)
    } else {
        None
    }
}
