//! Time as stored files give it: in seconds since the Unix epoch.

use std::time::{SystemTime, UNIX_EPOCH};

/// The seconds in a day.
pub const DAY: u64 = 24 * 60 * 60;

pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}
