//! The spec's TIME and RELTIME, always with milliseconds.

use jiff::SignedDuration;

use crate::db::Time;

pub fn absolute(time: Time) -> String {
    format!("{:.3}", time.0)
}

pub fn relative(duration: SignedDuration) -> String {
    let sign = if duration.is_negative() { "-" } else { "" };
    let millis = duration.as_millis().unsigned_abs();
    let seconds = millis / 1000;
    format!("{sign}{}:{:02}:{:02}.{:03}", seconds / 3600, seconds / 60 % 60, seconds % 60, millis % 1000)
}

pub fn between(start: Time, end: Time) -> String {
    relative(end.0.duration_since(start.0))
}
