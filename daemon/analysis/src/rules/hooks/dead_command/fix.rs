//! A command is written so that it reaches a script which is there. A missing one is anybody's guess.

use ctxc_project::load::wiring::commands::{DeadCommand, Obstacle, User};
use ctxc_syntax::json::edit::secrets::has_secret;
use ctxc_syntax::json::edit::{New, Part};

use crate::fix::repair::{Repair, STARTS_HOOK, STARTS_SERVER, Spot};
use crate::rules::prelude::*;

const OWN_FOLDER: &str = "${CLAUDE_PLUGIN_ROOT}";

pub(super) static COMMAND: FixKind = FixKind { name: "command", phase: Phase::Spelling, joined_title: None };
static LINE_ENDS: FixKind = FixKind { name: "line-ends", phase: Phase::Spelling, joined_title: None };

pub(super) fn of_line_ends(dead: &DeadCommand) -> Option<LazyFix> {
    let file = Found::real_file(dead.file.as_ref().filter(|_| matches!(dead.obstacle, Obstacle::Crlf))?);
    let doubt = doubt(&dead.user);
    Some(LazyFix::new(&LINE_ENDS, move |editor| {
        let edit = editor.rewrite(&file, |text| {
            (!has_secret(text)).then(|| pattern!(r"(?m)\r+$").replace_all(text, "").into_owned())
        })?;
        let shown = editor.show(&file.path);
        Some(Fix::new(&shown, format!("Save {shown} with LF line ends"), [edit]).doubt(doubt))
    }))
}

pub(super) fn of_command(spot: Spot, dead: &DeadCommand) -> Option<Repair> {
    let DeadCommand { script, file, is_shell_line, .. } = dead;
    let repair = match &dead.obstacle {
        Obstacle::Missing | Obstacle::Crlf | Obstacle::OddSpace(_) => return None,
        Obstacle::HasArguments => Repair::new("Put the command's arguments under `args`", split(spot.json?)?),
        Obstacle::NotExecutable => {
            let interpreter = interpreter(&(spot.read)(file.as_ref()?)?.whole)?;
            let title = format!("Run {script} with `{}`", interpreter.join(" "));
            Repair::new(title, run_with(spot, dead, &interpreter)?)
        }
        Obstacle::Unexpanded { variable, instead } => {
            file.as_ref()?;
            let splices = in_each_word(spot, |word| replaced(word, variable, instead))?;
            Repair::respelling(variable, instead, splices)
        }
        Obstacle::InOwnFolder(path) => {
            let splices = in_each_word(spot, |word| from_own_folder(word, path, *is_shell_line))?;
            Repair::respelling(path, &format!("{OWN_FOLDER}/{path}"), splices)
        }
    };
    Some(repair.doubt(doubt(&dead.user)))
}

fn doubt(user: &User) -> &'static str {
    match user {
        User::Hook(_) => STARTS_HOOK,
        User::Server(_) => STARTS_SERVER,
        User::StatusLine => "The status line's command starts to run.",
    }
}

/// The words that its first line would have it run with. Unlike a mode, they survive a checkout on Windows.
fn interpreter(script: &str) -> Option<Vec<String>> {
    let line = pattern!(r"\A#! ?(?:/usr/bin/env +(?:-S +)?)?([\w/.][\w/. -]*)(?:\r?\n|\z)").captures(script)?;
    Some(line[1].split_whitespace().map(str::to_owned).collect())
}

fn run_with(spot: Spot, dead: &DeadCommand, interpreter: &[String]) -> Option<Vec<Splice>> {
    let (command, name) = (spot.string()?, dead.script.rsplit('/').next()?);
    if dead.is_shell_line {
        let first = pattern!(r#"^(?:"[^"]*"|'[^']*'|[^\s"';&|=])+"#).find(&command)?.as_str();
        let splice = spot.rewritten(&format!("{} {command}", interpreter.join(" ")))?;
        return first.trim_end_matches(['"', '\'']).ends_with(name).then(|| vec![splice]);
    }
    let words: Vec<_> = interpreter.iter().chain([&command]).map(String::as_str).collect();
    with_words(spot.json.filter(|_| command.ends_with(name))?, &words)
}

/// Only plain words and whole quoted ones. Anything else would take a shell.
fn split(command: Part) -> Option<Vec<Splice>> {
    let line = command.as_str()?;
    if !pattern!(r#"^(?:(?:"[^"\\`]*"|'[^']*'|[^\s"'\\`|&;<>()*~]+)(?: +|$))+$"#).is_match(line) {
        return None;
    }
    let words = pattern!(r#""([^"]*)"|'([^']*)'|(\S+)"#).captures_iter(line);
    with_words(command, &words.map(|word| word.extract::<1>().1[0]).collect::<Vec<_>>())
}

/// The first becomes the command, and the others go before any arguments that it has.
fn with_words(command: Part, words: &[&str]) -> Option<Vec<Splice>> {
    let (program, arguments) = words.split_first()?;
    let arguments = arguments.iter().copied().map(New::from);
    let listed = match command.parent()?.get("args") {
        Some(old) => old.replaced_by(New::list(arguments.chain(old.items().map(New::from)))),
        None => command.followed_by([New::member("args", New::list(arguments))]),
    };
    Some(vec![command.replaced_by(*program), listed])
}

/// The command and its arguments. `None` if `change` changes none.
fn in_each_word(spot: Spot, change: impl Fn(&str) -> Option<String>) -> Option<Vec<Splice>> {
    let arguments = spot.json.and_then(|command| command.parent()?.get("args")).into_iter().flat_map(Part::items);
    let of_arguments = arguments.filter_map(|word| Some(word.replaced_by(&*change(word.as_str()?)?)));
    let of_command = change(&spot.string()?).and_then(|command| spot.rewritten(&command));
    Some(of_command.into_iter().chain(of_arguments).collect()).filter(|all: &Vec<_>| !all.is_empty())
}

/// Only where a path starts with it, since `$HOME` also starts `$HOMEBREW`.
fn replaced(word: &str, variable: &str, instead: &str) -> Option<String> {
    let new = ["/", "\"/"]
        .iter()
        .fold(word.to_owned(), |word, next| word.replace(&[variable, next].concat(), &[instead, next].concat()));
    (new != word).then_some(new)
}

fn from_own_folder(word: &str, path: &str, is_shell_line: bool) -> Option<String> {
    if !is_shell_line {
        return (word.trim_start_matches("./") == path).then(|| format!("{OWN_FOLDER}/{path}"));
    }
    // The folder's path can have spaces.
    let from_folder = |part: &str| match part.trim_matches('"').trim_start_matches("./") {
        bare if bare == path && part.starts_with('"') == part.ends_with('"') => format!("\"{OWN_FOLDER}\"/{path}"),
        _ => part.to_owned(),
    };
    let new = word.split(' ').map(from_folder).collect::<Vec<_>>().join(" ");
    (new != word && !word.contains('\'')).then_some(new)
}
