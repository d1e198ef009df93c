//! What an erased user leaves in a contest that has ended, or to their teammates: results without a name or a source,
//! so that no rank moves.

use crate::account::User;
use crate::db::{Time, Transaction, run_each};
use crate::error::Result;

/// Hands those results to the stand-in for erased users, and takes the user out of the teams that earned them.
pub async fn keep(tx: &mut Transaction, user_id: i64) -> Result<()> {
    let teams = sqlx::query_scalar!(
        r#"SELECT t.id AS "id!" FROM team_members m JOIN teams t ON t.id = m.team_id JOIN contests c ON c.id = t.contest_id
           WHERE m.user_id = ? AND (c.ends_at <= ? AND t.virtual_start IS NULL
                                    OR (SELECT count(*) FROM team_members WHERE team_id = t.id) > 1)"#,
        user_id,
        Time::now(),
    );
    for team_id in teams.fetch_all(&mut **tx).await? {
        let nobody = User::stand_in_for_erased(tx).await?;
        // A report quotes the source and what it printed, so only the figures stay.
        run_each!(
            tx,
            (user_id, team_id),
            "DELETE FROM judgings
             WHERE NOT current AND submission_id IN (SELECT id FROM submissions WHERE user_id = ? AND team_id = ?)",
            "UPDATE judgings SET misconception = NULL, report = json_object(
                 'verdict', verdict, 'score', score, 'counterexample', NULL, 'diagnosis', NULL, 'code', json_object(
                     'compiler_output', '', 'error_output', '', 'notes', json_array(), 'growth', NULL,
                     'time_limit_ms', coalesce(json_extract(report, '$.code.time_limit_ms'), 0),
                     'memory_limit_kib', coalesce(json_extract(report, '$.code.memory_limit_kib'), 0),
                     'tests', json(coalesce(json_extract(report, '$.code.tests'), '[]')),
                     'groups', json(coalesce(json_extract(report, '$.code.groups'), '[]'))))
             WHERE submission_id IN (SELECT id FROM submissions WHERE user_id = ? AND team_id = ?)",
            "UPDATE hacks SET report = json_set(report, '$.smallest', NULL, '$.diagnosis', NULL, '$.notes', json_array())
             WHERE outcome IN ('successful', 'duplicate')
               AND target_id IN (SELECT id FROM submissions WHERE user_id = ? AND team_id = ?)",
            "DELETE FROM hacks WHERE outcome IS NULL
               AND target_id IN (SELECT id FROM submissions WHERE user_id = ? AND team_id = ?)",
            // Until the standings are final, the final judging may need a case for the tests.
            "UPDATE hacks SET input = '' WHERE user_id = ?1 AND team_id = ?2 AND EXISTS (
                 SELECT 1 FROM teams t JOIN contests c ON c.id = t.contest_id
                 WHERE t.id = ?2 AND c.finalized_at IS NOT NULL)",
        );
        run_each!(
            tx,
            (nobody, user_id, team_id),
            "UPDATE submissions SET user_id = ?, erased = 1, work = json_object('kind', kind, 'language', language, 'source', '')
             WHERE user_id = ? AND team_id = ? AND id IN (SELECT submission_id FROM judgings WHERE current)",
            "UPDATE hacks SET user_id = ? WHERE user_id = ? AND team_id = ? AND outcome IN ('successful', 'duplicate')",
        );
        let others =
            sqlx::query!("SELECT user_id FROM team_members WHERE team_id = ? AND user_id != ?", team_id, user_id);
        if others.fetch_optional(&mut **tx).await?.is_none() {
            run_each!(
                tx,
                (team_id),
                "DELETE FROM team_members WHERE team_id = ?",
                "DELETE FROM clarifications WHERE team_id = ? AND NOT public",
                "UPDATE teams SET name = 'Team ' || substr(public_id, 1, 8), join_code = NULL WHERE id = ?",
            );
        }
    }
    Ok(())
}
