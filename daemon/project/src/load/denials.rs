//! The rules in `permissions.deny` that keep something out of the window.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::context::Scope;
use ctxc_syntax::path_patterns::PathPatterns;
use ctxc_syntax::tool_rule::ToolRule;
use rustc_hash::FxHashMap;

use super::place::Place;
use super::settings::{Setting, Settings};
use super::site::Site;
use crate::documents::Files;
use crate::fs::Found;

/// The rule that takes a whole tool away.
pub fn of_tool<'s>(settings: &'s Settings, tool: &str) -> Option<Setting<'s, &'s str>> {
    settings.denials().find(|denial| denial.value == "*" || ToolRule::parse(denial.value).covers_tool(tool))
}

/// By the agent's name.
pub fn of_agents(settings: &Settings) -> FxHashMap<&str, Place> {
    let denials = settings.denials();
    denials.filter_map(|denial| Some((ToolRule::parse(denial.value).argument_for("Agent")?, denial.place()))).collect()
}

/// The `Read(…)` rules, which also hold for a project's instruction files.
pub struct ReadDenials {
    of_all: Option<Place>,
    by_folder: Vec<(Utf8PathBuf, Arc<PathPatterns>, Vec<Place>)>,
}

impl ReadDenials {
    pub fn of(files: &mut Files, site: &Site, settings: &Settings) -> Self {
        let mut groups = Vec::<(&Utf8Path, Vec<&str>, Vec<Place>)>::new();
        for denial in settings.denials().filter(|denial| !denial.value.contains('\n')) {
            let pattern = ToolRule::parse(denial.value).argument_for("Read");
            let Some((folder, pattern)) = pattern.and_then(|pattern| anchored(pattern, denial.scope(), site)) else {
                continue;
            };
            match groups.iter_mut().find(|(known, ..)| *known == folder) {
                Some((_, patterns, places)) => {
                    patterns.push(pattern);
                    places.push(denial.place());
                }
                None => groups.push((folder, vec![pattern], vec![denial.place()])),
            }
        }
        let compiled = groups.into_iter().map(|(folder, patterns, places)| {
            let patterns = files.remembered(&patterns.join("\n"), |text| Arc::new(PathPatterns::plain(text.lines())));
            (folder.to_owned(), patterns, places)
        });
        Self { by_folder: compiled.collect(), of_all: of_tool(settings, "Read").map(|denial| denial.place()) }
    }

    /// A rule that matches the file, by its name or where that leads.
    pub fn matching(&self, file: &Found) -> Option<&Place> {
        let by_pattern = self.by_folder.iter().find_map(|(folder, patterns, places)| {
            let mut paths = [&file.path, &file.real].into_iter().filter_map(|path| path.strip_prefix(folder).ok());
            places.get(paths.find_map(|path| patterns.matching(path))?)
        });
        self.of_all.as_ref().or(by_pattern)
    }
}

/// The folder that a pattern starts from, and the pattern from there.
fn anchored<'a>(pattern: &'a str, scope: Scope, site: &'a Site) -> Option<(&'a Utf8Path, &'a str)> {
    if pattern.starts_with("//") {
        Some((site.dir.real.ancestors().last()?, &pattern[1..]))
    } else if pattern.starts_with("~/") {
        Some((site.real_home.as_ref()?, &pattern[1..]))
    } else if pattern.starts_with('/') && scope == Scope::User {
        Some((&site.config.as_ref()?.real, pattern))
    } else {
        Some((&site.dir.real, pattern.strip_prefix("./").unwrap_or(pattern)))
    }
}
