//! A state folder that several machines share: each has a daemon of its own.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::time::UNIX_EPOCH;

use ctxc_common::private_dir::create_private_dir;
use ctxc_proto::host;
use ctxc_proto::places::Places;

use crate::store::calendar::Calendar;

const UNUSED_AFTER_DAYS: usize = 30;

/// Makes this machine the state folder's first host, if the folder has none. A failure does the daemon no harm.
pub fn claim(places: &Places) {
    let path = places.first_host_file();
    if !places.state().exists() {
        let _ = create_private_dir(places.state());
    }
    // An empty file was written on a full disk.
    if fs::metadata(&path).is_ok_and(|file| file.len() == 0) {
        let _ = fs::remove_file(&path);
    }
    if let Ok(mut file) = fs::File::create_new(path) {
        let _ = file.write_all(host::name().as_bytes());
    }
}

/// Removes the folders of hosts that have long been unused, since containers get a new name at every start.
///
/// If a daemon does still run on such a host, it exits, and is replaced at its next query.
pub fn remove_unused(places: &Places) {
    let calendar = Calendar::with_today(places.state());
    let Ok(hosts) = fs::read_dir(places.later_hosts_dir()) else { return };
    for host in hosts.flatten() {
        let dir = host.path();
        let is_unused = last_used(&dir).is_some_and(|time| calendar.days_since(time) > UNUSED_AFTER_DAYS);
        if is_unused && dir != places.host_dir() {
            let _ = fs::remove_dir_all(dir);
        }
    }
}

/// When the host's socket folder last changed, in seconds since the Unix epoch.
fn last_used(host_dir: &Path) -> Option<u64> {
    let modified = fs::metadata(host_dir.join("run")).ok()?.modified().ok()?;
    Some(modified.duration_since(UNIX_EPOCH).ok()?.as_secs())
}
