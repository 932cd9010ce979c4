//! The pages of `ctxc move`.

use ctxc_proto::edit::ProposedFix;

use super::optimize::{new_files, totals};
use super::outcome::EditOutcome;
use super::{Formatter, fixes};
use crate::page::Page;

pub fn preview(fix: &ProposedFix, formatter: &Formatter) -> Page {
    let mut page = Page::default();
    page.heading(2, &fix.title);
    fixes::consequences(&mut page, fix, formatter);
    page
}

/// `undo` is the command that takes the move back.
pub fn conclusion(outcome: &EditOutcome, undo: &str, formatter: &Formatter) -> Page {
    let mut page = Page::default();
    page.heading(2, "Before and after").table(totals(&outcome.before, &outcome.after, formatter));
    if outcome.applied == 0 {
        page.text("This is a preview: nothing was changed.");
    } else {
        page.text(format!("Moved. `{undo}` takes it back."));
        new_files(&mut page, &outcome.fixes, formatter);
    }
    page
}
