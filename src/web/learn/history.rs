//! A learner's own submissions, and the filter form that the instructors' list shares.

use std::sync::Arc;

use actix_web::web::Data;
use askama::Template;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::account;
use crate::catalog::StoredProblem;
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};
use crate::judge::Verdict;
use crate::submission::Kind;
use crate::submission::search::{Filter, Page};
use crate::web::App;
use crate::web::fields::Query;
use crate::web::page::{Reply, link, page};
use crate::web::visitor::{SignedIn, Visitor};

pub const PAGE_SIZE: usize = 50;

/// The filter as its form sends it: an empty field narrows nothing.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FilterForm {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub user: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub problem: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub kind: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub verdict: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub from: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub to: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub contest: String,
    pub before: Option<PublicId>,
}

impl FilterForm {
    pub fn filter(&self) -> Result<Filter> {
        let filter = Filter {
            name_key: field(&self.user, "a name", |name| Some(account::name::key(name)))?,
            problem_slug: field(&self.problem, "a problem", |slug| Some(slug.to_owned()))?,
            contest: field(&self.contest, "a contest", |id| id.parse().ok())?,
            kind: field(&self.kind, "a way of solving", Kind::from_id)?,
            verdict: field(&self.verdict, "a verdict", Verdict::from_id)?,
            from: field(&self.from, "a date such as 2026-01-31", |day| midnight(day.parse().ok()?))?,
            until: field(&self.to, "a date such as 2026-01-31", |day| {
                midnight(day.parse::<Date>().ok()?.tomorrow().ok()?)
            })?,
            ..Filter::default()
        };
        // `until` is the midnight that ends the last day.
        if filter.from.zip(filter.until).is_some_and(|(from, until)| from >= until) {
            return Err(Error::Invalid(format!(
                "The “From” date, {}, is after the “To” date, {}. Swap them, or clear one.",
                self.from.trim(),
                self.to.trim()
            )));
        }
        Ok(filter)
    }

    /// `path` with this filter, starting below `before`.
    pub fn link(&self, path: &str, before: Option<PublicId>) -> String {
        link(path, Self { before, ..self.clone() })
    }

    pub fn narrows(&self) -> bool {
        !self.link("", None).is_empty()
    }
}

fn field<T>(text: &str, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
    match text.trim() {
        "" => Ok(None),
        text => parse(text).map(Some).ok_or_else(|| Error::Invalid(format!("“{text}” is not {expected}."))),
    }
}

fn midnight(day: Date) -> Option<Time> {
    Some(Time(day.to_zoned(TimeZone::UTC).ok()?.timestamp()))
}

#[derive(Template)]
#[template(path = "learn/history.html")]
struct HistoryPage<'a> {
    visitor: &'a Visitor,
    problems: Vec<Arc<StoredProblem>>,
    form: &'a FilterForm,
    found: Page,
}

pub async fn show(app: Data<App>, who: SignedIn, form: Query<FilterForm>) -> Reply {
    let filter = Filter { user_id: Some(who.user.id), ..form.filter()? };
    let found = app.policy.submissions(&who.user, filter, form.before, PAGE_SIZE).await?;
    let problems = app.policy.problems(Some(&who.user)).await?;
    page(HistoryPage { visitor: &who.visitor, problems, form: &form, found })
}
