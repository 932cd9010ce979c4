//! The files that one run of the rules is about.

use camino::Utf8Path;
use ctxc_project::documents::markdown::Markdown;
use ctxc_project::documents::{Files, requested_facts};
use ctxc_project::error::Error;
use ctxc_project::fs::Found;
use ctxc_project::load::Loaded;
use ctxc_project::load::packages::LoadedPackage;
use ctxc_project::model::agent::Agent;
use ctxc_project::model::instruction::Instructions;
use ctxc_project::model::left_out::Problem;
use ctxc_project::model::memory::Memory;
use ctxc_project::model::owner::PluginName;
use ctxc_project::model::published::Published;
use ctxc_project::model::skill::{Skill, Skills};
use ctxc_proto::entry::Scope;
use rustc_hash::FxHashSet;

use super::uses::UsesByFile;
use crate::probes::Probes;
use crate::probes::packages::Packages;
use crate::probes::stale::Stale;
use crate::probes::texts::TextProbes;

/// The instructions, skills and agents of a launch, of one package or of one audited folder.
pub(crate) struct Judged<'a> {
    /// The instructions as this user gets them.
    pub instructions: &'a Instructions,
    /// The instructions as a teammate with a clean machine gets them.
    pub shared: &'a Instructions,
    pub memory: Option<&'a Memory>,
    pub skills: Vec<&'a Skill>,
    /// The project's folders in `skills/` that have no `SKILL.md`.
    pub orphans: Vec<&'a Utf8Path>,
    pub agents: Vec<&'a Agent>,
    pub problems: &'a [Problem],
    /// The names of skills and commands that don't load at launch, but that the text may well refer to.
    pub nearby_names: Vec<&'a str>,
    /// What was looked up for the launch.
    pub probes: &'a Probes,
    /// What was looked up for these instructions.
    pub texts: &'a TextProbes,
    pub uses: UsesByFile<'a>,
    /// What git shows to be gone. Only a report and the gate ask for it.
    pub stale: Option<&'a Stale>,
}

impl<'a> Judged<'a> {
    /// The files of the launch and of the project's own plugins, each of which takes the place of a copy that the user has installed.
    pub fn at_launch(loaded: &'a Loaded, probes: &'a Probes) -> Self {
        let Loaded { instructions, shared, memory, problems, published, .. } = loaded;
        let own_names: FxHashSet<_> = published.plugins.iter().map(|own| &*own.plugin.name.prefix).collect();
        // A plugin in the project's own `skills/` is there for all, whether or not this user has trusted it yet.
        let untrusted = loaded
            .left_out
            .iter()
            .filter(|left_out| loaded.site.owns(&left_out.file.real) && left_out.plugin.is_some());
        let mut judged = Self {
            instructions,
            shared,
            memory: memory.as_ref(),
            skills: loaded.skills.all.iter().filter(|skill| !is_copy(skill.plugin.as_deref(), &own_names)).collect(),
            orphans: loaded.skills.orphans.iter().map(|folder| &**folder).collect(),
            agents: loaded.agents.iter().filter(|agent| !is_copy(agent.plugin.as_deref(), &own_names)).collect(),
            problems,
            nearby_names: untrusted
                .map(|left_out| &*left_out.name)
                .chain(probes.texts.foreign_names.found.iter().map(String::as_str))
                .collect(),
            probes,
            texts: &probes.texts,
            uses: UsesByFile::default(),
            stale: None,
        };
        judged.add_plugins(published);
        judged
    }

