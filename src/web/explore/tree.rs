#[derive(askama::Template)]
#[template(path = "explore/tree.html")]
pub struct GameTree;

impl askama::filters::HtmlSafe for GameTree {}

impl GameTree {
    pub fn of(_: &crate::game::Rules, _: &[i64]) -> Option<Self> {
        None
    }
}
