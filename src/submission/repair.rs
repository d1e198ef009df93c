//! The third job on a program: adding suspect lines and a wrong cell to a report that has had its explanation.
//!
//! The search is long, so it is a side job, for which neither a verdict nor a failing input waits. As with the
//! explanation, the job is the only record that one is due.

use super::job::Job;
use super::target::Target;
use crate::db::Transaction;
use crate::error::Result;
use crate::explain::locate::Located;
use crate::queue::{self, Urgency};

/// A search that its sender is not waiting for goes behind all others. A rejudge brings one only for each sender's
/// latest program on the problem and for those that had either, since a term's worth would take hours.
pub async fn queue(tx: &mut Transaction, target: Target) -> Result<()> {
    let query = sqlx::query!(
        r#"SELECT s.user_id,
                  s.team_id IS NULL AND (a.id IS NULL OR a.feedback = 'full' AND a.suspect_lines != 'none')
                      AS "is_shown!: bool",
                  NOT EXISTS (SELECT 1 FROM submissions later WHERE later.user_id = s.user_id
                              AND later.problem_id = s.problem_id AND later.kind = 'code' AND later.id > s.id)
                  OR EXISTS (SELECT 1 FROM judgings earlier WHERE earlier.submission_id = s.id
                             AND 'object' IN (json_type(earlier.report, '$.suspect'),
                                              json_type(earlier.report, '$.first_wrong_cell')))
                      AS "is_wanted!: bool"
           FROM judgings j JOIN submissions s ON s.id = j.submission_id LEFT JOIN assignments a ON a.id = s.assignment_id
           WHERE j.id = ? AND s.public_id = ? AND j.current AND NOT s.erased"#,
        target.judging_id,
        target.submission,
    );
    let Some(sent) = query.fetch_optional(&mut **tx).await? else { return Ok(()) };
    if target.is_of_rejudge && !sent.is_wanted {
        return Ok(());
    }
    let urgency = if sent.is_shown && !target.is_of_rejudge { Urgency::Awaited } else { Urgency::Background };
    queue::push_side_job(tx, sent.user_id, &Job::Repair(target), urgency).await
}

pub async fn record(tx: &mut Transaction, target: Target, located: &Located) -> Result<()> {
    if *located != Located::default() {
        target.amend(tx, |report| located.clone().added_to(report)).await?;
    }
    Ok(())
}
