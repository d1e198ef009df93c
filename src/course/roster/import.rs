//! Previewing a roster against a class, and storing it.

use std::collections::HashMap;

use sqlx::SqliteConnection;

use super::links::SignInLink;
use super::matching::{Account, Person};
use super::plan::{Action, Plan, Step};
use super::{Answers, Entry, Roster};
use crate::account::audit::Topic;
use crate::account::{User, invite, reset};
use crate::course::edit_class::former;
use crate::course::{ChangeClass, Class, Member};
use crate::db::{Db, Time, Transaction};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

pub struct Applied {
    pub summary: String,
    /// For the new accounts.
    pub links: Vec<SignInLink>,
}

pub async fn preview(db: &Db, permit: &Permit<ChangeClass>, roster: &Roster) -> Result<Plan> {
    let mut connection = db.read().acquire().await?;
    let people = people(&mut connection, &permit.class).await?;
    let accounts = accounts(&mut connection, &permit.user, roster).await?;
    Plan::new(roster, &people, &accounts, &Answers::default())
}

/// Stores all of it, or nothing if it would no longer do what the preview with this fingerprint showed.
pub async fn apply(
    db: &Db,
    permit: &Permit<ChangeClass>,
    roster: &Roster,
    fingerprint: &str,
    answers: &Answers,
) -> Result<Applied> {
    let mut tx = db.write().await?;
    let people = people(&mut tx, &permit.class).await?;
    let accounts = accounts(&mut tx, &permit.user, roster).await?;
    let is_new = note_applied(&mut tx, &permit.class, fingerprint).await?;
    if Plan::new(roster, &people, &accounts, &Answers::default())?.fingerprint() != fingerprint {
        if is_new {
            return Err(Error::Conflict(
                "The class has changed since the preview, so nothing was stored. Here is a new preview.".into(),
            ));
        }
        let summary = "This roster is imported already. Its sign-in links still work, but cannot be shown again.";
        return Ok(Applied { summary: summary.into(), links: Vec::new() });
    }
    let plan = Plan::new(roster, &people, &accounts, answers)?;
    if plan.steps.is_empty() && plan.undecided > 0 {
        return Err(Error::invalid("Nothing could be applied yet. Say below which row each person is."));
    }
    let links = store(&mut tx, permit, &plan).await?;
    let mut summary = format!("Imported a roster: {} added, {} changed.", plan.added().len(), plan.changed().len());
    if !plan.steps.is_empty() {
        permit.log(&mut tx, Topic::Roles, None, &summary).await?;
    }
    tx.commit().await?;
    if plan.undecided > 0 {
        summary += &format!(" Rows left out until you say who they are: {}. Upload the file again.", plan.undecided);
    }
    Ok(Applied { summary, links })
}

async fn store(tx: &mut Transaction, permit: &Permit<ChangeClass>, plan: &Plan) -> Result<Vec<SignInLink>> {
    let mut accounts = invite::Accounts::default();
    let mut links = Vec::new();
    let mut enrolments = Vec::new();
    for step @ Step { entry, action } in &plan.steps {
        match action {
            Action::Create => {
                let known_as = if entry.login.is_empty() { &entry.name } else { &entry.login };
                let user = accounts.create(tx, known_as, &entry.email).await?;
                enrolments.push((user.id, true, entry));
                let link = reset::replace(tx, &permit.user, user.id, reset::FIRST_LIFETIME).await?;
                links.push(SignInLink { learner: entry.clone(), user_name: user.name, link });
            }
            Action::Enrol(account) => enrolments.push((account.user_id, account.joins_at_once, entry)),
            Action::Return(member) => {
                enrolments.push((member.user_id, true, entry));
                let text = "A roster took the learner back into the class.";
                permit.log(tx, Topic::Roles, Some(member.user_id), text).await?;
            }
            Action::Update(member) => update(tx, permit, member, step).await?,
        }
    }
    enrol(tx, &permit.class, &enrolments).await?;
    Ok(links)
}

/// False if it was noted before.
async fn note_applied(tx: &mut Transaction, class: &Class, fingerprint: &str) -> Result<bool> {
    let query = sqlx::query!(
        "INSERT INTO applied_rosters (class_id, fingerprint) VALUES (?, ?) ON CONFLICT DO NOTHING",
        class.id,
        fingerprint,
    );
    Ok(query.execute(&mut **tx).await?.rows_affected() > 0)
}

async fn people(connection: &mut SqliteConnection, class: &Class) -> Result<Vec<Person>> {
    let members = class.members(&mut *connection).await?.into_iter().map(|member| Person::new(member, false));
    let removed = former::all(connection, class).await?.into_iter().map(|member| Person::new(member, true));
    Ok(members.chain(removed).collect())
}

