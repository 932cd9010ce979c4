//! Finding the folders below the launch directory that may hold instructions or skills.

use std::collections::VecDeque;
use std::io;

use camino::Utf8Path;
use ctxc_common::project::{AGENTS_MD, CLAUDE_DIR, INSTRUCTION_FILES};
use ctxc_common::repository::DOT_GIT;

use crate::documents::{Files, PlainText};
use crate::fs::git::IgnoreStack;
use crate::fs::{DirEntry, FileSystem, Found, Stat};
use crate::load::site::Site;
use crate::load::skills::SKILL_FILE;

const GITIGNORE: &str = ".gitignore";
const MAX_FOLDERS_IN_GIT: usize = 200_000;
/// There, nothing says what is the project's and what is a download or a whole disk.
const MAX_FOLDERS_OUTSIDE_GIT: usize = 20_000;

/// Lists only what the walk needs, so that it holds little, and a new source file is no change.
pub struct Outline<'a>(pub &'a dyn FileSystem);

impl FileSystem for Outline<'_> {
    fn stat(&self, path: &Utf8Path) -> Stat {
        self.0.stat(path)
    }

    fn list(&self, dir: &Utf8Path) -> io::Result<Vec<DirEntry>> {
        let mut entries = self.0.list(dir)?;
        entries.retain(|entry| {
            entry.may_be_dir || marks_package(entry) || [GITIGNORE, DOT_GIT, SKILL_FILE].contains(&&*entry.name)
        });
        Ok(entries)
    }

    fn read(&self, file: &Utf8Path, limit: u64) -> io::Result<Vec<u8>> {
        self.0.read(file, limit)
    }
}

/// In any case of letters, since the file system may not tell them apart.
fn marks_package(entry: &DirEntry) -> bool {
    entry.name == CLAUDE_DIR || INSTRUCTION_FILES.iter().any(|name| name.eq_ignore_ascii_case(&entry.name))
}

#[derive(Default)]
pub struct Walked {
    /// Each after those that it lies in.
    pub dirs: Vec<Found>,
    pub is_cut_short: bool,
}

/// Leaves out what git ignores, links, other repositories, `node_modules` and what is inside `.claude`.
pub fn walk(files: &mut Files, site: &Site) -> Walked {
    let mut walked = Walked::default();
    if !site.in_git && site.real_home.as_ref().is_some_and(|home| home.starts_with(&site.dir.real)) {
        return walked;
    }
    let mut pending = VecDeque::from([(site.dir.clone(), ignores_above(files, site))]);
    for _ in 0..if site.in_git { MAX_FOLDERS_IN_GIT } else { MAX_FOLDERS_OUTSIDE_GIT } {
        let Some((dir, mut ignores)) = pending.pop_front() else { break };
        let entries = files.list(&dir).unwrap_or_default();
        let has = |name: &str| entries.iter().any(|entry| entry.name == name);
        let is_below = dir.real.as_str() != site.dir.real.as_str();
        if is_below && has(DOT_GIT) {
            continue;
        }
        if has(GITIGNORE) {
            ignores = with_file(files, &ignores, &dir, GITIGNORE);
        }
        for entry in entries.iter().filter(|entry| entry.may_be_dir) {
            let is_passed_over = [DOT_GIT, CLAUDE_DIR, "node_modules"].contains(&&*entry.name)
                || ignores.ignores_folder(&dir.real.join(&entry.name));
            if !is_passed_over {
                let child = files.dir_in(&dir, &entry.name).filter(|child| child.real.as_str() == child.path.as_str());
                pending.extend(child.map(|child| (child, ignores.clone())));
            }
        }
        // Skills ship an `AGENTS.md` for other tools.
        let is_skills_own = |entry: &DirEntry| entry.name == AGENTS_MD && has(SKILL_FILE);
        if is_below && entries.iter().any(|entry| marks_package(entry) && !is_skills_own(entry)) {
            walked.dirs.push(dir);
        }
    }
    walked.dirs.sort_by(|a, b| a.path.cmp(&b.path));
    Walked { is_cut_short: !pending.is_empty(), ..walked }
}

/// The repository's own excludes, and the ignore files of the folders above the launch directory.
fn ignores_above(files: &mut Files, site: &Site) -> IgnoreStack {
    let mut ignores = with_file(files, &IgnoreStack::default(), &site.root, ".git/info/exclude");
    for above in site.upward.iter().rev().filter(|above| site.contains(&above.real) && above.real != site.dir.real) {
        ignores = with_file(files, &ignores, above, GITIGNORE);
    }
    ignores
}

fn with_file(files: &mut Files, ignores: &IgnoreStack, dir: &Found, name: &str) -> IgnoreStack {
    files.document_in::<PlainText>(dir, name).map_or_else(|| ignores.clone(), |text| ignores.with(&dir.real, &text.0))
}
