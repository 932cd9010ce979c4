use std::collections::{HashMap, HashSet};

use ctxc_common::secrets;
use ctxc_common::text::grouped;
use ctxc_proto::edit::{Edit, Fix};
use similar::TextDiff;

use super::Formatter;
use crate::page::terminal::inert;
use crate::page::{Line, Page, Span, Tone};

const CONTEXT_LINES: usize = 2;

/// A moved file is shown as one change rather than as a new file and a deleted one.
pub fn diff(edits: &[Edit], formatter: &Formatter) -> String {
    let removed: HashMap<_, _> =
        edits.iter().filter(|edit| edit.after.is_none()).map(|edit| (&edit.path, edit)).collect();
    let sources: HashSet<_> = edits.iter().filter_map(|edit| edit.source.as_ref()).collect();
    let is_moved = |edit: &Edit| edit.after.is_none() && sources.contains(&edit.path);
    let one = |edit: &Edit| {
        let old = edit.source.as_ref().and_then(|source| removed.get(source)).unwrap_or(&edit);
        let name = |edit: &Edit, text: &Option<String>| {
            if text.is_some() { inert(&formatter.path(&edit.path)) } else { "(no file)".to_owned() }
        };
        // Masked as whole files, since a hunk may hold only some lines of a private key.
        let before = secrets::masked(old.before.as_deref().unwrap_or_default());
        let after = secrets::masked(edit.after.as_deref().unwrap_or_default());
        let lines = TextDiff::from_lines(&*before, &*after);
        format!(
            "--- {}\n+++ {}\n{}",
            name(old, &old.before),
            name(edit, &edit.after),
            lines.unified_diff().context_radius(CONTEXT_LINES)
        )
    };
    edits.iter().filter(|edit| !is_moved(edit)).map(one).collect()
}

pub fn effect(fix: &Fix) -> Span {
    match (fix.saves_tokens, fix.saves_ondemand_tokens) {
        _ if fix.saves_recorded_tokens > 0 && fix.saves_per_request() > 0 => {
            Tone::Good.on(format!("saves {} tokens of each request", grouped(fix.saves_per_request().unsigned_abs())))
        }
        (saved @ 1.., _) => Tone::Good.on(format!("saves {} always-on tokens", grouped(saved.unsigned_abs()))),
        (0, saved @ 1..) => Tone::Good.on(format!("saves {} tokens per use", grouped(saved.unsigned_abs()))),
        (0, _) => Tone::Faint.on("no change in always-on tokens"),
        (added, _) => Tone::Faint.on(format!("adds {} always-on tokens", grouped(added.unsigned_abs()))),
    }
}

pub fn fix(page: &mut Page, fix: &Fix, formatter: &Formatter) {
    page.heading(3, Line::from(&fix.title).and(Tone::Faint.on(format!("[{}]", fix.rule))))
        .diff(&diff(&fix.edits, formatter))
        .text(effect(fix));
    if let Some(caution) = &fix.caution {
        page.text(Tone::Warn.on(caution)).text(id(fix));
    }
}

/// As a shell takes it.
pub fn id(fix: &Fix) -> Span {
    let quoted = shlex::try_quote(&fix.id).map_or_else(|_| fix.id.clone(), Into::into);
    Tone::Faint.on(format!("--accept {quoted}"))
}
