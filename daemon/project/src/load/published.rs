//! Reads the plugins that a project publishes, by its marketplace or by a manifest of its own.

use ctxc_common::project::PLUGIN_DIR;
use ctxc_proto::entry::{Kind, Scope};
use rustc_hash::FxHashSet;

use super::plugins::manifest::MANIFEST;
use super::plugins::marketplace::{Marketplace, MarketplaceEntry};
use super::reader::Reader;
use super::settings::Settings;
use super::site::Site;
use super::{agents, style};
use crate::documents::Files;
use crate::fs::Found;
use crate::model::plugin::{Dependency, DropCause, Dropped, Plugin};
use crate::model::published::{Published, PublishedPlugin, UnnamedFiles};
use crate::model::skill::Skills;

const COMPONENT_DIRS: [&str; 5] = ["skills", "commands", "agents", "hooks", "output-styles"];

impl Published {
    /// Reads under no settings, since those that count are each installer's own.
    pub fn read(reader: &mut Reader, site: &Site, dir: &Found) -> Self {
        let mut published = Self::default();
        let mut plugins = Vec::new();
        match Marketplace::read(&mut reader.files, dir) {
            Some(Ok(marketplace)) => {
                published.refusals.extend(marketplace.refusal());
                let names = marketplace.entries().map(|entry| entry.name).collect();
                for entry in marketplace.entries() {
                    match read_entry(&mut reader.files, &marketplace, &entry, &names) {
                        Some(plugin) => plugins.push(plugin),
                        None => published.refusals.extend(marketplace.entry_refusal(&entry)),
                    }
                }
                published.exists = true;
            }
            Some(Err(refusal)) => published.refusals.push(refusal),
            None => {}
        }
        let is_listed = plugins.iter().any(|plugin| plugin.root.as_ref() == Some(dir));
        if !is_listed && reader.files.find_in(dir, MANIFEST).is_ok() {
            plugins.push(Plugin::read(&mut reader.files, dir.clone(), str::to_owned, None));
        }
        published.plugins = plugins.into_iter().map(|plugin| read_contents(reader, site, plugin)).collect();
        published.exists |= !published.plugins.is_empty() || !published.refusals.is_empty();
        published
    }
}

/// Returns `None` for a plugin that is kept elsewhere. `names` are those of all the marketplace's plugins.
fn read_entry(
    files: &mut Files,
    marketplace: &Marketplace,
    entry: &MarketplaceEntry,
    names: &FxHashSet<&str>,
) -> Option<Plugin> {
    let id = format!("{}@{}", entry.name, marketplace.name());
    let mut plugin = match marketplace.plugin_folder(files, entry)? {
        Ok(root) => Plugin::read(files, root, |_| id, Some(entry)),
        Err(place) => Plugin::without_files(&id, Dropped { cause: DropCause::NoFolder, place }),
    };
    if let Some(refusal) = marketplace.entry_refusal(entry) {
        plugin.dropped = Some(refusal.into());
    } else if plugin.dropped.is_none() {
        let mut dependencies = plugin.dependencies.iter();
        let unlisted = dependencies.find(|wanted| wanted.marketplace.is_none() && !names.contains(&*wanted.name));
        plugin.dropped = unlisted.map(Dependency::unmet);
    }
    Some(plugin)
}

fn read_contents(reader: &mut Reader, site: &Site, plugin: Plugin) -> PublishedPlugin {
    PublishedPlugin {
        misplaced_dirs: misplaced_dirs(&mut reader.files, &plugin),
        skills: Skills::in_published_plugin(reader, site, &Settings::default(), &plugin),
        agents: agents::settle_names(vec![agents::read_plugin(reader, &plugin, Scope::Project)]),
        forced_style: style::read_plugin(reader, &plugin).into_iter().find(|style| style.doc.is_forced),
        unnamed_files: unnamed_files(reader, &plugin),
        plugin,
    }
}

/// Finds the folders of components inside `.claude-plugin/` that the manifest doesn't name.
fn misplaced_dirs(files: &mut Files, plugin: &Plugin) -> Vec<Found> {
    let Some(manifest_dir) = plugin.root.as_ref().and_then(|root| files.dir_in(root, PLUGIN_DIR)) else {
        return Vec::new();
    };
    let dirs = COMPONENT_DIRS.iter().filter_map(|name| files.dir_in(&manifest_dir, name));
    dirs.filter(|dir| !plugin.parts.places().any(|place| place.real.starts_with(&dir.real))).collect()
}

fn unnamed_files(reader: &mut Reader, plugin: &Plugin) -> Vec<UnnamedFiles> {
    let named: FxHashSet<_> = plugin.parts.places().map(|place| &*place.real).collect();
    let mut all = Vec::new();
    for replaced in &plugin.parts.replaced_dirs {
        let mut files = reader.markdown_below(&replaced.dir, (Kind::Command, Scope::Project));
        files.retain(|file| !file.path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme")));
        let count = files.len();
        files.retain(|file| !file.real.ancestors().any(|path| named.contains(path)));
        if !files.is_empty() {
            all.push(UnnamedFiles { replaced: replaced.clone(), is_partly_named: files.len() < count, files });
        }
    }
    all
}
