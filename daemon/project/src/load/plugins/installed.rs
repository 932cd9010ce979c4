//! From an id in `enabledPlugins` to the plugin's files.

use camino::Utf8Path;
use ctxc_proto::variables::PLUGINS_DIR;
use ctxc_syntax::json::Node;

use super::marketplace::{Listed, Marketplace};
use super::seeds::Seeds;
use super::{Dropped, Plugin, Plugins, Why};
use crate::claude::marketplace_name::{self, NO_MARKETPLACE};
use crate::documents::Files;
use crate::documents::json::{Json, Schema};
use crate::fs::Found;
use crate::load::Viewpoint;
use crate::load::refusal::Refusal;
use crate::load::settings::{Setting, Settings};
use crate::load::site::Site;

/// Where a marketplace was added from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// Its plugins are read where they lie, rather than from a copy.
    Local,
    Anthropic,
    Elsewhere,
}

struct InstalledSchema;

impl Schema for InstalledSchema {
    fn keeps(keys: &[&str]) -> bool {
        matches!(keys, ["plugins", _, "installPath" | "projectPath" | "version"])
    }
}

struct KnownSchema;

impl Schema for KnownSchema {
    fn keeps(keys: &[&str]) -> bool {
        matches!(keys, [_, "installLocation"] | [_, "source", "source" | "repo" | "url"])
    }
}

impl Plugins {
    pub(super) fn add_installed(&mut self, files: &mut Files, site: &Site, settings: &Settings) {
        let mut enabled = settings.enabled_plugins();
        enabled.retain(|(id, _)| id.split_once('@').is_some_and(|(_, from)| !NO_MARKETPLACE.contains(&from)));
        if enabled.is_empty() || site.viewpoint == Viewpoint::Team {
            return;
        }
        let chosen = settings.variable(PLUGINS_DIR).and_then(|dir| site.expand(dir)).map(|dir| site.dir.real.join(dir));
        let dir = chosen.or_else(|| Some(site.config_path.as_ref()?.join("plugins")));
        self.dir = dir.and_then(|dir| files.find(&dir).ok());
        let seeds = Seeds::read(files, settings);
        for (id, switch) in enabled {
            let plugin = find(files, site, self.dir.as_ref(), &seeds, id, switch);
            let not_installed = || Dropped { why: Why::NotInstalled(switch.scope()), place: switch.place() };
            self.enabled.push(plugin.unwrap_or_else(|| Plugin::without_files(id, not_installed())));
        }
    }
}

/// `None` if it isn't installed.
fn find(
    files: &mut Files,
    site: &Site,
    dir: Option<&Found>,
    seeds: &Seeds,
    id: &str,
    switch: Setting<bool>,
) -> Option<Plugin> {
    let (name, from) = id.split_once('@')?;
    let (marketplace, origin) = known_marketplace(files, dir, seeds, from).unzip();
    let is_live = origin == Some(Origin::Local);
    let usable = marketplace.as_ref().and_then(|marketplace| marketplace.as_ref().ok());
    let listed = usable.and_then(|marketplace| marketplace.plugins().find(|listed| listed.name == name));
    let in_marketplace = usable.zip(listed.as_ref().filter(|listed| is_live && listed.entry.is_some()));
    let (root, version) = match in_marketplace.and_then(|(marketplace, listed)| marketplace.folder_of(files, listed)) {
        Some(Ok(root)) => (root, None),
        Some(Err(place)) => return Some(Plugin::without_files(id, Dropped { why: Why::NoFolder, place })),
        None => {
            let installed = dir.and_then(|dir| installation(files, site, dir, id));
            copy(files, seeds, installed, from, name, listed.as_ref())?
        }
    };
    let mut plugin = Plugin::read(files, root, |_| id.to_owned(), listed.as_ref());
    plugin.version = plugin.version.or(version);
    if marketplace_name::is_reserved(from) && origin.is_some_and(|origin| origin != Origin::Anthropic) {
        plugin.dropped = Some(Dropped { why: Why::ReservedName, place: switch.place() });
    } else if let Some(Err(refusal)) = &marketplace {
        plugin.dropped = Some(refusal.clone().into());
    } else if listed.is_none() {
        plugin.dropped = Some(Dropped { why: Why::Delisted, place: switch.place() });
    }
    Some(plugin)
}

