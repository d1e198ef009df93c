//! A problem's groups, counted over the work that one member of staff may see.

use std::sync::Arc;

use sqlx::{FromRow, QueryBuilder, Sqlite};

use super::Bug;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::db::{Db, PublicId};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::submission::search::{self, Filter, Restriction};

/// The reviewer's own programs are no learner's.
const BY_OTHERS: &str = "s.user_id != ?";

pub struct ReviewBugs {
    pub user: User,
    pub problem: Arc<StoredProblem>,
    pub seen: Restriction,
}

#[derive(FromRow)]
pub struct Group {
    pub bug: Bug,
    pub learners: i64,
    /// Those with an accepted program after their last one in the group.
    pub got_past: i64,
    pub submissions: i64,
    pub example: PublicId,
}

impl ReviewBugs {
    fn by_others(&self) -> Restriction {
        Restriction { condition: BY_OTHERS, user_id: self.user.id }
    }

    /// For a list of the group's submissions.
    pub fn filter(&self, bug: &Bug) -> Filter {
        Filter {
            problem_slug: Some(self.problem.slug.clone()),
            bug: Some(bug.clone()),
            restrictions: vec![self.by_others()],
            ..Filter::default()
        }
    }
}

/// Those with the most learners come first.
pub async fn list(db: &Db, permit: &Permit<ReviewBugs>) -> Result<Vec<Group>> {
    let mut query = QueryBuilder::<Sqlite>::new(
        "WITH seen AS MATERIALIZED (
             SELECT s.id, s.user_id, m.bug, m.signs = m.bug AS is_typical,
                    j.id IN (SELECT judging_id FROM failing_inputs) AS shows_input
             FROM submissions s
             CROSS JOIN judgings j ON j.submission_id = s.id AND j.current
             LEFT JOIN bug_members m ON m.submission_id = s.id
             LEFT JOIN assignments a ON a.id = s.assignment_id
             LEFT JOIN teams t ON t.id = s.team_id
             LEFT JOIN contests c ON c.id = t.contest_id
             WHERE s.kind = 'code' AND (m.bug IS NOT NULL OR j.verdict = 'accepted')",
    );
    search::narrow(&mut query, "s.problem_id = ?", Some(permit.problem.id));
    for restriction in [permit.by_others(), permit.seen] {
        search::narrow(&mut query, restriction.condition, Some(restriction.user_id));
    }
    // An example is the oldest of the best, so that it seldom changes. Its rank lies above its id in one number.
    query.push(
        "), solved AS MATERIALIZED (
             SELECT user_id, max(id) AS last FROM seen WHERE bug IS NULL GROUP BY user_id
         ), holders AS (
             SELECT bug, user_id, count(*) AS sent, max(id) AS last,
                    min(((3 - 2 * shows_input - is_typical) << 48) + id) AS ranked
             FROM seen WHERE bug IS NOT NULL GROUP BY bug, user_id
         ), counted AS (
             SELECT bug, count(*) AS learners, count(*) FILTER (WHERE solved.last > holders.last) AS got_past,
                    sum(sent) AS submissions, min(ranked) % (1 << 48) AS example_id
             FROM holders LEFT JOIN solved USING (user_id) GROUP BY bug
         )
         SELECT bug, learners, got_past, counted.submissions, s.public_id AS example
         FROM counted CROSS JOIN submissions s ON s.id = example_id
         ORDER BY learners DESC, got_past, counted.submissions DESC, example_id",
    );
    Ok(query.build_query_as().fetch_all(db.read()).await?)
}

/// A group that holds no work which the reviewer may see does not exist for them.
pub async fn find(db: &Db, permit: &Permit<ReviewBugs>, bug: &Bug) -> Result<Group> {
    list(db, permit).await?.into_iter().find(|group| group.bug == *bug).ok_or(Error::NotFound("group of programs"))
}
