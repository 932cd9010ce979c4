//! Skills and commands, which share one listing.

mod candidate;
pub mod declared;
mod search;

use std::sync::Arc;

use camino::Utf8PathBuf;
use ctxc_proto::context::{Kind, Scope};
use ctxc_syntax::markdown::links::FileLink;
use rustc_hash::{FxHashMap, FxHashSet};

use self::candidate::each_file_once;
use self::declared::Declared;
use self::search::Search;
use super::agents::Agent;
use super::place::Place;
use super::plugins::{Plugin, PluginName, Plugins};
use super::settings::Settings;
use super::site::Site;
use super::walk::Reader;
use crate::documents::skill::SkillFile;
use crate::fs::Found;
use crate::window::listing::Line;
use crate::window::reason;

pub const SKILL_FILE: &str = "SKILL.md";

pub struct Skill {
    /// What the user types after the slash.
    pub name: String,
    pub kind: Kind,
    pub scope: Scope,
    pub plugin: Option<Arc<PluginName>>,
    pub file: Found,
    pub doc: Arc<SkillFile>,
    pub standing: Standing,
    /// Its entry in `skillOverrides`.
    pub overridden_at: Option<Place>,
    /// Characters of description and `when_to_use`, before the cap.
    pub summary_length: usize,
    pub full_line: Line,
    pub name_line: Line,
    /// Indexes into `doc.links`.
    missing_links: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Standing {
    Listed,
    NameOnly,
    /// Only the user can call it.
    Manual,
    /// Listed once a matching file is touched.
    Scoped,
    Off,
    ShadowedBy(Utf8PathBuf),
    Misplaced(Misplacement),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Misplacement {
    Flat,
    WrongCase,
    TooDeep,
    Reserved,
}

impl Standing {
    pub fn is_listed(&self) -> bool {
        matches!(self, Self::Listed | Self::NameOnly)
    }

    /// By its entry in `skillOverrides`.
    pub fn overridden(value: Option<&str>) -> Self {
        match value {
            Some("off") => Self::Off,
            Some("user-invocable-only") => Self::Manual,
            Some("name-only") => Self::NameOnly,
            _ => Self::Listed,
        }
    }
}

impl Skill {
    /// Without its plugin's.
    pub fn own_name(&self) -> &str {
        let prefixed = self.plugin.as_ref().and_then(|plugin| self.name.strip_prefix(&plugin.prefix));
        prefixed.and_then(|name| name.strip_prefix(':')).unwrap_or(&self.name)
    }

    /// It is where Claude Code looks, whether or not it ends up listed.
    pub fn is_found(&self) -> bool {
        // Only newer versions reserve a folder, and the score must be the same for all.
        !matches!(self.standing, Standing::Misplaced(how) if how != Misplacement::Reserved)
    }

    /// One of the project's own `SKILL.md` files.
    pub fn is_of_project(&self) -> bool {
        self.scope == Scope::Project && self.kind == Kind::Skill && self.is_found()
    }

    pub fn is_callable(&self) -> bool {
        matches!(self.standing, Standing::Listed | Standing::NameOnly | Standing::Manual | Standing::Scoped)
    }

    pub fn missing_links(&self) -> impl Iterator<Item = &FileLink> {
        self.missing_links.iter().map(|&index| &self.doc.links[index])
    }
}

/// Where a package's skills are, seen from the launch.
pub struct Nesting<'a> {
    /// From the launch directory, with forward slashes.
    pub package: &'a str,
    /// Whether a skill above the package has the name.
    pub is_taken: &'a dyn Fn(&str) -> bool,
}

#[derive(Default)]
pub struct Skills {
    /// In listing order.
    pub all: Vec<Skill>,
    pub declared: Vec<Declared>,
    /// The project's folders in `skills/` that have no `SKILL.md`.
    pub orphans: Vec<Utf8PathBuf>,
    /// Every name that text may call one of them by.
    pub names: FxHashSet<String>,
    /// Those of the project's skills that lie where Claude Code doesn't look.
    pub lost_names: FxHashSet<String>,
}

impl Skills {
    pub fn read(reader: &mut Reader, site: &Site, settings: &Settings, plugins: &Plugins) -> Self {
        note_left_out(reader, site, plugins);
        let mut search = Search::new(reader);
        for (dir, scope) in site.component_dirs(search.reader, "skills", Kind::Skill) {
            search.skills_in(&dir, scope);
        }
        let command_dirs = site.component_dirs(search.reader, "commands", Kind::Command);
        search.commands_in(&command_dirs);
        plugins.loaded().for_each(|plugin| search.commands_of(plugin, Scope::Plugin));
        plugins.loaded().for_each(|plugin| search.skills_of(plugin, Scope::Plugin));

        let mut skills = Self::of(search, site, settings);
        for (root, switch) in &plugins.switched_off {
            if let Some(skill) = skills.all.iter_mut().find(|skill| skill.file.real.parent() == Some(root)) {
                (skill.standing, skill.overridden_at) = (Standing::Off, switch.clone());
            }
        }
        skills.with_declared(declared::read(reader, site, settings, plugins.loaded()))
    }

