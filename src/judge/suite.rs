//! Marks a learner's test cases: checks each claim, then scores the suite by the wrong solutions that it catches.

pub mod typed;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{ClaimReport, Counterexample, Diagnosis, Report, SuiteReport, Verdict, WrongSolutionReport};
use crate::error::{Error, Result};
pub use crate::game::misconception::MAX_CATCHING_LEN;
use crate::game::misconception::{self, Misconception};
use crate::game::{Outcome, Task, reader, solver};
use crate::text::grouped;

pub const MAX_CASES: usize = 100;
/// The most text in a suite's rows and claims together.
pub const MAX_BYTES: usize = 4 << 20;

/// How many rows must be wrong in a misconception's own way, when each match could be a lucky guess.
const GUESSABLE_MATCHES_NEEDED: usize = 3;

/// A row and the result that the learner expects, both as typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Case {
    /// A row in any usual spelling. A JSON array of integers is accepted too.
    #[serde(deserialize_with = "typed::as_typed")]
    #[schema(example = "[1,2,4]")]
    pub input: String,
    /// The result as a program would print it. A JSON boolean or number is accepted too.
    #[serde(deserialize_with = "typed::as_typed")]
    #[schema(example = "false")]
    pub expected: String,
    /// Where it starts in the text of a form, for a refusal to name.
    #[serde(skip)]
    pub line: Option<usize>,
}

impl Case {
    /// Starts a sentence about the case of this index.
    pub fn name(&self, index: usize) -> String {
        format!("Case {}{}", index + 1, self.line.map(|line| format!(" (line {line})")).unwrap_or_default())
    }
}

struct Claim {
    row: Vec<i64>,
    claimed: Outcome,
    reference: Outcome,
}

impl Claim {
    fn is_right(&self) -> bool {
        self.claimed == self.reference
    }

    fn catches(&self, task: &Task, misconception: &Misconception) -> bool {
        self.is_right()
            && self.row.len() <= MAX_CATCHING_LEN
            && misconception.outcome(&task.rules, task.ask, &self.row).is_some_and(|reply| reply != self.reference)
    }

    /// A winner or a margin of zero is what people say when they do not know.
    fn is_guessable(&self) -> bool {
        !matches!(self.claimed, Outcome::Margin(margin) if margin != 0)
    }
}

/// Refuses a suite that is past a limit or has a case that is unreadable or out of bounds. Otherwise marks it.
pub fn mark(task: &Task, cases: &[Case]) -> Result<Report> {
    check_size(cases)?;
    let claims = read_claims(task, cases)?;
    let catchable = misconception::catchable(task);
    let wrong_solutions: Vec<_> = catchable.iter().map(|solution| try_to_catch(task, &claims, solution)).collect();
    let shortest_wrong = claims.iter().filter(|claim| !claim.is_right()).min_by_key(|claim| claim.row.len());
    let marked = claims.iter().map(|claim| ClaimReport {
        claimed: claim.claimed.to_string(),
        reference: claim.reference.to_string(),
        right: claim.is_right(),
    });
    Ok(Report {
        counterexample: shortest_wrong.map(|wrong| Counterexample {
            row: wrong.row.clone(),
            expected: wrong.reference.to_string(),
            actual: wrong.claimed.to_string(),
        }),
        diagnosis: shortest_wrong.and_then(|_| diagnose(task, &claims, &catchable)),
        // Where the bounds leave no misconception to catch, no suite could do better.
        ..scored(SuiteReport { claims: marked.collect(), wrong_solutions }, 100)
    })
}

/// The share caught, rounded down so that 100 means that none survived.
pub(super) fn scored(suite: SuiteReport, with_nothing_to_catch: usize) -> Report {
    let caught = suite.wrong_solutions.iter().filter(|solution| solution.caught_by.is_some()).count();
    let (verdict, score) =
        match (100 * caught).checked_div(suite.wrong_solutions.len()).unwrap_or(with_nothing_to_catch) {
            _ if suite.claims.iter().any(|claim| !claim.right) => (Verdict::WrongAnswer, 0),
            100 => (Verdict::Accepted, 100),
            share => (Verdict::Partial, share as u8),
        };
    Report { suite: Some(suite), ..Report::new(verdict, score) }
}

