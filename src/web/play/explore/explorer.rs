//! A row's tables with every step of their working, as one piece of a page.
//!
//! All the steps are rendered, and each part says at which of them it shows. The script only switches between them.
//! Step 0 is the empty table; then each step fills a cell; then each plays a move of best play.

use askama::Template;

use super::board::Board;
use super::story::{self, StepText, Working};
use crate::catalog::StoredProblem;
use crate::game::table::{self, Cell, Method};
use crate::game::{Ends, Rules, reader};
use crate::web::page::link;

#[derive(Template)]
#[template(path = "play/explore/explorer.html")]
pub struct Explorer {
    path: String,
    row: String,
    step: usize,
    /// The step at which the last cell is filled.
    filled: usize,
    /// One for each step.
    scenes: Vec<StepText>,
    panels: Vec<Panel>,
    owns_page: bool,
    projector: bool,
}

/// The table by one method.
struct Panel {
    title: &'static str,
    meaning: &'static str,
    board: Board,
    /// One for each step from 1.
    workings: Vec<Working>,
}

impl askama::filters::HtmlSafe for Explorer {}

impl Explorer {
    pub fn longest_row(rules: &Rules) -> usize {
        match rules.ends() {
            Ends::Left => 20,
            Ends::Both => 12,
        }
    }

    /// For a row that an editorial names.
    pub fn of_typed(problem: &StoredProblem, row: &str) -> Option<Self> {
        Self::of(&problem.slug, &problem.spec.row_game().ok()?.rules, &reader::read_row(row).ok()?)
    }

    /// Shows the finished table. None for a row that is empty or too long to draw.
    pub fn of(slug: &str, rules: &Rules, row: &[i64]) -> Option<Self> {
        if !(1..=Self::longest_row(rules)).contains(&row.len()) {
            return None;
        }
        let cells = table::fill(rules, row, Method::Gap);
        let line = best_line(&cells);
        let mut panels = vec![Panel::new(rules, row, Method::Gap, &cells, &line)];
        if rules.ends() == Ends::Left {
            panels.push(Panel::new(rules, row, Method::Totals, &table::fill(rules, row, Method::Totals), &line));
        }
        Some(Self {
            path: format!("/problems/{slug}/explore"),
            row: format!("{row:?}"),
            step: cells.len(),
            filled: cells.len(),
            scenes: story::scenes(row, &cells, &line),
            panels,
            owns_page: false,
            projector: false,
        })
    }

    /// The page's address and arrow keys then belong to this explorer.
    pub(super) fn on_its_own_page(self, step: Option<usize>, projector: bool) -> Self {
        Self { step: step.unwrap_or(self.filled).min(self.last()), owns_page: true, projector, ..self }
    }

    fn last(&self) -> usize {
        self.scenes.len() - 1
    }

    fn is_between(&self, from: usize, to: usize) -> bool {
        (from..=to).contains(&self.step)
    }

    fn address(&self, step: usize, projector: bool) -> String {
        let step = step.min(self.last()).to_string();
        let mut query = vec![("row", self.row.as_str()), ("step", step.as_str())];
        query.extend(projector.then_some(("view", "projector")));
        link(&self.path, query)
    }
}

impl Panel {
    fn new(rules: &Rules, row: &[i64], method: Method, cells: &[Cell], line: &[usize]) -> Self {
        let (title, meaning) = match method {
            Method::Gap => ("By gap", "A cell is the mover’s margin: what they take, minus the cell that they leave."),
            Method::Totals => {
                ("By totals", "A cell is the mover’s total: what they take, plus the cell left after the best reply.")
            }
        };
        let shown = cells.iter().chain(line.iter().map(|&index| &cells[index]));
        let workings = shown.map(|cell| Working::of(rules, row, method, cell)).collect();
        Self { title, meaning, board: Board::of(rules, row, method, cells, line), workings }
    }
}

/// The indices of the cells that best play passes through, from the whole row on.
fn best_line(cells: &[Cell]) -> Vec<usize> {
    let next = |&index: &usize| {
        let rest = &cells[index].choices[cells[index].best].rest;
        cells.iter().position(|cell| cell.span == *rest)
    };
    std::iter::successors(cells.len().checked_sub(1), next).collect()
}

#[cfg(test)]
mod tests {
    use scraper::{Html, Selector};

    use super::*;
    use crate::game::rng::Rng;
    use crate::game::solver::Solver;

    #[test]
    fn every_table_shown_and_its_best_play_equal_exhaustive_search() {
        let mut rng = Rng::new(11);
        let values = Selector::parse("svg .value").unwrap();
        for _ in 0..60 {
            let (rules, row) = rng.game();
            let Some(explorer) = Explorer::of("game", &rules, &row) else {
                assert!(row.is_empty() || row.len() > Explorer::longest_row(&rules));
                continue;
            };
            let solve = |span| Solver::Exhaustive.solve(&rules, &row[span]);
            let truths: Vec<_> = table::spans(&rules, row.len()).into_iter().map(solve).collect();
            let totals = truths.iter().filter(|_| rules.ends() == Ends::Left).map(|truth| truth.first_total);
            let expected: Vec<_> = truths.iter().map(|truth| truth.margin).chain(totals).collect();
            let page = Html::parse_fragment(&explorer.render().unwrap());
            let shown = page.select(&values).map(|text| text.inner_html().replace('−', "-").parse::<i128>().unwrap());
            assert_eq!(shown.collect::<Vec<_>>(), expected, "{rules:?} {row:?}");

            let whole = truths.last().unwrap();
            let ending = &explorer.scenes.last().unwrap().text;
            let score = story::score([whole.first_total, whole.second_total]);
            assert!(ending.contains(&score), "{ending} {score}");
        }
    }
}
