//! Writing a recurrence: for a new problem, or on the tab of one that has it.

pub mod edit;
pub mod new;

use serde::Deserialize;

use crate::catalog::author::Choice;
use crate::error::{Error, Result};
use crate::problem::signature::{Signature, WrittenSignature};
use crate::web::App;
use crate::web::learn::Preview;
use crate::web::visitor::Visitor;

/// Of both forms.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    signature: String,
    constraints: String,
    source: Option<String>,
    example: String,
    /// Either asks for a preview, and the second for nothing else.
    preview: bool,
    alone: Option<String>,

    title: String,
    slug: String,
    statement: String,

    seen: String,
    mistake_name: Vec<String>,
    mistake_explanation: Vec<String>,
    mistake_source: Vec<String>,
    /// Positions among the mistakes.
    remove: Vec<usize>,
    choice: Choice,
}

impl Fields {
    fn source(&self) -> &str {
        self.source.as_deref().unwrap_or_default()
    }

    fn function(&self) -> Result<Signature> {
        if self.signature.trim().is_empty() {
            return Err(Error::invalid("Give the function's signature, such as: int rob(int[] nums)"));
        }
        WrittenSignature::from_line(&self.signature, &self.constraints)?.read()
    }

    async fn previewed(&self, app: &App, visitor: &Visitor) -> Result<Preview> {
        if self.source().trim().is_empty() {
            return Ok(Preview::default());
        }
        let typed = self.clone();
        app.limits
            .compute(visitor.sender, move || Preview::of_draft(typed.function(), typed.source(), &typed.example))
            .await?
    }
}
