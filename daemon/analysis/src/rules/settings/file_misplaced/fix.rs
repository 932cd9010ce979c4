//! What the file holds goes into the one that Claude Code reads, and the file goes unless it holds more.

use camino::Utf8Path;
use ctxc_project::claude::{hook_shape, settings_shape};
use ctxc_project::load::servers::SERVERS_KEY;
use ctxc_syntax::json::edit::JsonDocument;
use ctxc_syntax::json::edit::secrets::has_secret;
use ctxc_syntax::json::edit::strict::{Strict, strict};
use serde_json::json;

use crate::fix::repair::{STARTS_HOOK, STARTS_SERVER};
use crate::fix::transfer;
use crate::probes::strays::{Stray, StrayContent};
use crate::rules::prelude::*;
use crate::rules::settings::ignore_patterns::{IS_STRICTER, deny_rule};

const MAY_BE_READ: &str = "Another program or a command-line flag may read the file where it is.";

static MOVE: FixKind = FixKind { name: "move-config", phase: Phase::Move, joined_title: None };

struct ContentMove {
    edits: Vec<FileEdit>,
    doubts: Vec<String>,
}

pub(super) fn move_content(stray: &Stray) -> LazyFix {
    let stray = stray.clone();
    LazyFix::new(&MOVE, move |editor| {
        // Claude Code's own state is never edited.
        if stray.belongs_in.starts_with('~') {
            return None;
        }
        let from = &stray.place.path;
        let to = stray.base.join(stray.belongs_in);
        if transfer::would_share(editor, from, &to) {
            return None;
        }
        let ContentMove { edits, doubts } = match stray.content {
            StrayContent::IgnorePatterns => move_patterns(editor, from, &to)?,
            _ => move_json(editor, from, &to, &stray.content)?,
        };
        let title = format!("Move what {} holds to {}", editor.show(from), editor.show(&to));
        let fix = Fix::new(editor.show(from), title, edits).doubts(doubts);
        Some(fix.doubt(MAY_BE_READ))
    })
}

fn move_patterns(editor: &Editor, from: &Utf8Path, to: &Utf8Path) -> Option<ContentMove> {
    let text = editor.text(from)?;
    let lines = text.body().lines().map(str::trim).filter(|line| !line.is_empty());
    let (comments, patterns): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with('#'));
    let rules = format!("{:#}", json!(patterns.into_iter().map(deny_rule).collect::<Option<Vec<_>>>()?));
    let added = transfer::adding(editor, to, &["permissions", "deny"], JsonDocument::parse(&rules)?.root(), None)?;
    let mut doubts = vec![IS_STRICTER.to_owned()];
    if !comments.is_empty() {
        doubts.push("JSON has no comments, so those of the file are deleted with it.".to_owned());
    }
    Some(ContentMove { edits: vec![added, FileEdit::Delete { path: from.to_owned(), text }], doubts })
}

fn move_json(editor: &Editor, from: &Utf8Path, to: &Utf8Path, content: &StrayContent) -> Option<ContentMove> {
    let file = editor.text(from)?;
    if has_secret(file.body()) {
        return None;
    }
    let Strict { text, doubt: lost } = strict(file.body())?;
    let document = JsonDocument::parse(&text)?;
    let top = document.root();
    let (keys, value, doubt): (&[_], _, _) = match content {
        StrayContent::Servers(_) => (&[SERVERS_KEY], top.get(SERVERS_KEY)?, STARTS_SERVER),
        StrayContent::Hooks(_) => (&["hooks"], top.get("hooks").unwrap_or(top), STARTS_HOOK),
        _ => (&[], top, "All of these settings take effect."),
    };
    // Where it counts, a bad value would void the whole file.
    let bad_values = match content {
        StrayContent::Servers(_) => Vec::new(),
        StrayContent::Hooks(_) => hook_shape::bad_values(&value.node().wrapped_in("hooks")),
        _ => settings_shape::bad_values(top.node(), editor.loaded.claude),
    };
    if !value.is_object() || !bad_values.is_empty() {
        return None;
    }
    let has_more = top.members().any(|(key, _)| !keys.contains(&key) && key != "$schema");
    let is_wrapped = value.parent().is_some();
    let edits = if is_wrapped && has_more {
        vec![
            transfer::adding(editor, to, keys, value, None)?,
            editor.splice(&Found::real_file(from), [value.removed()?])?,
        ]
    } else {
        let added = if editor.is_free(to) && (is_wrapped || keys.is_empty()) {
            FileEdit::Create { path: to.to_owned(), text: file.with_body(&text), source: Some(from.to_owned()) }
        } else {
            transfer::adding(editor, to, keys, value, Some(from))?
        };
        vec![added, FileEdit::Delete { path: from.to_owned(), text: file }]
    };
    Some(ContentMove { edits, doubts: [doubt.to_owned()].into_iter().chain(lost).collect() })
}
