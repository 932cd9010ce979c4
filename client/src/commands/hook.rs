//! `ctxc hook`: tells the model what its edit broke. It is never late, and never an error.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs};

use camino::Utf8PathBuf;
use ctxc_common::project;
use ctxc_proto::request::{Before, Edited, Launch};
use ctxc_proto::wire::Reply;
use serde_json::{Value, json};

use super::claude_input::{self, text};
use crate::cli::HookArgs;
use crate::link::DaemonLink;
use crate::render::{Formatter, edit_effects};
use crate::{console, launch};

const MAX_INPUT_BYTES: usize = 64 << 20;
/// Once it is escaped, a larger file may not fit in a request.
const MAX_BEFORE_BYTES: usize = 2 << 20;

pub fn hook(args: &HookArgs) {
    let deadline = Instant::now() + Duration::from_millis(args.deadline.into());
    let (_, input) = claude_input::read(MAX_INPUT_BYTES);
    if let Some(message) = message(&input, deadline) {
        let output = json!({ "hookSpecificOutput": { "hookEventName": "PostToolUse", "additionalContext": message } });
        let _ = console::print_json_line(&output);
    }
}

fn message(input: &Value, deadline: Instant) -> Option<String> {
    if !matches!(input["tool_name"].as_str(), Some("Write" | "Edit" | "MultiEdit") | None) {
        return None;
    }
    let cwd = PathBuf::from(text(&input["cwd"]).unwrap_or_else(|| ".".to_owned()));
    let written = cwd.join(text(&input["tool_input"]["file_path"])?);
    let file = Utf8PathBuf::try_from(dunce::canonicalize(written).ok()?).ok()?;
    let edited = Edited {
        launch: session_launch(&cwd)?,
        before: before(input, file.as_std_path()),
        file,
        id: text(&input["tool_use_id"]),
    };
    let Reply::Ok(answer) = DaemonLink::new(false).ok()?.ask_before(&edited, deadline)? else { return None };
    edit_effects::message(&answer, &Formatter::new(Default::default(), &edited.launch.dir))
}

/// Returns where the session was launched. `cwd` follows Claude's `cd`, but what the session loaded doesn't.
fn session_launch(cwd: &Path) -> Option<Launch> {
    let env = launch::environment();
    let dir = match env::var_os("CLAUDE_PROJECT_DIR").and_then(|dir| launch::real_dir(dir.as_ref()).ok()) {
        Some(dir) => dir,
        None => project::nearest(&launch::real_dir(cwd).ok()?, &env).dir.to_owned(),
    };
    Some(Launch { dir, env })
}

fn before(input: &Value, file: &Path) -> Before {
    let response = &input["tool_response"];
    if response["type"] == "create" {
        return Before::Absent;
    }
    let now = fs::read_to_string(file).unwrap_or_default();
    let original = response["originalFile"].as_str().map(str::to_owned);
    let Some(mut text) = original.or_else(|| text_before_edit(&input["tool_input"], &now.replace("\r\n", "\n"))) else {
        return Before::Unknown;
    };
    // Claude Code hands over the old text with line feeds. An edit keeps the file's own line ends, and a write doesn't.
    if now.contains("\r\n") && !text.contains("\r\n") {
        if input["tool_name"] == "Write" {
            return Before::Unknown;
        }
        text = text.replace('\n', "\r\n");
    }
    if text.len() > MAX_BEFORE_BYTES { Before::Unknown } else { Before::Text(text) }
}

/// Returns the text before an edit, if there is only one place where the edit can have been made.
fn text_before_edit(edit: &Value, now: &str) -> Option<String> {
    let old = edit["old_string"].as_str()?;
    let new = edit["new_string"].as_str()?;
    if new.is_empty() || now.matches(new).count() != 1 {
        return None;
    }
    Some(now.replace(new, old))
}
