//! How a class is getting on with an assignment, and what it misunderstands.

mod mistakes;
mod progress;

use std::collections::HashMap;
use std::sync::Arc;

pub use mistakes::{BugHolders, Holders, ProblemMistakes};
pub use progress::{Funnel, MOST_ATTEMPTS_SHOWN, PartProgress, STUCK_AFTER};

use super::grade::Grade;
use super::gradebook::Records;
use super::{Assignment, Class, Member, ReviewWork};
use crate::catalog::{Catalog, StoredProblem};
use crate::db::{Db, PublicId};
use crate::error::Result;
use crate::judge::Verdict;
use crate::policy::permit::Permit;
use crate::problem::abilities::{Example, MAX_EXAMPLE_LEN};
use crate::submission::Kind;
use crate::submission::bug::Bug;

pub struct Insight {
    pub stages: Funnel,
    pub parts: Vec<PartProgress>,
    /// Only the problems on which something went wrong.
    pub mistakes: Vec<ProblemMistakes>,
}

/// A submission, with as much of its result as the plots need.
#[derive(Clone, Debug)]
struct Sent {
    id: PublicId,
    /// None until it is judged.
    verdict: Option<Verdict>,
    misconception: Option<String>,
    example: Option<Example>,
    bug: Option<Bug>,
}

/// One learner's submissions at each of the assignment's parts, oldest first.
struct Record {
    learner: Member,
    grade: Grade,
    parts: Vec<Vec<Sent>>,
    /// For each part, the games that took an attempt and, having had help, can give no result.
    forfeits: Vec<usize>,
}

impl Sent {
    fn is_accepted(&self) -> bool {
        self.verdict == Some(Verdict::Accepted)
    }

    fn is_failure(&self) -> bool {
        !matches!(self.verdict, None | Some(Verdict::Accepted | Verdict::JudgeError))
    }
}

impl Insight {
    pub async fn of(db: &Db, catalog: &Catalog, permit: &Permit<ReviewWork>, learners: Vec<Member>) -> Result<Self> {
        let assignment = permit.assignment.clone();
        let records = records(db, &permit.class, &assignment, learners).await?;
        let mut problems: Vec<Arc<StoredProblem>> = Vec::new();
        for part in &assignment.parts {
            if problems.iter().all(|problem| problem.id != part.problem_id) {
                problems.push(catalog.get(part.problem_id).await?);
            }
        }
        let study = move || Self {
            stages: Funnel::of(&records, &assignment),
            parts: assignment.parts.iter().enumerate().map(|(i, part)| PartProgress::of(part, i, &records)).collect(),
            mistakes: problems.iter().filter_map(|it| ProblemMistakes::of(it, &assignment.parts, &records)).collect(),
        };
        Ok(tokio::task::spawn_blocking(study).await?)
    }
}

async fn records(db: &Db, class: &Class, assignment: &Assignment, learners: Vec<Member>) -> Result<Vec<Record>> {
    let grades = Records::load(db, class, std::slice::from_ref(assignment), &learners).await?;
    // Only a short row is of use, and a suite's report is large only for a long one.
    let longest_row = MAX_EXAMPLE_LEN as i64;
    let query = sqlx::query!(
        r#"SELECT s.public_id AS "id: PublicId", s.user_id, s.problem_id, s.kind AS "kind: Kind",
                  j.verdict AS "verdict?", j.misconception AS "misconception?",
                  CASE WHEN j.misconception IS NULL OR s.kind = 'tests' AND octet_length(j.report) > 65536 THEN NULL
                       WHEN json_array_length(j.report, '$.counterexample.row') <= ?2
                       THEN j.report ->> '$.counterexample.row'
                       ELSE (SELECT row FROM questions WHERE id = s.question_id)
                  END AS "example?: String",
                  (SELECT bug FROM bug_members WHERE submission_id = s.id) AS "bug?: Bug"
           FROM submissions s LEFT JOIN judgings j ON j.submission_id = s.id AND j.current
           WHERE s.assignment_id = ?1 ORDER BY s.created_at, s.id"#,
        assignment.id,
        longest_row,
    );
    let mut submissions: HashMap<_, Vec<Sent>> = HashMap::new();
    for row in query.fetch_all(db.read()).await? {
        submissions.entry((row.user_id, row.problem_id, row.kind)).or_default().push(Sent {
            id: row.id,
            verdict: row.verdict.as_deref().and_then(Verdict::from_id),
            misconception: row.misconception,
            example: row.example.map(Example::from),
            bug: row.bug,
        });
    }
    let helped = sqlx::query!(
        "SELECT user_id, problem_id FROM games WHERE assignment_id = ? AND takes_attempt AND assisted",
        assignment.id,
    );
    let mut forfeits: HashMap<_, usize> = HashMap::new();
    for game in helped.fetch_all(db.read()).await? {
        *forfeits.entry((game.user_id, game.problem_id, Kind::Play)).or_default() += 1;
    }
    let records = learners.into_iter().map(|learner| {
        let keys = || assignment.parts.iter().map(|part| (learner.user_id, part.problem_id, part.kind));
        let parts = keys().map(|key| submissions.remove(&key).unwrap_or_default()).collect();
        let forfeits = keys().map(|key| forfeits.remove(&key).unwrap_or_default()).collect();
        Record { grade: grades.grade(assignment, &learner), learner, parts, forfeits }
    });
    Ok(records.collect())
}
