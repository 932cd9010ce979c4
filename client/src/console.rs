//! Standard input, output and error. A closed pipe is never an error.
//!
//! Users' text leaves here as a [`Page`], as JSON or as a remark, and each of those masks its secrets.

use std::env;
use std::io::{self, BufRead, IsTerminal, Write};

use anyhow::Result;
use ctxc_common::secrets;
use serde::Serialize;
use serde_json::Value;

use crate::page::build_log::{defused, defused_json};
use crate::page::{Page, printable, printable_lines, terminal};

const SCHEMA: u32 = 1;
const DEFAULT_WIDTH: usize = 100;

/// Prints the text, without colour codes where they don't belong. Returns false once nobody is reading.
pub fn print(text: &str) -> Result<bool> {
    write(anstream::stdout().lock(), text)
}

/// Prints the text unchanged. It must be a page that has been written out, or hold no text of a user's.
pub fn print_raw(text: &str) -> Result<bool> {
    write(io::stdout().lock(), text)
}

fn write(mut output: impl Write, text: &str) -> Result<bool> {
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        written => Ok(written.map(|()| true)?),
    }
}

pub fn show(page: &Page) -> Result<()> {
    print(&terminal::render(page, width())).map(drop)
}

/// Prints one sentence, wrapped to the terminal.
pub fn say(text: impl Into<String>) -> Result<()> {
    show(Page::default().text(text.into()))
}

#[derive(Serialize)]
pub struct VersionedAnswer<T> {
    schema: u32,
    #[serde(flatten)]
    answer: T,
}

impl<T> VersionedAnswer<T> {
    pub fn new(answer: T) -> Self {
        Self { schema: SCHEMA, answer }
    }
}

pub fn print_json(answer: &impl Serialize) -> Result<()> {
    print_unversioned_json(&VersionedAnswer::new(answer))
}

/// Prints JSON without masking the strings under `key`. That is only for the files of `context --text`.
pub fn print_json_sparing(answer: &impl Serialize, key: &str) -> Result<()> {
    print_indented(&masked_json(&VersionedAnswer::new(answer), Some(key))?)
}

pub fn print_unversioned_json(value: &impl Serialize) -> Result<()> {
    print_indented(&masked_json(value, None)?)
}

/// Prints JSON on one line. Returns false once nobody is reading.
pub fn print_json_line(value: &impl Serialize) -> Result<bool> {
    print_raw(&format!("{}\n", masked_json(value, None)?))
}

fn masked_json(value: &impl Serialize, spared_key: Option<&str>) -> Result<Value> {
    let mut value = serde_json::to_value(value)?;
    secrets::mask_json(&mut value, spared_key);
    Ok(value)
}

fn print_indented(value: &Value) -> Result<()> {
    print_raw(&(defused_json(&serde_json::to_string_pretty(value)?) + "\n")).map(drop)
}

pub fn complain(error: &anyhow::Error) {
    remark(&format!("ctxc: {error:#}"));
}

/// Prints a line on standard error.
pub fn remark(text: &str) {
    let _ = writeln!(io::stderr(), "{}", defused(&printable_lines(&secrets::masked(text))));
}

pub fn columns() -> Option<usize> {
    let columns = env::var("COLUMNS").ok()?.trim().parse().ok()?;
    if columns > 0 { Some(columns) } else { None }
}

pub fn width() -> usize {
    columns().or_else(terminal_width).unwrap_or(DEFAULT_WIDTH).max(20)
}

fn terminal_width() -> Option<usize> {
    let (width, _) = terminal_size::terminal_size_of(io::stdout())?;
    Some(width.0.into())
}

pub fn wants_color() -> bool {
    env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|term| term != "dumb")
}

pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Returns the line that the user types, or `None` at the end of input.
pub fn ask(question: &str) -> Result<Option<String>> {
    print(&format!("{} ", printable(&secrets::masked(question))))?;
    let mut answer = Vec::new();
    if io::stdin().lock().read_until(b'\n', &mut answer)? == 0 {
        print("\n")?;
        return Ok(None);
    }
    Ok(Some(String::from_utf8_lossy(&answer).trim().to_owned()))
}

/// Asks for a yes or a no. With no terminal to ask at, it says how to go on and returns false.
pub fn confirm(question: &str, yes: bool) -> Result<bool> {
    if yes {
        return Ok(true);
    }
    if !is_interactive() {
        say("Nothing was changed, since there is no terminal to ask at. Add --yes to go ahead.")?;
        return Ok(false);
    }
    let agreed =
        ask(&format!("{question} [y/N]"))?.is_some_and(|answer| matches!(&*answer.to_lowercase(), "y" | "yes"));
    if !agreed {
        say("Nothing was changed.")?;
    }
    Ok(agreed)
}
