//! Where to look in a wrong program, proved by an edit there that makes it pass.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::code::Code;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Suspect {
    /// At most three, in order, counted from 1. An edit of just these makes the program pass every test.
    pub lines: Vec<u32>,
    /// What kind of thing to look at. It comes from fixed wording, and does not give the edit away.
    pub hint: String,
    /// One for each of the lines. Null unless you may see the edit. One that is borrowed from a learner is not kept.
    pub edit: Option<Vec<EditedLine>>,
    /// Whether the edit owes something to another solution or a hidden test, so that no learner may see it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub borrowed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct EditedLine {
    pub line: u32,
    /// What takes the line's place. It may be blank, or several lines.
    pub text: String,
}

impl Suspect {
    /// The repaired program, if the edit is kept.
    pub fn applied_to(&self, code: &Code) -> Option<Code> {
        let edit = self.edit.as_ref()?;
        let source = code.language.clean(&code.source);
        let line = |(number, old)| edit.iter().find(|it| it.line == number).map_or(old, |it| it.text.as_str());
        let lines: Vec<_> = (1..).zip(source.split('\n')).map(line).collect();
        Some(Code { language: code.language, source: lines.join("\n") })
    }
}