/// Claude Code copies what a seed knows of a marketplace into the user's own list.
fn known_marketplace(
    files: &mut Files,
    dir: Option<&Found>,
    seeds: &Seeds,
    name: &str,
) -> Option<(Result<Marketplace, Refusal>, Origin)> {
    let mut lists = dir
        .into_iter()
        .chain(&seeds.0)
        .filter_map(|dir| files.document_in::<Json<KnownSchema>>(dir, "known_marketplaces.json"));
    let known = lists.find(|known| known.get(&[name]).is_some())?;
    let location =
        seeds.marketplace(files, name).or_else(|| absolute(files, known.get(&[name, "installLocation"])?))?;
    let source = |key| known.get(&[name, "source", key]).and_then(Node::as_str).unwrap_or_default();
    let origin = match source("source") {
        "directory" | "file" => Origin::Local,
        "github" if marketplace_name::is_anthropics(source("repo")) => Origin::Anthropic,
        "git" if marketplace_name::is_anthropics(source("url")) => Origin::Anthropic,
        _ => Origin::Elsewhere,
    };
    let marketplace = Marketplace::read(files, &location)?.and_then(|read| read.refusal().map_or(Ok(read), Err));
    Some((marketplace, origin))
}

/// What `installed_plugins.json` says of a plugin.
struct Installation {
    /// `None` if it isn't there. For a seeded plugin, it is never made.
    folder: Option<Found>,
    version: Option<String>,
}

/// The user's own copy, or else a seed's, with its version.
fn copy(
    files: &mut Files,
    seeds: &Seeds,
    installed: Option<Installation>,
    marketplace: &str,
    name: &str,
    listed: Option<&Listed>,
) -> Option<(Found, Option<String>)> {
    let entry = listed.and_then(|listed| listed.entry);
    let Some(Installation { folder, version }) = installed else {
        let version = entry.and_then(|entry| entry.get("version")?.as_str());
        return Some((seeds.plugin(files, marketplace, name, version)?, version.map(str::to_owned)));
    };
    let is_filled =
        folder.as_ref().is_some_and(|folder| seeds.0.is_empty() || files.list(folder).is_ok_and(|it| !it.is_empty()));
    // One from a repository of its own is fetched again instead.
    let lies_in_marketplace = entry.is_some_and(|entry| entry.get("source").and_then(Node::as_str).is_some());
    let seeded = if is_filled || !lies_in_marketplace {
        None
    } else {
        seeds.plugin(files, marketplace, name, version.as_deref())
    };
    Some((seeded.or(folder)?, version))
}

/// The first that is for this project.
fn installation(files: &mut Files, site: &Site, dir: &Found, id: &str) -> Option<Installation> {
    let installed = files.document_in::<Json<InstalledSchema>>(dir, super::INSTALLED_FILE)?;
    let applies = |install: &&Node| {
        let project = install.get("projectPath").and_then(Node::as_str).map(Utf8Path::new);
        project.is_none_or(|project| [&*site.dir.real, &site.root.real, site.project_key()].contains(&project))
    };
    let install = installed.get(&["plugins", id])?.one_or_many().iter().find(applies)?;
    let version = install.get("version").and_then(Node::as_str).filter(|version| *version != "unknown");
    Some(Installation {
        folder: install.get("installPath").and_then(|path| absolute(files, path)),
        version: version.map(str::to_owned),
    })
}

fn absolute(files: &mut Files, path: &Node) -> Option<Found> {
    files.find(Some(Utf8Path::new(path.as_str()?)).filter(|path| path.is_absolute())?).ok()
}
