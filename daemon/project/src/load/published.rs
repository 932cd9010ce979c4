//! The plugins that a project publishes. They load for those who install them, not for a launch here.

use ctxc_common::project::PLUGIN_DIR;
use ctxc_proto::context::{Kind, Scope};
use rustc_hash::FxHashSet;

use super::agents::{self, Agent};
use super::place::Place;
use super::plugins::manifest::MANIFEST;
use super::plugins::marketplace::{Listed, Marketplace};
use super::plugins::{Dropped, Plugin, Why};
use super::refusal::Refusal;
use super::settings::Settings;
use super::site::Site;
use super::skills::Skills;
use super::style::Style;
use super::walk::Reader;
use crate::fs::Found;

const COMPONENT_DIRS: [&str; 5] = ["skills", "commands", "agents", "hooks", "output-styles"];

#[derive(Default)]
pub struct Published {
    /// Whether there is a manifest or a marketplace at all.
    pub exists: bool,
    /// Of the marketplace as a whole, and of the entries for plugins that are kept elsewhere.
    pub refusals: Vec<Refusal>,
    pub plugins: Vec<OwnPlugin>,
}

pub struct OwnPlugin {
    pub plugin: Plugin,
    pub skills: Skills,
    pub agents: Vec<Agent>,
    pub forced_style: Option<Style>,
    /// Folders of components that lie inside `.claude-plugin/`.
    pub misplaced_dirs: Vec<Found>,
    pub replaced_dirs: Vec<ReplacedDir>,
}

/// A usual folder, such as `agents/`, with files that the manifest's own paths leave out.
pub struct ReplacedDir {
    pub dir: Found,
    pub by: Place,
    pub left_out: Vec<Found>,
    pub is_partly_named: bool,
}

impl Published {
    /// Under no settings, since those that count are each user's own.
    pub fn read(reader: &mut Reader, site: &Site, dir: &Found) -> Self {
        let mut published = Self::default();
        let mut plugins = Vec::new();
        match Marketplace::read(&mut reader.files, dir) {
            Some(Ok(marketplace)) => {
                published.refusals.extend(marketplace.refusal());
                let names = marketplace.plugins().map(|listed| listed.name).collect();
                for listed in marketplace.plugins() {
                    match of_entry(reader, &marketplace, &listed, &names) {
                        Some(plugin) => plugins.push(plugin),
                        None => published.refusals.extend(marketplace.refusal_of(&listed)),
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
        published.plugins = plugins.into_iter().map(|plugin| OwnPlugin::read(reader, site, plugin)).collect();
        published.exists |= !published.plugins.is_empty() || !published.refusals.is_empty();
        published
    }
}

/// `None` for a plugin that is kept elsewhere.
fn of_entry(
    reader: &mut Reader,
    marketplace: &Marketplace,
    listed: &Listed,
    names: &FxHashSet<&str>,
) -> Option<Plugin> {
    let id = format!("{}@{}", listed.name, marketplace.name());
    let mut plugin = match marketplace.folder_of(&mut reader.files, listed)? {
        Ok(root) => Plugin::read(&mut reader.files, root, |_| id, Some(listed)),
        Err(place) => Plugin::without_files(&id, Dropped { why: Why::NoFolder, place }),
    };
    let mut of_this_marketplace = plugin.dependencies.iter().filter(|dependency| dependency.marketplace.is_none());
    let unlisted = of_this_marketplace.find(|dependency| !names.contains(&*dependency.name));
    let unmet = unlisted.map(|dependency| dependency.unmet());
    plugin.dropped = marketplace.refusal_of(listed).map(Dropped::from).or(plugin.dropped).or(unmet);
    Some(plugin)
}

impl OwnPlugin {
    fn read(reader: &mut Reader, site: &Site, plugin: Plugin) -> Self {
        let mut misplaced_dirs = Vec::new();
        if let Some(dir) = plugin.root.as_ref().and_then(|root| reader.files.dir_in(root, PLUGIN_DIR)) {
            misplaced_dirs.extend(COMPONENT_DIRS.iter().filter_map(|name| reader.files.dir_in(&dir, name)));
        }
        let named: Vec<_> = plugin.parts.places().collect();
        misplaced_dirs.retain(|dir| !named.iter().any(|place| place.real.starts_with(&dir.real)));
        Self {
            skills: Skills::of_own_plugin(reader, site, &Settings::default(), &plugin),
            agents: agents::settle_names(vec![agents::of_plugin(reader, &plugin, Scope::Project)]),
            forced_style: Style::of_plugin(reader, &plugin).into_iter().find(|style| style.doc.is_forced),
            replaced_dirs: replaced_dirs(reader, &plugin),
            misplaced_dirs,
            plugin,
        }
    }
}

fn replaced_dirs(reader: &mut Reader, plugin: &Plugin) -> Vec<ReplacedDir> {
    let named: FxHashSet<_> = plugin.parts.places().map(|place| &*place.real).collect();
    let replaced = |(dir, by): &(Found, Place)| {
        let mut files = reader.markdown_below(dir, (Kind::Command, Scope::Project));
        files.retain(|file| !file.path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme")));
        let count = files.len();
        files.retain(|file| !file.real.ancestors().any(|path| named.contains(path)));
        let is_partly_named = files.len() < count;
        (!files.is_empty()).then(|| ReplacedDir { dir: dir.clone(), by: by.clone(), left_out: files, is_partly_named })
    };
    plugin.parts.replaced_dirs.iter().filter_map(replaced).collect()
}