/// By the email under which the actor teaches them in another class, or else by the one that they were made with.
async fn accounts(
    connection: &mut SqliteConnection,
    actor: &User,
    roster: &Roster,
) -> Result<HashMap<String, Account>> {
    let emails = roster.learners.iter().map(|entry| &entry.email).filter(|email| !email.is_empty());
    let emails = serde_json::to_string(&emails.collect::<Vec<_>>())?;
    // An account that is in no class and was never used is nobody's, as after a removal by mistake.
    // One that was merged away stands for the one that stayed, unless it is in use in some class.
    let made = sqlx::query!(
        r#"SELECT u.id AS "id!", u.name AS "name!", made.roster_email AS "email!",
                  (EXISTS (SELECT 1 FROM taught WHERE instructor_id = ? AND learner_id = u.id)
                   OR NOT EXISTS (SELECT 1 FROM members WHERE user_id = u.id)
                      AND NOT EXISTS (SELECT 1 FROM passwords WHERE user_id = u.id)) AS "joins_at_once!: bool"
           FROM users made
           LEFT JOIN merged_accounts merged ON merged.user_id = made.id
               AND NOT (EXISTS (SELECT 1 FROM passwords WHERE user_id = made.id)
                        AND EXISTS (SELECT 1 FROM members WHERE user_id = made.id AND accepted))
           JOIN users u ON u.id = coalesce(merged.into_id, made.id)
           WHERE made.roster_email IN (SELECT value FROM json_each(?)) ORDER BY made.id"#,
        actor.id,
        emails,
    );
    let made = made.fetch_all(&mut *connection).await?.into_iter();
    let mut accounts: HashMap<_, _> = made
        .map(|row| (row.email, Account { user_id: row.id, name: row.name, joins_at_once: row.joins_at_once }))
        .collect();
    let taught = sqlx::query!(
        r#"SELECT u.id AS "id!", u.name AS "name!", m.email AS "email!"
           FROM members staff JOIN members m ON m.class_id = staff.class_id JOIN users u ON u.id = m.user_id
           WHERE staff.user_id = ? AND staff.role = 'instructor' AND m.role = 'learner' AND m.accepted
             AND m.email IN (SELECT value FROM json_each(?))
           ORDER BY m.class_id"#,
        actor.id,
        emails,
    );
    let taught = taught.fetch_all(connection).await?.into_iter();
    accounts.extend(taught.map(|row| (row.email, Account { user_id: row.id, name: row.name, joins_at_once: true })));
    Ok(accounts)
}

/// A user's id, whether they join at once, and their record.
type Enrolment<'a> = (i64, bool, &'a Entry);

/// In one statement, since every other writer on the site waits for an import.
async fn enrol(tx: &mut Transaction, class: &Class, enrolments: &[Enrolment<'_>]) -> Result<()> {
    let rows = enrolments.iter().map(|(user_id, accepted, entry)| {
        let Entry { name, email, student_id, section, canvas_id, login, moodle_email, .. } = entry;
        (user_id, accepted, name, email, student_id, section, canvas_id, login, moodle_email)
    });
    let rows = serde_json::to_string(&rows.collect::<Vec<_>>())?;
    sqlx::query!(
        "INSERT INTO members (class_id, created_at, role, listed, user_id, accepted,
                              full_name, email, student_id, section, canvas_id, login, moodle_email)
         SELECT ?, ?, 'learner', 1, value ->> 0, value ->> 1,
                value ->> 2, value ->> 3, value ->> 4, value ->> 5, value ->> 6, value ->> 7, value ->> 8
         FROM json_each(?)",
        class.id,
        Time::now(),
        rows,
    )
    .execute(&mut **tx)
    .await?;
    Ok(())
}

async fn update(tx: &mut Transaction, permit: &Permit<ChangeClass>, member: &Member, step: &Step) -> Result<()> {
    let entry = &step.entry;
    let listed = member.listed || step.is_from_a_row();
    let Entry { name: full_name, email, student_id, section, canvas_id, login, moodle_email, .. } = entry.clone();
    let updated =
        Member { full_name, email, student_id, section, canvas_id, login, moodle_email, listed, ..member.clone() };
    updated.store_record(tx, &permit.class).await?;
    if listed != member.listed {
        permit.log(tx, Topic::Roles, member.log_subject(), "Matched the account with a roster's row.").await?;
    }
    // A section can have deadlines of its own.
    if member.section != entry.section {
        let text = format!("A roster moved the learner to the section “{}”.", entry.section);
        permit.log(tx, Topic::Deadlines, member.log_subject(), &text).await?;
    }
    Ok(())
}
