//! Asking, answering and announcing.

use jiff::SignedDuration;
use serde::Deserialize;

use crate::account::audit::{Change, Topic};
use crate::contest::{Contest, ContestAccess, ContestPhase, ManageContest, Participate, Team};
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

pub const MAX_CHARACTERS: usize = 2000;
const QUESTIONS_A_MINUTE: usize = 5;
const MAX_UNANSWERED: usize = 10;

/// A question, an announcement or an answer, as it was typed.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub text: String,
    /// A problem's slug, or empty for the contest in general.
    pub problem: String,
    /// Whether everyone is to read an answer.
    pub public: bool,
    /// The serial of what is answered as the juror saw it, so that no juror overwrites another unawares.
    pub seen: Option<i64>,
}

/// The team, if it may ask. Questions outlast the contest, for appeals, but no jury sits for a virtual run.
pub fn may_ask(access: &ContestAccess) -> Result<&Team> {
    match &access.team {
        None => Err(Error::forbidden("Only those who have entered the contest can ask the jury.")),
        Some(team) if team.virtual_start.is_some() => Err(Error::forbidden("A virtual run has no jury to ask.")),
        Some(_) if access.contest.finalized_at.is_some() => {
            Err(Error::Conflict("The standings are final, so the jury takes no more questions.".into()))
        }
        Some(team) => Ok(team),
    }
}

pub async fn ask(db: &Db, permit: &Permit<Participate>, draft: &Draft) -> Result<()> {
    let contest = &permit.contest;
    let team = may_ask(permit)?;
    let question = checked("question", &draft.text)?;
    let now = Time::now();
    if !draft.problem.is_empty() && contest.phase(now) == ContestPhase::Upcoming {
        return Err(Error::invalid("Before the start, only general questions can be asked."));
    }
    let problem_id = problem_named(db, contest, &draft.problem).await?;
    let mut tx = db.write().await?;
    let earlier = sqlx::query!(
        r#"SELECT problem_id, question, answer IS NULL AS "waits!: bool", created_at AS "created_at: Time"
           FROM clarifications WHERE contest_id = ? AND team_id = ? ORDER BY id DESC"#,
        contest.id,
        team.id,
    )
    .fetch_all(&mut *tx)
    .await?;
    let waiting: Vec<_> = earlier.iter().filter(|row| row.waits).collect();
    // A form that is sent twice asks once.
    if waiting.iter().any(|row| row.problem_id == problem_id && row.question.as_deref() == Some(question)) {
        return Ok(());
    }
    if waiting.len() >= MAX_UNANSWERED {
        let message = format!("A team may have at most {MAX_UNANSWERED} unanswered questions. Wait for an answer.");
        return Err(Error::Invalid(message));
    }
    let next_turn = earlier.get(QUESTIONS_A_MINUTE - 1).map(|row| row.created_at.plus(SignedDuration::from_mins(1)));
    if let Some(turn) = next_turn.filter(|&turn| turn > now) {
        let reason = format!("A team may ask at most {QUESTIONS_A_MINUTE} questions a minute.");
        return Err(Error::Throttled { reason, wait: turn.0.duration_since(now.0).unsigned_abs() });
    }
    let serial = next_serial(&mut tx, contest).await?;
    sqlx::query!(
        "INSERT INTO clarifications (public_id, contest_id, team_id, asker_id, problem_id, question, created_at, serial)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        PublicId::random(),
        contest.id,
        team.id,
        permit.user.id,
        problem_id,
        question,
        now,
        serial,
    )
    .execute(&mut *tx)
    .await?;
    Ok(tx.commit().await?)
}

/// Also corrects an earlier answer or an announcement.
pub async fn answer(db: &Db, permit: &Permit<ManageContest>, id: PublicId, draft: &Draft) -> Result<()> {
    let mut tx = db.write().await?;
    let query = sqlx::query!(
        r#"SELECT question, answer, public AS "public: bool", serial FROM clarifications
           WHERE public_id = ? AND contest_id = ?"#,
        id,
        permit.contest.id,
    );
    let stored = query.fetch_optional(&mut *tx).await?.ok_or(Error::NotFound("clarification"))?;
    let text = checked("answer", &draft.text)?;
    let public = draft.public || stored.question.is_none();
    if stored.answer.as_deref() == Some(text) && stored.public == public {
        return Ok(());
    }
    if draft.seen.is_some_and(|seen| seen != stored.serial) {
        let message = "Another answer was given meanwhile. Read it, and send yours again to replace it.";
        return Err(Error::Conflict(message.into()));
    }
    let serial = next_serial(&mut tx, &permit.contest).await?;
    sqlx::query!(
        "UPDATE clarifications SET answer = ?, public = ?, answered_at = ?, serial = ? WHERE public_id = ?",
        text,
        public,
        Time::now(),
        serial,
        id,
    )
    .execute(&mut *tx)
    .await?;
    let deed = if stored.answer.is_some() { "Corrected a clarification" } else { "Answered a question" };
    record(&mut tx, permit, deed).await?;
    Ok(tx.commit().await?)
}

pub async fn announce(db: &Db, permit: &Permit<ManageContest>, draft: &Draft) -> Result<()> {
    let text = checked("announcement", &draft.text)?;
    let problem_id = problem_named(db, &permit.contest, &draft.problem).await?;
    let mut tx = db.write().await?;
    let serial = next_serial(&mut tx, &permit.contest).await?;
    sqlx::query!(
        "INSERT INTO clarifications (public_id, contest_id, problem_id, answer, public, created_at, answered_at, serial)
         VALUES (?1, ?2, ?3, ?4, 1, ?5, ?5, ?6)",
        PublicId::random(),
        permit.contest.id,
        problem_id,
        text,
        Time::now(),
        serial,
    )
    .execute(&mut *tx)
    .await?;
    record(&mut tx, permit, "Made an announcement").await?;
    Ok(tx.commit().await?)
}

fn checked<'a>(what: &str, typed: &'a str) -> Result<&'a str> {
    // The first line keeps its indentation, as it may be code.
    let text = typed.trim_end().trim_start_matches('\n');
    match text.chars().count() {
        0 => Err(Error::Invalid(format!("The {what} is empty."))),
        1..=MAX_CHARACTERS => Ok(text),
        length => Err(Error::Invalid(format!(
            "The {what} may have at most {MAX_CHARACTERS} characters, and this one has {length}."
        ))),
    }
}

async fn problem_named(db: &Db, contest: &Contest, slug: &str) -> Result<Option<i64>> {
    if slug.is_empty() {
        return Ok(None);
    }
    match contest.problems(db).await?.iter().find(|problem| problem.slug == slug) {
        Some(problem) => Ok(Some(problem.id)),
        None => Err(Error::invalid("That problem is not in this contest. Choose one from the list.")),
    }
}

async fn next_serial(tx: &mut Transaction, contest: &Contest) -> Result<i64> {
    let query = sqlx::query_scalar!(
        r#"SELECT coalesce(max(serial), 0) + 1 AS "next!: i64" FROM clarifications WHERE contest_id = ?"#,
        contest.id,
    );
    Ok(query.fetch_one(&mut **tx).await?)
}

async fn record(tx: &mut Transaction, by: &ManageContest, deed: &str) -> Result<()> {
    let text = format!("{deed} in the contest “{}”.", by.contest.title);
    Change::by(&by.user, Topic::Problems, &text).record(tx).await
}
