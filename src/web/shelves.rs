//! A form's problems in folded groups, so that it stays short however many there are.

use std::collections::HashSet;
use std::sync::Arc;

use crate::catalog::{StoredProblem, builtin_tracks};

/// A longer group starts folded, even if it is the site's own.
const SHORT: usize = 10;

pub struct Shelf {
    pub title: String,
    pub problems: Vec<Arc<StoredProblem>>,
    pub is_open: bool,
}

/// Each problem once: those that are `chosen`, in that order, then by built-in track, then all others.
pub fn shelves(problems: &[Arc<StoredProblem>], chosen: &[&str]) -> Vec<Shelf> {
    let chosen: Vec<_> =
        chosen.iter().filter_map(|slug| problems.iter().find(|problem| problem.slug == *slug)).cloned().collect();
    let tracks = builtin_tracks(problems).into_iter().map(|track| (track.title, track.problems));
    let groups = [("Chosen".into(), chosen)].into_iter().chain(tracks);
    let mut shelves: Vec<_> = groups.map(|(title, problems)| Shelf { title, problems, is_open: false }).collect();
    shelves.push(Shelf { title: "Other problems".into(), problems: problems.to_vec(), is_open: true });
    let mut placed = HashSet::new();
    for shelf in &mut shelves {
        shelf.problems.retain(|problem| placed.insert(problem.id));
        shelf.is_open &= shelf.problems.len() <= SHORT;
    }
    shelves.retain(|shelf| !shelf.problems.is_empty());
    if let Some(first) = shelves.first_mut() {
        first.is_open = true;
    }
    shelves
}
