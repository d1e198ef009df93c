//! The records of removed learners, kept so that they come back as the same people.

use sqlx::SqliteExecutor;

use crate::course::{Class, Member};
use crate::db::Transaction;
use crate::error::Result;

/// By name.
pub async fn all(db: impl SqliteExecutor<'_>, class: &Class) -> Result<Vec<Member>> {
    let query = sqlx::query_as!(
        Member,
        r#"SELECT f.user_id AS "user_id!", u.public_id AS "public_id!: _", u.name AS "user_name!", 'learner' AS "role!: _",
                  f.full_name AS "full_name!", f.email AS "email!", f.student_id AS "student_id!", f.section AS "section!",
                  f.canvas_id AS "canvas_id!", f.login AS "login!", f.moodle_email AS "moodle_email!",
                  f.listed AS "listed!: _", 1 AS "accepted!: bool", NULL AS "distinct_name?: String"
           FROM former_members f JOIN users u ON u.id = f.user_id WHERE f.class_id = ?
           ORDER BY f.full_name COLLATE NOCASE, f.user_id"#,
        class.id,
    );
    Ok(query.fetch_all(db).await?)
}

/// Only for someone who agreed to be a learner here, since a roster takes them back without asking them.
pub(super) async fn keep(tx: &mut Transaction, class: &Class, user_id: i64) -> Result<()> {
    sqlx::query!(
        "INSERT INTO former_members
            (class_id, user_id, full_name, email, student_id, section, canvas_id, login, moodle_email, listed)
         SELECT class_id, user_id, full_name, email, student_id, section, canvas_id, login, moodle_email, listed
         FROM members WHERE class_id = ? AND user_id = ? AND (role = 'learner' AND accepted OR was_learner)",
        class.id,
        user_id,
    )
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// The record that a user had, without what has since passed to another member.
pub(super) async fn record_of(tx: &mut Transaction, class: &Class, user_id: i64) -> Result<Option<Member>> {
    let Some(mut record) = all(&mut **tx, class).await?.into_iter().find(|former| former.user_id == user_id) else {
        return Ok(None);
    };
    for member in class.members(&mut **tx).await? {
        record.give_way_to(&member);
    }
    Ok(Some(record))
}
