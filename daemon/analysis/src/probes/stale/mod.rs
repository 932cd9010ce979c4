//! Text that names something which is gone, with the proof.

pub mod commands;
mod globs;
pub mod paths;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::project::CLAUDE_DIR;
use ctxc_project::documents::Files;
use ctxc_project::fs::Found;
use ctxc_project::fs::git::Past;
use ctxc_project::load::Loaded;
use ctxc_project::load::instructions::Instruction;
use ctxc_project::load::markdown_file::MarkdownFile;
use ctxc_project::load::packages::Package;
use ctxc_project::load::skills::Skill;
use ctxc_proto::context::{Kind, Scope};
use ctxc_proto::report::GitHistory;
use rustc_hash::FxHashMap;

use self::commands::{Defined, GoneCommand};
pub(crate) use self::globs::GoneGlob;
use self::paths::{GonePath, Tree};
use super::packages::Packages;
use crate::prose::mentions::Mentions;

#[derive(Default)]
pub struct Stale {
    pub(crate) history: GitHistory,
    /// By real path.
    by_file: FxHashMap<Utf8PathBuf, StaleText>,
}

#[derive(Default)]
pub(crate) struct StaleText {
    /// It names more paths or commands than were looked at.
    pub is_over_limit: bool,
    pub paths: Vec<GonePath>,
    pub commands: Vec<GoneCommand>,
    pub glob: Option<GoneGlob>,
}

/// A file of the project whose text is judged.
struct Text<'a> {
    file: &'a Found,
    /// The folder that it is for.
    anchor: &'a Utf8Path,
    /// Instructions are. Skills and agents are often written for any project.
    is_about_project: bool,
    /// It is a plugin's, and so works in other people's projects.
    is_for_others: bool,
}

impl Stale {
    pub(crate) fn read(files: &mut Files, loaded: &Loaded, packages: &Packages, past: &dyn Past) -> Self {
        let mut stale = Self { history: past.depth(), by_file: FxHashMap::default() };
        let mut texts = texts(loaded, packages);
        // Only history can prove anything of a skill or an agent, and there may be hundreds to read.
        let has_past = || !past.deleted().is_empty() || !past.earlier_manifests().is_empty();
        if texts.iter().any(|text| !text.is_about_project) && !has_past() {
            texts.retain(|text| text.is_about_project);
        }
        let Some(living) = past.living() else { return stale };
        files.preload::<Mentions>(texts.iter().map(|text| text.file));
        let (mut tree, mut defined) = (Tree::new(&loaded.site, living, past), Defined::new(&loaded.site, living, past));
        for text in &texts {
            let Ok(mentions) = files.document::<Mentions>(text.file) else { continue };
            let paths = mentions.paths.iter().filter_map(|named| tree.gone(files, text, named)).collect();
            let commands = mentions.commands.iter().filter_map(|named| defined.gone(files, text, named)).collect();
            stale.by_file.insert(
                text.file.real.clone(),
                StaleText { paths, commands, glob: None, is_over_limit: mentions.is_over_limit },
            );
        }
        let rules = instructions(loaded, packages).filter(|file| file.kind == Kind::RuleFile && !file.is_always_on());
        let gone = rules.filter_map(|rule| Some((&rule.file.real, globs::gone(files, &mut tree, rule)?))).collect();
        for (rule, glob) in globs::without_those_in_stock(gone) {
            stale.by_file.entry(rule.clone()).or_default().glob = Some(glob);
        }
        // Only now is it known whether the log could be read.
        Self { history: past.depth(), ..stale }
    }

    pub(crate) fn of(&self, file: &dyn MarkdownFile) -> Option<&StaleText> {
        self.by_file.get(&file.found().real)
    }
}

/// The text of a template speaks of another project's files.
fn in_use<'a>(loaded: &'a Loaded, packages: &'a Packages) -> impl Iterator<Item = &'a Package> {
    packages.loaded.all.iter().filter(|package| !loaded.site.is_sample(&package.dir.real))
}

fn instructions<'a>(loaded: &'a Loaded, packages: &'a Packages) -> impl Iterator<Item = &'a Instruction> {
    let below = in_use(loaded, packages).flat_map(|package| &package.instructions.files);
    let is_own = |file: &&Instruction| {
        matches!(file.scope, Scope::Project | Scope::Local) && loaded.site.contains(&file.file.real)
    };
    loaded.instructions.files.iter().chain(below).filter(is_own)
}

fn texts<'a>(loaded: &'a Loaded, packages: &'a Packages) -> Vec<Text<'a>> {
    // A log of changes is meant to name what is gone.
    let is_current = |file: &&Instruction| {
        file.is_markdown() && !file.path().file_stem().is_some_and(|name| name.eq_ignore_ascii_case("changelog"))
    };
    let instructions = instructions(loaded, packages).filter(is_current);
    let mut texts: Vec<_> = instructions
        .map(|file| Text { file: &file.file, anchor: &file.anchor, is_about_project: true, is_for_others: false })
        .collect();

    let own = &loaded.published.plugins;
    let skills = loaded.skills.all.iter().chain(in_use(loaded, packages).flat_map(|package| &package.skills.all));
    let skills = skills.chain(own.iter().flat_map(|own| &own.skills.all)).filter(|skill| skill.is_callable());
    let agents = loaded.agents.iter().chain(own.iter().flat_map(|own| &own.agents)).filter(|agent| agent.is_loaded());
    let others = skills
        .map(|skill: &Skill| (&skill.file, skill.scope, skill.plugin.is_some()))
        .chain(agents.map(|agent| (&agent.file, agent.scope, agent.plugin.is_some())));
    for (file, _, is_for_others) in
        others.filter(|(file, scope, _)| *scope == Scope::Project && loaded.site.contains(&file.real))
    {
        let holder = file.path.ancestors().find(|dir| dir.ends_with(CLAUDE_DIR)).and_then(Utf8Path::parent);
        texts.push(Text {
            file,
            anchor: holder.unwrap_or(&loaded.site.dir.real),
            is_about_project: false,
            is_for_others,
        });
    }
    texts.sort_by_key(|text| text.file.real.as_str());
    texts.dedup_by_key(|text| &text.file.real);
    texts
}
