//! The body of a new submission.

use serde::Deserialize;
use utoipa::ToSchema;

use crate::db::PublicId;
use crate::judge::code::Code;
use crate::judge::suite::Case;
use crate::language::Language;
use crate::problem::abilities::{Answer, Entry};
use crate::submission::{Attempt, Kind, SubmitTo};

#[derive(Deserialize, ToSchema)]
#[serde(try_from = "Fields")]
pub struct NewSubmission {
    /// The problem's slug.
    #[schema(example = "stone-game")]
    pub problem: String,
    /// An assignment's id, or `practice`. Without it, the work goes to your open assignment in which it earns most.
    #[schema(value_type = Option<String>, example = "practice")]
    pub assignment: Option<SubmitTo>,
    /// The contest that the code is for. It is then refused, and not taken as practice, unless your clock is running.
    pub contest: Option<PublicId>,
    #[serde(flatten)]
    pub attempt: Attempt,
}

/// Read in one pass. For a flattened, tagged enum serde would copy the body twice, at 32 bytes for each value of a row.
#[derive(Deserialize)]
#[serde(expecting = "an object with `problem` and `kind`")]
struct Fields {
    problem: String,
    assignment: Option<SubmitTo>,
    contest: Option<PublicId>,
    kind: Kind,
    question: Option<PublicId>,
    first_wins: Option<bool>,
    margin: Option<i64>,
    result: Option<Entry>,
    cells: Option<Vec<Entry>>,
    cases: Option<Vec<Case>>,
    language: Option<Language>,
    source: Option<String>,
}

impl TryFrom<Fields> for NewSubmission {
    type Error = String;

    fn try_from(fields: Fields) -> Result<Self, String> {
        if fields.assignment.is_some() && fields.contest.is_some() {
            return Err("work is for an `assignment` or for a `contest`, not both".into());
        }
        let kind = fields.kind;
        let missing = |name: &str| format!("the kind `{}` needs the field `{name}`", kind.id());
        let question = fields.question.ok_or_else(|| missing("question"));
        let attempt = match kind {
            Kind::Answer => Attempt::Answer {
                question: question?,
                answer: match (fields.first_wins, fields.margin, fields.result) {
                    (Some(first_wins), Some(margin), _) => Answer::Margin { first_wins, margin },
                    (.., Some(result)) => Answer::Result { result },
                    (Some(_), None, None) => return Err(missing("margin")),
                    (None, Some(_), None) => return Err(missing("first_wins")),
                    (None, None, None) => return Err(missing("result") + ", or `first_wins` and `margin` for a row"),
                },
            },
            Kind::Table => Attempt::Table { question: question?, cells: fields.cells.ok_or_else(|| missing("cells"))? },
            Kind::Tests => Attempt::Tests { cases: fields.cases.ok_or_else(|| missing("cases"))?, text: None },
            Kind::Recurrence => Attempt::Recurrence { source: fields.source.ok_or_else(|| missing("source"))? },
            Kind::Code => Attempt::Code(Code {
                language: fields.language.ok_or_else(|| missing("language"))?,
                source: fields.source.ok_or_else(|| missing("source"))?,
            }),
            Kind::Play => return Err("a game is not sent but played, starting at /problems/{slug}/games".into()),
        };
        Ok(Self { problem: fields.problem, assignment: fields.assignment, contest: fields.contest, attempt })
    }
}
