//! Starting `ctxcd`, and other helpers that outlive the client.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs, io};

use anyhow::{Context, Result};
use ctxc_proto::places::Places;
use xxhash_rust::xxh3::xxh3_64;

/// Returns the `ctxcd` beside this program, so that the two always match, or else the one on `PATH`.
pub fn ctxcd() -> Command {
    let name = format!("ctxcd{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().and_then(dunce::canonicalize).map(|ctxc| ctxc.with_file_name(&name));
    match beside {
        Ok(path) if path.exists() => Command::new(path),
        _ => Command::new(name),
    }
}

/// Returns the command that serves the socket. Windows can't replace a program while it runs, so there a copy runs.
pub fn server(places: &Places) -> Command {
    let installed = PathBuf::from(ctxcd().get_program());
    if cfg!(windows)
        && let Ok(copy) = private_copy(&installed, &places.host_dir().join("bin"))
    {
        let mut command = Command::new(copy);
        command.args(["serve", "--installed"]).arg(installed);
        return command;
    }
    let mut command = Command::new(installed);
    command.arg("serve");
    command
}

/// Returns a copy of the program, which is made once for each build.
/// Copies of other builds are removed, unless they still run.
fn private_copy(program: &Path, copies: &Path) -> io::Result<PathBuf> {
    let found = program.metadata()?;
    let dir = copies.join(format!("{:016x}", xxh3_64(format!("{} {:?}", found.len(), found.modified()?).as_bytes())));
    let copy = dir.join(program.file_name().unwrap_or_default());
    if !copy.exists() {
        fs::create_dir_all(&dir)?;
        let unfinished = tempfile::NamedTempFile::new_in(&dir)?.into_temp_path();
        fs::copy(program, &unfinished)?;
        // Another client may have been quicker.
        unfinished.persist(&copy).or_else(|failure| if copy.exists() { Ok(()) } else { Err(failure.error) })?;
    }
    for other in fs::read_dir(copies)?.flatten().filter(|other| other.path() != dir) {
        let _ = fs::remove_dir_all(other.path());
    }
    Ok(copy)
}

pub fn run(command: &mut Command) -> Result<Child> {
    command.spawn().with_context(|| format!("cannot run {}", command.get_program().display()))
}

pub fn daemon(places: &Places, stderr: Stdio) -> Result<Child> {
    run(detached(server(places).arg("--detach")).stderr(stderr))
}

/// Runs `ctxc daemon start` in the background, which also replaces a frozen or outdated daemon.
pub fn repair() -> Result<Child> {
    let mut command = Command::new(env::current_exe()?);
    // A process group of its own puts it out of reach of the next Ctrl-C at the prompt.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_build_runs_from_a_copy_of_its_own() {
        let dir = tempfile::tempdir().unwrap();
        let program = dir.path().join("ctxcd.exe");
        let copies = dir.path().join("bin");
        fs::write(&program, "old").unwrap();
        let old = private_copy(&program, &copies).unwrap();
        assert_eq!(private_copy(&program, &copies).unwrap(), old);

        fs::write(&program, "newer").unwrap();
        let new = private_copy(&program, &copies).unwrap();
        assert_eq!((fs::read_to_string(new).unwrap(), old.exists()), ("newer".to_owned(), false));
    }
}
