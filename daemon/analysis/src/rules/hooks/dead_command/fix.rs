//! A command is written so that it reaches a script which is there. A missing one is anybody's guess.

use ctxc_syntax::json::edit::secrets::has_secret;
use ctxc_syntax::json::edit::{JsonCursor, NewJson};

use crate::fix::repair::{Repair, STARTS_HOOK, STARTS_SERVER, Spot};
use crate::probes::dead_commands::{CommandCaller, DeadCommand, ScriptObstacle};
use crate::rules::prelude::*;

const OWN_FOLDER: &str = "${CLAUDE_PLUGIN_ROOT}";

pub(super) static COMMAND: FixKind = FixKind { name: "command", phase: Phase::Spelling, joined_title: None };
static LINE_ENDS: FixKind = FixKind { name: "line-ends", phase: Phase::Spelling, joined_title: None };

pub(super) fn convert_line_ends(dead: &DeadCommand) -> Option<LazyFix> {
    if !matches!(dead.obstacle, ScriptObstacle::Crlf) {
        return None;
    }
    let file = Found::real_file(dead.file.as_ref()?);
    let doubt = doubt(&dead.caller);
    Some(LazyFix::new(&LINE_ENDS, move |editor| {
        let edit = editor.rewrite(&file, |text| {
            if has_secret(text) { None } else { Some(pattern!(r"(?m)\r+$").replace_all(text, "").into_owned()) }
        })?;
        let shown = editor.show(&file.path);
        Some(Fix::new(&shown, format!("Save {shown} with LF line ends"), [edit]).doubt(doubt))
    }))
}

pub(super) fn rewrite_command(spot: Spot, dead: &DeadCommand) -> Option<Repair> {
    let DeadCommand { script, file, is_shell_line, .. } = dead;
    let repair = match &dead.obstacle {
        ScriptObstacle::Missing | ScriptObstacle::Crlf | ScriptObstacle::OddSpace(_) => return None,
        ScriptObstacle::HasArguments => Repair::new("Put the command's arguments under `args`", split(spot.json?)?),
        ScriptObstacle::NotExecutable => {
            let interpreter = interpreter(&(spot.read)(file.as_ref()?)?.whole)?;
            let title = format!("Run {script} with `{}`", interpreter.join(" "));
            Repair::new(title, run_with(spot, dead, &interpreter)?)
        }
        ScriptObstacle::Unexpanded { variable, instead } => {
            file.as_ref()?;
            let splices = in_each_word(spot, |word| replaced(word, variable, instead))?;
            Repair::respelling(variable, instead, splices)
        }
        ScriptObstacle::InOwnFolder(path) => {
            let splices = in_each_word(spot, |word| from_own_folder(word, path, *is_shell_line))?;
            Repair::respelling(path, &format!("{OWN_FOLDER}/{path}"), splices)
        }
    };
    Some(repair.doubt(doubt(&dead.caller)))
}

fn doubt(caller: &CommandCaller) -> &'static str {
    match caller {
        CommandCaller::Hook { .. } => STARTS_HOOK,
        CommandCaller::Server { .. } => STARTS_SERVER,
        CommandCaller::StatusLine => "The status line's command starts to run.",
    }
}

/// Returns the words that a script's first line would have it run with.
/// Unlike a mode, they survive a checkout on Windows.
fn interpreter(script: &str) -> Option<Vec<String>> {
    let line = pattern!(r"\A#! ?(?:/usr/bin/env +(?:-S +)?)?([\w/.][\w/. -]*)(?:\r?\n|\z)").captures(script)?;
    Some(line[1].split_whitespace().map(str::to_owned).collect())
}

fn run_with(spot: Spot, dead: &DeadCommand, interpreter: &[String]) -> Option<Vec<Splice>> {
    let command = spot.string()?;
    let name = dead.script.rsplit('/').next()?;
    if dead.is_shell_line {
        let first = pattern!(r#"^(?:"[^"]*"|'[^']*'|[^\s"';&|=])+"#).find(&command)?.as_str();
        if !first.trim_end_matches(['"', '\'']).ends_with(name) {
            return None;
        }
        return Some(vec![spot.rewritten(&format!("{} {command}", interpreter.join(" ")))?]);
    }
    if !command.ends_with(name) {
        return None;
    }
    let words: Vec<_> = interpreter.iter().chain([&command]).map(String::as_str).collect();
    with_words(spot.json?, &words)
}

/// Splits only plain words and whole quoted ones. Anything else would take a shell.
fn split(command: JsonCursor) -> Option<Vec<Splice>> {
    let line = command.as_str()?;
    if !pattern!(r#"^(?:(?:"[^"\\`]*"|'[^']*'|[^\s"'\\`|&;<>()*~]+)(?: +|$))+$"#).is_match(line) {
        return None;
    }
    let words = pattern!(r#""([^"]*)"|'([^']*)'|(\S+)"#).captures_iter(line);
    with_words(command, &words.map(|word| word.extract::<1>().1[0]).collect::<Vec<_>>())
}

/// The first word becomes the command, and the others go before any arguments that it has.
fn with_words(command: JsonCursor, words: &[&str]) -> Option<Vec<Splice>> {
    let (program, arguments) = words.split_first()?;
    let arguments = arguments.iter().copied().map(NewJson::from);
    let listed = match command.parent()?.get("args") {
        Some(old) => old.replaced_by(NewJson::list(arguments.chain(old.items().map(NewJson::from)))),
        None => command.followed_by([NewJson::member("args", NewJson::list(arguments))]),
    };
    Some(vec![command.replaced_by(*program), listed])
}

/// Applies `change` to the command and to each argument. Returns `None` if `change` changes none.
fn in_each_word(spot: Spot, change: impl Fn(&str) -> Option<String>) -> Option<Vec<Splice>> {
    let arguments = spot.json.and_then(|command| command.parent()?.get("args")).into_iter().flat_map(JsonCursor::items);
    let mut splices = Vec::from_iter(change(&spot.string()?).and_then(|command| spot.rewritten(&command)));
    for word in arguments {
        if let Some(new) = word.as_str().and_then(&change) {
            splices.push(word.replaced_by(&*new));
        }
    }
    if splices.is_empty() { None } else { Some(splices) }
}

/// Replaces the variable only where a path starts with it, since `$HOME` also starts `$HOMEBREW`.
fn replaced(word: &str, variable: &str, instead: &str) -> Option<String> {
    let mut new = word.to_owned();
    for next in ["/", "\"/"] {
        new = new.replace(&[variable, next].concat(), &[instead, next].concat());
    }
    if new == word { None } else { Some(new) }
}

fn from_own_folder(word: &str, path: &str, is_shell_line: bool) -> Option<String> {
    if !is_shell_line {
        return if word.trim_start_matches("./") == path { Some(format!("{OWN_FOLDER}/{path}")) } else { None };
    }
    if word.contains('\'') {
        return None;
    }
    // The folder's path can have spaces, so it is quoted.
    let from_folder = format!("\"{OWN_FOLDER}\"/{path}");
    let mut parts: Vec<_> = word.split(' ').collect();
    for part in &mut parts {
        if part.trim_matches('"').trim_start_matches("./") == path && part.starts_with('"') == part.ends_with('"') {
            *part = &from_folder;
        }
    }
    let new = parts.join(" ");
    if new == word { None } else { Some(new) }
}
