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
use ctxc_project::load::skills::SKILL_FILE;
use ctxc_syntax::json::edit::secrets::has_secret;

pub(crate) use self::mentions::Mentions;
use self::paths::Relocation;
use super::editor::Editor;
use super::file_edit::Edit;

/// A folder with more holds dependencies or data, which a reply has no room for.
const MAX_FILES: usize = 1000;

pub(crate) struct Folder {
    pub from: Utf8PathBuf,
    pub to: Utf8PathBuf,
    /// The `.claude` folder or the plugin that it is part of.
    home: Utf8PathBuf,
    files: Vec<Utf8PathBuf>,
    /// A cache or an empty folder, which no edit can carry and nobody will miss.
    left_behind: Option<Utf8PathBuf>,
}

impl Folder {
    /// `None` unless all that matters in it can move, and would overwrite nothing.
    pub fn new(editor: &Editor, from: &Utf8Path, to: Utf8PathBuf, home: &Utf8Path) -> Option<Self> {
        let mut folder =
            Self { from: from.to_owned(), to, home: home.to_owned(), files: Vec::new(), left_behind: None };
        let mut pending = vec![from.to_owned()];
        while let Some(dir) = pending.pop() {
            let entries = editor.list(&dir)?;
            if entries.is_empty() {
                folder.left_behind.get_or_insert(dir);
            }
            for (path, stat) in entries {
                match stat {
                    _ if matches!(path.file_name(), Some("__pycache__" | ".DS_Store" | "Thumbs.db")) => {
                        folder.left_behind.get_or_insert(path);
                    }
                    Stat::Dir { .. } => pending.push(path),
                    Stat::File { .. } if folder.files.len() < MAX_FILES => folder.files.push(path),
                    _ => return None,
                }
            }
        }
        let is_all_ignored = editor.safety.is_ignored(&from.join(SKILL_FILE));
        let can_move = |file: &Utf8PathBuf| {
            // At its new place, git may no longer keep it out.
            let is_withheld = !is_all_ignored && editor.safety.is_ignored(file);
            !is_withheld && editor.is_free(&folder.new_place(file)) && can_be_shown(editor, file)
        };
        let is_ours = editor.safety.repository().nested_repository(&from.join(SKILL_FILE)).is_none();
        // The launch directory must not vanish.
        let mut left = from.ancestors().take_while(|dir| !folder.to.starts_with(dir));
        let is_in_use = left.any(|dir| editor.loaded.site.dir.real.starts_with(dir));
        (is_ours && !is_in_use && folder.files.iter().all(can_move)).then_some(folder)
    }

    /// Of a path in it. A `skill.md` at its top gets the name under which it loads.
    fn new_place(&self, path: &Utf8Path) -> Utf8PathBuf {
        let inside = path.strip_prefix(&self.from).unwrap_or(path);
        let is_skill_file = inside.as_str().eq_ignore_ascii_case(SKILL_FILE);
        self.to.iter().chain(if is_skill_file { Utf8Path::new(SKILL_FILE) } else { inside }).collect()
    }

    /// What no edit can mend.
    pub fn doubts(&self, editor: &Editor, mentions: &Mentions) -> Vec<String> {
        let climbs = |file: &&Utf8PathBuf| {
            let climbing = match file.extension() {
                Some("md") => pattern!(r#"\.\./\.\./?(?:[\s`"')]|$)"#),
                _ => pattern!(r#"\.\.[/\\"']|\.parents\[|\.parent\.parent"#),
            };
            editor.text(file).is_some_and(|text| climbing.is_match(&text.whole))
        };
        let has_odd_name =
            !pattern!(r"^[\w./\\-]+$").is_match(self.from.strip_prefix(&self.home).map_or("", Utf8Path::as_str));
        // Neither shows in a load: a plugin waits for trust, and a hook may test for its script.
        let is_plugin = self.files.iter().any(|file| file.iter().any(|part| part == ".claude-plugin"));
        let new_place = format!("skills/{}/", self.to.file_name().unwrap_or_default());
        let is_awaited = editor.loaded.hooks().any(|(hook, ..)| hook.command.contains(&new_place));
        let doubts = [
            is_plugin.then(|| {
                format!(
                    "{} is a plugin, whose hooks and servers start once the project is trusted.",
                    editor.show(&self.from)
                )
            }),
            is_awaited.then(|| format!("A hook names {new_place}, and may start to run what moves there.")),
            self.files
                .iter()
                .find(climbs)
                .map(|file| format!("{} has paths that may depend on how deep it lies.", editor.show(file))),
            mentions.of_group(self).map(|file| format!("{} names the folder that it leaves.", editor.show(file))),
            has_odd_name.then(|| {
                format!("Paths that lead to {} may be missed, for the signs in its name.", editor.show(&self.from))
            }),
            self.left_behind.as_ref().map(|path| format!("{} stays behind.", editor.show(path))),
        ];
        doubts.into_iter().flatten().collect()
    }
}

/// Whether it is text, and holds no secret that the reply would carry.
fn can_be_shown(editor: &Editor, file: &Utf8Path) -> bool {
    editor.text(file).is_some_and(|text| match (file.file_name(), file.extension()) {
        (_, Some("md")) => true,
        (Some(".env" | ".env.local"), _) => false,
        (Some("settings.json" | "settings.local.json" | ".mcp.json"), _) => !has_secret(text.body()),
        _ => credentials::find(text.body()).is_empty(),
    })
}

pub(crate) fn edits(editor: &Editor, folders: &[&Folder], mentions: &Mentions) -> Option<Vec<Edit>> {
    let relocation = Relocation::new(editor, folders.iter().copied());
    // New files first, so that the text is never in no file.
    let (mut edits, mut removals) = (Vec::new(), Vec::new());
    for (folder, file) in folders.iter().flat_map(|folder| folder.files.iter().map(move |file| (folder, file))) {
        let text = editor.text(file)?;
        let moved = text.with_body(&relocation.mended(file, text.body()));
        edits.push(Edit::Create { path: folder.new_place(file), text: moved, source: Some(file.clone()) });
        removals.push(Edit::Delete { path: file.clone(), text });
    }
    edits.append(&mut removals);
    let others: BTreeSet<_> = folders.iter().flat_map(|folder| mentions.of(folder)).collect();
    for other in others.into_iter().filter(|other| relocation.folder_of(other).is_none()) {
        if !can_be_shown(editor, other) {
            return None;
        }
        edits.extend(editor.rewrite(&Found::real_file(other), |text| Some(relocation.mended(other, text))));
    }
    Some(edits)
}
