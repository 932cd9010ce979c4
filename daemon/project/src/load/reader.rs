//! Reading that notes what went wrong and carries on.

use std::cmp::Ordering;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::entry::{Kind, Scope};
use rustc_hash::FxHashSet;

use crate::claude::ClaudeCode;
use crate::documents::{Document, Files};
use crate::fs::{DirEntry, Found, ReadFault};
use crate::model::left_out::{LeftOut, Omission, Problem};

/// The most files and folders that are read under one `rules`, `skills`, `commands` or `agents` folder.
pub const MAX_ENTRIES: usize = 20_000;

/// What a file is being read as.
pub type Role = (Kind, Scope);

pub struct Reader<'a> {
    pub files: Files<'a>,
    pub problems: Vec<Problem>,
    pub left_out: Vec<LeftOut>,
    /// The paths of `problems`.
    noted: FxHashSet<Utf8PathBuf>,
}

impl<'a> Reader<'a> {
    pub fn new(files: Files<'a>) -> Self {
        Self { files, problems: Vec::new(), left_out: Vec::new(), noted: FxHashSet::default() }
    }

    pub fn claude(&self) -> &'static ClaudeCode {
        self.files.parser.claude
    }

    pub fn note(&mut self, path: &Utf8Path, (kind, scope): Role, fault: ReadFault) {
        if fault != ReadFault::Absent && self.noted.insert(path.to_owned()) {
            self.problems.push(Problem { file: Found::real_file(path), kind, scope, fault });
        }
    }

    /// Notes a file that belongs to no plugin.
    pub fn leave_out(&mut self, file: Found, (kind, scope): Role, name: String, omission: Omission) {
        self.left_out.push(LeftOut { file, kind, scope, name, plugin: None, omission });
    }

    pub fn find_in(&mut self, dir: &Found, relative: &str, role: Role) -> Option<Found> {
        self.files.find_in(dir, relative).map_err(|fault| self.note(&dir.path.join(relative), role, fault)).ok()
    }

    pub fn document<D: Document>(&mut self, file: &Found, role: Role) -> Option<Arc<D>> {
        self.files.document(file).map_err(|fault| self.note(&file.path, role, fault)).ok()
    }

    /// Returns nothing for a file, and for a folder that can't be listed or has too many entries.
    pub fn list(&mut self, dir: &Found, role: Role) -> Arc<[DirEntry]> {
        if !dir.is_dir {
            return Arc::default();
        }
        let fault = match self.files.list(dir) {
            Ok(entries) if entries.len() <= MAX_ENTRIES => return entries,
            Ok(_) => ReadFault::TooMany { limit: MAX_ENTRIES },
            Err(fault) => fault,
        };
        self.note(&dir.path, role, fault);
        Arc::default()
    }

    /// Returns every `*.md` below `top` in name order, following links.
    pub fn markdown_below(&mut self, top: &Found, role: Role) -> Vec<Found> {
        let mut found = Vec::new();
        let mut entered = FxHashSet::default();
        let mut pending = vec![top.clone()];
        while let Some(next) = pending.pop() {
            if found.len() + entered.len() > MAX_ENTRIES {
                self.note(&top.path, role, ReadFault::TooMany { limit: MAX_ENTRIES });
                break;
            }
            if !next.is_dir {
                if next.path.as_str().ends_with(".md") {
                    found.push(next);
                }
            } else if entered.insert(next.real.clone()) {
                for entry in self.list(&next, role).iter().rev() {
                    if entry.may_be_dir || entry.name.ends_with(".md") {
                        pending.extend(self.find_in(&next, &entry.name, role));
                    }
                }
            }
        }
        found
    }
}

/// Compares as JavaScript's `localeCompare` does, as far as names of skills need it.
pub fn listing_order(a: &str, b: &str) -> Ordering {
    a.chars().map(sort_rank).cmp(b.chars().map(sort_rank)).then_with(|| b.cmp(a))
}

/// Punctuation comes before digits and letters, and case makes no difference.
fn sort_rank(character: char) -> u32 {
    match " _-,;:!?.".find(character) {
        Some(position) => position as u32,
        None => 16 + character.to_ascii_lowercase() as u32,
    }
}
