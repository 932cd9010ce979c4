//! Dates as people read them, in the local time zone. A time is in seconds since the Unix epoch.

use jiff::Timestamp;
use jiff::tz::TimeZone;

const DAY_SECONDS: u64 = 24 * 60 * 60;

pub fn days_since(seconds: u64) -> usize {
    let now = Timestamp::now().as_second().max(0).cast_unsigned();
    (now.saturating_sub(seconds) / DAY_SECONDS) as usize
}

pub fn day(time: u64) -> String {
    formatted(time, "%Y-%m-%d")
}

pub fn moment(time: u64) -> String {
    formatted(time, "%Y-%m-%d %H:%M:%S")
}

fn formatted(time: u64, format: &str) -> String {
    let moment = Timestamp::from_second(time.cast_signed()).unwrap_or_default();
    moment.to_zoned_datetime(TimeZone::system()).strftime(format).to_string()
}
