//! The record of who changed grades, roles, deadlines and problems.

use super::User;
use crate::db::{Db, Time, Transaction};
use crate::error::Result;
use crate::policy::permit::Permit;

const PAGE_SIZE: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum Topic {
    Grades,
    Roles,
    Deadlines,
    Problems,
}

impl Topic {
    pub const ALL: [Self; 4] = [Self::Grades, Self::Roles, Self::Deadlines, Self::Problems];
}

/// One change. `text` is a sentence that names no person: `subject_id` says whom it concerns.
pub struct Change {
    /// None for a change made from the server's shell.
    pub actor_id: Option<i64>,
    pub topic: Topic,
    pub class_id: Option<i64>,
    pub subject_id: Option<i64>,
    pub text: String,
}

impl Change {
    /// One that is about no class and no person.
    pub fn by(actor: &User, topic: Topic, text: &str) -> Self {
        Self { actor_id: Some(actor.id), topic, class_id: None, subject_id: None, text: text.into() }
    }

    pub(super) fn to_account(user: &User, actor: Option<&User>, text: &str) -> Self {
        let actor_id = actor.map(|actor| actor.id);
        Self { actor_id, topic: Topic::Roles, class_id: None, subject_id: Some(user.id), text: text.into() }
    }

    /// In the transaction that makes the change, so that neither is stored without the other.
    pub async fn record(self, tx: &mut Transaction) -> Result<()> {
        sqlx::query!(
            "INSERT INTO audit_log (created_at, actor_id, topic, class_id, subject_id, text) VALUES (?, ?, ?, ?, ?, ?)",
            Time::now(),
            self.actor_id,
            self.topic,
            self.class_id,
            self.subject_id,
            self.text,
        )
        .execute(&mut **tx)
        .await?;
        Ok(())
    }
}

/// Which changes a reader is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Site,
    Class(i64),
    ProblemChangesBy(i64),
}

/// A recorded change, with people under their present names.
pub struct Entry {
    pub id: i64,
    pub created_at: Time,
    pub topic: Topic,
    pub actor: Option<String>,
    pub subject: Option<String>,
    pub class_name: Option<String>,
    pub text: String,
}

/// A page of entries, newest first.
pub struct Entries {
    pub listed: Vec<Entry>,
    /// The `before` that gives the next page, if there is one.
    pub older: Option<i64>,
}

pub async fn read(db: &Db, permit: &Permit<Scope>, topic: Option<Topic>, before: Option<i64>) -> Result<Entries> {
    let (class_id, author_id) = match **permit {
        Scope::Site => (None, None),
        Scope::Class(id) => (Some(id), None),
        Scope::ProblemChangesBy(id) => (None, Some(id)),
    };
    let before = before.unwrap_or(i64::MAX);
    let limit = PAGE_SIZE as i64 + 1;
    let query = sqlx::query_as!(
        Entry,
        r#"SELECT a.id AS "id!", a.created_at AS "created_at!: Time", a.topic AS "topic!: Topic", a.text AS "text!",
                  actor.name AS "actor?", c.name AS "class_name?",
                  CASE WHEN NOT m.accepted THEN nullif(m.full_name, '')
                       WHEN m.full_name != '' THEN m.full_name || ' (' || subject.name || ')'
                       ELSE subject.name END AS "subject?: String"
           FROM audit_log a
           LEFT JOIN users actor ON actor.id = a.actor_id
           LEFT JOIN users subject ON subject.id = a.subject_id
           LEFT JOIN classes c ON c.id = a.class_id
           LEFT JOIN members m ON m.class_id = a.class_id AND m.user_id = a.subject_id
           WHERE a.id < ?1 AND (?2 IS NULL OR a.class_id = ?2) AND (?3 IS NULL OR a.topic = ?3)
             AND (?4 IS NULL OR (a.actor_id = ?4 AND a.topic = 'problems'))
           ORDER BY a.id DESC LIMIT ?5"#,
        before,
        class_id,
        topic,
        author_id,
        limit,
    );
    let mut listed = query.fetch_all(db.read()).await?;
    let older = (listed.len() > PAGE_SIZE).then(|| listed[PAGE_SIZE - 1].id);
    listed.truncate(PAGE_SIZE);
    Ok(Entries { listed, older })
}
