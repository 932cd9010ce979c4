//! A state folder that several machines share: each has a daemon of its own.

use std::fs;
use std::io::Write;
use std::time::UNIX_EPOCH;

use ctxc_common::private_dir::create_private_dir;
use ctxc_proto::host;
use ctxc_proto::places::Places;

use crate::store::calendar::Calendar;

const UNUSED_AFTER_DAYS: usize = 30;

/// Becomes the state folder's first host, if it has none. Failing to changes nothing for this one.
pub fn claim(places: &Places) {
    let path = places.first_host_file();
    if !places.state().exists() {
        let _ = create_private_dir(places.state());
    }
    // Empty, it was written on a full disk.
    if fs::metadata(&path).is_ok_and(|file| file.len() == 0) {
        let _ = fs::remove_file(&path);
    }
    let _ = fs::File::create_new(path).and_then(|mut file| file.write_all(host::name().as_bytes()));
}

/// Containers get a new name at every start. A daemon that does still run leaves, and is replaced
/// at its next query.
pub fn remove_unused(places: &Places) {
    let calendar = Calendar::with_today(places.state());
    for host in fs::read_dir(places.later_hosts_dir()).into_iter().flatten().flatten() {
        let last_used = fs::metadata(host.path().join("run")).and_then(|run| run.modified());
        let last_used = last_used.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        if last_used.is_some_and(|time| calendar.days_since(time.as_secs()) > UNUSED_AFTER_DAYS)
            && host.path() != places.host_dir()
        {
            let _ = fs::remove_dir_all(host.path());
        }
    }
}
