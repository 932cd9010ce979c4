//! Starting `ctxcd`, and other helpers that outlive the client.

use std::env;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

/// The one beside this program, so that the two always match; else the one on `PATH`.
pub fn ctxcd() -> Command {
    let name = format!("ctxcd{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().and_then(dunce::canonicalize).map(|ctxc| ctxc.with_file_name(&name));
    Command::new(beside.ok().filter(|path| path.exists()).unwrap_or_else(|| name.into()))
}

pub fn run(command: &mut Command) -> Result<Child> {
    command.spawn().with_context(|| format!("cannot run {}", command.get_program().display()))
}

pub fn daemon(stderr: Stdio) -> Result<Child> {
    run(detached(ctxcd().args(["serve", "--detach"])).stderr(stderr))
}

/// `ctxc daemon start` in the background, which also replaces a frozen or outdated daemon.
pub fn repair() -> Result<Child> {
    let mut command = Command::new(env::current_exe()?);
    // Out of reach of the next Ctrl-C at the prompt.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    run(detached(command.args(["daemon", "start"])).stderr(Stdio::null()))
}

/// A pipe left open in the child would keep whoever reads our output waiting for ever.
#[cfg(unix)]
fn detached(command: &mut Command) -> &mut Command {
    close_fds::set_fds_cloexec(3, &[]);
    command.stdin(Stdio::null()).stdout(Stdio::null())
}

#[cfg(windows)]
fn detached(command: &mut Command) -> &mut Command {
    use std::io::{stderr, stdin, stdout};
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    const CREATE_NO_WINDOW: u32 = 0x800_0000;

    for handle in [stdin().as_raw_handle(), stdout().as_raw_handle(), stderr().as_raw_handle()] {
        // SAFETY: the call only changes a flag, and fails harmlessly for a handle that isn't valid.
        #[expect(unsafe_code)]
        let _ = unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW).stdin(Stdio::null()).stdout(Stdio::null())
}
