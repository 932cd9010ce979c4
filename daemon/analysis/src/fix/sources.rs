//! Whether a rule file's patterns load it for the tracked files that they mean, without trying every file for each.

use std::cell::RefCell;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_syntax::globs;
use ctxc_syntax::path_patterns::{PathPatterns, literal_parts};
use rustc_hash::FxHashMap;

/// Three bytes in a row, in lower case.
type Trigram = [u8; 3];

/// The tracked files outside `.claude`, by their paths from the root.
pub(crate) struct TrackedFiles {
    paths: Vec<String>,
    /// For each trigram, the positions in `paths` of the paths that have it.
    holders: FxHashMap<Trigram, Vec<u32>>,
    /// The answers so far. Rule files share patterns, and each round of planning asks again.
    verdicts: RefCell<FxHashMap<AnchoredPatterns, PatternReach>>,
}

#[derive(PartialEq, Eq, Hash)]
struct AnchoredPatterns {
    base: Utf8PathBuf,
    patterns: Vec<String>,
}

/// Which of the tracked files a list of patterns loads a rule for.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum PatternReach {
    AsMeant,
    Nothing,
    /// As an ordinary glob, one of the patterns matches this file. As Claude Code reads them, none does.
    Misses(String),
}

impl TrackedFiles {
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

    /// The reach of patterns that start at the folder `base`.
    pub fn reach(&self, base: &Utf8Path, patterns: &[&str]) -> PatternReach {
        let owned = patterns.iter().map(|&pattern| pattern.to_owned()).collect();
        let question = AnchoredPatterns { base: base.to_owned(), patterns: owned };
        self.verdicts.borrow_mut().entry(question).or_insert_with(|| self.find_reach(base, patterns)).clone()
    }

    fn find_reach(&self, base: &Utf8Path, patterns: &[&str]) -> PatternReach {
        let as_loaded = PathPatterns::with_braces(patterns.iter().copied());
        let has_negation = patterns.iter().any(|pattern| pattern.starts_with('!'));
        let mut reach = PatternReach::Nothing;
        for pattern in globs::within_limits(patterns.iter(), |pattern| pattern) {
            // An ordinary glob can't take a file back, so beside a negation it doesn't show what was meant.
            let as_meant = match globs::compile(pattern) {
                Ok(glob) if !has_negation => Some(glob.compile_matcher()),
                _ => None,
            };
            for path in self.candidates(pattern) {
                let Ok(below) = Utf8Path::new(path).strip_prefix(base) else { continue };
                let is_meant = as_meant.as_ref().is_some_and(|glob| glob.is_match(below));
                if !is_meant && reach == PatternReach::AsMeant {
                    continue;
                }
                if as_loaded.matches(below) {
                    reach = PatternReach::AsMeant;
                } else if is_meant {
                    return PatternReach::Misses(path.to_owned());
                }
            }
        }
        reach
    }

    /// The paths that the pattern may match. A match has all of the pattern's plain text, and so its rarest trigram.
    fn candidates(&self, pattern: &str) -> Box<dyn Iterator<Item = &str> + '_> {
        let holders = literal_parts(pattern).flat_map(trigrams).map(|trigram| self.holders(trigram));
        match holders.min_by_key(|holders| holders.len()) {
            Some(holders) => Box::new(holders.iter().map(|&position| &*self.paths[position as usize])),
            None => Box::new(self.paths.iter().map(String::as_str)),
        }
    }

    fn holders(&self, trigram: Trigram) -> &[u32] {
        self.holders.get(&trigram).map_or(&[], Vec::as_slice)
    }
}

fn trigrams(text: &str) -> impl Iterator<Item = Trigram> {
    text.as_bytes().array_windows().map(|bytes| bytes.map(|byte| byte.to_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_tried_only_on_paths_that_have_its_text() {
        let paths: Vec<_> = (100..1000).map(|number| format!("src/m{number}/a.ts")).collect();
        let sources = TrackedFiles::new(paths.iter().map(String::as_str));
        let tried = |pattern| sources.candidates(pattern).count();
        assert_eq!(["SRC/m123/**/*.{ts,tsx}", "**/*123*", "**/*.py", "*.c"].map(tried), [1, 1, 0, 900]);
    }

    #[test]
    fn a_file_that_only_an_ordinary_glob_matches_is_named() {
        let sources = TrackedFiles::new(["src/_a.ts", "src/b.ts"].into_iter());
        assert_eq!(sources.reach("".into(), &["src/[!_]*.ts"]), PatternReach::Misses("src/b.ts".to_owned()));
        assert_eq!(sources.reach("".into(), &["lib/**"]), PatternReach::Nothing);
    }

    #[test]
    fn no_path_that_matches_is_passed_over() {
        let pieces =
            ["src", "App", "/", "*", "**", "?", "{lib,src}", "[xyzs]rc", "[", "}", "!", "\\", " ", ".rs", "도구"];
        let pairs: Vec<_> = pieces.iter().flat_map(|a| pieces.map(|b| format!("{a}{b}"))).collect();
        let patterns: Vec<_> = pairs.iter().flat_map(|pair| pieces.map(|c| format!("{pair}{c}"))).collect();
        let all =
            ["src/app.rs", "lib/SRC/[App}", "도구/App src"].map(|path| (path, TrackedFiles::new([path].into_iter())));
        let mut matches = 0;
        for pattern in &patterns {
            let matcher = PathPatterns::with_braces([&**pattern].into_iter());
            for (path, sources) in &all {
                if matcher.matches(path) {
                    assert_eq!(sources.reach("".into(), &[pattern]), PatternReach::AsMeant, "{pattern} on {path}");
                    matches += 1;
                }
            }
        }
        assert!(matches > 100, "{matches}");
    }
}
