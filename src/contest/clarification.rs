//! Teams' questions, the jury's answers and announcements, and who reads which.

mod write;

use serde::Serialize;
use sha2::{Digest, Sha256};

pub use write::{Draft, MAX_CHARACTERS, announce, answer, ask, may_ask};

use super::{Contest, ContestAccess};
use crate::db::{Db, PublicId, Time};
use crate::error::Result;
use crate::policy::permit::Permit;
use crate::text::clipped;

const NOTICE_CHARACTERS: usize = 240;

pub struct Clarification {
    pub id: PublicId,
    pub team_id: Option<i64>,
    pub team_name: Option<String>,
    pub problem_id: Option<i64>,
    /// None for an announcement.
    pub question: Option<String>,
    pub answer: Option<String>,
    pub public: bool,
    pub changed_at: Time,
    pub serial: i64,
}

/// Those that the permit's holder may see, latest change first.
pub async fn read(db: &Db, permit: &Permit<ContestAccess>) -> Result<Vec<Clarification>> {
    Ok(all(db, &permit.contest).await?.into_iter().filter(|clarification| permit.sees(clarification)).collect())
}

pub(super) async fn all(db: &Db, contest: &Contest) -> Result<Vec<Clarification>> {
    let query = sqlx::query_as!(
        Clarification,
        r#"SELECT c.public_id AS "id!: PublicId", c.team_id, t.name AS "team_name?", c.problem_id, c.question, c.answer,
                  c.public AS "public: bool", coalesce(c.answered_at, c.created_at) AS "changed_at!: Time", c.serial
           FROM clarifications c LEFT JOIN teams t ON t.id = c.team_id WHERE c.contest_id = ? ORDER BY c.serial DESC"#,
        contest.id,
    );
    Ok(query.fetch_all(db.read()).await?)
}

/// Changes whenever [`all`] would, at far less cost.
pub(super) async fn stamp(db: &Db, contest: &Contest) -> Result<(i64, i64)> {
    let query = sqlx::query!(
        r#"SELECT count(*) AS "count!: i64", coalesce(max(serial), 0) AS "latest!: i64"
           FROM clarifications WHERE contest_id = ?"#,
        contest.id,
    );
    let row = query.fetch_one(db.read()).await?;
    Ok((row.count, row.latest))
}

/// What an open page is told about the clarifications that its reader may see.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct News {
    pub version: String,
    pub notice: Option<String>,
    /// Tells a notice from an earlier one with the same words.
    pub notice_id: Option<String>,
}

impl ContestAccess {
    pub fn asked(&self, clarification: &Clarification) -> bool {
        self.team.as_ref().is_some_and(|team| Some(team.id) == clarification.team_id)
    }

    /// What is said of a problem is as secret as its statement.
    fn sees(&self, clarification: &Clarification) -> bool {
        self.is_juror
            || self.asked(clarification)
            || clarification.public && (self.reads_problems() || clarification.problem_id.is_none())
    }

    pub fn news(&self, all: &[Clarification]) -> News {
        let seen = || all.iter().filter(|clarification| self.sees(clarification));
        let mut digest = Sha256::new();
        for clarification in seen() {
            digest.update(clarification.serial.to_le_bytes());
        }
        let latest = if self.is_juror {
            let waiting: Vec<_> = seen().filter(|clarification| clarification.answer.is_none()).collect();
            let notice = match waiting.len() {
                1 => "1 question is waiting for an answer.".into(),
                count => format!("{count} questions are waiting for an answer."),
            };
            waiting.first().map(|&newest| (notice, newest))
        } else {
            seen().find_map(|clarification| Some((self.notice(clarification)?, clarification)))
        };
        let (notice, source) = latest.unzip();
        // Hashed, since serials would count other teams' private questions.
        let notice_id =
            source.map(|source| hex::encode(&Sha256::digest(format!("{} {}", source.id, source.serial))[..8]));
        News { version: hex::encode(&digest.finalize()[..8]), notice, notice_id }
    }

    fn notice(&self, clarification: &Clarification) -> Option<String> {
        let answer = clipped(clarification.answer.as_ref()?, NOTICE_CHARACTERS);
        Some(match clarification.question.as_ref().map(|text| clipped(text, NOTICE_CHARACTERS)) {
            None => format!("Announcement: {answer}"),
            Some(question) if self.asked(clarification) => format!("You asked “{question}” The jury: {answer}"),
            Some(question) => format!("A team asked “{question}” The jury: {answer}"),
        })
    }
}
