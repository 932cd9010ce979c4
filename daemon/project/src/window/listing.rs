//! The lines that announce skills to the model, and the budget that they share.

use std::time::{SystemTime, UNIX_EPOCH};

use camino::Utf8Path;
use ctxc_proto::context::{Kind, Scope};
use ctxc_proto::history::delta;
use ctxc_proto::variables::{DISABLE_BUNDLED_SKILLS, DISABLE_CRON, LISTING_BUDGET};
use ctxc_syntax::text::source::{characters, shortened};
use ctxc_syntax::tokens::{Family, Tokens};

use crate::claude::models::Model;
use crate::documents::Files;
use crate::load::Loaded;
use crate::load::settings::Settings;
use crate::load::skills::declared::{Declared, workflows_are_off};
use crate::load::skills::{Skill, Skills, Standing};

pub struct Line {
    pub text: String,
    pub tokens: Tokens,
    pub characters: usize,
}

impl Line {
    pub fn new(files: &mut Files, text: String) -> Self {
        Self { tokens: files.remembered(&text, Tokens::count), characters: characters(&text), text }
    }

    /// Without and with the description.
    pub fn pair(files: &mut Files, label: String, summary: &str, settings: &Settings) -> (Self, Self) {
        let summary = shortened(summary, settings.description_cap(files.parser.claude), "…");
        (Self::new(files, format!("- {label}")), Self::new(files, format!("- {label}: {summary}")))
    }
}

/// A skill, command or workflow that is to be listed.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub name: &'a str,
    pub scope: Scope,
    pub path: &'a Utf8Path,
    /// Among the skills, and then what is declared.
    position: usize,
    /// The user's and the project's own come first, then workflows, then plugins' commands and skills.
    group: u8,
    pub name_line: &'a Line,
    /// The name's line again, if the settings allow no more.
    pub full_line: &'a Line,
}

impl Skills {
    pub fn claims(&self) -> impl Iterator<Item = Claim<'_>> {
        let of_skills = self.all.iter().map(|skill| {
            let Skill { name, kind, scope, plugin, file, standing, name_line, full_line, .. } = skill;
            (name, *scope, file, group(*kind, plugin.is_some()), standing, [name_line, full_line])
        });
        let declared = self.declared.iter().map(|declared| {
            let Declared { name, kind, scope, plugin, file, standing, name_line, full_line, .. } = declared;
            (name, *scope, file, group(*kind, plugin.is_some()), standing, [name_line, full_line])
        });
        of_skills.chain(declared).enumerate().filter_map(|(position, (name, scope, file, group, standing, lines))| {
            let full_line = match standing {
                Standing::Listed => lines[1],
                Standing::NameOnly => lines[0],
                _ => return None,
            };
            Some(Claim { name, scope, path: &file.path, position, group, name_line: lines[0], full_line })
        })
    }
}

fn group(kind: Kind, is_of_plugin: bool) -> u8 {
    match (kind, is_of_plugin) {
        (Kind::Workflow, _) => 1,
        (_, false) => 0,
        (Kind::Command, true) => 2,
        (_, true) => 3,
    }
}

pub struct Listing<'a> {
    pub budget: usize,
    /// Characters needed to show every description.
    pub wanted: usize,
    /// One for each skill and then each declared thing, in order; `None` for what isn't listed.
    pub lines: Vec<Option<&'a Line>>,
    /// Those that lose their description to the budget.
    pub stripped: Vec<Claim<'a>>,
    /// In the order in which they get room.
    claims: Vec<Claim<'a>>,
    /// Characters of all that is listed in any case.
    names: usize,
}

/// What one skill gives up.
#[derive(Clone, Copy, PartialEq)]
pub enum Cut {
    Description,
    Line,
}

impl<'a> Listing<'a> {
    pub fn fit(loaded: &'a Loaded, model: &Model) -> Self {
        let skills = &loaded.skills;
        let claims = in_order_of_use(skills.claims().collect(), &loaded.settings);
        let names: usize = claims.iter().map(|claim| claim.name_line.characters + 1).sum();
        // The last line has no line end.
        let names = (bundled_characters(loaded, &claims) + names).saturating_sub(1);
        let (budget, wanted) = (budget(loaded, model), names + claims.iter().map(Claim::description).sum::<usize>());
        let (mut lines, mut stripped) = (vec![None; skills.all.len() + skills.declared.len()], Vec::new());
        for (claim, fits) in with_room(claims.iter(), names, budget) {
            lines[claim.position] = Some(if fits { claim.full_line } else { claim.name_line });
            stripped.extend((!fits).then_some(*claim));
        }
        Self { budget, wanted, lines, stripped, claims, names }
    }

