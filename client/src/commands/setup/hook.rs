//! `ctxc hook` among Claude Code's hooks.

use anyhow::{Context, Result, ensure};
use jsonc_parser::cst::{CstInputValue, CstObject};
use jsonc_parser::json;

use super::settings::{self, SettingsTree, ensure_once};
use super::shell_words::{self, ctxc_flags, mentions_ctxc};

const EVENT: &str = "PostToolUse";
const SUBCOMMAND: &str = "hook";

pub fn is_in(settings: &SettingsTree) -> bool {
    commands(settings).iter().any(|command| mentions_ctxc(command, SUBCOMMAND))
}

/// Returns the command of each hook of the event.
fn commands(settings: &SettingsTree) -> Vec<String> {
    let Some(events) = settings::value(&settings.top(), "hooks").and_then(|events| events.as_object()) else {
        return Vec::new();
    };
    let mut commands = Vec::new();
    for group in settings::listed_objects(&events, EVENT) {
        for hook in settings::listed_objects(&group, "hooks") {
            commands.extend(settings::string(&hook, "command"));
        }
    }
    commands
}

/// Returns the `hooks` object, ready for an edit. It is created if it is missing.
fn editable_events(settings: &SettingsTree) -> Result<CstObject> {
    ensure_once(&settings.top(), "hooks")?;
    let events = settings.top().object_value_or_create("hooks").context("its `hooks` is not an object")?;
    ensure_once(&events, EVENT)?;
    Ok(events)
}

/// Adds a hook that runs `program`. Returns false if ctxc is among the hooks already.
pub fn add(settings: &SettingsTree, program: &str) -> Result<bool> {
    if is_in(settings) {
        return Ok(false);
    }
    let command = format!("{} {SUBCOMMAND}", shell_words::program(program));
    let hook = json!({ "type": "command", "command": command, "timeout": 5 });
    let group =
        vec![("matcher".to_owned(), "Write|Edit".into()), ("hooks".to_owned(), CstInputValue::Array(vec![hook]))];
    editable_events(settings)?
        .array_value_or_create(EVENT)
        .with_context(|| format!("its `{EVENT}` is not a list"))?
        .append(CstInputValue::Object(group));
    Ok(true)
}

/// Removes ctxc's hooks, and each list and object that this leaves empty. Returns false if there are none.
pub fn remove(settings: &SettingsTree) -> Result<bool> {
    if !is_in(settings) {
        return Ok(false);
    }
    let events = editable_events(settings)?;
    for command in commands(settings) {
        ensure!(
            runs_only_ctxc(&command) || !mentions_ctxc(&command, SUBCOMMAND),
            "a hook does more than run ctxc; take ctxc out of it by hand"
        );
    }
    for group in settings::listed_objects(&events, EVENT) {
        remove_from_group(group);
    }
    if events.array_value_or_set(EVENT).elements().is_empty() {
        settings::remove(&events, EVENT);
    }
    if events.properties().is_empty() {
        settings::remove(&settings.top(), "hooks");
    }
    Ok(true)
}

/// Removes ctxc's hooks from the group, and the group itself if it had no others.
fn remove_from_group(group: CstObject) {
    let mut has_removed = false;
    for hook in settings::listed_objects(&group, "hooks") {
        if settings::string(&hook, "command").is_some_and(|command| runs_only_ctxc(&command)) {
            hook.remove();
            has_removed = true;
        }
    }
    let hooks_left = settings::value(&group, "hooks").and_then(|hooks| hooks.as_array());
    if has_removed && hooks_left.is_some_and(|hooks| hooks.elements().is_empty()) {
        group.remove();
    }
}

fn runs_only_ctxc(command: &str) -> bool {
    ctxc_flags(command, SUBCOMMAND).is_some()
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
    fn the_last_value_of_a_repeated_key_in_a_hook_counts() {
        let settings = r#"{"hooks": {"PostToolUse": [{"hooks": [{"command": "fmt", "command": "ctxc hook"}]}]}}"#;
        assert!(!edited(settings, None).unwrap().unwrap().contains("ctxc"));
        let shadowed = r#"{"hooks": {"PostToolUse": [{"hooks": [{"command": "ctxc hook", "command": "fmt"}]}]}}"#;
        assert_eq!(edited(shadowed, None).unwrap(), None);
    }

    #[test]
    fn adding_then_removing_restores_every_byte() {
        let plain = "\u{feff}{\r\n\t\"model\": \"opus\"\r\n}\r\n";
        let with_hooks = "{\n  \"hooks\": {\n    \"PostToolUse\": [\n      {\"hooks\": [{\"type\": \"command\", \"command\": \"fmt\"}]}\n    ]\n  }\n}\n";
        for settings in [plain, with_hooks] {
            let added = edited(settings, Some("/my tools/ctxc")).unwrap().unwrap();
            assert_eq!(edited(&added, Some("/bin/ctxc")).unwrap(), None);
            assert_eq!(edited(&added, None).unwrap().unwrap(), settings);
        }
    }

    #[test]
    fn what_is_not_plainly_ours_or_well_formed_is_left_alone() {
        let mixed = r#"{"hooks": {"PostToolUse": [{"hooks": [{"command": "ctxc hook | tee log"}]}]}}"#;
        assert!(edited(mixed, None).unwrap_err().to_string().contains("by hand"));
        for settings in [r#"{"hooks": []}"#, r#"{"hooks": {"PostToolUse": {}}}"#, r#"{"hooks": {}, "hooks": {}}"#] {
            assert!(edited(settings, Some("/bin/ctxc")).is_err(), "{settings}");
        }
    }
}
