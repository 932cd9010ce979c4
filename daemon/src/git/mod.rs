//! What git says about a project: its index, its ignore files, its revisions and its history.

mod command;
mod log;
mod objects;
mod past;
pub mod staged;
mod tree;

use std::fs;

use anyhow::Result;
use camino::Utf8Path;
use ctxc_analysis::{Checkout, Index, Loader, Repository, Tracked};
use ctxc_proto::request::Launch;

use self::command::{EXECUTABLE, LINK, is_repository, output};
use self::objects::Objects;
pub use self::past::GitPast;
pub use self::tree::GitTree;

pub fn repository<'a>(loader: Loader<'a>, launch: &Launch) -> Result<Repository<'a>> {
    let root = loader.root(launch)?;
    Ok(Repository::new(loader.fs, &root, index(&root)))
}

fn index(root: &Utf8Path) -> Index {
    if !is_repository(root) {
        return Index::None;
    }
    let Some(listing) = output(root, &["ls-files", "--stage", "-z"]) else {
        return Index::Unreadable;
    };
    let entry = |(details, path): (&str, &str)| {
        let mut fields = details.split(' ');
        let mode = fields.next().unwrap_or_default();
        (
            path.to_owned(),
            Tracked {
                is_link: mode == LINK,
                is_executable: mode == EXECUTABLE,
                id: fields.next().unwrap_or_default().to_owned(),
            },
        )
    };
    let entries = listing.split('\0').filter_map(|line| line.split_once('\t')).map(entry).collect();
    let objects = Objects::of(root);
    Index::Read {
        entries,
        excludes: excludes(root),
        checkout: checkout(root),
        blob: Box::new(move |id, limit| objects.blob(id, limit).ok()),
    }
}

fn checkout(root: &Utf8Path) -> Checkout {
    let settings = output(root, &["config", "--get-regexp", r"^core\.(filemode|autocrlf)$"]).unwrap_or_default();
    let last = |key| settings.lines().rev().find_map(|line| line.strip_prefix(key));
    Checkout {
        ignores_modes: last("core.filemode ") == Some("false"),
        converts_line_ends: cfg!(windows) || matches!(last("core.autocrlf "), Some("true" | "input")),
    }
}

fn excludes(root: &Utf8Path) -> String {
    let default = match std::env::var("XDG_CONFIG_HOME") {
        Ok(config) if !config.is_empty() => format!("--default={config}/git/ignore"),
        _ => "--default=~/.config/git/ignore".to_owned(),
    };
    let global = output(root, &["config", "--path", &default, "core.excludesFile"]);
    let own = output(root, &["rev-parse", "--git-path", "info/exclude"]);
    let files = global.iter().chain(&own).filter_map(|path| fs::read(root.join(path.trim_end())).ok());
    files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned() + "\n").collect()
}
