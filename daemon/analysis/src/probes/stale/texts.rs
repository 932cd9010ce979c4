//! The files of a project whose text can be stale.

use camino::Utf8Path;
use ctxc_common::project::CLAUDE_DIR;
use ctxc_project::fs::Found;
use ctxc_project::load::Loaded;
use ctxc_project::load::packages::LoadedPackage;
use ctxc_project::load::site::Site;
use ctxc_project::model::instruction::Instruction;
use ctxc_project::model::markdown_file::MarkdownFile;
use ctxc_proto::entry::Scope;

use crate::probes::packages::Packages;

/// A file of the project whose text is judged.
pub(super) struct JudgedText<'a> {
    pub file: &'a Found,
    /// The folder that the text is for.
    pub anchor: &'a Utf8Path,
    /// Instructions are about this project. Skills and agents are often written for any project.
    pub is_about_project: bool,
    /// The file is a plugin's, and so works in other people's projects.
    pub is_for_others: bool,
}

impl<'a> JudgedText<'a> {
    fn for_instruction(instruction: &'a Instruction) -> Self {
        Self { file: &instruction.file, anchor: &instruction.anchor, is_about_project: true, is_for_others: false }
    }

    fn for_skill_or_agent(site: &'a Site, file: &'a Found, is_in_plugin: bool) -> Self {
        let holder = file.path.ancestors().find(|dir| dir.ends_with(CLAUDE_DIR)).and_then(Utf8Path::parent);
        Self { file, anchor: holder.unwrap_or(&site.dir.real), is_about_project: false, is_for_others: is_in_plugin }
    }
}

/// The project's own instructions, skills and agents, each file once.
pub(super) fn judged_texts<'a>(loaded: &'a Loaded, packages: &'a Packages) -> Vec<JudgedText<'a>> {
    let site = &loaded.site;
    let mut texts = Vec::new();
    for instruction in own_instructions(loaded, packages) {
        // A log of changes is meant to name what is gone.
        let is_changelog = instruction.path().file_stem().is_some_and(|name| name.eq_ignore_ascii_case("changelog"));
        if instruction.is_markdown() && !is_changelog {
            texts.push(JudgedText::for_instruction(instruction));
        }
    }

    let own_plugins = &loaded.published.plugins;
    let in_packages = packages_in_use(loaded, packages).flat_map(|package| &package.skills.all);
    for skill in loaded.skills.all.iter().chain(in_packages).chain(own_plugins.iter().flat_map(|own| &own.skills.all)) {
        if skill.is_callable() && skill.scope == Scope::Project && site.contains(&skill.file.real) {
            texts.push(JudgedText::for_skill_or_agent(site, &skill.file, skill.plugin.is_some()));
        }
    }
    for agent in loaded.agents.iter().chain(own_plugins.iter().flat_map(|own| &own.agents)) {
        if agent.is_loaded() && agent.scope == Scope::Project && site.contains(&agent.file.real) {
            texts.push(JudgedText::for_skill_or_agent(site, &agent.file, agent.plugin.is_some()));
        }
    }
    texts.sort_by_key(|text| text.file.real.as_str());
    texts.dedup_by_key(|text| &text.file.real);
    texts
}

/// The instruction files that lie in the project, at the launch and in its packages.
pub(super) fn own_instructions<'a>(
    loaded: &'a Loaded,
    packages: &'a Packages,
) -> impl Iterator<Item = &'a Instruction> {
    let in_packages = packages_in_use(loaded, packages).flat_map(|package| &package.instructions.files);
    let all = loaded.instructions.files.iter().chain(in_packages);
    all.filter(|file| matches!(file.scope, Scope::Project | Scope::Local) && loaded.site.contains(&file.file.real))
}

/// The packages that are no templates. The text of a template speaks of another project's files.
fn packages_in_use<'a>(loaded: &'a Loaded, packages: &'a Packages) -> impl Iterator<Item = &'a LoadedPackage> {
    packages.loaded.all.iter().filter(|package| !loaded.site.is_sample(&package.dir.real))
}
