//! The search of a tree of folders: nearest first, through no link, and up to a limit.
//!
//! The caller takes one folder after another, and says which of its subfolders are to be entered. So what git ignores,
//! or what else is beside the point of a search, is the caller's to decide.

use std::collections::VecDeque;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::repository::DOT_GIT;

use super::{DirEntry, FileSystem, Files, Found, Stat};

/// Folders that git or a package manager fills. They are huge, and hold nothing of the project's own.
const NEVER_ENTERED: [&str; 3] = [DOT_GIT, "node_modules", ".venv"];

/// Where a walk gets its folders from.
pub trait FolderSource {
    /// Whether a folder is at the path, and not a link to one. There is no link on the way to the path.
    fn is_real_folder(&mut self, path: &Utf8Path) -> bool;

    /// The entries of the folder. A folder that can't be listed has none.
    fn entries(&mut self, dir: &Utf8Path) -> Arc<[DirEntry]>;
}

/// Reading through `Files` puts every folder of the walk into the record.
impl<P: Copy> FolderSource for Files<'_, P> {
    fn is_real_folder(&mut self, path: &Utf8Path) -> bool {
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return false };
        self.dir_in(&real_dir(parent), name).is_some_and(|dir| dir.real.as_str() == dir.path.as_str())
    }

    fn entries(&mut self, dir: &Utf8Path) -> Arc<[DirEntry]> {
        self.list(&real_dir(dir)).unwrap_or_default()
    }
}

impl FolderSource for &dyn FileSystem {
    fn is_real_folder(&mut self, path: &Utf8Path) -> bool {
        matches!(self.stat(path), Stat::Dir { .. })
    }

    fn entries(&mut self, dir: &Utf8Path) -> Arc<[DirEntry]> {
        let mut entries = self.list(dir).unwrap_or_default();
        // In name order, a walk that meets its limit stops at the same folder on every machine.
        entries.sort_unstable();
        entries.into()
    }
}

/// The [`Found`] for a folder that has no link on its way.
pub fn real_dir(path: &Utf8Path) -> Found {
    Found { path: path.to_owned(), real: path.to_owned(), is_dir: true }
}

/// A walk under way. `T` is what each folder hands down to those in it, such as the ignore files so far.
pub struct FolderWalk<T = ()> {
    pending: VecDeque<PendingFolder<T>>,
    folders_left: usize,
}

struct PendingFolder<T> {
    path: Utf8PathBuf,
    is_start: bool,
    inherited: T,
}

pub struct VisitedFolder<T = ()> {
    pub path: Utf8PathBuf,
    pub entries: Arc<[DirEntry]>,
    /// The walk started at this folder.
    pub is_start: bool,
    pub inherited: T,
}

impl<T> FolderWalk<T> {
    /// A walk that looks at no more than `max_folders` folders and links.
    pub fn new(max_folders: usize) -> Self {
        Self { pending: VecDeque::new(), folders_left: max_folders }
    }

    pub fn start_at(&mut self, dir: &Utf8Path, inherited: T) {
        self.pending.push_back(PendingFolder { path: dir.to_owned(), is_start: true, inherited });
    }

    /// Has the walk go into an entry of `parent`, unless that is a file, a link or a folder that is never entered.
    pub fn enter(&mut self, parent: &VisitedFolder<T>, entry: &DirEntry, inherited: T) {
        if entry.may_be_dir && !NEVER_ENTERED.contains(&entry.name.as_str()) {
            self.pending.push_back(PendingFolder { path: parent.path.join(&entry.name), is_start: false, inherited });
        }
    }

    /// The next folder, or `None` at the end or at the limit. Nothing past the limit is looked at, or recorded.
    pub fn next_folder(&mut self, source: &mut impl FolderSource) -> Option<VisitedFolder<T>> {
        while self.folders_left > 0 {
            let PendingFolder { path, is_start, inherited } = self.pending.pop_front()?;
            self.folders_left -= 1;
            if is_start || source.is_real_folder(&path) {
                let entries = source.entries(&path);
                return Some(VisitedFolder { path, entries, is_start, inherited });
            }
        }
        None
    }

    /// Whether a walk that has ended saw every folder, rather than stopping at its limit.
    pub fn is_complete(&self) -> bool {
        self.pending.is_empty()
    }
}

impl<T> VisitedFolder<T> {
    pub fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.name == name)
    }
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;
    use crate::fs::{Overlay, Record};

    /// A file system with nothing in it but a link from `/p/link` to `/p/b`.
    struct OneLink;

    impl FileSystem for OneLink {
        fn stat(&self, path: &Utf8Path) -> Stat {
            if path == "/p/link" { Stat::Link("b".into()) } else { Stat::Absent }
        }

        fn list(&self, dir: &Utf8Path) -> io::Result<Vec<DirEntry>> {
            Ok(if dir == "/p" { vec![DirEntry { name: "link".into(), may_be_dir: true }] } else { Vec::new() })
        }

        fn read(&self, _: &Utf8Path, _: u64) -> io::Result<Vec<u8>> {
            Err(io::ErrorKind::NotFound.into())
        }
    }

    fn tree() -> Overlay<'static> {
        let mut fs = Overlay::new(&OneLink);
        for file in ["a/deep/x", "b/x", "x", ".git/x", ".venv/x", "a/node_modules/x"] {
            fs.set(&Utf8Path::new("/p").join(file), Some(""));
        }
        fs
    }

    /// The names of the visited folders, and then `…` if the walk stopped at its limit.
    fn visited(source: &mut impl FolderSource, max_folders: usize) -> String {
        let mut walk = FolderWalk::new(max_folders);
        walk.start_at("/p".into(), ());
        let mut names = Vec::new();
        while let Some(folder) = walk.next_folder(source) {
            names.push(folder.path.file_name().unwrap().to_owned());
            for entry in folder.entries.iter() {
                walk.enter(&folder, entry, ());
            }
        }
        names.join(" ") + if walk.is_complete() { "" } else { "…" }
    }

    #[test]
    fn the_nearest_come_first_and_links_and_installed_folders_are_left_out() {
        let fs = tree();
        assert_eq!(visited(&mut (&fs as &dyn FileSystem), 10), "p a b deep");
        assert_eq!(visited(&mut Files::new(&fs, (), Record::default()), 10), "p a b deep");
    }

    #[test]
    fn nothing_past_the_limit_is_recorded() {
        let fs = tree();
        let mut files = Files::new(&fs, (), Record::default());
        assert_eq!(visited(&mut files, 2), "p a…");
        assert_eq!(files.into_record().path_count(), 2);
    }
}
