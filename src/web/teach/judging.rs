//! The state of code judging: the sandbox, the languages and the queue.

use askama::Template;

use crate::error::Result;
use crate::queue::Depth;
use crate::submission::{Desk, LanguageStatus};

#[derive(Template)]
#[template(path = "teach/judging.html")]
pub struct JudgingState<'a> {
    desk: &'a Desk,
    languages: Vec<LanguageStatus>,
    depth: Depth,
}

impl askama::filters::HtmlSafe for JudgingState<'_> {}

impl<'a> JudgingState<'a> {
    pub async fn of(desk: &'a Desk) -> Result<Self> {
        Ok(Self { desk, languages: desk.languages().await?, depth: desk.queue.depth().await? })
    }
}
