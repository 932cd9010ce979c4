//! Which files name a folder that is to move. Each is read once, however many folders there are.

use std::collections::BTreeSet;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::project::MCP_FILE;
use ctxc_project::fs::walk::{FolderSource, FolderWalk};
use ctxc_project::fs::{DirEntry, Stat};
use rustc_hash::FxHashMap;

use super::MovingFolder;
use super::paths::FolderRelocation;
use crate::fix::Editor;

/// The folders in `.claude` or a plugin whose files are read or run on demand, and so aren't among those that load.
const SEARCHED_DIRS: [&str; 4] = ["skills", "hooks", "scripts", ".claude-plugin"];
const SEARCHED_FILES: [&str; 3] = ["README.md", "AGENTS.md", MCP_FILE];

/// For each path, the files that name it. A path in a folder that moves counts as that folder.
pub(crate) struct FolderMentions(FxHashMap<Utf8PathBuf, BTreeSet<Utf8PathBuf>>);

impl FolderMentions {
    pub fn find(editor: &Editor, folders: &[MovingFolder]) -> Self {
        let relocation = FolderRelocation::new(editor, folders.iter());
        let mut by_folder = FxHashMap::<_, BTreeSet<_>>::default();
        for file in searched_files(editor, folders) {
            let Some(text) = editor.text(&file) else { continue };
            for written in relocation.paths(&file, text.body()) {
                let named =
                    relocation.folder_around(&written.target).map_or(written.target, |folder| folder.from.clone());
                by_folder.entry(named).or_default().insert(file.clone());
            }
        }
        Self(by_folder)
    }

    /// The files that name the folder or something in it, including its own.
    pub fn files_naming(&self, folder: &MovingFolder) -> impl Iterator<Item = &Utf8Path> {
        self.0.get(&folder.from).into_iter().flatten().map(|file| &**file)
    }

    /// A file that names one of the folders which this one is lifted out of.
    pub(super) fn file_naming_group(&self, folder: &MovingFolder) -> Option<&Utf8Path> {
        let mut groups = folder.from.ancestors().skip(1).take_while(|dir| !folder.to.starts_with(dir));
        groups.find_map(|group| Some(&**self.0.get(group)?.first()?))
    }
}

/// The editable files that load, and those beside the moving folders that are read or run on demand.
fn searched_files(editor: &Editor, folders: &[MovingFolder]) -> BTreeSet<Utf8PathBuf> {
    let loaded = editor.loaded;
    let own = &loaded.published.plugins;
    let skills = loaded.skills.all.iter().chain(own.iter().flat_map(|own| &own.skills.all)).map(|skill| &skill.file);
    let agents = loaded.agents.iter().chain(own.iter().flat_map(|own| &own.agents)).map(|agent| &agent.file);
    let markdown = loaded.instructions.files.iter().map(|file| &file.file).chain(skills).chain(agents);
    let homes: BTreeSet<_> = folders.iter().map(|folder| &*folder.home).collect();

    let mut files = BTreeSet::new();
    for path in markdown.map(|file| &*file.real).chain(loaded.settings.paths()) {
        if loaded.site.owns(path) || homes.iter().any(|home| path.starts_with(home)) {
            files.insert(path.to_owned());
        }
    }
    files.extend(SEARCHED_FILES.map(|name| loaded.site.dir.real.join(name)));
    for home in homes {
        files.extend(SEARCHED_FILES.map(|name| home.join(name)));
        files.extend(on_demand_files(editor, home));
    }
    files
}

fn on_demand_files(mut editor: &Editor, home: &Utf8Path) -> Vec<Utf8PathBuf> {
    // A file that was passed over would keep a path that no longer leads anywhere, so this walk has no limit.
    let mut walk = FolderWalk::new(usize::MAX);
    for name in SEARCHED_DIRS {
        walk.start_at(&home.join(name), ());
    }
    let mut files = Vec::new();
    while let Some(folder) = walk.next_folder(&mut editor) {
        for entry in folder.entries.iter() {
            if entry.may_be_dir {
                walk.enter(&folder, entry, ());
            } else {
                files.push(folder.path.join(&entry.name));
            }
        }
    }
    files
}

/// The editor shows the project as earlier fixes have left it. It lists only regular files and real folders.
impl FolderSource for &Editor<'_> {
    fn is_real_folder(&mut self, path: &Utf8Path) -> bool {
        !self.is_file(path)
    }

    fn entries(&mut self, dir: &Utf8Path) -> Arc<[DirEntry]> {
        let mut entries = Vec::new();
        for (path, stat) in self.list(dir).unwrap_or_default() {
            let may_be_dir = match stat {
                Stat::Dir { .. } => true,
                Stat::File { .. } => false,
                _ => continue,
            };
            entries.push(DirEntry { name: path.file_name().unwrap_or_default().to_owned(), may_be_dir });
        }
        entries.into()
    }
}
