//! What helps a learner to choose a problem and to get started on it.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use super::markdown;
use crate::error::{Error, Result};

const MAX_SUMMARY_CHARS: usize = 200;
const MAX_TEACHES_CHARS: usize = 100;
const MAX_TAGS: usize = 10;
const MAX_TAG_CHARS: usize = 30;
pub const MAX_HINTS: usize = 8;
const MAX_HINT_BYTES: usize = 4 * 1024;

/// Like the statement, editing it never changes a verdict.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Guide {
    /// One line of plain text, for the list of problems.
    pub summary: String,
    /// The idea that it adds to a track, in a few words of plain text.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub teaches: String,
    pub difficulty: Difficulty,
    pub tags: Vec<String>,
    /// Markdown with maths, from the gentlest to the most telling.
    pub hints: Vec<String>,
}

impl Guide {
    pub fn check(&self) -> Result<()> {
        let excess = if self.summary.chars().count() > MAX_SUMMARY_CHARS {
            format!("The summary is too long: the limit is {MAX_SUMMARY_CHARS} characters.")
        } else if self.teaches.chars().count() > MAX_TEACHES_CHARS {
            format!("What it teaches is too long: the limit is {MAX_TEACHES_CHARS} characters.")
        } else if self.tags.len() > MAX_TAGS {
            format!("A problem may have at most {MAX_TAGS} tags.")
        } else if let Some(index) = self.tags.iter().position(|tag| tag.chars().count() > MAX_TAG_CHARS) {
            format!("Tag {} is too long: the limit is {MAX_TAG_CHARS} characters. Put commas between tags.", index + 1)
        } else if self.hints.len() > MAX_HINTS {
            format!("A problem may have at most {MAX_HINTS} hints.")
        } else if let Some(index) = self.hints.iter().position(|hint| hint.len() > MAX_HINT_BYTES) {
            format!("Hint {} is too long: the limit is {} KiB.", index + 1, MAX_HINT_BYTES / 1024)
        } else {
            return Ok(());
        };
        Err(Error::TooLarge(excess))
    }

    /// Evens out spacing and the case of tags, and drops blank hints and blank or repeated tags.
    pub fn tidied(self) -> Self {
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut seen = std::collections::HashSet::new();
        let tags = self.tags.iter().map(|tag| one_line(tag).to_lowercase());
        Self {
            summary: one_line(&self.summary),
            teaches: one_line(&self.teaches),
            difficulty: self.difficulty,
            tags: tags.filter(|tag| !tag.is_empty() && seen.insert(tag.clone())).collect(),
            hints: self.hints.iter().map(|hint| markdown::tidy(hint)).filter(|hint| !hint.is_empty()).collect(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Difficulty {
    Easy,
    #[default]
    Medium,
    Hard,
}

impl Difficulty {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn label(self) -> &'static str {
        self.into()
    }

    pub fn id(self) -> String {
        self.label().to_lowercase()
    }
}
