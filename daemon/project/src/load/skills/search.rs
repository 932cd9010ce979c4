//! Finding the files of skills and commands, and those that were meant to be.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::entry::{Kind, Scope};
use rustc_hash::FxHashSet;

use super::candidate::{SkillCandidate, typeable};
use crate::fs::{Found, ReadFault};
use crate::load::plugins::manifest::MANIFEST;
use crate::load::reader::{Reader, listing_order};
use crate::model::left_out::{LeftOut, Omission};
use crate::model::owner::PluginName;
use crate::model::plugin::Plugin;
use crate::model::skill::{Misplacement, SKILL_FILE};

/// How far below a folder in `skills/` a lost skill is looked for.
const MAX_GROUP_DEPTH: usize = 3;
/// The folder that is kept for the skills of claude.ai.
const SYNCED: &str = "synced";

pub(super) struct SkillSearch<'s, 'r> {
    pub reader: &'s mut Reader<'r>,
    pub found: Vec<SkillCandidate>,
    pub orphans: Vec<Utf8PathBuf>,
    /// The plugin whose files are being searched.
    plugin: Option<Arc<PluginName>>,
}

impl<'s, 'r> SkillSearch<'s, 'r> {
    pub fn new(reader: &'s mut Reader<'r>) -> Self {
        Self { reader, found: Vec::new(), orphans: Vec::new(), plugin: None }
    }

    /// Gives up all that was found so far.
    pub fn leave_out(&mut self, omission: &Omission) {
        for candidate in self.found.drain(..).filter(|candidate| candidate.misplaced.is_none()) {
            let name = candidate.full_name();
            let SkillCandidate { file, kind, scope, plugin, .. } = candidate;
            self.reader.left_out.push(LeftOut { file, kind, scope, name, plugin, omission: omission.clone() });
        }
    }

    fn push(&mut self, name: &str, kind: Kind, scope: Scope, file: Found) -> &mut SkillCandidate {
        let is_plugins_skill = self.plugin.is_some() && kind == Kind::Skill;
        self.found.push_mut(SkillCandidate {
            name: if is_plugins_skill { typeable(name) } else { name.to_owned() },
            kind,
            scope,
            plugin: self.plugin.clone(),
            file,
            misplaced: None,
            names_itself: false,
            description: None,
            package_note: None,
        })
    }

    pub fn plugin_skills(&mut self, plugin: &Plugin, scope: Scope) {
        self.plugin = Some(plugin.name.clone());
        for place in &plugin.parts.skills {
            let first = self.found.len();
            if self.skill_at(place, scope) {
                for candidate in &mut self.found[first..] {
                    candidate.names_itself = true;
                }
            } else if plugin.root.as_ref() == Some(place) {
                // The root's other folders were never meant to be skills. With this scope, none is taken for a lost one.
                self.skills_in(place, Scope::Plugin);
                for candidate in &mut self.found[first..] {
                    candidate.scope = scope;
                }
            } else {
                self.skills_in(place, scope);
            }
        }
        self.plugin = None;
    }

    /// Adds the folder's skill. Returns whether the folder has a `SKILL.md`, readable or not.
    pub fn skill_at(&mut self, folder: &Found, scope: Scope) -> bool {
        match self.reader.files.find_in(folder, SKILL_FILE) {
            Ok(file) => _ = self.push(file_name(&folder.path), Kind::Skill, scope, file),
            Err(ReadFault::Absent) => return false,
            Err(fault) => self.reader.note(&folder.path.join(SKILL_FILE), (Kind::Skill, scope), fault),
        }
        true
    }

    pub fn skills_in(&mut self, dir: &Found, scope: Scope) {
        let role = (Kind::Skill, scope);
        let first = self.found.len();
        let reserves_synced = self.plugin.is_none() && self.reader.claude().reserves_synced_skills;
        let entries = self.reader.list(dir, role);
        for entry in entries.iter().filter(|entry| entry.may_be_dir || entry.name.ends_with(".md")) {
            let Some(child) = self.reader.find_in(dir, &entry.name, role) else { continue };
            let count = self.found.len();
            let is_skill = child.is_dir && self.skill_at(&child, scope);
            if entry.name == SYNCED && reserves_synced {
                for candidate in &mut self.found[count..] {
                    candidate.misplaced = Some(Misplacement::Reserved);
                }
            } else if !is_skill && entry.name != SYNCED && !entry.name.starts_with(['_', '.']) && scope != Scope::Plugin
            {
                self.find_misplaced(child, scope);
            }
        }
        self.found[first..].sort_by(|a, b| listing_order(&a.name, &b.name));
    }

