//! Finds the skills and commands, and settles which of them are listed.

mod candidate;
pub mod declared;
mod lines;
mod search;

use camino::Utf8PathBuf;
use ctxc_proto::entry::{Kind, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

use self::candidate::each_file_once;
use self::lines::SkillLines;
use self::search::SkillSearch;
use super::reader::Reader;
use super::settings::Settings;
use super::site::Site;
use crate::documents::skill::SkillFile;
use crate::fs::Found;
use crate::model::left_out::Omission;
use crate::model::plugin::{Plugin, Plugins, SwitchedOffPlugin};
use crate::model::skill::{DeclaredSkill, SKILL_FILE, Skill, SkillStatus, Skills};

/// Where a package's skills are, seen from the launch.
pub struct Nesting<'a> {
    /// The package's path from the launch directory, with forward slashes.
    pub package: &'a str,
    /// Tells whether a skill above the package has the name.
    pub is_taken: &'a dyn Fn(&str) -> bool,
}

impl Skills {
    pub(super) fn read(reader: &mut Reader, site: &Site, settings: &Settings, plugins: &Plugins) -> Self {
        note_left_out(reader, site, plugins);
        let mut search = SkillSearch::new(reader);
        for (dir, scope) in site.component_dirs(search.reader, "skills", Kind::Skill) {
            search.skills_in(&dir, scope);
        }
        let command_dirs = site.component_dirs(search.reader, "commands", Kind::Command);
        search.commands_in(&command_dirs);
        for plugin in plugins.loaded() {
            search.plugin_commands(plugin, Scope::Plugin);
        }
        for plugin in plugins.loaded() {
            search.plugin_skills(plugin, Scope::Plugin);
        }

        let mut skills = Self::from_search(search, site, settings);
        for SwitchedOffPlugin { real_root, switch } in &plugins.switched_off {
            if let Some(skill) = skills.all.iter_mut().find(|skill| skill.file.real.parent() == Some(real_root)) {
                skill.status = SkillStatus::Off;
                skill.overridden_at.clone_from(switch);
            }
        }
        skills.with_declared(declared::read(reader, site, settings, plugins.loaded()))
    }

    /// A workflow gives way to the user's and the project's skills, but not to those of its own plugin.
    fn with_declared(mut self, all: Vec<DeclaredSkill>) -> Self {
        for declared in all {
            match self.all.iter_mut().find(|skill| skill.name == declared.name && skill.is_callable()) {
                Some(skill) if skill.plugin.is_none() || !declared.status.is_listed() => continue,
                Some(skill) => skill.status = SkillStatus::ShadowedBy(declared.file.path.clone()),
                None => {}
            }
            self.names.insert(declared.name.clone());
            self.declared.push(declared);
        }
        self
    }

    pub(super) fn in_published_plugin(reader: &mut Reader, site: &Site, settings: &Settings, plugin: &Plugin) -> Self {
        let mut search = SkillSearch::new(reader);
        search.plugin_commands(plugin, Scope::Project);
        search.plugin_skills(plugin, Scope::Project);
        // The manifest can take an agent from anywhere.
        search.found.retain(|candidate| {
            candidate.misplaced.is_none() || plugin.parts.places().all(|place| place.real != candidate.file.real)
        });
        Self::from_search(search, site, settings).with_declared(declared::read_plugin(
            reader,
            settings,
            plugin,
            Scope::Project,
        ))
    }

    /// Reads the skills of any folder, which may also be one skill's own.
    pub fn in_dir(reader: &mut Reader, site: &Site, settings: &Settings, dir: &Found) -> Self {
        let mut search = SkillSearch::new(reader);
        if !search.skill_at(dir, Scope::Project) {
            // The root of a plugin or a collection has other folders too.
            match search.reader.files.dir_in(dir, "skills") {
                Some(inner) if search.reader.files.find_in(&inner, SKILL_FILE).is_err() => {
                    search.skills_in(&inner, Scope::Project);
                }
                _ => search.skills_in(dir, Scope::Project),
            }
        }
        Self::from_search(search, site, settings)
    }

