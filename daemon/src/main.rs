//! `ctxcd`: watches projects and answers `ctxc`.
//!
//! The [`server`] takes requests, and answers them from the [`workspace`] of open projects. The other modules serve
//! those two, and know neither.

mod git;
mod history;
mod notify;
mod process;
mod server;
mod store;
mod transcripts;
mod watch;
mod workspace;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use ctxc_proto::places::Places;

use crate::process::tokenizer;
use crate::transcripts::IndexAccess;

/// The daemon behind ctxc. Use `ctxc daemon` rather than running it yourself.
#[derive(Parser)]
#[command(name = "ctxcd", version)]
enum DaemonMode {
    /// Listen on the socket
    Serve {
        /// Leave the terminal's session, and log only to the file
        #[arg(long)]
        detach: bool,
        /// The program that this one is a copy of
        #[arg(long, hide = true)]
        installed: Option<PathBuf>,
    },
    /// Answer requests from standard input, and store nothing
    Stdio {
        /// Count the sessions of the usage index too, as the daemon would
        #[arg(long)]
        read_index: bool,
    },
    /// Count tokens for a daemon
    #[command(name = tokenizer::ARGUMENT, hide = true)]
    Count,
}

fn main() -> ExitCode {
    match run(DaemonMode::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "ctxcd: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(mode: DaemonMode) -> Result<()> {
    match mode {
        DaemonMode::Serve { detach, installed } => {
            tokenizer::count_in_children();
            server::run_daemon(&Places::from_env()?, detach, installed)
        }
        DaemonMode::Stdio { read_index } => {
            let access = if read_index { IndexAccess::Read } else { IndexAccess::None };
            server::answer_on_pipes(&Places::from_env()?, access)
        }
        DaemonMode::Count => Ok(tokenizer::answer_counts()?),
    }
}
