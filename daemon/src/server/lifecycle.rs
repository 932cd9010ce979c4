//! Starting the daemon's parts, and stopping them.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread;

use anyhow::{Context, Result, bail};
use ctxc_common::private_dir::create_private_dir;
use ctxc_proto::places::Places;
use ctxc_proto::wire::RELEASE;

use super::service::Service;
use super::socket;
use crate::process::instance::Instance;
use crate::process::{allocator, hosts, lock, log, setup};
use crate::store::cache::SledStore;
use crate::transcripts::IndexAccess;
use crate::watch::OwnDirs;
use crate::workspace::monitor::Monitor;
use crate::workspace::{Background, Workspace};

/// One project takes only a few threads, but every folder on a drive that hangs is a project.
const MAX_THREADS: usize = 4096;

/// Serves until the daemon is told to stop, and then ends the process.
///
/// `installed` is the program to watch for upgrades, when this one runs from a copy.
pub fn run_daemon(places: &Places, detach: bool, installed: Option<PathBuf>) -> Result<()> {
    allocator::configure();
    setup::prepare_process(detach);
    hosts::claim(places);
    let places = &places.for_this_host();
    let own_dirs = create_own_dirs(places)?;
    let Some(lock) = lock::take(places)? else {
        // Losing the race to start is no error, but someone at a terminal should hear of it.
        if detach {
            return Ok(());
        }
        bail!("a daemon is already running");
    };
    log::start(places.log_file(), !detach);

    let runtime =
        tokio::runtime::Builder::new_current_thread().max_blocking_threads(MAX_THREADS).enable_all().build()?;
    let listener = runtime
        .block_on(async { socket::bind(places) })
        .with_context(|| format!("cannot listen on {}", places.socket().display()))?;
    let program = match installed {
        Some(program) => program,
        None => std::env::current_exe()?,
    };
    let instance = Arc::new(Instance::new(lock, places.socket(), program));

    hosts::remove_unused(places);
    let store = Arc::new(SledStore::open(places.host_dir(), instance.build.unwrap_or_default()));
    let workspace = start_workspace(places, store.clone(), own_dirs, instance.clone());

    tracing::info!("ctxcd {RELEASE} is listening, as process {}", std::process::id());
    let awaiting_exit = runtime.block_on(socket::serve(listener, Service::new(workspace.clone()), instance.clone()));
    instance.remove_socket();
    // A state folder that the user has deleted stays deleted.
    if places.run_dir().exists() {
        workspace.cache.save();
        store.close();
        tracing::info!("stopped");
    }
    // Clients that asked for the stop see their connection close only when the process is gone.
    std::mem::forget(awaiting_exit);
    std::process::exit(0)
}

fn create_own_dirs(places: &Places) -> Result<OwnDirs> {
    let mut own_dirs = OwnDirs { run: places.run_dir(), socket: places.run_dir() };
    // A pipe on Windows is in no folder.
    if cfg!(unix)
        && let Some(dir) = places.socket().parent()
    {
        own_dirs.socket = dir.to_owned();
    }
    for dir in [&own_dirs.run, &own_dirs.socket] {
        create_private_dir(dir).with_context(|| format!("cannot create {}", dir.display()))?;
    }
    Ok(own_dirs)
}

/// Opens the workspace, and starts the threads that work on it in the background.
fn start_workspace(
    places: &Places,
    store: Arc<SledStore>,
    own_dirs: OwnDirs,
    instance: Arc<Instance>,
) -> Arc<Workspace> {
    let (task_sender, tasks) = mpsc::channel();
    let background = Arc::new(Background::start(store, own_dirs, task_sender));
    let workspace = Arc::new(Workspace::new(places, Some(background.clone()), IndexAccess::ReadAndWrite));
    // The index is migrated whether or not anyone asks for usage, since its older format can hold passwords.
    thread::spawn({
        let workspace = workspace.clone();
        move || workspace.index.migrate()
    });
    thread::spawn({
        let workspace = workspace.clone();
        move || Monitor::new(&workspace, &background, &instance).run(&tasks)
    });
    workspace
}
