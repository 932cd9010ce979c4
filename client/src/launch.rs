//! Which project is meant, and in what environment.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use camino::Utf8PathBuf;
use ctxc_common::project::{self, Nearest};
use ctxc_proto::request::{Choices, Environment, Launch, Query};
use ctxc_proto::variables;

use crate::cli::QueryArgs;

const MANAGED_DIR: &str = if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else {
    "/etc/claude-code"
};

pub fn environment() -> Environment {
    let absolute = |path: PathBuf| Utf8PathBuf::try_from(std::path::absolute(path).ok()?).ok();
    let path_in = |variable| env::var_os(variable).map(PathBuf::from).and_then(absolute);
    Environment {
        home: env::home_dir().and_then(absolute),
        config_dir: path_in("CLAUDE_CONFIG_DIR"),
        managed_dir: path_in("CTXC_MANAGED_DIR").or_else(|| Some(MANAGED_DIR.into())),
        variables: variables::ALL.iter().filter_map(|&name| Some((name.to_owned(), env::var(name).ok()?))).collect(),
    }
}

/// With every link followed, as a process started there would see it.
pub fn real_dir(path: &Path) -> Result<Utf8PathBuf> {
    let real = dunce::canonicalize(path).with_context(|| format!("cannot open {}", path.display()))?;
    ensure!(real.is_dir(), "{} is not a folder", path.display());
    utf8(real)
}

fn utf8(path: PathBuf) -> Result<Utf8PathBuf> {
    Utf8PathBuf::try_from(path).map_err(|error| anyhow!("{} is not a UTF-8 path", error.as_path().display()))
}

pub struct Located {
    pub launch: Launch,
    /// False when there is surely nothing, which spares a prompt its question.
    pub may_be_configured: bool,
}

/// `path` exactly, or else the nearest folder upward that has configuration or is a repository.
pub fn locate(path: Option<&Path>) -> Result<Located> {
    let env = environment();
    if let Some(path) = path {
        return Ok(Located { launch: Launch { dir: real_dir(path)?, env }, may_be_configured: true });
    }
    let here = utf8(env::current_dir().context("cannot open the current folder")?)?;
    let Nearest { dir, may_be_configured } = project::nearest(&here, &env);
    Ok(Located { launch: Launch { dir: dir.to_owned(), env }, may_be_configured })
}

impl QueryArgs {
    pub fn choices(&self) -> Choices {
        Choices { plan: self.plan, model: self.model.clone(), language: self.lang }
    }

    pub fn query(&self) -> Result<Query> {
        Ok(Query { launch: locate(self.path.as_deref())?.launch, choices: self.choices() })
    }
}
