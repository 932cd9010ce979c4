//! Editing a text in the user's editor.

use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;

fn temporary(text: &str) -> Result<tempfile::TempPath> {
    let path = tempfile::Builder::new().prefix("ctxc-agent-").suffix(".md").tempfile()?.into_temp_path();
    fs::write(&path, text)?;
    Ok(path)
}

/// Keeps text that could not be applied in a temporary file, and returns the file's path.
pub fn rescue(text: &str) -> Result<String> {
    Ok(temporary(text)?.keep()?.display().to_string())
}

fn editor_command() -> String {
    for variable in ["VISUAL", "EDITOR"] {
        if let Ok(editor) = env::var(variable)
            && !editor.is_empty()
        {
            return editor;
        }
    }
    if cfg!(windows) { "notepad" } else { "vi" }.to_owned()
}

/// Returns the text as the user leaves it.
/// The editor gets a copy, so that the file itself changes only through the journal.
pub fn in_editor(text: &str) -> Result<String> {
    let editor = editor_command();
    let words =
        if Utf8Path::new(&editor).is_file() { vec![editor.clone()] } else { shlex::split(&editor).unwrap_or_default() };
    let (program, arguments) =
        words.split_first().with_context(|| format!("cannot make sense of the editor `{editor}`"))?;
    let copy = temporary(text)?;
    let status =
        Command::new(program).args(arguments).arg(&copy).status().with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} ended with {status}, so nothing was changed");
    Ok(fs::read_to_string(&copy)?)
}
