//! Skills and commands, which share one listing.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::context::{Kind, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

use super::listing::{self, Line};
use super::place::Place;
use super::plugins::{MANIFEST, Plugin};
use super::settings::Settings;
use super::site::Site;
use super::walk::{Reader, Role, listing_order};
use crate::fs::{Fault, Found};
use crate::parse::skill::{FileLink, SkillFile};

pub(crate) const SKILL_FILE: &str = "SKILL.md";
/// How far below a folder in `skills/` a lost skill is looked for.
const MAX_GROUP_DEPTH: usize = 3;

pub(crate) struct Skill {
    /// What the user types after the slash.
    pub name: String,
    pub kind: Kind,
    pub scope: Scope,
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
pub(crate) enum Standing {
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
pub(crate) enum Misplacement {
    Flat,
    WrongCase,
    TooDeep,
}

impl Skill {
    /// It is where Claude Code looks, whether or not it ends up listed.
    pub fn is_found(&self) -> bool {
        !matches!(self.standing, Standing::Misplaced(_))
    }

    pub fn is_callable(&self) -> bool {
        matches!(self.standing, Standing::Listed | Standing::NameOnly | Standing::Manual | Standing::Scoped)
    }

    pub fn missing_links(&self) -> impl Iterator<Item = &FileLink> {
        self.missing_links.iter().map(|&index| &self.doc.links[index])
    }
}

#[derive(Default)]
pub(crate) struct Skills {
    /// In listing order.
    pub all: Vec<Skill>,
    /// The project's folders in `skills/` that have no `SKILL.md`.
    pub orphans: Vec<Utf8PathBuf>,
}

struct Candidate {
    name: String,
    kind: Kind,
    scope: Scope,
    file: Found,
    misplaced: Option<Misplacement>,
}

impl Skills {
    pub fn read(reader: &mut Reader, site: &Site, settings: &Settings, plugins: &[Plugin]) -> Self {
        let mut search = Search { reader, found: Vec::new(), orphans: Vec::new() };
        for (dir, scope) in site.component_dirs(search.reader, "skills", Kind::Skill) {
            search.skills_in(&dir, scope, "");
        }
        let first_command = search.found.len();
        for (dir, scope) in site.component_dirs(search.reader, "commands", Kind::Command) {
            search.commands_in(&dir, scope, "");
        }
        search.found[first_command..].sort_by(|a, b| listing_order(&a.name, &b.name));
        for plugin in plugins {
            for place in plugin.places(&mut search.reader.files, "commands", "commands") {
                search.commands_in(&place, Scope::Plugin, &plugin.prefix());
            }
        }
        for plugin in plugins {
            for place in plugin.places(&mut search.reader.files, "skills", "skills") {
                if !search.skill_at(&place, Scope::Plugin, &plugin.prefix()) {
                    search.skills_in(&place, Scope::Plugin, &plugin.prefix());
                }
            }
        }

        let Search { mut found, orphans, .. } = search;
        found.sort_by_key(|candidate| candidate.misplaced.is_some());
        let found = each_file_once(found);
        reader.files.preload::<SkillFile>(found.iter().map(|candidate| &candidate.file));
        let mut all: Vec<_> =
            found.into_iter().filter_map(|candidate| candidate.read(reader, site, settings)).collect();
        mark_shadowed(&mut all);
        Self { all, orphans }
    }

