use anyhow::{Result, ensure};
use serde_json::json;

use super::Inquiry;
use crate::cli::UndoArgs;
use crate::console;
use crate::edit::undo::{Action, Undo};
use crate::page::{Page, Table, Tone, row};
use crate::render::counted;

pub fn undo(args: &UndoArgs) -> Result<()> {
    let inquiry = Inquiry::new(&args.query)?;
    let (voice, json) = (inquiry.voice(), args.query.json);
    let Some(undo) = Undo::latest(&inquiry.link.places, &inquiry.query.launch.dir)? else {
        return if json {
            console::print_json(&json!({ "undone": false, "files": [] }))
        } else {
            console::say("There is nothing to undo here.")
        };
    };
    let mut actions = undo.actions();
    actions.retain(|(_, action)| *action != Action::Keep);
    let label = |action| match action {
        Action::Remove => "remove",
        Action::Conflict => "skip",
        _ => "restore",
    };
    let changed: Vec<_> =
        actions.iter().filter(|(_, action)| *action == Action::Conflict).map(|(path, _)| voice.path(path)).collect();
    ensure!(
        changed.is_empty() || args.skip_changed,
        "nothing was undone, because of later edits to {}; --skip-changed restores the other files",
        changed.join(", ")
    );

    if json {
        args.yes.then(|| undo.carry_out()).transpose()?;
        let files: Vec<_> =
            actions.iter().map(|(path, action)| json!({ "path": path, "action": label(*action) })).collect();
        return console::print_json(&json!({ "undone": args.yes, "files": files }));
    }
    let mut table = Table::new("ll");
    for (path, action) in &actions {
        row!(table, label(*action), Tone::Accent.on(voice.path(path)));
    }
    console::show(
        Page::default().text(format!("The last edits here were made by `ctxc {}`.", undo.command())).table(table),
    )?;
    if console::confirm("Take them back?", args.yes)? {
        let kept = undo.carry_out()?.map(|kept| format!(" The old text of the skipped ones is in {}.", kept.display()));
        console::say(format!(
            "Put {} back as before.{}",
            counted(actions.len() - changed.len(), "file"),
            kept.unwrap_or_default()
        ))?;
    }
    Ok(())
}