    /// Looks at an entry of `skills/` that is no skill, for one that was meant to be.
    fn find_misplaced(&mut self, child: Found, scope: Scope) {
        if !child.is_dir {
            let stem = file_name(&child.path).strip_suffix(".md").map(str::to_owned);
            if let Some(stem) = stem
                && !stem.to_ascii_lowercase().starts_with("readme")
            {
                self.push(&stem, Kind::Skill, scope, child).misplaced = Some(Misplacement::Flat);
            }
        } else if self.reader.files.find_in(&child, MANIFEST).is_err() {
            if scope == Scope::Project {
                self.orphans.push(child.path.clone());
            }
            self.lost_skills_in(&child, scope, 0);
        }
    }

    fn lost_skills_in(&mut self, dir: &Found, scope: Scope, depth: usize) {
        let role = (Kind::Skill, scope);
        let entries = self.reader.list(dir, role);
        if let Some(entry) = entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(SKILL_FILE)) {
            if let Some(file) = self.reader.find_in(dir, &entry.name, role) {
                let how = if depth == 0 { Misplacement::WrongCase } else { Misplacement::TooDeep };
                self.push(file_name(&dir.path), Kind::Skill, scope, file).misplaced = Some(how);
            }
            return;
        }
        if depth >= MAX_GROUP_DEPTH {
            return;
        }
        for entry in entries.iter().filter(|entry| entry.may_be_dir && may_hold_skills(&entry.name)) {
            if let Some(child) = self.reader.files.dir_in(dir, &entry.name) {
                self.lost_skills_in(&child, scope, depth + 1);
            }
        }
    }

    /// Adds the commands sorted by name, whichever folder they are in.
    pub fn commands_in(&mut self, dirs: &[(Found, Scope)]) {
        let first = self.found.len();
        for (dir, scope) in dirs {
            self.commands_below(dir, *scope);
        }
        self.found[first..].sort_by(|a, b| listing_order(&a.name, &b.name));
    }

    pub fn plugin_commands(&mut self, plugin: &Plugin, scope: Scope) {
        self.plugin = Some(plugin.name.clone());
        for place in &plugin.parts.commands {
            let first = self.found.len();
            self.commands_below(place, scope);
            self.found[first..].sort_by_key(|command| command.name.matches(':').count());
        }
        for command in plugin.parts.named_commands.iter().filter(|command| command.content.is_none()) {
            self.push(&command.name, Kind::Command, scope, command.file.clone()).description =
                command.description.clone();
        }
        self.plugin = None;
    }

    fn commands_below(&mut self, top: &Found, scope: Scope) {
        let files = self.reader.markdown_below(top, (Kind::Command, scope));
        // A `SKILL.md` among the commands stands for its folder and hides the files beside it.
        let skill_dirs: FxHashSet<_> =
            files.iter().filter(|file| is_skill_file(file)).filter_map(|file| file.path.parent()).collect();
        for file in &files {
            let named = match file.path.parent() {
                Some(dir) if is_skill_file(file) => dir.to_owned(),
                Some(dir) if skill_dirs.contains(dir) => continue,
                _ => file.path.with_extension(""),
            };
            let parts: Vec<_> = named.strip_prefix(&top.path).into_iter().flatten().collect();
            let name = if parts.is_empty() { file_name(&named).to_owned() } else { parts.join(":") };
            self.push(&name, Kind::Command, scope, file.clone());
        }
    }
}

fn may_hold_skills(folder: &str) -> bool {
    !folder.starts_with(['_', '.']) && folder != "node_modules"
}

fn is_skill_file(file: &Found) -> bool {
    file_name(&file.path).eq_ignore_ascii_case(SKILL_FILE)
}

fn file_name(path: &Utf8Path) -> &str {
    path.file_name().unwrap_or_default()
}
