//! Entering a contest: alone, in a team, or afterwards on a clock of one's own.

use std::collections::HashMap;

use serde::Deserialize;
use utoipa::ToSchema;

use super::{Contest, ContestAccess, ContestPhase, ManageContest, Participate, Team};
use crate::account::{User, name};
use crate::course::edit_class::joining;
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

const MAX_TEAM_NAME: usize = 60;

/// With neither field, you enter under your own name.
#[derive(Default, Deserialize, ToSchema)]
#[serde(default)]
pub struct Application {
    /// Makes a team of this name, where the contest has teams.
    pub team_name: String,
    /// Joins the team that has this code.
    pub code: String,
}

/// A team, with what only its members and the jury see.
pub struct TeamDetails {
    pub team: Team,
    pub members: Vec<String>,
    /// None where nobody else can join.
    pub code: Option<String>,
}

/// How a team stands on one problem, by its own verdicts, which no freeze hides from it.
#[derive(Clone, Copy, Default)]
pub struct ProblemStatus {
    pub sent: i64,
    pub waiting: bool,
    pub solved: bool,
    /// Under IOI scoring.
    pub points: Option<f64>,
}

/// Why someone who can see the contest cannot enter it at present.
pub fn obstacle(access: &ContestAccess, as_virtual: bool) -> Option<&'static str> {
    match access.phase() {
        _ if access.is_juror => Some("The jury knows the problems, so it cannot enter."),
        ContestPhase::Upcoming | ContestPhase::Running if !as_virtual => None,
        _ if !as_virtual => Some("The contest has ended, so it takes no more entries."),
        ContestPhase::Over if access.contest.frozen_since(access.now).is_none() => None,
        _ => Some("A virtual run can start once the contest is over and its scoreboard is revealed."),
    }
}

/// Entering twice in the same way changes nothing, so a double click does no harm.
pub async fn enter(db: &Db, permit: &Permit<Participate>, application: &Application) -> Result<()> {
    let mut tx = begin(db, permit, false).await?;
    let team_name = name::tidy_line(&application.team_name, "A team's name", MAX_TEAM_NAME)?;
    let makes_team = !team_name.is_empty();
    let joins_team = !application.code.trim().is_empty();
    if permit.contest.team_size == 1 && (makes_team || joins_team) {
        return Err(Error::invalid("In this contest everyone competes alone, under their own name."));
    }
    if makes_team && joins_team {
        return Err(Error::invalid("Give a name for a new team or the code of an existing one, not both."));
    }
    if has_entered(&mut tx, &permit.contest, &permit.user).await? {
        let refusal = Error::Conflict("You have entered already. Leave first, to be in another team.".into());
        return if makes_team || joins_team { Err(refusal) } else { Ok(()) };
    }
    let team_id = if joins_team {
        team_with_room(&mut tx, &permit.contest, &application.code).await?
    } else if makes_team {
        check_name_is_free(db, permit, &team_name).await?;
        make_team(&mut tx, &permit.contest, &team_name, Some(joining::random_code()), None).await?
    } else {
        make_team(&mut tx, &permit.contest, &permit.user.name, None, None).await?
    };
    commit_member(tx, permit, team_id).await
}

/// The user's own clock starts now.
pub async fn start_virtual(db: &Db, permit: &Permit<Participate>) -> Result<()> {
    let mut tx = begin(db, permit, true).await?;
    if has_entered(&mut tx, &permit.contest, &permit.user).await? {
        return Err(Error::Conflict("You have taken part in this contest already.".into()));
    }
    let team_id = make_team(&mut tx, &permit.contest, &permit.user.name, None, Some(Time::now())).await?;
    commit_member(tx, permit, team_id).await
}

/// A team goes with its last member.
pub async fn leave(db: &Db, permit: &Permit<Participate>) -> Result<()> {
    let mut tx = db.write().await?;
    let team = Team::of_user(db, &permit.contest, permit.user.id).await?.ok_or(Error::NotFound("entry"))?;
    if permit.contest.phase(Time::now()) != ContestPhase::Upcoming {
        return Err(Error::Conflict("The contest has started, so you cannot leave it.".into()));
    }
    if team.disqualified {
        return Err(Error::Conflict("Your team is disqualified. Only the jury can change its entry.".into()));
    }
    let left = sqlx::query!("DELETE FROM team_members WHERE team_id = ? AND user_id = ?", team.id, permit.user.id);
    left.execute(&mut *tx).await?;
    let others = sqlx::query!("SELECT user_id FROM team_members WHERE team_id = ?", team.id);
    if others.fetch_optional(&mut *tx).await?.is_none() {
        dissolve(&mut tx, team.id).await?;
    }
    Ok(tx.commit().await?)
}

impl TeamDetails {
    pub async fn of(db: &Db, team: Team) -> Result<Self> {
        let query = sqlx::query!(
            "SELECT u.name, t.join_code FROM teams t JOIN team_members m ON m.team_id = t.id
             JOIN users u ON u.id = m.user_id WHERE t.id = ? ORDER BY u.name",
            team.id,
        );
        let rows = query.fetch_all(db.read()).await?;
        let code = rows.first().and_then(|row| row.join_code.as_deref()).map(joining::shown);
        Ok(Self { team, code, members: rows.into_iter().map(|row| row.name).collect() })
    }

