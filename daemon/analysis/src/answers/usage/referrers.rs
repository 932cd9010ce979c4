//! Whether something else counts on a thing that had no use.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::fs::FileSystem;
use ctxc_proto::usage::ItemKind;
use rustc_hash::FxHashMap;

use super::inventory::Inventory;
use crate::probes::referrers::{self, Name};

pub(super) struct Needed<'a> {
    pub kind: ItemKind,
    pub name: &'a str,
    pub path: Option<&'a Utf8Path>,
    /// The id of its plugin.
    pub plugin: Option<&'a str>,
}

/// For each, a file that names it or its plugin. One from outside that plugin, if there is any.
pub(super) fn referrers(things: &[Needed], inventory: &Inventory, fs: &dyn FileSystem) -> Vec<Option<Utf8PathBuf>> {
    let plugins: Vec<_> = inventory.loaded.plugins.loaded().collect();
    let own_names = things.iter().map(|thing| match thing.kind {
        ItemKind::McpServer => Name::Product(thing.name),
        _ => Name::Callable(thing.name),
    });
    let names: Vec<_> = own_names.chain(plugins.iter().map(|plugin| Name::Product(&plugin.name.prefix))).collect();
    let entries = inventory.stock.iter().filter_map(|stock| stock.entry.as_ref());
    let found = referrers::find(inventory.loaded, entries, fs, &names);
    let (of_things, of_plugins) = found.split_at(things.len());
    let by_id: FxHashMap<_, _> =
        plugins.iter().zip(of_plugins).map(|(plugin, files)| (&*plugin.name.id, (&plugin.root, files))).collect();

    let referrer = |(thing, files): (&Needed, &Vec<&Utf8Path>)| {
        // A server's path is that of a file with much else in it.
        let is_its_own = |file: &Utf8Path| thing.kind != ItemKind::McpServer && thing.path == Some(file);
        let mut others = files.iter().copied().filter(|file| !is_its_own(file));
        let Some((Some(root), of_plugin)) = thing.plugin.and_then(|id| by_id.get(id)) else {
            return others.next().map(Utf8Path::to_owned);
        };
        let outside = others.clone().chain(of_plugin.iter().copied()).find(|file| !file.starts_with(&root.path));
        outside.or_else(|| others.next()).map(Utf8Path::to_owned)
    };
    things.iter().zip(of_things).map(referrer).collect()
}
