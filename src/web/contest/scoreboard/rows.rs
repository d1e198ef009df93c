//! Some rows of a board as HTML. Each row is rendered once for all readers, apart from the reader's own.

use std::borrow::Cow;
use std::ops::Range;

use askama::Template;

use crate::contest::board::Board;
use crate::contest::standings::Row;
use crate::contest::{Contest, Scoring, Team};
use crate::error::Result;

#[derive(Template)]
#[template(path = "contest/scoreboard/row.html")]
struct RowHtml<'a> {
    contest: &'a Contest,
    row: &'a Row,
    is_own: bool,
    /// The cell that the reveal has just opened.
    opened: Option<usize>,
}

/// `own` team's row is marked, and added above or below if it lies outside `range`.
pub fn render<'a>(
    contest: &Contest,
    board: &'a Board,
    range: Range<usize>,
    own: Option<&Team>,
) -> Result<Vec<Cow<'a, str>>> {
    let all = &board.standings.rows;
    let own = own.and_then(|team| all.iter().position(|row| row.team.id == team.id));
    let mut indices: Vec<_> = range.chain(own).collect();
    indices.sort_unstable();
    indices.dedup();
    let rows = indices.into_iter().map(|index| {
        let opened = board.progress.opened.filter(|(row, _)| *row == index).map(|(_, column)| column);
        let html = RowHtml { contest, row: &all[index], is_own: own == Some(index), opened };
        if html.is_own {
            return Ok(html.render()?.into());
        }
        Ok(board.rendered_row(index, || Ok(html.render()?))?.into())
    });
    rows.collect()
}