    pub fn add_plugins(&mut self, Published { plugins, .. }: &'a Published) {
        if plugins.is_empty() {
            return;
        }
        // Plugins can share a file, and one can name a skill that lies too deep for another.
        let mut skills: Vec<_> = plugins.iter().flat_map(|own| &own.skills.all).collect();
        skills.sort_by_key(|skill| !skill.is_found());
        add_new(&mut self.skills, skills, |skill| (&skill.file, skill.scope));
        add_new(&mut self.agents, plugins.iter().flat_map(|own| &own.agents), |agent| (&agent.file, agent.scope));
        let found = self.skills.iter().filter(|skill| skill.is_found());
        let mut accounted_for: FxHashSet<_> = found.flat_map(|skill| skill.file.path.ancestors()).collect();
        let orphans = plugins.iter().flat_map(|own| &own.skills.orphans).map(|folder| &**folder);
        self.orphans.extend(orphans.filter(|folder| accounted_for.insert(folder)));
        self.nearby_names.extend(plugins.iter().flat_map(|own| &own.skills.names).map(String::as_str));
    }

    pub fn in_package(package: &'a LoadedPackage, packages: &'a Packages, probes: &'a Probes) -> Self {
        let LoadedPackage { instructions, skills, problems, .. } = package;
        let mut nearby_names = Vec::new();
        for around in packages.loaded.around(&package.dir.path) {
            nearby_names.extend(around.skills.names.iter().map(String::as_str));
            nearby_names.extend(packages.probes(around).foreign_names.found.iter().map(String::as_str));
            nearby_names.extend(around.left_out.iter().map(|left_out| &*left_out.name));
        }
        let without_skills = Self {
            instructions,
            shared: instructions,
            memory: None,
            skills: Vec::new(),
            orphans: Vec::new(),
            agents: Vec::new(),
            problems,
            nearby_names,
            probes,
            texts: packages.probes(package),
            uses: UsesByFile::default(),
            stale: None,
        };
        without_skills.with_skills(skills, problems)
    }

    pub fn with_skills(self, skills: &'a Skills, problems: &'a [Problem]) -> Self {
        let orphans = skills.orphans.iter().map(|folder| &**folder).collect();
        Self { skills: skills.all.iter().collect(), orphans, problems, ..self }
    }

    /// Works out the facts about the skills that only the audits need.
    pub fn complete_skill_facts(&self, files: &mut Files) -> Result<(), Error> {
        requested_facts::complete(files, self.skills.iter().map(|skill| (&skill.file, &*skill.doc)))
    }

    /// Works out the facts about the agents that only the audits need.
    pub fn complete_agent_facts(&self, files: &mut Files) -> Result<(), Error> {
        requested_facts::complete(files, self.agents.iter().map(|agent| (&agent.file, &*agent.doc)))
    }

    /// Every Markdown file, some of them more than once.
    pub fn markdown_files(&self) -> impl Iterator<Item = (&'a Found, Scope, &'a Markdown)> {
        let instructions = self.instructions.files.iter().chain(&self.shared.files);
        let skipped = self.instructions.skipped.iter();
        let instructions = instructions.map(|file| (&file.file, file.scope, &file.doc.markdown));
        let skipped = skipped.filter_map(|file| Some((&file.file, file.scope, &file.doc.as_ref()?.markdown)));
        let memory = self.memory.iter().map(|memory| (&memory.file, Scope::User, &memory.doc.markdown));
        let skills = self.skills.iter().map(|skill| (&skill.file, skill.scope, &skill.doc.markdown));
        let agents = self.agents.iter().map(|agent| (&agent.file, agent.scope, &agent.doc.markdown));
        instructions.chain(skipped).chain(memory).chain(skills).chain(agents)
    }
}

/// Whether a file is from an installed copy of one of the project's own plugins.
fn is_copy(plugin: Option<&PluginName>, own_names: &FxHashSet<&str>) -> bool {
    plugin.is_some_and(|plugin| own_names.contains(&*plugin.prefix))
}

/// Adds the items that aren't yet among the project's files.
fn add_new<'a, T>(all: &mut Vec<&'a T>, more: impl IntoIterator<Item = &'a T>, file: fn(&T) -> (&Found, Scope)) {
    let of_project = all.iter().map(|item| file(item)).filter(|(_, scope)| *scope == Scope::Project);
    let mut seen: FxHashSet<_> = of_project.map(|(file, _)| &file.real).collect();
    all.extend(more.into_iter().filter(|item| seen.insert(&file(item).0.real)));
}
