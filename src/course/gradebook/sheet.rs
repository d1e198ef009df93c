//! Learners by assignments.

use std::collections::HashMap;

use super::Records;
use crate::course::grade::Grade;
use crate::course::{Assignment, AssistClass, Class, ClassAccess, Member, OnGrade, Points};
use crate::db::{Db, Time};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

pub struct Sheet {
    pub assignments: Vec<Assignment>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub learner: Member,
    /// One for each assignment.
    pub cells: Vec<Cell>,
}

pub struct Cell {
    pub grade: Grade,
    /// The learner opened one of its editorials before solving that problem, and before their time was over.
    pub opened_editorial: bool,
}

impl Sheet {
    pub async fn load(db: &Db, permit: &Permit<AssistClass>, learners: Vec<Member>) -> Result<Self> {
        Self::of(db, &permit.class, Assignment::of_class(db, permit.class.id).await?, learners).await
    }

    /// Takes time in proportion to the cells and their attempts, and a fixed number of queries.
    async fn of(db: &Db, class: &Class, assignments: Vec<Assignment>, learners: Vec<Member>) -> Result<Self> {
        let records = Records::load(db, class, &assignments, &learners).await?;
        let openings = editorial_openings(db, &learners).await?;
        let cell = |assignment: &Assignment, learner: &Member| {
            let grade = records.grade(assignment, learner);
            let mut opened =
                assignment.parts.iter().filter_map(|part| openings.get(&(learner.user_id, part.problem_id)));
            Cell { opened_editorial: opened.any(|time| *time <= grade.schedule.ends_at()), grade }
        };
        let row = |learner: Member| Row {
            cells: assignments.iter().map(|assignment| cell(assignment, &learner)).collect(),
            learner,
        };
        let rows = learners.into_iter().map(row).collect();
        Ok(Self { assignments, rows })
    }

    pub fn points_possible(&self) -> Points {
        self.assignments.iter().map(Assignment::points).sum()
    }
}

impl Cell {
    pub async fn load(db: &Db, permit: &Permit<OnGrade<ClassAccess>>) -> Result<Self> {
        let sheet = Sheet::of(db, &permit.access.class, vec![permit.assignment.clone()], vec![permit.learner.clone()]);
        sheet.await?.rows.into_iter().flat_map(|row| row.cells).next().ok_or(Error::NotFound("grade"))
    }
}

impl Row {
    pub fn total(&self) -> Points {
        self.cells.iter().map(|cell| cell.grade.points).sum()
    }
}

/// By user and problem. What someone did before accepting the class is not shown to it until they accept.
async fn editorial_openings(db: &Db, learners: &[Member]) -> Result<HashMap<(i64, i64), Time>> {
    let user_ids: Vec<_> = learners.iter().filter(|learner| learner.accepted).map(|learner| learner.user_id).collect();
    let query = sqlx::query!(
        "SELECT user_id, problem_id, created_at FROM editorial_openings
         WHERE user_id IN (SELECT value FROM json_each(?))",
        serde_json::to_string(&user_ids)?,
    );
    let rows = query.fetch_all(db.read()).await?.into_iter();
    Ok(rows.map(|row| ((row.user_id, row.problem_id), row.created_at.into())).collect())
}
