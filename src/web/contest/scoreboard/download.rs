//! The standings as CSV.

use actix_web::web::{Data, Path};

use super::BoardQuery;
use crate::contest::standings::Row;
use crate::contest::{Contest, ContestProblem, Scoring};
use crate::db::PublicId;
use crate::web::fields::Query;
use crate::web::page::Reply;
use crate::web::visitor::Visitor;
use crate::web::{App, spreadsheet};

pub(super) async fn standings(
    app: Data<App>,
    visitor: Visitor,
    id: Path<PublicId>,
    choice: Query<BoardQuery>,
) -> Reply {
    let access = app.policy.contest(visitor.user(), *id).await?;
    let board = app.boards.seen_by(&access, choice.view.is_some()).await?;
    let lines = board.standings.rows.iter().map(|row| line(&access.contest, row));
    let rows = spreadsheet::rows([header(&access.contest, &board.standings.problems)].into_iter().chain(lines))?;
    Ok(spreadsheet::download("standings.csv").body(spreadsheet::for_excel(&rows)))
}

fn header(contest: &Contest, problems: &[ContestProblem]) -> Vec<String> {
    let (totals, figure): (&[&str], _) =
        if contest.scoring == Scoring::Icpc { (&["Solved", "Penalty"], "minute") } else { (&["Points"], "points") };
    let mut names: Vec<_> = ["Rank", "Team"].iter().chain(totals).map(|name| name.to_string()).collect();
    names.extend((contest.hack_minutes > 0).then(|| "Hacks".to_owned()));
    for problem in problems {
        names.extend([figure, "tries", "pending"].map(|name| format!("{} {name}", problem.label)));
    }
    names
}

fn line(contest: &Contest, row: &Row) -> Vec<String> {
    let mut values = vec![row.rank.to_string(), row.team.name.clone()];
    if contest.scoring == Scoring::Icpc {
        values.extend([row.solved.to_string(), row.penalty.to_string()]);
    } else {
        values.push(row.points.to_string());
    }
    values.extend((contest.hack_minutes > 0).then(|| row.hacks.to_string()));
    for cell in &row.cells {
        let minute = cell.solved_at.map(|minute| minute.to_string()).unwrap_or_default();
        let figure = if contest.scoring == Scoring::Icpc { minute } else { cell.points.to_string() };
        values.extend([figure, cell.judged.to_string(), cell.pending.to_string()]);
    }
    values
}
