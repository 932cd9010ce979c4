//! What watching can be trusted with on each system.

use camino::Utf8Path;
use ctxc_proto::request::Launch;

use super::folder::{FolderWatch, WatchDepth};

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

pub(super) fn is_worth_watching(watch: &FolderWatch, launch: &Launch) -> bool {
    let dir = Utf8Path::new(&*watch.dir);
    // On macOS a watch is always recursive.
    reports_every_change(dir) && (!cfg!(target_os = "macos") || has_little_below(dir, watch.depth, launch))
}

/// Whether a recursive watch would be quiet. It wouldn't above the project, the home folder or the transcripts.
fn has_little_below(dir: &Utf8Path, depth: WatchDepth, Launch { dir: project, env }: &Launch) -> bool {
    let config = ctxc_common::project::user_dir(env);
    let mut busy = [project.parent(), env.home.as_deref(), config.as_deref()].into_iter().flatten();
    !busy.any(|busy| busy.starts_with(dir)) && (dir.starts_with(project) || depth == WatchDepth::Contents)
}

/// Network and shared mounts stay silent about what other machines write.
#[cfg(target_os = "linux")]
fn reports_every_change(dir: &Utf8Path) -> bool {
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
    rustix::fs::statfs(dir.as_std_path()).is_ok_and(|mount| !silent.contains(&(mount.f_type as u32)))
}

#[cfg(target_os = "macos")]
fn reports_every_change(dir: &Utf8Path) -> bool {
    const MNT_LOCAL: u32 = 0x1000;
    rustix::fs::statfs(dir.as_std_path()).is_ok_and(|mount| mount.f_flags & MNT_LOCAL != 0)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn reports_every_change(_: &Utf8Path) -> bool {
    true
}

#[cfg(test)]
mod tests {
    use ctxc_proto::request::Environment;

    use super::*;

    #[test]
    fn a_recursive_watch_stays_off_the_disk_the_home_folder_and_the_transcripts() {
        let env = Environment { home: Some("/Users/me".into()), ..Environment::default() };
        let launch = Launch { dir: "/Users/me/code/shop".into(), env };
        for dir in ["/", "/Users", "/Users/me", "/Users/me/code", "/Users/me/.claude"] {
            assert!(!has_little_below(dir.into(), WatchDepth::Contents, &launch), "{dir}");
        }
        assert!(!has_little_below("/Library".into(), WatchDepth::Names, &launch));
        assert!(!has_little_below("/Users/me/.claude/projects".into(), WatchDepth::Names, &launch));
        assert!(has_little_below("/Users/me/code/shop".into(), WatchDepth::Names, &launch));
        assert!(has_little_below("/Users/me/.claude/rules".into(), WatchDepth::Contents, &launch));
    }
}
