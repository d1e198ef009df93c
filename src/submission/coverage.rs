//! For a problem's author: how many wrong programs were shown an input, and where its own solutions disagree.

use sqlx::types::Json;

use crate::catalog::EditProblem;
use crate::db::{Db, Time, Transaction};
use crate::error::Result;
use crate::explain::Disagreement;
use crate::judge::Verdict;
use crate::policy::permit::Permit;

/// For each version of a problem.
const DISAGREEMENTS_KEPT: i64 = 5;

pub struct Coverage {
    /// The commonest verdict first.
    pub tallies: Vec<Tally>,
    /// On the current version.
    pub disagreements: Vec<Disagreement>,
}

/// The wrong programs that have one verdict.
pub struct Tally {
    pub verdict: Verdict,
    pub wrong: i64,
    pub shown: i64,
    /// Of those, the ones that the current version judged.
    pub wrong_now: i64,
    pub shown_now: i64,
}

impl Coverage {
    /// Leaves out what awaits its explanation, and what a contest's freeze keeps secret.
    pub async fn load(db: &Db, permit: &Permit<EditProblem>) -> Result<Self> {
        let problem = &permit.problem;
        let tallies = sqlx::query_as!(
            Tally,
            r#"SELECT j.verdict AS "verdict!: String", count(*) AS "wrong!: i64", count(f.judging_id) AS "shown!: i64",
                      sum(j.version_id = ?2) AS "wrong_now!: i64",
                      sum(j.version_id = ?2 AND f.judging_id IS NOT NULL) AS "shown_now!: i64"
               FROM submissions s CROSS JOIN judgings j ON j.submission_id = s.id AND j.current
               LEFT JOIN failing_inputs f ON f.judging_id = j.id
               WHERE s.problem_id = ?1 AND s.kind = 'code' AND NOT s.erased
                 AND j.verdict NOT IN ('accepted', 'compile_error', 'judge_error')
                 AND NOT EXISTS (SELECT 1 FROM jobs WHERE explained_judging = j.id)
                 AND NOT EXISTS (SELECT 1 FROM teams t JOIN contests c ON c.id = t.contest_id
                                 WHERE t.id = s.team_id AND c.thawed_at IS NULL
                                   AND c.freezes_at <= min(s.created_at, ?3))
               GROUP BY j.verdict ORDER BY count(*) DESC, j.verdict"#,
            problem.id,
            problem.version_id,
            Time::now(),
        );
        let disagreements = sqlx::query!(
            r#"SELECT input, results AS "results: Json<Vec<(String, String)>>" FROM disagreements
               WHERE version_id = ? ORDER BY length(input), id"#,
            problem.version_id,
        );
        let disagreements = disagreements.map(|row| Disagreement { input: row.input, results: row.results.0 });
        Ok(Self {
            tallies: tallies.fetch_all(db.read()).await?,
            disagreements: disagreements.fetch_all(db.read()).await?,
        })
    }

    pub fn wrong(&self) -> i64 {
        self.tallies.iter().map(|tally| tally.wrong).sum()
    }

    pub fn shown(&self) -> i64 {
        self.tallies.iter().map(|tally| tally.shown).sum()
    }
}

/// Keeps the shortest few.
pub(super) async fn record(tx: &mut Transaction, version_id: i64, disagreement: &Disagreement) -> Result<()> {
    let insert = sqlx::query!(
        "INSERT INTO disagreements (version_id, input, results) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        version_id,
        disagreement.input,
        Json(&disagreement.results),
    );
    insert.execute(&mut **tx).await?;
    let trim = sqlx::query!(
        "DELETE FROM disagreements WHERE id IN
         (SELECT id FROM disagreements WHERE version_id = ? ORDER BY length(input), id LIMIT -1 OFFSET ?)",
        version_id,
        DISAGREEMENTS_KEPT,
    );
    trim.execute(&mut **tx).await?;
    Ok(())
}
