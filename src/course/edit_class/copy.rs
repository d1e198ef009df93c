//! Copying a class to a new term.

use jiff::Span;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::{Settings, insert};
use crate::account::audit::Topic;
use crate::course::{Assignment, Class, OverseeClass, Terms, edit_assignment};
use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::text::counted;

const YEARS: std::ops::RangeInclusive<i16> = 2000..=2199;

/// The day, on the class's clock, on which its first assignment opens.
pub fn first_day(class: &Class, assignments: &[Assignment]) -> Option<Date> {
    let first = assignments.iter().map(|assignment| assignment.terms.opens_at).min()?;
    Some(class.zone().to_datetime(first.0).date())
}

/// Copies the staff and the assignments, and nothing about any learner. The first assignment, if there is one, opens
/// on `day`.
pub async fn to_new_term(db: &Db, permit: &Permit<OverseeClass>, name: &str, day: Option<Date>) -> Result<Class> {
    let class = &permit.class;
    let settings = Settings { name: name.into(), time_zone: class.time_zone.clone() }.checked()?;
    let assignments = Assignment::of_class(db, class.id).await?;
    let days = match first_day(class, &assignments) {
        Some(old) => checked_day(day)?.duration_since(old).as_hours() / 24,
        None => 0,
    };
    let zone = class.zone();
    let mut tx = db.write().await?;
    let copy = insert(&mut tx, settings).await?;
    sqlx::query!(
        "INSERT INTO members (class_id, user_id, role, full_name, email, created_at)
         SELECT ?, user_id, role, full_name, email, ? FROM members WHERE class_id = ? AND role != 'learner'",
        copy.id,
        Time::now(),
        class.id,
    )
    .execute(&mut *tx)
    .await?;
    for old in assignments {
        let Assignment { title, terms, .. } = &old;
        let times = [terms.opens_at, terms.due_at, terms.closes_at].map(|time| shifted(time, days, &zone));
        let [Some(opens_at), Some(due_at), Some(closes_at)] = times else {
            return Err(Error::Invalid(format!("“{title}” would end after the year 9999. Choose an earlier day.")));
        };
        if opens_at >= due_at || due_at > closes_at {
            return Err(Error::Invalid(format!(
                "A clock change would put the times of “{title}” out of order. Choose another first day."
            )));
        }
        let terms = Terms { opens_at, due_at, closes_at, ..terms.clone() };
        let mut new = Assignment { public_id: PublicId::random(), class_id: copy.id, terms, ..old };
        edit_assignment::clear_unearnable(&mut tx, &permit.user, &copy, &mut new).await?;
        edit_assignment::store(&mut tx, &new).await?;
    }
    let text =
        format!("Copied the staff and assignments of “{}”, moving dates by {}.", class.name, counted(days, "day"));
    copy.log(&mut tx, &permit.user, Topic::Deadlines, None, &text).await?;
    tx.commit().await?;
    Ok(copy)
}

fn checked_day(day: Option<Date>) -> Result<Date> {
    day.filter(|day| YEARS.contains(&day.year())).ok_or_else(|| {
        let (first, last) = YEARS.into_inner();
        Error::Invalid(format!("Give the first day as a date from {first} to {last}, such as 2027-09-06."))
    })
}

/// The same time on the clock, `days` later. One that a clock change skips or repeats becomes the later choice.
fn shifted(time: Time, days: i64, zone: &TimeZone) -> Option<Time> {
    let on_the_clock = zone.to_datetime(time.0).checked_add(Span::new().try_days(days).ok()?).ok()?;
    zone.to_ambiguous_timestamp(on_the_clock).later().ok().map(Time)
}
