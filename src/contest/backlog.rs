//! What could still change a contest's standings. The reveal, the final judging and the final standings wait for it.

use sqlx::SqliteExecutor;

use super::Contest;
use crate::error::{Error, Result};

pub struct Backlog {
    /// Submissions, hacks and rejudged submissions that the judge has yet to finish. Virtual teams' work is left out.
    pub queued: i64,
    /// Submissions with a judge error that a retry may yet replace.
    pub failed: i64,
    /// One that has finished and changes nothing does not count.
    pub has_open_rejudge: bool,
}

impl Backlog {
    pub async fn of(executor: impl SqliteExecutor<'_>, contest: &Contest) -> Result<Self> {
        let query = sqlx::query_as!(
            Backlog,
            r#"SELECT (SELECT count(*) FROM teams t JOIN submissions s ON s.team_id = t.id
                       WHERE t.contest_id = ?1 AND t.virtual_start IS NULL
                         AND NOT EXISTS (SELECT 1 FROM judgings j WHERE j.submission_id = s.id AND j.current))
                    + (SELECT count(*) FROM teams t JOIN hacks h ON h.team_id = t.id
                       WHERE t.contest_id = ?1 AND h.outcome IS NULL)
                    + (SELECT count(*) FROM rejudges r JOIN rejudge_results result ON result.rejudge_id = r.id
                       WHERE r.contest_id = ?1 AND r.state = 'open' AND result.verdict IS NULL) AS "queued!: i64",
                      (SELECT count(*) FROM retried_submissions JOIN submissions s ON s.id = submission_id
                       JOIN teams t ON t.id = s.team_id
                       WHERE t.contest_id = ?1 AND t.virtual_start IS NULL) AS "failed!: i64",
                      EXISTS (SELECT 1 FROM rejudges r WHERE r.contest_id = ?1 AND r.state = 'open' AND (r.is_final_judging
                              OR EXISTS (SELECT 1 FROM rejudge_effects e
                                         WHERE e.rejudge_id = r.id AND e.effect NOT IN ('same', 'overtaken'))))
                          AS "has_open_rejudge!: bool""#,
            contest.id,
        );
        Ok(query.fetch_one(executor).await?)
    }

    /// `step` begins the refusal, as in "The reveal".
    pub fn require_empty(&self, step: &str) -> Result<()> {
        if self.has_open_rejudge {
            return Err(Error::Conflict(format!("{step} waits for an open rejudge. Apply or discard it first.")));
        }
        if self.failed > 0 {
            return Err(Error::Conflict(format!(
                "{step} waits for submissions with a judge error ({}). Teach, Overview lists them: mend the cause, \
                 or stop trying on each one's page.",
                self.failed
            )));
        }
        match self.queued {
            0 => Ok(()),
            left => Err(Error::Conflict(format!("{step} waits for the judge, which has {left} left to do."))),
        }
    }
}
