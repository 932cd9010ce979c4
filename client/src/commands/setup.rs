//! `ctxc setup claude`: the status line in the user's settings.

use anyhow::{Context, Result, anyhow, bail, ensure};
use ctxc_common::{bom, project};
use ctxc_proto::edit::Edit;
use ctxc_proto::language::Language;
use ctxc_proto::places::Places;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde_json::{Map, Value};

use crate::edit::{self, Run, disk};
use crate::page::Page;
use crate::render::{self, Formatter};
use crate::{console, launch, shell_words};

const KEY: &str = "statusLine";
/// Claude Code doesn't refresh the line when a file is edited.
const REFRESH_SECONDS: u32 = 5;

pub fn claude(remove: bool, yes: bool) -> Result<()> {
    let config = project::user_dir(&launch::environment()).context("there is no home folder")?;
    let path = config.join("settings.json");
    let before = if path.exists() { Some(edit::read_text(&path)?) } else { None };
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
    console::show(Page::default().diff(render::fixes::diff(&edits, &Formatter::new(Language::En, "".into()))))?;
    if console::confirm("Make this change?", yes)? {
        Run::new(&Places::from_env()?, &disk::resolved(&config), "setup claude").apply(&edits)?;
        console::say(if remove { "Done." } else { "Done. `ctxc setup claude --remove` takes it out again." })?;
    }
    Ok(())
}

/// What a status line's command is made of.
enum Line {
    None,
    Other(String),
    /// ctxc alone, with the command that it was added to, if any.
    Ours {
        after: Option<String>,
    },
    /// The user's own shell line, with ctxc somewhere in it.
    Mixed,
}

impl Line {
    fn of(command: &str) -> Self {
        if command.trim().is_empty() {
            return Self::None;
        }
        let is_ctxc = |word: &String| camino::Utf8Path::new(word).file_stem() == Some("ctxc");
        if let Some([program, subcommand, flags @ ..]) = shell_words::plain_command(command).as_deref()
            && is_ctxc(program)
            && subcommand == "statusline"
        {
            let joined = flags.iter().find_map(|flag| flag.strip_prefix("--after="));
            let separate = flags.iter().skip_while(|flag| *flag != "--after").nth(1);
            return Self::Ours { after: joined.map(str::to_owned).or(separate.cloned()) };
        }
        let words: Vec<_> =
            command.split(|c: char| !c.is_alphanumeric()).filter(|word| !["", "exe"].contains(word)).collect();
        if words.windows(2).any(|pair| pair == ["ctxc", "statusline"]) {
            Self::Mixed
        } else {
            Self::Other(command.to_owned())
        }
    }
}

/// With `program` added to the status line, or with none, taken out. `None` when it is so already.
fn edited(settings: &str, program: Option<&str>) -> Result<Option<String>> {
    let (bom, text) = bom::split(settings);
    let text = if text.trim().is_empty() { "{}\n" } else { text };
    let values: Map<String, Value> =
        serde_json::from_str(text).context("it is not strict JSON, so Claude Code ignores it too")?;
    let line = Line::of(values.get(KEY).and_then(|line| line["command"].as_str()).unwrap_or_default());

    let root = CstRootNode::parse(text, &ParseOptions::default()).map_err(|error| anyhow!("{error}"))?;
    let settings = root.object_value_or_set();
    let ours = program.map(|program| format!("{} statusline", shell_words::program(program)));
    let status_line = || ensure_once(&settings, KEY).map(|()| settings.object_value_or_set(KEY));
    match (ours, line) {
        (Some(_), Line::Ours { .. } | Line::Mixed) | (None, Line::None | Line::Other(_)) => return Ok(None),
        (Some(ours), Line::Other(other)) => {
            set(&status_line()?, "command", format!("{ours} {}", shell_words::option("--after", &other)).into())?
        }
        (Some(ours), Line::None) => {
            let line = status_line()?;
            set(&line, "type", "command".into())?;
            set(&line, "command", ours.into())?;
            if line.get("refreshInterval").is_none() {
                line.append("refreshInterval", REFRESH_SECONDS.into());
            }
        }
        (None, Line::Ours { after: Some(other) }) => set(&status_line()?, "command", other.into())?,
        (None, Line::Ours { after: None }) => {
            ensure_once(&status_line()?, "command")?;
            settings.get(KEY).into_iter().for_each(|entry| entry.remove());
        }
        (None, Line::Mixed) => bail!("the status line does more than run ctxc; take ctxc out of it by hand"),
    }
    Ok(Some(format!("{bom}{root}")))
}

fn set(object: &CstObject, key: &str, value: CstInputValue) -> Result<()> {
    ensure_once(object, key)?;
    match object.get(key) {
        Some(entry) => entry.set_value(value),
        None => _ = object.append(key, value),
    }
    Ok(())
}

fn ensure_once(object: &CstObject, key: &str) -> Result<()> {
    let names = object.properties().into_iter().filter_map(|entry| entry.name()?.decoded_value().ok());
    ensure!(names.filter(|name| name == key).count() < 2, "it has `{key}` twice, and only the last counts; remove one");
    Ok(())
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

    #[test]
    fn a_key_that_stands_twice_is_refused() {
        for settings in [
            r#"{"statusLine": {"command": "old"}, "statusLine": {"command": "new"}}"#,
            r#"{"statusLine": {"command": "old", "comm\u0061nd": "new"}}"#,
        ] {
            assert!(edited(settings, Some("/bin/ctxc")).unwrap_err().to_string().contains("twice"));
        }
    }

    #[test]
    fn a_line_that_does_more_than_run_ctxc_is_left_alone() {
        for command in [
            "ctxc statusline ; ~/mine.sh",
            "ctxc statusline --ascii|tr a b",
            "ctxc statusline --after a;b",
            "ctxc statusline --after \"$(mine)\"",
            "date; '/my tools/ctxc.exe' statusline",
        ] {
            let settings = serde_json::json!({ KEY: { "command": command } }).to_string();
            assert_eq!(edited(&settings, Some("/bin/ctxc")).unwrap(), None);
            assert!(edited(&settings, None).unwrap_err().to_string().contains("by hand"), "{command}");
        }
    }
}
