//! Patterns that work like the lines of a `.gitignore`: `paths` in frontmatter, and `Read(…)` rules.

use camino::Utf8Path;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::globs;

/// For one pattern with braces.
pub const MAX_EXPANSIONS: usize = 1000;

pub struct PathPatterns {
    matcher: Gitignore,
    /// Each line of the matcher, and the position of the pattern that it came from.
    lines: Vec<(String, usize)>,
}

impl PathPatterns {
    /// As under `paths`.
    pub fn with_braces<'a>(patterns: impl Iterator<Item = &'a str>) -> Self {
        let expand = |(position, pattern)| expanded(pattern).into_iter().map(move |line| (line, position));
        Self::of_lines(patterns.enumerate().flat_map(expand))
    }

    /// As in a permission rule, where a brace is a plain character.
    pub fn plain<'a>(patterns: impl Iterator<Item = &'a str>) -> Self {
        Self::of_lines(patterns.map(str::to_owned).zip(0..))
    }

    fn of_lines(lines: impl Iterator<Item = (String, usize)>) -> Self {
        let lines = globs::within_limits(lines, |(line, _)| line);
        let lines: Vec<_> = lines.map(|(line, position)| (for_matcher(&line), position)).collect();
        let mut builder = GitignoreBuilder::new("");
        let _ = builder.case_insensitive(true);
        for (line, _) in &lines {
            // One that is no pattern matches nothing.
            let _ = builder.add_line(None, line);
        }
        Self { matcher: builder.build().unwrap_or_else(|_| Gitignore::empty()), lines }
    }

    /// The position of the pattern that matches the file, or a folder that it is in.
    pub fn matching(&self, relative: &Utf8Path) -> Option<usize> {
        let way: Vec<_> = relative.ancestors().filter(|part| !part.as_str().is_empty()).collect();
        way.into_iter().rev().find_map(|part| {
            let Match::Ignore(glob) = self.matcher.matched(part, part != relative) else { return None };
            self.lines.iter().rfind(|(line, _)| line == glob.original()).map(|(_, position)| *position)
        })
    }
}

fn for_matcher(pattern: &str) -> String {
    let pattern = pattern.trim_end();
    // Without its `/**`, `src/**` has no slash left, and so matches a `src` at any depth.
    let pattern = pattern.strip_suffix("/**").or(pattern.strip_suffix("/**/")).unwrap_or(pattern);
    // To Claude Code, neither `!` nor `^` negates a class of characters.
    globs::with_plain_braces(pattern).replace("[!", "[\0!").replace("[^", "[\0^")
}

/// Whether a pair is left in what [`expanded`] gave, which then stopped at its limit.
pub fn has_braces(pattern: &str) -> bool {
    innermost_braces(pattern).is_some()
}

fn innermost_braces(pattern: &str) -> Option<(usize, usize)> {
    let close = pattern.find('}')?;
    Some((pattern[..close].rfind('{')?, close))
}

pub fn expanded(pattern: &str) -> Vec<String> {
    let (mut pending, mut done) = (vec![pattern.to_owned()], Vec::new());
    while let Some(next) = pending.pop() {
        match innermost_braces(&next) {
            Some((open, close)) if done.len() + pending.len() < MAX_EXPANSIONS && next.len() <= globs::MAX_BYTES => {
                let choices = next[open + 1..close].rsplit(',');
                pending.extend(choices.map(|choice| [&next[..open], choice.trim(), &next[close + 1..]].concat()));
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
        PathPatterns::with_braces(patterns.iter().copied()).matching(path.into()).is_some()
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