    /// Room that one skill gives up then only goes to others.
    pub fn is_over_budget(&self) -> bool {
        !self.stripped.is_empty()
    }

    /// Less what other descriptions then take of its room.
    pub fn saved_by_cutting(&self, name: &str, cut: Cut, family: Family) -> isize {
        let Some(own) = self.claims.iter().find(|claim| claim.name == name) else { return 0 };
        let (names, own_tokens) = match cut {
            Cut::Description => (self.names, own.name_line.tokens.of(family)),
            Cut::Line => (self.names.saturating_sub(own.name_line.characters + 1), 0),
        };
        let others = with_room(self.claims.iter().filter(|claim| claim.position != own.position), names, self.budget);
        let others = others.map(|(claim, fits)| if fits { claim.full_line } else { claim.name_line });
        let after = own_tokens + others.map(|line| line.tokens.of(family)).sum::<usize>();
        delta(after, self.lines.iter().flatten().map(|line| line.tokens.of(family)).sum())
    }
}

impl Claim<'_> {
    /// In characters.
    fn description(&self) -> usize {
        self.full_line.characters - self.name_line.characters
    }
}

/// Each with whether its description fits. One that doesn't is passed over.
fn with_room<'c, 'a: 'c>(
    claims: impl Iterator<Item = &'c Claim<'a>>,
    mut used: usize,
    budget: usize,
) -> impl Iterator<Item = (&'c Claim<'a>, bool)> {
    claims.map(move |claim| {
        let fits = claim.description() == 0 || used + claim.description() <= budget;
        used += if fits { claim.description() } else { 0 };
        (claim, fits)
    })
}

fn in_order_of_use<'a>(claims: Vec<Claim<'a>>, settings: &Settings) -> Vec<Claim<'a>> {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
    let mut ranked: Vec<_> =
        claims.into_iter().map(|claim| (settings.user_state.rank_of_skill(claim.name, now), claim)).collect();
    ranked.sort_by(|(a_rank, a), (b_rank, b)| b_rank.total_cmp(a_rank).then(a.group.cmp(&b.group)));
    ranked.into_iter().map(|(_, claim)| claim).collect()
}

fn budget(Loaded { settings, claude, .. }: &Loaded, model: &Model) -> usize {
    let characters_per_token = match model.family {
        Family::Current => claude.listing.characters_per_current_token,
        Family::Older => claude.listing.characters_per_older_token,
    };
    let fraction = settings.listing_fraction().unwrap_or(f64::from(claude.listing.budget_percent) / 100.0);
    let share = model.window as f64 * f64::from(characters_per_token) * fraction;
    let fixed = settings.variable(LISTING_BUDGET).and_then(|budget| budget.parse().ok());
    fixed.filter(|&budget| budget > 0).unwrap_or(share as usize)
}

/// What Claude Code's own skills take, with their line ends.
fn bundled_characters(loaded @ Loaded { settings, claude, .. }: &Loaded, claims: &[Claim]) -> usize {
    let characters = |&(name, full_line): &(&str, usize)| {
        let is_gone = loaded.drops_bundled_skill(name) || claims.iter().any(|claim| claim.name == name);
        match Standing::overridden(settings.skill_override(name).map(|setting| setting.value)) {
            _ if is_gone => 0,
            Standing::Listed => full_line + 1,
            Standing::NameOnly => "- \n".len() + name.len(),
            _ => 0,
        }
    };
    claude.listing.bundled.iter().map(characters).sum()
}

impl Loaded {
    /// By a switch for more than this one skill.
    pub fn drops_bundled_skill(&self, name: &str) -> bool {
        let settings = &self.settings;
        let all_are_off =
            settings.flag("disableBundledSkills", true).is_some() || settings.is_on(DISABLE_BUNDLED_SKILLS);
        (all_are_off && name != self.claude.listing.always_bundled)
            || (name == "loop" && settings.is_on(DISABLE_CRON))
            || (name == "workflow-authoring" && workflows_are_off(settings))
    }
}
