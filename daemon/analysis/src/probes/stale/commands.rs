//! Commands that the text gives, and that no manifest defines.

use ctxc_common::pattern;
use ctxc_project::documents::{Files, PlainText};
use ctxc_project::fs::git::Past;
use ctxc_project::load::site::Site;
use ctxc_syntax::manifest::TaskRunner;
use ctxc_syntax::markdown::outline::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::texts::JudgedText;
use crate::prose::mentions::commands::CommandMention;

/// More manifests aren't read, and then no command can be said to be missing from them all.
const MAX_MANIFESTS: usize = 2000;
/// How alike a defined name must be to a missing one to be suggested.
const LIKE_PERCENT: usize = 88;
/// With one of these at the root, the makefile that counts is written at build time.
const MAKEFILE_GENERATORS: [&str; 3] = ["CMakeLists.txt", "configure.ac", "configure"];

pub(crate) struct GoneCommand {
    pub runner: TaskRunner,
    pub name: String,
    pub written: String,
    pub span: Span,
    /// The defined name that is most like the missing one.
    pub nearest: Option<String>,
}

/// What all manifests of one kind define.
#[derive(Default)]
struct RunnerCommands {
    now: FxHashSet<String>,
    /// There is such a manifest, and none may define more than it shows.
    is_complete: bool,
    /// The names in earlier versions of the manifests, which are read when first needed.
    earlier: Option<FxHashSet<String>>,
}

/// The commands that the repository's manifests define.
pub(super) struct ManifestCommands<'a> {
    site: &'a Site,
    living: &'a [String],
    past: &'a dyn Past,
    /// A runner has `None` if its manifests couldn't all be read.
    by_runner: FxHashMap<TaskRunner, Option<RunnerCommands>>,
}

impl<'a> ManifestCommands<'a> {
    pub fn new(site: &'a Site, living: &'a [String], past: &'a dyn Past) -> Self {
        Self { site, living, past, by_runner: FxHashMap::default() }
    }

    pub fn gone(&mut self, files: &mut Files, text: &JudgedText, command: &CommandMention) -> Option<GoneCommand> {
        let CommandMention { runner, written, span, may_be_other, .. } = command;
        let names = self
            .by_runner
            .entry(*runner)
            .or_insert_with(|| RunnerCommands::read(files, self.site, self.living, *runner))
            .as_mut()?;
        // In `just web::build`, only the module is named at the top.
        let name = if *runner == TaskRunner::Just { command.name.split(':').next()? } else { &command.name };
        if text.is_for_others || names.now.contains(name) || (*may_be_other && is_subcommand(written)) {
            return None;
        }
        let needs_no_history = text.is_about_project && names.is_complete && !may_be_other;
        if !needs_no_history && !names.earlier.get_or_insert_with(|| earlier_names(self.past, *runner)).contains(name) {
            return None;
        }
        Some(GoneCommand {
            runner: *runner,
            name: name.to_owned(),
            written: written.to_string(),
            span: span.clone(),
            nearest: names.nearest(name).map(str::to_owned),
        })
    }
}

impl RunnerCommands {
    fn read(files: &mut Files, site: &Site, living: &[String], runner: TaskRunner) -> Option<Self> {
        let paths: Vec<_> = living.iter().filter(|path| TaskRunner::for_manifest(path) == Some(runner)).collect();
        if paths.len() > MAX_MANIFESTS {
            return None;
        }
        let mut names = Self { is_complete: !paths.is_empty(), ..Self::default() };
        for path in paths {
            let manifest = runner.parse(&files.document_in::<PlainText>(&site.root, path)?.0);
            names.is_complete &= !manifest.is_open;
            names.now.extend(manifest.names);
        }
        if runner == TaskRunner::Make && living.iter().any(|path| MAKEFILE_GENERATORS.contains(&path.as_str())) {
            names.is_complete = false;
        }
        Some(names)
    }

    fn nearest(&self, missing: &str) -> Option<&str> {
        let rated = self.now.iter().map(|known| ((strsim::jaro_winkler(known, missing) * 100.0) as usize, known));
        let (likeness, nearest) = rated.max()?;
        if likeness >= LIKE_PERCENT { Some(nearest) } else { None }
    }
}

fn earlier_names(past: &dyn Past, runner: TaskRunner) -> FxHashSet<String> {
    let manifests = past.earlier_manifests().iter().filter(|(path, _)| TaskRunner::for_manifest(path) == Some(runner));
    manifests.flat_map(|(_, bytes)| runner.read(bytes).names).collect()
}

/// Whether the command ends in a package manager's own subcommand, or in a program that scripts are named after.
fn is_subcommand(written: &str) -> bool {
    pattern!(
        r" (?:install|i|ci|add|remove|update|upgrade|outdated|audit|publish|pack|version|link|exec|dlx|init|create|setup|deploy|docs|prune|rebuild|clean|env|list|why|x",
        r"|tsc|tsx|eslint|prettier|biome|vitest|jest|playwright|prisma|knip|changeset|turbo|nx|vite|wrangler|storybook)$|^bun (?:test|build)$",
    )
    .is_match(written)
}
