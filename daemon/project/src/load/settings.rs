//! The settings that change what loads. Each file stays a layer of its own, so that every value can
//! say where it was set.

use std::sync::Arc;

use camino::Utf8Path;
use ctxc_proto::context::Scope;
use ctxc_proto::variables::{self, DISABLE_ATTACHMENTS, SAFE_MODE, SIMPLE};
use ctxc_syntax::frontmatter::is_truthy;
use ctxc_syntax::json::Node;
use ctxc_syntax::json::shape::{Misfit, Step};
use rustc_hash::FxHashSet;

use super::Viewpoint;
use super::definition::{Definition, Written};
use super::hooks::{self, Hook};
use super::place::Place;
use super::refusal::{JsonFile, Refusal, credentials_in};
use super::site::Site;
use super::user_state::UserState;
use crate::claude::{ClaudeCode, settings_shape};
use crate::documents::Files;
use crate::documents::json::Schema;
use crate::fs::Found;

const DROP_INS: &str = "managed-settings.d";
/// A repository can't set these for those who clone it.
const PERSONAL_VARIABLES: [&str; 4] = [DISABLE_ATTACHMENTS, variables::PLUGIN_SEED_DIRS, SAFE_MODE, SIMPLE];
/// The two ids of the built-in plugin that reads `AGENTS.md`.
const AGENTS_MD_PLUGIN: [&str; 2] = ["agents-md@builtin", "cc-plugin-agents-md@builtin"];

struct SettingsSchema;

impl Schema for SettingsSchema {
    const MAY_BE_SHARED: bool = true;

    fn keeps(keys: &[&str]) -> bool {
        match keys {
            ["env", variable] => variables::ALL.contains(variable),
            ["permissions", "allow" | "ask" | "deny" | "defaultMode"] | ["statusLine", "command"] => true,
            ["skillOverrides", _] | ["disabledMcpjsonServers"] => true,
            ["deniedMcpServers", "serverName"] => true,
            ["claudeMdExcludes" | "autoMemoryDirectory" | "outputStyle" | "model"] => true,
            ["agent" | "claudeMd"] | ["pluginConfigs", _, "options", "instructionFiles"] => true,
            ["skillListingBudgetFraction" | "skillListingMaxDescChars"] => true,
            _ => hooks::keeps(keys),
        }
    }

    fn misfits(settings: &serde_json::Value, claude: &ClaudeCode) -> Vec<Misfit> {
        settings_shape::misfits(settings, claude)
    }
}

struct Layer {
    scope: Scope,
    file: JsonFile<SettingsSchema>,
    hooks: Vec<Hook>,
}

impl Layer {
    fn new(scope: Scope, file: JsonFile<SettingsSchema>) -> Self {
        let layer = Self { scope, file, hooks: Vec::new() };
        let hooks = layer.get(&["hooks"]).map(|events| hooks::all_in(events, layer.file.path()));
        Self { hooks: hooks.unwrap_or_default(), ..layer }
    }

    /// A managed file is never voided: only its keys with bad values are dropped.
    fn get(&self, keys: &[&str]) -> Option<&Node> {
        let json = &self.file.json;
        let is_in_key = |misfit: &Misfit| matches!(misfit.way.first(), Some(Step::Key(top)) if top == keys[0]);
        if json.misfits.iter().any(|(misfit, _)| is_in_key(misfit)) { None } else { json.get(keys) }
    }
}

/// A value, and where it was set.
#[derive(Clone, Copy)]
pub struct Setting<'a, T> {
    pub value: T,
    layer: &'a Layer,
    node: &'a Node,
}

impl<T> Setting<'_, T> {
    pub fn place(&self) -> Place {
        self.layer.file.place(&self.node.bytes)
    }

    pub fn scope(&self) -> Scope {
        self.layer.scope
    }

    pub fn file(&self) -> &Found {
        &self.layer.file.file
    }
}

/// A file that Claude Code ignores whole.
pub struct IgnoredSettings {
    pub refusal: Refusal,
    /// What else it sets, as in `permissions.deny (3)`.
    pub lost: Vec<String>,
}

