//! Putting a problem's tests into groups with points.

use std::collections::BTreeMap;
use std::sync::Arc;

use askama::Template;
use serde::Deserialize;

use crate::catalog::StoredProblem;
use crate::catalog::author::Grouping;
use crate::error::{Error, Result};
use crate::judge::code::scoring;
use crate::text;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::teach::author::Author;
use crate::web::visitor::Visitor;

const BLANK_ROWS: usize = 3;

#[derive(Template)]
#[template(path = "teach/problem_groups.html")]
struct GroupsPage {
    visitor: Visitor,
    problem: Arc<StoredProblem>,
    /// Names and points.
    rows: Vec<(String, String)>,
    members: BTreeMap<String, usize>,
    seen: String,
    error: Option<String>,
}

impl GroupsPage {
    fn new(visitor: Visitor, problem: Arc<StoredProblem>) -> Self {
        let Grouping { groups, members } = Grouping::of(&problem.spec);
        let mut rows: Vec<_> = groups.into_iter().flatten().map(|(name, points)| (name, points.to_string())).collect();
        let seen = Grouping::fingerprint(&problem.spec);
        if !Grouping::has_rules(&problem.spec) {
            rows.resize(rows.len() + BLANK_ROWS, Default::default());
        }
        Self { visitor, problem, rows, members, seen, error: None }
    }

    /// Counted from 1, as the page shows it, and 0 for none.
    fn group_number(&self, test: &str) -> usize {
        self.members.get(test).map_or(0, |position| position.saturating_add(1))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    seen: String,
    flatten: Option<String>,
    /// With `points`, for each group.
    name: Vec<String>,
    points: Vec<String>,
    /// With `member`, for each test.
    test: Vec<String>,
    member: Vec<String>,
}

/// None for a row with neither name nor points.
fn parse_row((position, (name, points)): (usize, &(String, String))) -> Result<Option<(String, f64)>> {
    if name.trim().is_empty() && points.trim().is_empty() {
        return Ok(None);
    }
    // A package's shares, such as a third of 100, come back with all their decimals.
    let points = text::decimal(points, usize::MAX).ok_or_else(|| Grouping::needs_points(position))?;
    Ok(Some((name.trim().to_owned(), points)))
}

pub async fn show(Author { visitor, problem, .. }: Author) -> Reply {
    page(GroupsPage::new(visitor, problem))
}

pub async fn save(Author { visitor, problem, editor }: Author, form: Form<Fields>) -> Reply {
    if form.flatten.is_some() {
        let Err(error) = editor.flatten_groups(&form.seen).await else {
            return Ok(super::saved(&visitor, &problem, "/groups", "The groups now add up."));
        };
        let shown = GroupsPage::new(visitor, editor.problem().await?);
        return refused(error, |error| GroupsPage { error, ..shown });
    }
    let members = form.test.iter().cloned().zip(&form.member);
    let members: BTreeMap<_, _> = members.filter_map(|(test, position)| Some((test, position.parse().ok()?))).collect();
    let rows: Vec<_> = form.name.iter().cloned().zip(form.points.iter().cloned()).collect();
    let saved = async {
        let groups = rows.iter().enumerate().map(parse_row).collect::<Result<_>>()?;
        editor.save_groups(&form.seen, &Grouping { groups, members: members.clone() }).await
    };
    let Err(error) = saved.await else {
        return Ok(super::saved(&visitor, &problem, "/groups", "The groups are saved."));
    };
    let shown = GroupsPage::new(visitor, editor.problem().await?);
    let seen = if matches!(error, Error::Conflict(_)) { &shown.seen } else { &form.seen }.clone();
    refused(error, |error| GroupsPage { rows, members, seen, error, ..shown })
}