    /// Without their codes.
    pub async fn all(db: &Db, permit: &Permit<ManageContest>) -> Result<Vec<Self>> {
        let contest = &permit.contest;
        let query = sqlx::query!(
            "SELECT m.team_id, u.name FROM team_members m JOIN users u ON u.id = m.user_id
             WHERE m.contest_id = ? ORDER BY u.name",
            contest.id,
        );
        let mut members: HashMap<i64, Vec<String>> = HashMap::new();
        for row in query.fetch_all(db.read()).await? {
            members.entry(row.team_id).or_default().push(row.name);
        }
        let details = |team: Team| Self { members: members.remove(&team.id).unwrap_or_default(), team, code: None };
        Ok(Team::all(db, contest).await?.into_iter().map(details).collect())
    }
}

/// By problem id.
pub async fn statuses(db: &Db, team: &Team) -> Result<HashMap<i64, ProblemStatus>> {
    let query = sqlx::query!(
        r#"SELECT problem_id, (SELECT verdict = 'accepted' FROM judgings WHERE submission_id = s.id AND current)
                      AS "accepted?: bool"
           FROM submissions s WHERE team_id = ?"#,
        team.id,
    );
    let mut statuses: HashMap<i64, ProblemStatus> = HashMap::new();
    for row in query.fetch_all(db.read()).await? {
        let status = statuses.entry(row.problem_id).or_default();
        status.sent += 1;
        status.waiting |= row.accepted.is_none();
        status.solved |= row.accepted == Some(true);
    }
    Ok(statuses)
}

pub(super) async fn has_entered(tx: &mut Transaction, contest: &Contest, user: &User) -> Result<bool> {
    let query =
        sqlx::query!("SELECT team_id FROM team_members WHERE user_id = ? AND contest_id = ?", user.id, contest.id);
    Ok(query.fetch_optional(&mut **tx).await?.is_some())
}

/// Deletes a team and its private questions, unless it has sent work. Returns whether it did.
pub(super) async fn dissolve(tx: &mut Transaction, team_id: i64) -> Result<bool> {
    let work = sqlx::query!(
        "SELECT id FROM submissions WHERE team_id = ?1 UNION ALL SELECT id FROM hacks WHERE team_id = ?1",
        team_id
    );
    if work.fetch_optional(&mut **tx).await?.is_some() {
        return Ok(false);
    }
    sqlx::query!("DELETE FROM clarifications WHERE team_id = ? AND NOT public", team_id).execute(&mut **tx).await?;
    sqlx::query!("UPDATE clarifications SET team_id = NULL WHERE team_id = ?", team_id).execute(&mut **tx).await?;
    sqlx::query!("DELETE FROM team_members WHERE team_id = ?", team_id).execute(&mut **tx).await?;
    sqlx::query!("DELETE FROM teams WHERE id = ?", team_id).execute(&mut **tx).await?;
    Ok(true)
}

async fn begin(db: &Db, access: &ContestAccess, as_virtual: bool) -> Result<Transaction> {
    match obstacle(access, as_virtual) {
        Some(why) => Err(Error::Conflict(why.into())),
        None => Ok(db.write().await?),
    }
}

/// Another user's name is kept for them, since they may yet enter under it.
async fn check_name_is_free(db: &Db, permit: &Permit<Participate>, wanted: &str) -> Result<()> {
    let key = name::key(wanted);
    let is_a_team = Team::all(db, &permit.contest).await?.iter().any(|team| name::key(&team.name) == key);
    if is_a_team || User::named(db, wanted).await?.is_some_and(|other| other.id != permit.user.id) {
        return Err(Error::Conflict(format!("The name “{wanted}” is taken. Choose another.")));
    }
    Ok(())
}

async fn team_with_room(tx: &mut Transaction, contest: &Contest, typed: &str) -> Result<i64> {
    let query = sqlx::query!(
        r#"SELECT id AS "id!", (SELECT count(*) FROM team_members WHERE team_id = t.id) AS "size!: i64"
           FROM teams t WHERE contest_id = ? AND join_code = ?"#,
        contest.id,
        joining::stored(typed),
    );
    match query.fetch_optional(&mut **tx).await? {
        Some(team) if team.size < contest.team_size => Ok(team.id),
        Some(_) => Err(Error::Conflict(format!("That team is full: a team has at most {}.", contest.team_size))),
        None => Err(Error::invalid("No team here has this code. Its members find it on the contest's overview.")),
    }
}

async fn make_team(
    tx: &mut Transaction,
    contest: &Contest,
    name: &str,
    code: Option<String>,
    virtual_start: Option<Time>,
) -> Result<i64> {
    let made = sqlx::query!(
        "INSERT INTO teams (public_id, contest_id, name, join_code, virtual_start, created_at) VALUES (?, ?, ?, ?, ?, ?)",
        PublicId::random(),
        contest.id,
        name,
        code,
        virtual_start,
        Time::now(),
    );
    Ok(made.execute(&mut **tx).await?.last_insert_rowid())
}

async fn commit_member(mut tx: Transaction, of: &Participate, team_id: i64) -> Result<()> {
    let joined = sqlx::query!(
        "INSERT INTO team_members (user_id, contest_id, team_id) VALUES (?, ?, ?)",
        of.user.id,
        of.contest.id,
        team_id
    );
    joined.execute(&mut *tx).await?;
    Ok(tx.commit().await?)
}
