//! A plugin loads only if those that it depends on do.

use ctxc_syntax::json::JsonNode;
use semver::{Version, VersionReq};

use crate::load::placed_node::PlacedNode;
use crate::model::plugin::{Dependency, Dropped, Plugin};

/// Reads the `dependencies` of a manifest or of a marketplace's entry.
pub(super) fn read(source: PlacedNode) -> Vec<Dependency> {
    let items = source.get("dependencies").and_then(JsonNode::as_list).unwrap_or_default();
    items.iter().filter_map(|item| dependency(source, item)).collect()
}

/// A dependency is either `name@marketplace`, or an object.
fn dependency(source: PlacedNode, item: &JsonNode) -> Option<Dependency> {
    let mut parts = item.as_str().or_else(|| item.get("name")?.as_str())?.split('@');
    Some(Dependency {
        name: parts.next()?.to_owned(),
        marketplace: item.get("marketplace").and_then(JsonNode::as_str).or(parts.next()).map(str::to_owned),
        range: item.get("version").and_then(JsonNode::as_str).map(str::to_owned),
        place: source.place(item),
    })
}

/// Repeats until nothing changes, since a dropped plugin takes its own dependents along.
pub(super) fn drop_unmet(plugins: &mut [Plugin]) {
    while let Some((position, dropped)) = first_unmet(plugins) {
        plugins[position].dropped = Some(dropped);
    }
}

fn first_unmet(plugins: &[Plugin]) -> Option<(usize, Dropped)> {
    for (position, plugin) in plugins.iter().enumerate().filter(|(_, plugin)| plugin.dropped.is_none()) {
        for dependency in &plugin.dependencies {
            if !plugins.iter().any(|other| meets(other, dependency, plugin)) {
                return Some((position, dependency.unmet()));
            }
        }
    }
    None
}

fn meets(other: &Plugin, dependency: &Dependency, dependent: &Plugin) -> bool {
    let Some((name, marketplace)) = other.name.id.split_once('@') else { return false };
    if other.dropped.is_some() || name != dependency.name {
        return false;
    }
    let own_marketplace = match dependent.name.id.split_once('@') {
        Some((_, "skills-dir")) | None => None,
        Some((_, own)) => Some(own),
    };
    if dependency.marketplace.as_deref().or(own_marketplace).is_some_and(|wanted| wanted != marketplace) {
        return false;
    }
    match (&dependency.range, &other.version) {
        (Some(range), Some(version)) => allows(range, version) != Some(false),
        _ => true,
    }
}

/// Returns `None` for a range or a version that can't be read.
fn allows(range: &str, version: &str) -> Option<bool> {
    let version = Version::parse(version).ok()?;
    for choice in range.split("||") {
        let comparators: Vec<_> = choice.split_whitespace().map(comparator).collect();
        if VersionReq::parse(&comparators.join(",")).ok()?.matches(&version) {
            return Some(true);
        }
    }
    Some(false)
}

/// To npm a bare version is exact, but to `semver` it is a range.
fn comparator(text: &str) -> String {
    if text.starts_with(|c: char| c.is_ascii_digit()) { format!("={text}") } else { text.to_owned() }
}

#[test]
fn ranges_are_read_as_npm_reads_them() {
    let allowed = ["~1.4", "1.4.0", ">=1 <2", "^2 || ^1", "^2", "1.3.0", "newest"].map(|range| allows(range, "1.4.0"));
    assert_eq!(allowed, [Some(true), Some(true), Some(true), Some(true), Some(false), Some(false), None]);
}
