//! From submissions to ranks. Pure: the result depends on the current verdicts, never on the order in which they came.

pub mod points;
mod tally;

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use jiff::SignedDuration;

use super::{Contest, ContestProblem, Scoring, Team};
use crate::judge::code::scoring::rounded;
use crate::judge::{GroupReport, Verdict};
use points::Carryover;
use tally::Tally;

/// Everything that a contest's standings are computed from, hidden verdicts included.
pub struct Record {
    pub contest: Contest,
    pub problems: Vec<ContestProblem>,
    pub entrants: Vec<Entrant>,
    pub carryover: Carryover,
    /// The cells that the reveal has opened, in that order.
    pub revealed: Vec<CellId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CellId {
    pub team_id: i64,
    pub problem_id: i64,
}

pub struct Entrant {
    pub team: Team,
    /// For each problem, in the order in which they were received.
    pub submissions: Vec<Vec<Submission>>,
    /// The successful ones.
    pub hacks: u32,
}

pub struct Submission {
    pub id: i64,
    /// Since its team's start.
    pub elapsed: SignedDuration,
    /// None while it is in the queue.
    pub verdict: Option<Verdict>,
    /// Of the problem, as it was judged.
    pub version_id: i64,
    /// They add up to its points. Only IOI scoring reads them.
    pub groups: Vec<GroupReport>,
}

/// How much of a record is shown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Visibility {
    /// Verdicts from this long after the start are hidden.
    pub freeze: Option<SignedDuration>,
    /// Later submissions, and all hacks, have not happened yet.
    pub until: Option<SignedDuration>,
    /// The id of a virtual team to rank among the others.
    pub guest: Option<i64>,
}

/// How far a reveal has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Progress {
    pub hidden_cells: usize,
    /// The indices of the row and the cell that were opened last.
    pub opened: Option<(usize, usize)>,
    /// The leftmost hidden cell of the lowest row that has one.
    pub next: Option<CellId>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standings {
    pub problems: Vec<ContestProblem>,
    /// Best first.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Equal results share a rank, and the next rank skips as many.
    pub rank: usize,
    pub team: Team,
    pub solved: u32,
    /// In minutes, less what hacks have earned.
    pub penalty: i64,
    /// In minutes from the start, of the latest solve.
    pub last_solve: Option<i64>,
    /// Under IOI scoring, with what hacks have earned.
    pub points: f64,
    pub hacks: u32,
    /// One for each problem.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell {
    /// Submissions that count and whose verdict is shown, up to the one that solved it.
    pub judged: u32,
    /// Submissions in the queue or behind the freeze.
    pub pending: u32,
    /// In minutes from the start.
    pub solved_at: Option<i64>,
    pub first_to_solve: bool,
    pub points: f64,
}

/// Whether a submission with this verdict is held against its team, or earns it anything.
pub(super) fn counts(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::CompileError | Verdict::JudgeError)
}

/// A team's row while it is being worked out.
struct Line {
    tallies: Vec<Tally>,
    row: Row,
}

impl Record {
    /// O(submissions + teams × problems), apart from the sorting.
    pub fn standings(&self, visibility: Visibility) -> (Standings, Progress) {
        let is_shown = |team: &Team| team.is_ranked() || !team.disqualified && visibility.guest == Some(team.id);
        let shown = self.entrants.iter().filter(|entrant| is_shown(&entrant.team));
        let revealed = self.revealed.iter().copied().collect();
        let mut lines: Vec<_> = shown.map(|entrant| self.line(entrant, visibility, &revealed)).collect();
        lines.sort_by_cached_key(|line| (self.merit(&line.row), line.row.team.name.to_lowercase(), line.row.team.id));
        for problem in 0..self.problems.len() {
            mark_first_solve(&mut lines, problem);
        }
        let progress = if visibility.freeze.is_some() { self.progress(&lines) } else { Progress::default() };
        let mut rows: Vec<_> = lines.into_iter().map(|line| line.row).collect();
        let mut ranks = HashMap::new();
        for (row, place) in rows.iter_mut().zip(1..) {
            row.rank = *ranks.entry(self.merit(row)).or_insert(place);
        }
        (Standings { problems: self.problems.clone(), rows }, progress)
    }

