//! The paths in any text, where they lead, and how they must read once some folders have moved.

use std::collections::BTreeSet;
use std::ops::Range;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_project::load::skills::SKILL_FILE;
use ctxc_syntax::paths::{normalized, relative_link};
use ctxc_syntax::text::splice::{Splice, spliced};
use rustc_hash::FxHashMap;

use super::Folder;
use crate::fix::Editor;

/// How far above a file the skill that it is part of is looked for.
const MAX_SKILL_DEPTH: usize = 4;

pub(super) struct Relocation<'r, 'e> {
    editor: &'r Editor<'e>,
    /// By where they are now.
    folders: FxHashMap<&'r Utf8Path, &'r Folder>,
    homes: BTreeSet<&'r Utf8Path>,
}

/// A path as it is written, without a variable at its start.
pub(super) struct Written {
    range: Range<usize>,
    base: Utf8PathBuf,
    pub target: Utf8PathBuf,
}

impl<'r, 'e> Relocation<'r, 'e> {
    pub fn new(editor: &'r Editor<'e>, folders: impl Iterator<Item = &'r Folder>) -> Self {
        let folders: FxHashMap<_, _> = folders.map(|folder| (&*folder.from, folder)).collect();
        Self { editor, homes: folders.values().map(|folder| &*folder.home).collect(), folders }
    }

    pub fn folder_of(&self, path: &Utf8Path) -> Option<&'r Folder> {
        path.ancestors().find_map(|dir| self.folders.get(dir).copied())
    }

    /// `text` is that of `file`, which may move too.
    pub fn mended(&self, file: &Utf8Path, text: &str) -> String {
        let new_place =
            |path: &Utf8Path| self.folder_of(path).map_or_else(|| path.to_owned(), |folder| folder.new_place(path));
        let mend = |Written { range, base, target }: Written| {
            let (old, base, target) = (&text[range.clone()], new_place(&base), new_place(&target));
            let new = relative_link(&base, &target);
            let start = if old.starts_with("./") && !new.starts_with("..") || new.is_empty() { "./" } else { "" };
            let end = if old.ends_with('/') && !new.is_empty() { "/" } else { "" };
            (normalized(&base.join(old)) != target).then(|| Splice::new(range, [start, &new, end].concat()))
        };
        spliced(text, &self.paths(file, text).into_iter().filter_map(mend).collect::<Vec<_>>())
    }

    /// Those that lead to something that is there, or into a folder that moves.
    pub fn paths(&self, file: &Utf8Path, text: &str) -> Vec<Written> {
        let site = &self.editor.loaded.site;
        let skill = file
            .ancestors()
            .skip(1)
            .take(MAX_SKILL_DEPTH)
            .find(|dir| self.folders.contains_key(dir) || !self.editor.is_free(&dir.join(SKILL_FILE)));
        let fixed: Vec<_> = [&*site.dir.real, &site.root.real].into_iter().chain(self.homes.iter().copied()).collect();
        // A script's relative paths start wherever it is run.
        let own = file.parent().into_iter().chain(skill).filter(|_| file.extension() == Some("md"));
        let unmarked: Vec<_> = own.chain(fixed.iter().copied()).collect();
        let paths =
            pattern!(r#"(?<start>(?:\$\{[^{}\s]*\}|\$\w+|\$\([^()\n]*\)|~)"?/|/)?(?<path>[A-Za-z0-9_.+%-][\w./+%-]*)"#);
        let written = |found: regex::Captures| {
            let (start, path) = (found.name("start").map(|start| start.as_str()), found.name("path")?);
            // A full stop after it is the sentence's.
            let bare = path.as_str().trim_end_matches('.');
            let is_in_address = text[..found.get_match().start()].ends_with('/');
            if is_in_address || start.is_none() && !bare.contains('/') || !bare.contains(char::is_alphanumeric) {
                return None;
            }
            let bases = match start {
                None => unmarked.clone(),
                Some("/") => vec![&site.root.real, Utf8Path::new("/")],
                Some(start) if start.contains("HOME") || start == "~/" => Vec::from_iter(site.real_home.as_deref()),
                Some(start) if start.contains("SKILL_DIR") => Vec::from_iter(skill),
                Some(start) if start.contains("PLUGIN_ROOT") => self.homes.iter().copied().chain(skill).collect(),
                Some(_) => fixed.clone(),
            };
            let from = |base: &&Utf8Path| Written {
                range: path.start()..path.start() + bare.len(),
                base: (*base).to_owned(),
                target: normalized(&base.join(bare)),
            };
            let mut all: Vec<_> = bases.iter().map(from).collect();
            // It may name what a script is yet to write.
            let spells_it_out = |one: &Written| self.folder_of(&one.target).is_some() && fixed.contains(&&*one.base);
            let is_there = all.iter().position(|one| !self.editor.is_free(&one.target));
            let is_link = text[..path.start()].trim_end_matches('<').ends_with("](");
            let as_link = || (is_link && self.leads_out(file, bare)).then_some(0);
            let position = is_there.or_else(|| all.iter().position(spells_it_out)).or_else(as_link)?;
            Some(all.swap_remove(position))
        };
        paths.captures_iter(text).filter_map(written).collect()
    }

    /// For a link that seems to lead nowhere, as one with spaces or escapes does. One that would work from
    /// the file's new place was written for that.
    fn leads_out(&self, file: &Utf8Path, link: &str) -> bool {
        let is_dead_there =
            |folder: &Folder| self.editor.is_free(&normalized(&folder.new_place(file).with_file_name(link)));
        file.extension() == Some("md") && link.starts_with("../") && self.folder_of(file).is_some_and(is_dead_there)
    }
}
