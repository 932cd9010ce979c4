//! What watching can be trusted with on each system.

use std::path::Path;

/// Windows has a pipe, and no socket file that could be deleted.
pub(super) const WATCHES_OWN_FOLDERS: bool = cfg!(unix);

pub(super) fn max_watches() -> usize {
    if cfg!(windows) {
        // A watched folder can't be renamed or deleted there, so everything is polled.
        0
    } else if cfg!(target_os = "linux") {
        // The kernel has a limit of its own, and reaching it is handled.
        usize::MAX
    } else {
        // Each root takes descriptors, which sled and clients need too.
        open_file_limit() / 16
    }
}

fn open_file_limit() -> usize {
    #[cfg(unix)]
    if let Some(limit) = rustix::process::getrlimit(rustix::process::Resource::Nofile).current {
        return limit as usize;
    }
    1 << 16
}

/// Network and shared mounts stay silent about what other machines write.
#[cfg(target_os = "linux")]
pub(super) fn reports_every_change(dir: &Path) -> bool {
    const NFS: u32 = 0x6969;
    const SMB: u32 = 0x517b;
    const SMB2: u32 = 0xfe53_4d42;
    const CIFS: u32 = 0xff53_4d42;
    const FUSE: u32 = 0x6573_5546;
    const PLAN9: u32 = 0x0102_1997;
    const CEPH: u32 = 0x00c3_6400;
    const AFS: u32 = 0x5346_414f;
    const LUSTRE: u32 = 0x0bd0_0bd0;
    const VIRTUALBOX: u32 = 0x786f_4256;
    const WSL: u32 = 0x5346_4846;
    let silent = [NFS, SMB, SMB2, CIFS, FUSE, PLAN9, CEPH, AFS, LUSTRE, VIRTUALBOX, WSL];
    rustix::fs::statfs(dir).is_ok_and(|mount| !silent.contains(&(mount.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
pub(super) fn reports_every_change(_: &Path) -> bool {
    true
}