    /// The project's own `SKILL.md` files.
    pub fn of_project(&self) -> impl Iterator<Item = &Skill> {
        self.all.iter().filter(|skill| skill.scope == Scope::Project && skill.kind == Kind::Skill && skill.is_found())
    }
}

/// Under the first name that leads to it. A file of the project stays the project's, so that a
/// user's own link to it doesn't move the score.
fn each_file_once(candidates: Vec<Candidate>) -> Vec<Candidate> {
    let (mut kept, mut positions) = (Vec::<Candidate>::new(), FxHashMap::default());
    for candidate in candidates {
        let position = *positions.entry(candidate.file.real.as_str().to_owned()).or_insert(kept.len());
        match kept.get_mut(position) {
            None => kept.push(candidate),
            Some(first)
                if first.scope != Scope::Project
                    && candidate.scope == Scope::Project
                    && candidate.misplaced.is_none() =>
            {
                (first.scope, first.file) = (Scope::Project, candidate.file);
            }
            Some(_) => {}
        }
    }
    kept
}

/// The first listed holder of a name keeps it.
fn mark_shadowed(skills: &mut [Skill]) {
    let mut holders = FxHashMap::<String, Utf8PathBuf>::default();
    for skill in skills.iter_mut().filter(|skill| skill.is_callable()) {
        if let Some(holder) = holders.get(&skill.name) {
            skill.standing = Standing::ShadowedBy(holder.clone());
        } else if matches!(skill.standing, Standing::Listed | Standing::NameOnly) {
            holders.insert(skill.name.clone(), skill.file.path.clone());
        }
    }
}

impl Candidate {
    fn read(self, reader: &mut Reader, site: &Site, settings: &Settings) -> Option<Skill> {
        let Self { name, kind, scope, file, misplaced } = self;
        let doc = reader.document::<SkillFile>(&file, (kind, scope))?;
        if misplaced == Some(Misplacement::Flat) && !doc.has_skill_frontmatter() {
            return None;
        }
        let overridden = if scope == Scope::Plugin { None } else { settings.skill_override(&name) };
        let standing = match misplaced {
            Some(how) => Standing::Misplaced(how),
            None => standing(&doc, (kind, scope), overridden.map(|setting| setting.value)),
        };
        let mut missing_links = Vec::new();
        if scope == Scope::Project && kind == Kind::Skill && misplaced.is_none() {
            missing_links
                .extend((0..doc.links.len()).filter(|&at| !link_exists(reader, site, &file, &doc.links[at].target)));
        }
        let (name_line, full_line, summary_length) =
            listing::skill_lines(&mut reader.files, &name, (kind, scope), &doc, settings);
        Some(Skill {
            name,
            kind,
            scope,
            file,
            doc,
            standing,
            overridden_at: overridden.map(|setting| setting.place()),
            summary_length,
            full_line,
            name_line,
            missing_links,
        })
    }
}

fn standing(doc: &SkillFile, (kind, scope): Role, overridden: Option<&str>) -> Standing {
    let frontmatter = &doc.markdown.frontmatter;
    let is_described = frontmatter.scalar("description").is_some() || frontmatter.get("when_to_use").is_some();
    if overridden == Some("off") {
        Standing::Off
    } else if overridden == Some("user-invocable-only")
        || frontmatter.is_true("disable-model-invocation")
        || (scope == Scope::Plugin && !is_described)
    {
        Standing::Manual
    } else if kind == Kind::Skill && !frontmatter.narrow_patterns("paths").is_empty() {
        Standing::Scoped
    } else if overridden == Some("name-only") {
        Standing::NameOnly
    } else {
        Standing::Listed
    }
}

/// The model also finds a path that is written from the project's root.
fn link_exists(reader: &mut Reader, site: &Site, skill: &Found, target: &str) -> bool {
    let bases = [skill.real.parent(), skill.path.parent(), Some(&site.root.real)];
    bases
        .into_iter()
        .flatten()
        .any(|base| !matches!(reader.files.find(&base.join(target)), Err(Fault::Absent | Fault::DeadLink)))
}

struct Search<'s, 'r> {
    reader: &'s mut Reader<'r>,
    found: Vec<Candidate>,
    orphans: Vec<Utf8PathBuf>,
}

impl Search<'_, '_> {
    fn push_skill(&mut self, name: String, scope: Scope, file: Found, misplaced: Option<Misplacement>) {
        self.found.push(Candidate { name, kind: Kind::Skill, scope, file, misplaced });
    }

