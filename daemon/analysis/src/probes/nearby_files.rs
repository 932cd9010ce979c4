//! A small search of the project's files, for what a broken import or an unknown command may have meant.

use camino::Utf8PathBuf;
use ctxc_common::project::CLAUDE_DIR;
use ctxc_project::documents::Files;
use ctxc_project::fs::walk::FolderWalk;
use ctxc_project::load::site::Site;

/// Every searched folder is also watched, so the search stays small.
pub(crate) const MAX_SEARCHED_DIRS: usize = 200;
/// Folders of output and of copies, which would use up the search.
const NOT_SEARCHED: [&str; 7] = ["target", "vendor", "dist", "build", "worktrees", "scratch", "__pycache__"];

pub(super) struct NearbyFiles {
    /// The files and folders that were found, nearest the root first.
    pub paths: Vec<Utf8PathBuf>,
    /// The search didn't stop at its limit.
    pub is_complete: bool,
}

impl NearbyFiles {
    pub fn search(files: &mut Files, site: &Site) -> Self {
        let mut walk = FolderWalk::new(MAX_SEARCHED_DIRS);
        walk.start_at(&site.root.real, ());
        let mut paths = Vec::new();
        while let Some(folder) = walk.next_folder(files) {
            for entry in folder.entries.iter() {
                paths.push(folder.path.join(&entry.name));
                if is_searched(&entry.name) {
                    walk.enter(&folder, entry, ());
                }
            }
        }
        Self { paths, is_complete: walk.is_complete() }
    }
}

fn is_searched(name: &str) -> bool {
    name == CLAUDE_DIR || !(name.starts_with('.') || NOT_SEARCHED.contains(&name))
}
