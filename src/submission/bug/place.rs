//! Putting a wrong program in its group.
//!
//! The searches behind a report are bounded by time and led by earlier work, so one program can show different signs
//! on different days. A program therefore goes where its twin went, or stays where it was before a rejudge, and the
//! signs that it shows then lead to that group too.

use super::{Bug, Evidence, signs};
use crate::db::{Db, PublicId, Transaction};
use crate::error::Result;
use crate::judge::Report;
use crate::submission::Work;

const PROGRAMS_PER_WRITE: i64 = 50;

/// Call it whenever a submission's report may have changed. It waits for the whole report, so that no note shows and
/// then vanishes.
pub async fn place(tx: &mut Transaction, submission: PublicId) -> Result<()> {
    let query = sqlx::query!(
        r#"SELECT s.id AS "id!", s.problem_id, s.work, j.version_id, j.report
           FROM submissions s JOIN judgings j ON j.submission_id = s.id AND j.current
           WHERE s.public_id = ? AND s.kind = 'code' AND NOT s.erased
             AND NOT EXISTS (SELECT 1 FROM jobs WHERE explained_judging = j.id)
             AND (j.misconception IS NOT NULL OR NOT EXISTS (SELECT 1 FROM jobs WHERE repaired_judging = j.id))"#,
        submission,
    );
    let Some(sent) = query.fetch_optional(&mut **tx).await? else { return Ok(()) };
    let Work::Code(code) = serde_json::from_str(&sent.work)? else { return Ok(()) };
    let Some(signs) = Bug::shown_by(&serde_json::from_str::<Report>(&sent.report)?) else {
        sqlx::query!("DELETE FROM bug_members WHERE submission_id = ?", sent.id).execute(&mut **tx).await?;
        return Ok(());
    };
    let program = signs::fingerprint(&code);
    let known = match of_twin(tx, sent.problem_id, sent.version_id, &program).await? {
        Some(bug) => Some(bug),
        None => of_same_signs(tx, sent.problem_id, &signs).await?,
    };
    let bug = known.as_ref().unwrap_or(&signs);
    sqlx::query!(
        "INSERT OR REPLACE INTO bug_members (submission_id, problem_id, version_id, program, signs, bug)
         VALUES (?, ?, ?, ?, ?, ?)",
        sent.id,
        sent.problem_id,
        sent.version_id,
        program,
        signs,
        bug,
    )
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// The group of the same program. On another version of the problem it has the same bug if the right outputs come from
/// the same place, unless only the tests showed that bug.
async fn of_twin(tx: &mut Transaction, problem_id: i64, version_id: i64, program: &str) -> Result<Option<Bug>> {
    let by_tests = Evidence::Tests.letter().to_string();
    let query = sqlx::query_scalar!(
        r#"SELECT m.bug AS "bug!: Bug" FROM bug_members m
           WHERE m.problem_id = ?1 AND m.program = ?2 AND (m.version_id = ?3 OR substr(m.bug, 1, 1) != ?4 AND (
               SELECT count(DISTINCT json_remove(spec, '$.tests', '$.scoring', '$.args_without_tests')) = 1
               FROM problem_versions WHERE id IN (m.version_id, ?3)))
           ORDER BY m.submission_id LIMIT 1"#,
        problem_id,
        program,
        version_id,
        by_tests,
    );
    Ok(query.fetch_optional(&mut **tx).await?)
}

/// Where the first program with these signs went, unless that was on other evidence: a search that found less must not
/// bring in all of which as little is known.
async fn of_same_signs(tx: &mut Transaction, problem_id: i64, signs: &Bug) -> Result<Option<Bug>> {
    if matches!(signs.evidence(), Evidence::Named | Evidence::Tests) {
        return Ok(None);
    }
    let query = sqlx::query_scalar!(
        r#"SELECT bug AS "bug!: Bug" FROM bug_members WHERE problem_id = ? AND signs = ? ORDER BY submission_id LIMIT 1"#,
        problem_id,
        signs,
    );
    Ok(query.fetch_optional(&mut **tx).await?.filter(|bug| bug.evidence() == signs.evidence()))
}

/// For the judgings from this one on. Those that are still to be explained stay in their groups meanwhile.
pub async fn place_rejudged(tx: &mut Transaction, first_judging_id: i64) -> Result<()> {
    let query = sqlx::query_scalar!(
        r#"SELECT s.public_id AS "id!: PublicId" FROM judgings j CROSS JOIN submissions s ON s.id = j.submission_id
           WHERE j.id >= ? AND s.kind = 'code' AND NOT EXISTS (SELECT 1 FROM jobs WHERE explained_judging = j.id)
             AND (j.verdict NOT IN ('accepted', 'compile_error')
                  OR EXISTS (SELECT 1 FROM bug_members WHERE submission_id = s.id))"#,
        first_judging_id,
    );
    for submission in query.fetch_all(&mut **tx).await? {
        place(tx, submission).await?;
    }
    Ok(())
}

/// Groups what an earlier release judged, a little at a time beside the server's other work.
pub async fn place_earlier_work(db: Db) {
    let all = async {
        let mut after = 0;
        while let Some(last) = place_some(&db, after).await? {
            after = last;
        }
        Result::<()>::Ok(())
    };
    if let Err(error) = all.await {
        tracing::error!(%error, "earlier wrong programs are left ungrouped until the next start");
    }
}

/// The last submission that it came to. None if none was left.
async fn place_some(db: &Db, after: i64) -> Result<Option<i64>> {
    let query = sqlx::query!(
        r#"SELECT s.id AS "id!", s.public_id AS "public_id!: PublicId"
           FROM submissions s CROSS JOIN judgings j ON j.submission_id = s.id AND j.current
           WHERE s.id > ? AND s.kind = 'code' AND j.verdict NOT IN ('accepted', 'compile_error', 'judge_error')
             AND NOT EXISTS (SELECT 1 FROM bug_members WHERE submission_id = s.id)
           ORDER BY s.id LIMIT ?"#,
        after,
        PROGRAMS_PER_WRITE,
    );
    let unplaced = query.fetch_all(db.read()).await?;
    let Some(last) = unplaced.last() else { return Ok(None) };
    let mut tx = db.write_tracked().await?;
    for submission in &unplaced {
        // One odd report must not keep the rest from their groups.
        if let Err(error) = place(&mut tx, submission.public_id).await {
            tracing::error!(submission = %submission.public_id, %error, "a wrong program is left in no group");
        }
    }
    tx.commit().await?;
    Ok(Some(last.id))
}
