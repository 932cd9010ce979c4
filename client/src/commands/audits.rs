use anyhow::{Result, ensure};
use camino::Utf8PathBuf;
use ctxc_common::repository;
use ctxc_proto::audit::{AgentAudit, SkillScore};
use ctxc_proto::context::Scope;
use ctxc_proto::edit::Edit;
use ctxc_proto::request;

use super::{ProjectLink, present, review};
use crate::cli::{AgentsArgs, Format, SkillsArgs};
use crate::page::{Page, Table};
use crate::render::{self, Formatter, counted};
use crate::words::audit as words;
use crate::{console, edit, launch};

pub fn skills(args: &SkillsArgs) -> Result<()> {
    let options = &args.audit;
    let project = ProjectLink::new(&options.query)?;
    let dir = args.dir.as_deref().map(launch::real_dir).transpose()?;
    let mut audit = project.ask(|query| request::Skills { query, dir })?;
    if let Some(name) = &options.name {
        audit.skills.retain(|skill| goes_by(&skill.card.name, name));
        ensure!(!audit.skills.is_empty(), "there is no skill named {name}");
    }
    let formatter = project.formatter_in(audit.language);
    if args.fix {
        // A skill outside the project is edited only when it is asked for by name.
        let is_wanted = |skill: &&SkillScore| {
            options.name.is_some() || (skill.card.scope == Scope::Project && is_inside(skill, &project))
        };
        let wanting = audit.skills.iter().filter(|skill| skill.effort.declared.is_none()).filter(is_wanted);
        return add_effort(&project, wanting, args.yes, &formatter);
    }
    let format = options.output.format(options.query.json);
    present(format, audit.language, &audit, || {
        render::skills::skills(&audit, options.all || format != Format::Text, &formatter)
    })
}

/// With or without its plugin's prefix.
fn goes_by(full_name: &str, name: &str) -> bool {
    full_name.strip_suffix(name).is_some_and(|prefix| prefix.is_empty() || prefix.ends_with(':'))
}

fn is_inside(skill: &SkillScore, project: &ProjectLink) -> bool {
    edit::disk::resolved(&skill.card.path).starts_with(repository::root_of(&project.query.launch.dir))
}

fn add_effort<'a>(
    project: &ProjectLink,
    skills: impl Iterator<Item = &'a SkillScore>,
    yes: bool,
    formatter: &Formatter,
) -> Result<()> {
    let with_effort = |SkillScore { card, effort, has_frontmatter }: &SkillScore| -> Result<Edit> {
        let before = edit::read_text(&card.path)?;
        // Frontmatter with only `effort` would silence the finding that there is none, and describe nothing.
        ensure!(*has_frontmatter, "{}", formatter.say(words::describe_first()));
        let after = project.with_field(&before, "effort", &effort.inferred)?;
        Ok(Edit::write(&card.path, Some(before), after))
    };
    let (mut edits, mut table) = (Vec::new(), Table::new("lll"));
    for skill in skills {
        table.row(match skill.card.loaded.then(|| with_effort(skill)) {
            Some(Ok(edit)) => {
                edits.push(edit);
                render::skills::added_effort(skill, formatter)
            }
            Some(Err(error)) => render::skills::skipped_effort(skill, format!("{error:#}").into(), formatter),
            None => render::skills::skipped_effort(skill, words::does_not_load(), formatter),
        });
    }
    console::show(Page::default().table(table))?;
    if edits.is_empty() {
        return console::say(formatter.say(words::nothing_to_add()));
    }
    console::say(formatter.say(words::effort_overrides()))?;
    if !console::confirm(&formatter.say(words::edit_skills(words::skills(edits.len()))), yes)? {
        return Ok(());
    }
    // Each stands alone, so one that fails keeps back no other.
    let mut run = project.edit_run("skills --fix");
    let failures: Vec<_> = edits.chunks(1).filter_map(|edit| run.apply(edit).err()).collect();
    if failures.len() < edits.len() {
        console::say(
            formatter.say(words::added_effort(words::skills(edits.len() - failures.len()), project.undo_command())),
        )?;
    }
    failures.iter().for_each(console::complain);
    ensure!(failures.is_empty(), "{} could not be edited", counted(failures.len(), "skill"));
    Ok(())
}

/// Which agents are audited.
pub struct Selection<'a> {
    dir: Option<Utf8PathBuf>,
    name: Option<&'a str>,
}

impl Selection<'_> {
    pub(super) fn audit(&self, project: &ProjectLink) -> Result<AgentAudit> {
        let mut audit = project.ask(|query| request::Agents { query, dir: self.dir.clone() })?;
        if let Some(name) = self.name {
            audit.agents.retain(|agent| goes_by(&agent.card.name, name));
            audit.conflicts.retain(|conflict| goes_by(&conflict.a, name) || goes_by(&conflict.b, name));
            audit.conflict_groups.retain(|group| group.iter().any(|member| goes_by(member, name)));
        }
        Ok(audit)
    }
}

pub fn agents(args: &AgentsArgs) -> Result<()> {
    let options = &args.audit;
    let project = ProjectLink::new(&options.query)?;
    ensure!(!args.review || console::is_interactive(), "--review needs a terminal; nothing was changed");
    let selection =
        Selection { dir: args.dir.as_deref().map(launch::real_dir).transpose()?, name: options.name.as_deref() };
    let audit = selection.audit(&project)?;
    if let Some(name) = selection.name {
        ensure!(!audit.agents.is_empty(), "there is no agent named {name}");
    }
    if args.review && !audit.agents.is_empty() {
        return review::review(&project, &selection, audit);
    }
    let format = options.output.format(options.query.json);
    present(format, audit.language, &audit, || {
        render::agents::agents(
            &audit,
            options.all || format != Format::Text,
            &[],
            &project.formatter_in(audit.language),
        )
    })
}
