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
    let places = Places::from_env()?;
    match mode {
        DaemonMode::Serve { detach, installed } => server::run_daemon(&places, detach, installed),
        DaemonMode::Stdio { read_index: true } => server::answer_on_pipes(&places, IndexAccess::Read),
        DaemonMode::Stdio { read_index: false } => server::answer_on_pipes(&places, IndexAccess::None),
    }
}
