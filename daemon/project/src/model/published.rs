//! The plugins that a project publishes. They load for those who install them, not for a launch here.

use super::agent::Agent;
use super::plugin::{Plugin, ReplacedDir};
use super::refusal::Refusal;
use super::skill::Skills;
use super::style::Style;
use crate::fs::Found;

#[derive(Default)]
pub struct Published {
    /// Whether there is a manifest or a marketplace at all.
    pub exists: bool,
    /// The refusals of the marketplace as a whole, and of its entries for plugins that are kept elsewhere.
    pub refusals: Vec<Refusal>,
    pub plugins: Vec<PublishedPlugin>,
}

pub struct PublishedPlugin {
    pub plugin: Plugin,
    pub skills: Skills,
    pub agents: Vec<Agent>,
    pub forced_style: Option<Style>,
    /// Folders of components that lie inside `.claude-plugin/`.
    pub misplaced_dirs: Vec<Found>,
    pub unnamed_files: Vec<UnnamedFiles>,
}

/// The files of a replaced folder that the manifest's own paths leave out.
pub struct UnnamedFiles {
    pub replaced: ReplacedDir,
    pub files: Vec<Found>,
    /// Whether the manifest names other files of the same folder.
    pub is_partly_named: bool,
}

impl Published {
    /// Returns the plugins that load once they are installed.
    pub fn loadable(&self) -> impl Iterator<Item = &Plugin> {
        self.plugins.iter().map(|published| &published.plugin).filter(|plugin| plugin.dropped.is_none())
    }
}
