//! A plugin loads only if those that it depends on do.

use ctxc_syntax::json::Node;
use semver::{Version, VersionReq};

use super::{Dropped, Plugin, Why};
use crate::load::definition::Definition;
use crate::load::place::Place;

pub struct Dependency {
    pub name: String,
    /// `None` for the plugin's own.
    pub marketplace: Option<String>,
    /// A range of versions, as npm writes them.
    range: Option<String>,
    pub place: Place,
}

impl Dependency {
    pub(super) fn all_of(definition: Definition) -> Vec<Self> {
        let dependency = |node: &Node| {
            let field = |key| node.get(key).and_then(Node::as_str);
            let mut parts = node.as_str().or(field("name"))?.split('@');
            Some(Self {
                name: parts.next()?.to_owned(),
                marketplace: field("marketplace").or(parts.next()).map(str::to_owned),
                range: field("version").map(str::to_owned),
                place: definition.place(node),
            })
        };
        definition
            .get("dependencies")
            .and_then(Node::as_list)
            .unwrap_or_default()
            .iter()
            .filter_map(dependency)
            .collect()
    }

    fn is_met_by(&self, other: &Plugin, dependent: &Plugin) -> bool {
        let own_marketplace =
            dependent.name.id.split_once('@').map(|(_, from)| from).filter(|from| *from != "skills-dir");
        let Some((name, from)) = other.name.id.split_once('@') else { return false };
        other.dropped.is_none()
            && name == self.name
            && self.marketplace.as_deref().or(own_marketplace).is_none_or(|wanted| wanted == from)
            && self.range.as_deref().zip(other.version.as_deref()).and_then(|(range, version)| allows(range, version))
                != Some(false)
    }

    pub fn unmet(&self) -> Dropped {
        let wanted = self.range.as_ref().map_or_else(|| self.name.clone(), |range| format!("{} {range}", self.name));
        Dropped { why: Why::Needs(wanted), place: self.place.clone() }
    }
}

/// Again and again, since a dropped plugin takes its own dependents along.
pub(super) fn drop_unmet(plugins: &mut [Plugin]) {
    while let Some((position, dropped)) = first_unmet(plugins) {
        plugins[position].dropped = Some(dropped);
    }
}

fn first_unmet(plugins: &[Plugin]) -> Option<(usize, Dropped)> {
    plugins.iter().enumerate().filter(|(_, plugin)| plugin.dropped.is_none()).find_map(|(position, plugin)| {
        let is_unmet = |dependency: &&Dependency| !plugins.iter().any(|other| dependency.is_met_by(other, plugin));
        Some((position, plugin.dependencies.iter().find(is_unmet)?.unmet()))
    })
}

/// `None` for a form that can't be told.
fn allows(range: &str, version: &str) -> Option<bool> {
    let version = Version::parse(version).ok()?;
    let comparator =
        |text: &str| if text.starts_with(|c: char| c.is_ascii_digit()) { format!("={text}") } else { text.to_owned() };
    range.split("||").try_fold(false, |is_allowed, choice| {
        let comparators: Vec<_> = choice.split_whitespace().map(comparator).collect();
        Some(is_allowed || VersionReq::parse(&comparators.join(",")).ok()?.matches(&version))
    })
}

#[test]
fn ranges_are_read_as_npm_reads_them() {
    let allowed = ["~1.4", "1.4.0", ">=1 <2", "^2 || ^1", "^2", "1.3.0", "newest"].map(|range| allows(range, "1.4.0"));
    assert_eq!(allowed, [Some(true), Some(true), Some(true), Some(true), Some(false), Some(false), None]);
}