pub fn bytes(cases: &[Case]) -> usize {
    cases.iter().map(|case| case.input.len() + case.expected.len()).sum()
}

pub fn check_size(cases: &[Case]) -> Result<()> {
    let bytes = bytes(cases);
    if cases.is_empty() {
        Err(Error::invalid("The suite has no cases. Add at least one row with the result that you expect."))
    } else if cases.len() > MAX_CASES {
        let count = grouped(cases.len() as i128);
        Err(Error::Invalid(format!("The suite has {count} cases, but the limit is {MAX_CASES}.")))
    } else if bytes > MAX_BYTES {
        let size = grouped(bytes as i128);
        Err(Error::TooLarge(format!("The suite has {size} bytes, but the limit is {} MiB.", MAX_BYTES >> 20)))
    } else {
        Ok(())
    }
}

/// Reads every case before solving any, so that a refusal comes at once.
fn read_claims(task: &Task, cases: &[Case]) -> Result<Vec<Claim>> {
    let mut read = Vec::with_capacity(cases.len());
    for (index, case) in cases.iter().enumerate() {
        let row = reader::read_row(&case.input).map_err(|cause| refusal(case, index, cause))?;
        task.bounds.check(&row).map_err(|cause| refusal(case, index, cause))?;
        let claimed = reader::read_outcome(task.ask, &case.expected).map_err(|cause| refusal(case, index, cause))?;
        read.push((row, claimed));
    }
    let solve = |row: &[i64]| task.ask.outcome(solver::margin(&task.rules, row));
    Ok(read.into_iter().map(|(row, claimed)| Claim { reference: solve(&row), row, claimed }).collect())
}

fn refusal(case: &Case, index: usize, cause: impl ToString) -> Error {
    let cause = cause.to_string();
    let stop = if cause.ends_with(['.', '?']) { "" } else { "." };
    Error::Invalid(format!("{}: {cause}{stop}", case.name(index)))
}

fn try_to_catch(task: &Task, claims: &[Claim], solution: &Misconception) -> WrongSolutionReport {
    let caught_by = claims.iter().position(|claim| claim.catches(task, solution)).map(|index| index + 1);
    let note = if caught_by.is_some() { solution.explanation } else { solution.hint };
    WrongSolutionReport { name: solution.name.to_owned(), caught_by, note: note.to_owned() }
}

/// The one misconception that agrees with every claim, right or wrong, if that is more than chance.
fn diagnose(task: &Task, claims: &[Claim], suspects: &[&Misconception]) -> Option<Diagnosis> {
    // Short rows first, since they clear most suspects cheaply. A repeated case is no new evidence.
    let mut claims: Vec<&Claim> = claims.iter().collect();
    claims.sort_by(|one, other| (one.row.len(), &one.row).cmp(&(other.row.len(), &other.row)));
    claims.dedup_by(|one, other| one.row == other.row && one.claimed == other.claimed);

    let mut agreeing = suspects.iter().filter_map(|&suspect| Some((suspect, evidence(task, &claims, suspect)?)));
    match (agreeing.next(), agreeing.next()) {
        (Some((only, weight)), None) if weight >= GUESSABLE_MATCHES_NEEDED => Some(only.into()),
        _ => None,
    }
}

/// The weight of the wrong claims that the suspect explains, or `None` if any claim contradicts it.
fn evidence(task: &Task, claims: &[&Claim], suspect: &Misconception) -> Option<usize> {
    let weigh = |claim: &&Claim| match suspect.outcome(&task.rules, task.ask, &claim.row) {
        Some(reply) if reply != claim.claimed => None,
        Some(_) if !claim.is_right() => Some(if claim.is_guessable() { 1 } else { GUESSABLE_MATCHES_NEEDED }),
        _ => Some(0),
    };
    claims.iter().map(weigh).sum()
}

#[cfg(test)]
mod tests;