#[derive(Default)]
pub struct Settings {
    /// Later ones win.
    layers: Vec<Layer>,
    /// From the shell, and then from `.claude.json`. Any layer's `env` wins over them.
    inherited_variables: Vec<(String, String)>,
    pub user_state: Arc<UserState>,
    pub ignored: Vec<IgnoredSettings>,
    /// In the project's shared file, even if that is ignored.
    pub credentials: Vec<Written>,
}

impl Settings {
    pub fn read(files: &mut Files, site: &Site) -> Self {
        let user_state = UserState::read(files, site);
        let inherited_variables = [&site.variables[..], &user_state.variables].concat();
        let mut settings = Self { layers: Vec::new(), inherited_variables, user_state, ..Self::default() };
        for (dir, name, scope) in files_in_order(files, site) {
            if scope == Scope::Project {
                settings.credentials = credentials_in::<SettingsSchema>(files, dir, &name);
            }
            match JsonFile::read(files, dir, &name) {
                None => {}
                Some(Err(refusal)) => settings.ignored.push(IgnoredSettings { refusal, lost: Vec::new() }),
                Some(Ok(file)) => match file.refusal(|_| scope != Scope::Managed) {
                    Some(refusal) => settings.ignored.push(IgnoredSettings { refusal, lost: contents(&file) }),
                    None => settings.layers.push(Layer::new(scope, file)),
                },
            }
        }
        settings
    }

    /// All that each file says, whether or not that has an effect.
    pub fn files(&self) -> impl Iterator<Item = (Scope, Definition<'_>)> {
        self.layers.iter().filter_map(|layer| Some((layer.scope, Definition::at(&layer.file, &[])?)))
    }

    pub fn model(&self) -> Option<&str> {
        self.value(&["model"], Node::as_str)
    }

