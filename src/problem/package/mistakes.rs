//! The names of known-wrong solutions. `submissions.yaml` has no key for them and allows none of ours, so they are in
//! `problem.toml` or `counterplay.json`.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::problem::{MistakeText, Solution};

/// By path under `submissions/`.
pub type Mistakes = BTreeMap<String, MistakeText>;

/// Gives the paths at which there is no known-wrong solution.
pub fn apply<'a>(mistakes: &'a Mistakes, solutions: &mut [Solution]) -> Result<Vec<&'a str>> {
    let mut unmatched = Vec::new();
    for (path, MistakeText { name, explanation }) in mistakes {
        let text = MistakeText::new(name, explanation).map_err(|cause| Error::Invalid(format!("{path}: {cause}")))?;
        match solutions.iter_mut().find(|solution| solution.is_known_wrong() && solution.path() == *path) {
            Some(solution) => solution.mistake = text,
            None => unmatched.push(path.as_str()),
        }
    }
    Ok(unmatched)
}