    /// A team's IOI points by problem, through any freeze.
    pub fn points_of(&self, team: &Team) -> HashMap<i64, f64> {
        let Some(entrant) = self.entrants.iter().find(|entrant| entrant.team.id == team.id) else {
            return HashMap::new();
        };
        let points = entrant.submissions.iter().map(|sent| Tally::of(sent, self, Visibility::default()).cell.points);
        self.problems.iter().map(|problem| problem.id).zip(points).collect()
    }

    /// Less is better.
    fn merit(&self, row: &Row) -> (Reverse<i64>, i64, Option<i64>) {
        match self.contest.scoring {
            Scoring::Icpc => (Reverse(row.solved.into()), row.penalty, row.last_solve),
            Scoring::Ioi => (Reverse((row.points * 100.0).round() as i64), 0, None),
        }
    }

    fn line(&self, entrant: &Entrant, visibility: Visibility, revealed: &HashSet<CellId>) -> Line {
        let tally = |(problem, sent): (&ContestProblem, &Vec<Submission>)| {
            let is_open = revealed.contains(&CellId { team_id: entrant.team.id, problem_id: problem.id });
            Tally::of(sent, self, Visibility { freeze: visibility.freeze.filter(|_| !is_open), ..visibility })
        };
        let tallies: Vec<_> = self.problems.iter().zip(&entrant.submissions).map(tally).collect();
        let cells: Vec<_> = tallies.iter().map(|tally| tally.cell).collect();
        let hacks = if visibility.until.is_none() { entrant.hacks } else { 0 };
        let bonus = i64::from(hacks) * self.contest.hack_points;
        let cost = |cell: &Cell| Some(cell.solved_at? + i64::from(cell.judged - 1) * self.contest.penalty_minutes);
        let (penalty, points) = match self.contest.scoring {
            Scoring::Icpc => (cells.iter().filter_map(cost).sum::<i64>() - bonus, 0.0),
            Scoring::Ioi => (0, rounded(cells.iter().map(|cell| cell.points).sum::<f64>() + bonus as f64)),
        };
        let row = Row {
            rank: 0,
            team: entrant.team.clone(),
            solved: cells.iter().filter(|cell| cell.solved_at.is_some()).count() as u32,
            penalty,
            last_solve: cells.iter().filter_map(|cell| cell.solved_at).max(),
            points,
            hacks,
            cells,
        };
        Line { tallies, row }
    }

    /// `lines` are in their final order.
    fn progress(&self, lines: &[Line]) -> Progress {
        let first_hidden = |line: &Line| {
            let column = line.tallies.iter().position(|tally| tally.is_hidden)?;
            Some(CellId { team_id: line.row.team.id, problem_id: self.problems[column].id })
        };
        let place_of = |cell: &CellId| {
            let row = lines.iter().position(|line| line.row.team.id == cell.team_id);
            row.zip(self.problems.iter().position(|problem| problem.id == cell.problem_id))
        };
        Progress {
            hidden_cells: lines.iter().flat_map(|line| &line.tallies).filter(|tally| tally.is_hidden).count(),
            opened: self.revealed.last().and_then(place_of),
            next: lines.iter().rev().find_map(first_hidden),
        }
    }
}

/// Nobody is marked while an earlier submission is pending, since that one may yet take the mark.
fn mark_first_solve(lines: &mut [Line], problem: usize) {
    let claims = lines.iter_mut().filter_map(|line| Some((line.tallies[problem].claim?, line)));
    if let Some((claim, line)) = claims.min_by_key(|(claim, _)| *claim) {
        line.row.cells[problem].first_to_solve = claim.is_solve;
    }
}
