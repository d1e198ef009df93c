//! A row's tables with every step of their working, as one piece of a page.
//!
//! All the steps are rendered, and each part says at which of them it shows. The script only switches between them.
//! Step 0 is the empty table; then each step fills a cell; then each plays a move of best play.

use askama::Template;

use super::board::Board;
use super::story;
use crate::catalog::StoredProblem;
use crate::game::solver::{self, Turn};
use crate::game::table::{self, Cell, Method};
use crate::game::{Ends, Rules, reader};
use crate::web::page::link;

#[derive(Template)]
#[template(path = "play/explore/explorer.html")]
pub struct Explorer {
    path: String,
    rules: Rules,
    row: Vec<i64>,
    step: usize,
    /// The step at which the last cell is filled.
    filled: usize,
    best_play: Vec<Turn>,
    /// The one by gap is first.
    panels: Vec<Panel>,
    owns_page: bool,
    projector: bool,
}

/// The table by one method.
struct Panel {
    method: Method,
    cells: Vec<Cell>,
    board: Board,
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
        let best_play = solver::best_play(rules, row);
        let panel = |method| {
            let cells = table::fill(rules, row, method);
            Panel { method, board: Board::of(rules, row, &cells, &best_play), cells }
        };
        let mut panels = vec![panel(Method::Gap)];
        if rules.ends() == Ends::Left {
            panels.push(panel(Method::Totals));
        }
        let filled = panels[0].cells.len();
        Some(Self {
            path: format!("/problems/{slug}/explore"),
            rules: rules.clone(),
            row: row.to_vec(),
            step: filled,
            filled,
            best_play,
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
        self.filled + self.best_play.len()
    }

    fn is_between(&self, from: usize, to: usize) -> bool {
        (from..=to).contains(&self.step)
    }

    fn address(&self, step: usize, projector: bool) -> String {
        let mut query = vec![("row", format!("{:?}", self.row)), ("step", step.min(self.last()).to_string())];
        query.extend(projector.then(|| ("view", "projector".into())));
        link(&self.path, query)
    }

    /// Who holds the value at this position once so many moves of best play are made.
    fn owner(&self, position: &usize, moves: usize) -> &'static str {
        self.best_play[..moves].iter().find(|turn| turn.taken.contains(position)).map_or("", Turn::player)
    }

    /// The cell that each step from 1 is about.
    fn cells_by_step<'a>(&self, panel: &'a Panel) -> Vec<&'a Cell> {
        let played = self.best_play.iter().filter_map(|turn| panel.cells.iter().find(|cell| cell.span == turn.span));
        panel.cells.iter().chain(played).collect()
    }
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
        let scenes = Selector::parse(".scene p").unwrap();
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
            let ending = page.select(&scenes).next_back().unwrap().inner_html();
            let score = story::score(&[whole.first_total, whole.second_total]);
            assert!(ending.contains(&score), "{ending} {score}");
        }
    }
}
