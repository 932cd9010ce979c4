//! Ending a daemon that no longer answers, and never anything else.

/// Kills the process if it runs `ctxcd`, and says whether it did.
#[cfg(target_os = "linux")]
pub fn kill_if_daemon(pid: u32) -> bool {
    use rustix::process::{Pid, PidfdFlags, Signal, pidfd_open, pidfd_send_signal};

    // The handle is opened first, so that the number can't pass to another process unnoticed.
    let handle = Pid::from_raw(pid.cast_signed()).map(|pid| pidfd_open(pid, PidfdFlags::empty()));
    let (Some(Ok(handle)), Ok(program)) = (handle, std::fs::read_link(format!("/proc/{pid}/exe"))) else {
        return false;
    };
    let is_daemon = program.ends_with("ctxcd") || program.ends_with("ctxcd (deleted)");
    is_daemon && pidfd_send_signal(handle, Signal::KILL).is_ok()
}

#[cfg(windows)]
pub fn kill_if_daemon(pid: u32) -> bool {
    let filters = ["/FI", &format!("PID eq {pid}"), "/FI", "IMAGENAME eq ctxcd.exe"];
    std::process::Command::new("taskkill").arg("/F").args(filters).output().is_ok_and(|run| run.status.success())
}

/// Other systems give no way to be sure which program a process runs.
#[cfg(not(any(target_os = "linux", windows)))]
pub fn kill_if_daemon(_: u32) -> bool {
    false
}
