//! Finding the folders below the launch directory that may hold instructions or skills.

use std::io;

use camino::Utf8Path;
use ctxc_common::project::{AGENTS_MD, CLAUDE_DIR, INSTRUCTION_FILES};
use ctxc_common::repository::DOT_GIT;

use crate::documents::{Files, PlainText};
use crate::fs::git::{GITIGNORE, IgnoreStack};
use crate::fs::walk::{FolderWalk, VisitedFolder, real_dir};
use crate::fs::{DirEntry, FileSystem, Found, Stat};
use crate::load::git_files;
use crate::load::site::Site;
use crate::model::skill::SKILL_FILE;

const MAX_FOLDERS_IN_GIT: usize = 200_000;
/// Outside git, nothing says what is the project's and what is a download or a whole disk.
const MAX_FOLDERS_OUTSIDE_GIT: usize = 20_000;

/// A file system that lists only what the walk needs, so that the record is small and a new source file is no change.
pub struct FolderOutline<'a>(pub &'a dyn FileSystem);

impl FileSystem for FolderOutline<'_> {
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

/// Whether the entry makes its folder a package. Case is ignored, since the file system may ignore it too.
fn marks_package(entry: &DirEntry) -> bool {
    entry.name == CLAUDE_DIR || INSTRUCTION_FILES.iter().any(|name| name.eq_ignore_ascii_case(&entry.name))
}

/// The folders that may be packages.
#[derive(Default)]
pub struct PackageDirs {
    /// Each folder comes after those that it lies in.
    pub dirs: Vec<Found>,
    /// There were too many folders to look in them all.
    pub is_cut_short: bool,
}

/// Finds the packages, but none in what git ignores, in another repository or inside `.claude`.
pub fn walk(files: &mut Files, site: &Site) -> PackageDirs {
    let is_home_or_above = site.real_home.as_ref().is_some_and(|home| home.starts_with(&site.dir.real));
    if !site.in_git && is_home_or_above {
        return PackageDirs::default();
    }
    let mut walk = FolderWalk::new(if site.in_git { MAX_FOLDERS_IN_GIT } else { MAX_FOLDERS_OUTSIDE_GIT });
    walk.start_at(&site.dir.real, ignores_above(files, site));
    let mut dirs = Vec::new();
    while let Some(folder) = walk.next_folder(files) {
        if !folder.is_start && folder.has(DOT_GIT) {
            continue;
        }
        let mut ignores = folder.inherited.clone();
        if folder.has(GITIGNORE) {
            ignores = with_gitignore(files, ignores, &real_dir(&folder.path));
        }
        for entry in folder.entries.iter() {
            if entry.may_be_dir && entry.name != CLAUDE_DIR && !ignores.ignores_folder(&folder.path.join(&entry.name)) {
                walk.enter(&folder, entry, ignores.clone());
            }
        }
        if !folder.is_start && is_package(&folder) {
            dirs.push(real_dir(&folder.path));
        }
    }
    dirs.sort_by(|a, b| a.path.cmp(&b.path));
    PackageDirs { dirs, is_cut_short: !walk.is_complete() }
}

fn is_package(folder: &VisitedFolder<IgnoreStack>) -> bool {
    let mut marks = folder.entries.iter().filter(|entry| marks_package(entry));
    // Skills ship an `AGENTS.md` for other tools.
    marks.any(|mark| mark.name != AGENTS_MD || !folder.has(SKILL_FILE))
}

/// The repository's own excludes, and the ignore files of the folders above the launch directory.
fn ignores_above(files: &mut Files, site: &Site) -> IgnoreStack {
    let root = &site.root.real;
    let mut ignores = IgnoreStack::default().with(root, &git_files::excludes(files, root));
    for above in site.upward.iter().rev() {
        if site.contains(&above.real) && above.real != site.dir.real {
            ignores = with_gitignore(files, ignores, above);
        }
    }
    ignores
}

fn with_gitignore(files: &mut Files, ignores: IgnoreStack, dir: &Found) -> IgnoreStack {
    match files.document_in::<PlainText>(dir, GITIGNORE) {
        Some(text) => ignores.with(&dir.real, &text.0),
        None => ignores,
    }
}
