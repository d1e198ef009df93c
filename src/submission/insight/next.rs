//! What a learner might best do next, and why. Assigned work comes before all of it, and `course/` finds that.

use std::sync::Arc;

use strum::{EnumDiscriminants, IntoDiscriminant};

use super::MadeMistake;
use crate::catalog::{StoredProblem, Track};
use crate::problem::oracle::Mistake;
use crate::submission::Kind;
use crate::submission::progress::{ANSWERS_IN_A_ROW, Progress};

pub struct Step<'a> {
    pub problem: &'a StoredProblem,
    pub kind: Kind,
    pub reason: Reason<'a>,
    /// The track whose next step it is.
    pub track: Option<&'a Track>,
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

/// The next step of the learner's track, then at most one step for each other reason. No two lead to the same place,
/// and none to the `assigned` problem and way.
pub fn next_steps<'a>(
    problems: &'a [Arc<StoredProblem>],
    tracks: &'a [Track],
    progress: &Progress,
    made: &'a [MadeMistake],
    assigned: Option<(i64, Kind)>,
) -> Vec<Step<'a>> {
    let remedies = made.iter().filter(|made| made.is_open()).filter_map(|made| remedy(problems, made));
    let unsolved = problems.iter().flat_map(|problem| unsolved_ways(problem, progress));
    let mut candidates: Vec<_> = remedies.chain(unsolved).filter(|step| Some(step.place()) != assigned).collect();
    candidates.sort_by_key(|step| step.reason.discriminant());

    let mut steps = Vec::new();
    if let Some((track, problem)) = on_track(tracks, progress, assigned.map(|(problem_id, _)| problem_id))
        && let Some(index) = candidates.iter().position(|step| step.problem.id == problem.id)
    {
        steps.push(Step { track: Some(track), ..candidates.remove(index) });
    }
    for candidate in candidates {
        let repeats = |step: &Step| {
            step.reason.discriminant() == candidate.reason.discriminant() || step.place() == candidate.place()
        };
        if !steps.iter().any(repeats) {
            steps.push(candidate);
        }
    }
    steps
}

impl Step<'_> {
    fn place(&self) -> (i64, Kind) {
        (self.problem.id, self.kind)
    }
}

/// The unfinished track that holds the learner's latest work, or else the first, with its next problem. Earlier work
/// decides between tracks that share a problem, and after that an instructor's track wins.
fn on_track<'a>(
    tracks: &'a [Track],
    progress: &Progress,
    passed_over: Option<i64>,
) -> Option<(&'a Track, &'a StoredProblem)> {
    let next_in = |track: &'a Track| progress.ahead_in(track).into_iter().find(|it| Some(it.id) != passed_over);
    let mut open: Vec<_> = tracks.iter().filter_map(|track| Some((track, next_in(track)?))).collect();
    for problem_id in progress.latest_first() {
        let has_it = |(track, _): &(&Track, &StoredProblem)| track.place_of(problem_id).is_some();
        if open.iter().any(has_it) {
            open.retain(has_it);
            open.sort_by_key(|(track, _)| track.is_builtin);
        }
    }
    open.first().copied()
}

fn unsolved_ways<'a>(problem: &'a StoredProblem, progress: &Progress) -> Vec<Step<'a>> {
    let steps = Kind::offered(&problem.spec).into_iter().filter_map(|kind| {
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
        Some(Step { problem, kind, reason, track: None })
    });
    steps.collect()
}

/// A way that can overcome it: dealt rows, unless it showed in code or a recurrence, or no row is dealt against it.
/// It is on the problem where the mistake last showed, since another author may mean something else by its name.
fn remedy<'a>(problems: &'a [Arc<StoredProblem>], made: &'a MadeMistake) -> Option<Step<'a>> {
    let problem = problems.iter().find(|problem| problem.slug == made.latest.problem_slug)?;
    let is_dealt = problem.spec.questions().is_ok_and(|questions| questions.is_dealt_against(&made.misconception));
    let kind = match made.latest.kind {
        kind @ (Kind::Code | Kind::Recurrence) => kind,
        _ if is_dealt => Kind::Answer,
        _ => Kind::Code,
    };
    Some(Step { problem, kind, reason: Reason::OpenMisconception(&made.misconception), track: None })
}
