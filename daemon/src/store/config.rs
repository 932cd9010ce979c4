//! The user's `config.toml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Context, Result, bail};
use ctxc_common::bom;
use ctxc_proto::language::Language;
use ctxc_proto::summary::Plan;
use parking_lot::Mutex;
use serde::Deserialize;

const FORMAT: u32 = 1;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    version: Option<u32>,
    pub plan: Option<Plan>,
    pub language: Option<Language>,
    pub notifications: Notifications,
    /// Folders beyond this many are polled instead.
    pub max_watches: Option<usize>,
    usage: Option<bool>,
}

impl Config {
    pub fn reads_transcripts(&self) -> bool {
        self.usage != Some(false)
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Notifications {
    pub enabled: bool,
    /// A program and its arguments, run in place of the desktop notification.
    pub command: Vec<String>,
}

impl Default for Notifications {
    fn default() -> Self {
        Self { enabled: true, command: Vec::new() }
    }
}

/// Read for every answer, so that an edit needs no restart.
pub struct ConfigFile {
    path: PathBuf,
    last: Mutex<(String, Arc<Config>)>,
}

impl ConfigFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, last: Mutex::default() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn current(&self) -> Result<Arc<Config>> {
        self.read().with_context(|| self.path.display().to_string())
    }

    /// For background work, which has nobody to show a mistake to.
    pub fn last_valid(&self) -> Arc<Config> {
        self.read().unwrap_or_else(|_| self.last.lock().1.clone())
    }

    /// A file that has never been understood may be the one that forbids it.
    pub fn reads_transcripts(&self) -> bool {
        let by_last_valid = |_| {
            let (text, config) = &*self.last.lock();
            !text.is_empty() && config.reads_transcripts()
        };
        self.read().map_or_else(by_last_valid, |config| config.reads_transcripts())
    }

    fn read(&self) -> Result<Arc<Config>> {
        let text = match fs::metadata(&self.path) {
            Ok(found) if found.is_file() => fs::read_to_string(&self.path)?,
            Ok(_) => bail!("it is not a regular file"),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                String::new()
            }
            Err(error) => return Err(error.into()),
        };
        let mut last = self.last.lock();
        if last.0 != text {
            let config: Config = toml::from_str(bom::strip(&text))?;
            if let Some(version) = config.version.filter(|&version| version > FORMAT) {
                bail!("version {version} needs a newer ctxc");
            }
            *last = (text, Arc::new(config));
        }
        Ok(last.1.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_fails_queries_while_background_work_keeps_the_last_valid_file() {
        let dir = tempfile::tempdir().unwrap();
        let file = ConfigFile::new(dir.path().join("config.toml"));
        fs::write(file.path(), "\u{feff}plan = \"pro\"\r\n").unwrap();
        assert_eq!(file.current().unwrap().plan, Some(Plan::Pro));

        fs::write(file.path(), "plna = \"team\"").unwrap();
        assert!(format!("{:#}", file.current().unwrap_err()).contains("plna"));
        assert_eq!(file.last_valid().plan, Some(Plan::Pro));
    }
}
