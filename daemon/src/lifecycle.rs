//! Becoming the one daemon, and leaving when that is no longer so.

use std::fs::{self, File, TryLockError};
use std::hash::{Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use ctxc_proto::places::{Places, create_private_dir};
use ctxc_proto::wire::RELEASE;
use interprocess::local_socket::{Stream, traits::Stream as _};
use tokio::sync::{Notify, broadcast};
use xxhash_rust::xxh3::Xxh3Default;

use crate::monitor::Monitor;
use crate::projects::{Projects, Resident};
use crate::service::Service;
use crate::store::Store;
use crate::watcher::Watcher;
use crate::{allocator, log, server};

/// How long the lock's holder may go without a socket before it counts as stuck.
const HANDOVER: Duration = Duration::from_secs(3);
const EVENT_BACKLOG: usize = 256;

/// The files whose loss or replacement means that this daemon should go.
pub struct Tenancy {
    /// The lock file and the socket, each with its identity.
    own_files: Vec<(PathBuf, Option<u64>)>,
    program: PathBuf,
    build: Option<u64>,
    pub stop: Notify,
}

impl Tenancy {
    pub fn stop_if_evicted(&self) {
        if self.own_files.iter().any(|(path, identity)| inode(path) != *identity) {
            self.stop.notify_one();
        }
    }

    /// Catches an upgrade that keeps the version number.
    pub fn is_outdated(&self) -> bool {
        build(&self.program).is_some_and(|build| Some(build) != self.build)
    }
}

fn build(program: &Path) -> Option<u64> {
    let found = fs::metadata(program).ok()?;
    let mut hasher = Xxh3Default::new();
    (found.len(), found.modified().ok()).hash(&mut hasher);
    Some(hasher.finish())
}

#[cfg(unix)]
fn inode(path: &Path) -> Option<u64> {
    fs::symlink_metadata(path).ok().map(|found| std::os::unix::fs::MetadataExt::ino(&found))
}

#[cfg(not(unix))]
fn inode(path: &Path) -> Option<u64> {
    path.exists().then_some(0)
}

pub fn run(places: &Places, detach: bool) -> Result<()> {
    allocator::share_heaps();
    settle_in(detach);
    let socket = places.socket();
    let socket_dir = if cfg!(unix) { socket.parent().unwrap_or(&socket).to_owned() } else { places.run_dir() };
    for dir in [&places.run_dir(), &socket_dir] {
        create_private_dir(dir).with_context(|| format!("cannot create {}", dir.display()))?;
    }
    let lock_path = places.lock_file();
    let Some(_lock) = take_lock(places, &lock_path)? else {
        // Losing the race to start is no error, but someone at a terminal should hear of it.
        return if detach { Ok(()) } else { bail!("a daemon is already running") };
    };
    log::start(places.log_file(), !detach);

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime
        .block_on(async { server::bind(places) })
        .with_context(|| format!("cannot listen on {}", socket.display()))?;
    let program = std::env::current_exe()?;
    let own_files = [Some(lock_path), cfg!(unix).then(|| socket.clone())].into_iter().flatten();
    let tenancy = Arc::new(Tenancy {
        own_files: own_files.map(|path| (path.clone(), inode(&path))).collect(),
        build: build(&program),
        program,
        stop: Notify::new(),
    });

    let (tasks, inbox) = mpsc::channel();
    let store = Arc::new(Store::open(places.state(), tenancy.build.unwrap_or_default()));
    let watcher = Watcher::start([places.run_dir(), socket_dir], &tasks);
    let resident = Resident { store: store.clone(), watcher, tasks, changes: broadcast::Sender::new(EVENT_BACKLOG) };
    let service = Arc::new(Service { projects: Projects::new(places, Some(resident)) });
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
    let farewells = runtime.block_on(server::serve(listener, service, tenancy.clone()));
    if tenancy.own_files.get(1).is_some_and(|(socket, identity)| inode(socket) == *identity) {
        let _ = fs::remove_file(&socket);
    }
    if places.run_dir().exists() {
        store.flush();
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

/// `None` when another daemon is serving.
fn take_lock(places: &Places, path: &Path) -> Result<Option<File>> {
    let context = || format!("cannot lock {}", path.display());
    let mut lock = File::options().create(true).truncate(false).write(true).open(path).with_context(context)?;
    let holder = || fs::read_to_string(path).unwrap_or_default();
    let (mut suspect, mut since) = (holder(), Instant::now());
    loop {
        match lock.try_lock() {
            Ok(()) => break,
            Err(TryLockError::Error(error)) => return Err(error).with_context(context),
            Err(TryLockError::WouldBlock) if Stream::connect(places.socket_name()?).is_ok() => return Ok(None),
            Err(TryLockError::WouldBlock) if holder() != suspect => (suspect, since) = (holder(), Instant::now()),
            Err(TryLockError::WouldBlock) if since.elapsed() > HANDOVER * 2 => {
                bail!("process {suspect} holds {} but doesn't listen", path.display())
            }
            Err(TryLockError::WouldBlock) => {
                if let Some(stuck) = suspect.parse().ok().filter(|_| since.elapsed() > HANDOVER) {
                    ctxc_proto::process::kill(stuck);
                }
                thread::sleep(Duration::from_millis(10));
            }
        }
    }
    // On a full disk the lock still works without its note.
    let _ = lock.set_len(0).and_then(|()| write!(lock, "{}", std::process::id()));
    Ok(Some(lock))
}
