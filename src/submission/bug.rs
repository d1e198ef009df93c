//! Wrong programs in groups that share a bug, so that staff explain it once.

pub mod groups;
pub mod note;
pub mod place;
mod signs;
mod words;

use derive_more::Display;
use serde::Deserialize;
pub use words::Description;

/// Names a group within its problem: a letter for its [`Evidence`], and a digest of that evidence. It is stored, so
/// the way in which it is made never changes.
#[derive(Clone, Debug, Display, PartialEq, Eq, PartialOrd, Ord, Deserialize, sqlx::Type)]
#[sqlx(transparent)]
pub struct Bug(String);

/// What the programs of a group have in common, surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// They behave like one known-wrong solution.
    Named,
    /// They fail one input in the same way, and the same kind of edit mends them.
    InputAndEdit,
    /// The same, but no edit was found.
    Input,
    /// No input was found, and they fail the same tests.
    Tests,
}

impl Evidence {
    fn letter(self) -> char {
        match self {
            Self::Named => 'n',
            Self::InputAndEdit => 'e',
            Self::Input => 'i',
            Self::Tests => 't',
        }
    }
}

impl Bug {
    pub fn evidence(&self) -> Evidence {
        let surer = [Evidence::Named, Evidence::InputAndEdit, Evidence::Input];
        surer.into_iter().find(|evidence| self.0.starts_with(evidence.letter())).unwrap_or(Evidence::Tests)
    }
}
