//! The format of a case in `cases/`.
//!
//! Paths start from a scratch folder, in which `home` is the user's home. In paths, texts and variables, `{ROOT}` stands
//! for that folder, and `{SLUG:dir}` for the name under which Claude Code keeps the memory of `dir`.

use std::collections::BTreeMap;

use serde::Deserialize;

/// Files to write, and the result `E` that Claude Code gave for them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case<E> {
    /// The version of Claude Code that gave the expected result.
    pub observed_in: String,
    /// Whether the result depends on a drive that tells `claude.md` from `CLAUDE.md`.
    #[serde(default)]
    needs_case_sensitive_names: bool,
    pub files: BTreeMap<String, FileContent>,
    /// The folders that are git repositories.
    #[serde(default = "default_repositories", rename = "git")]
    pub repositories: Vec<String>,
    /// The folder of each linked worktree, with the repository that it belongs to.
    #[serde(default)]
    pub worktrees: BTreeMap<String, String>,
    /// The folder in which Claude Code was launched.
    #[serde(default = "default_project")]
    pub cwd: String,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    #[serde(flatten)]
    pub expected: E,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub enum FileContent {
    Text(String),
    Repeated { text: String, times: usize },
    NotUtf8 { percent_encoded: String },
    Executable { script: String },
    Link { symlink: String },
}

fn default_project() -> String {
    "project".to_owned()
}

fn default_repositories() -> Vec<String> {
    vec![default_project()]
}

impl<E> Case<E> {
    /// Returns what the case needs that this platform lacks. Every case was recorded on Linux, and runs there.
    pub fn missing_feature(&self) -> Option<&'static str> {
        if cfg!(any(windows, target_os = "macos")) && self.needs_case_sensitive_names {
            return Some("case-sensitive file names");
        }
        if cfg!(not(unix)) && self.files.values().any(FileContent::needs_unix) {
            return Some("the links, file modes or absolute paths of Unix");
        }
        None
    }
}

impl FileContent {
    fn needs_unix(&self) -> bool {
        match self {
            // A Windows path means something else inside JSON, a glob or a shell command.
            Self::Text(text) => text.contains("{ROOT}"),
            Self::Executable { .. } | Self::Link { .. } => true,
            Self::Repeated { .. } | Self::NotUtf8 { .. } => false,
        }
    }
}
