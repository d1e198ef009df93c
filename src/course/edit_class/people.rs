//! Changing who is in a class, and the class's record of them.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::former;
use crate::account::User;
use crate::account::audit::Topic;
use crate::account::name::tidy_line;
use crate::course::member::{MAX_EMAIL, MAX_FULL_NAME, MAX_SECTION, MAX_STUDENT_ID, is_email};
use crate::course::{AssistClass, ChangeClass, Class, ClassRole, Member, stale};
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

/// What a class knows of a person.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub full_name: String,
    pub email: String,
    pub student_id: String,
    pub section: String,
    pub canvas_id: String,
    pub login: String,
    pub moodle_email: String,
}

impl Record {
    pub fn of(member: &Member) -> Self {
        let Member { full_name, email, student_id, section, canvas_id, login, moodle_email, .. } = member.clone();
        Self { full_name, email, student_id, section, canvas_id, login, moodle_email }
    }

    /// The member with this record, but still in their section: a move is logged by itself.
    fn given_to(&self, member: &Member) -> Result<Member> {
        let canvas_id = tidy_line(&self.canvas_id, "A Canvas ID", MAX_STUDENT_ID)?;
        if !canvas_id.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(Error::Invalid(format!("“{canvas_id}” is not a Canvas ID, which has only digits.")));
        }
        Ok(Member {
            full_name: tidy_line(&self.full_name, "A full name", MAX_FULL_NAME)?,
            email: checked_email(&self.email)?,
            student_id: tidy_line(&self.student_id, "A student ID", MAX_STUDENT_ID)?,
            canvas_id,
            login: tidy_line(&self.login, "A login", MAX_EMAIL)?,
            moodle_email: checked_email(&self.moodle_email)?,
            ..member.clone()
        })
    }
}

