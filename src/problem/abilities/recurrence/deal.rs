//! Deals an input to work by hand. A pool is drawn from the constraints, and narrowed by one wish after another.
//! A wish that nothing in the pool meets is dropped, so an awkward recurrence deals what it can.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::LIMITS;
use super::filled::Filled;
use crate::game::rng::Rng;
use crate::problem::abilities::{Deal, Example, History, WRONG_CELLS_TO_DIAGNOSE};
use crate::problem::oracle::{Input, Oracle};
use crate::problem::solver::{Draw, Solver, Values};
use crate::recurrence::{Argument, INFINITY};

/// Each has `CASES` inputs, whose longest length is one of `SIZES`.
const DRAWS: usize = 60;
const CASES: usize = 8;
const SIZES: RangeInclusive<i64> = 3..=9;
/// Drawing ends after this many draws that give nothing, since those are the costly ones.
const BARREN_DRAWS: usize = 10;
/// Or with this many inputs that meet every wish.
const POOL: usize = 32;
/// Fewer, since a table costs several times as much as a result.
const TABLE_POOL: usize = 12;

/// Past these, an input is never dealt.
const MAX_INPUT_BYTES: usize = 400;
const MAX_TABLE_CELLS: usize = 60;

/// What suits a few minutes with pen and paper.
const HANDY_INPUT_BYTES: usize = 110;
const HANDY_CELLS: RangeInclusive<usize> = 5..=36;
const HANDY_STEPS: RangeInclusive<u64> = 60..=1_200;
const HANDY_ASKED: RangeInclusive<usize> = 6..=20;
const HANDY_COLUMNS: usize = 7;
const HANDY_VALUE: i128 = 2_000;

/// An open mistake comes round again after this many other targets.
const OPEN_TARGET_REST: usize = 1;
/// This many of the latest inputs are passed over even for one that is too long or too short.
const LATEST: usize = 3;

/// What a recurrence can deal. Each part is found once, from a fixed seed.
#[derive(Default)]
pub struct Survey {
    /// For questions, and for tables.
    can_deal: [OnceLock<bool>; 2],
    targets: OnceLock<Vec<String>>,
}

impl Survey {
    pub fn can_deal(&self, solver: &Solver, is_table: bool) -> bool {
        *self.can_deal[usize::from(is_table)].get_or_init(|| {
            let has_words = !is_table || solver.recurrence.has_meanings();
            has_words && Dealer { solver, is_table }.draw(&mut Rng::new(0)).next().is_some()
        })
    }

    /// The ids of the mistakes that go wrong on some question.
    pub(super) fn targets(&self, solver: &Solver) -> &[String] {
        self.targets.get_or_init(|| {
            let dealer = Dealer { solver, is_table: false };
            let rng = &mut Rng::new(0);
            let pool: Vec<_> = dealer.draw(rng).filter(|it| it.is_handy).take(4 * POOL).collect();
            let shown = (0..solver.mistakes.len()).filter(|&target| pool.iter().any(|it| dealer.shows(it, target)));
            shown.map(|target| solver.mistakes[target].0.id.clone()).collect()
        })
    }
}

struct Candidate {
    example: Example,
    arguments: Vec<Argument>,
    answer: i64,
    /// Where a table is asked for.
    filled: Option<Filled>,
    is_handy: bool,
    is_guessable: bool,
    /// More than the least that is handy: in its work, or in the variety of its cells.
    is_substantial: bool,
}

/// A target is a place among the solver's mistakes.
struct Dealer<'a> {
    solver: &'a Solver,
    is_table: bool,
}

