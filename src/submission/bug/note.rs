//! What staff write on a group, and whom it reaches.
//!
//! The reach is worked out at each reading, so a note goes no further than its writer's roles do now.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::Bug;
use super::groups::ReviewBugs;
use crate::db::{Db, PublicId, Scope, Time};
use crate::error::{Error, Result};
use crate::policy::permit::{Permit, Unredacted};
use crate::text::grouped;

pub const MAX_CHARACTERS: usize = 5_000;

/// What staff wrote for everyone whose program has this bug.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct StaffNote {
    #[serde(skip)]
    pub id: PublicId,
    /// Its writer's user name.
    pub author: String,
    /// Plain text.
    pub text: String,
    pub written_at: Time,
    /// By the submission's sender.
    #[serde(skip)]
    pub is_read: bool,
}

/// A note as other staff see it.
#[derive(Clone)]
pub struct ListedNote {
    pub id: PublicId,
    pub bug: Bug,
    pub author_id: i64,
    pub author: String,
    pub text: String,
    pub written_at: Time,
    pub reaches_everyone: bool,
}

/// A learner's latest program in a group with a note that they have not opened.
#[derive(Clone)]
pub struct Unread {
    pub submission: PublicId,
    pub problem_id: i64,
    pub problem_title: String,
}

pub struct WriteNote {
    pub author_id: i64,
    pub problem_id: i64,
    pub bug: Bug,
    pub for_everyone: bool,
}

pub struct DeleteNote(pub PublicId);

/// Those that reach the senders of these submissions, each with its submission, oldest first.
pub async fn on(db: &Db, submissions: &[PublicId]) -> Result<Unredacted<Vec<(PublicId, StaffNote)>>> {
    let wanted = serde_json::to_string(submissions)?;
    let query = sqlx::query!(
        r#"SELECT s.public_id AS "submission!: PublicId", n.public_id AS "id!: PublicId", n.author_name AS "author!",
                  n.text AS "text!", n.written_at AS "written_at!: Time",
                  EXISTS (SELECT 1 FROM bug_note_reads WHERE note_id = n.id AND user_id = s.user_id) AS "is_read!: bool"
           FROM submissions s CROSS JOIN bug_members m ON m.submission_id = s.id
           CROSS JOIN standing_notes n ON n.problem_id = m.problem_id AND n.bug = m.bug
           WHERE s.public_id IN (SELECT value FROM json_each(?))
             AND (n.reaches_everyone
                  OR EXISTS (SELECT 1 FROM staffed WHERE staff_id = n.author_id AND learner_id = s.user_id))
           ORDER BY n.id"#,
        wanted,
    );
    let notes = query.fetch_all(db.read()).await?.into_iter().map(|row| {
        let note = StaffNote {
            id: row.id,
            author: row.author,
            text: row.text,
            written_at: row.written_at,
            is_read: row.is_read,
        };
        (row.submission, note)
    });
    Ok(Unredacted::new(notes.collect()))
}

/// Newest program first. The learners of an archived class can still read its staff's notes, but are not called to them.
pub async fn unread(db: &Db, user_id: i64) -> Result<Unredacted<Arc<[Unread]>>> {
    let read = async {
        let query = sqlx::query_as!(
            Unread,
            r#"SELECT s.public_id AS "submission!: PublicId", s.problem_id AS "problem_id!", p.title AS "problem_title!"
               FROM submissions s CROSS JOIN problems p ON p.id = s.problem_id
               WHERE s.id IN (
                   SELECT max(own.id) FROM submissions own CROSS JOIN bug_members m ON m.submission_id = own.id
                   CROSS JOIN standing_notes n ON n.problem_id = m.problem_id AND n.bug = m.bug
                   WHERE own.user_id = ?1 AND own.problem_id IN (SELECT problem_id FROM bug_notes) AND n.author_id != ?1
                     AND NOT EXISTS (SELECT 1 FROM bug_note_reads WHERE note_id = n.id AND user_id = ?1)
                     AND (n.reaches_everyone OR EXISTS (
                         SELECT 1 FROM staffed WHERE staff_id = n.author_id AND learner_id = ?1 AND NOT archived))
                   GROUP BY m.problem_id, m.bug)
               ORDER BY s.id DESC"#,
            user_id,
        );
        Ok(Arc::<[Unread]>::from(query.fetch_all(db.read()).await?))
    };
    db.cached("unread notes", Scope::WorkOf(user_id), user_id, read).await.map(Unredacted::new)
}

