//! Names that a text calls, that are no skill of this load, and that are right all the same.
//!
//! Such a name is that of a skill which an installer puts where git ignores it, or of a command of the project's own
//! product.

use std::cmp::Reverse;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_project::documents::json::{Json, OnlyKeys};
use ctxc_project::documents::references::ReferenceKind;
use ctxc_project::documents::{Document, Files, Parser};
use ctxc_project::fs::Found;
use ctxc_project::load::Viewpoint;
use ctxc_project::load::site::Site;
use ctxc_project::load::uncommitted::Uncommitted;
use ctxc_project::model::agent::Agent;
use ctxc_project::model::instruction::Instructions;
use ctxc_syntax::json::JsonNode;
use rustc_hash::FxHashSet;

use super::nearby_files::NearbyFiles;

/// The file in which an installer lists the skills that it has put here.
pub(crate) const SKILLS_LOCK: &str = "skills-lock.json";
/// Each file that is read is also checked before every answer, so the search stays small.
pub(crate) const MAX_SOURCE_FILES: usize = 200;

#[derive(Default)]
pub(crate) struct ForeignNames {
    /// The names that were shown to be right.
    pub found: FxHashSet<String>,
    /// Commands that weren't found in a search of the source that stopped at a limit.
    pub undecided: FxHashSet<String>,
}

/// Looks up the names in the instructions and the agents that aren't known.
///
/// `dir` is the folder whose `.claude` would hold the skills. Nothing is read unless some name is unknown.
pub(super) fn find(
    files: &mut Files,
    site: &Site,
    dir: &Found,
    instructions: &Instructions,
    agents: &[Agent],
    is_known: impl Fn(&str) -> bool,
) -> ForeignNames {
    let mut unknown = FxHashSet::default();
    let mut commands = FxHashSet::default();
    for file in instructions.files.iter().filter(|file| file.is_markdown()) {
        for reference in &file.doc.references {
            if reference.kind.must_exist() && !is_known(&reference.name) {
                unknown.insert(reference.name.as_str());
                if reference.kind == ReferenceKind::Command {
                    commands.insert(reference.name.as_str());
                }
            }
        }
    }
    for agent in agents {
        let preloaded = agent.doc.markdown.frontmatter.names("skills").unwrap_or_default();
        unknown.extend(preloaded.into_iter().filter(|name| !is_known(name)));
    }

    let mut uncommitted = Uncommitted::new(site);
    let mut foreign = ForeignNames::default();
    for name in unknown {
        if is_installed(files, site, &mut uncommitted, dir, name) {
            commands.remove(name);
            foreign.found.insert(name.to_owned());
        }
    }
    if !commands.is_empty() {
        search_source(files, site, &mut uncommitted, commands, &mut foreign);
    }
    foreign
}

/// Whether an installer provides the skill.
///
/// On the user's own machine a missing skill is missing, unless the project itself says that it is to be installed.
fn is_installed(files: &mut Files, site: &Site, uncommitted: &mut Uncommitted, dir: &Found, name: &str) -> bool {
    let lock = files.document_in::<Json<OnlyKeys>>(dir, SKILLS_LOCK);
    if lock.is_some_and(|lock| lock.get(&["skills", name]).is_some_and(JsonNode::has_content)) {
        return true;
    }
    if !is_uncommitted_skill(files, uncommitted, dir, name) {
        return false;
    }
    // Where git ignores every skill, that says nothing about this one.
    site.viewpoint == Viewpoint::Team || !is_uncommitted_skill(files, uncommitted, dir, "any other name")
}

fn is_uncommitted_skill(files: &mut Files, uncommitted: &mut Uncommitted, dir: &Found, name: &str) -> bool {
    let places = [format!(".claude/skills/{name}"), format!(".claude/commands/{name}.md")];
    places.iter().any(|place| uncommitted.covers_or_leads_there(files, &dir.real.join(place)))
}

/// Looks for the wanted commands in the project's source, and notes each as found or undecided.
fn search_source(
    files: &mut Files,
    site: &Site,
    uncommitted: &mut Uncommitted,
    mut wanted: FxHashSet<&str>,
    foreign: &mut ForeignNames,
) {
    let nearby = NearbyFiles::search(files, site);
    let sources = likeliest_sources(nearby.paths, site, &wanted).into_iter();
    let sources: Vec<_> = sources.filter(|path| !uncommitted.covers(files, path)).take(MAX_SOURCE_FILES + 1).collect();
    for path in sources.iter().take(MAX_SOURCE_FILES) {
        if wanted.is_empty() {
            return;
        }
        let Ok(source) = files.find(path).and_then(|file| files.document::<DefinedCommands>(&file)) else { continue };
        // In a folder of commands, a file is usually named after the command that it defines.
        let own_name = if is_about_commands(path, site) { path.file_stem() } else { None };
        for name in source.0.iter().map(String::as_str).chain(own_name) {
            if wanted.remove(name) {
                foreign.found.insert(name.to_owned());
            }
        }
    }
    if !nearby.is_complete || sources.len() > MAX_SOURCE_FILES {
        foreign.undecided.extend(wanted.into_iter().map(str::to_owned));
    }
}

/// The source files among the paths. Those most likely to define a wanted command come first.
fn likeliest_sources(mut paths: Vec<Utf8PathBuf>, site: &Site, wanted: &FxHashSet<&str>) -> Vec<Utf8PathBuf> {
    let is_source = pattern!(
        r"\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|swift|php|lua|exs?|dart|c|cc|cpp)$|/manifest\.(?:json|ya?ml)$"
    );
    paths.retain(|path| {
        let is_claude_codes =
            path.strip_prefix(&site.root.real).is_ok_and(|inside| inside.iter().any(|part| part == ".claude"));
        is_source.is_match(path.as_str()) && !is_claude_codes
    });
    paths.sort_by_cached_key(|path| {
        let is_namesake = path.file_stem().is_some_and(|stem| wanted.contains(stem));
        (Reverse(is_namesake), Reverse(is_about_commands(path, site)), path.iter().count(), path.clone())
    });
    paths
}

fn is_about_commands(path: &Utf8Path, site: &Site) -> bool {
    let inside = path.strip_prefix(&site.root.real).unwrap_or(path);
    pattern!("(?i-u)command|slash").is_match(inside.as_str())
}

/// The names that a source file has as `"/name"`, but not as a route, or shortly after the word "command".
struct DefinedCommands(Vec<String>);

impl Document for DefinedCommands {
    fn parse(bytes: &[u8], _: &Parser) -> Self {
        /// How far the word "command" can stand before the name, in bytes.
        const REACH: usize = 200;

        let text = String::from_utf8_lossy(bytes);
        let mut names = Vec::new();
        let route = pattern!(
            r"(?i-u)(?:get|post|put|patch|delete|use|route|path|href|url|fetch|redirect|push|to) ?[(=:]\s*\{?$"
        );
        for found in pattern!(r#"(?:["'`]|command: )(/?)([A-Za-z][A-Za-z0-9_:-]*)["'`\s]"#).captures_iter(&text) {
            let start = found.get_match().start();
            let before = &text[text.ceil_char_boundary(start.saturating_sub(REACH))..start];
            let is_command = if found[1].is_empty() {
                pattern!("(?i-u)command|slash").is_match(before)
            } else {
                !route.is_match(before)
            };
            if is_command {
                names.push(found[2].to_owned());
            }
        }
        names.sort();
        names.dedup();
        Self(names)
    }
}
