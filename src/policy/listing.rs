//! Which problems a list shows. A contest's copy and its original are one entry.

use std::collections::HashMap;
use std::sync::Arc;

use super::Policy;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::db::Time;
use crate::error::Result;

impl Policy {
    /// Of those that the user can read, the copy stands for both while they compete on it, and else the original.
    pub async fn listed_problems(&self, user: Option<&User>) -> Result<Vec<Arc<StoredProblem>>> {
        let problems = self.problems(user).await?;
        let mut competing_in = Vec::new();
        if let Some(user) = user {
            let participation = self.participation(user.id, Time::now()).await?;
            competing_in.extend(participation.running_contests.iter().map(|(contest, _)| contest.id));
        }
        let competes_on = |problem: &StoredProblem| problem.contest_id.is_some_and(|id| competing_in.contains(&id));

        let mut namesakes: HashMap<(i64, &str), Vec<&StoredProblem>> = HashMap::new();
        for problem in &problems {
            namesakes.entry((problem.family, &problem.description.title)).or_default().push(problem);
        }
        let is_listed = |problem: &&Arc<StoredProblem>| {
            let group = &namesakes[&(problem.family, problem.description.title.as_str())];
            if group.iter().any(|other| competes_on(other)) {
                return competes_on(problem);
            }
            let has_original = group.iter().any(|other| other.contest_id.is_none());
            problem.contest_id.is_none() || !has_original && group[0].id == problem.id
        };
        Ok(problems.iter().filter(is_listed).cloned().collect())
    }
}
