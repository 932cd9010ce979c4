//! `ctxc setup claude`: the status line and the hook in the user's settings.

mod hook;
mod settings;
mod status_line;

use anyhow::{Context, Result};
use ctxc_common::project;
use ctxc_proto::edit::Edit;
use ctxc_proto::health::Diagnosis;
use ctxc_proto::language::Language;
use ctxc_proto::places::Places;
use ctxc_proto::report::Outcome;
use ctxc_proto::request::Launch;
use serde_json::Value;

use crate::cli::SetupArgs;
use crate::edit::{self, Run, disk};
use crate::page::Page;
use crate::render::{self, Formatter};
use crate::{console, launch, program};

const SETTINGS: &str = "settings.json";
const SHOW_BOTH: &str = "To see both, copy its `statusLine` to .claude/settings.local.json, with the command `ctxc statusline --after 'ITS COMMAND'`.";

pub fn claude(args: &SetupArgs) -> Result<()> {
    let config = project::user_dir(&launch::environment()).context("there is no home folder")?;
    let path = config.join(SETTINGS);
    let before = if path.exists() { Some(edit::read_text(&path)?) } else { None };
    match edited(before.as_deref().unwrap_or_default(), args).with_context(|| format!("{path} was left alone"))? {
        Some(after) => {
            let edits = [Edit::write(&path, before, after)];
            console::show(
                Page::default().diff(&render::fixes::diff(&edits, &Formatter::new(Language::En, "".into()))),
            )?;
            if console::confirm("Make this change?", args.yes)? {
                Run::new(&Places::from_env()?, &disk::resolved(&config), "setup claude").apply(&edits)?;
                console::say(if args.remove {
                    "Done."
                } else {
                    "Done. `ctxc setup claude --remove` takes it out again."
                })?;
            }
        }
        None => console::say(match (args.remove, args.hook) {
            (true, true) => "ctxc is not among the hooks.",
            (true, false) => "ctxc is not in the status line.",
            (false, true) => "ctxc is already in the status line and among the hooks.",
            (false, false) => "ctxc is already in the status line.",
        })?,
    }
    let hidden = launch::locate(None).ok().filter(|_| !args.remove).and_then(|here| hidden_line(&here.launch));
    hidden.map_or(Ok(()), |problem| console::say(format!("{problem}. {SHOW_BOTH}")))
}

fn edited(settings: &str, &SetupArgs { hook, remove, .. }: &SetupArgs) -> Result<Option<String>> {
    let program = if remove { None } else { Some(program::lasting_path()?.replace(std::path::MAIN_SEPARATOR, "/")) };
    let program = program.as_deref();
    let with_line = if hook && remove { None } else { status_line::edited(settings, program)? };
    let with_hook =
        if hook || remove { hook::edited(with_line.as_deref().unwrap_or(settings), program)? } else { None };
    Ok(with_hook.or(with_line))
}

fn hidden_line(Launch { dir, env }: &Launch) -> Option<String> {
    let users = project::user_dir(env).map(|config| disk::resolved(&config.join(SETTINGS)));
    let file = status_line::hidden_by(dir).filter(|file| Some(disk::resolved(file)) != users)?;
    Some(format!("{file} has a status line of its own, which hides ctxc's in this project"))
}

fn users_settings(launch: &Launch) -> Value {
    project::user_dir(&launch.env).and_then(|config| settings::read(&config.join(SETTINGS))).unwrap_or_default()
}

pub fn is_worth_suggesting(launch: &Launch) -> bool {
    !status_line::is_in(&users_settings(launch)) && program::lasting_path().is_ok()
}

/// For `ctxc doctor`.
pub fn examine(launch: &Launch) -> [Diagnosis; 2] {
    let users = users_settings(launch);
    let line = match hidden_line(launch) {
        Some(problem) => Diagnosis::new("status line", Outcome::Warn, problem).remedy(SHOW_BOTH),
        None if status_line::is_in(&users) => Diagnosis::new("status line", Outcome::Pass, "in your settings"),
        None => Diagnosis::new("status line", Outcome::Na, "not in your settings").remedy("Run `ctxc setup claude`."),
    };
    let hook = if hook::is_in(&users) {
        Diagnosis::new("hook", Outcome::Pass, "in your settings")
    } else {
        Diagnosis::new("hook", Outcome::Na, "not in your settings")
            .remedy("Run `ctxc setup claude --hook`, unless you have ctxc's plugin.")
    };
    [line, hook]
}
