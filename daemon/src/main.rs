//! `ctxcd`: watches projects and answers `ctxc`.

mod alerts;
mod allocator;
mod config;
mod desktop;
mod doctor;
mod gate;
mod git_tree;
mod history;
mod known;
mod lifecycle;
mod log;
mod monitor;
mod project;
mod projects;
mod server;
mod service;
mod state_file;
mod store;
mod watcher;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use ctxc_proto::places::Places;
use ctxc_proto::wire;

use crate::service::Service;

/// The daemon behind ctxc. Use `ctxc daemon` rather than running it yourself.
#[derive(Parser)]
#[command(name = "ctxcd", version)]
enum Mode {
    /// Listen on the socket
    Serve {
        /// Leave the terminal's session, and log only to the file
        #[arg(long)]
        detach: bool,
    },
    /// Answer requests from standard input, and store nothing
    Stdio,
}

fn main() -> ExitCode {
    let mode = Mode::parse();
    let outcome = Places::from_env().map_err(Into::into).and_then(|places| match mode {
        Mode::Serve { detach } => lifecycle::run(&places, detach),
        Mode::Stdio => answer_on_pipes(&places),
    });
    outcome.map_or_else(
        |error| {
            let _ = writeln!(io::stderr(), "ctxcd: {error:#}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}

fn answer_on_pipes(places: &Places) -> Result<()> {
    let service = Service::transient(places);
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    while let Some(line) = wire::read_line(&mut input, wire::MAX_REQUEST_BYTES)? {
        output.write_all(&service::decode(&line).map_or_else(|refusal| refusal, |request| service.answer(request)))?;
        output.flush()?;
    }
    // Freeing thousands of documents one by one would only delay the exit.
    std::mem::forget(service);
    Ok(())
}
