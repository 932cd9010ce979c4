//! `claudeMdExcludes`, from every layer of the settings.

use std::sync::Arc;

use ctxc_common::pattern;
use ctxc_syntax::globs;
use globset::{Glob, GlobSet};
use regex::Captures;

use super::settings::Settings;
use crate::documents::Files;
use crate::fs::Found;
use crate::model::place::Place;

pub struct Excludes {
    globs: Arc<Globs>,
    /// Where each pattern is set.
    places: Vec<Place>,
}

/// Each of the two sets has one glob for each pattern.
struct Globs {
    matched: GlobSet,
    /// What a negation takes out again.
    excepted: GlobSet,
}

impl Excludes {
    pub fn read(files: &mut Files, settings: &Settings) -> Self {
        let patterns = globs::within_limits(settings.excludes(), |pattern| pattern.value);
        let (patterns, places): (Vec<_>, _) = patterns
            .filter(|pattern| !pattern.value.contains('\n'))
            .map(|pattern| (pattern.value, pattern.place()))
            .unzip();
        Self { globs: files.remembered(&patterns.join("\n"), |text| Arc::new(Globs::new(text))), places }
    }

    /// Returns the place of a pattern that matches the file, by its name or where that leads.
    pub fn matching(&self, file: &Found) -> Option<&Place> {
        let position = [&file.path, &file.real].into_iter().find_map(|path| {
            let excepted = self.globs.excepted.matches(path);
            self.globs.matched.matches(path).into_iter().find(|position| !excepted.contains(position))
        });
        self.places.get(position?)
    }
}

impl Globs {
    fn new(patterns: &str) -> Self {
        let mut matched = Vec::new();
        let mut excepted = Vec::new();
        for pattern in patterns.lines() {
            let plain = PlainGlobs::new(pattern);
            if let Some(matched_glob) = compiled(&plain.matched)
                && let Some(excepted_glob) = compiled(&plain.excepted)
            {
                matched.push(matched_glob);
                excepted.push(excepted_glob);
            }
        }
        Self {
            matched: GlobSet::new(matched).unwrap_or_default(),
            excepted: GlobSet::new(excepted).unwrap_or_default(),
        }
    }
}

/// A bad pattern matches nothing, but keeps its position in the set.
fn compiled(pattern: &str) -> Option<Glob> {
    globs::compile(pattern).or_else(|_| globs::compile("")).ok()
}

/// An extended glob, as two plain ones.
struct PlainGlobs {
    matched: String,
    excepted: String,
}

impl PlainGlobs {
    fn new(pattern: &str) -> Self {
        if let Some(rest) = pattern.strip_prefix('!')
            && !rest.starts_with('(')
        {
            Self { matched: "**".to_owned(), excepted: with_braces(rest, None) }
        } else if pattern.contains("!(") {
            Self { matched: with_braces(pattern, Some("*")), excepted: with_braces(pattern, None) }
        } else {
            Self { matched: with_braces(pattern, None), excepted: String::new() }
        }
    }
}

/// Writes each group in braces, or a negated one as `negated_group`. A group that may repeat is taken once.
fn with_braces(pattern: &str, negated_group: Option<&str>) -> String {
    let groups = pattern!(r"([@+?*!]?)\(([^()]*)\)");
    let plain = groups.replace_all(pattern, |found: &Captures| match (&found[1], negated_group) {
        ("!", Some(stand_in)) => stand_in.to_owned(),
        ("?" | "*", _) => format!("{{{},}}", found[2].replace('|', ",")),
        // Parentheses with no sign before them may as well be a folder such as `(shop)`.
        ("", _) if !found[2].contains('|') => found[0].to_owned(),
        _ => format!("{{{}}}", found[2].replace('|', ",")),
    });
    plain.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns whether the pattern excludes `a.md`, and whether it excludes `b.md`.
    fn excludes(pattern: &str) -> [bool; 2] {
        let excludes = Excludes { globs: Arc::new(Globs::new(pattern)), places: vec![Place::start_of("/".into())] };
        ["/p/a.md", "/p/b.md"].map(|path| excludes.matching(&Found::real_file(path.into())).is_some())
    }

    #[test]
    fn groups_and_negations() {
        for pattern in ["**/@(a|c).md", "**/(a|c).md", "**/a?(x).md", "**/!(b).md", "!**/b.md", "/p/{a,c}.md"] {
            assert_eq!(excludes(pattern), [true, false], "{pattern}");
        }
        for pattern in ["a.md", "**/A.md", "**/[a.md"] {
            assert_eq!(excludes(pattern), [false, false], "{pattern}");
        }
    }
}
