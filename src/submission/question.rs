//! Inputs dealt to one learner. A learner has one open question of each kind for each problem, and answers it once.
//!
//! The column `row` holds any [`Example`], as it displays.

use serde::Serialize;
use sqlx::SqliteConnection;
use sqlx::types::Json;
use utoipa::ToSchema;

use super::{Kind, insight};
use crate::catalog::StoredProblem;
use crate::db::{Db, PublicId, Scope, Time, Transaction, Write};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::problem::Sample;
use crate::problem::abilities::{Deal, Example, History};

/// How many of a learner's earlier inputs a new one is kept apart from.
const REMEMBERED_DEALS: i64 = 200;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Question {
    pub id: PublicId,
    #[serde(flatten)]
    pub dealt: Example,
}

/// An open question, with the ids of the assignments that took work when it was dealt.
#[derive(Clone)]
struct Dealt {
    question: Question,
    during: Vec<i64>,
}

impl Dealt {
    /// An input from before an assignment opened could have been solved at leisure, and with every aid.
    fn for_all_of(self, assignments: &[i64]) -> Option<Question> {
        assignments.iter().all(|id| self.during.contains(id)).then_some(self.question)
    }
}

pub struct GetQuestion<'a> {
    pub user_id: i64,
    pub problem: &'a StoredProblem,
    pub kind: Kind,
    /// The ids of those that take the learner's work on the problem now.
    pub assignments: Vec<i64>,
}

/// The learner's open question. One is dealt now if they have none that counts for all of their assignments.
pub async fn open(db: &Db, permit: Permit<GetQuestion<'_>>) -> Result<Question> {
    let GetQuestion { user_id, problem, kind, assignments } = permit.into_inner();
    if !matches!(kind, Kind::Answer | Kind::Table) {
        return Err(Error::invalid("A question's kind is `answer` or `table`."));
    }
    let read = async { find_open(&mut *db.read().acquire().await?, user_id, problem.id, kind).await };
    let dealt = db.cached("question", Scope::WorkOf(user_id), (user_id, problem.id, kind), read).await?;
    let outdated = match dealt.and_then(|dealt| dealt.for_all_of(&assignments)) {
        Some(question) if can_be_marked(problem, kind, &question.dealt) => return Ok(question),
        other => other.map(|question| question.id),
    };
    let deal = deal(db, user_id, problem, kind).await?;
    db.write_batched(NewQuestion { user_id, problem_id: problem.id, kind, deal, during: assignments, outdated }).await
}

/// The problem's author may have changed its function or its constraints since.
fn can_be_marked(problem: &StoredProblem, kind: Kind, dealt: &Example) -> bool {
    if kind == Kind::Table {
        problem.spec.tables().and_then(|tables| tables.table(dealt)).is_ok()
    } else {
        problem.spec.questions().and_then(|questions| questions.right_answer(dealt)).is_ok()
    }
}

struct NewQuestion {
    user_id: i64,
    problem_id: i64,
    kind: Kind,
    deal: Deal,
    during: Vec<i64>,
    /// An open one that can no longer be marked.
    outdated: Option<PublicId>,
}

impl Write for NewQuestion {
    type Output = Question;

    async fn apply(&self, tx: &mut Transaction) -> Result<Question> {
        // Another tab may have been dealt one in the meantime.
        let dealt = find_open(tx, self.user_id, self.problem_id, self.kind).await?;
        if let Some(dealt) = dealt {
            let id = dealt.question.id;
            if let Some(question) = dealt.for_all_of(&self.during).filter(|_| self.outdated != Some(id)) {
                return Ok(question);
            }
            sqlx::query!("UPDATE questions SET open = 0 WHERE public_id = ?", id).execute(&mut **tx).await?;
        }
        let id = PublicId::random();
        sqlx::query!(
            "INSERT INTO questions (public_id, user_id, problem_id, kind, row, target, dealt_during, created_at)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            id,
            self.user_id,
            self.problem_id,
            self.kind,
            self.deal.example.to_string(),
            self.deal.target,
            Json(&self.during),
            Time::now(),
        )
        .execute(&mut **tx)
        .await?;
        Ok(Question { id, dealt: self.deal.example.clone() })
    }
}

async fn find_open(db: &mut SqliteConnection, user_id: i64, problem_id: i64, kind: Kind) -> Result<Option<Dealt>> {
    let query = sqlx::query!(
        r#"SELECT public_id AS "id: PublicId", row, dealt_during AS "during: Json<Vec<i64>>"
           FROM questions WHERE user_id = ? AND problem_id = ? AND kind = ? AND open"#,
        user_id,
        problem_id,
        kind,
    );
    let found = query.fetch_optional(db).await?;
    Ok(found
        .map(|found| Dealt { question: Question { id: found.id, dealt: found.row.into() }, during: found.during.0 }))
}

async fn deal(db: &Db, user_id: i64, problem: &StoredProblem, kind: Kind) -> Result<Deal> {
    let questions = problem.spec.questions()?;
    if kind == Kind::Table {
        problem.spec.tables()?;
    }
    let earlier = sqlx::query!(
        r#"SELECT row, target
           FROM questions WHERE user_id = ? AND problem_id = ? ORDER BY id DESC LIMIT ?"#,
        user_id,
        problem.id,
        REMEMBERED_DEALS,
    )
    .fetch_all(db.read())
    .await?;
    let made = insight::misconceptions(db, user_id, None).await?;
    let open = made.into_iter().filter(|made| made.is_open() && made.bears_on(&problem.slug));
    let samples = problem.spec.shown_samples(&problem.slug, db.files());
    let history = History {
        targets: earlier.iter().filter_map(|question| question.target.clone()).collect(),
        examples: earlier.into_iter().map(|question| question.row.into()).collect(),
        open_mistakes: open.map(|made| made.misconception).collect(),
        samples: samples.iter().flat_map(Sample::rows).map(|call| Example::Input(call.input)).collect(),
        is_table: kind == Kind::Table,
    };
    questions.deal(&history, getrandom::u64().map_err(anyhow::Error::msg)?)
}

/// The row id and the input of a question that was dealt to this learner for this problem.
/// With an assignment, it must have been dealt while that took work.
pub async fn find(
    db: &Db,
    user_id: i64,
    problem_id: i64,
    kind: Kind,
    id: PublicId,
    assignment_id: Option<i64>,
) -> Result<(i64, Example)> {
    let query = sqlx::query!(
        r#"SELECT id, row, dealt_during AS "during: Json<Vec<i64>>"
           FROM questions WHERE public_id = ? AND user_id = ? AND problem_id = ? AND kind = ?"#,
        id,
        user_id,
        problem_id,
        kind,
    );
    let found = query.fetch_optional(db.read()).await?.ok_or(Error::NotFound("question"))?;
    if assignment_id.is_some_and(|id| !found.during.contains(&id)) {
        return Err(Error::Conflict(
            "That question was dealt before your assignment began, so it cannot count, and no attempt was used. \
             Work out the new one."
                .into(),
        ));
    }
    Ok((found.id, found.row.into()))
}

/// The submission that answered one of this learner's questions.
pub async fn answer(db: &Db, user_id: i64, id: PublicId) -> Result<Option<PublicId>> {
    let query = sqlx::query_scalar!(
        r#"SELECT s.public_id AS "id: PublicId" FROM questions q JOIN submissions s ON s.question_id = q.id
           WHERE q.public_id = ? AND q.user_id = ?"#,
        id,
        user_id,
    );
    Ok(query.fetch_optional(db.read()).await?)
}
