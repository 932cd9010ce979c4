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

use super::site::Site;
use super::wiring::servers::Setup;
use crate::claude::ClaudeCode;
use crate::documents::{Document, Files, Parser};
use crate::fs::Gist;

const MILLISECONDS_PER_WEEK: f64 = 7.0 * 24.0 * 3600.0 * 1000.0;
/// What a use is still worth, however long ago it was.
const LEAST_WEIGHT: f64 = 0.1;

#[derive(Default, Hash)]
pub struct UserState {
    /// The projects whose imports may leave the launch directory.
    approved: Vec<Utf8PathBuf>,
    trusted: Vec<Utf8PathBuf>,
    pub variables: Vec<(String, String)>,
    /// Of MCP, each with the project that it is for.
    servers: Vec<(Option<Utf8PathBuf>, Setup)>,
    disabled_servers: Vec<(Utf8PathBuf, String)>,
    /// How often each skill was used, and when last, in milliseconds since the Unix epoch.
    skill_usage: BTreeMap<String, (u64, u64)>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Written {
    projects: BTreeMap<Utf8PathBuf, Project>,
    env: Value,
    skill_usage: Value,
    mcp_servers: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Project {
    has_claude_md_external_includes_approved: Value,
    has_trust_dialog_accepted: Value,
    mcp_servers: Value,
    disabled_mcp_servers: Value,
}

impl Document for UserState {
    /// Claude Code rewrites the file all day, and that must not reload every project.
    const GIST: Option<Gist> = Some(|bytes| {
        let mut hasher = Xxh3Default::new();
        Self::of(bytes).hash(&mut hasher);
        hasher.digest128()
    });

    fn max_bytes(_: &ClaudeCode) -> u64 {
        128 << 20
    }

    fn parse(bytes: &[u8], _: &Parser) -> Self {
        Self::of(bytes)
    }
}

impl UserState {
    pub fn read(files: &mut Files, site: &Site) -> Arc<Self> {
        let file = site.state_file.as_ref().and_then(|path| files.find(path).ok());
        file.and_then(|file| files.document(&file).ok()).unwrap_or_default()
    }

    fn of(bytes: &[u8]) -> Self {
        let Written { projects, env, skill_usage, mcp_servers } =
            serde_json::from_slice(bom::strip_bytes(bytes)).unwrap_or_default();
        let projects_with = |flag: fn(&Project) -> &Value| {
            projects.iter().filter(|(_, project)| *flag(project) == true).map(|(dir, _)| dir.clone()).collect()
        };
        let variable = |name: &&str| Some((name.to_string(), env[name].as_str()?.to_owned()));
        let usage = |(name, uses): (&String, &Value)| {
            Some((name.clone(), (uses["usageCount"].as_u64()?, uses["lastUsedAt"].as_u64()?)))
        };
        let setups = |servers: &Value| {
            servers.as_object().into_iter().flatten().map(|(name, server)| Setup::of(name, server)).collect::<Vec<_>>()
        };
        let mut servers: Vec<_> = setups(&mcp_servers).into_iter().map(|setup| (None, setup)).collect();
        let mut disabled_servers = Vec::new();
        for (dir, project) in &projects {
            servers.extend(setups(&project.mcp_servers).into_iter().map(|setup| (Some(dir.clone()), setup)));
            let disabled = project.disabled_mcp_servers.as_array().into_iter().flatten().filter_map(Value::as_str);
            disabled_servers.extend(disabled.map(|name| (dir.clone(), name.to_owned())));
        }
        // Its address can hold a password.
        let gateway = variable(&variables::BASE_URL).map(|(name, _)| (name, String::new()));
        Self {
            servers,
            disabled_servers,
            approved: projects_with(|project| &project.has_claude_md_external_includes_approved),
            trusted: projects_with(|project| &project.has_trust_dialog_accepted),
            variables: variables::ALL.iter().filter_map(variable).chain(gateway).collect(),
            skill_usage: skill_usage.as_object().into_iter().flatten().filter_map(usage).collect(),
        }
    }

    pub fn approves_outside_imports(&self, project: &Utf8Path) -> bool {
        self.approved.iter().any(|dir| dir == project)
    }

    pub fn trusts(&self, project: &Utf8Path) -> bool {
        self.trusted.iter().any(|dir| dir == project)
    }

    /// With no project, those that the user has in all.
    pub fn servers(&self, project: Option<&Utf8Path>) -> impl Iterator<Item = &Setup> {
        self.servers.iter().filter(move |(dir, _)| dir.as_deref() == project).map(|(_, setup)| setup)
    }

    pub fn disables_server(&self, project: &Utf8Path, server: &str) -> bool {
        self.disabled_servers.iter().any(|(dir, name)| dir == project && name == server)
    }

    /// Its uses, worth half as much for each week since the last. `now` is in milliseconds.
    pub fn rank_of_skill(&self, name: &str, now: u64) -> f64 {
        self.skill_usage.get(name).map_or(0.0, |&(uses, last)| {
            let weeks = now.saturating_sub(last) as f64 / MILLISECONDS_PER_WEEK;
            uses as f64 * 0.5_f64.powf(weeks).max(LEAST_WEIGHT)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_changes_loading_is_in_the_gist() {
        let gist = |text: &str| UserState::GIST.unwrap()(text.as_bytes());
        let idle = r#"{"numStartups": 9, "env": {"TOKEN": "x"}, "projects": {"/p": {"lastCost": 1}}}"#;
        assert_eq!(gist(idle), gist("{}"));
        assert_ne!(gist(r#"{"projects": {"/p": {"hasTrustDialogAccepted": true}}}"#), gist("{}"));
    }
}
