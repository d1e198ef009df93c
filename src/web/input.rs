//! Times and counts as they are typed into a form. Each error names its field.

use std::ops::RangeInclusive;

use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, TimeZone};

use crate::catalog::author::Allowed;
use crate::course::bounds::Bounds;
use crate::db::Time;
use crate::error::{Error, Result};
use crate::text::plain_char;
use crate::web::form::Posted;

const YEARS: RangeInclusive<i16> = 2000..=2999;
const TO_THE_MINUTE: &str = "%Y-%m-%dT%H:%M";
const TO_THE_SECOND: &str = "%Y-%m-%dT%H:%M:%S";

/// None if the field is empty. Of a time that the clock shows twice, it takes the later.
pub fn local_time(field: &str, typed: &str, zone: &TimeZone) -> Result<Option<Time>> {
    let words: Vec<String> = typed.split_whitespace().map(|word| word.chars().map(plain_char).collect()).collect();
    if words.is_empty() {
        return Ok(None);
    }
    let text = words.join("T");
    let read = [TO_THE_MINUTE, TO_THE_SECOND].into_iter().find_map(|format| DateTime::strptime(format, &text).ok());
    let Some(civil) = read.filter(|civil| YEARS.contains(&civil.year())) else {
        return Err(Error::Invalid(format!(
            "The {field} must be a date and a time such as 2027-03-01 23:59, in the years {} to {}.",
            YEARS.start(),
            YEARS.end()
        )));
    };
    let candidates = zone.to_ambiguous_timestamp(civil);
    if matches!(candidates.offset(), AmbiguousOffset::Gap { .. }) {
        return Err(Error::Invalid(format!(
            "The {field}, {}, does not exist in {}: the clocks skip it. Choose an earlier or a later time.",
            civil.strftime("%H:%M on %-d %b %Y"),
            zone.iana_name().unwrap_or("the class's zone")
        )));
    }
    Ok(Some(Time(candidates.later().map_err(Error::invalid)?)))
}

/// A due time or a cut-off, which takes in the whole of its minute.
pub fn deadline(field: &str, typed: &str, zone: &TimeZone) -> Result<Option<Time>> {
    Ok(local_time(field, typed, zone)?.map(Time::end_of_minute))
}

/// As a `datetime-local` input holds it.
pub fn time_value(instant: Time, zone: &TimeZone) -> String {
    let civil = zone.to_datetime(instant.0);
    civil.strftime(if civil.second() == 0 { TO_THE_MINUTE } else { TO_THE_SECOND }).to_string()
}

/// None if the field is empty.
pub fn count(bounds: &Bounds, typed: &str) -> Result<Option<u32>> {
    let text: String = typed.trim().chars().map(plain_char).collect();
    (!text.is_empty()).then(|| bounds.check(text.parse().map_err(|_| bounds.refusal())?)).transpose()
}

pub fn whole_number(allowed: &Allowed<i64>, typed: &str) -> Result<i64> {
    allowed.check_typed(grouped_digits(typed), typed)
}

/// A number as people type it, with or without marks between the thousands.
fn grouped_digits(typed: &str) -> Option<i64> {
    let plain: String = typed.chars().map(plain_char).collect();
    let parts: Vec<_> = plain.trim().split([',', ' ', '_']).collect();
    parts.concat().parse().ok().filter(|_| parts[1..].iter().all(|part| part.len() == 3))
}

/// A form that is refused before its sender is told of someone else's change must still meet that change.
pub fn keep_seen(seen: &mut String, posted: &Posted, refusal: &Error) {
    if !matches!(refusal, Error::Conflict(_)) && !posted.seen().is_empty() {
        *seen = posted.seen().into();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_berlin(typed: &str) -> Result<Option<String>> {
        let zone = TimeZone::get("Europe/Berlin").unwrap();
        Ok(local_time("due time", typed, &zone)?.map(|instant| instant.to_string()))
    }

    #[test]
    fn a_local_time_is_read_on_the_class_clock_and_a_repeated_one_is_the_later() {
        for (typed, instant) in [
            ("2027-03-27T23:59", "2027-03-27T22:59:00Z"),
            (" 2027-03-28  23:59:30 ", "2027-03-28T21:59:30Z"),
            ("2027-10-31T02:30", "2027-10-31T01:30:00Z"),
        ] {
            assert_eq!(in_berlin(typed).unwrap().unwrap(), instant);
        }
        assert_eq!(in_berlin(" ").unwrap(), None);
    }

    #[test]
    fn numbers_are_read_as_people_type_them_but_a_decimal_comma_is_no_thousands_mark() {
        assert_eq!([" 1,000 ", "−1 000", "１２"].map(grouped_digits), [Some(1000), Some(-1000), Some(12)]);
        assert_eq!(["1,5", "1.5", ""].map(grouped_digits), [None; 3]);
    }

    #[test]
    fn a_time_that_would_need_a_guess_is_refused() {
        for typed in ["2027-03-01", "2027-03-01T10:00Z", "2027-03-01T10:00+05:00", "27-03-01 10:00", "2027-02-30T10:00"]
        {
            assert!(in_berlin(typed).unwrap_err().to_string().contains("due time must be"), "{typed}");
        }
        assert!(in_berlin("2027-03-28T02:30").unwrap_err().to_string().contains("does not exist in Europe/Berlin"));
    }
}
