//! What a learner might best do next, and why.

use std::sync::Arc;

use strum::{EnumDiscriminants, IntoDiscriminant};

use super::MadeMistake;
use crate::catalog::StoredProblem;
use crate::problem::oracle::Mistake;
use crate::submission::Kind;
use crate::submission::progress::{ANSWERS_IN_A_ROW, Progress};

const STEPS: usize = 3;

pub struct Step<'a> {
    pub problem: &'a StoredProblem,
    pub kind: Kind,
    pub reason: Reason<'a>,
}

/// The most pressing first.
#[derive(Clone, Copy, Debug, EnumDiscriminants)]
#[strum_discriminants(derive(PartialOrd, Ord))]
pub enum Reason<'a> {
    OpenMisconception(&'a Mistake),
    Streak { answers_left: u32 },
    Unfinished { best_score: u8 },
    NewProblem,
    NewWay,
}

/// At most one step for each reason, the most pressing first, and no two to the same place.
pub fn next_steps<'a>(
    problems: &'a [Arc<StoredProblem>],
    progress: &Progress,
    made: &'a [MadeMistake],
) -> Vec<Step<'a>> {
    let ways =
        problems.iter().flat_map(|problem| Kind::offered(&problem.spec).into_iter().map(|kind| (&**problem, kind)));
    let unsolved = ways.filter_map(|(problem, kind)| {
        let so_far = progress.get(problem.id, kind);
        let reason = if so_far.solved {
            return None;
        } else if so_far.streak > 0 {
            Reason::Streak { answers_left: ANSWERS_IN_A_ROW.saturating_sub(so_far.streak) }
        } else if so_far.attempts > 0 {
            Reason::Unfinished { best_score: so_far.best_score }
        } else if progress.has_tried(problem.id) {
            Reason::NewWay
        } else {
            Reason::NewProblem
        };
        Some(Step { problem, kind, reason })
    });
    let remedies = made.iter().filter(|made| made.is_open()).filter_map(|made| remedy(problems, made));
    let mut candidates: Vec<_> = remedies.chain(unsolved).collect();
    candidates.sort_by_key(|step| step.reason.discriminant());

    let mut steps: Vec<Step> = Vec::new();
    for candidate in candidates {
        let repeats = |step: &Step| {
            step.reason.discriminant() == candidate.reason.discriminant()
                || (step.problem.id, step.kind) == (candidate.problem.id, candidate.kind)
        };
        if steps.len() < STEPS && !steps.iter().any(repeats) {
            steps.push(candidate);
        }
    }
    steps
}

/// A way that can overcome it: dealt rows, unless it showed in code or no row is ever dealt against it.
fn remedy<'a>(problems: &'a [Arc<StoredProblem>], made: &'a MadeMistake) -> Option<Step<'a>> {
    let problem = problems.iter().find(|problem| problem.slug == made.latest.problem_slug)?;
    let is_dealt = problem.spec.questions().ok()?.is_dealt_against(&made.misconception);
    let kind = if is_dealt && made.latest.kind != Kind::Code { Kind::Answer } else { Kind::Code };
    Some(Step { problem, kind, reason: Reason::OpenMisconception(&made.misconception) })
}
