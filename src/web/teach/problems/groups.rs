//! Putting a problem's tests into groups with points.

use std::sync::Arc;

use askama::Template;
use serde::Deserialize;

use crate::catalog::StoredProblem;
use crate::catalog::author::Grouping;
use crate::error::Error;
use crate::judge::code::scoring;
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
    typed: Grouping,
    seen: String,
    error: Option<String>,
}

impl GroupsPage {
    fn new(visitor: Visitor, problem: Arc<StoredProblem>) -> Self {
        let mut typed = Grouping::of(&problem.spec);
        let seen = Grouping::fingerprint(&problem.spec);
        if !Grouping::has_rules(&problem.spec) {
            typed.groups.resize(typed.groups.len() + BLANK_ROWS, Default::default());
        }
        Self { visitor, problem, typed, seen, error: None }
    }

    fn flattening(&self) -> String {
        let total = scoring::rounded(Grouping::plain_sum(&self.problem.spec).max_points);
        format!(
            "Each group will earn its points only when all of its tests pass, and the groups will add up to {total} \
             points. The package's rules cannot be brought back here."
        )
    }

    /// Counted from 1, as the page shows it, and 0 for none.
    fn group_number(&self, test: &str) -> usize {
        self.typed.members.get(test).map_or(0, |position| position.saturating_add(1))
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
    let typed = Grouping {
        groups: form.name.iter().cloned().zip(form.points.iter().cloned()).collect(),
        members: members.filter_map(|(test, position)| Some((test, position.parse().ok()?))).collect(),
    };
    let Err(error) = editor.save_groups(&form.seen, &typed).await else {
        return Ok(super::saved(&visitor, &problem, "/groups", "The groups are saved."));
    };
    let shown = GroupsPage::new(visitor, editor.problem().await?);
    let seen = if matches!(error, Error::Conflict(_)) { &shown.seen } else { &form.seen }.clone();
    refused(error, |error| GroupsPage { typed, seen, error, ..shown })
}