    pub fn agent(&self) -> Option<Setting<'_, &str>> {
        self.winning(&["agent"], Node::as_str)
    }

    /// Instructions that stand in the managed settings themselves.
    pub fn managed_instructions(&self) -> Option<Setting<'_, &str>> {
        self.winning_in(|scope| scope == Scope::Managed, &["claudeMd"], Node::as_str)
    }

    /// Which of `CLAUDE.md` and `AGENTS.md` are read.
    pub fn instruction_files(&self) -> Option<Setting<'_, &str>> {
        AGENTS_MD_PLUGIN.into_iter().find_map(|id| {
            let switched_off = self.plugin_switch(id).filter(|switch| !switch.value);
            let keys = ["pluginConfigs", id, "options", "instructionFiles"];
            switched_off
                .map(|Setting { layer, node, .. }| Setting { value: "claude-md", layer, node })
                .or_else(|| self.winning_in(is_personal, &keys, Node::as_str))
        })
    }

    pub fn output_style(&self) -> Option<Setting<'_, &str>> {
        self.winning(&["outputStyle"], Node::as_str)
    }

    /// Whether the key is set to that value.
    pub fn flag(&self, key: &str, value: bool) -> Option<Setting<'_, bool>> {
        self.winning(&[key], Node::as_bool).filter(|flag| flag.value == value)
    }

    pub fn memory_dir(&self) -> Option<Setting<'_, &str>> {
        self.winning(&["autoMemoryDirectory"], Node::as_str)
    }

    pub fn listing_fraction(&self) -> Option<f64> {
        self.value(&["skillListingBudgetFraction"], Node::as_number)
    }

    pub fn description_cap(&self, claude: &ClaudeCode) -> usize {
        self.value(&["skillListingMaxDescChars"], Node::as_number).unwrap_or(claude.listing.description_cap)
    }

    pub fn skill_override(&self, name: &str) -> Option<Setting<'_, &str>> {
        self.winning(&["skillOverrides", name], |node| Some(node.printed()))
    }

    /// Patterns, from every layer.
    pub fn excludes(&self) -> impl Iterator<Item = Setting<'_, &str>> {
        self.all_strings(&["claudeMdExcludes"])
    }

    /// From every layer.
    pub fn denials(&self) -> impl Iterator<Item = Setting<'_, &str>> {
        self.all_strings(&["permissions", "deny"])
    }

    /// From every layer.
    pub fn hooks(&self) -> impl Iterator<Item = (&Hook, Scope)> {
        self.layers.iter().flat_map(|layer| layer.hooks.iter().map(|hook| (hook, layer.scope)))
    }

    /// One of those in a `.mcp.json`.
    pub fn rejects_server(&self, name: &str) -> bool {
        self.all_strings(&["disabledMcpjsonServers"]).any(|rejected| rejected.value == name)
    }

    /// One from anywhere.
    pub fn denies_server(&self, name: &str) -> bool {
        let mut denied = self.layers.iter().filter_map(|layer| layer.get(&["deniedMcpServers"])?.as_list()).flatten();
        denied.any(|entry| entry.get("serverName").and_then(Node::as_str) == Some(name))
    }

    /// Also those that are ignored.
    pub fn paths(&self) -> impl Iterator<Item = &Utf8Path> {
        let ignored = self.ignored.iter().map(|ignored| &*ignored.refusal.place.path);
        self.layers.iter().map(|layer| &*layer.file.file.real).chain(ignored)
    }

    /// By id, in the order that they are first named.
    pub fn enabled_plugins(&self) -> Vec<(&str, Setting<'_, bool>)> {
        let lists = self.layers.iter().filter_map(|layer| layer.get(&["enabledPlugins"]));
        let mut seen = FxHashSet::default();
        let ids = lists.flat_map(Node::entries).map(|(id, _)| id).filter(|id| seen.insert(*id));
        ids.filter_map(|id| Some((id, self.plugin_switch(id).filter(|switch| switch.value)?))).collect()
    }

    pub fn plugin_switch(&self, id: &str) -> Option<Setting<'_, bool>> {
        self.winning(&["enabledPlugins", id], |node| Some(node.as_bool() == Some(true)))
    }

    /// `None` when it is empty.
    pub fn variable(&self, name: &str) -> Option<&str> {
        let inherited = || self.inherited_variables.iter().rfind(|(known, _)| known == name).map(|(_, value)| &**value);
        let value = self.variable_in_file(name).map(|setting| setting.value).or_else(inherited);
        value.map(str::trim).filter(|value| !value.is_empty())
    }

    pub fn variable_in_file(&self, name: &str) -> Option<Setting<'_, &str>> {
        let may_set = |scope| is_personal(scope) || !PERSONAL_VARIABLES.contains(&name);
        self.winning_in(may_set, &["env", name], |node| Some(node.printed()))
    }

    /// Whether requests go where a model can have any name: to a gateway, or to a deployment on Foundry.
    pub fn has_gateway(&self) -> bool {
        let is_address = |name: &str| name.starts_with("ANTHROPIC_") && name.ends_with("BASE_URL");
        let in_files = self.layers.iter().filter_map(|layer| layer.get(&["env"])).flat_map(Node::entries);
        let mut names = in_files.map(|(name, _)| name).chain(self.inherited_variables.iter().map(|(name, _)| &**name));
        names.any(is_address) || self.is_on(variables::USE_FOUNDRY)
    }

    /// Whether the user's sessions run on this model, or offer it.
    pub fn names_model(&self, model: &str) -> bool {
        let variables = variables::ALL.iter().filter(|name| name.contains("_MODEL"));
        self.model() == Some(model) || variables.into_iter().any(|name| self.variable(name) == Some(model))
    }

    pub fn is_on(&self, variable: &str) -> bool {
        self.variable(variable).is_some_and(is_truthy)
    }

    /// From the last layer whose value `read` accepts.
    fn winning<'a, T>(&'a self, keys: &[&str], read: fn(&'a Node) -> Option<T>) -> Option<Setting<'a, T>> {
        self.winning_in(|_| true, keys, read)
    }

    fn winning_in<'a, T>(
        &'a self,
        may_set: impl Fn(Scope) -> bool,
        keys: &[&str],
        read: fn(&'a Node) -> Option<T>,
    ) -> Option<Setting<'a, T>> {
        self.layers.iter().rev().filter(|layer| may_set(layer.scope)).find_map(|layer| {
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

/// As opposed to the files that lie in a repository.
fn is_personal(scope: Scope) -> bool {
    matches!(scope, Scope::User | Scope::Managed)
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
