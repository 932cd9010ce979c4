//! Reading that notes what went wrong and carries on.

use std::cmp::Ordering;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::text::Text;
use ctxc_proto::context::{Kind, Scope};
use rustc_hash::FxHashSet;

use super::place::Place;
use super::plugins::PluginName;
use crate::claude::ClaudeCode;
use crate::documents::{Document, Files};
use crate::fs::{DirEntry, Fault, Found};

/// Files and folders under one `rules`, `skills`, `commands` or `agents` folder.
pub const MAX_ENTRIES: usize = 20_000;

/// A file that should have given text and didn't.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    /// With no link followed.
    pub file: Found,
    pub kind: Kind,
    pub scope: Scope,
    pub fault: Fault,
}

/// A sound file that Claude Code passes over, for a reason that doesn't show.
pub struct LeftOut {
    pub file: Found,
    pub role: Role,
    pub name: String,
    pub plugin: Option<Arc<PluginName>>,
    pub reason: Text,
    /// What is to blame.
    pub setting: Option<Place>,
}

/// What a file is being read as.
pub type Role = (Kind, Scope);

pub struct Reader<'a> {
    pub files: Files<'a>,
    pub problems: Vec<Problem>,
    pub left_out: Vec<LeftOut>,
    noted: FxHashSet<Utf8PathBuf>,
}

impl<'a> Reader<'a> {
    pub fn new(files: Files<'a>) -> Self {
        Self { files, problems: Vec::new(), left_out: Vec::new(), noted: FxHashSet::default() }
    }

    pub fn claude(&self) -> &'static ClaudeCode {
        self.files.parser.claude
    }

    pub fn note(&mut self, path: &Utf8Path, (kind, scope): Role, fault: Fault) {
        if fault != Fault::Absent && self.noted.insert(path.to_owned()) {
            self.problems.push(Problem { file: Found::real_file(path), kind, scope, fault });
        }
    }

    /// For what is of no plugin, and is left out by no setting.
    pub fn leave_out(&mut self, file: Found, role: Role, name: String, reason: Text) {
        self.left_out.push(LeftOut { file, role, name, plugin: None, reason, setting: None });
    }

    pub fn find_in(&mut self, dir: &Found, relative: &str, role: Role) -> Option<Found> {
        self.files.find_in(dir, relative).map_err(|fault| self.note(&dir.path.join(relative), role, fault)).ok()
    }

    pub fn document<D: Document>(&mut self, file: &Found, role: Role) -> Option<Arc<D>> {
        self.files.document(file).map_err(|fault| self.note(&file.path, role, fault)).ok()
    }

    /// Empty for a file, and for a folder that can't be listed or is beyond reason.
    pub fn list(&mut self, dir: &Found, role: Role) -> Arc<[DirEntry]> {
        if !dir.is_dir {
            return Arc::default();
        }
        let fault = match self.files.list(dir) {
            Ok(entries) if entries.len() <= MAX_ENTRIES => return entries,
            Ok(_) => Fault::TooMany { limit: MAX_ENTRIES },
            Err(fault) => fault,
        };
        self.note(&dir.path, role, fault);
        Arc::default()
    }

    /// Every `*.md` below `top` in name order, following links.
    pub fn markdown_below(&mut self, top: &Found, role: Role) -> Vec<Found> {
        let (mut found, mut entered) = (Vec::new(), FxHashSet::default());
        let mut pending = vec![top.clone()];
        while let Some(next) = pending.pop() {
            if found.len() + entered.len() > MAX_ENTRIES {
                self.note(&top.path, role, Fault::TooMany { limit: MAX_ENTRIES });
                break;
            }
            if !next.is_dir {
                if next.path.as_str().ends_with(".md") {
                    found.push(next);
                }
            } else if entered.insert(next.real.clone()) {
                for entry in
                    self.list(&next, role).iter().rev().filter(|entry| entry.may_be_dir || entry.name.ends_with(".md"))
                {
                    pending.extend(self.find_in(&next, &entry.name, role));
                }
            }
        }
        found
    }
}

/// The order of JavaScript's `localeCompare`, as far as names of skills need it.
pub fn listing_order(a: &str, b: &str) -> Ordering {
    let rank = |c: char| match " _-,;:!?.".find(c) {
        Some(position) => position as u32,
        None => 16 + c.to_ascii_lowercase() as u32,
    };
    a.chars().map(rank).cmp(b.chars().map(rank)).then_with(|| b.cmp(a))
}
