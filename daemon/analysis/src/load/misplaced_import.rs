//! The file that a broken import was meant to name.

use std::collections::VecDeque;

use camino::{Utf8Path, Utf8PathBuf};

use super::site::Site;
use crate::fs::Files;
use crate::parse::imports::Import;
use crate::paths::{normalized, relative_link};

/// Every searched folder is also watched, so the search stays small.
const MAX_SEARCHED_DIRS: usize = 200;
const NOT_SEARCHED: [&str; 8] =
    ["node_modules", "target", "vendor", "dist", "build", "worktrees", "scratch", "__pycache__"];

/// Each as it would be written in a file in `base`.
pub(super) fn candidates(files: &mut Files, site: &Site, base: &Utf8Path, import: &Import) -> Vec<String> {
    let target = import.meant_target();
    let mut found: Vec<Utf8PathBuf> = [base, &site.dir.real, &site.root.real, &site.dir.real.join(".claude")]
        .iter()
        .map(|dir| normalized(&dir.join(target.trim_start_matches('/'))))
        .filter(|path| site.contains(path) && files.find(path).is_ok_and(|file| !file.is_dir))
        .collect();
    if found.is_empty() && site.contains(base) && !target.starts_with('~') {
        found = namesakes(files, site, Utf8Path::new(target).file_name().unwrap_or_default());
    }
    found.sort();
    found.dedup();
    // An import ends at `#`, so such a path can't be written as one.
    found.iter().map(|path| relative_link(base, path).replace(' ', "\\ ")).filter(|link| !link.contains('#')).collect()
}

/// Files of that name in any case, nearest the root first.
fn namesakes(files: &mut Files, site: &Site, name: &str) -> Vec<Utf8PathBuf> {
    let mut found = Vec::new();
    let mut pending = VecDeque::from([(site.root.clone(), String::from("."))]);
    for _ in 0..MAX_SEARCHED_DIRS {
        let Some((parent, child)) = pending.pop_front() else { break };
        let Some(dir) = files.dir_in(&parent, &child).filter(|dir| dir.real == normalized(&dir.path)) else { continue };
        for entry in files.list(&dir).unwrap_or_default().iter() {
            if entry.name.eq_ignore_ascii_case(name) {
                found.push(dir.real.join(&entry.name));
            } else if entry.may_be_dir
                && (entry.name == ".claude" || !entry.name.starts_with('.'))
                && !NOT_SEARCHED.contains(&&*entry.name)
            {
                pending.push_back((dir.clone(), entry.name.clone()));
            }
        }
    }
    found
}
