//! Narrowing the list of problems.

use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use super::StoredProblem;
use crate::error::{Error, Result};
use crate::problem::Difficulty;
use crate::text::{is_invisible, plain_char};

const MAX_SEARCH_CHARS: usize = 200;

/// A blank field, as a form sends it, narrows nothing.
#[derive(Default, Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default)]
pub struct Search {
    /// Words that must all occur in the title, slug, summary, tags or statement. At most 200 characters.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub search: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tag: String,
    /// `easy`, `medium` or `hard`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub difficulty: String,
}

impl Search {
    pub fn is_blank(&self) -> bool {
        [&self.search, &self.tag, &self.difficulty].iter().all(|field| field.trim().is_empty())
    }

    /// The problems that match, in the order given. Editorials and hints are not searched: that would give them away.
    pub fn among<'a>(&self, problems: &'a [impl AsRef<StoredProblem>]) -> Result<Vec<&'a StoredProblem>> {
        if self.search.chars().count() > MAX_SEARCH_CHARS {
            return Err(Error::Invalid(format!("The search is too long: the limit is {MAX_SEARCH_CHARS} characters.")));
        }
        let words = fold(&self.search);
        let tag = fold(&self.tag);
        let difficulty = fold(&self.difficulty);
        if !difficulty.is_empty() && Difficulty::ALL.iter().all(|known| known.id() != difficulty) {
            return Err(Error::invalid("The difficulty must be easy, medium or hard."));
        }
        let found = problems.iter().map(AsRef::as_ref).filter(|problem| {
            (difficulty.is_empty() || problem.guide.difficulty.id() == difficulty)
                && (tag.is_empty() || problem.guide.tags.iter().any(|own| fold(own) == tag))
                && (words.is_empty() || mentions_all(problem, &words))
        });
        Ok(found.collect())
    }
}

fn mentions_all(StoredProblem { slug, description, guide, .. }: &StoredProblem, words: &str) -> bool {
    let parts = [slug, &description.title, &guide.summary, &description.statement].into_iter().chain(&guide.tags);
    let texts: Vec<_> = parts.map(|part| fold(part)).collect();
    words.split_whitespace().all(|word| texts.iter().any(|text| text.contains(word)))
}

fn fold(text: &str) -> String {
    text.chars().filter(|symbol| !is_invisible(*symbol)).map(plain_char).collect::<String>().trim().to_lowercase()
}
