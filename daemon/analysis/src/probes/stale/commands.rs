//! Commands that the text gives, and that no manifest defines.

use ctxc_common::pattern;
use ctxc_project::documents::{Files, PlainText};
use ctxc_project::fs::git::Past;
use ctxc_project::load::site::Site;
use ctxc_syntax::manifest::Runner;
use ctxc_syntax::markdown::outline::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Text;
use crate::prose::mentions::commands::NamedCommand;

/// With more, nothing can be said to be missing from them all.
const MAX_MANIFESTS: usize = 2000;
const LIKE_PERCENT: usize = 88;

pub(crate) struct GoneCommand {
    pub runner: Runner,
    pub name: String,
    pub written: String,
    pub span: Span,
    /// One that is defined, and has a name like it.
    pub nearest: Option<String>,
}

/// What all manifests of one kind define.
#[derive(Default)]
struct Names {
    now: FxHashSet<String>,
    /// There is one at all, and none may define more than it shows.
    is_complete: bool,
    /// Read when first needed.
    earlier: Option<FxHashSet<String>>,
}

pub(super) struct Defined<'a> {
    site: &'a Site,
    living: &'a [String],
    past: &'a dyn Past,
    by_runner: FxHashMap<Runner, Option<Names>>,
}

impl<'a> Defined<'a> {
    pub fn new(site: &'a Site, living: &'a [String], past: &'a dyn Past) -> Self {
        Self { site, living, past, by_runner: FxHashMap::default() }
    }

    pub fn gone(&mut self, files: &mut Files, text: &Text, command: &NamedCommand) -> Option<GoneCommand> {
        let NamedCommand { runner, written, span, may_be_other, .. } = command;
        let names = self
            .by_runner
            .entry(*runner)
            .or_insert_with(|| Names::read(files, self.site, self.living, *runner))
            .as_mut()?;
        // In `just web::build`, only the module is named at the top.
        let name = if *runner == Runner::Just { command.name.split(':').next()? } else { &command.name };
        if text.is_for_others || names.now.contains(name) || *may_be_other && is_subcommand(written) {
            return None;
        }
        let is_plain = text.is_about_project && names.is_complete && !may_be_other;
        if !is_plain && !names.earlier.get_or_insert_with(|| earlier_names(self.past, *runner)).contains(name) {
            return None;
        }
        let likeness = |known: &&String| (strsim::jaro_winkler(known, name) * 100.0) as usize;
        let nearest = names
            .now
            .iter()
            .filter(|known| likeness(known) >= LIKE_PERCENT)
            .max_by_key(|known| (likeness(known), *known));
        Some(GoneCommand {
            runner: *runner,
            name: name.to_owned(),
            written: written.to_string(),
            span: span.clone(),
            nearest: nearest.cloned(),
        })
    }
}

impl Names {
    fn read(files: &mut Files, site: &Site, living: &[String], runner: Runner) -> Option<Self> {
        let paths: Vec<_> = living.iter().filter(|path| Runner::of(path) == Some(runner)).collect();
        if paths.len() > MAX_MANIFESTS {
            return None;
        }
        let mut names = Self { is_complete: !paths.is_empty(), ..Self::default() };
        for path in paths {
            let manifest = runner.read(files.document_in::<PlainText>(&site.root, path)?.0.as_bytes());
            names.is_complete &= !manifest.is_open;
            names.now.extend(manifest.names);
        }
        // CMake and its like write the makefile that counts.
        let writes_makefiles = |path: &String| ["CMakeLists.txt", "configure.ac", "configure"].contains(&&**path);
        names.is_complete &= runner != Runner::Make || !living.iter().any(writes_makefiles);
        Some(names)
    }
}

fn earlier_names(past: &dyn Past, runner: Runner) -> FxHashSet<String> {
    let manifests = past.earlier_manifests().iter().filter(|(path, _)| Runner::of(path) == Some(runner));
    manifests.flat_map(|(_, bytes)| runner.read(bytes).names).collect()
}

/// Those of a package manager that a script can also be called, and programs that a script is often named after.
fn is_subcommand(written: &str) -> bool {
    pattern!(
        r" (?:install|i|ci|add|remove|update|upgrade|outdated|audit|publish|pack|version|link|exec|dlx|init|create|setup|deploy|docs|prune|rebuild|clean|env|list|why|x",
        r"|tsc|tsx|eslint|prettier|biome|vitest|jest|playwright|prisma|knip|changeset|turbo|nx|vite|wrangler|storybook)$|^bun (?:test|build)$",
    )
    .is_match(written)
}
