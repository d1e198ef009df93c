//! The inputs that earlier work on a problem offers to the search for a failing one.

use sqlx::types::Json;

use super::Work;
use super::shown_input::ShownInput;
use crate::db::{Db, FileId, PublicId, Time, Transaction};
use crate::error::Result;
use crate::explain::Leads;
use crate::judge::{Origin, Report};
use crate::problem::oracle::Input;
use crate::problem::{Content, Spec, Test, TestData};

const MAX_LEADS: usize = 30;
/// The rest of the places are for test cases.
const MAX_FAILING_INPUTS: i64 = 20;
const MAX_LEAD_BYTES: usize = 2000;
// How far back to look, so that a long history costs no more than a short one.
const FAILING_INPUTS_READ: i64 = 1000;
const SUITES_READ: i64 = 200;
const SUITES_USED: i64 = 5;
const MAX_SUITE_BYTES: i64 = 32 << 10;

pub(super) async fn load(db: &Db, submission: PublicId, problem_id: i64, spec: &Spec) -> Result<Leads> {
    let mut known = failing_inputs(db, problem_id).await?;
    for case in test_cases(db, problem_id).await? {
        if known.len() < MAX_LEADS && !known.contains(&case) && !is_hidden_test(spec, &case) {
            known.push(case);
        }
    }
    Ok(Leads { previous: previous(db, submission).await?, known })
}

/// The input shown for the sender's last program before this one. One that never ran is passed over.
pub(super) async fn previous(db: &Db, submission: PublicId) -> Result<Option<String>> {
    let query = sqlx::query_scalar!(
        r#"SELECT j.report ->> '$.failing_input.input' AS "input?: String"
           FROM submissions this
           CROSS JOIN submissions s ON s.user_id = this.user_id AND s.problem_id = this.problem_id AND s.id < this.id
           CROSS JOIN judgings j ON j.submission_id = s.id AND j.current
           WHERE this.public_id = ? AND s.kind = 'code' AND j.verdict NOT IN ('compile_error', 'judge_error')
           ORDER BY s.id DESC LIMIT 1"#,
        submission,
    );
    Ok(query.fetch_optional(db.read()).await?.flatten())
}

/// Those that broke the most programs come first.
async fn failing_inputs(db: &Db, problem_id: i64) -> Result<Vec<String>> {
    let query = sqlx::query_scalar!(
        r#"SELECT f.lead AS "lead!: String"
           FROM (SELECT judging_id, lead FROM failing_inputs WHERE problem_id = ? AND lead IS NOT NULL
                 ORDER BY judging_id DESC LIMIT ?) f
           CROSS JOIN judgings j ON j.id = f.judging_id
           WHERE (SELECT ends_at FROM embargoes WHERE submission_id = j.submission_id) < ?
           GROUP BY f.lead ORDER BY count(*) DESC, max(f.judging_id) DESC LIMIT ?"#,
        problem_id,
        FAILING_INPUTS_READ,
        Time::now(),
        MAX_FAILING_INPUTS,
    );
    Ok(query.fetch_all(db.read()).await?)
}

/// From the newest suites. They are read in place, so erasing a user leaves no copy. A stored suite has been validated.
async fn test_cases(db: &Db, problem_id: i64) -> Result<Vec<String>> {
    let query = sqlx::query_scalar!(
        r#"SELECT s.work AS "work!: Json<Work>"
           FROM (SELECT id FROM submissions WHERE problem_id = ? AND kind = 'tests' ORDER BY id DESC LIMIT ?) newest
           CROSS JOIN submissions s ON s.id = newest.id
           WHERE octet_length(s.work) <= ? AND (SELECT ends_at FROM embargoes WHERE submission_id = s.id) < ?
           ORDER BY s.id DESC LIMIT ?"#,
        problem_id,
        SUITES_READ,
        MAX_SUITE_BYTES,
        Time::now(),
        SUITES_USED,
    );
    let cases = query.fetch_all(db.read()).await?.into_iter().flat_map(|work| match work.0 {
        Work::Tests { cases, .. } => cases,
        _ => Vec::new(),
    });
    Ok(cases.map(|case| case.input).filter(|input| input.len() <= MAX_LEAD_BYTES).collect())
}

/// An author may have made a learner's case into one.
fn is_hidden_test(spec: &Spec, typed: &str) -> bool {
    tests_with(spec, typed).into_iter().any(|position| !spec.tests[position].sample)
}

/// The positions of the tests that hold this input.
pub fn tests_with(spec: &Spec, typed: &str) -> Vec<usize> {
    let Ok(case) = spec.read_case(typed) else { return Vec::new() };
    let text = case.text();
    let stored = FileId::of(text.as_bytes());
    let holds = |test: &Test| match (&test.data, &case) {
        (TestData::Files { input: Content::Text(input), .. }, _) => *input == text,
        (TestData::Files { input: Content::Stored(id), .. }, _) => *id == stored,
        (_, Input::Row(row)) => test.rows().contains(row),
        (_, Input::Text(_)) => false,
    };
    (0..spec.tests.len()).filter(|&position| holds(&spec.tests[position])).collect()
}

/// Notes that a judging's report shows an input, if it does.
pub(super) async fn record(tx: &mut Transaction, judging_id: i64, problem_id: i64, report: &Report) -> Result<()> {
    if report.failing_input.is_none() && report.counterexample.is_none() && report.exchange.is_none() {
        return Ok(());
    }
    // Every search tries the samples, and a sample may be hidden later.
    let lead = ShownInput::of(report.failing_input.clone(), report.counterexample.clone())
        .filter(|shown| shown.failing.origin == Origin::Search && shown.typed.len() <= MAX_LEAD_BYTES)
        .map(|shown| shown.typed);
    let insert = sqlx::query!(
        "INSERT INTO failing_inputs (judging_id, problem_id, lead) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        judging_id,
        problem_id,
        lead,
    );
    insert.execute(&mut **tx).await?;
    Ok(())
}
