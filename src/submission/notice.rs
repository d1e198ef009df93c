//! Telling a learner that a result of theirs has changed, and staff that a rejudge waits for them.

use crate::db::{Db, PublicId, Scope, Time, Transaction};
use crate::error::Result;
use crate::judge::Verdict;
use crate::policy::permit::{Permit, Unredacted};

/// What is known of a change, beyond its two judgings.
#[derive(Default)]
pub struct Cause<'a> {
    /// In the staff's words.
    pub reason: &'a str,
    pub failed_test: Option<&'a str>,
    /// The hundredths of a point earned in the submission's assignment before and after, if they differ.
    pub grade: Option<(i64, i64)>,
}

/// Tells the submission's author, or their whole team, that its current judging has replaced the one before.
pub async fn send(tx: &mut Transaction, submission: PublicId, cause: Cause<'_>) -> Result<()> {
    let (before, after) = cause.grade.unzip();
    sqlx::query!(
        "INSERT INTO notices (user_id, old_id, new_id, reason, failed_test, grade_before, grade_after)
         SELECT coalesce(m.user_id, s.user_id), old.id, new.id, ?2, ?3, ?4, ?5
         FROM submissions s JOIN judgings new ON new.submission_id = s.id AND new.current
         JOIN judgings old ON old.id = (SELECT max(id) FROM judgings WHERE submission_id = s.id AND NOT current)
         LEFT JOIN team_members m ON m.team_id = s.team_id
         WHERE s.public_id = ?1",
        submission,
        cause.reason,
        cause.failed_test,
        before,
        after,
    )
    .execute(&mut **tx)
    .await?;
    Ok(())
}

pub struct Notice {
    pub id: i64,
    pub submission: PublicId,
    pub problem_id: i64,
    pub problem_title: String,
    /// Of the assignment or the contest that the work was sent to. None for practice.
    pub sent_to: Option<String>,
    pub old_verdict: Verdict,
    pub old_score: i64,
    pub new_verdict: Verdict,
    pub new_score: i64,
    /// Whether the problem changed between the two judgings.
    pub has_new_version: bool,
    pub reason: String,
    pub failed_test: Option<String>,
    /// As in [`Cause`].
    pub grade_before: Option<i64>,
    pub grade_after: Option<i64>,
    /// Why and until when the policy keeps part of this from its reader.
    pub withheld: Option<String>,
    pub is_read: bool,
    pub created_at: Time,
}

/// Up to `limit` of a user's notices that are older than `before`, newest first. `about` keeps one submission's.
pub async fn list(
    db: &Db,
    user_id: i64,
    about: Option<PublicId>,
    before: Option<i64>,
    limit: i64,
) -> Result<Unredacted<Vec<Notice>>> {
    let query = sqlx::query_as!(
        Notice,
        r#"SELECT n.id AS "id!", s.public_id AS "submission!: PublicId", s.problem_id AS "problem_id!",
                  p.title AS "problem_title!", coalesce(a.title, c.title) AS "sent_to?: String",
                  old.verdict AS "old_verdict!", old.score AS "old_score!", NULL AS "withheld?: String",
                  new.verdict AS "new_verdict!", new.score AS "new_score!",
                  old.version_id != new.version_id AS "has_new_version!: bool",
                  n.reason AS "reason!", n.failed_test, n.grade_before, n.grade_after, n.is_read AS "is_read!: bool",
                  new.created_at AS "created_at!: Time"
           FROM notices n JOIN judgings old ON old.id = n.old_id JOIN judgings new ON new.id = n.new_id
           JOIN submissions s ON s.id = new.submission_id JOIN problems p ON p.id = s.problem_id
           LEFT JOIN assignments a ON a.id = s.assignment_id
           LEFT JOIN teams t ON t.id = s.team_id LEFT JOIN contests c ON c.id = t.contest_id
           WHERE n.user_id = ?1 AND (?2 IS NULL OR s.public_id = ?2) AND n.id < ?3 ORDER BY n.id DESC LIMIT ?4"#,
        user_id,
        about,
        before.unwrap_or(i64::MAX),
        limit,
    );
    Ok(Unredacted::new(query.fetch_all(db.read()).await?))
}

pub struct MarkRead {
    pub user_id: i64,
}

/// Those that came after `through` stay unread.
pub async fn mark_read(db: &Db, permit: &Permit<MarkRead>, through: i64) -> Result<()> {
    let user_id = permit.user_id;
    // Any other write would make every user's cached readings stale for nothing.
    if Waiting::of(db, user_id).await?.notices == 0 {
        return Ok(());
    }
    let mut tx = db.write().await?;
    sqlx::query!("UPDATE notices SET is_read = 1 WHERE user_id = ? AND id <= ?", user_id, through)
        .execute(&mut *tx)
        .await?;
    Ok(tx.commit().await?)
}

/// What every page tells a user of.
#[derive(Clone, Copy, Default)]
pub struct Waiting {
    /// Unread ones.
    pub notices: i64,
    /// Open ones that would change a result, which someone else started for a class that the user instructs or a
    /// contest that they judge.
    pub rejudges: i64,
}

impl Waiting {
    pub async fn of(db: &Db, user_id: i64) -> Result<Self> {
        let read = async {
            let query = sqlx::query_as!(
                Waiting,
                r#"SELECT (SELECT count(*) FROM notices WHERE user_id = ?1 AND is_read = 0) AS "notices!: i64",
                          (SELECT count(*) FROM rejudges r WHERE r.state = 'open' AND r.user_id != ?1 AND (
                               EXISTS (SELECT 1 FROM members m JOIN classes c ON c.id = m.class_id
                                       WHERE m.class_id = r.class_id AND m.user_id = ?1 AND m.role = 'instructor'
                                         AND m.accepted AND NOT c.archived)
                               OR EXISTS (SELECT 1 FROM jurors WHERE contest_id = r.contest_id AND user_id = ?1))
                             AND EXISTS (SELECT 1 FROM rejudge_effects WHERE rejudge_id = r.id AND effect = 'changed'))
                              AS "rejudges!: i64""#,
                user_id,
            );
            Ok(query.fetch_one(db.read()).await?)
        };
        db.cached("notices and rejudges waiting", Scope::Rejudges, user_id, read).await
    }
}
