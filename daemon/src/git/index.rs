//! Which files git tracks, which it ignores, and how it checks them out.

use std::fs;

use anyhow::Result;
use camino::Utf8Path;
use ctxc_analysis::{Checkout, GitIndex, Loader, Repository, Tracked};
use ctxc_common::repository::{OnDisk, exclude_file};
use ctxc_proto::request::Launch;

use super::command::{EXECUTABLE_MODE, LINK_MODE, is_repository, listed_files, output};
use super::objects::BlobReader;

/// The repository around the launch directory. Outside git, it has no index.
pub fn repository<'a>(loader: Loader<'a>, launch: &Launch) -> Result<Repository<'a>> {
    let root = loader.root(launch)?;
    Ok(Repository::new(loader.fs, &root, read_index(&root)))
}

fn read_index(root: &Utf8Path) -> GitIndex {
    if !is_repository(root) {
        return GitIndex::None;
    }
    let Some(listing) = output(root, &["ls-files", "--stage", "-z"]) else {
        return GitIndex::Unreadable;
    };
    let blobs = BlobReader::new(root);
    GitIndex::Read {
        entries: listed_files(&listing).map(|(details, path)| (path.to_owned(), tracked_file(details))).collect(),
        excludes: read_excludes(root),
        checkout: read_checkout_settings(root),
        blob: Box::new(move |id, limit| blobs.read(id, limit).ok()),
    }
}

/// `details` starts with the file's mode and the id of its blob.
fn tracked_file(details: &str) -> Tracked {
    let mut fields = details.split(' ');
    let mode = fields.next().unwrap_or_default();
    let id = fields.next().unwrap_or_default().to_owned();
    Tracked { is_link: mode == LINK_MODE, is_executable: mode == EXECUTABLE_MODE, id }
}

fn read_checkout_settings(root: &Utf8Path) -> Checkout {
    let settings = output(root, &["config", "--get-regexp", r"^core\.(filemode|autocrlf)$"]).unwrap_or_default();
    Checkout {
        ignores_modes: last_value(&settings, "core.filemode") == Some("false"),
        converts_line_ends: cfg!(windows) || matches!(last_value(&settings, "core.autocrlf"), Some("true" | "input")),
    }
}

/// Git lists a setting once for each file that sets it, and the last one counts.
fn last_value<'s>(settings: &'s str, key: &str) -> Option<&'s str> {
    settings.lines().rev().find_map(|line| line.strip_prefix(key)?.strip_prefix(' '))
}

/// The text of the user's global ignore file, and then of the repository's `info/exclude`.
fn read_excludes(root: &Utf8Path) -> String {
    let default = match std::env::var("XDG_CONFIG_HOME") {
        Ok(config) if !config.is_empty() => format!("--default={config}/git/ignore"),
        _ => "--default=~/.config/git/ignore".to_owned(),
    };
    let mut files = Vec::new();
    if let Some(global) = output(root, &["config", "--path", &default, "core.excludesFile"]) {
        files.push(root.join(global.trim_end()));
    }
    files.push(exclude_file(&mut OnDisk, root));

    let mut text = String::new();
    for file in files {
        if let Ok(bytes) = fs::read(file) {
            text.push_str(&String::from_utf8_lossy(&bytes));
            text.push('\n');
        }
    }
    text
}