/// For notes that the policy has shown this user on their own submission.
pub async fn mark_read(db: &Db, user_id: i64, notes: &[StaffNote]) -> Result<()> {
    for note in notes.iter().filter(|note| !note.is_read) {
        let mut tx = db.write_tracked().await?;
        sqlx::query!(
            "INSERT INTO bug_note_reads (note_id, user_id) SELECT id, ? FROM bug_notes WHERE public_id = ?
             ON CONFLICT DO NOTHING",
            user_id,
            note.id,
        )
        .execute(&mut *tx)
        .await?;
        tx.commit().await?;
    }
    Ok(())
}

/// The reviewer's own, and those that reach a learner of theirs. An admin gets all.
pub async fn of_problem(db: &Db, permit: &Permit<ReviewBugs>) -> Result<Vec<ListedNote>> {
    let is_admin = permit.user.is_admin();
    let query = sqlx::query_as!(
        ListedNote,
        r#"SELECT n.public_id AS "id!: PublicId", n.bug AS "bug!: Bug", n.author_id AS "author_id!",
                  n.author_name AS "author!", n.text AS "text!", n.written_at AS "written_at!: Time",
                  n.reaches_everyone AS "reaches_everyone!: bool"
           FROM standing_notes n
           WHERE n.problem_id = ?1 AND (?3 OR n.author_id = ?2 OR n.reaches_everyone OR EXISTS (
               SELECT 1 FROM staffed mine JOIN staffed theirs ON theirs.learner_id = mine.learner_id
               WHERE mine.staff_id = ?2 AND theirs.staff_id = n.author_id))
           ORDER BY n.id"#,
        permit.problem.id,
        permit.user.id,
        is_admin,
    );
    Ok(query.fetch_all(db.read()).await?)
}

/// Replaces the writer's earlier note on the group. Those who read that one are told again if the text has changed.
pub async fn write(db: &Db, permit: &Permit<WriteNote>, text: &str) -> Result<()> {
    // The first line keeps its indentation, as it may be code.
    let text = text.trim_end().trim_start_matches('\n');
    let length = text.chars().count();
    if length == 0 {
        return Err(Error::invalid("The note is empty."));
    }
    if length > MAX_CHARACTERS {
        let [limit, length] = [MAX_CHARACTERS, length].map(|count| grouped(count as i128));
        return Err(Error::Invalid(format!("A note may have at most {limit} characters, and this one has {length}.")));
    }
    let WriteNote { author_id, problem_id, bug, for_everyone } = &**permit;
    let mut tx = db.write().await?;
    sqlx::query!(
        "DELETE FROM bug_note_reads
         WHERE note_id IN (SELECT id FROM bug_notes WHERE problem_id = ? AND bug = ? AND author_id = ? AND text != ?)",
        problem_id,
        bug,
        author_id,
        text,
    )
    .execute(&mut *tx)
    .await?;
    sqlx::query!(
        "INSERT INTO bug_notes (public_id, problem_id, bug, author_id, for_everyone, written_at, text)
         VALUES (?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT (problem_id, bug, author_id) DO UPDATE
         SET for_everyone = excluded.for_everyone, written_at = excluded.written_at, text = excluded.text",
        PublicId::random(),
        problem_id,
        bug,
        author_id,
        for_everyone,
        Time::now(),
        text,
    )
    .execute(&mut *tx)
    .await?;
    Ok(tx.commit().await?)
}

pub async fn delete(db: &Db, permit: &Permit<DeleteNote>) -> Result<()> {
    let mut tx = db.write().await?;
    sqlx::query!("DELETE FROM bug_notes WHERE public_id = ?", permit.0).execute(&mut *tx).await?;
    Ok(tx.commit().await?)
}
