//! The lines that announce skills to the model, and the budget that they share.

use std::time::{SystemTime, UNIX_EPOCH};

use camino::Utf8Path;
use ctxc_proto::entry::{Kind, Scope};
use ctxc_proto::history::delta;
use ctxc_proto::variables::{DISABLE_BUNDLED_SKILLS, DISABLE_CRON, LISTING_BUDGET};
use ctxc_syntax::tokens::Family;

use crate::claude::models::Model;
use crate::load::Loaded;
use crate::load::settings::Settings;
use crate::load::skills::declared::workflows_are_off;
use crate::model::line::SentLine;
use crate::model::skill::{SkillStatus, Skills};

/// A skill, command or workflow that is to be listed.
#[derive(Clone, Copy)]
pub struct ListedSkill<'a> {
    pub name: &'a str,
    pub scope: Scope,
    pub path: &'a Utf8Path,
    /// The index among the skills and then the declared skills.
    position: usize,
    group: ListingGroup,
    pub name_line: &'a SentLine,
    /// The line with the description, or the name's line again if the settings allow no more.
    pub full_line: &'a SentLine,
}

/// Among skills that are used equally often, an earlier group gets room first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ListingGroup {
    UserOrProject,
    Workflow,
    PluginCommand,
    PluginSkill,
}

impl ListingGroup {
    fn new(kind: Kind, is_in_plugin: bool) -> Self {
        match kind {
            Kind::Workflow => Self::Workflow,
            _ if !is_in_plugin => Self::UserOrProject,
            Kind::Command => Self::PluginCommand,
            _ => Self::PluginSkill,
        }
    }
}

impl Skills {
    /// Returns all that is to be listed.
    pub fn listed_skills(&self) -> impl Iterator<Item = ListedSkill<'_>> {
        let mut listed = Vec::new();
        for (position, skill) in self.all.iter().enumerate().filter(|(_, skill)| skill.status.is_listed()) {
            listed.push(ListedSkill {
                name: &skill.name,
                scope: skill.scope,
                path: &skill.file.path,
                position,
                group: ListingGroup::new(skill.kind, skill.plugin.is_some()),
                name_line: &skill.name_line,
                full_line: if skill.status == SkillStatus::NameOnly { &skill.name_line } else { &skill.full_line },
            });
        }
        for (index, skill) in self.declared.iter().enumerate().filter(|(_, skill)| skill.status.is_listed()) {
            listed.push(ListedSkill {
                name: &skill.name,
                scope: skill.scope,
                path: &skill.file.path,
                position: self.all.len() + index,
                group: ListingGroup::new(skill.kind, skill.plugin.is_some()),
                name_line: &skill.name_line,
                full_line: if skill.status == SkillStatus::NameOnly { &skill.name_line } else { &skill.full_line },
            });
        }
        listed.into_iter()
    }
}

pub struct Listing<'a> {
    pub budget: usize,
    /// The characters needed to show every description.
    pub wanted: usize,
    /// One line for each skill and then each declared skill, in order. `None` for what isn't listed.
    pub lines: Vec<Option<&'a SentLine>>,
    /// The skills that lose their description to the budget.
    pub stripped: Vec<ListedSkill<'a>>,
    /// All that is listed, in the order in which it gets room.
    skills: Vec<ListedSkill<'a>>,
    /// The characters of all that is listed in any case.
    fixed_characters: usize,
}

/// What one skill gives up.
#[derive(Clone, Copy, PartialEq)]
pub enum ListingCut {
    Description,
    Line,
}

impl<'a> Listing<'a> {
    pub fn fit(loaded: &'a Loaded, model: &Model) -> Self {
        let skills = in_order_of_use(loaded.skills.listed_skills(), &loaded.settings);
        let names: usize = skills.iter().map(|skill| skill.name_line.characters + 1).sum();
        // The last line has no line end.
        let fixed_characters = (bundled_characters(loaded, &skills) + names).saturating_sub(1);
        let wanted = fixed_characters + skills.iter().map(ListedSkill::description_characters).sum::<usize>();
        let budget = budget(loaded, model);
        let mut room = ListingRoom { used: fixed_characters, budget };
        let mut lines = vec![None; loaded.skills.all.len() + loaded.skills.declared.len()];
        let mut stripped = Vec::new();
        for skill in &skills {
            if room.take_for(skill) {
                lines[skill.position] = Some(skill.full_line);
            } else {
                lines[skill.position] = Some(skill.name_line);
                stripped.push(*skill);
            }
        }
        Self { budget, wanted, lines, stripped, skills, fixed_characters }
    }

