//! Starting the daemon's parts, and stopping them.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread;

use anyhow::{Context, Result, bail};
use ctxc_common::private_dir::create_private_dir;
use ctxc_proto::places::Places;
use ctxc_proto::wire::RELEASE;
use tokio::sync::broadcast;

use super::socket;
use crate::process::instance::Instance;
use crate::process::{allocator, hosts, lock, log};
use crate::server::service::Service;
use crate::store::cache::Store;
use crate::transcripts::Access;
use crate::watch::Watcher;
use crate::workspace::background::Background;
use crate::workspace::monitor::Monitor;
use crate::workspace::projects::Projects;

/// One project takes only a few, but every folder on a drive that hangs is a project.
const MAX_THREADS: usize = 4096;
const EVENT_BACKLOG: usize = 256;

/// `installed` is the program to watch for upgrades, when this one runs from a copy.
pub fn run(places: &Places, detach: bool, installed: Option<PathBuf>) -> Result<()> {
    allocator::configure();
    settle_in(detach);
    hosts::claim(places);
    let places = &places.for_this_host();
    let socket = places.socket();
    let socket_dir = if cfg!(unix) { socket.parent().unwrap_or(&socket).to_owned() } else { places.run_dir() };
    for dir in [&places.run_dir(), &socket_dir] {
        create_private_dir(dir).with_context(|| format!("cannot create {}", dir.display()))?;
    }
    let Some((_locked, lock)) = lock::take(places)? else {
        // Losing the race to start is no error, but someone at a terminal should hear of it.
        return if detach { Ok(()) } else { bail!("a daemon is already running") };
    };
    log::start(places.log_file(), !detach);

    let runtime =
        tokio::runtime::Builder::new_current_thread().max_blocking_threads(MAX_THREADS).enable_all().build()?;
    let listener = runtime
        .block_on(async { socket::bind(places) })
        .with_context(|| format!("cannot listen on {}", socket.display()))?;
    let program = installed.map_or_else(std::env::current_exe, Ok)?;
    let instance = Arc::new(Instance::new(lock, socket, program));

    hosts::remove_unused(places);
    let (tasks, inbox) = mpsc::channel();
    let store = Arc::new(Store::open(places.host_dir(), instance.build.unwrap_or_default()));
    let watcher = Watcher::start([places.run_dir(), socket_dir], &tasks);
    let changes = broadcast::Sender::new(EVENT_BACKLOG);
    let background = Arc::new(Background { store: store.clone(), watcher, tasks, changes });
    let service = Arc::new(Service::new(Projects::new(places, Some(background.clone()), Access::ReadAndWrite)));
    // At once, and whether or not anyone asks for usage: an older format can hold passwords.
    thread::spawn({
        let projects = service.projects.clone();
        move || projects.index.migrate()
    });
    thread::spawn({
        let (projects, instance) = (service.projects.clone(), instance.clone());
        move || Monitor::new(&projects, &background, &instance).run(&inbox)
    });

    tracing::info!("ctxcd {RELEASE} is listening, as process {}", std::process::id());
    let awaiting_exit = runtime.block_on(socket::serve(listener, service.clone(), instance.clone()));
    instance.remove_socket();
    if places.run_dir().exists() {
        service.projects.cache.save();
        store.close();
        tracing::info!("stopped");
    }
    // Clients that asked for the stop see their connection close only when the process is gone.
    std::mem::forget(awaiting_exit);
    std::process::exit(0)
}

#[cfg(unix)]
fn settle_in(detach: bool) {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit, setsid};
    /// macOS refuses a higher soft limit.
    const OPEN_FILES: u64 = 10_240;

    if detach {
        // Fails only for a group leader, which has no terminal to leave when a client started it.
        let _ = setsid();
    }
    rustix::process::umask(rustix::fs::Mode::RWXG | rustix::fs::Mode::RWXO);
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let raised = current.map(|current| current.max(maximum.map_or(OPEN_FILES, |maximum| maximum.min(OPEN_FILES))));
    let _ = setrlimit(Resource::Nofile, Rlimit { current: raised, maximum });
    // Its first folder may be on a drive that the user wants to unmount.
    let _ = std::env::set_current_dir("/");
}

#[cfg(not(unix))]
fn settle_in(_detach: bool) {
    let _ = std::env::set_current_dir(std::env::temp_dir());
}
