//! What `ctxc optimize` has done, or would do.

use ctxc_common::text::grouped;
use ctxc_proto::edit::ProposedFix;
use ctxc_proto::history::delta;
use ctxc_proto::summary::Summary;

use super::outcome::{EditOutcome, LargestLeft, TargetResult};
use super::report::before_and_after;
use super::{Formatter, change, counted, fixes, status};
use crate::cli::OptimizeArgs;
use crate::page::{Page, PageTable, StyledLine, Tone, row};

const AS_ABOVE: &str = "As above.";
const NEW_FILES_SHOWN: usize = 5;

/// `undo` is the command that takes the run back.
pub fn page(outcome: &EditOutcome, args: &OptimizeArgs, undo: &str, formatter: &Formatter) -> Page {
    if !outcome.before.configured && outcome.fixes.is_empty() {
        return status::unconfigured(&outcome.before, formatter);
    }
    let mut page = Page::default();
    let mut listed = Vec::new();
    for fix in &outcome.fixes {
        let is_shown_in_full = fix.is_safe() || !args.only.is_empty() || args.accept.contains(&fix.id);
        if is_shown_in_full {
            fixes::fix(&mut page, fix, formatter);
        } else {
            listed.push(fix);
        }
    }
    if !listed.is_empty() {
        let title = if outcome.target.is_some() { "The plan, least harmful first" } else { "For you to decide" };
        page.heading(2, format!("{title} ({})", listed.len()));
        list(&mut page, &listed, outcome.applied == 0);
    }
    if outcome.has_more && outcome.target.is_none() {
        page.text(Tone::Faint.on("One file has more offers than fit here. They come up as these are taken."));
    }
    for id in &outcome.superseded {
        page.text(Tone::Warn.on(format!("{id} was left out: another of these fixes has dealt with the same text.")));
    }
    let planned = outcome.fixes.iter().filter(|fix| fix.planned).count();
    if outcome.applied > 0 {
        conclude(&mut page, &outcome.before, &outcome.after, outcome.applied, undo, formatter);
        new_files(&mut page, &outcome.fixes, formatter);
    } else if planned > 0 {
        let kind = if outcome.target.is_none() && args.accept.is_empty() { "safe fix" } else { "fix" };
        page.heading(2, format!("With {}", counted(planned, kind)));
        page.table(totals(&outcome.before, &outcome.after, formatter));
    }
    about_target(&mut page, outcome);
    if outcome.target.as_ref().is_some_and(|target| !target.met) {
        ways_to_get_further(&mut page, outcome, args);
    }
    for line in next_steps(outcome, args, planned) {
        page.text(line);
    }
    page
}

fn next_steps(outcome: &EditOutcome, args: &OptimizeArgs, planned: usize) -> Vec<&'static str> {
    let is_plain = outcome.target.is_none() && args.accept.is_empty();
    let mut lines = Vec::new();
    match planned {
        _ if outcome.applied > 0 => {}
        0 if is_plain => lines.push("There is no safe fix to apply, so nothing was changed."),
        0 => lines.push("Nothing was changed."),
        _ if is_plain => lines.push("This is a preview: nothing was changed. Add --yes to apply the safe fixes."),
        _ if args.accept.is_empty() => {
            lines.push(
                "This is a preview: nothing was changed. Add --yes to apply the plan, or take a part with --accept ID.",
            );
        }
        _ => lines.push("This is a preview: nothing was changed."),
    }
    if is_plain && args.yes {
        lines.push("Without --yes, `ctxc optimize` shows any fixes that need your decision.");
    } else if planned < outcome.fixes.len() {
        lines.push(
            "`--accept ID` applies an offer, and with --dry-run shows its diff. Some are for the same text, \
            so the savings don't add up; `--target TOKENS` plans a set.",
        );
    }
    lines
}

/// Sums up the plan for a target, before a run at a terminal asks about each fix.
pub fn outline(outcome: &EditOutcome) -> Page {
    let mut page = Page::default();
    for fix in &outcome.fixes {
        page.item(StyledLine::from(&fix.title).followed_by(fixes::effect(fix)), []);
    }
    about_target(&mut page, outcome);
    largest_left(&mut page, &outcome.largest_left);
    page
}

