//! The jury's say over people: fellow jurors, invitations and teams.

use super::commit;
use crate::account::audit::Topic;
use crate::account::{User, manage};
use crate::contest::{Contest, ManageContest, Team, entering};
use crate::db::{Db, PublicId};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::submission::hack;

pub const MAX_NAMES_AT_ONCE: usize = 2000;
const UNKNOWN_NAMES_SHOWN: usize = 10;

pub struct Person {
    pub id: PublicId,
    pub name: String,
    is_juror: bool,
}

pub async fn jurors_and_invited(db: &Db, permit: &Permit<ManageContest>) -> Result<(Vec<Person>, Vec<Person>)> {
    let query = sqlx::query_as!(
        Person,
        r#"SELECT u.public_id AS "id!: _", u.name AS "name!", is_juror AS "is_juror!: bool"
           FROM (SELECT user_id, 1 AS is_juror FROM jurors WHERE contest_id = ?1
                 UNION ALL SELECT user_id, 0 FROM contest_invitations WHERE contest_id = ?1)
           JOIN users u ON u.id = user_id ORDER BY u.name"#,
        permit.contest.id,
    );
    Ok(query.fetch_all(db.read()).await?.into_iter().partition(|person| person.is_juror))
}

pub async fn add_juror(db: &Db, permit: &Permit<ManageContest>, name: &str) -> Result<()> {
    let newcomer = User::named(db, name).await?.filter(User::is_staff).ok_or_else(|| {
        Error::Invalid(format!("No instructor is named “{:.80}”. Type the name that they sign in with.", name.trim()))
    })?;
    let mut tx = db.write().await?;
    if entering::has_entered(&mut tx, &permit.contest, &newcomer).await? {
        return Err(Error::Conflict(format!("“{}” has entered this contest, so cannot judge it.", newcomer.name)));
    }
    let added = sqlx::query!(
        "INSERT OR IGNORE INTO jurors (contest_id, user_id) VALUES (?, ?)",
        permit.contest.id,
        newcomer.id
    );
    if added.execute(&mut *tx).await?.rows_affected() == 0 {
        return Ok(());
    }
    commit(tx, permit, Topic::Roles, Some(newcomer.id), "Added to the jury.").await
}

pub async fn remove_juror(db: &Db, permit: &Permit<ManageContest>, id: PublicId) -> Result<()> {
    let leaver = manage::find(db, id).await?;
    let mut tx = db.write().await?;
    let removed = sqlx::query!("DELETE FROM jurors WHERE contest_id = ? AND user_id = ?", permit.contest.id, leaver.id);
    if removed.execute(&mut *tx).await?.rows_affected() == 0 {
        return Err(Error::NotFound("juror"));
    }
    let others = sqlx::query!("SELECT user_id FROM jurors WHERE contest_id = ?", permit.contest.id);
    if others.fetch_optional(&mut *tx).await?.is_none() {
        return Err(Error::Conflict("A contest needs a juror. Add another one first.".into()));
    }
    commit(tx, permit, Topic::Roles, Some(leaver.id), "Taken off the jury.").await
}

/// Invites all of the names or none. Returns how many had no invitation yet.
pub async fn invite(db: &Db, permit: &Permit<ManageContest>, names: &[&str]) -> Result<u64> {
    if !(1..=MAX_NAMES_AT_ONCE).contains(&names.len()) {
        return Err(Error::Invalid(format!("Paste from 1 to {MAX_NAMES_AT_ONCE} user names, one on each line.")));
    }
    let mut guests = Vec::new();
    let mut unknown = Vec::new();
    for name in names {
        match User::named(db, name).await? {
            Some(user) => guests.push(user.id),
            None => unknown.push(format!("“{name:.80}”")),
        }
    }
    if !unknown.is_empty() {
        let more = unknown.len().saturating_sub(UNKNOWN_NAMES_SHOWN);
        unknown.truncate(UNKNOWN_NAMES_SHOWN);
        unknown.extend((more > 0).then(|| format!("and {more} more")));
        return Err(Error::Invalid(format!("Nobody was invited. These are no users' names: {}.", unknown.join(", "))));
    }
    let mut tx = db.write().await?;
    let mut added = 0;
    for guest in guests {
        let invitation = sqlx::query!(
            "INSERT OR IGNORE INTO contest_invitations (contest_id, user_id) VALUES (?, ?)",
            permit.contest.id,
            guest
        );
        added += invitation.execute(&mut *tx).await?.rows_affected();
    }
    commit(tx, permit, Topic::Roles, None, &format!("Invited {added}.")).await?;
    Ok(added)
}

/// Someone who has entered stays in their team.
pub async fn uninvite(db: &Db, permit: &Permit<ManageContest>, id: PublicId) -> Result<()> {
    let guest = manage::find(db, id).await?;
    let mut tx = db.write().await?;
    let withdrawn = sqlx::query!(
        "DELETE FROM contest_invitations WHERE contest_id = ? AND user_id = ?",
        permit.contest.id,
        guest.id
    );
    if withdrawn.execute(&mut *tx).await?.rows_affected() == 0 {
        return Err(Error::NotFound("invitation"));
    }
    commit(tx, permit, Topic::Roles, Some(guest.id), "Withdrew the invitation.").await
}

/// The team's work is kept, so reinstating it loses nothing.
pub async fn set_disqualified(db: &Db, permit: &Permit<ManageContest>, id: PublicId, out: bool) -> Result<()> {
    let team = changeable_team(db, &permit.contest, id).await?;
    let mut tx = db.write().await?;
    sqlx::query!("UPDATE teams SET disqualified = ? WHERE id = ?", out, team.id).execute(&mut *tx).await?;
    // A virtual team sends no hacks, and may be disqualified after the standings are final.
    if team.virtual_start.is_none() {
        for problem in permit.contest.problems(db).await? {
            hack::settle_duplicates(&mut tx, problem.id).await?;
        }
    }
    let text = format!("{} the team {id}.", if out { "Disqualified" } else { "Reinstated" });
    commit(tx, permit, Topic::Grades, None, &text).await
}

pub async fn remove_team(db: &Db, permit: &Permit<ManageContest>, id: PublicId) -> Result<()> {
    let team = changeable_team(db, &permit.contest, id).await?;
    let mut tx = db.write().await?;
    if !entering::dissolve(&mut tx, team.id).await? {
        return Err(Error::Conflict("This team has sent work, so it cannot be removed. Disqualify it instead.".into()));
    }
    commit(tx, permit, Topic::Roles, None, &format!("Removed the team {id}.")).await
}

async fn changeable_team(db: &Db, contest: &Contest, id: PublicId) -> Result<Team> {
    let team = Team::all(db, contest).await?.into_iter().find(|team| team.public_id == id);
    let team = team.ok_or(Error::NotFound("team"))?;
    if contest.finalized_at.is_some() && team.virtual_start.is_none() {
        return Err(Error::Conflict("The standings are final, so the teams stay as they are.".into()));
    }
    Ok(team)
}
