//! What one more attempt at a part could do to a grade.

use jiff::tz::TimeZone;

use super::{Grade, penalty, worth};
use crate::course::{Counting, Part, Points, Terms};
use crate::db::Time;
use crate::text::counted;

#[derive(Clone, Copy, Debug)]
pub struct NextAttempt {
    /// The part's own.
    pub points: Points,
    pub earned: Points,
    pub solved: bool,
    pub days_late: u32,
    /// The percentage that lateness takes off.
    pub penalty: u32,
    /// The worth of an attempt that scores 100.
    pub at_best: Points,
    pub counting: Counting,
    pub overridden: bool,
}

impl Grade {
    /// For an attempt that is received `now`, and taken.
    pub fn next_attempt(&self, part: &Part, terms: &Terms, zone: &TimeZone, now: Time) -> NextAttempt {
        let days_late = self.schedule.days_late(now, zone);
        let penalty = penalty(terms.late_percent_per_day, days_late);
        NextAttempt {
            points: part.points,
            earned: self.earned_at(part),
            solved: self.solves(part),
            days_late,
            penalty,
            at_best: worth(part.points, 100, penalty),
            counting: self.counting,
            overridden: self.overridden.is_some(),
        }
    }
}

impl NextAttempt {
    /// The most that the grade can rise by.
    pub fn gain(&self) -> Points {
        if self.overridden { Points(0) } else { Points((self.at_best.0 - self.earned.0).max(0)) }
    }

    /// Whether the part can end up with fewer points than it has.
    pub fn can_lose(&self) -> bool {
        self.counting == Counting::Last && self.earned > Points(0)
    }

    /// What a learner must know before sending. None if sending costs nothing.
    pub fn warning(&self) -> Option<String> {
        let Self { points, earned, days_late, penalty, at_best, .. } = *self;
        let days = counted(days_late, "day");
        let late = (days_late > 0).then(|| match penalty {
            0 => format!("Work sent now is {days} late, which costs no points."),
            _ => {
                format!("Work sent now is {days} late and loses {penalty}%, so it earns at most {at_best} of {points}.")
            }
        });
        let replaces = (self.can_lose() && !self.overridden).then(|| {
            format!(
                "The last attempt counts, so what you send replaces the {earned} that you have, even if it earns less."
            )
        });
        let overridden =
            self.overridden.then(|| "Your instructor has set this grade, so more work leaves it as it is.".into());
        let sentences: Vec<String> = [late, replaces, overridden].into_iter().flatten().collect();
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }
}
