//! What an assignment asks for, and on what terms.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Points;
use crate::catalog::StoredProblem;
use crate::db::{Db, PublicId, Scope, Time};
use crate::error::{Error, Result};
use crate::problem::markdown;
use crate::submission::Kind;

#[derive(Clone, Debug)]
pub struct Assignment {
    pub id: i64,
    pub public_id: PublicId,
    pub class_id: i64,
    pub title: String,
    /// Markdown with maths. Learners see it when they see the parts.
    pub description: String,
    pub terms: Terms,
    pub parts: Vec<Part>,
}

/// One way of solving one problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub problem_id: i64,
    pub problem_slug: String,
    pub problem_title: String,
    pub kind: Kind,
    pub points: Points,
}

impl Part {
    pub fn new(problem: &StoredProblem, kind: Kind, points: Points) -> Self {
        let problem_title = problem.description.title.clone();
        Self { problem_id: problem.id, problem_slug: problem.slug.clone(), problem_title, kind, points }
    }

    pub fn name(&self) -> String {
        format!("{} ({})", self.problem_title, self.kind.label())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Terms {
    pub opens_at: Time,
    pub due_at: Time,
    /// The cut-off, after which nothing is taken.
    pub closes_at: Time,
    pub late_percent_per_day: u8,
    pub counting: Counting,
    /// For each part.
    pub attempt_limit: Option<u32>,
    pub window_minutes: Option<u32>,
    pub feedback: Feedback,
    pub suspect_lines: SuspectLines,
    pub editorials: bool,
    pub hints: bool,
    pub explorer: bool,
    /// Whether those two settings hold on a problem whose recurrence earns points. If not, both are off there.
    pub recurrence_help: bool,
}

impl Terms {
    /// It solves any row, which would undo limited feedback.
    pub fn allows_explorer(&self) -> bool {
        self.explorer && self.feedback == Feedback::Full
    }

    /// They come after the failing input, so limited feedback has none.
    pub fn allowed_suspect_lines(&self) -> SuspectLines {
        if self.feedback == Feedback::Full { self.suspect_lines } else { SuspectLines::None }
    }
}

/// Which attempt gives a part its points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, sqlx::Type, strum::Display)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Counting {
    #[default]
    Best,
    Last,
}

/// How much of a report a learner is shown, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum Feedback {
    Verdict,
    Samples,
    #[default]
    Full,
}

/// How much a learner is shown of where a small edit mends their program, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum SuspectLines {
    None,
    /// The lines and a hint. The edit waits until the problem is solved.
    #[default]
    Lines,
    Edit,
}

impl Assignment {
    pub async fn find(db: &Db, id: PublicId) -> Result<Self> {
        let query = sqlx::query_scalar!("SELECT id FROM assignments WHERE public_id = ?", id);
        Self::get(db, query.fetch_optional(db.read()).await?.ok_or(Error::NotFound("assignment"))?).await
    }

    pub async fn get(db: &Db, id: i64) -> Result<Self> {
        Self::with_ids(db, &[id]).await?.pop().ok_or(Error::NotFound("assignment"))
    }

    /// By due time.
    pub async fn of_class(db: &Db, class_id: i64) -> Result<Vec<Self>> {
        let ids = sqlx::query_scalar!("SELECT id FROM assignments WHERE class_id = ?", class_id);
        Self::with_ids(db, &ids.fetch_all(db.read()).await?).await
    }

    /// By due time.
    pub async fn with_ids(db: &Db, ids: &[i64]) -> Result<Vec<Self>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let ids = serde_json::to_string(ids)?;
        let rows = sqlx::query!(
            r#"SELECT id, public_id AS "public_id: PublicId", class_id, title, description, opens_at, due_at, closes_at,
                      late_percent_per_day AS "late_percent_per_day: u8", counting AS "counting: Counting",
                      attempt_limit AS "attempt_limit: u32", window_minutes AS "window_minutes: u32",
                      feedback AS "feedback: Feedback", suspect_lines AS "suspect_lines: SuspectLines",
                      editorials, hints, explorer, recurrence_help
               FROM assignments WHERE id IN (SELECT value FROM json_each(?)) ORDER BY due_at, id"#,
            ids,
        );
        let rows = rows.fetch_all(db.read()).await?;
        let parts = sqlx::query!(
            r#"SELECT a.assignment_id, a.problem_id, p.slug, p.title, a.kind AS "kind: Kind", a.points
               FROM assignment_parts a JOIN problems p ON p.id = a.problem_id
               WHERE a.assignment_id IN (SELECT value FROM json_each(?)) ORDER BY a.position"#,
            ids,
        );
        let parts = parts.fetch_all(db.read()).await?;
        let parts_of = |id: i64| {
            parts.iter().filter(move |part| part.assignment_id == id).map(|part| Part {
                problem_id: part.problem_id,
                problem_slug: part.slug.clone(),
                problem_title: part.title.clone(),
                kind: part.kind,
                points: Points(part.points),
            })
        };
        let assignments = rows.into_iter().map(|row| Self {
            id: row.id,
            public_id: row.public_id,
            class_id: row.class_id,
            title: row.title,
            description: row.description,
            parts: parts_of(row.id).collect(),
            terms: Terms {
                opens_at: row.opens_at.into(),
                due_at: row.due_at.into(),
                closes_at: row.closes_at.into(),
                late_percent_per_day: row.late_percent_per_day,
                counting: row.counting,
                attempt_limit: row.attempt_limit,
                window_minutes: row.window_minutes,
                feedback: row.feedback,
                suspect_lines: row.suspect_lines,
                editorials: row.editorials != 0,
                hints: row.hints != 0,
                explorer: row.explorer != 0,
                recurrence_help: row.recurrence_help != 0,
            },
        });
        Ok(assignments.collect())
    }

    pub async fn description_html(&self, db: &Db) -> Result<String> {
        if self.description.is_empty() {
            return Ok(String::new());
        }
        let source = self.description.clone();
        let render = async { Ok(tokio::task::spawn_blocking(move || markdown::render_alone(&source)).await?) };
        db.cached("rendered text", Scope::Site, &self.description, render).await
    }

    pub fn points(&self) -> Points {
        self.parts.iter().map(|part| part.points).sum()
    }

    pub fn has_problem(&self, problem_id: i64) -> bool {
        self.parts.iter().any(|part| part.problem_id == problem_id)
    }

    /// Whether it locks the problem's editorial and explorer because they would give points away.
    pub fn hides_recurrence(&self, problem_id: i64) -> bool {
        let earns =
            |part: &Part| part.problem_id == problem_id && part.kind == Kind::Recurrence && part.points > Points(0);
        !self.terms.recurrence_help && self.parts.iter().any(earns)
    }

    pub fn hides_any_recurrence(&self) -> bool {
        self.parts.iter().any(|part| self.hides_recurrence(part.problem_id))
    }

    pub fn path(&self) -> String {
        format!("/assignments/{}", self.public_id)
    }
}
