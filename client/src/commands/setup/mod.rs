//! `ctxc setup claude`: the status line and the hook in the user's settings.

mod hook;
mod program;
mod settings;
mod shell_words;
mod status_line;

use anyhow::{Context, Result};
use ctxc_common::project;
use ctxc_proto::edit::Edit;
use ctxc_proto::health::Diagnosis;
use ctxc_proto::language::Language;
use ctxc_proto::places::Places;
use ctxc_proto::report::Outcome;
use ctxc_proto::request::Launch;

use self::settings::SettingsTree;
use crate::apply::{self, EditRun, disk};
use crate::cli::SetupArgs;
use crate::page::Page;
use crate::render::{self, Formatter};
use crate::{console, launch};

const SETTINGS: &str = "settings.json";
const SHOW_BOTH: &str = "To see both, copy its `statusLine` to .claude/settings.local.json, with the command `ctxc statusline --after 'ITS COMMAND'`.";

pub fn claude(args: &SetupArgs) -> Result<()> {
    let config = project::user_dir(&launch::environment()).context("there is no home folder")?;
    let path = config.join(SETTINGS);
    let before = if path.exists() { Some(apply::read_text(&path)?) } else { None };
    match edited(before.as_deref().unwrap_or_default(), args).with_context(|| format!("{path} was left alone"))? {
        Some(after) => {
            let edits = [Edit::write(&path, before, after)];
            console::show(
                Page::default().diff(&render::fixes::diff(&edits, &Formatter::new(Language::En, "".into()))),
            )?;
            if console::confirm("Make this change?", args.yes)? {
                EditRun::new(&Places::from_env()?, &disk::resolved(&config), "setup claude").apply(&edits)?;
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
    if !args.remove
        && let Ok(here) = launch::locate(None)
        && let Some(problem) = hidden_line(&here.launch)
    {
        console::say(format!("{problem}. {SHOW_BOTH}"))?;
    }
    Ok(())
}

/// Returns the new text of the settings, or `None` if they are already as wanted.
fn edited(text: &str, args: &SetupArgs) -> Result<Option<String>> {
    let mut is_changed = false;
    let settings;
    if args.remove {
        settings = SettingsTree::parse(text)?;
        if !args.hook {
            is_changed |= status_line::remove(&settings)?;
        }
        is_changed |= hook::remove(&settings)?;
    } else {
        let program = program::lasting_path()?.replace(std::path::MAIN_SEPARATOR, "/");
        settings = SettingsTree::parse(text)?;
        is_changed |= status_line::add(&settings, &program)?;
        if args.hook {
            is_changed |= hook::add(&settings, &program)?;
        }
    }
    Ok(if is_changed { Some(settings.to_string()) } else { None })
}

/// Describes the problem if a status line of the project hides the user's.
fn hidden_line(Launch { dir, env }: &Launch) -> Option<String> {
    let file = status_line::hidden_by(dir)?;
    let users_file = project::user_dir(env).map(|config| disk::resolved(&config.join(SETTINGS)));
    if Some(disk::resolved(&file)) == users_file {
        return None;
    }
    Some(format!("{file} has a status line of its own, which hides ctxc's in this project"))
}

fn users_settings(launch: &Launch) -> Option<SettingsTree> {
    SettingsTree::read(&project::user_dir(&launch.env)?.join(SETTINGS))
}

pub fn is_worth_suggesting(launch: &Launch) -> bool {
    !users_settings(launch).as_ref().is_some_and(status_line::is_in) && program::lasting_path().is_ok()
}

/// Returns what `ctxc doctor` says about the status line and the hook.
pub fn examine(launch: &Launch) -> Vec<Diagnosis> {
    let users = users_settings(launch);
    let line = match hidden_line(launch) {
        Some(problem) => Diagnosis::new("status line", Outcome::Warn, problem).remedy(SHOW_BOTH),
        None if users.as_ref().is_some_and(status_line::is_in) => {
            Diagnosis::new("status line", Outcome::Pass, "in your settings")
        }
        None => Diagnosis::new("status line", Outcome::Na, "not in your settings").remedy("Run `ctxc setup claude`."),
    };
    let hook = if users.as_ref().is_some_and(hook::is_in) {
        Diagnosis::new("hook", Outcome::Pass, "in your settings")
    } else {
        Diagnosis::new("hook", Outcome::Na, "not in your settings")
            .remedy("Run `ctxc setup claude --hook`, unless you have ctxc's plugin.")
    };
    vec![line, hook]
}
