//! Names that a text calls, that are no skill of this load, and that are right all the same.
//!
//! Such a name is that of a skill which an installer puts where git ignores it, or of a command of the project's own
//! product.

use std::cmp::Reverse;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_project::documents::json::{Json, OnlyKeys};
use ctxc_project::documents::references::Wording;
use ctxc_project::documents::{Document, Files, Parser};
use ctxc_project::fs::Found;
use ctxc_project::load::Viewpoint;
use ctxc_project::load::agents::Agent;
use ctxc_project::load::instructions::Instructions;
use ctxc_project::load::site::Site;
use ctxc_project::load::uncommitted::Uncommitted;
use ctxc_syntax::json::Node;
use rustc_hash::FxHashSet;

use super::misplaced_import;

/// Lists the skills that an installer has put here.
pub(crate) const SKILLS_LOCK: &str = "skills-lock.json";
/// Each file that is read is also checked before every answer, so the search stays small.
pub(crate) const MAX_SOURCE_FILES: usize = 200;

#[derive(Default)]
pub(crate) struct ForeignNames {
    pub found: FxHashSet<String>,
    /// Commands that weren't found in a search of the source that stopped at a limit.
    pub undecided: FxHashSet<String>,
}

/// `dir` is the folder whose `.claude` would hold the skills. Nothing is read unless some name is unknown.
pub(super) fn find(
    files: &mut Files,
    site: &Site,
    dir: &Found,
    instructions: &Instructions,
    agents: &[Agent],
    is_known: impl Fn(&str) -> bool,
) -> ForeignNames {
    let texts = instructions.files.iter().filter(|file| file.is_markdown());
    let references = texts.flat_map(|file| &file.doc.references).filter(|it| it.wording.insists());
    let references: Vec<_> = references.filter(|reference| !is_known(&reference.name)).collect();
    let preloaded = agents.iter().filter_map(|agent| agent.doc.markdown.frontmatter.names("skills")).flatten();
    let unknown = references.iter().map(|reference| &*reference.name).chain(preloaded.filter(|name| !is_known(name)));

    let mut uncommitted = Uncommitted::of(site);
    let mut foreign = ForeignNames::default();
    for name in unknown {
        if is_installed(files, site, &mut uncommitted, dir, name) {
            foreign.found.insert(name.to_owned());
        }
    }
    let commands = references.iter().filter(|it| it.wording == Wording::Command && !foreign.found.contains(&it.name));
    let commands: FxHashSet<_> = commands.map(|reference| &*reference.name).collect();
    if !commands.is_empty() {
        search_source(files, site, &mut uncommitted, commands, &mut foreign);
    }
    foreign
}

/// On the user's own machine a missing skill is missing, unless the project itself says that it is to be installed.
fn is_installed(files: &mut Files, site: &Site, uncommitted: &mut Uncommitted, dir: &Found, name: &str) -> bool {
    let lock = files.document_in::<Json<OnlyKeys>>(dir, SKILLS_LOCK);
    if lock.is_some_and(|lock| lock.get(&["skills", name]).is_some_and(Node::has_content)) {
        return true;
    }
    let mut is_left_out = |name: &str| {
        let places = [format!(".claude/skills/{name}"), format!(".claude/commands/{name}.md")];
        places.iter().any(|place| uncommitted.covers_or_leads_there(files, &dir.real.join(place)))
    };
    // Where git ignores every skill, that says nothing about this one.
    is_left_out(name) && (site.viewpoint == Viewpoint::Team || !is_left_out("any other name"))
}

fn search_source(
    files: &mut Files,
    site: &Site,
    uncommitted: &mut Uncommitted,
    mut wanted: FxHashSet<&str>,
    foreign: &mut ForeignNames,
) {
    let listed = misplaced_import::search(files, site);
    let has_all_folders = listed.is_complete;
    let sources = likeliest_sources(listed.into_paths(), site, &wanted).into_iter();
    let sources: Vec<_> = sources.filter(|path| !uncommitted.covers(files, path)).take(MAX_SOURCE_FILES + 1).collect();
    for path in sources.iter().take(MAX_SOURCE_FILES) {
        if wanted.is_empty() {
            return;
        }
        let Ok(source) = files.find(path).and_then(|file| files.document::<DefinedCommands>(&file)) else { continue };
        let own_name = path.file_stem().filter(|_| is_about_commands(path, site));
        for name in source.0.iter().map(String::as_str).chain(own_name) {
            if wanted.remove(name) {
                foreign.found.insert(name.to_owned());
            }
        }
    }
    if !has_all_folders || sources.len() > MAX_SOURCE_FILES {
        foreign.undecided.extend(wanted.into_iter().map(str::to_owned));
    }
}

/// Those of the paths that are source files, with the likeliest first.
fn likeliest_sources(mut paths: Vec<Utf8PathBuf>, site: &Site, wanted: &FxHashSet<&str>) -> Vec<Utf8PathBuf> {
    let is_source = pattern!(
        r"\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|swift|php|lua|exs?|dart|c|cc|cpp)$|/manifest\.(?:json|ya?ml)$"
    );
    paths.retain(|path| {
        let is_claude_codes =
            path.strip_prefix(&site.root.real).is_ok_and(|it| it.iter().any(|part| part == ".claude"));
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
        /// How far the word can stand before the name, in bytes.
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
