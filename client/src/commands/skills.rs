//! `ctxc skills`.

use anyhow::{Result, ensure};
use ctxc_common::repository;
use ctxc_proto::audit::SkillScore;
use ctxc_proto::edit::Edit;
use ctxc_proto::entry::Scope;
use ctxc_proto::request;

use super::{ProjectLink, has_name, present};
use crate::cli::{Format, SkillsArgs};
use crate::page::{Page, PageTable};
use crate::render::{self, Formatter, counted};
use crate::words::audit as words;
use crate::{apply, console, launch};

pub fn skills(args: &SkillsArgs) -> Result<()> {
    let options = &args.audit;
    let project = ProjectLink::new(&options.query)?;
    let dir = args.dir.as_deref().map(launch::real_dir).transpose()?;
    let mut audit = project.ask(|query| request::Skills { query, dir })?;
    if let Some(name) = &options.name {
        audit.skills.retain(|skill| has_name(&skill.card.name, name));
        ensure!(!audit.skills.is_empty(), "there is no skill named {name}");
    }
    let formatter = project.formatter_in(audit.language);
    if args.fix {
        audit.skills.retain(|skill| skill.effort.declared.is_none());
        // A skill outside the project is edited only when it is asked for by name.
        if options.name.is_none() {
            audit.skills.retain(|skill| is_in_project(skill, &project));
        }
        return add_effort(&project, &audit.skills, args.yes, &formatter);
    }
    let format = options.output.format(options.query.json);
    let shows_all = options.all || format != Format::Text;
    present(format, audit.language, &audit, || render::skills::skills(&audit, shows_all, &formatter))
}

fn is_in_project(skill: &SkillScore, project: &ProjectLink) -> bool {
    let root = repository::nearest_root(&project.query.launch.dir);
    skill.card.scope == Scope::Project && apply::disk::resolved(&skill.card.path).starts_with(root)
}

fn add_effort(project: &ProjectLink, skills: &[SkillScore], yes: bool, formatter: &Formatter) -> Result<()> {
    let mut edits = Vec::new();
    let mut table = PageTable::new("lll");
    for skill in skills {
        if !skill.card.loaded {
            table.row(render::skills::skipped_effort(skill, words::does_not_load(), formatter));
            continue;
        }
        match effort_edit(project, skill, formatter) {
            Ok(edit) => {
                edits.push(edit);
                table.row(render::skills::added_effort(skill, formatter));
            }
            Err(error) => {
                table.row(render::skills::skipped_effort(skill, format!("{error:#}").into(), formatter));
            }
        }
    }
    console::show(Page::default().table(table))?;
    if edits.is_empty() {
        return console::say(formatter.say(words::nothing_to_add()));
    }
    console::say(formatter.say(words::effort_overrides()))?;
    if !console::confirm(&formatter.say(words::edit_skills(words::skills(edits.len()))), yes)? {
        return Ok(());
    }
    apply_separately(project, edits, formatter)
}

fn effort_edit(project: &ProjectLink, skill: &SkillScore, formatter: &Formatter) -> Result<Edit> {
    let before = apply::read_text(&skill.card.path)?;
    // Frontmatter with only `effort` would silence the finding that there is none, and describe nothing.
    ensure!(skill.has_frontmatter, "{}", formatter.say(words::describe_first()));
    let after = project.with_field(&before, "effort", &skill.effort.inferred)?;
    Ok(Edit::write(&skill.card.path, Some(before), after))
}

/// Applies each edit by itself, so that an edit which fails keeps back no other.
fn apply_separately(project: &ProjectLink, edits: Vec<Edit>, formatter: &Formatter) -> Result<()> {
    let mut run = project.edit_run("skills --fix");
    let mut applied = 0;
    let mut failures = Vec::new();
    for edit in edits {
        match run.apply(&[edit]) {
            Ok(()) => applied += 1,
            Err(error) => failures.push(error),
        }
    }
    if applied > 0 {
        console::say(formatter.say(words::added_effort(words::skills(applied), project.undo_command())))?;
    }
    for failure in &failures {
        console::complain(failure);
    }
    ensure!(failures.is_empty(), "{} could not be edited", counted(failures.len(), "skill"));
    Ok(())
}
