//! `ctxc undo`.

use anyhow::{Result, ensure};
use serde_json::json;

use super::ProjectLink;
use crate::apply::undo::{Undo, UndoAction, UndoEntry, UndoScope};
use crate::cli::UndoArgs;
use crate::console;
use crate::page::{Page, PageTable, Tone, row};
use crate::render::counted;

pub fn undo(args: &UndoArgs) -> Result<()> {
    let project = ProjectLink::new(&args.query)?;
    let formatter = project.formatter();
    let json = args.query.json;
    let scope = if args.query.path.is_some() { UndoScope::Project } else { UndoScope::ProjectAndBelow };
    let Some(undo) = Undo::latest(&project.link.places, &project.query.launch.dir, scope)? else {
        return if json {
            console::print_json(&json!({ "undone": false, "files": [] }))
        } else {
            console::say("There is nothing to undo here.")
        };
    };
    let entries = undo.entries();
    let listed: Vec<_> = entries.iter().filter(|entry| entry.action != UndoAction::Nothing).collect();
    let conflicts = listed.iter().filter(|entry| entry.action == UndoAction::Conflict);
    let changed: Vec<_> = conflicts.map(|entry| formatter.path(entry.path())).collect();
    ensure!(
        changed.is_empty() || args.skip_changed,
        "nothing was undone, because of later edits to {}; --skip-changed restores the other files",
        changed.join(", ")
    );

    if json {
        if args.yes {
            undo.carry_out(&entries)?;
        }
        let files: Vec<_> =
            listed.iter().map(|entry| json!({ "path": entry.path(), "action": label(entry.action) })).collect();
        return console::print_json(&json!({ "undone": args.yes, "files": files }));
    }
    console::show(&preview(&undo, &listed, &project))?;
    if !console::confirm("Take them back?", args.yes)? {
        return Ok(());
    }
    let about_skipped = match undo.carry_out(&entries)? {
        Some(kept) => format!(" The old text of the skipped ones is in {}.", kept.display()),
        None => String::new(),
    };
    let put_back = listed.iter().filter(|entry| matches!(entry.action, UndoAction::Restore | UndoAction::Remove));
    console::say(format!("Put {} back as before.{about_skipped}", counted(put_back.count(), "file")))
}

fn label(action: UndoAction) -> &'static str {
    match action {
        UndoAction::Remove => "remove",
        UndoAction::Conflict | UndoAction::Spare => "skip",
        UndoAction::Restore | UndoAction::Nothing => "restore",
    }
}

fn preview(undo: &Undo, entries: &[&UndoEntry], project: &ProjectLink) -> Page {
    let formatter = project.formatter();
    let mut table = PageTable::new("lll");
    for entry in entries {
        let why = match entry.action {
            UndoAction::Conflict => "edited since",
            UndoAction::Spare => "may hold the only copy of moved text",
            _ => "",
        };
        row!(table, label(entry.action), Tone::Accent.on(formatter.path(entry.path())), Tone::Faint.on(why));
    }
    let mut page = Page::default();
    let made_by = format!("The last edits here were made by `ctxc {}`", undo.command());
    if undo.project() == project.query.launch.dir {
        page.text(format!("{made_by}."));
    } else if undo.project().starts_with(&project.query.launch.dir) {
        page.text(format!("{made_by}, in {}.", formatter.path(undo.project())));
    } else {
        page.text(format!("{made_by}."));
        page.text(format!("The project was then at {}.", formatter.full_path(undo.project())));
    }
    page.table(table);
    page
}
