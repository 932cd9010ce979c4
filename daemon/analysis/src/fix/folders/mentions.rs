//! Which files name a folder that is to move. Each is read once, however many folders there are.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::project::MCP_FILE;
use ctxc_project::fs::Stat;
use rustc_hash::FxHashMap;

use super::Folder;
use super::paths::Relocation;
use crate::fix::Editor;

/// In `.claude` or a plugin. Their files are read or run on demand, and so aren't among those that load.
const SEARCHED_DIRS: [&str; 4] = ["skills", "hooks", "scripts", ".claude-plugin"];
const SEARCHED_FILES: [&str; 3] = ["README.md", "AGENTS.md", MCP_FILE];

/// By the folder that they name, or name something in.
pub(crate) struct Mentions(FxHashMap<Utf8PathBuf, BTreeSet<Utf8PathBuf>>);

impl Mentions {
    pub fn find(editor: &Editor, folders: &[Folder]) -> Self {
        let (relocation, mut by_folder) =
            (Relocation::new(editor, folders.iter()), FxHashMap::<_, BTreeSet<_>>::default());
        for file in searched(editor, folders) {
            let Some(text) = editor.text(&file) else { continue };
            for written in relocation.paths(&file, text.body()) {
                let named = relocation.folder_of(&written.target).map_or(written.target, |folder| folder.from.clone());
                by_folder.entry(named).or_default().insert(file.clone());
            }
        }
        Self(by_folder)
    }

    /// Its own files too.
    pub fn of(&self, folder: &Folder) -> impl Iterator<Item = &Utf8Path> {
        self.0.get(&folder.from).into_iter().flatten().map(|file| &**file)
    }

    /// A file that names one of the folders which this one is lifted out of.
    pub(super) fn of_group(&self, folder: &Folder) -> Option<&Utf8Path> {
        let mut groups = folder.from.ancestors().skip(1).take_while(|dir| !folder.to.starts_with(dir));
        groups.find_map(|group| Some(&**self.0.get(group)?.first()?))
    }
}

fn searched(editor: &Editor, folders: &[Folder]) -> BTreeSet<Utf8PathBuf> {
    let (loaded, site) = (editor.loaded, &editor.loaded.site);
    let own = &loaded.published.plugins;
    let skills = loaded.skills.all.iter().chain(own.iter().flat_map(|own| &own.skills.all)).map(|skill| &skill.file);
    let agents = loaded.agents.iter().chain(own.iter().flat_map(|own| &own.agents)).map(|agent| &agent.file);
    let markdown = loaded.instructions.files.iter().map(|file| &file.file).chain(skills).chain(agents);
    let homes: BTreeSet<_> = folders.iter().map(|folder| &*folder.home).collect();
    let is_editable = |path: &&Utf8Path| site.owns(path) || homes.iter().any(|home| path.starts_with(home));
    let of_load = markdown.map(|file| &*file.real).chain(loaded.settings.paths()).filter(is_editable);
    let mut files: BTreeSet<_> = of_load.map(Utf8Path::to_owned).collect();
    files.extend(
        homes.iter().copied().chain([&*site.dir.real]).flat_map(|dir| SEARCHED_FILES.map(|name| dir.join(name))),
    );
    let mut pending: Vec<_> = homes.iter().flat_map(|home| SEARCHED_DIRS.map(|name| home.join(name))).collect();
    while let Some(dir) = pending.pop() {
        for (path, stat) in editor.list(&dir).unwrap_or_default() {
            match stat {
                Stat::Dir { .. } if !matches!(path.file_name(), Some("node_modules" | ".git" | ".venv")) => {
                    pending.push(path)
                }
                Stat::File { .. } => _ = files.insert(path),
                _ => {}
            }
        }
    }
    files
}
