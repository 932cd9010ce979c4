//! `ctxc optimize`.

use anyhow::{Context, Result};
use ctxc_proto::edit::ProposedFix;
use ctxc_proto::request::{self, Extent, Wanted};

use super::ProjectLink;
use crate::apply::EditRun;
use crate::cli::OptimizeArgs;
use crate::page::Page;
use crate::render::outcome::{EditOutcome, TargetResult};
use crate::render::{self, counted};
use crate::{console, launch};

pub fn optimize(args: &OptimizeArgs) -> Result<()> {
    let project = ProjectLink::new(&args.query)?;
    if !args.query.json
        && let Some(below) = args.query.started_below(&project.query.launch)
    {
        console::show(Page::default().text(render::status::chosen(&below, &project.formatter())))?;
    }
    let wanted = Wanted {
        rules: args.only.clone(),
        outside: args.include_outside,
        accept: args.accept.clone(),
        // A user who names the fixes gets no others, and the target is then only compared with the result.
        target: if args.accept.is_empty() || args.yes { args.target } else { None },
        ..Wanted::default()
    };
    let writes = args.yes || !(args.accept.is_empty() || args.dry_run);
    if console::is_interactive() && !(writes || args.dry_run || args.query.json) {
        return one_by_one(&project, wanted);
    }
    let extent = if args.yes { Extent::SafeOnly } else { Extent::All };
    let mut outcome = propose(&project, Wanted { extent, ..wanted })?;
    if writes {
        let mut run = project.edit_run("optimize");
        for fix in outcome.fixes.iter().filter(|fix| fix.planned) {
            if fix.made_with.is_none() {
                apply(&project, &mut run, fix, outcome.applied)?;
            }
            outcome.applied += 1;
        }
        outcome.after = project.ask(|query| request::Status { query })?;
    }
    outcome.target = args.target.map(|tokens| TargetResult::new(tokens, &outcome.after));
    super::text_or_json(args.query.json, &outcome, || {
        render::optimize::page(&outcome, args, &project.undo_command(), &project.formatter())
    })
}

fn propose(project: &ProjectLink, wanted: Wanted) -> Result<EditOutcome> {
    let target = wanted.target;
    let mut outcome = EditOutcome::new(
        project.ask(|query| request::Optimize { query, wanted })?,
        &launch::current_dir().unwrap_or_default(),
    );
    outcome.target = target.map(|tokens| TargetResult::new(tokens, &outcome.after));
    Ok(outcome)
}

fn apply(project: &ProjectLink, run: &mut EditRun, fix: &ProposedFix, applied: usize) -> Result<()> {
    // With nothing of this run to take back, `undo` would take back an earlier one.
    if applied == 0 {
        return run.apply_fix(fix);
    }
    run.apply_fix(fix).with_context(|| {
        format!("stopped after {} (`{}` takes the run back)", counted(applied, "fix"), project.undo_command())
    })
}

/// Asks about each fix in turn.
///
/// Each fix is worked out and measured against the files as the earlier answers have left them.
/// So is the plan for a target, which makes up for a fix that is turned down.
fn one_by_one(project: &ProjectLink, mut wanted: Wanted) -> Result<()> {
    let formatter = project.formatter();
    let before = project.ask(|query| request::Status { query })?;
    if wanted.target.is_some() {
        console::show(&render::optimize::outline(&propose(project, wanted.clone())?))?;
    }
    wanted.extent = Extent::Next;
    let mut run = project.edit_run("optimize");
    let mut applied = Vec::new();
    while let Some(fix) = propose(project, wanted.clone())?.fixes.pop() {
        let mut page = Page::default();
        render::fixes::fix(&mut page, &fix, &formatter);
        console::show(&page)?;
        let answer = console::ask("Apply? [y]es, [N]o, [s]kip all like this, [q]uit:")?;
        match answer.map(|answer| answer.to_lowercase()).as_deref() {
            None | Some("q" | "quit") => break,
            Some("s" | "skip") => wanted.skip.push(fix.kind),
            Some("y" | "yes") => {
                apply(project, &mut run, &fix, applied.len())?;
                applied.push(fix);
            }
            Some(_) => wanted.skip.push(fix.id),
        }
        console::print("\n")?;
    }
    if applied.is_empty() {
        return console::say("There is nothing more to offer. Nothing was changed.");
    }
    let mut page = Page::default();
    let after = project.ask(|query| request::Status { query })?;
    render::optimize::conclude(&mut page, &before, &after, applied.len(), &project.undo_command(), &formatter);
    render::optimize::new_files(&mut page, &applied, &formatter);
    console::show(&page)
}
