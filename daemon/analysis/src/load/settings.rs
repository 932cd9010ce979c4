//! The settings that change what loads. Each file stays a layer of its own, so that every value can
//! say where it was set.

use std::collections::BTreeMap;

use ctxc_proto::context::Scope;
use ctxc_proto::request::LOADING_VARIABLES;
use rustc_hash::FxHashMap;

use super::Viewpoint;
use super::place::Place;
use super::refusal::{JsonFile, Refusal};
use super::site::Site;
use crate::claude_code::shape::{Misfit, Step};
use crate::claude_code::{ClaudeCode, settings_shape};
use crate::fs::Found;
use crate::parse::Files;
use crate::parse::frontmatter::is_truthy;
use crate::parse::json::{Node, Schema};

const DROP_INS: &str = "managed-settings.d";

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

    fn misfits(settings: &serde_json::Value, claude: &ClaudeCode) -> Vec<Misfit> {
        settings_shape::misfits(settings, claude)
    }
}

struct Layer {
    scope: Scope,
    file: JsonFile<SettingsSchema>,
}

impl Layer {
    /// A managed file is never voided: only its keys with bad values are dropped.
    fn get(&self, keys: &[&str]) -> Option<&Node> {
        let json = &self.file.json;
        let is_in_key = |misfit: &Misfit| matches!(misfit.way.first(), Some(Step::Key(top)) if top == keys[0]);
        if json.misfits.iter().any(|(misfit, _)| is_in_key(misfit)) { None } else { json.get(keys) }
    }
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
        self.layer.file.place(&self.node.bytes)
    }
}

/// A file that Claude Code ignores whole.
pub(crate) struct IgnoredSettings {
    pub refusal: Refusal,
    /// What else it sets, as in `permissions.deny (3)`.
    pub lost: Vec<String>,
}

pub(crate) struct Settings {
    /// Later ones win.
    layers: Vec<Layer>,
    /// From the shell. Any layer's `env` wins over them.
    shell_variables: Vec<(String, String)>,
    pub ignored: Vec<IgnoredSettings>,
}

impl Settings {
    pub fn read(files: &mut Files, site: &Site) -> Self {
        let mut settings = Self { layers: Vec::new(), shell_variables: site.variables.clone(), ignored: Vec::new() };
        for (dir, name, scope) in files_in_order(files, site) {
            match JsonFile::read(files, dir, &name) {
                None => {}
                Some(Err(refusal)) => settings.ignored.push(IgnoredSettings { refusal, lost: Vec::new() }),
                Some(Ok(file)) => match file.refusal(|_| scope != Scope::Managed) {
                    Some(refusal) => settings.ignored.push(IgnoredSettings { refusal, lost: contents(&file) }),
                    None => settings.layers.push(Layer { scope, file }),
                },
            }
        }
        settings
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
        let switches = self.layers.iter().filter_map(|layer| layer.get(&["enabledPlugins"]));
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
            let node = layer.get(keys)?;
            Some(Setting { value: read(node)?, layer, node })
        })
    }

    fn value<'a, T>(&'a self, keys: &[&str], read: fn(&'a Node) -> Option<T>) -> Option<T> {
        Some(self.winning(keys, read)?.value)
    }

    /// Lists add up over the layers.
    fn all_strings(&self, keys: &'static [&str]) -> impl Iterator<Item = Setting<'_, &str>> {
        self.layers.iter().flat_map(move |layer| {
            let items = layer.get(keys).and_then(Node::as_list).unwrap_or_default();
            items.iter().filter_map(move |node| Some(Setting { value: node.as_str()?, layer, node }))
        })
    }
}

/// What a file sets, permissions and hooks first.
fn contents(file: &JsonFile<SettingsSchema>) -> Vec<String> {
    let mut keys = Vec::new();
    let top = file.json.get(&[]).map(Node::entries).unwrap_or_default();
    for (key, node) in top.into_iter().filter(|(key, _)| *key != "$schema") {
        let parts = if matches!(key, "permissions" | "hooks") { node.entries() } else { Vec::new() };
        if parts.is_empty() {
            keys.push((2, key.to_owned()));
        }
        for (part, node) in parts {
            let count = node.as_list().map(|items| format!(" ({})", items.len())).unwrap_or_default();
            keys.push((u8::from(part != "deny"), format!("{key}.{part}{count}")));
        }
    }
    keys.sort_by_key(|(rank, _)| *rank);
    keys.into_iter().map(|(_, key)| key).collect()
}

fn files_in_order<'s>(files: &mut Files, site: &'s Site) -> Vec<(&'s Found, String, Scope)> {
    let mut all: Vec<_> = site.config.iter().map(|dir| (dir, "settings.json".to_owned(), Scope::User)).collect();
    if !site.is_home(&site.dir) {
        all.push((&site.dir, ".claude/settings.json".to_owned(), Scope::Project));
    }
    if site.viewpoint == Viewpoint::Personal {
        let dirs = site.main_checkout.iter().chain([&site.root, &site.dir]);
        all.extend(dirs.map(|dir| (dir, ".claude/settings.local.json".to_owned(), Scope::Local)));
        all.dedup();
    }
    if let Some(dir) = &site.managed {
        let drop_ins = files.dir_in(dir, DROP_INS).and_then(|dir| files.list(&dir).ok()).unwrap_or_default();
        let drop_ins = drop_ins.iter().filter(|entry| entry.name.ends_with(".json") && !entry.name.starts_with('.'));
        all.push((dir, "managed-settings.json".to_owned(), Scope::Managed));
        all.extend(drop_ins.map(|entry| (dir, format!("{DROP_INS}/{}", entry.name), Scope::Managed)));
    }
    all
}
