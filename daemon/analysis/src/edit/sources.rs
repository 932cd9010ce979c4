//! Whether a rule file's patterns match any tracked file, without trying every file for each.

use std::cell::RefCell;

use camino::{Utf8Path, Utf8PathBuf};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use crate::globs;
use crate::pattern::pattern;

/// Three bytes in a row, in lower case.
type Trigram = [u8; 3];

/// The tracked files outside `.claude`, by their paths from the root.
pub(crate) struct Sources {
    paths: Vec<String>,
    /// Positions in `paths`.
    holders: FxHashMap<Trigram, Vec<u32>>,
    /// Rule files share patterns, and each round of planning asks again.
    verdicts: RefCell<FxHashMap<(Utf8PathBuf, Vec<String>), bool>>,
}

impl Sources {
    pub fn new<'a>(tracked: impl Iterator<Item = &'a str>) -> Self {
        let paths: Vec<_> = tracked.filter(|path| !path.contains(".claude/")).map(str::to_owned).collect();
        let mut holders = FxHashMap::<_, Vec<_>>::default();
        for (position, path) in (0..).zip(&paths) {
            for trigram in trigrams(path) {
                holders.entry(trigram).or_default().push(position);
            }
        }
        Self { paths, holders, verdicts: RefCell::default() }
    }

    pub fn count(&self) -> usize {
        self.paths.len()
    }

    /// The patterns start at the folder `base`. `None` if they can't be compiled.
    pub fn any_matches(&self, base: &Utf8Path, patterns: &[&str]) -> Option<bool> {
        let question = (base.to_owned(), patterns.iter().map(|&pattern| pattern.to_owned()).collect());
        if let Some(&known) = self.verdicts.borrow().get(&question) {
            return Some(known);
        }
        let matcher = compile(patterns)?;
        let candidates = patterns.iter().flat_map(|pattern| self.candidates(pattern));
        let mut below = candidates.filter_map(|path| Utf8Path::new(path).strip_prefix(base).ok());
        let has_match = below.any(|path| matcher.matched_path_or_any_parents(path, false).is_ignore());
        self.verdicts.borrow_mut().insert(question, has_match);
        Some(has_match)
    }

    /// A path that matches has all of the pattern's plain text, and so its rarest trigram.
    fn candidates(&self, pattern: &str) -> Box<dyn Iterator<Item = &str> + '_> {
        let plain_parts = pattern!(r"(?s)[{\[].*[}\]]|[*?/\\!\s]").split(pattern);
        let holders_of = |trigram| self.holders.get(&trigram).map_or(&[][..], Vec::as_slice);
        match plain_parts.flat_map(trigrams).map(holders_of).min_by_key(|holders| holders.len()) {
            Some(holders) => Box::new(holders.iter().map(|&position| &*self.paths[position as usize])),
            None => Box::new(self.paths.iter().map(String::as_str)),
        }
    }
}

fn trigrams(text: &str) -> impl Iterator<Item = Trigram> {
    text.as_bytes().array_windows().map(|bytes| bytes.map(|byte| byte.to_ascii_lowercase()))
}

/// Claude Code matches much as `.gitignore` does.
fn compile(patterns: &[&str]) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new("");
    builder.case_insensitive(true).ok()?;
    for pattern in globs::within_limits(patterns.iter(), |pattern| pattern) {
        let _ = builder.add_line(None, pattern.trim_end_matches("/**"));
    }
    builder.build().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_tried_only_on_paths_that_have_its_text() {
        let paths: Vec<_> = (100..1000).map(|number| format!("src/m{number}/a.ts")).collect();
        let sources = Sources::new(paths.iter().map(String::as_str));
        let tried = |pattern| sources.candidates(pattern).count();
        assert_eq!(["SRC/m123/**/*.{ts,tsx}", "**/*123*", "**/*.py", "*.c"].map(tried), [1, 1, 0, 900]);
    }

    #[test]
    fn no_path_that_matches_is_passed_over() {
        let pieces =
            ["src", "App", "/", "*", "**", "?", "{lib,src}", "[xyzs]rc", "[", "}", "!", "\\", " ", ".rs", "도구"];
        let pairs: Vec<_> = pieces.iter().flat_map(|a| pieces.map(|b| format!("{a}{b}"))).collect();
        let patterns: Vec<_> = pairs.iter().flat_map(|pair| pieces.map(|c| format!("{pair}{c}"))).collect();
        let all = ["src/app.rs", "lib/SRC/[App}", "도구/App src"].map(|path| (path, Sources::new([path].into_iter())));
        let mut matches = 0;
        for pattern in &patterns {
            let matcher = compile(&[pattern]).unwrap();
            for (path, sources) in &all {
                if matcher.matched_path_or_any_parents(path, false).is_ignore() {
                    assert_eq!(sources.any_matches("".into(), &[pattern]), Some(true), "{pattern} on {path}");
                    matches += 1;
                }
            }
        }
        assert!(matches > 100, "{matches}");
    }
}
