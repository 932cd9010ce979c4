//! What loads, from where and why.

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};

use crate::edit::Order;
use crate::entry::{Kind, Scope};
use crate::location::Location;
use crate::summary::Summary;
use crate::usage::BeyondFiles;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Context {
    #[serde(flatten)]
    pub summary: Summary,
    pub entries: Vec<Entry>,
    /// The sum of the tokens of the entries that are `sent`.
    pub sent_tokens: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub for_file: Option<Utf8PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub for_agent: Option<String>,
    /// The owner with the most tokens comes first.
    pub owners: Vec<Owner>,
    #[serde(flatten)]
    pub beyond_launch: BeyondLaunch,
    #[serde(flatten)]
    pub beyond_files: BeyondFiles,
}

/// An always-on instruction file, or a section of one with its subsections.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Section {
    /// The section's name, in the form that `ctxc move` takes.
    pub source: String,
    pub path: Utf8PathBuf,
    /// The section's heading, or `None` for a whole file.
    pub title: Option<String>,
    /// What follows the `#` in `source`.
    pub anchor: Option<String>,
    /// The nesting level: 0 for a file, 1 for its top sections, and so on.
    pub depth: usize,
    pub line: usize,
    pub end_line: usize,
    /// The section's own tokens, without the files that it imports.
    pub tokens: usize,
    pub orders: Vec<Order>,
    /// The project's folders and files that the section names, relative to the launch directory.
    pub paths: Vec<String>,
    /// Why `ctxc move` can't take the section.
    pub stays_because: Option<String>,
}

/// The token totals of a scope, or of one plugin.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Owner {
    pub scope: Scope,
    /// The plugin's id, as in `enabledPlugins`.
    pub plugin: Option<String>,
    pub version: Option<String>,
    pub always_tokens: usize,
    pub ondemand_tokens: usize,
    /// Why Claude Code drops the whole plugin.
    pub dropped: Option<String>,
}

/// What a project holds that is in none of the summary's totals.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BeyondLaunch {
    /// The package with the most tokens comes first.
    pub packages: Vec<Package>,
    /// False when there were too many folders to look in them all.
    pub packages_complete: bool,
    /// The plugin with the most tokens comes first.
    pub own_plugins: Vec<OwnPlugin>,
}

/// A folder below the launch directory that has instructions or skills of its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Package {
    pub path: Utf8PathBuf,
    /// The tokens that the first read of any file in the folder adds.
    pub tokens: usize,
    /// `tokens`, plus the tokens of the packages that contain this one.
    pub tokens_with_parents: usize,
    /// The tokens of the folder's scoped rules and of the bodies of its skills.
    pub ondemand_tokens: usize,
    pub instruction_files: usize,
    pub skills: usize,
}

/// A plugin that the project publishes, and what it costs each person who installs it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OwnPlugin {
    pub name: String,
    pub path: Utf8PathBuf,
    pub always_tokens: usize,
    pub ondemand_tokens: usize,
    /// The characters that the plugin takes from the budget of the skill listing.
    pub listing_characters: usize,
    /// The number of skills, commands and workflows.
    pub skills: usize,
    pub agents: usize,
    /// False when Claude Code would drop the plugin. The figures are then what it will cost once mended.
    pub loads: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub kind: Kind,
    /// What the user would type to call the entry.
    pub name: String,
    /// The path is `None` for an entry that takes tokens but is no file.
    pub path: Option<Utf8PathBuf>,
    pub scope: Scope,
    /// The id of the plugin that the entry comes from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plugin: Option<String>,
    /// The folder below the launch directory that brings the entry in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub package: Option<Utf8PathBuf>,
    pub load: Load,
    /// Whether the entry is in the window that was asked about.
    pub sent: bool,
    pub tokens: usize,
    pub counting: Counting,
    pub reason: String,
    /// The setting that affects how the entry loads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setting: Option<Location>,
    /// The files that import this one, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub imported_by: Vec<Utf8PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Load {
    Always,
    OnDemand,
    Never,
}

/// Where an entry's `tokens` come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Counting {
    /// The model's own tokenizer counted the tokens.
    Counted,
    /// The figure is scaled from the count of another model's tokenizer.
    Estimated,
}
