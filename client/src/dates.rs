//! Dates as people write and read them: in the local time zone. A time is in seconds since the Unix epoch.

use anyhow::{Context, Result};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

const DAY: i64 = 24 * 60 * 60;

/// The start of a date, or a number of days ago.
pub fn since(text: &str) -> Result<u64> {
    let second = match text.strip_suffix('d').and_then(|days| days.parse::<u32>().ok()) {
        Some(days) => Timestamp::now().as_second() - i64::from(days) * DAY,
        None => {
            let date: Date = text.parse().ok().context("give a date such as 2026-12-01, or days such as 7d")?;
            date.to_zoned_datetime(TimeZone::system())?.timestamp().as_second()
        }
    };
    Ok(second.try_into().unwrap_or(0))
}

pub fn days_since(seconds: u64) -> usize {
    let now = Timestamp::now().as_second().max(0).cast_unsigned();
    (now.saturating_sub(seconds) / DAY.cast_unsigned()) as usize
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