    /// While the listing is over its budget, room that one skill gives up only goes to others.
    pub fn is_over_budget(&self) -> bool {
        !self.stripped.is_empty()
    }

    /// Returns the tokens that the cut frees, less what other descriptions then take of that room.
    pub fn saved_by_cutting(&self, name: &str, cut: ListingCut, family: Family) -> isize {
        let Some(own) = self.skills.iter().find(|skill| skill.name == name) else { return 0 };
        let mut room = ListingRoom { used: self.fixed_characters, budget: self.budget };
        let mut after = 0;
        match cut {
            ListingCut::Description => after += own.name_line.tokens.for_family(family),
            ListingCut::Line => room.used = room.used.saturating_sub(own.name_line.characters + 1),
        }
        for other in self.skills.iter().filter(|skill| skill.position != own.position) {
            let line = if room.take_for(other) { other.full_line } else { other.name_line };
            after += line.tokens.for_family(family);
        }
        delta(after, self.lines.iter().flatten().map(|line| line.tokens.for_family(family)).sum())
    }
}

impl ListedSkill<'_> {
    fn description_characters(&self) -> usize {
        self.full_line.characters - self.name_line.characters
    }
}

/// How much of the budget is taken, in characters.
struct ListingRoom {
    used: usize,
    budget: usize,
}

impl ListingRoom {
    /// Returns whether the skill's description fits. If not, a later and shorter one still may.
    fn take_for(&mut self, skill: &ListedSkill) -> bool {
        let needed = skill.description_characters();
        let fits = needed == 0 || self.used + needed <= self.budget;
        if fits {
            self.used += needed;
        }
        fits
    }
}

fn in_order_of_use<'a>(skills: impl Iterator<Item = ListedSkill<'a>>, settings: &Settings) -> Vec<ListedSkill<'a>> {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
    let mut ranked: Vec<_> = skills.map(|skill| (settings.user_state.skill_rank(skill.name, now), skill)).collect();
    ranked.sort_by(|(a_rank, a), (b_rank, b)| b_rank.total_cmp(a_rank).then_with(|| a.group.cmp(&b.group)));
    ranked.into_iter().map(|(_, skill)| skill).collect()
}

fn budget(Loaded { settings, claude, .. }: &Loaded, model: &Model) -> usize {
    let characters_per_token = match model.family {
        Family::Current => claude.listing.characters_per_current_token,
        Family::Older => claude.listing.characters_per_older_token,
    };
    let fraction = settings.listing_fraction().unwrap_or(f64::from(claude.listing.budget_percent) / 100.0);
    let share = model.window as f64 * f64::from(characters_per_token) * fraction;
    match settings.variable(LISTING_BUDGET).and_then(|budget| budget.parse().ok()) {
        Some(fixed) if fixed > 0 => fixed,
        _ => share as usize,
    }
}

/// Returns what Claude Code's own skills take, with their line ends.
fn bundled_characters(loaded: &Loaded, listed: &[ListedSkill]) -> usize {
    let mut characters = 0;
    for &(name, full_line) in loaded.claude.listing.bundled {
        if loaded.drops_bundled_skill(name) || listed.iter().any(|skill| skill.name == name) {
            continue;
        }
        characters += match SkillStatus::overridden(loaded.settings.skill_override(name).map(|setting| setting.value)) {
            SkillStatus::Listed => full_line + 1,
            SkillStatus::NameOnly => "- \n".len() + name.len(),
            _ => 0,
        };
    }
    characters
}

impl Loaded {
    /// Returns whether a switch other than `skillOverrides` takes one of Claude Code's own skills away.
    pub fn drops_bundled_skill(&self, name: &str) -> bool {
        let settings = &self.settings;
        let all_are_off =
            settings.flag("disableBundledSkills", true).is_some() || settings.is_on(DISABLE_BUNDLED_SKILLS);
        (all_are_off && name != self.claude.listing.always_bundled)
            || (name == "loop" && settings.is_on(DISABLE_CRON))
            || (name == "workflow-authoring" && workflows_are_off(settings))
    }
}
