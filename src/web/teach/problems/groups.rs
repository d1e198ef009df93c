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

/// The rest are repeated fields: `name` and `points` for each group, `test` and `member` for each test.
#[derive(Deserialize)]
pub struct Fields {
    seen: String,
    flatten: Option<String>,
}

pub async fn show(Author { visitor, problem, .. }: Author) -> Reply {
    page(GroupsPage::new(visitor, problem))
}

pub async fn save(Author { visitor, problem, catalog }: Author, form: Form<Fields>) -> Reply {
    if form.flatten.is_some() {
        let Err(error) = catalog.flatten_groups(problem.id, &form.seen).await else {
            return Ok(super::saved(&visitor, &problem, "/groups", "The groups now add up."));
        };
        let editor = GroupsPage::new(visitor, catalog.get(problem.id).await?);
        return refused(error, |message| GroupsPage { error: Some(message), ..editor });
    }
    let values = |field| form.posted.values(field).map(str::to_owned);
    let members = values("test").zip(values("member"));
    let typed = Grouping {
        groups: values("name").zip(values("points")).collect(),
        members: members.filter_map(|(test, position)| Some((test, position.parse().ok()?))).collect(),
    };
    let Err(error) = catalog.save_groups(problem.id, &form.seen, &typed).await else {
        return Ok(super::saved(&visitor, &problem, "/groups", "The groups are saved."));
    };
    let editor = GroupsPage::new(visitor, catalog.get(problem.id).await?);
    let seen = if matches!(error, Error::Conflict(_)) { &editor.seen } else { &form.seen }.clone();
    refused(error, |message| GroupsPage { typed, seen, error: Some(message), ..editor })
}