    /// A workflow gives way to the user's and the project's skills, but not to those of its own plugin.
    fn with_declared(mut self, all: Vec<Declared>) -> Self {
        for declared in all {
            match self.all.iter_mut().find(|skill| skill.name == declared.name && skill.is_callable()) {
                Some(skill) if skill.plugin.is_none() || !declared.standing.is_listed() => continue,
                Some(skill) => skill.standing = Standing::ShadowedBy(declared.file.path.clone()),
                None => {}
            }
            self.names.insert(declared.name.clone());
            self.declared.push(declared);
        }
        self
    }

    /// Of a plugin that the project publishes.
    pub fn of_own_plugin(reader: &mut Reader, site: &Site, settings: &Settings, plugin: &Plugin) -> Self {
        let mut search = Search::new(reader);
        search.commands_of(plugin, Scope::Project);
        search.skills_of(plugin, Scope::Project);
        // The manifest can take an agent from anywhere.
        search.found.retain(|candidate| {
            candidate.misplaced.is_none() || plugin.parts.places().all(|place| place.real != candidate.file.real)
        });
        Self::of(search, site, settings).with_declared(declared::of_plugin(reader, settings, plugin, Scope::Project))
    }

    /// Of any folder, which may also be one skill's own.
    pub fn in_dir(reader: &mut Reader, site: &Site, settings: &Settings, dir: &Found) -> Self {
        let mut search = Search::new(reader);
        if !search.skill_at(dir, Scope::Project) {
            // The root of a plugin or a collection has other folders too.
            let inner = search.reader.files.dir_in(dir, "skills");
            let inner = inner.filter(|inner| search.reader.files.find_in(inner, SKILL_FILE).is_err());
            search.skills_in(inner.as_ref().unwrap_or(dir), Scope::Project);
        }
        Self::of(search, site, settings)
    }

    /// Of `dir`, the `.claude/skills` of a package below the launch directory.
    pub fn nested(reader: &mut Reader, site: &Site, settings: &Settings, dir: &Found, nesting: &Nesting) -> Self {
        let mut search = Search::new(reader);
        search.skills_in(dir, Scope::Project);
        search.found.iter_mut().for_each(|candidate| candidate.nest(nesting));
        Self::of(search, site, settings)
    }

    fn of(search: Search, site: &Site, settings: &Settings) -> Self {
        let Search { reader, mut found, orphans, .. } = search;
        found.sort_by_key(|candidate| candidate.misplaced.is_some());
        let found = each_file_once(found);
        reader.files.preload::<SkillFile>(found.iter().map(|candidate| &candidate.file));
        let mut all: Vec<_> =
            found.into_iter().filter_map(|candidate| candidate.read(reader, site, settings)).collect();
        mark_shadowed(&mut all);
        drop_taken_aliases(reader, settings, &mut all);
        let names = all.iter().filter(|skill| skill.is_found()).flat_map(|skill| {
            [Some(&*skill.name), skill.name.rsplit(':').next(), skill.doc.markdown.frontmatter.scalar("name")]
        });
        let names = names.flatten().map(str::to_owned).collect();
        let lost = all.iter().filter(|skill| !skill.is_found() && skill.scope == Scope::Project);
        Self { names, lost_names: lost.map(|skill| skill.name.clone()).collect(), all, declared: Vec::new(), orphans }
    }

