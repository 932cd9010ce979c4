use anyhow::{Result, ensure};
use serde_json::json;

use super::ProjectLink;
use crate::cli::UndoArgs;
use crate::console;
use crate::edit::undo::{Action, Reach, Undo};
use crate::page::{Page, Table, Tone, row};
use crate::render::counted;

pub fn undo(args: &UndoArgs) -> Result<()> {
    let project = ProjectLink::new(&args.query)?;
    let (formatter, json) = (project.formatter(), args.query.json);
    let reach = if args.query.path.is_some() { Reach::Project } else { Reach::ProjectAndBelow };
    let Some(undo) = Undo::latest(&project.link.places, &project.query.launch.dir, reach)? else {
        return if json {
            console::print_json(&json!({ "undone": false, "files": [] }))
        } else {
            console::say("There is nothing to undo here.")
        };
    };
    let entries = undo.entries();
    let actions: Vec<_> = entries
        .iter()
        .filter(|entry| entry.action != Action::Nothing)
        .map(|entry| (entry.path(), entry.action))
        .collect();
    let label = |action| match action {
        Action::Remove => "remove",
        Action::Conflict | Action::Spare => "skip",
        Action::Restore | Action::Nothing => "restore",
    };
    let changed: Vec<_> = actions
        .iter()
        .filter(|(_, action)| *action == Action::Conflict)
        .map(|(path, _)| formatter.path(path))
        .collect();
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
            actions.iter().map(|(path, action)| json!({ "path": path, "action": label(*action) })).collect();
        return console::print_json(&json!({ "undone": args.yes, "files": files }));
    }
    let mut table = Table::new("lll");
    for (path, action) in &actions {
        let why = match action {
            Action::Conflict => "edited since",
            Action::Spare => "may hold the only copy of moved text",
            _ => "",
        };
        row!(table, label(*action), Tone::Accent.on(formatter.path(path)), Tone::Faint.on(why));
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
    console::show(page.table(table))?;
    if console::confirm("Take them back?", args.yes)? {
        let kept = undo
            .carry_out(&entries)?
            .map(|kept| format!(" The old text of the skipped ones is in {}.", kept.display()));
        let put_back = actions.iter().filter(|(_, action)| matches!(action, Action::Restore | Action::Remove));
        console::say(format!("Put {} back as before.{}", counted(put_back.count(), "file"), kept.unwrap_or_default()))?;
    }
    Ok(())
}
