//! Moving whole folders, with the paths that lead into and out of them.
//!
//! An edit is a file's text, so a folder moves file by file. The client removes what that leaves empty.

mod mentions;
mod paths;

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_common::secrets::credentials;
use ctxc_project::fs::{Found, Stat};
use ctxc_project::model::skill::SKILL_FILE;
use ctxc_syntax::json::edit::secrets::has_secret;

pub(crate) use self::mentions::FolderMentions;
use self::paths::FolderRelocation;
use super::editor::Editor;
use super::file_edit::FileEdit;

/// A folder with more files holds dependencies or data, which a reply has no room for.
const MAX_FILES: usize = 1000;

/// A folder that is to move.
pub(crate) struct MovingFolder {
    pub from: Utf8PathBuf,
    pub to: Utf8PathBuf,
    /// The `.claude` folder or the plugin that it is part of.
    home: Utf8PathBuf,
    files: Vec<Utf8PathBuf>,
    /// A cache or an empty folder, which no edit can carry and nobody will miss.
    left_behind: Option<Utf8PathBuf>,
}

impl MovingFolder {
    /// Returns `None` unless all that matters in the folder can move, and would overwrite nothing.
    pub fn new(editor: &Editor, from: &Utf8Path, to: Utf8PathBuf, home: &Utf8Path) -> Option<Self> {
        let mut folder =
            Self { from: from.to_owned(), to, home: home.to_owned(), files: Vec::new(), left_behind: None };
        folder.take_inventory(editor)?;
        if folder.can_move(editor) { Some(folder) } else { None }
    }

    /// Lists every file. Unlike a search, this can pass nothing over, so it gives up at a link or at its limit.
    fn take_inventory(&mut self, editor: &Editor) -> Option<()> {
        let mut pending = vec![self.from.clone()];
        while let Some(dir) = pending.pop() {
            let entries = editor.list(&dir)?;
            if entries.is_empty() {
                self.left_behind.get_or_insert(dir);
            }
            for (path, stat) in entries {
                if matches!(path.file_name(), Some("__pycache__" | ".DS_Store" | "Thumbs.db")) {
                    self.left_behind.get_or_insert(path);
                    continue;
                }
                match stat {
                    Stat::Dir { .. } => pending.push(path),
                    Stat::File { .. } if self.files.len() < MAX_FILES => self.files.push(path),
                    _ => return None,
                }
            }
        }
        Some(())
    }

    fn can_move(&self, editor: &Editor) -> bool {
        let skill_file = self.from.join(SKILL_FILE);
        if editor.safety.repository().nested_repository(&skill_file).is_some() {
            return false;
        }
        // The launch directory must not vanish.
        if self.folders_left().any(|dir| editor.loaded.site.dir.real.starts_with(dir)) {
            return false;
        }
        let is_all_ignored = editor.safety.is_ignored(&skill_file);
        self.files.iter().all(|file| {
            // At its new place, git may no longer keep an ignored file out.
            let is_withheld = !is_all_ignored && editor.safety.is_ignored(file);
            !is_withheld && editor.is_free(&self.new_place(file)) && can_be_shown(editor, file)
        })
    }

    /// The folder itself, and those above it that it is lifted out of.
    fn folders_left(&self) -> impl Iterator<Item = &Utf8Path> {
        self.from.ancestors().take_while(|dir| !self.to.starts_with(dir))
    }

    /// Where a path in the folder ends up. A `skill.md` at its top gets the name under which it loads.
    fn new_place(&self, path: &Utf8Path) -> Utf8PathBuf {
        let inside = path.strip_prefix(&self.from).unwrap_or(path);
        let is_skill_file = inside.as_str().eq_ignore_ascii_case(SKILL_FILE);
        self.to.iter().chain(if is_skill_file { Utf8Path::new(SKILL_FILE) } else { inside }).collect()
    }

    /// The doubts about the move that no edit can remove.
    pub fn doubts(&self, editor: &Editor, mentions: &FolderMentions) -> Vec<String> {
        let name = editor.show(&self.from);
        let mut doubts = Vec::new();
        // Neither of the first two shows in a load: a plugin waits for trust, and a hook may test for its script.
        if self.files.iter().any(|file| file.iter().any(|part| part == ".claude-plugin")) {
            doubts.push(format!("{name} is a plugin, whose hooks and servers start once the project is trusted."));
        }
        let new_place = format!("skills/{}/", self.to.file_name().unwrap_or_default());
        if editor.loaded.wiring.hooks.in_session().any(|hook| hook.label.contains(&new_place)) {
            doubts.push(format!("A hook names {new_place}, and may start to run what moves there."));
        }
        if let Some(file) = self.files.iter().find(|file| has_upward_paths(editor, file)) {
            doubts.push(format!("{} has paths that may depend on how deep it lies.", editor.show(file)));
        }
        if let Some(file) = mentions.file_naming_group(self) {
            doubts.push(format!("{} names the folder that it leaves.", editor.show(file)));
        }
        let below_home = self.from.strip_prefix(&self.home).map_or("", Utf8Path::as_str);
        if !pattern!(r"^[\w./\\-]+$").is_match(below_home) {
            doubts.push(format!("Paths that lead to {name} may be missed, for the signs in its name."));
        }
        if let Some(path) = &self.left_behind {
            doubts.push(format!("{} stays behind.", editor.show(path)));
        }
        doubts
    }
}

/// Whether the file climbs out of its folder in a way that can't be mended, as with `.parent.parent`.
fn has_upward_paths(editor: &Editor, file: &Utf8Path) -> bool {
    let climbing = match file.extension() {
        Some("md") => pattern!(r#"\.\./\.\./?(?:[\s`"')]|$)"#),
        _ => pattern!(r#"\.\.[/\\"']|\.parents\[|\.parent\.parent"#),
    };
    editor.text(file).is_some_and(|text| climbing.is_match(&text.whole))
}

/// Whether the file is text, and holds no secret that the reply would carry.
fn can_be_shown(editor: &Editor, file: &Utf8Path) -> bool {
    editor.text(file).is_some_and(|text| match (file.file_name(), file.extension()) {
        (_, Some("md")) => true,
        (Some(".env" | ".env.local"), _) => false,
        (Some("settings.json" | "settings.local.json" | ".mcp.json"), _) => !has_secret(text.body()),
        _ => credentials::find(text.body()).is_empty(),
    })
}

/// The edits that move the folders and mend the paths to them. `None` if a file that must change can't be shown.
pub(crate) fn edits(editor: &Editor, folders: &[&MovingFolder], mentions: &FolderMentions) -> Option<Vec<FileEdit>> {
    let relocation = FolderRelocation::new(editor, folders.iter().copied());
    let mut edits = Vec::new();
    let mut removals = Vec::new();
    for folder in folders {
        for file in &folder.files {
            let text = editor.text(file)?;
            let moved = text.with_body(&relocation.mended(file, text.body()));
            edits.push(FileEdit::Create { path: folder.new_place(file), text: moved, source: Some(file.clone()) });
            removals.push(FileEdit::Delete { path: file.clone(), text });
        }
    }
    // The new files come first, so that the text is never in no file.
    edits.append(&mut removals);
    let others: BTreeSet<_> = folders.iter().flat_map(|folder| mentions.files_naming(folder)).collect();
    for other in others.into_iter().filter(|other| relocation.folder_around(other).is_none()) {
        if !can_be_shown(editor, other) {
            return None;
        }
        edits.extend(editor.rewrite(&Found::real_file(other), |text| Some(relocation.mended(other, text))));
    }
    Some(edits)
}
