//! What a learner has typed into the forms on a problem's page, and the attempt that it stands for.

use serde::Deserialize;

use super::suite_text;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::judge::code::Code;
use crate::language::Language;
use crate::problem::abilities::Answer;
use crate::problem::{Spec, typed};
use crate::submission::{Attempt, SubmitTo, Work};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FormValues {
    /// The one that an answer or a table was typed for.
    pub question: Option<PublicId>,
    pub first_wins: String,
    pub margin: String,
    pub result: String,
    /// A table's, in the order in which they are filled.
    #[serde(rename = "cell")]
    pub cells: Vec<String>,
    pub cases: String,
    pub language: Option<Language>,
    /// None stands for the starter code.
    pub source: Option<String>,
    /// Sent by the button that asks for the starter code.
    pub starter: Option<String>,
    pub input: String,
    /// The submission whose failing input the form offers.
    pub failed: Option<PublicId>,
    /// Sent by the button that runs the code on that input.
    pub rerun: Option<String>,
    /// Sent by a script that wants a recurrence's preview without the page around it.
    pub alone: Option<String>,
    pub assignment: Option<SubmitTo>,
    pub contest: Option<PublicId>,
}

impl FormValues {
    pub fn submit_to(&self) -> Option<SubmitTo> {
        self.contest.map(SubmitTo::Contest).or(self.assignment)
    }

    pub fn question(&self) -> Result<PublicId> {
        self.question.ok_or_else(|| Error::invalid("The form has no “question”, which is needed."))
    }

    pub fn answer(&self, spec: &Spec) -> Result<Attempt> {
        let question = self.question()?;
        if let Some(holds) = spec.asked_result() {
            let result = holds.read(&self.result).map_err(|fault| Error::Invalid(format!("The result {fault}.")))?;
            return Ok(Attempt::Answer { question, answer: Answer::Result { result } });
        }
        let unchosen = || Error::invalid("Choose whether the first player wins.");
        let first_wins = typed::yes_or_no(&self.first_wins).ok_or_else(unchosen)?;
        let margin = typed::whole_number(&self.margin)?;
        let margin = margin.ok_or_else(|| Error::invalid("The margin must be a whole number of at most 18 digits."))?;
        Ok(Attempt::Answer { question, answer: Answer::Margin { first_wins, margin } })
    }

    pub fn code(&self) -> Result<Code> {
        let language = self.language.ok_or_else(|| Error::invalid("Choose a language."))?;
        Ok(Code { language, source: self.source.clone().unwrap_or_default() })
    }
}

impl From<Work> for FormValues {
    fn from(work: Work) -> Self {
        match work {
            Work::Tests { cases, text } => {
                Self { cases: text.unwrap_or_else(|| suite_text::write(&cases)), ..Self::default() }
            }
            Work::Recurrence { source } => Self { source: Some(source), ..Self::default() },
            Work::Code(code) => Self { language: Some(code.language), source: Some(code.source), ..Self::default() },
            Work::Answer { .. } | Work::Table { .. } | Work::Play { .. } => Self::default(),
        }
    }
}
