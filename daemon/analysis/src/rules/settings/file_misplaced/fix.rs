//! What the file holds goes into the one that Claude Code reads, and the file goes unless it holds more.

use camino::Utf8Path;
use ctxc_project::claude::{hook_shape, settings_shape};
use ctxc_project::load::wiring::servers::SERVERS_KEY;
use ctxc_project::load::wiring::strays::{Holds, Stray};
use ctxc_syntax::json::edit::secrets::has_secret;
use ctxc_syntax::json::edit::strict::{Strict, strict};
use ctxc_syntax::json::edit::{Document, Part};
use serde_json::json;

use crate::fix::repair::{STARTS_HOOK, STARTS_SERVER};
use crate::fix::transfer;
use crate::rules::prelude::*;
use crate::rules::settings::ignore_patterns::{IS_STRICTER, deny_rule};

const MAY_BE_READ: &str = "Another program or a command-line flag may read the file where it is.";

static MOVE: FixKind = FixKind { name: "move-config", phase: Phase::Move, joined_title: None };

pub(super) fn moving(stray: &Stray) -> LazyFix {
    let stray = stray.clone();
    LazyFix::new(&MOVE, move |editor| {
        // Claude Code's own state is never edited.
        let (from, to) = (&stray.place.path, Some(stray.belongs_in).filter(|to| !to.starts_with('~'))?);
        let to = stray.base.join(to);
        if transfer::would_share(editor, from, &to) {
            return None;
        }
        let (edits, doubts) = match stray.holds {
            Holds::IgnorePatterns => of_patterns(editor, from, &to)?,
            _ => of_json(editor, from, &to, &stray.holds)?,
        };
        let title = format!("Move what {} holds to {}", editor.show(from), editor.show(&to));
        let fix = Fix::new(editor.show(from), title, edits).doubts(doubts);
        Some(fix.doubt(MAY_BE_READ))
    })
}

fn of_patterns(editor: &Editor, from: &Utf8Path, to: &Utf8Path) -> Option<([Edit; 2], Vec<String>)> {
    let text = editor.text(from)?;
    let lines = text.body().lines().map(str::trim).filter(|line| !line.is_empty());
    let (comments, patterns): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with('#'));
    let rules = format!("{:#}", json!(patterns.into_iter().map(deny_rule).collect::<Option<Vec<_>>>()?));
    let added = transfer::adding(editor, to, &["permissions", "deny"], Document::parse(&rules)?.root(), None)?;
    let lost = (!comments.is_empty()).then_some("JSON has no comments, so those of the file are deleted with it.");
    let doubts = [IS_STRICTER].into_iter().chain(lost).map(str::to_owned).collect();
    Some(([added, Edit::Delete { path: from.to_owned(), text }], doubts))
}

fn of_json(editor: &Editor, from: &Utf8Path, to: &Utf8Path, holds: &Holds) -> Option<([Edit; 2], Vec<String>)> {
    let file = editor.text(from).filter(|text| !has_secret(text.body()))?;
    let Strict { text, doubt: lost } = strict(file.body())?;
    let document = Document::parse(&text)?;
    let top = document.root();
    let (keys, value, doubt): (&[_], _, _) = match holds {
        Holds::Servers(_) => (&[SERVERS_KEY], top.get(SERVERS_KEY)?, STARTS_SERVER),
        Holds::Hooks(_) => (&["hooks"], top.get("hooks").unwrap_or(top), STARTS_HOOK),
        _ => (&[], top, "All of these settings take effect."),
    };
    // Where it counts, a bad value would void the whole file.
    let misfits = match holds {
        Holds::Servers(_) => Vec::new(),
        Holds::Hooks(_) => hook_shape::misfits(&json!({"hooks": value.value()})),
        _ => settings_shape::misfits(&top.value(), editor.loaded.claude),
    };
    if !value.is_object() || !misfits.is_empty() {
        return None;
    }
    let has_more = |(key, _): (&str, Part)| !keys.contains(&key) && key != "$schema";
    let is_wrapped = value.parent().is_some();
    let edits = if is_wrapped && top.members().any(has_more) {
        [transfer::adding(editor, to, keys, value, None)?, editor.splice(&Found::real_file(from), [value.removed()?])?]
    } else {
        let added = if editor.is_free(to) && (is_wrapped || keys.is_empty()) {
            Edit::Create { path: to.to_owned(), text: file.with_body(&text), source: Some(from.to_owned()) }
        } else {
            transfer::adding(editor, to, keys, value, Some(from))?
        };
        [added, Edit::Delete { path: from.to_owned(), text: file }]
    };
    Some((edits, [doubt.to_owned()].into_iter().chain(lost).collect()))
}
