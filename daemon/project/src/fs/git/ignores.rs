use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_syntax::globs;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

/// Stands in for patterns that can't be had, since ignoring too little could show a secret.
pub(super) const EVERYTHING: &str = "*";

/// The `.gitignore` files of a work tree, each read when a path first leads through its folder.
pub struct Ignores {
    root: Utf8PathBuf,
    excludes: Gitignore,
    by_dir: FxHashMap<Utf8PathBuf, Gitignore>,
}

impl Ignores {
    pub fn new(root: &Utf8Path, excludes: &str) -> Self {
        Self { root: root.to_owned(), excludes: compile(root, excludes), by_dir: FxHashMap::default() }
    }

    /// Whether the files from the folder `top` down ignore the path, or a folder that it is in.
    pub fn covers(
        &mut self,
        top: &Utf8Path,
        path: &Utf8Path,
        is_dir: bool,
        mut read: impl FnMut(&Utf8Path) -> Option<String>,
    ) -> bool {
        let mut way: Vec<_> = path.ancestors().take_while(|part| part.starts_with(top)).collect();
        way.reverse();
        for depth in 1..way.len() {
            let (dirs, step) = (&way[..depth], way[depth]);
            let parent = way[depth - 1];
            if !self.by_dir.contains_key(parent) {
                let text = read(&parent.join(".gitignore")).unwrap_or_default();
                self.by_dir.insert(parent.to_owned(), compile(parent, &text));
            }
            let nearest_first = dirs.iter().rev().map(|dir| &self.by_dir[*dir]);
            let mut verdicts = nearest_first
                .chain((top == self.root).then_some(&self.excludes))
                .map(|patterns| patterns.matched(step, is_dir || step != path));
            if matches!(verdicts.find(|verdict| !verdict.is_none()), Some(Match::Ignore(_))) {
                return true;
            }
        }
        false
    }
}

/// For a walk from the top: the ignore files on the way to one folder, outermost first.
#[derive(Clone, Default)]
pub struct IgnoreStack(Rc<[Rc<Gitignore>]>);

impl IgnoreStack {
    pub fn with(&self, dir: &Utf8Path, text: &str) -> Self {
        Self(self.0.iter().cloned().chain([Rc::new(compile(dir, text))]).collect())
    }

    pub fn ignores_folder(&self, path: &Utf8Path) -> bool {
        let mut verdicts = self.0.iter().rev().map(|patterns| patterns.matched(path, true));
        matches!(verdicts.find(|verdict| !verdict.is_none()), Some(Match::Ignore(_)))
    }
}

fn compile(dir: &Utf8Path, text: &str) -> Gitignore {
    let mut builder = GitignoreBuilder::new(dir);
    for line in globs::within_limits(text.lines(), |line| line) {
        // Git skips a line that isn't a pattern, too.
        let _ = builder.add_line(None, &globs::with_plain_braces(line));
    }
    builder.build().unwrap_or_else(|_| compile(dir, EVERYTHING))
}