    /// Whether the folder has a `SKILL.md`, readable or not.
    fn skill_at(&mut self, folder: &Found, scope: Scope, prefix: &str) -> bool {
        match self.reader.files.find_in(folder, SKILL_FILE) {
            Ok(file) => self.push_skill(format!("{prefix}{}", name_of(&folder.path)), scope, file, None),
            Err(Fault::Absent) => return false,
            Err(fault) => self.reader.note(&folder.path.join(SKILL_FILE), (Kind::Skill, scope), fault),
        }
        true
    }

    fn skills_in(&mut self, dir: &Found, scope: Scope, prefix: &str) {
        let role = (Kind::Skill, scope);
        let first = self.found.len();
        for entry in self.reader.list(dir, role).iter().filter(|entry| entry.may_be_dir || entry.name.ends_with(".md"))
        {
            let Some(child) = self.reader.find_in(dir, &entry.name, role) else { continue };
            let is_set_aside = entry.name.starts_with(['_', '.']) || scope == Scope::Plugin;
            if (child.is_dir && self.skill_at(&child, scope, prefix)) || is_set_aside {
                continue;
            }
            if !child.is_dir {
                if let Some(stem) =
                    entry.name.strip_suffix(".md").filter(|stem| !stem.to_ascii_lowercase().starts_with("readme"))
                {
                    self.push_skill(stem.to_owned(), scope, child, Some(Misplacement::Flat));
                }
            } else if self.reader.files.find_in(&child, MANIFEST).is_err() {
                if scope == Scope::Project {
                    self.orphans.push(child.path.clone());
                }
                self.lost_skills_in(&child, scope, 0);
            }
        }
        self.found[first..].sort_by(|a, b| listing_order(&a.name, &b.name));
    }

    fn lost_skills_in(&mut self, dir: &Found, scope: Scope, depth: usize) {
        let role = (Kind::Skill, scope);
        let entries = self.reader.list(dir, role);
        if let Some(entry) = entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(SKILL_FILE)) {
            if let Some(file) = self.reader.find_in(dir, &entry.name, role) {
                let how = if depth == 0 { Misplacement::WrongCase } else { Misplacement::TooDeep };
                self.push_skill(name_of(&dir.path).to_owned(), scope, file, Some(how));
            }
            return;
        }
        let may_hold_skills =
            |name: &str| depth < MAX_GROUP_DEPTH && !name.starts_with(['_', '.']) && name != "node_modules";
        for entry in entries.iter().filter(|entry| entry.may_be_dir && may_hold_skills(&entry.name)) {
            if let Some(child) = self.reader.files.dir_in(dir, &entry.name) {
                self.lost_skills_in(&child, scope, depth + 1);
            }
        }
    }

    fn commands_in(&mut self, top: &Found, scope: Scope, prefix: &str) {
        let files = self.reader.markdown_below(top, (Kind::Command, scope));
        // A `SKILL.md` among the commands stands for its folder and hides the files beside it.
        let is_skill_file = |file: &Found| name_of(&file.path).eq_ignore_ascii_case(SKILL_FILE);
        let skill_dirs: FxHashSet<_> =
            files.iter().filter(|file| is_skill_file(file)).filter_map(|file| file.path.parent()).collect();
        for file in &files {
            let named = match file.path.parent() {
                Some(dir) if is_skill_file(file) => dir.to_owned(),
                Some(dir) if skill_dirs.contains(dir) => continue,
                _ => file.path.with_extension(""),
            };
            let parts: Vec<_> = named.strip_prefix(&top.path).into_iter().flatten().collect();
            let name = if parts.is_empty() { name_of(&named).to_owned() } else { parts.join(":") };
            self.found.push(Candidate {
                name: format!("{prefix}{name}"),
                kind: Kind::Command,
                scope,
                file: file.clone(),
                misplaced: None,
            });
        }
    }
}

fn name_of(path: &Utf8Path) -> &str {
    path.file_name().unwrap_or_default()
}
