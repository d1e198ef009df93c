//! Some rows of a board as HTML. Each row is rendered once for all readers, apart from the reader's own.

use std::borrow::Cow;
use std::ops::Range;

use askama::Template;

use crate::contest::board::Board;
use crate::contest::standings::{Cell, Row};
use crate::contest::{Contest, ContestProblem, Scoring, Team};
use crate::error::Result;

#[derive(Clone, Copy)]
pub struct Columns {
    pub is_icpc: bool,
    pub has_hacks: bool,
}

impl Columns {
    pub fn of(contest: &Contest) -> Self {
        Self { is_icpc: contest.scoring == Scoring::Icpc, has_hacks: contest.hack_minutes > 0 }
    }
}

pub struct Table<'a> {
    pub columns: Columns,
    pub problems: &'a [ContestProblem],
    pub rows: Vec<Cow<'a, str>>,
}

impl<'a> Table<'a> {
    /// `own` team's row is marked, and added above or below if it lies outside `range`.
    pub fn new(contest: &Contest, board: &'a Board, range: Range<usize>, own: Option<&Team>) -> Result<Self> {
        let columns = Columns::of(contest);
        let all = &board.standings.rows;
        let own = own.and_then(|team| all.iter().position(|row| row.team.id == team.id));
        let mut indices: Vec<_> = (range.start..range.end.min(all.len())).chain(own).collect();
        indices.sort_unstable();
        indices.dedup();
        let rows = indices.into_iter().map(|index| -> Result<Cow<'a, str>> {
            let opened = board.progress.opened.filter(|(row, _)| *row == index).map(|(_, column)| column);
            let html = RowHtml { columns, row: &all[index], is_own: own == Some(index), opened };
            if html.is_own {
                return Ok(html.render()?.into());
            }
            Ok(board.rendered_row(index, || Ok(html.render()?))?.into())
        });
        Ok(Self { columns, problems: &board.standings.problems, rows: rows.collect::<Result<_>>()? })
    }
}

#[derive(Template)]
#[template(path = "contest/scoreboard/row.html")]
struct RowHtml<'a> {
    columns: Columns,
    row: &'a Row,
    is_own: bool,
    /// The cell that the reveal has just opened.
    opened: Option<usize>,
}

/// How a cell reads. Its sign and its words each carry the state, so that colour never has to.
struct CellText {
    class: &'static str,
    sign: char,
    words: &'static str,
    figure: String,
    tries: String,
    is_opened: bool,
}

impl RowHtml<'_> {
    fn looks(&self) -> Vec<Option<CellText>> {
        self.row.cells.iter().enumerate().map(|(column, cell)| self.look(cell, self.opened == Some(column))).collect()
    }

    fn look(&self, cell: &Cell, is_opened: bool) -> Option<CellText> {
        let (class, sign, words) = match cell.solved_at {
            Some(_) if cell.first_to_solve => ("first", '★', "First to solve"),
            Some(_) => ("solved", '✓', "Solved"),
            None if cell.pending > 0 => ("pending", '?', "Pending"),
            None if cell.points > 0.0 => ("partial", '◐', "Partly solved"),
            None if cell.judged > 0 || is_opened => ("failed", '✗', "Not solved"),
            None => return None,
        };
        let figure = match cell.solved_at {
            _ if !self.columns.is_icpc && cell.judged > 0 => cell.points.to_string(),
            Some(minute) => minute.to_string(),
            None => String::new(),
        };
        let tries = match (cell.judged, cell.pending) {
            (1, 0) => "1 try".to_owned(),
            (judged, 0) => format!("{judged} tries"),
            (0, pending) => format!("{pending} pending"),
            (judged, pending) => format!("{judged} + {pending} pending"),
        };
        Some(CellText { class, sign, words, figure, tries, is_opened })
    }
}
