//! `claudeMdExcludes`, from every layer of the settings.

use std::sync::Arc;

use ctxc_common::pattern;
use ctxc_syntax::globs;
use globset::GlobSet;
use regex::Captures;

use super::place::Place;
use super::settings::Settings;
use crate::documents::Files;
use crate::fs::Found;

pub struct Excludes {
    globs: Arc<Globs>,
    /// Where each pattern is set.
    places: Vec<Place>,
}

/// In each set, one glob for each pattern.
struct Globs {
    matched: GlobSet,
    /// What a negation takes out again.
    excepted: GlobSet,
}

impl Excludes {
    pub fn of(files: &mut Files, settings: &Settings) -> Self {
        let patterns = globs::within_limits(settings.excludes(), |pattern| pattern.value);
        let (patterns, places): (Vec<_>, _) = patterns
            .filter(|pattern| !pattern.value.contains('\n'))
            .map(|pattern| (pattern.value, pattern.place()))
            .unzip();
        Self { globs: files.remembered(&patterns.join("\n"), |text| Arc::new(Globs::of(text))), places }
    }

    /// A pattern that matches the file, by its name or where that leads.
    pub fn matching(&self, file: &Found) -> Option<&Place> {
        let position = [&file.path, &file.real].into_iter().find_map(|path| {
            let excepted = self.globs.excepted.matches(path);
            self.globs.matched.matches(path).into_iter().find(|position| !excepted.contains(position))
        });
        self.places.get(position?)
    }
}

impl Globs {
    fn of(patterns: &str) -> Self {
        let glob = |pattern: String| globs::compile(&pattern).or_else(|_| globs::compile("")).ok();
        let both = patterns.lines().map(translated).filter_map(|(matched, excepted)| glob(matched).zip(glob(excepted)));
        let (matched, excepted): (Vec<_>, Vec<_>) = both.unzip();
        Self {
            matched: GlobSet::new(matched).unwrap_or_default(),
            excepted: GlobSet::new(excepted).unwrap_or_default(),
        }
    }
}

/// An extended glob as two plain ones. A group that may repeat is taken once.
fn translated(pattern: &str) -> (String, String) {
    let plain = |pattern: &str, negated_group: Option<&str>| {
        let group = |found: &Captures| match (&found[1], negated_group) {
            ("!", Some(stand_in)) => stand_in.to_owned(),
            ("?" | "*", _) => format!("{{{},}}", found[2].replace('|', ",")),
            // It may as well be a folder such as `(shop)`.
            ("", _) if !found[2].contains('|') => found[0].to_owned(),
            _ => format!("{{{}}}", found[2].replace('|', ",")),
        };
        pattern!(r"([@+?*!]?)\(([^()]*)\)").replace_all(pattern, group).into_owned()
    };
    match pattern.strip_prefix('!') {
        Some(rest) if !rest.starts_with('(') => ("**".to_owned(), plain(rest, None)),
        _ if pattern.contains("!(") => (plain(pattern, Some("*")), plain(pattern, None)),
        _ => (plain(pattern, None), String::new()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_and_negations() {
        let excludes = |pattern| {
            let excludes = Excludes { globs: Arc::new(Globs::of(pattern)), places: vec![Place::start_of("/".into())] };
            ["/p/a.md", "/p/b.md"].map(|path| excludes.matching(&Found::real_file(path.into())).is_some())
        };
        for pattern in ["**/@(a|c).md", "**/(a|c).md", "**/a?(x).md", "**/!(b).md", "!**/b.md", "/p/{a,c}.md"] {
            assert_eq!(excludes(pattern), [true, false], "{pattern}");
        }
        for pattern in ["a.md", "**/A.md", "**/[a.md"] {
            assert_eq!(excludes(pattern), [false, false], "{pattern}");
        }
    }
}
