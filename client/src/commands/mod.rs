//! One function for each command: ask, then show or edit.

mod agents;
mod brief;
mod check;
mod claude_input;
mod daemon;
mod help;
mod hook;
mod move_text;
mod optimize;
mod prompt;
mod queries;
mod save;
mod setup;
mod skills;
mod statusline;
mod undo;
mod usage;

use std::process::ExitCode;

use anyhow::Result;
use ctxc_proto::language::Language;
use ctxc_proto::request::{self, Ask, Query};
use serde::Serialize;

use crate::apply::EditRun;
use crate::cli::{Cli, Command, Format, QueryArgs, SetupCommand};
use crate::console;
use crate::launch;
use crate::link::DaemonLink;
use crate::page::{Page, html, markdown};
use crate::render::Formatter;

pub fn run(Cli { command, alone }: Cli) -> Result<ExitCode> {
    let Some(command) = command else { return brief::brief(alone).map(|()| ExitCode::SUCCESS) };
    match command {
        Command::Check(args) => return check::check(&args),
        Command::Prompt(args) => prompt::prompt(&args),
        Command::Statusline(args) => statusline::statusline(&args),
        Command::Hook(args) => hook::hook(&args),
        Command::Status { query, all: false } => queries::status(&query)?,
        Command::Status { query, all: true } => queries::status_all(&query)?,
        Command::Context(args) if args.sections => queries::sections(&args)?,
        Command::Context(args) => queries::context(&args)?,
        Command::Usage(args) => usage::usage(&args)?,
        Command::Report(args) => queries::report(&args)?,
        Command::Watch(query) => queries::watch(&query)?,
        Command::History { query, all } => queries::history(&query, all)?,
        Command::Skills(args) => skills::skills(&args)?,
        Command::Agents(args) => agents::agents(&args)?,
        Command::Optimize(args) => optimize::optimize(&args)?,
        Command::Move(args) => move_text::move_text(&args)?,
        Command::Undo(args) => undo::undo(&args)?,
        Command::Setup(SetupCommand::Claude(args)) => setup::claude(&args)?,
        Command::Init { shell } => help::init(shell)?,
        Command::Completions { shell } => help::completions(shell)?,
        Command::Man { dir } => help::man(&dir)?,
        Command::Explain { rule, output, json } => help::explain(rule, output.format(json))?,
        Command::Doctor(query) => daemon::doctor(&query)?,
        Command::Daemon { action, json } => daemon::control(action, json)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// A project, and the way to ask about it.
struct ProjectLink {
    link: DaemonLink,
    query: Query,
}

impl ProjectLink {
    fn new(args: &QueryArgs) -> Result<Self> {
        Ok(Self { query: args.query()?, link: DaemonLink::new(args.answer.no_daemon)? })
    }

    fn ask<R: Ask>(&self, request: impl FnOnce(Query) -> R) -> Result<R::Reply> {
        self.link.ask(&request(self.query.clone()))
    }

    fn formatter(&self) -> Formatter<'_> {
        self.formatter_in(self.query.choices.language.unwrap_or_default())
    }

    fn formatter_in(&self, language: Language) -> Formatter<'_> {
        Formatter::new(language, &self.query.launch.dir)
    }

    fn edit_run(&self, command: &str) -> EditRun {
        EditRun::new(&self.link.places, &self.query.launch.dir, command)
    }

    /// Returns the command that undoes a run.
    /// It has the project's path if `ctxc undo` alone would look at another project.
    fn undo_command(&self) -> String {
        let dir = &self.query.launch.dir;
        if launch::locate(None).is_ok_and(|here| here.launch.dir == *dir) {
            return "ctxc undo".to_owned();
        }
        let here = std::env::current_dir().unwrap_or_default();
        let path = match dir.strip_prefix(here).map(|below| below.as_str()) {
            Ok("") => ".",
            Ok(below) if !below.starts_with('-') => below,
            _ => dir.as_str(),
        };
        format!("ctxc undo {}", shlex::try_quote(path).unwrap_or(path.into()))
    }

    fn with_field(&self, text: &str, key: &str, value: &str) -> Result<String> {
        self.link.ask(&request::SetField { text: text.to_owned(), key: key.to_owned(), value: value.to_owned() })
    }
}

/// Whether `name` is the full name of a skill or an agent, with or without its plugin's prefix.
fn has_name(full_name: &str, name: &str) -> bool {
    full_name.strip_suffix(name).is_some_and(|prefix| prefix.is_empty() || prefix.ends_with(':'))
}

fn present(format: Format, language: Language, answer: &impl Serialize, page: impl FnOnce() -> Page) -> Result<()> {
    match format {
        Format::Json => console::print_json(answer),
        Format::Text => console::show(&page()),
        Format::Markdown => console::print_raw(&markdown::render(&page())).map(drop),
        Format::Html => console::print_raw(&html::render(&page(), &language.to_string())).map(drop),
    }
}

fn text_or_json(json: bool, answer: &impl Serialize, page: impl FnOnce() -> Page) -> Result<()> {
    if json { console::print_json(answer) } else { console::show(&page()) }
}
