//! Narrowing the list of problems.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use super::{StoredProblem, Track};
use crate::error::{Error, Result};
use crate::problem::Difficulty;
use crate::text::{is_invisible, plain_char};

const MAX_SEARCH_CHARS: usize = 200;

/// A blank field, as a form sends it, narrows nothing.
#[derive(Default, Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default)]
pub struct Search {
    /// Words that must all occur in the title, slug, summary, tags, statement or what it teaches. At most 200
    /// characters.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub search: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tag: String,
    /// `easy`, `medium` or `hard`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub difficulty: String,
    /// A track's id. Its problems then come in its order.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub track: String,
}

impl Search {
    pub fn is_blank(&self) -> bool {
        [&self.search, &self.tag, &self.difficulty, &self.track].iter().all(|field| field.trim().is_empty())
    }

    /// The problems that match, in the order given. Editorials and hints are not searched: that would give them away.
    pub fn among<'a>(&self, problems: &'a [Arc<StoredProblem>], tracks: &'a [Track]) -> Result<Vec<&'a StoredProblem>> {
        if self.search.chars().count() > MAX_SEARCH_CHARS {
            return Err(Error::Invalid(format!("The search is too long: the limit is {MAX_SEARCH_CHARS} characters.")));
        }
        let words = fold(&self.search);
        let tag = fold(&self.tag);
        let difficulty = fold(&self.difficulty);
        if !difficulty.is_empty() && Difficulty::ALL.iter().all(|known| known.id() != difficulty) {
            return Err(Error::invalid("The difficulty must be easy, medium or hard."));
        }
        let problems = match self.track.trim() {
            "" => problems,
            id => {
                let track = tracks.iter().find(|track| track.id == id);
                &track.ok_or_else(|| Error::invalid("There is no such track. Choose one from the list."))?.problems
            }
        };
        let found = problems.iter().map(|problem| &**problem).filter(|problem| {
            (difficulty.is_empty() || problem.guide.difficulty.id() == difficulty)
                && (tag.is_empty() || problem.guide.tags.iter().any(|own| fold(own) == tag))
                && (words.is_empty() || mentions_all(problem, &words))
        });
        Ok(found.collect())
    }
}

fn mentions_all(problem: &StoredProblem, words: &str) -> bool {
    let StoredProblem { slug, description, guide, .. } = problem;
    let text = problem.searched_text.get_or_init(|| {
        let parts = [slug, &description.title, &guide.summary, &guide.teaches, &description.statement];
        parts.into_iter().chain(&guide.tags).map(|part| fold(part)).collect::<Vec<_>>().join("\n")
    });
    words.split_whitespace().all(|word| text.contains(word))
}

fn fold(text: &str) -> String {
    text.chars().filter(|symbol| !is_invisible(*symbol)).map(plain_char).collect::<String>().trim().to_lowercase()
}
