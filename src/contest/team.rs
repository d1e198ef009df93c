//! Who competes.

use std::ops::Range;

use super::Contest;
use crate::db::{Db, PublicId, Scope, Time};
use crate::error::Result;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Team {
    pub id: i64,
    pub public_id: PublicId,
    pub name: String,
    pub disqualified: bool,
    pub virtual_start: Option<Time>,
}

macro_rules! select_teams {
    ($rest:literal $(, $argument:expr)*) => {
        sqlx::query_as!(
            Team,
            r#"SELECT t.id AS "id!", t.public_id AS "public_id!: _", t.name, t.disqualified AS "disqualified: _",
                      t.virtual_start AS "virtual_start: _" FROM teams t "# + $rest
            $(, $argument)*
        )
    };
}

impl Team {
    /// Virtual and disqualified ones too, in the order in which they entered.
    pub async fn all(db: &Db, contest: &Contest) -> Result<Vec<Self>> {
        Ok(select_teams!("WHERE contest_id = ? ORDER BY id", contest.id).fetch_all(db.read()).await?)
    }

    pub async fn of_user(db: &Db, contest: &Contest, user_id: i64) -> Result<Option<Self>> {
        let read = async {
            let query = select_teams!(
                "JOIN team_members m ON m.team_id = t.id WHERE m.user_id = ? AND m.contest_id = ?",
                user_id,
                contest.id
            );
            Ok(query.fetch_optional(db.read()).await?)
        };
        db.cached("team", Scope::Site, (contest.id, user_id), read).await
    }

    /// Each contest in which one of the user's teams is competing or has yet to, with the span of its clock.
    pub async fn unfinished_clocks(db: &Db, user_id: i64, now: Time) -> Result<Vec<(Contest, Range<Time>)>> {
        let unfinished = sqlx::query!(
            r#"SELECT m.contest_id, coalesce(t.virtual_start, c.starts_at) AS "start!: Time"
               FROM team_members m JOIN teams t ON t.id = m.team_id JOIN contests c ON c.id = m.contest_id
               WHERE m.user_id = ? AND coalesce(t.virtual_start, c.starts_at) + c.ends_at - c.starts_at > ?"#,
            user_id,
            now,
        );
        let mut clocks = Vec::new();
        for row in unfinished.fetch_all(db.read()).await? {
            let contest = Contest::get(db, row.contest_id).await?;
            let end = row.start.plus(contest.length());
            clocks.push((contest, row.start..end));
        }
        Ok(clocks)
    }

    /// Whether it has a place in the official standings.
    pub fn is_ranked(&self) -> bool {
        !self.disqualified && self.virtual_start.is_none()
    }

    pub fn starts_at(&self, contest: &Contest) -> Time {
        self.virtual_start.unwrap_or(contest.starts_at)
    }

    pub fn ends_at(&self, contest: &Contest) -> Time {
        self.starts_at(contest).plus(contest.length())
    }

    pub fn is_competing(&self, contest: &Contest, now: Time) -> bool {
        (self.starts_at(contest)..self.ends_at(contest)).contains(&now)
    }
}
