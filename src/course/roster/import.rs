//! Previewing a roster against a class, and storing it.

use std::collections::HashMap;

use sqlx::SqliteConnection;

use super::links::SignInLink;
use super::plan::{Account, Action, Plan, Step};
use super::{Entry, Roster};
use crate::account::audit::{Change, Topic};
use crate::account::{User, invite};
use crate::course::{Class, Member};
use crate::db::{Db, Time, Transaction};
use crate::error::{Error, Result};

pub struct Applied {
    pub summary: String,
    /// For the new accounts.
    pub links: Vec<SignInLink>,
}

pub async fn preview(db: &Db, actor: &User, class: &Class, roster: Roster) -> Result<Plan> {
    plan(&mut *db.read().acquire().await?, actor, class, roster).await
}

/// Stores all of it, or nothing if it would no longer do what the preview with this fingerprint showed.
pub async fn apply(db: &Db, actor: &User, class: &Class, roster: Roster, fingerprint: &str) -> Result<Applied> {
    let mut tx = db.write().await?;
    let plan = plan(&mut tx, actor, class, roster).await?;
    if plan.fingerprint() != fingerprint {
        return Err(Error::Conflict(
            "The class has changed since the preview, so nothing was stored. Here is a new preview.".into(),
        ));
    }
    let record = |topic, subject_id, text| Change {
        actor_id: Some(actor.id),
        topic,
        class_id: Some(class.id),
        subject_id,
        text,
    };
    let (mut accounts, mut links, mut enrolments) = (invite::Accounts::default(), Vec::new(), Vec::new());
    for Step { entry, action } in &plan.steps {
        match action {
            Action::Create => {
                let user = accounts.create(&mut tx, &entry.name, &entry.email).await?;
                enrolments.push((user.id, true, entry));
                links.push(SignInLink::new(entry, user.name, invite::link(&mut tx, actor, user.id).await?));
            }
            Action::Enrol(account) => enrolments.push((account.user_id, account.joins_at_once, entry)),
            Action::Update(member) => {
                update(&mut tx, class, member, entry).await?;
                // A section can have deadlines of its own.
                if member.section != entry.section {
                    let text = format!("A roster moved the learner to the section “{}”.", entry.section);
                    record(Topic::Deadlines, Some(member.user_id), text).record(&mut tx).await?;
                }
            }
        }
    }
    enrol(&mut tx, class, &enrolments).await?;
    let summary = format!("Imported a roster: {} added, {} changed.", plan.added().len(), plan.changed().len());
    if !plan.steps.is_empty() {
        record(Topic::Roles, None, summary.clone()).record(&mut tx).await?;
    }
    tx.commit().await?;
    Ok(Applied { summary, links })
}

async fn plan(connection: &mut SqliteConnection, actor: &User, class: &Class, roster: Roster) -> Result<Plan> {
    let members = class.members(&mut *connection).await?;
    let emails = serde_json::to_string(&roster.learners.iter().map(|entry| &entry.email).collect::<Vec<_>>())?;
    // An account that is in no class and was never used is nobody's, as after a removal by mistake.
    let rows = sqlx::query!(
        r#"SELECT u.id AS "id!", u.name AS "name!", u.roster_email AS "email!",
                  (EXISTS (SELECT 1 FROM taught WHERE instructor_id = ? AND learner_id = u.id)
                   OR NOT EXISTS (SELECT 1 FROM members WHERE user_id = u.id)
                      AND NOT EXISTS (SELECT 1 FROM passwords WHERE user_id = u.id)) AS "joins_at_once!: bool"
           FROM users u WHERE u.roster_email IN (SELECT value FROM json_each(?)) ORDER BY u.id"#,
        actor.id,
        emails,
    );
    let rows = rows.fetch_all(connection).await?.into_iter();
    let accounts: HashMap<_, _> = rows
        .map(|row| (row.email, Account { user_id: row.id, name: row.name, joins_at_once: row.joins_at_once }))
        .collect();
    Ok(Plan::new(roster, &members, accounts))
}

/// A user's id, whether they join at once, and their record.
type Enrolment<'a> = (i64, bool, &'a Entry);

/// In one statement, since every other writer on the site waits for an import.
async fn enrol(tx: &mut Transaction, class: &Class, enrolments: &[Enrolment<'_>]) -> Result<()> {
    let rows = enrolments.iter().map(|(user_id, accepted, entry)| {
        (user_id, accepted, &entry.name, &entry.email, &entry.student_id, &entry.section)
    });
    let (rows, now) = (serde_json::to_string(&rows.collect::<Vec<_>>())?, Time::now());
    sqlx::query!(
        "INSERT INTO members (class_id, created_at, role, user_id, accepted, full_name, email, student_id, section)
         SELECT ?, ?, 'learner', value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5
         FROM json_each(?)",
        class.id,
        now,
        rows,
    )
    .execute(&mut **tx)
    .await?;
    Ok(())
}

async fn update(tx: &mut Transaction, class: &Class, member: &Member, entry: &Entry) -> Result<()> {
    sqlx::query!(
        "UPDATE members SET full_name = ?, email = ?, student_id = ?, section = ? WHERE class_id = ? AND user_id = ?",
        entry.name,
        entry.email,
        entry.student_id,
        entry.section,
        class.id,
        member.user_id,
    )
    .execute(&mut **tx)
    .await?;
    Ok(())
}
