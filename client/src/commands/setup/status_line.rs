//! ctxc in Claude Code's status line.

use anyhow::{Result, bail};
use camino::{Utf8Path, Utf8PathBuf};
use jsonc_parser::cst::CstObject;

use super::settings::{self, SettingsTree, ensure_once, set};
use super::shell_words::{self, ctxc_flags, mentions_ctxc};

const KEY: &str = "statusLine";
const SUBCOMMAND: &str = "statusline";
/// Claude Code doesn't refresh the line when a file is edited.
const REFRESH_SECONDS: u32 = 5;

/// What a status line's command is made of.
enum StatusCommand {
    Absent,
    /// A command that doesn't run ctxc.
    Other(String),
    /// ctxc alone, with the command that it was added to, if any.
    Ours {
        after: Option<String>,
    },
    /// The user's own shell line, with ctxc somewhere in it.
    Mixed,
}

impl StatusCommand {
    fn from_settings(settings: &SettingsTree) -> Self {
        let line = settings::value(&settings.top(), KEY).and_then(|line| line.as_object());
        let command = line.and_then(|line| settings::string(&line, "command")).unwrap_or_default();
        if command.trim().is_empty() {
            return Self::Absent;
        }
        match ctxc_flags(&command, SUBCOMMAND) {
            Some(flags) => {
                let joined = flags.iter().find_map(|flag| flag.strip_prefix("--after="));
                let separate = flags.iter().skip_while(|flag| *flag != "--after").nth(1);
                Self::Ours { after: joined.map(str::to_owned).or(separate.cloned()) }
            }
            None if mentions_ctxc(&command, SUBCOMMAND) => Self::Mixed,
            None => Self::Other(command),
        }
    }
}

pub fn is_in(settings: &SettingsTree) -> bool {
    matches!(StatusCommand::from_settings(settings), StatusCommand::Ours { .. } | StatusCommand::Mixed)
}

/// Returns the `statusLine` object, ready for an edit. It is created if it is missing.
fn editable_line(settings: &SettingsTree) -> Result<CstObject> {
    ensure_once(&settings.top(), KEY)?;
    Ok(settings.top().object_value_or_set(KEY))
}

/// Adds `program` to the status line. Returns false if ctxc is in it already.
pub fn add(settings: &SettingsTree, program: &str) -> Result<bool> {
    let ours = format!("{} {SUBCOMMAND}", shell_words::program(program));
    match StatusCommand::from_settings(settings) {
        StatusCommand::Ours { .. } | StatusCommand::Mixed => return Ok(false),
        StatusCommand::Other(other) => {
            let both = format!("{ours} {}", shell_words::option("--after", &other));
            set(&editable_line(settings)?, "command", both.into())?;
        }
        StatusCommand::Absent => {
            let line = editable_line(settings)?;
            set(&line, "type", "command".into())?;
            set(&line, "command", ours.into())?;
            if line.get("refreshInterval").is_none() {
                line.append("refreshInterval", REFRESH_SECONDS.into());
            }
        }
    }
    Ok(true)
}

/// Takes ctxc out of the status line. Returns false if it wasn't there.
pub fn remove(settings: &SettingsTree) -> Result<bool> {
    match StatusCommand::from_settings(settings) {
        StatusCommand::Absent | StatusCommand::Other(_) => return Ok(false),
        StatusCommand::Ours { after: Some(other) } => set(&editable_line(settings)?, "command", other.into())?,
        StatusCommand::Ours { after: None } => {
            ensure_once(&editable_line(settings)?, "command")?;
            settings::remove(&settings.top(), KEY);
        }
        StatusCommand::Mixed => bail!("the status line does more than run ctxc; take ctxc out of it by hand"),
    }
    Ok(true)
}

/// Returns the project's settings file whose status line wins over the user's, unless ctxc is in that line.
pub fn hidden_by(project: &Utf8Path) -> Option<Utf8PathBuf> {
    for name in [".claude/settings.local.json", ".claude/settings.json"] {
        let file = project.join(name);
        let Some(settings) = SettingsTree::read(&file) else { continue };
        match StatusCommand::from_settings(&settings) {
            StatusCommand::Absent => {}
            StatusCommand::Other(_) => return Some(file),
            StatusCommand::Ours { .. } | StatusCommand::Mixed => return None,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Adds `program`, or without one removes ctxc. Returns `None` if nothing changed.
    fn edited(text: &str, program: Option<&str>) -> Result<Option<String>> {
        let settings = SettingsTree::parse(text)?;
        let is_changed = match program {
            Some(program) => add(&settings, program)?,
            None => remove(&settings)?,
        };
        Ok(if is_changed { Some(settings.to_string()) } else { None })
    }

    #[test]
    fn a_command_with_escaped_characters_is_kept() {
        let added = edited(r#"{"statusLine": {"command": "echo \ud83d\ude00\u0021"}}"#, Some("/bin/ctxc"));
        assert!(added.unwrap().unwrap().contains("--after 'echo 😀!'"));
    }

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
