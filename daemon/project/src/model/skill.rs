//! Skills, commands and workflows, which share one listing.

use std::sync::{Arc, OnceLock};

use camino::Utf8PathBuf;
use ctxc_proto::entry::{Kind, Scope};
use ctxc_syntax::markdown::links::FileLink;
use rustc_hash::{FxHashMap, FxHashSet};

use super::agent::Agent;
use super::line::SentLine;
use super::owner::PluginName;
use super::place::Place;
use crate::documents::skill::SkillFile;
use crate::fs::Found;

pub const SKILL_FILE: &str = "SKILL.md";

pub struct Skill {
    /// What the user types after the slash.
    pub name: String,
    pub kind: Kind,
    pub scope: Scope,
    pub plugin: Option<Arc<PluginName>>,
    pub file: Found,
    pub doc: Arc<SkillFile>,
    pub status: SkillStatus,
    /// The skill's entry in `skillOverrides`.
    pub overridden_at: Option<Place>,
    /// The characters of description and `when_to_use`, before the cap.
    pub summary_length: usize,
    pub full_line: SentLine,
    pub name_line: SentLine,
    /// The links that lead nowhere, as indexes into `doc.links`.
    pub(crate) missing_links: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum SkillStatus {
    Listed,
    NameOnly,
    /// Only the user can call the skill.
    Manual,
    /// The skill is listed once a matching file is touched.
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

impl SkillStatus {
    pub fn is_listed(&self) -> bool {
        matches!(self, Self::Listed | Self::NameOnly)
    }

    /// Returns the status for a value in `skillOverrides`.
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
    /// Returns the name without its plugin's prefix.
    pub fn own_name(&self) -> &str {
        let prefixed = self.plugin.as_ref().and_then(|plugin| self.name.strip_prefix(&plugin.prefix));
        prefixed.and_then(|name| name.strip_prefix(':')).unwrap_or(&self.name)
    }

    /// Returns whether the skill is where Claude Code looks, whether or not it ends up listed.
    pub fn is_found(&self) -> bool {
        // Only newer versions reserve a folder, and the score must be the same for all.
        !matches!(self.status, SkillStatus::Misplaced(how) if how != Misplacement::Reserved)
    }

    /// Returns whether this is one of the project's own `SKILL.md` files.
    pub fn is_in_project(&self) -> bool {
        self.scope == Scope::Project && self.kind == Kind::Skill && self.is_found()
    }

    pub fn is_callable(&self) -> bool {
        matches!(self.status, SkillStatus::Listed | SkillStatus::NameOnly | SkillStatus::Manual | SkillStatus::Scoped)
    }

    pub fn missing_links(&self) -> impl Iterator<Item = &FileLink> {
        self.missing_links.iter().map(|&index| &self.doc.links[index])
    }
}

/// What joins the listing with no Markdown file: a workflow, or a command that stands in a manifest.
pub struct DeclaredSkill {
    pub name: String,
    pub kind: Kind,
    pub scope: Scope,
    pub plugin: Option<Arc<PluginName>>,
    /// The script or the manifest.
    pub file: Found,
    pub status: SkillStatus,
    pub overridden_at: Option<Place>,
    pub name_line: SentLine,
    pub full_line: SentLine,
}

#[derive(Default)]
pub struct Skills {
    /// The skills and commands, in listing order.
    pub all: Vec<Skill>,
    pub declared: Vec<DeclaredSkill>,
    /// The project's folders in `skills/` that have no `SKILL.md`.
    pub orphans: Vec<Utf8PathBuf>,
    /// Every name that text may call a skill by.
    pub names: FxHashSet<String>,
    /// The names of the project's skills that lie where Claude Code doesn't look.
    pub lost_names: FxHashSet<String>,
    /// The position in `all` for each name that an agent can preload. It is made on first use, after loading.
    pub(crate) preloadable: OnceLock<FxHashMap<String, usize>>,
}

impl Skills {
    /// Returns whether text that has this name means a skill, even one that lies where it never loads.
    pub fn is_named(&self, name: &str) -> bool {
        self.names.contains(name) || self.lost_names.contains(name)
    }

    /// Returns the skills that an agent starts with, as often as it names them.
    pub fn preloaded_by<'s>(&'s self, agent: &'s Agent) -> impl Iterator<Item = &'s Skill> {
        let names = agent.doc.markdown.frontmatter.names("skills").unwrap_or_default();
        let positions = self.preloadable.get_or_init(|| self.preloadable_positions());
        names.into_iter().filter_map(|name| Some(&self.all[*positions.get(name)?]))
    }

    /// The first listed skill with that full name wins, and else the first that has it as another name.
    fn preloadable_positions(&self) -> FxHashMap<String, usize> {
        let listed: Vec<_> = self.all.iter().enumerate().filter(|(_, skill)| skill.status.is_listed()).collect();
        let mut positions = FxHashMap::default();
        for (position, skill) in &listed {
            positions.entry(skill.name.clone()).or_insert(*position);
        }
        for (position, skill) in &listed {
            for name in [Some(skill.own_name()), skill.doc.markdown.frontmatter.scalar("name")].into_iter().flatten() {
                positions.entry(name.to_owned()).or_insert(*position);
            }
        }
        positions
    }
}
