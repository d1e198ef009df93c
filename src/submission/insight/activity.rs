//! How much a learner sent on each recent day.

use jiff::ToSpan;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::db::{Db, Time};
use crate::error::Result;

const DAYS: i32 = 28;
const DAY_MS: i64 = 24 * 60 * 60 * 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Day {
    /// In UTC.
    pub date: Date,
    pub sent: u32,
    pub accepted: u32,
}

/// The last four weeks, oldest first, with the idle days too.
pub async fn activity(db: &Db, user_id: i64) -> Result<Vec<Day>> {
    let now = Time::now().0;
    let first_date = now.to_zoned(TimeZone::UTC).date().saturating_sub((DAYS - 1).days());
    let since = (now.as_millisecond() / DAY_MS - i64::from(DAYS - 1)) * DAY_MS;
    let query = sqlx::query!(
        r#"SELECT s.created_at, j.verdict AS "verdict?"
           FROM submissions s LEFT JOIN judgings j ON j.submission_id = s.id AND j.current
           WHERE s.user_id = ? AND s.created_at >= ?"#,
        user_id,
        since,
    );
    let dates = first_date.series(1.day()).take(DAYS as usize);
    let mut days: Vec<_> = dates.map(|date| Day { date, sent: 0, accepted: 0 }).collect();
    for row in query.fetch_all(db.read()).await? {
        if let Some(day) = days.get_mut(((row.created_at - since) / DAY_MS) as usize) {
            day.sent += 1;
            day.accepted += u32::from(row.verdict.as_deref() == Some("accepted"));
        }
    }
    Ok(days)
}
