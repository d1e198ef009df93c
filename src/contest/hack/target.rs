//! Which programs there are to hack.

use super::{HackContext, HackScope};
use crate::db::{Db, PublicId, Time};
use crate::error::Result;
use crate::language::Language;
use crate::policy::permit::Permit;

/// One team's or classmate's latest accepted code for a problem.
pub struct Target {
    pub id: i64,
    pub public_id: PublicId,
    /// A team's name. A classmate did not choose to be shown, so they have a number.
    pub author: String,
    language: Option<String>,
    pub is_hacked: bool,
}

impl Target {
    pub fn language(&self) -> &'static str {
        self.language.as_deref().and_then(Language::from_id).map_or("", Language::label)
    }
}

impl Permit<HackContext> {
    /// The ids of the problems that the user, or in a contest their team, has solved with code.
    /// A solve behind the freeze does not count, since the hack that it allowed would give it away.
    pub async fn solved_problems(&self, db: &Db) -> Result<Vec<i64>> {
        let user_id = self.scope.class_id().map(|_| self.user.id);
        let query = sqlx::query_scalar!(
            r#"SELECT DISTINCT s.problem_id AS "problem_id!" FROM submissions s
               JOIN judgings j ON j.submission_id = s.id AND j.current
               WHERE (s.team_id = ? OR s.user_id = ?) AND s.kind = 'code' AND j.verdict = 'accepted'
                 AND s.created_at < coalesce(?, s.created_at + 1) ORDER BY 1"#,
            self.team_id,
            user_id,
            self.frozen_since,
        );
        Ok(query.fetch_all(db.read()).await?)
    }

    /// Oldest first.
    pub async fn targets(&self, db: &Db, problem_id: i64) -> Result<Vec<Target>> {
        Ok(match self.scope {
            HackScope::Contest(contest_id) => {
                let query = sqlx::query_as!(
                    Target,
                    r#"SELECT s.id AS "id!", s.public_id AS "public_id!: _", t.name AS "author!", s.language,
                              EXISTS (SELECT 1 FROM hacks h JOIN teams hacker ON hacker.id = h.team_id
                                      WHERE h.target_id = s.id AND h.outcome = 'successful' AND NOT hacker.disqualified)
                                  AS "is_hacked!: bool"
                       FROM submissions s JOIN teams t ON t.id = s.team_id
                       WHERE t.contest_id = ?1 AND t.id != ?2 AND NOT t.disqualified AND t.virtual_start IS NULL
                         AND s.id IN (
                           SELECT max(sent.id) FROM submissions sent
                           JOIN judgings j ON j.submission_id = sent.id AND j.current AND j.verdict = 'accepted'
                           WHERE sent.problem_id = ?3 AND sent.kind = 'code' AND NOT sent.erased
                             AND (?4 IS NULL OR sent.created_at < ?4)
                           GROUP BY sent.team_id)
                       ORDER BY s.id"#,
                    contest_id,
                    self.team_id,
                    problem_id,
                    self.frozen_since,
                );
                query.fetch_all(db.read()).await?
            }
            HackScope::Class(class_id) => {
                let query = sqlx::query_as!(
                    Target,
                    r#"SELECT s.id AS "id!", s.public_id AS "public_id!: _", s.language,
                              'Classmate ' || row_number() OVER (ORDER BY s.id) AS "author!: String",
                              EXISTS (SELECT 1 FROM hacks WHERE target_id = s.id AND class_id = ?1
                                        AND outcome = 'successful') AS "is_hacked!: bool"
                       FROM submissions s
                       WHERE s.id IN (
                           SELECT max(sent.id) FROM members m JOIN submissions sent ON sent.user_id = m.user_id
                           JOIN judgings j ON j.submission_id = sent.id AND j.current AND j.verdict = 'accepted'
                           WHERE m.class_id = ?1 AND m.role = 'learner' AND m.accepted AND m.user_id != ?2
                             AND sent.problem_id = ?3 AND sent.kind = 'code'
                             AND sent.assignment_id IS NULL AND sent.team_id IS NULL
                           GROUP BY m.user_id)
                       ORDER BY s.id"#,
                    class_id,
                    self.user.id,
                    problem_id,
                );
                query.fetch_all(db.read()).await?
            }
        })
    }
}

/// The families in which anyone can still earn a grade or a rank.
pub async fn guarded_families(db: &Db, now: Time) -> Result<Vec<i64>> {
    let query = sqlx::query_scalar!(
        r#"SELECT family AS "family!" FROM problems WHERE id IN (
               SELECT p.problem_id FROM open_spans o JOIN assignment_parts p ON p.assignment_id = o.assignment_id
               WHERE o.opens_at <= ?1 AND o.closes_at >= ?1
           ) OR id IN (
               SELECT p.problem_id FROM contests c JOIN contest_problems p ON p.contest_id = c.id
               WHERE c.starts_at <= ?1 AND c.ends_at > ?1)"#,
        now,
    );
    Ok(query.fetch_all(db.read()).await?)
}
