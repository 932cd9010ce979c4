//! What the model is told after an edit. It pays for each line.

use ctxc_common::text::grouped;
use ctxc_proto::report::{EditEffects, WordedFinding};

use super::{Formatter, elided};
use crate::page::printable;

const SHOWN: usize = 4;
const LINE_CHARACTERS: usize = 400;

/// Returns `None` when there is nothing to tell.
pub fn message(EditEffects { broke, crossed }: &EditEffects, formatter: &Formatter) -> Option<String> {
    let mut lines = Vec::new();
    if !broke.is_empty() {
        lines
            .push("ctxc: this edit broke something in Claude Code's setup, which Claude Code won't report.".to_owned());
    }
    for WordedFinding { location, message, fix, .. } in broke.iter().take(SHOWN) {
        let whole = printable(&format!("- {}: {message} {fix}", formatter.location(location)));
        lines.push(elided(&whole, LINE_CHARACTERS / 2, LINE_CHARACTERS / 2));
    }
    if broke.len() > SHOWN {
        lines.push(format!("- and {} more, which `ctxc report` lists.", broke.len() - SHOWN));
    }
    if let &Some((tokens, limit)) = crossed {
        lines.push(format!(
            "ctxc: this edit takes what is sent with every request to {} tokens, over the budget of {}. \
            Keep it short, or put what only some tasks need in a skill or a rule with `paths`.",
            grouped(tokens),
            grouped(limit)
        ));
    }
    if lines.is_empty() { None } else { Some(lines.join("\n")) }
}