fn list(page: &mut Page, offers: &[&ProposedFix], with_ids: bool) {
    let mut last_caution = None;
    for offer in offers {
        // A run of offers of one kind all give up the same.
        let caution = offer.caution.as_deref();
        let mut details =
            vec![StyledLine::from(if caution == last_caution { AS_ABOVE } else { caution.unwrap_or_default() })];
        last_caution = caution;
        details.extend(fixes::first_orders(offer));
        page.item(StyledLine::from(&offer.title).followed_by(fixes::effect(offer)), details);
        if with_ids {
            page.code(&format!("    {}", fixes::accept_flag(offer)));
        }
    }
}

/// Names the new files that must be committed, since moved text reaches teammates only with them.
pub fn new_files<'f>(page: &mut Page, applied: impl IntoIterator<Item = &'f ProposedFix>, formatter: &Formatter) {
    let edits = applied.into_iter().flat_map(|fix| &fix.edits);
    let new: Vec<_> = edits.filter(|edit| edit.before.is_none() && edit.source.is_some()).collect();
    let mut shown: Vec<_> = new.iter().take(NEW_FILES_SHOWN).map(|edit| formatter.path(&edit.path)).collect();
    if new.len() > NEW_FILES_SHOWN {
        shown.push(format!("and {} more", new.len() - NEW_FILES_SHOWN));
    }
    if !shown.is_empty() {
        page.text(format!("Commit the new files with the rest: {}.", shown.join(", ")));
    }
}

fn about_target(page: &mut Page, outcome: &EditOutcome) {
    let Some(TargetResult { tokens, met }) = outcome.target else { return };
    let target = grouped(tokens);
    let after = grouped(outcome.after.totals.always_tokens);
    if met {
        page.text(Tone::Good.on(format!("That leaves {after} always-on tokens, within the target of {target}.")));
    } else {
        page.text(
            Tone::Warn.on(format!("That misses the target of {target}: the closest is {after} always-on tokens.")),
        );
    }
}

fn ways_to_get_further(page: &mut Page, outcome: &EditOutcome, args: &OptimizeArgs) {
    if outcome.has_more {
        page.text("These fixes make room for more: run it again once they are applied.");
    } else if !args.only.is_empty() || !(args.accept.is_empty() || args.yes) {
        page.text("With --target alone, it may get further.");
    } else if outcome.largest_left.is_empty() {
        page.text("ctxc found no large text with a place to go. `ctxc context --sections` shows what is sent.");
    }
    largest_left(page, &outcome.largest_left);
}

fn largest_left(page: &mut Page, texts: &[LargestLeft]) {
    if texts.is_empty() {
        return;
    }
    page.heading(2, "The largest texts left");
    page.text("Only you can tell whether these can wait. Each command shows its diff, and the orders that would leave the launch.");
    for text in texts {
        let size = format!("{} tokens, {}", grouped(text.tokens), counted(text.orders, "order"));
        page.item(StyledLine::from(&text.name).and(Tone::Faint.on(size)), []).code(&format!("    {}", text.command));
    }
    page.text("`ctxc context --sections` lists them all, and the plugin's /ctxc:optimize can judge them for you.");
}

/// Compares the totals, and also the cost per install where the project publishes a plugin and that changes.
pub fn totals(before: &Summary, after: &Summary, formatter: &Formatter) -> PageTable {
    let mut table = before_and_after(&before.totals, &after.totals, formatter);
    let old = before.own_plugin_tokens.unwrap_or_default();
    let new = after.own_plugin_tokens.unwrap_or_default();
    if old != new {
        row!(table, "Each install", grouped(old), grouped(new), change(delta(old, new), false));
    }
    table
}

pub fn conclude(page: &mut Page, before: &Summary, after: &Summary, applied: usize, undo: &str, formatter: &Formatter) {
    page.heading(2, "Before and after").table(totals(before, after, formatter));
    page.text(format!("Applied {}. `{undo}` takes the whole run back.", counted(applied, "fix")));
}
