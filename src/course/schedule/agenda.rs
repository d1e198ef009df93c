//! A learner's assignments across their classes.

use super::{Phase, Schedule, Schedules};
use crate::account::User;
use crate::course::{Assignment, Class, Part, Points, gradebook};
use crate::db::{Db, Time};
use crate::error::Result;

pub struct Entry {
    pub class: Class,
    pub assignment: Assignment,
    pub schedule: Schedule,
}

/// Those that have opened in classes that are not archived, by the learner's own due time.
pub async fn of(db: &Db, user: &User, now: Time) -> Result<Vec<Entry>> {
    let attended = sqlx::query!(
        r#"SELECT m.class_id AS "class_id!", m.section AS "section!"
           FROM members m JOIN classes c ON c.id = m.class_id
           WHERE m.user_id = ? AND m.role = 'learner' AND m.accepted AND NOT c.archived"#,
        user.id,
    );
    let mut entries = Vec::new();
    for place in attended.fetch_all(db.read()).await? {
        let class = Class::get(db, place.class_id).await?;
        let mut assignments = Assignment::of_class(db, class.id).await?;
        assignments.retain(|assignment| assignment.terms.opens_at <= now);
        let schedules = Schedules::load(db, &assignments, Some(user.id)).await?;
        entries.extend(assignments.into_iter().map(|assignment| Entry {
            class: class.clone(),
            schedule: schedules.of(&assignment, user.id, &place.section),
            assignment,
        }));
    }
    entries.sort_by_key(|entry| (entry.schedule.due_at, entry.assignment.id));
    Ok(entries)
}

/// Those that the learner can still work on, the most pressing first.
pub async fn due(db: &Db, user: &User, now: Time) -> Result<Vec<Entry>> {
    let mut entries = of(db, user, now).await?;
    entries.retain(|entry| matches!(entry.schedule.phase(now), Phase::Unstarted | Phase::Open));
    entries.sort_by_key(|entry| entry.schedule.due_at.min(entry.schedule.ends_at()));
    Ok(entries)
}

/// Work that can still raise a grade.
pub struct NextWork<'a> {
    pub entry: &'a Entry,
    /// None while a timed window keeps the parts back.
    pub part: Option<&'a Part>,
}

/// The first among those that are [`due`].
pub async fn next_work<'a>(db: &Db, user: &User, due: &'a [Entry], now: Time) -> Result<Option<NextWork<'a>>> {
    for entry in due {
        let Entry { class, assignment, schedule } = entry;
        let grade = gradebook::grade_of(db, class, assignment, *schedule, user.id).await?;
        let terms = &assignment.terms;
        let can_gain = |part: &&Part| {
            let next = grade.next_attempt(part, terms, &class.zone(), now);
            let used = grade.judged_at(part).filter(|graded| !graded.attempt.is_free).count();
            !next.solved && next.gain() > Points(0) && terms.attempt_limit.is_none_or(|limit| used < limit as usize)
        };
        if let Some(part) = assignment.parts.iter().find(can_gain) {
            return Ok(Some(NextWork { entry, part: schedule.shows_problems(now).then_some(part) }));
        }
    }
    Ok(None)
}
