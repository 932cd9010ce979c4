//! The lines that announce skills to the model, and the budget that they share.

use ctxc_proto::context::{Kind, Scope};
use ctxc_proto::variables::LISTING_BUDGET;

use super::Loaded;
use super::settings::Settings;
use super::skills::{Skill, Standing};
use super::walk::Role;
use crate::model::{Family, Model};
use crate::parse::Files;
use crate::parse::skill::SkillFile;
use crate::parse::source::{characters, shortened};
use crate::parse::tokens::Tokens;

pub(crate) struct Line {
    pub text: String,
    pub tokens: Tokens,
    pub characters: usize,
}

impl Line {
    pub fn new(files: &mut Files, text: String) -> Self {
        Self { tokens: files.remembered(&text, Tokens::count), characters: characters(&text), text }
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
    let prefix = if scope == Scope::Plugin { name.split_inclusive(':').next().unwrap_or_default() } else { "" };
    let alias = doc
        .markdown
        .frontmatter
        .scalar("name")
        .filter(|alias| kind == Kind::Skill && is_typeable(alias))
        .map(|alias| format!("{prefix}{}", alias.trim_start_matches(prefix)));
    let label = match alias {
        Some(alias) if alias != name => format!("- {name} ({alias})"),
        _ => format!("- {name}"),
    };
    let summary = doc.summary(if kind == Kind::Skill { "Skill" } else { "Custom command" });
    let full = format!("{label}: {}", shortened(&summary, settings.description_cap(files.parser.claude), "…"));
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
    pub fn fit(loaded: &'a Loaded, model: &Model) -> Self {
        let (skills, settings, limits) = (&loaded.skills.all, &loaded.settings, &loaded.claude.listing);
        let characters_per_token = match model.family {
            Family::Current => limits.characters_per_current_token,
            Family::Older => limits.characters_per_older_token,
        };
        let fraction = settings.listing_fraction().unwrap_or(f64::from(limits.budget_percent) / 100.0);
        let share = model.window as f64 * f64::from(characters_per_token) * fraction;
        let fixed = settings
            .variable(LISTING_BUDGET)
            .and_then(|budget| budget.trim().parse().ok())
            .filter(|&budget| budget > 0);
        let budget = fixed.unwrap_or(share as usize);
        let bundled = if settings.flag("disableBundledSkills", true).is_some() {
            limits.bundled_when_disabled
        } else {
            limits.bundled
        };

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
