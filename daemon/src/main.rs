//! `ctxcd`: watches projects and answers `ctxc`.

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
use std::sync::Arc;
use std::thread;

use anyhow::Result;
use clap::Parser;
use ctxc_proto::places::Places;
use ctxc_proto::wire;
use parking_lot::Mutex;

use crate::process::job::Errand;
use crate::server::lifecycle;
use crate::server::service::{self, Service};
use crate::transcripts::Access;

/// The daemon behind ctxc. Use `ctxc daemon` rather than running it yourself.
#[derive(Parser)]
#[command(name = "ctxcd", version)]
enum Mode {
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
    let mode = Mode::parse();
    let outcome = Places::from_env().map_err(Into::into).and_then(|places| match mode {
        Mode::Serve { detach, installed } => lifecycle::run(&places, detach, installed),
        Mode::Stdio { read_index } => answer_on_pipes(&places, if read_index { Access::Read } else { Access::None }),
    });
    outcome.map_or_else(
        |error| {
            let _ = writeln!(io::stderr(), "ctxcd: {error:#}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}

fn answer_on_pipes(places: &Places, index_access: Access) -> Result<()> {
    let service = Service::transient(places, index_access);
    let current = Arc::new(Mutex::new(Arc::<Errand>::default()));
    thread::spawn({
        let current = current.clone();
        move || exit_once_unheard(&current)
    });
    let mut input = io::stdin().lock();
    while let Some(line) = wire::read_line(&mut input, wire::MAX_REQUEST_BYTES)? {
        let reply = match service::decode(&line) {
            Ok(request) => {
                if request.launch().is_some() {
                    thread::spawn(ctxc_analysis::load_tokenizer);
                }
                let errand = Arc::new(Errand::new(request.wants_progress()));
                *current.lock() = errand.clone();
                service.answer(&request, &errand)
            }
            Err(refusal) => refusal,
        };
        *current.lock() = Arc::default();
        io::stdout().write_all(&reply)?;
    }
    // Freeing thousands of documents one by one would only delay the exit.
    std::mem::forget(service);
    Ok(())
}

/// A heartbeat fails when the client has gone.
fn exit_once_unheard(current: &Mutex<Arc<Errand>>) {
    loop {
        thread::sleep(wire::HEARTBEAT);
        if io::stdout().write_all(&current.lock().heartbeat()).is_err() {
            std::process::exit(0);
        }
    }
}
