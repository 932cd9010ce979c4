//! From an id in `enabledPlugins` to the plugin's files.

use camino::Utf8Path;
use ctxc_proto::variables::PLUGINS_DIR;
use ctxc_syntax::json::JsonNode;

use super::INSTALLED_FILE;
use super::marketplace::{Marketplace, MarketplaceEntry};
use super::seeds::Seeds;
use crate::claude::marketplace_name::{self, NO_MARKETPLACE};
use crate::documents::Files;
use crate::documents::json::{Json, Schema};
use crate::fs::Found;
use crate::load::Viewpoint;
use crate::load::placed_node::PlacedNode;
use crate::load::settings::Settings;
use crate::load::site::Site;
use crate::model::place::Place;
use crate::model::plugin::{DropCause, Dropped, Plugin, Plugins};
use crate::model::refusal::Refusal;

/// The schema of `installed_plugins.json`.
struct InstalledSchema;

impl Schema for InstalledSchema {
    fn keeps(keys: &[&str]) -> bool {
        matches!(keys, ["plugins", _, "installPath" | "projectPath" | "version"])
    }
}

/// The schema of `known_marketplaces.json`.
struct KnownSchema;

impl Schema for KnownSchema {
    fn keeps(keys: &[&str]) -> bool {
        matches!(keys, [_, "installLocation"] | [_, "source", "source" | "repo" | "url"])
    }
}

/// A marketplace that the user has added.
struct KnownMarketplace {
    file: Result<Marketplace, Refusal>,
    origin: MarketplaceOrigin,
}

#[derive(Clone, Copy, PartialEq)]
enum MarketplaceOrigin {
    /// The marketplace is a folder on this machine. Its plugins are read where they lie, rather than from a copy.
    Local,
    Anthropic,
    Elsewhere,
}

/// What `installed_plugins.json` says of a plugin.
struct Installation {
    /// `None` if the folder isn't there. For a seeded plugin, it is never made.
    folder: Option<Found>,
    version: Option<String>,
}

/// The files of one version of a plugin.
struct PluginCopy {
    root: Found,
    version: Option<String>,
}

/// Reads the enabled plugins that come from a marketplace.
pub(super) fn read(files: &mut Files, site: &Site, settings: &Settings) -> Plugins {
    let mut enabled = settings.enabled_plugins();
    enabled.retain(|(id, _)| id.split_once('@').is_some_and(|(_, from)| !NO_MARKETPLACE.contains(&from)));
    if enabled.is_empty() || site.viewpoint == Viewpoint::Team {
        return Plugins::default();
    }
    let store = PluginStore { site, dir: plugins_dir(files, site, settings), seeds: Seeds::read(files, settings) };
    let mut plugins = Plugins::default();
    for (id, switch) in enabled {
        let place = switch.place();
        plugins.enabled.push(match store.find(files, id, &place) {
            Some(plugin) => plugin,
            None => Plugin::without_files(id, Dropped { cause: DropCause::NotInstalled(switch.scope()), place }),
        });
    }
    plugins.dir = store.dir;
    plugins
}

fn plugins_dir(files: &mut Files, site: &Site, settings: &Settings) -> Option<Found> {
    let dir = match settings.variable(PLUGINS_DIR).and_then(|dir| site.expand(dir)) {
        Some(chosen) => site.dir.real.join(chosen),
        None => site.config_path.as_ref()?.join("plugins"),
    };
    files.find(&dir).ok()
}

/// The folders that installed plugins and their marketplaces are in.
struct PluginStore<'a> {
    site: &'a Site,
    dir: Option<Found>,
    seeds: Seeds,
}

