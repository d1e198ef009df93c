//! The hacks that have been sent, as one user may see them.

use sqlx::types::Json;

use super::HackContext;
use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};
use crate::judge::code::hack::Finding;
use crate::policy::permit::{Permit, Unredacted};
use crate::submission::hack::Outcome;

const PAGE_SIZE: usize = 100;

pub struct Hack {
    pub id: PublicId,
    pub created_at: Time,
    /// None until it is judged.
    pub outcome: Option<Outcome>,
    pub hacker: String,
    pub author: String,
    pub target: PublicId,
    pub problem_id: i64,
    pub problem_title: String,
    /// Sent by the reader or their team.
    pub is_own: bool,
    pub is_against_reader: bool,
    /// Of the team that sent it.
    pub is_disqualified: bool,
}

/// Newest first.
pub struct HackPage {
    pub items: Vec<Hack>,
    /// The `before` that gives the next page, if there is one.
    pub older: Option<PublicId>,
}

impl Permit<HackContext> {
    pub async fn hacks(&self, db: &Db, before: Option<PublicId>) -> Result<HackPage> {
        let mut items = self.select_hacks(db, None, before).await?;
        let older = (items.len() > PAGE_SIZE).then(|| items[PAGE_SIZE - 1].id);
        items.truncate(PAGE_SIZE);
        Ok(HackPage { items, older })
    }

    pub async fn hack(&self, db: &Db, id: PublicId) -> Result<Hack> {
        self.select_hacks(db, Some(id), None).await?.pop().ok_or(Error::NotFound("hack"))
    }

    /// An author hears only of the hacks that broke their program. Only a class's staff learn who its others are.
    async fn select_hacks(&self, db: &Db, id: Option<PublicId>, before: Option<PublicId>) -> Result<Vec<Hack>> {
        let limit = PAGE_SIZE as i64 + 1;
        let query = sqlx::query_as!(
            Hack,
            r#"SELECT h.public_id AS "id!: _", h.created_at AS "created_at!: _", h.outcome AS "outcome?: _",
                      coalesce(team.name, iif(?5 OR h.user_id = ?3, hacker.name, 'a classmate')) AS "hacker!: String",
                      coalesce(target_team.name, iif(?5 OR s.user_id = ?3, author.name, 'a classmate'))
                          AS "author!: String",
                      s.public_id AS "target!: _",
                      s.problem_id AS "problem_id!", p.title AS "problem_title!",
                      coalesce(h.team_id = ?4, h.user_id = ?3) AS "is_own!: bool",
                      coalesce(s.team_id = ?4, s.user_id = ?3) AS "is_against_reader!: bool",
                      coalesce(team.disqualified, 0) AS "is_disqualified!: bool"
               FROM hacks h JOIN submissions s ON s.id = h.target_id JOIN problems p ON p.id = s.problem_id
               JOIN users hacker ON hacker.id = h.user_id JOIN users author ON author.id = s.user_id
               LEFT JOIN teams team ON team.id = h.team_id LEFT JOIN teams target_team ON target_team.id = s.team_id
               WHERE (h.team_id IN (SELECT id FROM teams WHERE contest_id = ?1) OR h.class_id = ?2)
                 AND (?5 OR coalesce(h.team_id = ?4, h.user_id = ?3)
                      OR coalesce(s.team_id = ?4, s.user_id = ?3) AND h.outcome IN ('successful', 'duplicate'))
                 AND (?6 IS NULL OR h.public_id = ?6)
                 AND (?7 IS NULL OR h.id < (SELECT id FROM hacks WHERE public_id = ?7))
               ORDER BY h.id DESC LIMIT ?8"#,
            self.scope.contest_id(),
            self.scope.class_id(),
            self.user.id,
            self.team_id,
            self.oversees,
            id,
            before,
            limit,
        );
        Ok(query.fetch_all(db.read()).await?)
    }
}

impl Hack {
    pub fn broke_its_target(&self) -> bool {
        matches!(self.outcome, Some(Outcome::Successful | Outcome::Duplicate))
    }

    pub async fn case_and_finding(&self, db: &Db) -> Result<Unredacted<(String, Option<Finding>)>> {
        let query =
            sqlx::query!(r#"SELECT input, report AS "report: Json<Finding>" FROM hacks WHERE public_id = ?"#, self.id);
        let row = query.fetch_optional(db.read()).await?.ok_or(Error::NotFound("hack"))?;
        Ok(Unredacted::new((row.input, row.report.map(|report| report.0))))
    }
}
