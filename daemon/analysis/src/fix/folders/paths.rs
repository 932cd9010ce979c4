//! The paths in any text, where they lead, and how they must read once some folders have moved.

use std::collections::BTreeSet;
use std::ops::Range;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_project::model::skill::SKILL_FILE;
use ctxc_syntax::paths::{normalized, relative_link};
use ctxc_syntax::text::splice::{Splice, spliced};
use regex::Captures;
use rustc_hash::FxHashMap;

use super::MovingFolder;
use crate::fix::Editor;

/// How far above a file the skill that it is part of is looked for.
const MAX_SKILL_DEPTH: usize = 4;

/// Some folders that move together.
pub(super) struct FolderRelocation<'r, 'e> {
    editor: &'r Editor<'e>,
    /// The folders by where they are now.
    folders: FxHashMap<&'r Utf8Path, &'r MovingFolder>,
    homes: BTreeSet<&'r Utf8Path>,
}

/// A path as it is written, without a variable at its start.
pub(super) struct WrittenPath {
    range: Range<usize>,
    /// The folder that the path starts in.
    base: Utf8PathBuf,
    pub target: Utf8PathBuf,
}

/// The folders that the paths in one file may start in.
struct PathBases<'p> {
    /// The folder of the skill that the file is part of.
    skill: Option<&'p Utf8Path>,
    /// The folders that are the same for every file: the launch, the root, and each `.claude` or plugin.
    fixed: Vec<&'p Utf8Path>,
    /// The folders for a path that starts with no variable or slash, the likeliest first.
    relative: Vec<&'p Utf8Path>,
}

impl<'r, 'e> FolderRelocation<'r, 'e> {
    pub fn new(editor: &'r Editor<'e>, folders: impl Iterator<Item = &'r MovingFolder>) -> Self {
        let folders: FxHashMap<_, _> = folders.map(|folder| (&*folder.from, folder)).collect();
        Self { editor, homes: folders.values().map(|folder| &*folder.home).collect(), folders }
    }

    /// The moving folder that the path is, or lies in.
    pub fn folder_around(&self, path: &Utf8Path) -> Option<&'r MovingFolder> {
        path.ancestors().find_map(|dir| self.folders.get(dir).copied())
    }

    /// The text of `file`, which may move too, with each path as it must read after the move.
    pub fn mended(&self, file: &Utf8Path, text: &str) -> String {
        let mut splices = Vec::new();
        for written in self.paths(file, text) {
            let old = &text[written.range.clone()];
            let base = self.new_place(&written.base);
            let target = self.new_place(&written.target);
            if normalized(&base.join(old)) != target {
                splices.push(Splice::new(written.range, styled_like(old, &relative_link(&base, &target))));
            }
        }
        spliced(text, &splices)
    }

    fn new_place(&self, path: &Utf8Path) -> Utf8PathBuf {
        match self.folder_around(path) {
            Some(folder) => folder.new_place(path),
            None => path.to_owned(),
        }
    }

    /// The paths in the text of `file` that lead to something that is there, or into a folder that moves.
    pub fn paths(&self, file: &Utf8Path, text: &str) -> Vec<WrittenPath> {
        let bases = self.bases(file);
        let paths =
            pattern!(r#"(?<start>(?:\$\{[^{}\s]*\}|\$\w+|\$\([^()\n]*\)|~)"?/|/)?(?<path>[A-Za-z0-9_.+%-][\w./+%-]*)"#);
        paths.captures_iter(text).filter_map(|found| self.written_path(file, text, &found, &bases)).collect()
    }

    fn bases<'p>(&'p self, file: &'p Utf8Path) -> PathBases<'p> {
        let site = &self.editor.loaded.site;
        let mut above = file.ancestors().skip(1).take(MAX_SKILL_DEPTH);
        let skill = above.find(|dir| self.folders.contains_key(dir) || !self.editor.is_free(&dir.join(SKILL_FILE)));
        let mut fixed = vec![&*site.dir.real, &*site.root.real];
        fixed.extend(&self.homes);
        let mut relative = Vec::new();
        // A script's relative paths start wherever it is run, and not in its own folder.
        if file.extension() == Some("md") {
            relative.extend(file.parent());
            relative.extend(skill);
        }
        relative.extend(&fixed);
        PathBases { skill, fixed, relative }
    }

    /// The folders that a path may start in, if it is written after this variable or slash.
    fn bases_after<'p>(&'p self, start: Option<&str>, bases: &PathBases<'p>) -> Vec<&'p Utf8Path> {
        let site = &self.editor.loaded.site;
        match start {
            None => bases.relative.clone(),
            Some("/") => vec![&site.root.real, Utf8Path::new("/")],
            Some(start) if start.contains("HOME") || start == "~/" => Vec::from_iter(site.real_home.as_deref()),
            Some(start) if start.contains("SKILL_DIR") => Vec::from_iter(bases.skill),
            Some(start) if start.contains("PLUGIN_ROOT") => self.homes.iter().copied().chain(bases.skill).collect(),
            Some(_) => bases.fixed.clone(),
        }
    }

    /// Where a match of the pattern for paths leads, if it is a path at all.
    fn written_path(&self, file: &Utf8Path, text: &str, found: &Captures, bases: &PathBases) -> Option<WrittenPath> {
        let start = found.name("start").map(|start| start.as_str());
        let matched = found.name("path")?;
        // A full stop after the path is the sentence's.
        let path = matched.as_str().trim_end_matches('.');
        let is_in_address = text[..found.get_match().start()].ends_with('/');
        let is_plain_word = start.is_none() && !path.contains('/');
        if is_in_address || is_plain_word || !path.contains(char::is_alphanumeric) {
            return None;
        }

        let mut readings = Vec::new();
        for base in self.bases_after(start, bases) {
            let range = matched.start()..matched.start() + path.len();
            let reading = WrittenPath { range, base: base.to_owned(), target: normalized(&base.join(path)) };
            if !self.editor.is_free(&reading.target) {
                return Some(reading);
            }
            readings.push(reading);
        }
        // A path into a moving folder may name what a script is yet to write.
        let into_folder = readings.iter().position(|reading| {
            self.folder_around(&reading.target).is_some() && bases.fixed.contains(&reading.base.as_path())
        });
        if let Some(position) = into_folder {
            return Some(readings.swap_remove(position));
        }
        let is_link = text[..matched.start()].trim_end_matches('<').ends_with("](");
        if is_link && self.leads_out(file, path) { readings.into_iter().next() } else { None }
    }

    /// Whether a link that seems to lead nowhere, as one with spaces or escapes does, leaves the file's moving folder.
    ///
    /// A link that would work from the file's new place was written for that place, and doesn't count.
    fn leads_out(&self, file: &Utf8Path, link: &str) -> bool {
        if file.extension() != Some("md") || !link.starts_with("../") {
            return false;
        }
        let Some(folder) = self.folder_around(file) else { return false };
        self.editor.is_free(&normalized(&folder.new_place(file).with_file_name(link)))
    }
}

/// The new path, with the `./` at its start and the slash at its end that the old one had.
fn styled_like(old: &str, new: &str) -> String {
    if new.is_empty() {
        return "./".to_owned();
    }
    let start = if old.starts_with("./") && !new.starts_with("..") { "./" } else { "" };
    let end = if old.ends_with('/') { "/" } else { "" };
    [start, new, end].concat()
}
