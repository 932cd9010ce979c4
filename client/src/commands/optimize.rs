use anyhow::{Context, Result};
use ctxc_proto::edit::{Fix, Proposal};
use ctxc_proto::request::{self, Extent, Wanted};
use ctxc_proto::summary::Summary;
use serde::Serialize;

use super::ProjectLink;
use crate::cli::OptimizeArgs;
use crate::console;
use crate::edit::Run;
use crate::page::{Line, Page, Tone};
use crate::render::report::before_and_after;
use crate::render::{self, Formatter, counted};

const LISTED_OFFERS: usize = 8;

#[derive(Serialize)]
struct Outcome {
    /// How many of `fixes` were written.
    applied: usize,
    before: Summary,
    /// With the safe fixes, from the edited text in memory.
    predicted: Summary,
    /// From the files, once they are written; else the prediction.
    after: Summary,
    fixes: Vec<Fix>,
}

pub fn optimize(args: &OptimizeArgs) -> Result<()> {
    let project = ProjectLink::new(&args.query)?;
    let wanted = Wanted { rules: args.only.clone(), outside: args.include_outside, ..Wanted::default() };
    if console::is_interactive() && !(args.yes || args.dry_run || args.query.json) {
        return one_by_one(&project, Wanted { extent: Extent::Next, ..wanted });
    }
    let extent = if args.yes { Extent::SafeOnly } else { Extent::All };
    let Proposal { before, after, fixes } =
        project.ask(|query| request::Optimize { query, wanted: Wanted { extent, ..wanted } })?;
    let mut outcome = Outcome { applied: 0, before, predicted: after.clone(), after, fixes };
    if args.yes {
        let mut run = project.edit_run("optimize");
        for fix in outcome.fixes.iter().filter(|fix| fix.is_safe()) {
            apply(&mut run, fix, outcome.applied)?;
            outcome.applied += 1;
        }
        outcome.after = project.ask(|query| request::Status { query })?;
    }
    super::text_or_json(args.query.json, &outcome, || page(&outcome, args, &project.formatter()))
}

fn apply(run: &mut Run, fix: &Fix, applied: usize) -> Result<()> {
    run.apply_fix(fix)
        .with_context(|| format!("stopped after {} (`ctxc undo` takes the run back)", counted(applied, "fix")))
}

fn page(outcome: &Outcome, args: &OptimizeArgs, formatter: &Formatter) -> Page {
    if !outcome.before.configured && outcome.fixes.is_empty() {
        return render::status::unconfigured(&outcome.before, formatter);
    }
    let mut page = Page::default();
    let (safe, offers): (Vec<_>, Vec<_>) = outcome.fixes.iter().partition(|fix| fix.is_safe());
    let in_full = if args.only.is_empty() { &safe } else { &outcome.fixes.iter().collect() };
    in_full.iter().for_each(|fix| render::fixes::fix(&mut page, fix, formatter));
    if !offers.is_empty() && args.only.is_empty() {
        page.heading(2, format!("For you to decide, at a terminal ({})", offers.len()));
        for offer in offers.iter().take(LISTED_OFFERS) {
            page.item(
                Line::from(&offer.title)
                    .and(Tone::Faint.on(format!("[{}]", offer.rule)))
                    .and(render::fixes::effect(offer)),
                offer.caution.as_ref().map(Line::from),
            );
        }
        if offers.len() > LISTED_OFFERS {
            page.item(
                Tone::Faint.on(format!("… and {} more (--only RULE shows them)", offers.len() - LISTED_OFFERS)),
                [],
            );
        }
    }
    if safe.is_empty() {
        page.text("There is no safe fix to apply, so nothing was changed.");
    } else if args.yes {
        conclude(&mut page, &outcome.before, &outcome.after, outcome.applied, formatter);
    } else {
        page.heading(2, format!("With {}", counted(safe.len(), "safe fix"))).table(before_and_after(
            &outcome.before.totals,
            &outcome.after.totals,
            formatter,
        ));
        page.text("This is a preview: nothing was changed. Add --yes to apply the safe fixes.");
    }
    if args.yes {
        page.text(Tone::Faint.on("Without --yes, `ctxc optimize` shows any fixes that need your decision."));
    }
    page
}

fn conclude(page: &mut Page, before: &Summary, after: &Summary, applied: usize, formatter: &Formatter) {
    page.heading(2, "Before and after").table(before_and_after(&before.totals, &after.totals, formatter));
    page.text(format!("Applied {}. `ctxc undo` takes the whole run back.", counted(applied, "fix")));
}

/// Each fix is worked out and measured against the files as the earlier answers have left them.
fn one_by_one(project: &ProjectLink, mut wanted: Wanted) -> Result<()> {
    let formatter = project.formatter();
    let before = project.ask(|query| request::Status { query })?;
    let (mut run, mut applied) = (project.edit_run("optimize"), 0);
    while let Some(fix) = project.ask(|query| request::Optimize { query, wanted: wanted.clone() })?.fixes.pop() {
        let mut page = Page::default();
        render::fixes::fix(&mut page, &fix, &formatter);
        console::show(&page)?;
        match console::ask("Apply? [y]es, [N]o, [s]kip all like this, [q]uit:")?
            .map(|answer| answer.to_lowercase())
            .as_deref()
        {
            None | Some("q" | "quit") => break,
            Some("s" | "skip") => wanted.skip.push(fix.kind),
            Some("y" | "yes") => {
                apply(&mut run, &fix, applied)?;
                applied += 1;
            }
            Some(_) => wanted.skip.push(fix.id),
        }
        console::print("\n")?;
    }
    if applied == 0 {
        return console::say("There is nothing more to offer. Nothing was changed.");
    }
    let mut page = Page::default();
    conclude(&mut page, &before, &project.ask(|query| request::Status { query })?, applied, &formatter);
    console::show(&page)
}
