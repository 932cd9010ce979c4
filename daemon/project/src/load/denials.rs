//! The rules in `permissions.deny` that keep something out of the window.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::entry::Scope;
use ctxc_syntax::path_patterns::PathPatterns;
use ctxc_syntax::tool_rule::ToolRule;
use rustc_hash::FxHashMap;

use super::settings::{Setting, Settings};
use super::site::Site;
use crate::documents::Files;
use crate::fs::Found;
use crate::model::place::Place;

/// Returns the rule that takes a whole tool away.
pub fn tool_denial<'s>(settings: &'s Settings, tool: &str) -> Option<Setting<'s, &'s str>> {
    settings.denials().find(|denial| denial.value == "*" || ToolRule::parse(denial.value).covers_tool(tool))
}

/// Returns the names of the denied agents, each with the place of its rule.
pub fn denied_agents(settings: &Settings) -> FxHashMap<&str, Place> {
    let denials = settings.denials();
    denials.filter_map(|denial| Some((ToolRule::parse(denial.value).argument_for("Agent")?, denial.place()))).collect()
}

/// The `Read(…)` rules, which also hold for a project's instruction files.
pub struct ReadDenials {
    /// A rule that denies the whole tool.
    whole_tool: Option<Place>,
    by_folder: Vec<FolderDenials>,
}

/// The patterns that start from one folder.
struct FolderDenials {
    folder: Utf8PathBuf,
    patterns: Arc<PathPatterns>,
    /// Where each pattern is set.
    places: Vec<Place>,
}

/// [`FolderDenials`] before its patterns are compiled.
struct WrittenDenials<'a> {
    folder: &'a Utf8Path,
    patterns: Vec<&'a str>,
    places: Vec<Place>,
}

impl ReadDenials {
    pub fn read(files: &mut Files, site: &Site, settings: &Settings) -> Self {
        let mut by_folder = Vec::new();
        for WrittenDenials { folder, patterns, places } in written_denials(site, settings) {
            let patterns = files.remembered(&patterns.join("\n"), |text| Arc::new(PathPatterns::plain(text.lines())));
            by_folder.push(FolderDenials { folder: folder.to_owned(), patterns, places });
        }
        Self { by_folder, whole_tool: tool_denial(settings, "Read").map(|denial| denial.place()) }
    }

    /// Returns the place of a rule that matches the file, by its name or where that leads.
    pub fn matching(&self, file: &Found) -> Option<&Place> {
        self.whole_tool.as_ref().or_else(|| self.by_folder.iter().find_map(|denials| denials.matching(file)))
    }
}

impl FolderDenials {
    fn matching(&self, file: &Found) -> Option<&Place> {
        let mut paths = [&file.path, &file.real].into_iter().filter_map(|path| path.strip_prefix(&self.folder).ok());
        self.places.get(paths.find_map(|path| self.patterns.matching(path))?)
    }
}

fn written_denials<'a>(site: &'a Site, settings: &'a Settings) -> Vec<WrittenDenials<'a>> {
    let mut groups = Vec::<WrittenDenials>::new();
    for denial in settings.denials().filter(|denial| !denial.value.contains('\n')) {
        let Some(pattern) = ToolRule::parse(denial.value).argument_for("Read") else { continue };
        let Some((folder, pattern)) = anchored(pattern, denial.scope(), site) else { continue };
        match groups.iter_mut().find(|group| group.folder == folder) {
            Some(group) => {
                group.patterns.push(pattern);
                group.places.push(denial.place());
            }
            None => groups.push(WrittenDenials { folder, patterns: vec![pattern], places: vec![denial.place()] }),
        }
    }
    groups
}

/// Returns the folder that a pattern starts from, and the pattern from there.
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
