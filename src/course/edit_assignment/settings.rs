//! What an assignment is to be, and the rules for it.

use crate::course::bounds::{Bounds, MAX_MINUTES};
use crate::course::{Part, Terms};
use crate::error::{Error, Result};
use crate::problem::markdown;

pub const MAX_TITLE_CHARACTERS: usize = 100;
pub const LATE_PERCENT: Bounds = Bounds("late penalty", 0..=100);
pub const ATTEMPTS: Bounds = Bounds("attempt limit", 1..=1000);
pub const WINDOW_MINUTES: Bounds = Bounds("timed window, in minutes,", 1..=MAX_MINUTES);
const MAX_PARTS: usize = 100;
const MAX_DESCRIPTION_BYTES: usize = 16 * 1024;

pub struct Settings {
    pub title: String,
    pub description: String,
    pub terms: Terms,
    pub parts: Vec<Part>,
    /// The slugs of the problems that come first, as a track has them.
    pub order: Vec<String>,
}

impl Settings {
    /// The parts come back in `order`, and then in that of the catalogue.
    pub(super) fn checked(self) -> Result<Self> {
        let Self { title, description, terms, mut parts, order } = self;
        let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
        if !(1..=MAX_TITLE_CHARACTERS).contains(&title.chars().count()) || title.contains(char::is_control) {
            return Err(Error::Invalid(format!("A title is 1 to {MAX_TITLE_CHARACTERS} printable characters.")));
        }
        let description = markdown::tidy(&description);
        if description.len() > MAX_DESCRIPTION_BYTES {
            let limit = MAX_DESCRIPTION_BYTES / 1024;
            return Err(Error::TooLarge(format!("The description is too long: the limit is {limit} KiB.")));
        }
        if terms.due_at.whole_minute() <= terms.opens_at {
            return Err(Error::invalid("The due time must come after the opening time."));
        }
        if terms.closes_at < terms.due_at {
            return Err(Error::invalid("The cut-off cannot come before the due time."));
        }
        LATE_PERCENT.check(terms.late_percent_per_day.into())?;
        terms.attempt_limit.map(|limit| ATTEMPTS.check(limit)).transpose()?;
        terms.window_minutes.map(|minutes| WINDOW_MINUTES.check(minutes)).transpose()?;
        if parts.is_empty() {
            return Err(Error::invalid("Give points to at least one way of solving a problem."));
        }
        if parts.len() > MAX_PARTS {
            return Err(Error::Invalid(format!("An assignment may have at most {MAX_PARTS} parts.")));
        }
        let place = |part: &Part| order.iter().position(|slug| *slug == part.problem_slug).unwrap_or(usize::MAX);
        parts.sort_by_cached_key(|part| (place(part), part.problem_id, part.kind as u8));
        Ok(Self { title, description, terms, parts, order })
    }
}
