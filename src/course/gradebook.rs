//! Grades, worked out afresh from what is stored, so that none can be stale.

pub mod export;
pub mod overrides;
pub mod sheet;

use std::collections::HashMap;
use std::sync::Arc;

use jiff::tz::TimeZone;
use sqlx::types::Json;

use super::grade::{Attempt, Grade, Override};
use super::{Assignment, Class, ClassAccess, Member, Points, Schedule, Schedules};
use crate::db::{Db, PublicId, Scope, Time};
use crate::error::Result;
use crate::judge::Verdict;
use crate::policy::permit::Permit;
use crate::submission::Kind;

/// All that some learners' grades at some assignments depend on. Loading costs one index look-up for each pair.
pub(super) struct Records {
    zone: TimeZone,
    schedules: Schedules,
    entries: Entries,
}

/// By assignment and user.
struct Entries {
    attempts: HashMap<(i64, i64), Vec<Attempt>>,
    overrides: HashMap<(i64, i64), Override>,
}

impl Entries {
    async fn load(db: &Db, assignment_ids: &[i64], user_ids: &[i64]) -> Result<Self> {
        let rows = sqlx::query!(
            r#"SELECT s.id AS "id!", s.public_id AS "public_id!: PublicId", s.assignment_id AS "assignment_id!",
                      s.user_id AS "user_id!", s.problem_id AS "problem_id!", s.kind AS "kind!: Kind",
                      s.created_at AS "created_at!: Time", j.verdict AS "verdict?", j.score AS "score?: u8",
                      EXISTS (SELECT 1 FROM judgings e INDEXED BY judge_errors
                              WHERE e.submission_id = s.id AND e.verdict = 'judge_error') AS "is_free!: bool",
                      s.id IN (SELECT submission_id FROM retried_submissions) AS "is_retried!: bool"
               FROM submissions s INDEXED BY submissions_by_assignment
               LEFT JOIN judgings j INDEXED BY current_results ON j.submission_id = s.id AND j.current
               WHERE s.assignment_id IS NOT NULL AND s.assignment_id IN (SELECT value FROM json_each(?))
                 AND s.user_id IN (SELECT value FROM json_each(?))"#,
            Json(assignment_ids),
            Json(user_ids),
        );
        let mut attempts: HashMap<_, Vec<_>> = HashMap::new();
        for row in rows.fetch_all(db.read()).await? {
            attempts.entry((row.assignment_id, row.user_id)).or_default().push(Attempt {
                id: row.id,
                public_id: row.public_id,
                problem_id: row.problem_id,
                kind: row.kind,
                received_at: row.created_at,
                result: row.verdict.as_deref().and_then(Verdict::from_id).zip(row.score).filter(|_| !row.is_retried),
                is_free: row.is_free,
            });
        }
        attempts.values_mut().for_each(|list| list.sort_by_key(|attempt| (attempt.received_at, attempt.id)));

        let rows = sqlx::query!(
            "SELECT assignment_id, user_id, points, reason, created_at FROM grade_overrides
             WHERE assignment_id IN (SELECT value FROM json_each(?)) AND user_id IN (SELECT value FROM json_each(?))",
            Json(assignment_ids),
            Json(user_ids),
        );
        let overrides = rows.fetch_all(db.read()).await?.into_iter().map(|row| {
            let set = Override { points: Points(row.points), reason: row.reason, created_at: row.created_at.into() };
            ((row.assignment_id, row.user_id), set)
        });
        Ok(Self { attempts, overrides: overrides.collect() })
    }

    fn grade(&self, assignment: &Assignment, user_id: i64, schedule: Schedule, zone: &TimeZone) -> Grade {
        let key = (assignment.id, user_id);
        let attempts = self.attempts.get(&key).map(Vec::as_slice).unwrap_or_default();
        Grade::work_out(assignment, schedule, zone, attempts, self.overrides.get(&key).cloned())
    }
}

impl Records {
    pub async fn load(db: &Db, class: &Class, assignments: &[Assignment], learners: &[Member]) -> Result<Self> {
        let assignment_ids: Vec<_> = assignments.iter().map(|assignment| assignment.id).collect();
        let user_ids: Vec<_> = learners.iter().map(|learner| learner.user_id).collect();
        let entries = Entries::load(db, &assignment_ids, &user_ids).await?;
        let only_user = if let [learner] = learners { Some(learner.user_id) } else { None };
        let schedules = Schedules::load(db, assignments, only_user).await?;
        Ok(Self { zone: class.zone(), schedules, entries })
    }

    pub fn grade(&self, assignment: &Assignment, learner: &Member) -> Grade {
        let schedule = self.schedules.of(assignment, learner.user_id, &learner.section);
        self.entries.grade(assignment, learner.user_id, schedule, &self.zone)
    }
}

/// For a learner whose schedule is known. Each problem's page asks, so what it rests on is cached.
pub async fn grade_of(
    db: &Db,
    class: &Class,
    assignment: &Assignment,
    schedule: Schedule,
    user_id: i64,
) -> Result<Grade> {
    let read = async { Entries::load(db, &[assignment.id], &[user_id]).await.map(Arc::new) };
    let entries = db.cached("grade entries", Scope::WorkOf(user_id), (assignment.id, user_id), read).await?;
    Ok(entries.grade(assignment, user_id, schedule, &class.zone()))
}

/// The user's own, one for each assignment in their order. Staff have none.
pub async fn own_grades(db: &Db, permit: &Permit<ClassAccess>, assignments: &[Assignment]) -> Result<Vec<Grade>> {
    let Some(learner) = permit.learner() else { return Ok(Vec::new()) };
    let records = Records::load(db, &permit.class, assignments, std::slice::from_ref(learner)).await?;
    Ok(assignments.iter().map(|assignment| records.grade(assignment, learner)).collect())
}

/// `before` and `after` are what the attempts earn. If `overridden`, the grade itself stays as it is.
#[derive(Clone, Debug)]
pub struct GradeChange {
    pub learner: Member,
    pub assignment_id: i64,
    pub assignment_title: String,
    pub before: Points,
    pub after: Points,
    pub overridden: bool,
}

/// What would change if the submissions with these row ids had these results, by learner's name.
pub(super) async fn changes_if(
    db: &Db,
    class: &Class,
    results: &HashMap<i64, (Verdict, u8)>,
) -> Result<Vec<GradeChange>> {
    let assignments = Assignment::of_class(db, class.id).await?;
    let learners = class.learners(db).await?;
    let records = Records::load(db, class, &assignments, &learners).await?;
    let supposed = |old: &Attempt| Attempt { result: results.get(&old.id).copied().or(old.result), ..*old };
    let mut changes = Vec::new();
    for learner in &learners {
        for assignment in &assignments {
            let before = records.grade(assignment, learner);
            let attempts: Vec<_> = before.attempts.iter().map(|graded| supposed(&graded.attempt)).collect();
            let after = Grade::work_out(assignment, before.schedule, &records.zone, &attempts, None);
            if before.earned != after.earned {
                changes.push(GradeChange {
                    learner: learner.clone(),
                    assignment_id: assignment.id,
                    assignment_title: assignment.title.clone(),
                    before: before.earned,
                    after: after.earned,
                    overridden: before.overridden.is_some(),
                });
            }
        }
    }
    Ok(changes)
}
