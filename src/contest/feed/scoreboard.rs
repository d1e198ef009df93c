//! The site's own standings, in the spec's shape.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::Feed;
use super::clock::{absolute, between};
use crate::contest::Scoring;
use crate::contest::board::Boards;
use crate::contest::standings::Row;
use crate::db::PublicId;
use crate::error::Result;

/// For each team and problem, its points and the minute in which they last rose.
type Bests = HashMap<(PublicId, char), (f64, i64)>;

impl Feed<'_> {
    pub async fn scoreboard(&self, boards: &Boards) -> Result<Value> {
        let board = boards.current(&self.access.contest, self.view()).await?;
        let problems = board.standings.problems.iter().filter(|_| self.access.knows_problems());
        let labels: Vec<_> = problems.map(|problem| problem.label).collect();
        let ranked = board.standings.rows.iter().filter(|row| row.team.is_ranked());
        let rows: Vec<_> = match self.access.contest.scoring {
            Scoring::Icpc => ranked.map(|row| icpc_row(row, &labels)).collect(),
            Scoring::Ioi => {
                let bests = self.bests().await?;
                ranked.map(|row| ioi_row(row, &labels, &bests)).collect()
            }
        };
        Ok(json!({
            "time": absolute(self.access.now),
            "contest_time": between(self.access.contest.starts_at, self.access.now),
            "state": self.state(),
            "rows": rows,
        }))
    }

    async fn bests(&self) -> Result<Bests> {
        let mut bests = Bests::new();
        for submission in self.submissions().await? {
            let minute = submission.received_at.0.duration_since(self.access.contest.starts_at.0).as_mins().max(0);
            let points = submission.score;
            let best = bests.entry((submission.team, submission.problem)).or_default();
            // The latest submission stands in until one scores, since the reveal shows points before their judgements.
            if points > best.0 || best.0 <= 0.0 {
                *best = (points, minute);
            }
        }
        Ok(bests)
    }
}

fn icpc_row(row: &Row, labels: &[char]) -> Value {
    let cells = labels.iter().zip(&row.cells).map(|(label, cell)| {
        let solved = cell.solved_at.is_some();
        let object =
            json!({"problem_id": label, "num_judged": cell.judged, "num_pending": cell.pending, "solved": solved});
        with_time(object, cell.solved_at)
    });
    // Hacks may take a penalty below zero, which the spec does not allow.
    let score = with_time(json!({"num_solved": row.solved, "total_time": row.penalty.max(0)}), row.last_solve);
    json!({"rank": row.rank, "team_id": row.team.public_id, "score": score, "problems": cells.collect::<Vec<_>>()})
}

fn ioi_row(row: &Row, labels: &[char], bests: &Bests) -> Value {
    let cells = labels.iter().zip(&row.cells).map(|(&label, cell)| {
        let minute = bests.get(&(row.team.public_id, label)).map_or(0, |best| best.1);
        let object =
            json!({"problem_id": label, "num_judged": cell.judged, "num_pending": cell.pending, "score": cell.points});
        with_time(object, (cell.points > 0.0).then_some(minute))
    });
    let cells: Vec<_> = cells.collect();
    json!({"rank": row.rank, "team_id": row.team.public_id, "score": {"score": row.points}, "problems": cells})
}

/// The schemas allow no null here.
fn with_time(mut object: Value, minute: Option<i64>) -> Value {
    if let Some(minute) = minute {
        object["time"] = minute.into();
    }
    object
}
