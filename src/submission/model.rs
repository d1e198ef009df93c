//! The ways of solving, and a submission with its parts.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::bug::Bug;
use super::bug::note::StaffNote;
use crate::budget::Turn;
use crate::db::{PublicId, Time};
use crate::game::Move;
use crate::judge::Report;
use crate::judge::code::Code;
use crate::judge::suite::{self, Case};
use crate::language::Language;
use crate::problem::Spec;
use crate::problem::abilities::{Answer, Entry, Example};

/// A way of solving a problem.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    ToSchema,
    sqlx::Type,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Answer,
    Table,
    Tests,
    Recurrence,
    Code,
    Play,
}

impl Kind {
    pub const ALL: [Self; 6] = [Self::Answer, Self::Table, Self::Tests, Self::Recurrence, Self::Code, Self::Play];

    /// The name in the API and the database.
    pub fn id(self) -> &'static str {
        self.into()
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Answer => "Answer",
            Self::Table => "Table",
            Self::Tests => "Test cases",
            Self::Recurrence => "Recurrence",
            Self::Code => "Code",
            Self::Play => "Play",
        }
    }

    pub fn is_offered(self, spec: &Spec) -> bool {
        match self {
            Self::Code => true,
            Self::Tests => spec.takes_test_cases(),
            Self::Answer => spec.questions().is_ok(),
            Self::Table => spec.tables().is_ok(),
            Self::Recurrence => spec.recurrences().is_ok(),
            Self::Play => spec.has_engine(),
        }
    }

    /// Whether any work of this kind could score above 0.
    pub fn can_score(self, spec: &Spec) -> bool {
        if self == Self::Tests { spec.scores_test_cases() } else { self.is_offered(spec) }
    }

    pub fn offered(spec: &Spec) -> Vec<Self> {
        Self::ALL.into_iter().filter(|kind| kind.is_offered(spec)).collect()
    }

    pub fn from_id(id: &str) -> Option<Self> {
        id.parse().ok()
    }
}

/// What a learner asks to have judged.
#[derive(Debug, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Attempt {
    /// The winner and margin for a dealt row, or the result for a dealt input.
    Answer {
        question: PublicId,
        #[serde(flatten)]
        answer: Answer,
    },
    /// The cells that the question lists. For a row, the margin of every stretch that can arise: shortest first, and
    /// then from the left.
    Table { question: PublicId, cells: Vec<Entry> },
    /// Rows with the results that the learner expects.
    Tests {
        cases: Vec<Case>,
        #[serde(skip)]
        text: Option<String>,
    },
    /// A recurrence over the function's parameters, which ends in `answer = …`.
    Recurrence { source: String },
    /// A function or a whole program.
    Code(Code),
}

impl Attempt {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Answer { .. } => Kind::Answer,
            Self::Table { .. } => Kind::Table,
            Self::Tests { .. } => Kind::Tests,
            Self::Recurrence { .. } => Kind::Recurrence,
            Self::Code(_) => Kind::Code,
        }
    }

    /// The bytes of text, for the kinds whose size the learner chooses.
    pub fn typed_bytes(&self) -> Option<usize> {
        match self {
            Self::Answer { .. } | Self::Table { .. } => None,
            Self::Tests { cases, text } => Some(suite::bytes(cases) + text.as_ref().map_or(0, String::len)),
            Self::Recurrence { source } => Some(source.len()),
            Self::Code(code) => Some(code.source.len()),
        }
    }
}

/// An attempt as it is kept, whole in itself.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Work {
    Answer {
        question: PublicId,
        #[serde(flatten)]
        dealt: Example,
        #[serde(flatten)]
        answer: Answer,
    },
    Table {
        question: PublicId,
        #[serde(flatten)]
        dealt: Example,
        cells: Vec<Entry>,
    },
    Tests {
        cases: Vec<Case>,
        /// The suite as it was typed into the form, where that holds more than the cases, such as comments.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        text: Option<String>,
    },
    Recurrence {
        source: String,
    },
    Code(Code),
    Play {
        game: PublicId,
        row: Vec<i64>,
        learner_first: bool,
        moves: Vec<Move>,
    },
}

impl Work {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Answer { .. } => Kind::Answer,
            Self::Table { .. } => Kind::Table,
            Self::Play { .. } => Kind::Play,
            Self::Tests { .. } => Kind::Tests,
            Self::Recurrence { .. } => Kind::Recurrence,
            Self::Code(_) => Kind::Code,
        }
    }
}

/// A submission without its work, as lists show it.
#[derive(Clone, Debug)]
pub struct Summary {
    pub id: PublicId,
    pub user_id: i64,
    pub user_name: String,
    pub problem_id: i64,
    pub problem_slug: String,
    pub problem_title: String,
    pub kind: Kind,
    pub language: Option<Language>,
    pub created_at: Time,
    pub assignment: Option<AssignmentName>,
    /// Set for a team's work. Upsolving is practice.
    pub contest: Option<ContestName>,
    /// None until it is judged.
    pub judging: Option<Judging>,
    /// Why and until when the policy keeps part of the report from its reader.
    pub withheld: Option<String>,
    /// A wrong program's group, once its report is complete.
    pub bug: Option<Bug>,
    /// Those on its group that reach its sender. The policy adds them.
    pub staff_notes: Vec<StaffNote>,
}

/// The assignment that a submission belongs to.
#[derive(Clone, Debug)]
pub struct AssignmentName {
    pub id: PublicId,
    pub title: String,
    pub class_id: i64,
    /// Whether its instructor lets learners see the edit behind their suspect lines.
    pub shows_edits: bool,
}

/// The contest and the team that a submission belongs to.
#[derive(Clone, Debug)]
pub struct ContestName {
    pub id: PublicId,
    pub row_id: i64,
    pub title: String,
    pub team_name: String,
}

#[derive(Clone, Debug)]
pub struct Judging {
    pub version_id: i64,
    /// Only the verdict, the score and the diagnosis, unless it was read with its work or asked for.
    pub report: Report,
    /// Whether suspect lines are all that is still to come.
    pub is_repairing: bool,
}

impl Summary {
    pub fn report(&self) -> Option<&Report> {
        self.judging.as_ref().map(|judging| &judging.report)
    }

    pub fn is_explaining(&self) -> bool {
        self.report().is_some_and(|report| report.explaining)
    }

    pub fn is_repairing(&self) -> bool {
        self.judging.as_ref().is_some_and(|judging| judging.is_repairing)
    }
}

#[derive(Clone, Debug)]
pub struct Submission {
    pub summary: Summary,
    pub work: Work,
    /// A large submission's place in memory. Its reader gets no other large one until this is dropped.
    pub turn: Option<Arc<Turn>>,
}
