//! `ctxcd stdio`: answers on standard input and output, for a command that runs without the daemon.

use std::io::{self, Write};
use std::sync::Arc;
use std::thread;

use anyhow::Result;
use ctxc_proto::places::Places;
use ctxc_proto::wire;
use parking_lot::Mutex;

use super::protocol::{decode_request, refusal};
use super::service::Service;
use crate::process::job::RequestJob;
use crate::transcripts::IndexAccess;
use crate::workspace::Workspace;

/// Answers until the input ends. It reads the configuration and the remembered models, and stores nothing.
pub fn answer_on_pipes(places: &Places, index_access: IndexAccess) -> Result<()> {
    let service = Service::new(Arc::new(Workspace::new(places, None, index_access)));
    let current_job = Arc::new(Mutex::new(Arc::<RequestJob>::default()));
    thread::spawn({
        let current_job = current_job.clone();
        move || send_heartbeats(&current_job)
    });
    let mut input = io::stdin().lock();
    while let Some(line) = wire::read_line(&mut input, wire::MAX_REQUEST_BYTES)? {
        let reply = match decode_request(&line) {
            Ok(request) => {
                if request.launch().is_some() {
                    thread::spawn(ctxc_analysis::load_tokenizer);
                }
                let job = Arc::new(RequestJob::new(request.wants_progress()));
                *current_job.lock() = job.clone();
                service.answer(&request, &job)
            }
            Err(error) => refusal(error),
        };
        *current_job.lock() = Arc::default();
        io::stdout().write_all(&reply)?;
    }
    // Freeing thousands of documents one by one would only delay the exit.
    std::mem::forget(service);
    Ok(())
}

/// Ends the process when a heartbeat fails, since the client has then gone.
fn send_heartbeats(current_job: &Mutex<Arc<RequestJob>>) {
    loop {
        thread::sleep(wire::HEARTBEAT);
        // The job stays locked during the write, so that no progress line can follow its reply.
        if io::stdout().write_all(&current_job.lock().heartbeat()).is_err() {
            std::process::exit(0);
        }
    }
}
