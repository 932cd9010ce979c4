//! `ctxc setup claude`: the status line in the user's settings.

use anyhow::{Context, Result, anyhow};
use ctxc_proto::edit::Edit;
use ctxc_proto::i18n::Language;
use ctxc_proto::places::Places;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use jsonc_parser::{ParseOptions, json};
use serde_json::{Map, Value};

use crate::edit::{self, Run, disk};
use crate::page::Page;
use crate::render::{self, Voice};
use crate::{console, launch};

const KEY: &str = "statusLine";
/// Claude Code doesn't refresh the line when a file is edited.
const REFRESH_SECONDS: u32 = 5;

pub fn claude(remove: bool, yes: bool) -> Result<()> {
    let env = launch::environment();
    let config = env.config_dir.or(env.home.map(|home| home.join(".claude"))).context("there is no home folder")?;
    let path = config.join("settings.json");
    let before = path.exists().then(|| edit::read_text(&path)).transpose()?;
    let program = std::env::current_exe()?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let after = edited(before.as_deref().unwrap_or_default(), (!remove).then_some(&program))
        .with_context(|| format!("{path} was left alone"))?;
    let Some(after) = after else {
        return console::say(if remove {
            "ctxc is not in the status line."
        } else {
            "ctxc is already in the status line."
        });
    };
    let edits = [Edit::write(&path, before, after)];
    console::show(Page::default().diff(render::fixes::diff(&edits, &Voice::new(Language::En, "".into()))))?;
    if console::confirm("Make this change?", yes)? {
        Run::new(&Places::from_env()?, &disk::resolved(&config), "setup claude").apply(&edits)?;
        console::say(if remove { "Done." } else { "Done. `ctxc setup claude --remove` takes it out again." })?;
    }
    Ok(())
}

/// `Some` when the command is ctxc's, with the command that it was added to, if any.
fn parse_ours(command: &str) -> Option<Option<String>> {
    let words = shlex::split(command)?;
    let is_ours = camino::Utf8Path::new(words.first()?).file_stem() == Some("ctxc") && words.get(1)? == "statusline";
    is_ours.then(|| words.iter().skip_while(|word| *word != "--after").nth(1).cloned())
}

/// With `program` added to the status line, or with none, taken out. `None` when it is so already.
fn edited(settings: &str, program: Option<&str>) -> Result<Option<String>> {
    let text = settings.trim_start_matches('\u{feff}');
    let bom = &settings[..settings.len() - text.len()];
    let text = if text.trim().is_empty() { "{}\n" } else { text };
    let values: Map<String, Value> =
        serde_json::from_str(text).context("it is not strict JSON, so Claude Code ignores it too")?;
    let current =
        values.get(KEY).and_then(|line| line["command"].as_str()).filter(|command| !command.trim().is_empty());

    let root = CstRootNode::parse(text, &ParseOptions::default()).map_err(|error| anyhow!("{error}"))?;
    let object = root.object_value_or_set();
    let set_command =
        |command: String| object.object_value_or_set(KEY).get("command").map(|entry| entry.set_value(command.into()));
    match (program, current.map(|command| (command, parse_ours(command)))) {
        (Some(_), Some((_, Some(_)))) | (None, None | Some((_, None))) => return Ok(None),
        (Some(program), Some((other, None))) => {
            _ = set_command(shlex::try_join([program, "statusline", "--after", other])?)
        }
        (None, Some((_, Some(Some(other))))) => _ = set_command(other),
        (None, Some((_, Some(None)))) => _ = object.get(KEY).map(|entry| entry.remove()),
        (Some(program), None) => {
            let command = shlex::try_join([program, "statusline"])?;
            let line: CstInputValue =
                json!({ "type": "command", "command": command, "refreshInterval": REFRESH_SECONDS });
            match object.get(KEY) {
                Some(entry) => entry.set_value(line),
                None => _ = object.append(KEY, line),
            }
        }
    }
    Ok(Some(format!("{bom}{root}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adding_then_removing_restores_every_byte() {
        let plain = "\u{feff}{\r\n\t\"model\": \"opus\",\r\n\t\"env\": {\"A\": 1.50}\r\n}\r\n";
        let with_line = r#"{"statusLine": {"type": "command", "command": "jq -r '\"$(x)\" + .cwd'", "padding": 0}}"#;
        for settings in [plain, with_line] {
            let added = edited(settings, Some("/my tools/ctxc")).unwrap().unwrap();
            assert_eq!(edited(&added, Some("/my tools/ctxc")).unwrap(), None);
            assert_eq!(edited(&added, None).unwrap().unwrap(), settings);
        }
    }
}