impl PluginStore<'_> {
    /// Returns `None` if the plugin isn't installed. `switch` is where the settings enable it.
    fn find(&self, files: &mut Files, id: &str, switch: &Place) -> Option<Plugin> {
        let (name, from) = id.split_once('@')?;
        let known = self.known_marketplace(files, from);
        let origin = known.as_ref().map(|known| known.origin);
        let marketplace = known.as_ref().and_then(|known| known.file.as_ref().ok());
        let entry = marketplace.and_then(|marketplace| marketplace.entries().find(|entry| entry.name == name));
        let live_folder = match (marketplace, &entry) {
            (Some(marketplace), Some(entry))
                if origin == Some(MarketplaceOrigin::Local) && entry.definition.is_some() =>
            {
                marketplace.plugin_folder(files, entry)
            }
            _ => None,
        };
        let copy = match live_folder {
            Some(Ok(root)) => PluginCopy { root, version: None },
            Some(Err(place)) => return Some(Plugin::without_files(id, Dropped { cause: DropCause::NoFolder, place })),
            None => self.copy(files, id, entry.as_ref())?,
        };
        let mut plugin = Plugin::read(files, copy.root, |_| id.to_owned(), entry.as_ref());
        plugin.version = plugin.version.or(copy.version);
        if marketplace_name::is_reserved(from) && origin.is_some_and(|origin| origin != MarketplaceOrigin::Anthropic) {
            plugin.dropped = Some(Dropped { cause: DropCause::ReservedName, place: switch.clone() });
        } else if let Some(KnownMarketplace { file: Err(refusal), .. }) = &known {
            plugin.dropped = Some(refusal.clone().into());
        } else if entry.is_none() {
            plugin.dropped = Some(Dropped { cause: DropCause::Delisted, place: switch.clone() });
        }
        Some(plugin)
    }

    /// Also looks in the seeds, since Claude Code copies what they know of a marketplace into the user's own list.
    fn known_marketplace(&self, files: &mut Files, name: &str) -> Option<KnownMarketplace> {
        let dirs = self.dir.iter().chain(&self.seeds.0);
        let mut lists = dirs.filter_map(|dir| files.document_in::<Json<KnownSchema>>(dir, "known_marketplaces.json"));
        let list = lists.find(|list| list.get(&[name]).is_some())?;
        let known = list.get(&[name])?;
        let location =
            self.seeds.marketplace(files, name).or_else(|| absolute(files, known.get("installLocation")?))?;
        let file = Marketplace::read(files, &location)?.and_then(|read| match read.refusal() {
            Some(refusal) => Err(refusal),
            None => Ok(read),
        });
        Some(KnownMarketplace { file, origin: known.get("source").map_or(MarketplaceOrigin::Elsewhere, origin) })
    }

    /// Returns the user's own copy, or else a seed's.
    fn copy(&self, files: &mut Files, id: &str, entry: Option<&MarketplaceEntry>) -> Option<PluginCopy> {
        let (name, marketplace) = id.split_once('@')?;
        let entry = entry.and_then(|entry| entry.definition);
        let Some(Installation { folder, version }) = self.installation(files, id) else {
            let version = entry_text(entry, "version");
            let root = self.seeds.plugin(files, marketplace, name, version)?;
            return Some(PluginCopy { root, version: version.map(str::to_owned) });
        };
        let is_filled = folder.as_ref().is_some_and(|folder| {
            self.seeds.0.is_empty() || files.list(folder).is_ok_and(|entries| !entries.is_empty())
        });
        // A plugin from a repository of its own is fetched again, rather than taken from a seed.
        let lies_in_marketplace = entry_text(entry, "source").is_some();
        if !is_filled
            && lies_in_marketplace
            && let Some(root) = self.seeds.plugin(files, marketplace, name, version.as_deref())
        {
            return Some(PluginCopy { root, version });
        }
        Some(PluginCopy { root: folder?, version })
    }

    /// Returns the first installation that is for this project, or for all.
    fn installation(&self, files: &mut Files, id: &str) -> Option<Installation> {
        let installed = files.document_in::<Json<InstalledSchema>>(self.dir.as_ref()?, INSTALLED_FILE)?;
        let installation =
            installed.get(&["plugins", id])?.one_or_many().iter().find(|item| self.applies_here(item))?;
        let version = match installation.get("version").and_then(JsonNode::as_str) {
            Some("unknown") | None => None,
            Some(version) => Some(version.to_owned()),
        };
        Some(Installation { folder: installation.get("installPath").and_then(|path| absolute(files, path)), version })
    }

    fn applies_here(&self, installation: &JsonNode) -> bool {
        let Some(project) = installation.get("projectPath").and_then(JsonNode::as_str) else { return true };
        [&*self.site.dir.real, &self.site.root.real, self.site.project_key()].contains(&Utf8Path::new(project))
    }
}

fn origin(source: &JsonNode) -> MarketplaceOrigin {
    let repository = match source.get("source").and_then(JsonNode::as_str) {
        Some("directory" | "file") => return MarketplaceOrigin::Local,
        Some("github") => source.get("repo"),
        Some("git") => source.get("url"),
        _ => None,
    };
    if repository.and_then(JsonNode::as_str).is_some_and(marketplace_name::is_anthropics) {
        MarketplaceOrigin::Anthropic
    } else {
        MarketplaceOrigin::Elsewhere
    }
}

fn entry_text<'a>(entry: Option<PlacedNode<'a>>, key: &str) -> Option<&'a str> {
    entry?.get(key)?.as_str()
}

/// Returns what an absolute path leads to, and nothing for a relative one.
fn absolute(files: &mut Files, path: &JsonNode) -> Option<Found> {
    let path = Utf8Path::new(path.as_str()?);
    if path.is_absolute() { files.find(path).ok() } else { None }
}
