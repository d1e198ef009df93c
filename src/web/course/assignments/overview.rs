//! A class's assignments and the terms of one, as they hold for whoever looks.

use actix_web::web::{Data, Path};
use askama::Template;

use crate::course::edit_assignment::duration;
use crate::course::grade::Grade;
use crate::course::schedule::window;
use crate::course::{
    Assignment, ClassAccess, Counting, Feedback, OnAssignment, Part, Phase, Points, Schedule, SuspectLines, gradebook,
};
use crate::db::{PublicId, Time};
use crate::submission::Kind;
use crate::web::App;
use crate::web::page::{Reply, page};
use crate::web::visitor::{SignedIn, Visitor};

struct Row {
    assignment: Assignment,
    schedule: Schedule,
    /// None for staff.
    grade: Option<Grade>,
}

#[derive(Template)]
#[template(path = "course/assignments.html")]
struct ListPage<'a> {
    visitor: Visitor,
    access: &'a ClassAccess,
    rows: Vec<Row>,
    now: Time,
}

impl ListPage<'_> {
    fn earned(&self) -> Points {
        self.rows.iter().filter_map(|row| row.grade.as_ref()).map(|grade| grade.points).sum()
    }

    fn possible(&self) -> Points {
        self.rows.iter().map(|row| row.assignment.points()).sum()
    }
}

#[derive(Template)]
#[template(path = "course/assignment.html")]
struct AssignmentPage<'a> {
    visitor: Visitor,
    access: &'a ClassAccess,
    assignment: Assignment,
    description_html: String,
    schedule: Schedule,
    /// None for staff.
    grade: Option<Grade>,
    now: Time,
}

impl AssignmentPage<'_> {
    fn is_in(&self, phase: Phase) -> bool {
        self.grade.is_some() && !self.access.class.archived && self.schedule.phase(self.now) == phase
    }

    /// Whether the link to this part should lead to this assignment, and not to wherever work earns most.
    fn takes_work_at(&self, part: &Part) -> bool {
        self.is_in(Phase::Open) && !self.is_solved(part)
    }

    fn asks_for_answers(&self) -> bool {
        self.assignment.parts.iter().any(|part| part.kind == Kind::Answer)
    }

    fn is_solved(&self, part: &Part) -> bool {
        self.grade.as_ref().is_some_and(|grade| grade.solves(part))
    }
}

impl Row {
    fn new(assignment: Assignment, grade: Option<Grade>) -> Self {
        let schedule = grade.as_ref().map_or_else(|| Schedule::as_set(&assignment.terms), |grade| grade.schedule);
        Self { assignment, schedule, grade }
    }
}

pub async fn list(me: SignedIn, app: Data<App>, id: Path<PublicId>) -> Reply {
    let access = app.policy.class::<ClassAccess>(&me.user, *id).await?;
    let assignments = app.policy.assignments(&access).await?;
    let mut grades = gradebook::own_grades(&app.db, &access, &assignments).await?.into_iter();
    let mut rows: Vec<_> = assignments.into_iter().map(|assignment| Row::new(assignment, grades.next())).collect();
    rows.sort_by_key(|row| row.schedule.due_at);
    page(ListPage { visitor: me.visitor, access: &access, rows, now: Time::now() })
}

pub async fn show(me: SignedIn, app: Data<App>, id: Path<PublicId>) -> Reply {
    let OnAssignment { access, assignment } = app.policy.assignment::<ClassAccess>(&me.user, *id).await?.into_inner();
    let grade = gradebook::own_grades(&app.db, &access, std::slice::from_ref(&assignment)).await?.pop();
    let Row { assignment, schedule, grade } = Row::new(assignment, grade);
    let description_html = assignment.description_html(&app.db).await?;
    page(AssignmentPage {
        visitor: me.visitor,
        access: &access,
        assignment,
        description_html,
        schedule,
        grade,
        now: Time::now(),
    })
}

pub async fn start(me: SignedIn, app: Data<App>, id: Path<PublicId>) -> Reply {
    let permit = app.policy.assignment::<ClassAccess>(&me.user, *id).await?;
    let schedule = window::start(&app.db, &permit).await?;
    let notice = format!("Your time ends on {}.", permit.class.local(&schedule.ends_at()));
    Ok(me.visitor.redirect_with_notice(&permit.assignment.path(), &notice))
}