    /// Whether text that has this name means one of them, even one that lies where it never loads.
    pub fn is_named(&self, name: &str) -> bool {
        self.names.contains(name) || self.lost_names.contains(name)
    }

    /// Those that it starts with, as often as it names them.
    pub fn preloaded_by<'s>(&'s self, agent: &'s Agent) -> impl Iterator<Item = &'s Skill> {
        let names = agent.doc.markdown.frontmatter.names("skills").unwrap_or_default();
        names.into_iter().filter_map(|name| self.preloaded_as(name))
    }

    /// What an agent gets for a name under its `skills`.
    fn preloaded_as(&self, name: &str) -> Option<&Skill> {
        let listed = || self.all.iter().filter(|skill| skill.standing.is_listed());
        let has_other_name =
            |skill: &&Skill| skill.own_name() == name || skill.doc.markdown.frontmatter.scalar("name") == Some(name);
        listed().find(|skill| skill.name == name).or_else(|| listed().find(has_other_name))
    }
}

/// Those above the repository, and those of dropped plugins.
fn note_left_out(reader: &mut Reader, site: &Site, plugins: &Plugins) {
    let mut search = Search::new(reader);
    for dir in site.component_dirs_above(&mut search.reader.files, "skills") {
        search.skills_in(&dir, Scope::Ancestor);
    }
    let dirs = site.component_dirs_above(&mut search.reader.files, "commands");
    search.commands_in(&dirs.into_iter().map(|dir| (dir, Scope::Ancestor)).collect::<Vec<_>>());
    search.leave_out(&reason::above_repository(), None);
    for (plugin, dropped) in plugins.dropped() {
        search.commands_of(plugin, Scope::Plugin);
        search.skills_of(plugin, Scope::Plugin);
        search.leave_out(&reason::plugin_dropped(dropped.describe()), Some(&dropped.place));
    }
}

/// A skill is listed as `folder (name)` only if nothing else goes by that name.
fn drop_taken_aliases(reader: &mut Reader, settings: &Settings, skills: &mut [Skill]) {
    let is_offered = |skill: &Skill| skill.is_found() && skill.standing != Standing::Scoped;
    let mut taken: FxHashSet<_> = skills.iter().filter(|it| is_offered(it)).map(|it| it.name.clone()).collect();
    for skill in skills.iter_mut().filter(|skill| is_offered(skill)) {
        let label = skill.name_line.text["- ".len()..].to_owned();
        let alias = label.strip_prefix(&skill.name).and_then(|rest| rest.strip_prefix(" (")?.strip_suffix(')'));
        let Some(alias) = alias else { continue };
        if reader.claude().reserves_name(alias) || !taken.insert(alias.to_owned()) {
            let summary = skill.full_line.text["- : ".len() + label.len()..].to_owned();
            (skill.name_line, skill.full_line) = Line::pair(&mut reader.files, skill.name.clone(), &summary, settings);
        }
    }
}

/// The first listed holder of a name keeps it.
fn mark_shadowed(skills: &mut [Skill]) {
    let mut holders = FxHashMap::<String, Utf8PathBuf>::default();
    for skill in skills.iter_mut().filter(|skill| skill.is_callable()) {
        if let Some(holder) = holders.get(&skill.name) {
            skill.standing = Standing::ShadowedBy(holder.clone());
        } else if skill.standing.is_listed() {
            holders.insert(skill.name.clone(), skill.file.path.clone());
        }
    }
}
