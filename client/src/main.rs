//! `ctxc`: asks the daemon, shows the answer, and applies the edits that the user accepts.
//!
//! It is synchronous and small, because it runs before every shell prompt.

mod cli;
mod commands;
mod console;
mod edit;
mod launch;
mod link;
mod page;
mod render;

use std::process::ExitCode;

use clap::Parser;

use crate::cli::{Cli, Command};

fn main() -> ExitCode {
    let command = Command::parse_hot().unwrap_or_else(|| Cli::parse().command.unwrap_or_else(Command::default));
    commands::run(command).unwrap_or_else(|error| {
        console::complain(&error);
        ExitCode::from(2)
    })
}
