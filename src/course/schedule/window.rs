//! Starting a timed window.

use super::{Phase, Schedule, Schedules};
use crate::course::{Assignment, ClassAccess, Member, OnAssignment};
use crate::db::{Db, Time};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

/// Starting again changes nothing: the first start holds.
pub async fn start(db: &Db, permit: &Permit<OnAssignment<ClassAccess>>) -> Result<Schedule> {
    let class = &permit.class;
    let assignment = &permit.assignment;
    let now = Time::now();
    let learner = permit.learner();
    let learner = learner.ok_or_else(|| Error::forbidden("Only a learner of this class can start its assignments."))?;
    let schedule = schedule_of(db, assignment, learner).await?;
    let refusal = match schedule.phase(now) {
        _ if class.archived => "This class is archived, and takes no more work.".into(),
        _ if schedule.window_minutes.is_none() => "This assignment is not timed, so there is nothing to start.".into(),
        Phase::Upcoming => format!("This assignment opens on {}.", class.local(&schedule.opens_at)),
        Phase::Closed => format!("This assignment closed on {}.", class.local(&schedule.closes_at)),
        Phase::Open | Phase::TimeUp => return Ok(schedule),
        Phase::Unstarted => {
            let mut tx = db.write().await?;
            let insert = sqlx::query!(
                "INSERT INTO window_starts (assignment_id, user_id, started_at) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                assignment.id,
                learner.user_id,
                now,
            );
            insert.execute(&mut *tx).await?;
            tx.commit().await?;
            return schedule_of(db, assignment, learner).await;
        }
    };
    Err(Error::Conflict(refusal))
}

async fn schedule_of(db: &Db, assignment: &Assignment, learner: &Member) -> Result<Schedule> {
    let schedules = Schedules::load(db, std::slice::from_ref(assignment), Some(learner.user_id)).await?;
    Ok(schedules.of(assignment, learner.user_id, &learner.section))
}
