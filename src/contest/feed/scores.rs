//! The `score` of each judgement in an IOI contest.
//!
//! The API knows nothing of groups, so a tool gives a team its best single judgement, while the site adds up the best
//! of each group. A submission that raises its team's points at a problem is therefore given the new total.

use std::collections::{BTreeSet, HashMap};

use crate::contest::board::load;
use crate::contest::standings::Submission;
use crate::db::{Db, PublicId};
use crate::error::Result;

/// The judged submissions of each problem and team, oldest first.
pub type Cells = HashMap<(i64, PublicId), Vec<Submission>>;

/// By the submission's row. None depends on a later submission, so none tells of what a freeze hides.
pub async fn of(db: &Db, cells: &Cells) -> Result<HashMap<i64, f64>> {
    let mut versions = HashMap::<_, BTreeSet<_>>::new();
    for ((problem_id, _), sent) in cells {
        versions.entry(problem_id).or_default().extend(sent.iter().map(|submission| submission.version_id));
    }
    let carryover = load::carryover(db, &Vec::from_iter(versions.into_values())).await?;
    let mut scores = HashMap::new();
    for sent in cells.values() {
        let mut distinct: Vec<&Submission> = Vec::new();
        let mut total = 0.0;
        for submission in sent {
            let before = total;
            // Passing over repeated results keeps a long run of attempts from costing its square.
            if !distinct.iter().any(|it| it.version_id == submission.version_id && it.groups == submission.groups) {
                distinct.push(submission);
                total = carryover.points(&distinct);
            }
            scores.insert(submission.id, if total > before { total } else { carryover.points(&[submission]) });
        }
    }
    Ok(scores)
}
