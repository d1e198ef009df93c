//! A learner's assignments across their classes.

use super::{Phase, Schedule, Schedules};
use crate::account::User;
use crate::course::{Assignment, Class};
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
