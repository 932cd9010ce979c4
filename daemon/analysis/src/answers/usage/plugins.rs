//! A plugin's figures, from those of its parts.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use ctxc_project::load::plugins::Plugins;
use ctxc_proto::context::Scope;
use ctxc_proto::usage::{Item, ItemKind, Verdict};
use rustc_hash::FxHashSet;

use super::window::per_request;

/// The ids of those that have a part whose use no transcript shows, or that another plugin needs.
pub(super) fn traceless(plugins: &Plugins) -> Vec<String> {
    let needed: FxHashSet<_> = plugins.loaded().flat_map(|plugin| &plugin.dependencies).map(|it| &it.name).collect();
    let traceless =
        plugins.loaded().filter(|plugin| plugin.parts.has_traceless || needed.contains(&plugin.name.prefix));
    traceless.map(|plugin| plugin.name.id.clone()).collect()
}

pub(super) fn totals(items: &[Item], traceless: &FxHashSet<String>) -> Vec<Item> {
    let mut by_plugin = BTreeMap::<_, Vec<_>>::new();
    for item in items {
        if let Some(plugin) = &item.plugin {
            by_plugin.entry(plugin).or_default().push(item);
        }
    }
    by_plugin.into_iter().map(|(id, parts)| total(id, &parts, traceless.contains(id))).collect()
}

/// One part that may be of use speaks for the whole.
fn verdict(parts: &[&Item], is_traceless: bool) -> Verdict {
    let has = |verdict| parts.iter().any(|part| part.verdict == verdict);
    if has(Verdict::Used) {
        Verdict::Used
    } else if is_traceless || has(Verdict::Passive) {
        Verdict::Passive
    } else if parts.iter().any(|part| part.failed_calls > 0) {
        Verdict::Idle
    } else if has(Verdict::Unused) {
        Verdict::Unused
    } else if has(Verdict::TooEarly) {
        Verdict::TooEarly
    } else {
        Verdict::Idle
    }
}

fn total(id: &str, parts: &[&Item], is_traceless: bool) -> Item {
    let sum = |figure: fn(&Item) -> usize| parts.iter().map(|part| figure(part)).sum::<usize>();
    let most = |figure: fn(&Item) -> usize| parts.iter().map(|part| figure(part)).max().unwrap_or(0);
    let (requests, total_tokens) = (most(|part| part.requests), sum(|part| part.total_tokens));

    let is_outside = |file: &&Utf8PathBuf| parts.iter().all(|part| part.path.as_ref() != Some(file));
    Item {
        kind: ItemKind::Plugin,
        name: id.to_owned(),
        path: None,
        scope: Some(Scope::Plugin),
        plugin: None,
        tokens: per_request(total_tokens, requests).unwrap_or(sum(|part| part.tokens)),
        sessions: most(|part| part.sessions),
        requests,
        total_tokens,
        share: parts.iter().map(|part| part.share).sum(),
        uses: sum(|part| part.uses),
        last_used: parts.iter().filter_map(|part| part.last_used).max(),
        failures: sum(|part| part.failures),
        last_failed: parts.iter().filter_map(|part| part.last_failed).max(),
        estimated: parts.iter().any(|part| part.estimated),
        verdict: verdict(parts, is_traceless),
        failed_calls: sum(|part| part.failed_calls),
        timing: None,
        spawns: None,
        referred_by: parts.iter().filter_map(|part| part.referred_by.as_ref()).find(is_outside).cloned(),
    }
}
