//! The state of code judging: the sandbox, the languages and the queue.

use askama::Template;

use crate::error::Result;
use crate::queue::Depth;
use crate::submission::{Dispatcher, LanguageStatus};

#[derive(Template)]
#[template(path = "teach/judging.html")]
pub struct JudgingState<'a> {
    dispatcher: &'a Dispatcher,
    languages: Vec<LanguageStatus>,
    depth: Depth,
}

impl askama::filters::HtmlSafe for JudgingState<'_> {}

impl<'a> JudgingState<'a> {
    pub async fn of(dispatcher: &'a Dispatcher) -> Result<Self> {
        Ok(Self { dispatcher, languages: dispatcher.languages().await?, depth: dispatcher.queue.depth().await? })
    }
}
