//! What a daemon changes about its own process when it starts.

/// Leaves the terminal's session if `detach` is set, makes new files private, and allows more open files.
#[cfg(unix)]
pub fn prepare_process(detach: bool) {
    if detach {
        // This fails only for a group leader, which has no terminal to leave when a client started it.
        let _ = rustix::process::setsid();
    }
    rustix::process::umask(rustix::fs::Mode::RWXG | rustix::fs::Mode::RWXO);
    raise_open_file_limit();
    // The folder that the daemon started in may be on a drive that the user wants to unmount.
    let _ = std::env::set_current_dir("/");
}

/// Leaves the folder that the daemon started in, which could otherwise not be deleted.
#[cfg(not(unix))]
pub fn prepare_process(_detach: bool) {
    let _ = std::env::set_current_dir(std::env::temp_dir());
}

#[cfg(unix)]
fn raise_open_file_limit() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    /// macOS refuses a higher soft limit.
    const OPEN_FILES: u64 = 10_240;

    let Rlimit { current: Some(current), maximum } = getrlimit(Resource::Nofile) else { return };
    let wanted = maximum.unwrap_or(OPEN_FILES).min(OPEN_FILES);
    let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(current.max(wanted)), maximum });
}
