//! Renames that destroy nothing, where the system has them.

use std::{fs, io};

use camino::Utf8Path;
#[cfg(target_os = "linux")]
use rustix::fs::{CWD, RenameFlags, renameat_with};

/// Swaps two files in one step. Fails on file systems that can't do it, such as NFS.
#[cfg(target_os = "linux")]
pub fn exchange(a: &Utf8Path, b: &Utf8Path) -> io::Result<()> {
    Ok(renameat_with(CWD, a.as_std_path(), CWD, b.as_std_path(), RenameFlags::EXCHANGE)?)
}

#[cfg(not(target_os = "linux"))]
pub fn exchange(_: &Utf8Path, _: &Utf8Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn without_replacing(from: &Utf8Path, to: &Utf8Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if renameat_with(CWD, from.as_std_path(), CWD, to.as_std_path(), RenameFlags::NOREPLACE).is_ok() {
        return Ok(());
    }
    if to.symlink_metadata().is_ok() { Err(io::ErrorKind::AlreadyExists.into()) } else { fs::rename(from, to) }
}
