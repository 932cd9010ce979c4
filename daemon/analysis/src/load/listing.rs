//! The lines that announce skills to the model, and the budget that they share.

use ctxc_proto::context::{Kind, Scope};
use ctxc_proto::request::LISTING_BUDGET;

use super::settings::Settings;
use super::skills::{Skill, Standing};
use super::walk::Role;
use crate::fs::Files;
use crate::model::{Basis, Family};
use crate::parse::skill::SkillFile;
use crate::parse::source::{characters, shortened};
use crate::tokens::Tokens;

pub(crate) const DESCRIPTION_CAP: usize = 1536;
const BUDGET_FRACTION: f64 = 0.01;
/// Characters that Claude Code's own skills take from the budget, and what is left of them
/// under `disableBundledSkills`.
const BUNDLED: usize = 6316;
const BUNDLED_WHEN_DISABLED: usize = 275;

pub(crate) struct Line {
    pub text: String,
    pub tokens: Tokens,
    pub characters: usize,
}

impl Line {
    pub fn new(files: &mut Files, text: String) -> Self {
        Self { tokens: files.count(&text), characters: characters(&text), text }
    }
}

impl Settings {
    pub fn description_cap(&self) -> usize {
        self.values.description_cap.unwrap_or(DESCRIPTION_CAP)
    }
}

/// The line without and with the description, and the description's length before the cap.
pub(super) fn skill_lines(
    files: &mut Files,
    name: &str,
    (kind, scope): Role,
    doc: &SkillFile,
    settings: &Settings,
) -> (Line, Line, usize) {
    let prefix = name.split_inclusive(':').next().filter(|_| scope == Scope::Plugin).unwrap_or_default();
    let alias = doc
        .frontmatter
        .scalar("name")
        .filter(|alias| kind == Kind::Skill && is_typeable(alias))
        .map(|alias| format!("{prefix}{}", alias.trim_start_matches(prefix)));
    let label = match alias {
        Some(alias) if alias != name => format!("- {name} ({alias})"),
        _ => format!("- {name}"),
    };
    let summary = doc.summary(if kind == Kind::Skill { "Skill" } else { "Custom command" });
    let full = format!("{label}: {}", shortened(&summary, settings.description_cap(), "…"));
    (Line::new(files, label), Line::new(files, full), characters(&summary))
}

/// Any other `name` is a title, and is left out of the line.
fn is_typeable(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | ':'))
}

pub(crate) struct Listing<'a> {
    pub budget: usize,
    /// Characters needed to show every description.
    pub wanted: usize,
    /// One for each skill, in order; `None` for a skill that isn't listed.
    pub lines: Vec<Option<&'a Line>>,
    /// Those that lose their description to the budget.
    pub stripped: Vec<&'a Skill>,
}

impl<'a> Listing<'a> {
    pub fn fit(skills: &'a [Skill], settings: &Settings, basis: &Basis) -> Self {
        let values = &settings.values;
        let characters_per_token = if basis.family == Family::Current { 3.0 } else { 4.0 };
        let share = basis.window as f64 * characters_per_token * values.listing_fraction.unwrap_or(BUDGET_FRACTION);
        let fixed =
            values.variable(LISTING_BUDGET).and_then(|budget| budget.trim().parse().ok()).filter(|&budget| budget > 0);
        let budget = fixed.unwrap_or(share as usize);
        let bundled = if values.no_bundled_skills == Some(true) { BUNDLED_WHEN_DISABLED } else { BUNDLED };

        let is_listed = |skill: &Skill| matches!(skill.standing, Standing::Listed | Standing::NameOnly);
        let lines: Vec<_> = skills.iter().map(|skill| is_listed(skill).then_some(&skill.name_line)).collect();
        let mut used = bundled + lines.iter().flatten().map(|line| line.characters + 1).sum::<usize>();
        let mut listing = Self { budget, wanted: used, lines, stripped: Vec::new() };
        for (skill, line) in
            skills.iter().zip(&mut listing.lines).filter(|(skill, _)| skill.standing == Standing::Listed)
        {
            let extra = skill.full_line.characters - skill.name_line.characters;
            listing.wanted += extra;
            if used + extra <= budget {
                used += extra;
                *line = Some(&skill.full_line);
            } else {
                listing.stripped.push(skill);
            }
        }
        listing
    }
}
