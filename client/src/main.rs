//! `ctxc`: asks the daemon, shows the answer, and applies the edits that the user accepts.
//!
//! It is synchronous and small, because it runs before every shell prompt.

mod apply;
mod cli;
mod commands;
mod console;
mod hot;
mod launch;
mod link;
mod page;
mod render;
mod sandbox;
mod words;

use std::process::ExitCode;

use clap::Parser;

use crate::cli::Cli;

// Loading libgcc_s would take a tenth of a prompt's time. See also build.rs.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle,+whole-archive")]
#[expect(unsafe_code, reason = "the block declares nothing")]
unsafe extern "C" {}

fn main() -> ExitCode {
    let cli = match hot::parse() {
        Some(command) => Cli { command: Some(command), alone: Default::default() },
        None => Cli::parse(),
    };
    commands::run(cli).unwrap_or_else(|error| {
        console::complain(&error);
        ExitCode::from(2)
    })
}
