//! The parts of `.claude.json` that change what loads. The file also holds secrets, so nothing else is kept.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::bom;
use ctxc_proto::variables;
use serde::Deserialize;
use serde_json::Value;
use xxhash_rust::xxh3::Xxh3Default;

use super::servers;
use super::site::Site;
use crate::claude::ClaudeCode;
use crate::documents::{Document, Files, Parser};
use crate::fs::PartHasher;
use crate::model::server::ServerDefinition;

const MILLISECONDS_PER_WEEK: f64 = 7.0 * 24.0 * 3600.0 * 1000.0;
/// What a use is still worth, however long ago it was.
const LEAST_WEIGHT: f64 = 0.1;

#[derive(Default, Hash)]
pub struct UserState {
    /// The projects whose imports may leave the launch directory.
    approved: Vec<Utf8PathBuf>,
    trusted: Vec<Utf8PathBuf>,
    pub variables: Vec<(String, String)>,
    /// The MCP servers, each with the project that it is for, or `None` for all projects.
    servers: Vec<(Option<Utf8PathBuf>, ServerDefinition)>,
    /// The names of the servers that are switched off, each with its project.
    disabled_servers: Vec<(Utf8PathBuf, String)>,
    skill_usage: BTreeMap<String, SkillUses>,
}

#[derive(Hash)]
struct SkillUses {
    count: u64,
    /// The time of the last use, in milliseconds since the Unix epoch.
    last: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ClaudeJson {
    projects: BTreeMap<Utf8PathBuf, ClaudeJsonProject>,
    env: Value,
    skill_usage: Value,
    mcp_servers: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ClaudeJsonProject {
    has_claude_md_external_includes_approved: Value,
    has_trust_dialog_accepted: Value,
    mcp_servers: Value,
    disabled_mcp_servers: Value,
}

impl Document for UserState {
    /// Claude Code rewrites the file all day, and that must not reload every project.
    const RELEVANT_PART: Option<PartHasher> = Some(|bytes| {
        let mut hasher = Xxh3Default::new();
        Self::from_bytes(bytes).hash(&mut hasher);
        hasher.digest128()
    });

    fn max_bytes(_: &ClaudeCode) -> u64 {
        128 << 20
    }

    fn parse(bytes: &[u8], _: &Parser) -> Self {
        Self::from_bytes(bytes)
    }
}

impl UserState {
    pub fn read(files: &mut Files, site: &Site) -> Arc<Self> {
        let file = site.state_file.as_ref().and_then(|path| files.find(path).ok());
        file.and_then(|file| files.document(&file).ok()).unwrap_or_default()
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        let file: ClaudeJson = serde_json::from_slice(bom::strip_bytes(bytes)).unwrap_or_default();
        let mut state = Self::default();
        state.add_servers(None, &file.mcp_servers);
        for (dir, project) in &file.projects {
            state.add_project(dir, project);
        }
        for name in variables::ALL {
            if let Some(value) = file.env[name].as_str() {
                state.variables.push((name.to_string(), value.to_owned()));
            }
        }
        // A gateway's address can hold a password, so only the variable's name is kept.
        if file.env[variables::BASE_URL].is_string() {
            state.variables.push((variables::BASE_URL.to_owned(), String::new()));
        }
        for (name, uses) in file.skill_usage.as_object().into_iter().flatten() {
            if let Some(count) = uses["usageCount"].as_u64()
                && let Some(last) = uses["lastUsedAt"].as_u64()
            {
                state.skill_usage.insert(name.clone(), SkillUses { count, last });
            }
        }
        state
    }

    fn add_project(&mut self, dir: &Utf8Path, project: &ClaudeJsonProject) {
        if project.has_claude_md_external_includes_approved == true {
            self.approved.push(dir.to_owned());
        }
        if project.has_trust_dialog_accepted == true {
            self.trusted.push(dir.to_owned());
        }
        self.add_servers(Some(dir), &project.mcp_servers);
        for name in project.disabled_mcp_servers.as_array().into_iter().flatten().filter_map(Value::as_str) {
            self.disabled_servers.push((dir.to_owned(), name.to_owned()));
        }
    }

    fn add_servers(&mut self, project: Option<&Utf8Path>, entries: &Value) {
        for (key, server) in entries.as_object().into_iter().flatten() {
            self.servers.push((project.map(Utf8Path::to_owned), servers::definition(key, &server.into())));
        }
    }

    pub fn approves_outside_imports(&self, project: &Utf8Path) -> bool {
        self.approved.iter().any(|dir| dir == project)
    }

    pub fn trusts(&self, project: &Utf8Path) -> bool {
        self.trusted.iter().any(|dir| dir == project)
    }

    /// Returns the user's servers for one project, or for `None` those for all projects.
    pub fn servers(&self, project: Option<&Utf8Path>) -> impl Iterator<Item = &ServerDefinition> {
        self.servers.iter().filter(move |(dir, _)| dir.as_deref() == project).map(|(_, definition)| definition)
    }

    pub fn disables_server(&self, project: &Utf8Path, server: &str) -> bool {
        self.disabled_servers.iter().any(|(dir, name)| dir == project && name == server)
    }

    /// Returns a skill's uses, worth half as much for each week since the last. `now` is in milliseconds.
    pub fn skill_rank(&self, name: &str, now: u64) -> f64 {
        let Some(uses) = self.skill_usage.get(name) else { return 0.0 };
        let weeks = now.saturating_sub(uses.last) as f64 / MILLISECONDS_PER_WEEK;
        uses.count as f64 * 0.5_f64.powf(weeks).max(LEAST_WEIGHT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_changes_loading_is_in_the_gist() {
        let gist = |text: &str| UserState::RELEVANT_PART.unwrap()(text.as_bytes());
        let idle = r#"{"numStartups": 9, "env": {"TOKEN": "x"}, "projects": {"/p": {"lastCost": 1}}}"#;
        assert_eq!(gist(idle), gist("{}"));
        assert_ne!(gist(r#"{"projects": {"/p": {"hasTrustDialogAccepted": true}}}"#), gist("{}"));
    }
}