/// None if it finds no input but the samples.
pub fn deal(solver: &Solver, history: &History, rng: &mut Rng) -> Option<Deal> {
    let dealer = Dealer { solver, is_table: history.is_table };
    let (due, others) = dealer.targets(history, rng);
    // Decided first, since aiming at a mistake would favour one of the two.
    let truth = (solver.returns_truth() && !history.is_table).then(|| i64::from(rng.flip()));
    // Some mistakes show only on a result such as -1. Leaning toward those freely would make it worth guessing.
    let may_be_guessable = !due.is_empty() && rng.below(3) == 0;
    let is_fair = |it: &Candidate| match truth {
        Some(truth) => it.answer == truth,
        None => !it.is_guessable || may_be_guessable && due.iter().any(|&target| dealer.shows(it, target)),
    };
    let is_new = |it: &Candidate| !history.examples.contains(&it.example);

    let mut pool: Vec<Candidate> = Vec::new();
    let pool_size = if history.is_table { TABLE_POOL } else { POOL };
    let mut suitable = 0;
    let mut meets_due = due.is_empty();
    for drawn in dealer.draw(rng).filter(|it| !history.samples.contains(&it.example)) {
        if drawn.is_handy && is_fair(&drawn) && is_new(&drawn) {
            suitable += 1;
            meets_due = meets_due || dealer.shows(&drawn, due[0]);
        }
        pool.push(drawn);
        if suitable >= pool_size && meets_due {
            break;
        }
    }

    narrow(&mut pool, is_fair);
    narrow(&mut pool, |it| !history.examples.iter().take(LATEST).any(|seen| *seen == it.example));
    narrow(&mut pool, |it| it.is_handy);
    narrow(&mut pool, is_new);
    let target = due.iter().chain(&others).copied().find(|&target| narrow(&mut pool, |it| dealer.shows(it, target)));
    if let Some(target) = target {
        narrow(&mut pool, |it| dealer.names(it, target));
    }
    narrow(&mut pool, |it| it.is_substantial);
    // Each result is as likely as any other, so the usual one is not worth guessing.
    let mut answers: Vec<_> = pool.iter().map(|it| it.answer).collect();
    answers.sort_unstable();
    answers.dedup();
    rng.shuffle(&mut answers);
    rng.shuffle(&mut pool);
    let chosen = pool.into_iter().find(|it| it.answer == answers[0])?;
    Some(Deal { example: chosen.example, target: target.map(|target| solver.mistakes[target].0.id.clone()) })
}

/// Keeps those that meet the wish, if any does, and says whether any did.
fn narrow(pool: &mut Vec<Candidate>, wish: impl Fn(&Candidate) -> bool) -> bool {
    let is_met = pool.iter().any(&wish);
    if is_met {
        pool.retain(wish);
    }
    is_met
}

