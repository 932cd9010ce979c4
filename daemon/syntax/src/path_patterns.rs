//! Patterns that work like the lines of a `.gitignore`: `paths` in frontmatter, and `Read(…)` rules.

use std::ops::Range;

use camino::Utf8Path;
use ctxc_common::pattern;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::globs;

/// How many patterns the braces of one pattern may expand to.
pub const MAX_EXPANSIONS: usize = 1000;

/// A list of patterns, which matches paths as Claude Code does.
pub struct PathPatterns {
    matcher: Gitignore,
    lines: Vec<MatcherLine>,
}

struct MatcherLine {
    text: String,
    /// The position in the list of the pattern that this line came from.
    position: usize,
}

impl PathPatterns {
    /// Reads the patterns as under `paths`, where braces give choices.
    pub fn with_braces<'a>(patterns: impl Iterator<Item = &'a str>) -> Self {
        // Expanding lazily means that nothing past the limits is expanded.
        let lines = patterns.enumerate().flat_map(|(position, pattern)| {
            expanded(pattern).into_iter().map(move |text| MatcherLine { text, position })
        });
        Self::from_lines(lines)
    }

    /// Reads the patterns as in a permission rule, where a brace is a plain character.
    pub fn plain<'a>(patterns: impl Iterator<Item = &'a str>) -> Self {
        let lines = patterns.enumerate().map(|(position, pattern)| MatcherLine { text: pattern.to_owned(), position });
        Self::from_lines(lines)
    }

    fn from_lines(written: impl Iterator<Item = MatcherLine>) -> Self {
        let mut builder = GitignoreBuilder::new("");
        let _ = builder.case_insensitive(true);
        let mut lines = Vec::new();
        for line in globs::within_limits(written, |line| &line.text) {
            let text = for_matcher(&line.text);
            // A line that is no valid pattern matches nothing.
            let _ = builder.add_line(None, &text);
            lines.push(MatcherLine { text, position: line.position });
        }
        Self { matcher: builder.build().unwrap_or_else(|_| Gitignore::empty()), lines }
    }

    /// The position of the pattern that matches the file, or a folder that it is in.
    pub fn matching(&self, relative: &Utf8Path) -> Option<usize> {
        let way: Vec<_> = relative.ancestors().filter(|part| !part.as_str().is_empty()).collect();
        for part in way.into_iter().rev() {
            let is_dir = part != relative;
            if let Match::Ignore(glob) = self.matcher.matched(part, is_dir)
                && let Some(line) = self.lines.iter().rfind(|line| line.text == glob.original())
            {
                return Some(line.position);
            }
        }
        None
    }

    /// Whether any pattern matches the file, or a folder that it is in.
    pub fn matches(&self, relative: impl AsRef<Utf8Path>) -> bool {
        self.matching(relative.as_ref()).is_some()
    }
}

/// Rewrites a pattern so that the `ignore` crate reads it as Claude Code does.
fn for_matcher(pattern: &str) -> String {
    let pattern = pattern.trim_end();
    // Without its `/**`, `src/**` has no slash left, and so matches a `src` at any depth.
    let pattern = pattern.strip_suffix("/**").or(pattern.strip_suffix("/**/")).unwrap_or(pattern);
    // To Claude Code, neither `!` nor `^` negates a class of characters.
    globs::with_plain_braces(pattern).replace("[!", "[\0!").replace("[^", "[\0^")
}

/// The runs of plain text in a pattern. Every path that the pattern matches has them all, in some case of letters.
pub fn literal_parts(pattern: &str) -> impl Iterator<Item = &str> {
    pattern!(r"(?s)[{\[].*[}\]]|[*?/\\!\s]").split(pattern)
}

/// Whether the pattern has a pair of braces. In a result of [`expanded`], that means that a limit was reached.
pub fn has_braces(pattern: &str) -> bool {
    innermost_braces(pattern).is_some()
}

/// The bytes of the first pair of braces that holds no other, with the braces themselves.
fn innermost_braces(pattern: &str) -> Option<Range<usize>> {
    let close = pattern.find('}')?;
    let open = pattern[..close].rfind('{')?;
    Some(open..close + 1)
}

/// One pattern for each choice in the braces, up to [`MAX_EXPANSIONS`].
pub fn expanded(pattern: &str) -> Vec<String> {
    let mut pending = vec![pattern.to_owned()];
    let mut done = Vec::new();
    while let Some(next) = pending.pop() {
        let is_within_limits = done.len() + pending.len() < MAX_EXPANSIONS && next.len() <= globs::MAX_BYTES;
        match innermost_braces(&next) {
            Some(braces) if is_within_limits => {
                for choice in next[braces.start + 1..braces.end - 1].rsplit(',') {
                    pending.push([&next[..braces.start], choice.trim(), &next[braces.end..]].concat());
                }
            }
            _ => done.push(next),
        }
    }
    done
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(patterns: &[&str], path: &str) -> bool {
        PathPatterns::with_braces(patterns.iter().copied()).matches(path)
    }

    #[test]
    fn forms_that_match_and_forms_that_do_not() {
        for pattern in ["*.ts", "src", "src/", "SRC/**", "src/**/", "lib/*", "**/*.{js,{ts,tsx}}", "/lib/**", "[ab].ts"]
        {
            assert!(matches(&[pattern], "lib/src/a.ts"), "{pattern}");
        }
        for pattern in
            ["/src/**", "src/*", "./lib/**", r"lib\**", "!docs/**", "*.@(js|ts)", "[!b].ts", "[^b].ts", "a.ts/"]
        {
            assert!(!matches(&[pattern], "lib/src/a.ts"), "{pattern}");
        }
    }

    #[test]
    fn a_negation_takes_back_a_file_but_not_a_folder() {
        assert!(!matches(&["**/*.py", "!**/test_*.py"], "tests/test_a.py"));
        assert!(matches(&["**/*.py", "!tests/**"], "tests/test_a.py"));
    }

    #[test]
    fn braces_cannot_explode() {
        assert!(expanded(&"{a,b}".repeat(500)).len() <= MAX_EXPANSIONS + 1);
    }
}
