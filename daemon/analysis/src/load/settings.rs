//! The settings that change what loads, merged as Claude Code merges them.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use ctxc_proto::request::LOADING_VARIABLES;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Viewpoint;
use super::site::Site;
use super::walk::Reader;
use crate::fs::{Fault, Found};
use crate::parse::frontmatter::is_truthy;
use crate::parse::source::Source;
use crate::parse::{Document, Parser};

/// Only the keys that matter are kept: the rest may hold secrets.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Values {
    pub excludes: Vec<String>,
    pub denied: Vec<String>,
    pub skill_overrides: BTreeMap<String, String>,
    pub enabled_plugins: BTreeMap<String, bool>,
    variables: BTreeMap<String, String>,
    pub auto_memory: Option<bool>,
    pub memory_dir: Option<String>,
    pub output_style: Option<String>,
    pub model: Option<String>,
    pub listing_fraction: Option<f64>,
    pub description_cap: Option<usize>,
    pub no_bundled_skills: Option<bool>,
}

impl Values {
    fn from_json(json: &Value) -> Self {
        let strings =
            |list: &Value| list.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect();
        let string = |key: &str| json[key].as_str().map(str::to_owned);
        let entries = |key: &str| json[key].as_object().into_iter().flatten();
        let printed = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let variables = entries("env").filter(|(name, _)| LOADING_VARIABLES.contains(&name.as_str()));
        Self {
            excludes: strings(&json["claudeMdExcludes"]),
            denied: strings(&json["permissions"]["deny"]),
            skill_overrides: entries("skillOverrides").map(|(name, value)| (name.clone(), printed(value))).collect(),
            enabled_plugins: entries("enabledPlugins").map(|(name, value)| (name.clone(), *value == true)).collect(),
            variables: variables.map(|(name, value)| (name.clone(), printed(value))).collect(),
            auto_memory: json["autoMemoryEnabled"].as_bool(),
            memory_dir: string("autoMemoryDirectory"),
            output_style: string("outputStyle"),
            model: string("model"),
            listing_fraction: json["skillListingBudgetFraction"].as_f64(),
            description_cap: json["skillListingMaxDescChars"].as_u64().map(|cap| cap as usize),
            no_bundled_skills: json["disableBundledSkills"].as_bool(),
        }
    }

    fn overridden_by(mut self, later: Self) -> Self {
        self.excludes.extend(later.excludes);
        self.denied.extend(later.denied);
        self.skill_overrides.extend(later.skill_overrides);
        self.enabled_plugins.extend(later.enabled_plugins);
        self.variables.extend(later.variables);
        Self {
            auto_memory: later.auto_memory.or(self.auto_memory),
            memory_dir: later.memory_dir.or(self.memory_dir),
            output_style: later.output_style.or(self.output_style),
            model: later.model.or(self.model),
            listing_fraction: later.listing_fraction.or(self.listing_fraction),
            description_cap: later.description_cap.or(self.description_cap),
            no_bundled_skills: later.no_bundled_skills.or(self.no_bundled_skills),
            ..self
        }
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    pub fn is_on(&self, variable: &str) -> bool {
        self.variable(variable).is_some_and(is_truthy)
    }
}

#[derive(Serialize, Deserialize)]
enum SettingsFile {
    Valid(Box<Values>),
    NotJson { line: usize },
}

impl Document for SettingsFile {
    fn parse(bytes: &[u8], _: &Parser) -> Self {
        let text = Source::decode(bytes).text;
        match serde_json::from_str::<Map<String, Value>>(&text) {
            Ok(json) => Self::Valid(Values::from_json(&json.into()).into()),
            Err(_) if text.trim().is_empty() => Self::Valid(Box::default()),
            Err(error) => Self::NotJson { line: error.line().max(1) },
        }
    }
}

pub(crate) struct Settings {
    pub values: Values,
    pub ignored: Vec<IgnoredSettings>,
}

pub(crate) struct IgnoredSettings {
    pub path: Utf8PathBuf,
    /// The line of the first syntax error, or why there is no text.
    pub cause: Result<usize, Fault>,
}

impl Settings {
    pub fn read(reader: &mut Reader, site: &Site) -> Self {
        let mut values = Values { variables: site.variables.iter().cloned().collect(), ..Values::default() };
        let mut ignored = Vec::<IgnoredSettings>::new();
        for (dir, name) in layers(site) {
            let file = reader.files.find_in(dir, name).and_then(|file| reader.files.document::<SettingsFile>(&file));
            let cause = match file.as_deref() {
                Ok(SettingsFile::Valid(later)) => {
                    values = values.overridden_by(*later.clone());
                    continue;
                }
                Err(Fault::Absent) => continue,
                Ok(SettingsFile::NotJson { line }) => Ok(*line),
                Err(fault) => Err(*fault),
            };
            let path = dir.path.join(name);
            if ignored.iter().all(|known| known.path != path) {
                ignored.push(IgnoredSettings { path, cause });
            }
        }
        Self { values, ignored }
    }
}

/// Later ones win.
fn layers(site: &Site) -> Vec<(&Found, &'static str)> {
    let user = site.config.iter().map(|dir| (dir, "settings.json"));
    let project = [(&site.dir, ".claude/settings.json")].into_iter().filter(|_| !site.is_home(&site.dir));
    let local_dirs =
        site.main_checkout.iter().chain([&site.root, &site.dir]).filter(|_| site.viewpoint == Viewpoint::Personal);
    let local = local_dirs.map(|dir| (dir, ".claude/settings.local.json"));
    let managed = site.managed.iter().map(|dir| (dir, "managed-settings.json"));
    user.chain(project).chain(local).chain(managed).collect()
}