impl Dealer<'_> {
    /// The learner's open mistakes that are due, and the others. In each, the longest unused comes first.
    fn targets(&self, history: &History, rng: &mut Rng) -> (Vec<usize>, Vec<usize>) {
        let id = |target: usize| &self.solver.mistakes[target].0.id;
        let age = |target: usize| history.targets.iter().position(|used| used == id(target)).unwrap_or(usize::MAX);
        let mut all = Vec::from_iter(0..self.solver.mistakes.len());
        rng.shuffle(&mut all);
        all.sort_by_key(|&target| Reverse(age(target)));
        let is_open = |target: usize| history.open_mistakes.iter().any(|open| open.id == *id(target));
        all.into_iter().partition(|&target| is_open(target) && age(target) >= OPEN_TARGET_REST)
    }

    /// No input comes twice.
    fn draw<'a>(&'a self, rng: &'a mut Rng) -> impl Iterator<Item = Candidate> + 'a {
        let mut seen = HashSet::new();
        let mut handy_sizes = Vec::new();
        let mut barren = 0;
        let draws = (0..DRAWS).map_while(move |number| {
            let (size, cases) = match number {
                // A single small one shows cheaply whether the constraints allow only large inputs.
                0 => (3, 1),
                _ if !handy_sizes.is_empty() && rng.flip() => (handy_sizes[rng.below(handy_sizes.len())], CASES),
                _ => (rng.between(*SIZES.start(), *SIZES.end()) as usize, CASES),
            };
            let mut inputs =
                self.solver.draw(&Draw::of(size, cases, Values::Small, rng.next_u64())).unwrap_or_default();
            if inputs.iter().any(|input| input.text().len() > 20 * MAX_INPUT_BYTES) {
                return None;
            }
            let has_failed = inputs.is_empty();
            inputs.retain(|input| seen.insert(input.clone()));
            let found: Vec<_> = inputs.iter().filter_map(|it| self.candidate(it, !handy_sizes.is_empty())).collect();
            handy_sizes.extend(found.iter().filter(|it| it.is_handy).map(|_| size));
            barren += usize::from(has_failed || found.is_empty() && handy_sizes.is_empty());
            (barren <= BARREN_DRAWS).then_some(found)
        });
        draws.flatten()
    }

    /// Once a handy table is known, no other is worth the cost of tabulating.
    fn candidate(&self, input: &Input, knows_handy: bool) -> Option<Candidate> {
        let solver = self.solver;
        let values = solver.values_of(input).ok()?;
        let example = Some(solver.example_of(&values)).filter(|example| example.size() <= MAX_INPUT_BYTES)?;
        let arguments = solver.signature.arguments_of(&values);
        let solved = solver.recurrence.solve(&arguments, LIMITS).ok()?;
        let printed = solver.printed(solved.answer);
        solver.signature.read_results(&printed)?;
        let mut found = Candidate {
            is_handy: example.size() <= HANDY_INPUT_BYTES
                && HANDY_CELLS.contains(&solved.cells)
                && HANDY_STEPS.contains(&solved.steps)
                && i128::from(solved.answer).abs() <= HANDY_VALUE,
            is_guessable: solver.is_guessable(printed.as_bytes()),
            is_substantial: solved.steps >= 2 * HANDY_STEPS.start(),
            answer: solved.answer,
            filled: None,
            example,
            arguments,
        };
        if self.is_table {
            let is_promising = found.is_handy || !knows_handy && solved.cells <= MAX_TABLE_CELLS;
            let arguments = is_promising.then(|| found.arguments.clone())?;
            let filled = Filled::of(&solver.recurrence, arguments)?;
            let table = Some(&filled.table).filter(|table| table.asked.len() <= MAX_TABLE_CELLS)?;
            let values: Vec<_> = table.asked.iter().map(|cell| cell.value).collect();
            found.is_handy &= HANDY_ASKED.contains(&values.len())
                && values.iter().all(|value| value.abs() <= HANDY_VALUE || value.abs() == INFINITY)
                && table.grids.iter().all(|grid| grid.columns.len() <= HANDY_COLUMNS);
            let commonest = values.iter().map(|value| values.iter().filter(|other| *other == value).count()).max()?;
            // One value throughout should earn little. With true and false, it is bound to earn half.
            found.is_substantial = 100 * commonest <= 55 * values.len();
            found.is_guessable =
                if solver.returns_truth() { 100 * commonest > 70 * values.len() } else { !found.is_substantial };
            found.filled = Some(filled);
        }
        Some(found)
    }

    /// What somebody who makes the mistake would send. A table that they could not fill so falls back on the result.
    fn belief(&self, it: &Candidate, target: usize) -> Option<Belief> {
        let (_, wrong) = &self.solver.mistakes[target];
        match it.filled.as_ref().and_then(|filled| filled.by(wrong)) {
            Some(cells) => Some(Belief::Cells(cells)),
            None => Some(Belief::Result(wrong.solve(&it.arguments, LIMITS).ok()?.answer)),
        }
    }

    /// Whether the mistake goes wrong on it.
    fn shows(&self, it: &Candidate, target: usize) -> bool {
        match (self.belief(it, target), &it.filled) {
            (Some(Belief::Cells(cells)), Some(filled)) => filled.table.asked.iter().map(|cell| cell.value).ne(cells),
            (Some(Belief::Result(result)), _) => result != it.answer,
            _ => false,
        }
    }

    /// Whether the way in which it goes wrong would get its name.
    fn names(&self, it: &Candidate, target: usize) -> bool {
        let belief = self.belief(it, target);
        if let (Some(Belief::Cells(cells)), Some(filled)) = (&belief, &it.filled) {
            let marks = cells.iter().zip(&filled.table.asked).zip(filled.follow(&self.solver.recurrence, cells));
            let slips = marks.filter(|((own, cell), following)| **own != cell.value && Some(**own) != *following);
            if slips.count() < WRONG_CELLS_TO_DIAGNOSE {
                return false;
            }
        }
        (0..self.solver.mistakes.len()).all(|other| other == target || self.belief(it, other) != belief)
    }
}

#[derive(PartialEq)]
enum Belief {
    Result(i64),
    Cells(Vec<i128>),
}
