//! How one grade came about, and the form that overrides it.

use std::collections::HashMap;

use actix_web::web::{Data, Path};
use askama::Template;
use serde::Deserialize;

use crate::course::grade::{AttemptStatus, GradedAttempt};
use crate::course::gradebook::overrides::{self, NewGrade};
use crate::course::gradebook::sheet::Cell;
use crate::course::{Assignment, ChangeClass, ClassAccess, Counting, Member, OnGrade, Part, Points, comment, stale};
use crate::db::{PublicId, Time};
use crate::error::Result;
use crate::policy::permit::Permit;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::visitor::{SignedIn, Visitor};
use crate::web::{App, input};

/// The assignment's id and the learner's.
type Ids = Path<(PublicId, PublicId)>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct OverrideForm {
    points: String,
    extra_credit: bool,
    reason: String,
}

#[derive(Template)]
#[template(path = "course/grade.html")]
struct GradePage<'a> {
    visitor: &'a Visitor,
    access: Permit<ClassAccess>,
    assignment: Assignment,
    learner: Member,
    cell: Cell,
    comments: HashMap<i64, i64>,
    form: OverrideForm,
    seen: String,
    error: Option<String>,
}

impl<'a> GradePage<'a> {
    async fn load(app: &App, who: &'a SignedIn, ids: &Ids) -> Result<Self> {
        let permit = app.policy.grade::<ClassAccess>(&who.user, ids.0, ids.1).await?;
        let cell = Cell::load(&app.db, &permit).await?;
        let comments = comment::counts(&app.db, &permit).await?;
        let OnGrade { access, assignment, learner } = permit.into_inner();
        let seen = stale::fingerprint(&cell.grade.overridden);
        let form = (cell.grade.overridden.as_ref())
            .map(|set| OverrideForm { points: set.points.to_string(), extra_credit: false, reason: set.reason.clone() })
            .unwrap_or_default();
        Ok(Self { visitor: &who.visitor, access, assignment, learner, cell, comments, form, seen, error: None })
    }

    fn path(&self) -> String {
        format!("{}/grades/{}", self.assignment.path(), self.learner.public_id)
    }

    /// Attempts that were made before the assignment became timed stay in view.
    fn hides_parts(&self) -> bool {
        let grade = &self.cell.grade;
        !self.access.assists() && !grade.schedule.shows_problems(Time::now()) && grade.attempts.is_empty()
    }

    /// Each part with its attempts, and then, if there are any, the submissions that are at no part.
    fn groups(&self) -> Vec<(Option<&Part>, Vec<&GradedAttempt>)> {
        let attempts = || self.cell.grade.attempts.iter();
        let at_part = |part| (Some(part), attempts().filter(|graded| graded.is_at(part)).collect());
        let others: Vec<_> = attempts().filter(|graded| graded.status == AttemptStatus::NotAPart).collect();
        self.assignment.parts.iter().map(at_part).chain((!others.is_empty()).then_some((None, others))).collect()
    }
}

pub async fn show(app: Data<App>, who: SignedIn, ids: Ids) -> Reply {
    page(GradePage::load(&app, &who, &ids).await?)
}

pub async fn set_override(app: Data<App>, who: SignedIn, ids: Ids, form: Form<OverrideForm>) -> Reply {
    let permit = app.policy.grade::<ChangeClass>(&who.user, ids.0, ids.1).await?;
    let setting = async {
        let new =
            NewGrade { points: Points::parse(&form.points)?, is_extra_credit: form.extra_credit, reason: &form.reason };
        overrides::set(&app.db, &permit, new, form.posted.seen()).await
    };
    let outcome = setting.await;
    let mut shown = GradePage::load(&app, &who, &ids).await?;
    match outcome {
        Ok(points) => {
            let notice = format!("The grade is now {points} of {}.", shown.assignment.points());
            Ok(who.visitor.redirect_with_notice(&shown.path(), &notice))
        }
        Err(error) => {
            input::keep_seen(&mut shown.seen, &form.posted, &error);
            refused(error, |error| GradePage { form: form.fields, error, ..shown })
        }
    }
}

pub async fn remove_override(app: Data<App>, who: SignedIn, ids: Ids, form: Form<OverrideForm>) -> Reply {
    let permit = app.policy.grade::<ChangeClass>(&who.user, ids.0, ids.1).await?;
    let outcome = overrides::remove(&app.db, &permit, form.posted.seen()).await;
    let shown = GradePage::load(&app, &who, &ids).await?;
    if let Err(error) = outcome {
        return refused(error, |error| GradePage { error, ..shown });
    }
    Ok(who.visitor.redirect_with_notice(&shown.path(), "The grade is again what the attempts earn."))
}
