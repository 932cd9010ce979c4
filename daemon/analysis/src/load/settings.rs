//! The settings that change what loads. Each file stays a layer of its own, so that every value can
//! say where it was set.

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::Utf8PathBuf;
use ctxc_proto::request::LOADING_VARIABLES;
use rustc_hash::FxHashMap;

use super::Viewpoint;
use super::place::Place;
use super::site::Site;
use super::walk::Reader;
use crate::claude_code::ClaudeCode;
use crate::fs::{Fault, Found};
use crate::parse::frontmatter::is_truthy;
use crate::parse::json::{Json, Node, Schema};
use crate::parse::lines::Lines;

struct SettingsSchema;

impl Schema for SettingsSchema {
    fn keeps(keys: &[&str]) -> bool {
        match keys {
            ["env", variable] => LOADING_VARIABLES.contains(variable),
            ["permissions", "deny"] | ["skillOverrides", _] => true,
            ["claudeMdExcludes" | "autoMemoryDirectory" | "outputStyle" | "model"] => true,
            ["skillListingBudgetFraction" | "skillListingMaxDescChars"] => true,
            _ => false,
        }
    }
}

struct Layer {
    path: Utf8PathBuf,
    json: Arc<Json<SettingsSchema>>,
}

/// A value, and where it was set.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a, T> {
    pub value: T,
    layer: &'a Layer,
    node: &'a Node,
}

impl<T> Setting<'_, T> {
    pub fn place(&self) -> Place {
        Place::of_bytes(&self.layer.path, &self.layer.json.lines, self.node.bytes.clone())
    }
}

/// A file that Claude Code ignores whole.
pub(crate) struct IgnoredSettings {
    pub place: Place,
    /// Why there is no text. Without one, the text is not JSON.
    pub fault: Option<Fault>,
}

pub(crate) struct Settings {
    /// Later ones win.
    layers: Vec<Layer>,
    /// From the shell. Any layer's `env` wins over them.
    shell_variables: Vec<(String, String)>,
    pub ignored: Vec<IgnoredSettings>,
}

impl Settings {
    pub fn read(reader: &mut Reader, site: &Site) -> Self {
        let mut settings = Self { layers: Vec::new(), shell_variables: site.variables.clone(), ignored: Vec::new() };
        for (dir, name) in files_in_order(site) {
            let path = dir.path.join(name);
            let file = reader.files.find_in(dir, name);
            match file.and_then(|file| reader.files.document::<Json<SettingsSchema>>(&file)) {
                Ok(json) => match json.root {
                    Ok(_) => settings.layers.push(Layer { path, json }),
                    Err(error) => settings.ignore(Place::of_lines(&path, &json.lines, Lines::one(error.line)), None),
                },
                Err(Fault::Absent) => {}
                Err(fault) => settings.ignore(Place::start_of(&path), Some(fault)),
            }
        }
        settings
    }

    fn ignore(&mut self, place: Place, fault: Option<Fault>) {
        if self.ignored.iter().all(|known| known.place.path != place.path) {
            self.ignored.push(IgnoredSettings { place, fault });
        }
    }

    pub fn model(&self) -> Option<&str> {
        self.value(&["model"], Node::as_str)
    }

    pub fn output_style(&self) -> Option<Setting<'_, &str>> {
        self.winning(&["outputStyle"], Node::as_str)
    }

    pub fn auto_memory_is_off(&self) -> bool {
        self.value(&["autoMemoryEnabled"], Node::as_bool) == Some(false)
    }

    pub fn memory_dir(&self) -> Option<&str> {
        self.value(&["autoMemoryDirectory"], Node::as_str)
    }

    pub fn listing_fraction(&self) -> Option<f64> {
        self.value(&["skillListingBudgetFraction"], Node::as_number)
    }

    pub fn description_cap(&self, claude: &ClaudeCode) -> usize {
        self.value(&["skillListingMaxDescChars"], Node::as_number).unwrap_or(claude.listing.description_cap)
    }

    pub fn bundled_skills_are_off(&self) -> bool {
        self.value(&["disableBundledSkills"], Node::as_bool) == Some(true)
    }

    pub fn skill_override(&self, name: &str) -> Option<Setting<'_, &str>> {
        self.winning(&["skillOverrides", name], |node| Some(node.printed()))
    }

    /// Patterns, from every layer.
    pub fn excludes(&self) -> impl Iterator<Item = Setting<'_, &str>> {
        self.all_strings(&["claudeMdExcludes"])
    }

    /// By the agent's name, the permission that denies it.
    pub fn denied_agents(&self) -> FxHashMap<&str, Place> {
        let mut denied = FxHashMap::default();
        for denial in self.all_strings(&["permissions", "deny"]) {
            let call = denial.value.strip_prefix("Agent(").or(denial.value.strip_prefix("Task("));
            if let Some(name) = call.and_then(|call| call.strip_suffix(')')) {
                denied.insert(name, denial.place());
            }
        }
        denied
    }

    /// Their ids, in order.
    pub fn enabled_plugins(&self) -> Vec<&str> {
        let switches = self.layers.iter().filter_map(|layer| layer.json.get(&["enabledPlugins"]));
        let last_of_each: BTreeMap<_, _> = switches.flat_map(Node::entries).collect();
        last_of_each.into_iter().filter(|(_, switch)| switch.as_bool() == Some(true)).map(|(id, _)| id).collect()
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        let in_shell = || self.shell_variables.iter().rfind(|(known, _)| known == name).map(|(_, value)| &**value);
        self.value(&["env", name], |node| Some(node.printed())).or_else(in_shell)
    }

    pub fn is_on(&self, variable: &str) -> bool {
        self.variable(variable).is_some_and(is_truthy)
    }

    /// From the last layer whose value `read` accepts.
    fn winning<'a, T>(&'a self, keys: &[&str], read: fn(&'a Node) -> Option<T>) -> Option<Setting<'a, T>> {
        self.layers.iter().rev().find_map(|layer| {
            let node = layer.json.get(keys)?;
            Some(Setting { value: read(node)?, layer, node })
        })
    }

    fn value<'a, T>(&'a self, keys: &[&str], read: fn(&'a Node) -> Option<T>) -> Option<T> {
        Some(self.winning(keys, read)?.value)
    }

    /// Lists add up over the layers.
    fn all_strings(&self, keys: &'static [&str]) -> impl Iterator<Item = Setting<'_, &str>> {
        self.layers.iter().flat_map(move |layer| {
            let items = layer.json.get(keys).and_then(Node::as_list).unwrap_or_default();
            items.iter().filter_map(move |node| Some(Setting { value: node.as_str()?, layer, node }))
        })
    }
}

fn files_in_order(site: &Site) -> Vec<(&Found, &'static str)> {
    let mut files: Vec<_> = site.config.iter().map(|dir| (dir, "settings.json")).collect();
    if !site.is_home(&site.dir) {
        files.push((&site.dir, ".claude/settings.json"));
    }
    if site.viewpoint == Viewpoint::Personal {
        let dirs = site.main_checkout.iter().chain([&site.root, &site.dir]);
        files.extend(dirs.map(|dir| (dir, ".claude/settings.local.json")));
    }
    files.extend(site.managed.iter().map(|dir| (dir, "managed-settings.json")));
    files
}
