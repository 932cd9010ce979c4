//! Which project is meant, and in what environment.

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::project::{self, Nearest};
use ctxc_common::repository;
use ctxc_proto::request::{Choices, Environment, Launch, Query};
use ctxc_proto::variables;

use crate::apply::disk;
use crate::cli::QueryArgs;

const MANAGED_DIR: &str = if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else {
    "/etc/claude-code"
};

pub fn environment() -> Environment {
    Environment {
        home: env::home_dir().and_then(absolute),
        config_dir: path_variable("CLAUDE_CONFIG_DIR"),
        managed_dir: path_variable("CTXC_MANAGED_DIR").or_else(|| Some(MANAGED_DIR.into())),
        variables: variables::ALL.iter().filter_map(|&name| variable(name)).chain(gateway()).collect(),
    }
}

fn absolute(path: PathBuf) -> Option<Utf8PathBuf> {
    Utf8PathBuf::try_from(std::path::absolute(path).ok()?).ok()
}

fn path_variable(name: &str) -> Option<Utf8PathBuf> {
    absolute(env::var_os(name)?.into())
}

fn variable(name: &str) -> Option<(String, String)> {
    Some((name.to_owned(), env::var(name).ok()?))
}

/// Says only that a gateway is set. Its address can hold a password, and the daemon stores what it is sent.
fn gateway() -> Option<(String, String)> {
    let address = env::var(variables::BASE_URL).ok()?;
    if address.trim().is_empty() || address.trim_end_matches('/') == "https://api.anthropic.com" {
        return None;
    }
    Some((variables::BASE_URL.to_owned(), "set".to_owned()))
}

/// Returns the absolute path with every link followed, as far as the path exists.
pub fn real_path(path: &Path) -> Result<Utf8PathBuf> {
    let absolute = std::path::absolute(path).with_context(|| format!("cannot use the path \"{}\"", path.display()))?;
    Ok(disk::resolved(&utf8(absolute)?))
}

/// Returns the folder with every link followed, as a process started there would see it.
pub fn real_dir(path: &Path) -> Result<Utf8PathBuf> {
    let real = dunce::canonicalize(path).with_context(|| format!("cannot open {}", path.display()))?;
    ensure!(real.is_dir(), "{} is not a folder", path.display());
    utf8(real)
}

pub fn current_dir() -> Result<Utf8PathBuf> {
    utf8(env::current_dir().context("cannot open the current folder")?)
}

fn utf8(path: PathBuf) -> Result<Utf8PathBuf> {
    Utf8PathBuf::try_from(path).map_err(|error| anyhow!("{} is not a UTF-8 path", error.as_path().display()))
}

pub struct Located {
    pub launch: Launch,
    /// False when the folder surely has no configuration, so that a prompt need not ask the daemon.
    pub may_be_configured: bool,
}

/// Locates `path` exactly, or else the nearest folder upward that has configuration or is a repository.
pub fn locate(path: Option<&Path>) -> Result<Located> {
    let env = environment();
    if let Some(path) = path {
        return Ok(Located { launch: Launch { dir: real_dir(path)?, env }, may_be_configured: true });
    }
    let here = current_dir()?;
    let Nearest { dir, may_be_configured } = project::nearest(&here, &env);
    Ok(Located { launch: Launch { dir: dir.to_owned(), env }, may_be_configured })
}

/// Returns the launch that would read a file, and the file as a session there would name it. The file need not exist.
///
/// Without `dir`, the launch is in the current project. For a file outside that, it is in the file's own project.
pub fn locate_for_file(dir: Option<&Path>, file: &Path) -> Result<(Launch, Utf8PathBuf)> {
    let file = match dir {
        Some(dir) if !file.exists() && dir.join(file).exists() => dir.join(file),
        _ => file.to_owned(),
    };
    let file = utf8(std::path::absolute(file).context("--for needs a file")?)?;
    ensure!(!file.is_dir(), "{file} is a folder; --for takes a file");
    let Located { mut launch, may_be_configured } = locate(dir)?;
    let folder = file.ancestors().skip(1).find_map(|folder| real_dir(folder.as_std_path()).ok());
    let is_here = may_be_configured && seen_from(&launch.dir, &file).is_some();
    if dir.is_none()
        && !is_here
        && let Some(folder) = folder
    {
        let root = repository::find_root(folder.ancestors(), Utf8Path::exists);
        launch.dir = root.unwrap_or_else(|| project::nearest(&folder, &launch.env).dir).to_owned();
    }
    let seen = seen_from(&launch.dir, &file).or_else(|| seen_from(file.ancestors().last()?, &file));
    Ok((launch, seen.unwrap_or(file)))
}

/// Returns the file's path through `dir`, or `None` for a file outside it.
/// Links are followed up to `dir`, but not inside it.
fn seen_from(dir: &Utf8Path, file: &Utf8Path) -> Option<Utf8PathBuf> {
    let above: Vec<_> = file.ancestors().skip(1).collect();
    for folder in above.into_iter().rev() {
        if let Ok(rest) = file.strip_prefix(folder)
            && rest.iter().all(|part| part != "..")
            && let Ok(real) = real_dir(folder.as_std_path())
            && real.starts_with(dir)
        {
            return Some(real.join(rest));
        }
    }
    None
}

impl QueryArgs {
    pub fn choices(&self) -> Choices {
        Choices { plan: self.answer.plan, model: self.answer.model.clone(), language: self.answer.lang }
    }

    pub fn query(&self) -> Result<Query> {
        Ok(self.query_about(locate(self.path.as_deref())?.launch))
    }

    /// Returns the current folder, if the project was found above it.
    pub fn started_below(&self, project: &Launch) -> Option<Utf8PathBuf> {
        let here = current_dir().ok()?;
        if self.path.is_none() && here != project.dir { Some(here) } else { None }
    }

    pub fn query_about(&self, launch: Launch) -> Query {
        Query { launch, choices: self.choices(), progress: io::stderr().is_terminal() }
    }
}
