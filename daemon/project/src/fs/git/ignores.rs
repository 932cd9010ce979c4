//! Matching paths against `.gitignore` files, which the caller reads.

use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_syntax::globs;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

pub const GITIGNORE: &str = ".gitignore";

/// The pattern that stands in for a file that can't be read, since ignoring too little could show a secret.
pub(super) const EVERYTHING: &str = "*";

/// The `.gitignore` files of a work tree, each read when a path first leads through its folder.
pub struct Ignores {
    root: Utf8PathBuf,
    excludes: Gitignore,
    by_dir: FxHashMap<Utf8PathBuf, Gitignore>,
}

impl Ignores {
    /// `excludes` are the patterns that hold for the whole work tree, as those of `info/exclude` do.
    pub fn new(root: &Utf8Path, excludes: &str) -> Self {
        Self { root: root.to_owned(), excludes: compile(root, excludes), by_dir: FxHashMap::default() }
    }

    /// Whether the ignore files from the folder `top` down ignore the path, or a folder that it is in.
    ///
    /// `read` gives the text of an ignore file, if there is one at that path.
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
            let parent = way[depth - 1];
            if !self.by_dir.contains_key(parent) {
                let text = read(&parent.join(GITIGNORE)).unwrap_or_default();
                self.by_dir.insert(parent.to_owned(), compile(parent, &text));
            }
            let step = way[depth];
            // A repository inside this one has excludes of its own.
            let excludes = if top == self.root { Some(&self.excludes) } else { None };
            let nearest_first = way[..depth].iter().rev().map(|dir| &self.by_dir[*dir]).chain(excludes);
            if is_ignored(nearest_first, step, is_dir || step != path) {
                return true;
            }
        }
        false
    }
}

/// The ignore files on the way to one folder, outermost first. A walk hands them down, and so tests each folder once.
#[derive(Clone, Default)]
pub struct IgnoreStack(Rc<[Rc<Gitignore>]>);

impl IgnoreStack {
    /// These ignore files, and one more that lies in `dir`.
    pub fn with(&self, dir: &Utf8Path, text: &str) -> Self {
        Self(self.0.iter().cloned().chain([Rc::new(compile(dir, text))]).collect())
    }

    pub fn ignores_folder(&self, path: &Utf8Path) -> bool {
        is_ignored(self.0.iter().rev().map(Rc::as_ref), path, true)
    }
}

/// The nearest ignore file that has a pattern for the path decides.
fn is_ignored<'a>(nearest_first: impl Iterator<Item = &'a Gitignore>, path: &Utf8Path, is_dir: bool) -> bool {
    for patterns in nearest_first {
        let verdict = patterns.matched(path, is_dir);
        if !verdict.is_none() {
            return verdict.is_ignore();
        }
    }
    false
}

fn compile(dir: &Utf8Path, text: &str) -> Gitignore {
    let mut builder = GitignoreBuilder::new(dir);
    for line in globs::within_limits(text.lines(), |line| line) {
        // Git skips a line that isn't a pattern, too.
        let _ = builder.add_line(None, &globs::with_plain_braces(line));
    }
    builder.build().unwrap_or_else(|_| compile(dir, EVERYTHING))
}
