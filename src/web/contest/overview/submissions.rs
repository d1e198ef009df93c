//! A team's submissions; everyone's for the jury.

use actix_web::web::{Data, Path};
use askama::Template;

use crate::contest::{ContestAccess, ContestProblem};
use crate::db::PublicId;
use crate::error::Error;
use crate::judge::Verdict;
use crate::submission::search::{Filter, Page};
use crate::web::App;
use crate::web::fields::Query;
use crate::web::learn::history::{FilterForm, PAGE_SIZE};
use crate::web::page::{Reply, page};
use crate::web::visitor::{SignedIn, Visitor};

#[derive(Template)]
#[template(path = "contest/submissions.html")]
struct SubmissionsPage<'a> {
    visitor: &'a Visitor,
    access: &'a ContestAccess,
    here: &'a str,
    form: &'a FilterForm,
    problems: Vec<ContestProblem>,
    found: Page,
}

pub async fn list(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Query<FilterForm>) -> Reply {
    let access = app.policy.contest(Some(&who.user), *id).await?;
    if !access.takes_part() {
        return Err(Error::forbidden("Enter the contest to send work to it."));
    }
    let filter = Filter { contest: Some(*id), ..form.filter()? };
    let found = app.policy.submissions(&who.user, filter, form.before, PAGE_SIZE).await?;
    let problems = access.known_problems(&app.db).await?;
    let here = format!("{}/submissions", access.contest.path());
    page(SubmissionsPage { visitor: &who.visitor, access: &access, here: &here, form: &form, problems, found })
}
