//! The submissions that a filter takes, by who decides on them.

use std::collections::{BTreeMap, HashSet};

use super::KINDS;
use crate::db::{Db, PublicId};
use crate::error::Result;
use crate::submission::search::{self, Filter};

const SEARCH_BATCH: usize = 1000;

/// What a submission was sent to. Practice has neither.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Destination {
    pub class_id: Option<i64>,
    pub contest_id: Option<i64>,
}

pub type Selection = BTreeMap<Destination, Vec<PublicId>>;

pub async fn matching(db: &Db, filter: &Filter) -> Result<Selection> {
    let mut selection = Selection::new();
    let mut before = None;
    loop {
        let page = search::page(db, filter, before, SEARCH_BATCH).await?;
        for found in page.items.iter().filter(|found| KINDS.contains(&found.kind)) {
            let class_id = found.assignment.as_ref().map(|assignment| assignment.class_id);
            let contest_id = found.contest.as_ref().map(|contest| contest.row_id);
            selection.entry(Destination { class_id, contest_id }).or_default().push(found.id);
        }
        before = page.next;
        if before.is_none() {
            return Ok(selection);
        }
    }
}

/// The contest's submissions that have no source left, since their authors were erased.
pub async fn erased_in(db: &Db, contest_id: i64) -> Result<HashSet<PublicId>> {
    let query = sqlx::query_scalar!(
        r#"SELECT s.public_id AS "id!: PublicId" FROM teams t JOIN submissions s ON s.team_id = t.id
           WHERE t.contest_id = ? AND s.erased"#,
        contest_id,
    );
    Ok(query.fetch_all(db.read()).await?.into_iter().collect())
}
