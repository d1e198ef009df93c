//! An input's tables with every step of their working, as one piece of a page.
//!
//! All the steps are rendered, and each part says at which of them it shows. The script only switches between them.

use askama::Template;

use super::board::Board;
use crate::problem::abilities::exploration::{Cell, Explorable, Form, Panel, Scene, Walk, Wording};
use crate::web::page::link;

#[derive(Template)]
#[template(path = "explore/explorer.html")]
pub struct Explorer {
    path: String,
    wording: Wording,
    pub(super) walk: Walk,
    /// Of each panel.
    boards: Vec<Board>,
    step: usize,
    owns_page: bool,
    projector: bool,
}

impl askama::filters::HtmlSafe for Explorer {}

impl Explorer {
    /// Shows the finished table.
    pub fn of(slug: &str, ability: &dyn Explorable, walk: Walk) -> Self {
        let mut boards: Vec<_> = walk.panels.iter().map(|panel| Board::of(panel, &walk.items)).collect();
        // Panels that stand side by side line up.
        let height = boards.iter().map(|board| board.height).max().unwrap_or(0);
        boards.iter_mut().for_each(|board| board.height = height);
        Self {
            path: format!("/problems/{slug}/explore"),
            wording: ability.wording(),
            step: walk.filled,
            walk,
            boards,
            owns_page: false,
            projector: false,
        }
    }

    /// The page's address and arrow keys then belong to this explorer.
    pub(super) fn on_its_own_page(self, step: Option<usize>, projector: bool) -> Self {
        Self { step: step.unwrap_or(self.step).min(self.last()), owns_page: true, projector, ..self }
    }

    fn last(&self) -> usize {
        self.walk.scenes.len() - 1
    }

    fn is_between(&self, from: usize, to: usize) -> bool {
        (from..=to).contains(&self.step)
    }

    fn address(&self, step: usize, projector: bool) -> String {
        let mut query =
            vec![(self.wording.field, self.walk.input.clone()), ("step", step.min(self.last()).to_string())];
        query.extend(projector.then(|| ("view", "projector".into())));
        link(&self.path, query)
    }

    /// How a part of the input is marked at this step.
    fn mark(&self, item: usize) -> String {
        let mut marks = self.walk.scenes[self.step].marks.iter();
        marks.find(|(own, _)| *own == item).map(|(_, mark)| mark.to_string()).unwrap_or_default()
    }

    /// For the script, such as `0:first 3:second`.
    fn marks(scene: &Scene) -> String {
        Vec::from_iter(scene.marks.iter().map(|(item, mark)| format!("{item}:{mark}"))).join(" ")
    }

    /// The cell that each step is about.
    fn cells_by_step<'a>(&self, panel: &'a Panel) -> Vec<(usize, &'a Cell)> {
        let filled = panel.cells.iter().filter_map(|cell| Some((cell.step?, cell)));
        filled.chain(panel.trail.iter().map(|footprint| (footprint.step, &panel.cells[footprint.cell]))).collect()
    }

    fn first_choice_step(&self) -> Option<usize> {
        self.walk.choices.iter().map(|(step, _)| *step).min()
    }
}
