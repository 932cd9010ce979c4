//! Becoming the one daemon, and leaving when that is no longer so.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::{fs, io, thread};

use anyhow::{Context, Result, bail};
use ctxc_proto::host;
use ctxc_proto::places::{Places, create_private_dir};
use ctxc_proto::wire::RELEASE;
use tokio::sync::{Notify, broadcast};
use xxhash_rust::xxh3::Xxh3Default;

use crate::lock::{self, OwnFile};
use crate::monitor::Monitor;
use crate::projects::{Projects, Resident};
use crate::service::Service;
use crate::store::Store;
use crate::watcher::Watcher;
use crate::{allocator, hosts, log, server};

/// One project takes only a few, but every folder on a drive that hangs is a project.
const MAX_THREADS: usize = 4096;
const EVENT_BACKLOG: usize = 256;

/// The files whose loss or replacement means that this daemon should go.
pub struct Tenancy {
    lock: OwnFile,
    /// A pipe has no file.
    socket: Option<OwnFile>,
    /// Under a new name, clients look for the socket elsewhere.
    host: String,
    program: PathBuf,
    build: Option<u64>,
    pub stop: Notify,
}

impl Tenancy {
    pub fn stop_if_evicted(&self) {
        let is_in_place = self.lock.is_in_place() && self.socket.as_ref().is_none_or(OwnFile::is_in_place);
        if !is_in_place || host::name() != self.host {
            self.stop.notify_one();
        }
    }

    /// Catches an upgrade that keeps the version number, in place or at a new path.
    pub fn is_outdated(&self) -> bool {
        match build(&self.program) {
            Ok(build) => Some(build) != self.build,
            Err(error) => error.kind() == io::ErrorKind::NotFound && self.build.is_some(),
        }
    }
}

fn build(program: &Path) -> io::Result<u64> {
    let found = fs::metadata(program)?;
    let mut hasher = Xxh3Default::new();
    (found.len(), found.modified().ok()).hash(&mut hasher);
    Ok(hasher.finish())
}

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
        .block_on(async { server::bind(places) })
        .with_context(|| format!("cannot listen on {}", socket.display()))?;
    let program = installed.map_or_else(std::env::current_exe, Ok)?;
    let tenancy = Arc::new(Tenancy {
        lock,
        socket: cfg!(unix).then(|| OwnFile::at(socket)),
        host: host::name(),
        build: build(&program).ok(),
        program,
        stop: Notify::new(),
    });

    hosts::remove_unused(places);
    let (tasks, inbox) = mpsc::channel();
    let store = Arc::new(Store::open(places.host_dir(), tenancy.build.unwrap_or_default()));
    let watcher = Watcher::start([places.run_dir(), socket_dir], &tasks);
    let resident = Resident { store: store.clone(), watcher, tasks, changes: broadcast::Sender::new(EVENT_BACKLOG) };
    let service = Arc::new(Service::new(Projects::new(places, Some(resident))));
    thread::spawn({
        let (service, tenancy) = (service.clone(), tenancy.clone());
        move || {
            service
                .projects
                .resident
                .as_ref()
                .map(|resident| Monitor::new(&service.projects, resident, &tenancy).run(&inbox))
        }
    });

    tracing::info!("ctxcd {RELEASE} is listening, as process {}", std::process::id());
    let farewells = runtime.block_on(server::serve(listener, service.clone(), tenancy.clone()));
    tenancy.socket.iter().for_each(OwnFile::remove);
    if places.run_dir().exists() {
        service.projects.cache.save();
        store.close();
        tracing::info!("stopped");
    }
    // Clients that asked for the stop see their connection close only when the process is gone.
    std::mem::forget(farewells);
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