    /// Reads `dir`, the `.claude/skills` of a package below the launch directory.
    pub fn nested(reader: &mut Reader, site: &Site, settings: &Settings, dir: &Found, nesting: &Nesting) -> Self {
        let mut search = SkillSearch::new(reader);
        search.skills_in(dir, Scope::Project);
        for candidate in &mut search.found {
            candidate.nest(nesting);
        }
        Self::from_search(search, site, settings)
    }

    fn from_search(search: SkillSearch, site: &Site, settings: &Settings) -> Self {
        let SkillSearch { reader, mut found, orphans, .. } = search;
        found.sort_by_key(|candidate| candidate.misplaced.is_some());
        let found = each_file_once(found);
        reader.files.preload::<SkillFile>(found.iter().map(|candidate| &candidate.file));
        let mut all: Vec<_> =
            found.into_iter().filter_map(|candidate| candidate.read(reader, site, settings)).collect();
        mark_shadowed(&mut all);
        drop_taken_aliases(reader, settings, &mut all);
        let mut skills = Self { all, orphans, ..Self::default() };
        for skill in &skills.all {
            if skill.is_found() {
                let last_part = skill.name.rsplit(':').next();
                let names = [Some(&*skill.name), last_part, skill.doc.markdown.frontmatter.scalar("name")];
                skills.names.extend(names.into_iter().flatten().map(str::to_owned));
            } else if skill.scope == Scope::Project {
                skills.lost_names.insert(skill.name.clone());
            }
        }
        skills
    }
}

/// Notes the skills above the repository, and those of dropped plugins.
fn note_left_out(reader: &mut Reader, site: &Site, plugins: &Plugins) {
    let mut search = SkillSearch::new(reader);
    for dir in site.component_dirs_above(&mut search.reader.files, "skills") {
        search.skills_in(&dir, Scope::Ancestor);
    }
    let dirs = site.component_dirs_above(&mut search.reader.files, "commands");
    search.commands_in(&dirs.into_iter().map(|dir| (dir, Scope::Ancestor)).collect::<Vec<_>>());
    search.leave_out(&Omission::AboveRepository);
    for (plugin, dropped) in plugins.dropped() {
        search.plugin_commands(plugin, Scope::Plugin);
        search.plugin_skills(plugin, Scope::Plugin);
        search.leave_out(&Omission::PluginDropped(dropped.clone()));
    }
}

/// A skill is listed as `folder (name)` only if nothing else goes by that name.
fn drop_taken_aliases(reader: &mut Reader, settings: &Settings, skills: &mut [Skill]) {
    let mut taken: FxHashSet<_> =
        skills.iter().filter(|skill| is_offered(skill)).map(|skill| skill.name.clone()).collect();
    for skill in skills.iter_mut().filter(|skill| is_offered(skill)) {
        let label = skill.name_line.text["- ".len()..].to_owned();
        let alias = label.strip_prefix(&skill.name).and_then(|rest| rest.strip_prefix(" (")?.strip_suffix(')'));
        let Some(alias) = alias else { continue };
        if reader.claude().reserves_name(alias) || !taken.insert(alias.to_owned()) {
            let summary = skill.full_line.text["- : ".len() + label.len()..].to_owned();
            let lines = SkillLines::new(&mut reader.files, &skill.name, &summary, settings);
            skill.name_line = lines.name_line;
            skill.full_line = lines.full_line;
        }
    }
}

fn is_offered(skill: &Skill) -> bool {
    skill.is_found() && skill.status != SkillStatus::Scoped
}

/// The first listed holder of a name keeps it.
fn mark_shadowed(skills: &mut [Skill]) {
    let mut holders = FxHashMap::<String, Utf8PathBuf>::default();
    for skill in skills.iter_mut().filter(|skill| skill.is_callable()) {
        if let Some(holder) = holders.get(&skill.name) {
            skill.status = SkillStatus::ShadowedBy(holder.clone());
        } else if skill.status.is_listed() {
            holders.insert(skill.name.clone(), skill.file.path.clone());
        }
    }
}