/// Each with its name in a sentence.
fn identifiers(member: &Member) -> [(&'static str, &str); 5] {
    [
        ("student ID", &member.student_id),
        ("email address", &member.email),
        ("Canvas ID", &member.canvas_id),
        ("login", &member.login),
        ("email in Moodle", &member.moodle_email),
    ]
}

fn checked_email(typed: &str) -> Result<String> {
    let email = tidy_line(typed, "An email address", MAX_EMAIL)?.to_lowercase();
    if !email.is_empty() && !is_email(&email) {
        return Err(Error::Invalid(format!("“{email}” is not one email address.")));
    }
    Ok(email)
}

pub async fn find(db: &Db, permit: &Permit<AssistClass>, user: PublicId) -> Result<Member> {
    permit.class.member_told_apart(db, user).await?.ok_or(Error::NotFound("member of this class"))
}

/// Adds a user to the staff, or changes their role. Nobody from outside is made a learner this way: that would hand
/// their account to the class's instructors without their consent.
pub async fn set_staff(db: &Db, permit: &Permit<ChangeClass>, user_name: &str, role: ClassRole) -> Result<User> {
    let user_name = tidy_line(user_name, "A user name", MAX_FULL_NAME)?;
    let user = User::named(db, &user_name).await?;
    let user = user.ok_or_else(|| Error::Invalid(format!("No account is named “{user_name}”.")))?;
    let text = match role {
        ClassRole::Learner => return make_learner(db, permit, &user).await.map(|()| user),
        ClassRole::Instructor if !user.is_staff() => {
            return Err(Error::Invalid(format!(
                "{} is not an instructor of this site. Add them as an assistant, or ask an admin to change their role.",
                user.name
            )));
        }
        ClassRole::Instructor => "Made an instructor of the class.",
        ClassRole::Assistant => "Made an assistant of the class.",
    };
    let mut tx = db.write().await?;
    let instructors_before = instructors(&mut tx, &permit.class).await?;
    let stored = sqlx::query!(
        "INSERT INTO members (class_id, user_id, role, created_at) VALUES (?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET role = excluded.role, accepted = 1,
                                   was_learner = was_learner OR role = 'learner' AND accepted
         WHERE role != excluded.role",
        permit.class.id,
        user.id,
        role,
        Time::now(),
    );
    if stored.execute(&mut *tx).await?.rows_affected() > 0 {
        keep_an_instructor(&mut tx, &permit.class, instructors_before).await?;
        permit.log(&mut tx, Topic::Roles, Some(user.id), text).await?;
    }
    tx.commit().await?;
    Ok(user)
}

/// Staff who were never learners of the class are only invited, for the same reason.
async fn make_learner(db: &Db, permit: &Permit<ChangeClass>, user: &User) -> Result<()> {
    let mut tx = db.write().await?;
    let member = permit.class.member(db, user.public_id).await?.filter(|member| member.accepted);
    let member = member.ok_or_else(|| Error::invalid("Learners join with the code, or come from a roster."))?;
    if member.role == ClassRole::Learner {
        return Ok(());
    }
    let instructors_before = instructors(&mut tx, &permit.class).await?;
    let accepted = sqlx::query_scalar!(
        r#"UPDATE members SET role = 'learner', accepted = was_learner WHERE class_id = ? AND user_id = ?
           RETURNING accepted AS "accepted!: bool""#,
        permit.class.id,
        user.id,
    );
    let accepted = accepted.fetch_one(&mut *tx).await?;
    keep_an_instructor(&mut tx, &permit.class, instructors_before).await?;
    let text = if accepted { "Made a learner again." } else { "Taken off the staff, and invited as a learner." };
    permit.log(&mut tx, Topic::Roles, Some(user.id), text).await?;
    Ok(tx.commit().await?)
}

/// Their record, work, extensions and overrides stay, and count again if they come back.
pub async fn remove(db: &Db, permit: &Permit<ChangeClass>, user: PublicId) -> Result<()> {
    let member = &find(db, permit, user).await?;
    let mut tx = db.write().await?;
    let instructors_before = instructors(&mut tx, &permit.class).await?;
    former::keep(&mut tx, &permit.class, member.user_id).await?;
    let deleted =
        sqlx::query!("DELETE FROM members WHERE class_id = ? AND user_id = ?", permit.class.id, member.user_id);
    if deleted.execute(&mut *tx).await?.rows_affected() > 0 {
        keep_an_instructor(&mut tx, &permit.class, instructors_before).await?;
        let text = if member.accepted { "Removed from the class." } else { "Withdrew an invitation." };
        permit.log(&mut tx, Topic::Roles, member.log_subject(), text).await?;
    }
    Ok(tx.commit().await?)
}

/// How many can really run the class.
async fn instructors(tx: &mut Transaction, class: &Class) -> Result<i64> {
    let query = sqlx::query_scalar!(
        "SELECT count(*) FROM members m JOIN users u ON u.id = m.user_id
         WHERE m.class_id = ? AND m.role = 'instructor' AND u.role != 'learner' AND NOT u.disabled",
        class.id,
    );
    Ok(query.fetch_one(&mut **tx).await?)
}

async fn keep_an_instructor(tx: &mut Transaction, class: &Class, before: i64) -> Result<()> {
    if before > 0 && instructors(tx, class).await? == 0 {
        return Err(Error::Conflict("This is the class's last instructor. Add another one first.".into()));
    }
    Ok(())
}

/// Rosters and grade exports find a learner by an identifier, so no two members share one.
pub async fn edit(db: &Db, permit: &Permit<ChangeClass>, user: PublicId, typed: &Record, seen: &str) -> Result<()> {
    let mut tx = db.write().await?;
    let members = permit.class.members(&mut *tx).await?;
    let (stored, others): (Vec<_>, Vec<_>) = members.into_iter().partition(|other| other.public_id == user);
    let member = stored.first().ok_or(Error::NotFound("member of this class"))?;
    stale::check_fields(seen, &Record::of(member), typed, "This record")?;
    let edited = typed.given_to(member)?;
    let section = section_named(&others, &typed.section)?;
    for other in &others {
        for ((what, ours), (_, theirs)) in identifiers(&edited).into_iter().zip(identifiers(other)) {
            if !ours.is_empty() && ours.to_lowercase() == theirs.to_lowercase() {
                return Err(Error::Conflict(format!(
                    "{} already has this {what}. If they are the same person, merge the two accounts.",
                    other.name()
                )));
            }
        }
    }
    edited.store_record(&mut tx, &permit.class).await?;
    let pairs = identifiers(&edited).into_iter().zip(identifiers(member));
    let changed = pairs.filter(|(new, old)| new != old).map(|((what, _), _)| what);
    let changed: Vec<_> = (edited.full_name != member.full_name).then_some("name").into_iter().chain(changed).collect();
    if !changed.is_empty() {
        let text = format!("Changed the class's record: {}.", changed.join(", "));
        permit.log(&mut tx, Topic::Roles, member.log_subject(), &text).await?;
    }
    set_section(&mut tx, permit, &edited, &section).await?;
    Ok(tx.commit().await?)
}

/// An empty `section` takes them out of theirs. Returns how many were chosen.
pub async fn move_to_section(
    db: &Db,
    permit: &Permit<ChangeClass>,
    chosen: &HashSet<PublicId>,
    section: &str,
) -> Result<usize> {
    if chosen.is_empty() {
        return Err(Error::invalid("Tick the learners to move."));
    }
    let mut tx = db.write().await?;
    let members = permit.class.members(&mut *tx).await?;
    let (moving, staying): (Vec<_>, Vec<_>) =
        members.into_iter().partition(|member| chosen.contains(&member.public_id));
    if moving.len() < chosen.len() {
        return Err(Error::Conflict("Someone you ticked is not in the class any more, so nobody was moved.".into()));
    }
    let section = section_named(&staying, section)?;
    for member in &moving {
        set_section(&mut tx, permit, member, &section).await?;
    }
    tx.commit().await?;
    Ok(moving.len())
}

/// Spelled as the class already spells it, so that "lab a" does not become a second "Lab A".
fn section_named(members: &[Member], typed: &str) -> Result<String> {
    let typed = tidy_line(typed, "A section", MAX_SECTION)?;
    let lower = typed.to_lowercase();
    let sections = || members.iter().map(|member| &member.section);
    let known = sections().find(|known| **known == typed);
    Ok(known.or_else(|| sections().find(|known| known.to_lowercase() == lower)).unwrap_or(&typed).clone())
}

/// Logged with the deadlines, since a section's extensions follow whoever is in it.
async fn set_section(tx: &mut Transaction, permit: &Permit<ChangeClass>, member: &Member, section: &str) -> Result<()> {
    if member.section == section {
        return Ok(());
    }
    Member { section: section.into(), ..member.clone() }.store_record(tx, &permit.class).await?;
    let named =
        |section: &str| if section.is_empty() { "no section".into() } else { format!("section “{section}”") };
    let text = format!("Moved from {} to {}.", named(&member.section), named(section));
    permit.log(tx, Topic::Deadlines, member.log_subject(), &text).await
}
