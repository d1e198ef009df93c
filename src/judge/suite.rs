//! Marks a learner's test cases: checks each claim, then scores the suite by the wrong solutions that it catches.

pub mod typed;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::code::shortened;
use super::{ClaimReport, Counterexample, Note, Report, SuiteReport, Verdict, WrongSolutionReport};
use crate::error::{Error, Result};
use crate::problem::oracle::{Input, Mistake, Oracle, Reply, WrongSolution};
use crate::text::grouped;

pub const MAX_CASES: usize = 100;
/// The most text in a suite's inputs and claims together.
pub const MAX_BYTES: usize = 4 << 20;
const MAX_SHOWN_BYTES: usize = 2000;

/// How many claims must be wrong in a mistake's own way, when each match could be a lucky guess.
const GUESSABLE_MATCHES_NEEDED: usize = 3;

/// An input and the result that the learner expects, both as typed.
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
    input: Input,
    claimed: Vec<u8>,
    reference: Vec<u8>,
    is_right: bool,
}

/// Refuses what [`read`] refuses. The score is the share of wrong solutions caught, rounded down so that 100 means that
/// none survived. With nothing to catch, right claims are confirmed but earn no points.
pub fn mark(oracle: &dyn Oracle, cases: &[Case]) -> Result<Report> {
    let mut claims = Vec::new();
    for (input, claimed) in read(oracle, cases)? {
        let reference = oracle.answer(&input)?.map_err(anyhow::Error::msg)?;
        claims.push(Claim { is_right: oracle.accepts(&input, &reference, &claimed)?, input, claimed, reference });
    }
    let mut solutions = oracle.wrong_solutions()?;
    solutions.retain(|solution| solution.is_catchable);
    let tried = solutions.iter().map(|solution| try_to_catch(oracle, &claims, solution));
    let wrong_solutions = tried.collect::<anyhow::Result<Vec<_>>>()?;
    let caught = wrong_solutions.iter().filter(|solution| solution.caught_by.is_some()).count();

    let shortest_wrong = claims.iter().filter(|claim| !claim.is_right).min_by_key(|claim| claim.input.size());
    let report = match (shortest_wrong, 100 * caught / solutions.len().max(1)) {
        (None, 100) => Report::new(Verdict::Accepted, 100),
        (None, share) => Report::new(Verdict::Partial, share as u8),
        (Some(wrong), _) => Report {
            counterexample: wrong.input.row().map(|row| Counterexample {
                row: row.to_vec(),
                expected: shown(&wrong.reference),
                actual: shown(&wrong.claimed),
            }),
            diagnosis: diagnose(oracle, &claims, &solutions)?,
            ..Report::new(Verdict::WrongAnswer, 0)
        },
    };
    let marked = claims.iter().map(|claim| ClaimReport {
        claimed: shown(&claim.claimed),
        reference: shown(&claim.reference),
        right: claim.is_right,
    });
    Ok(Report { suite: Some(SuiteReport { claims: marked.collect(), wrong_solutions }), ..report })
}

fn shown(output: &[u8]) -> String {
    shortened(String::from_utf8_lossy(output).trim(), MAX_SHOWN_BYTES)
}

pub fn bytes(cases: &[Case]) -> usize {
    cases.iter().map(|case| case.input.len() + case.expected.len()).sum()
}

fn check_size(cases: &[Case]) -> Result<()> {
    let bytes = bytes(cases);
    if cases.is_empty() {
        Err(Error::invalid("The suite has no cases. Add at least one input with the result that you expect."))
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

/// Each case's input and claimed output. Refuses a suite that is past a limit, or has an unreadable or illegal case.
pub fn read(oracle: &dyn Oracle, cases: &[Case]) -> Result<Vec<(Input, Vec<u8>)>> {
    check_size(cases)?;
    let read_case = |(index, case): (usize, &Case)| {
        let refusal = |cause: String| {
            let stop = if cause.ends_with(['.', '?']) { "" } else { "." };
            Error::Invalid(format!("{}: {cause}{stop}", case.name(index)))
        };
        let illegal = |cause| Error::Invalid(format!("{} is outside the constraints: {cause}", case.name(index)));
        let input = oracle.read_input(&case.input).map_err(refusal)?;
        oracle.validate(&input)?.map_err(illegal)?;
        if oracle.is_costly(&input) {
            return Err(refusal(
                "Its table is too large for a test case. Use a shorter input or smaller numbers".into(),
            ));
        }
        Ok((input, oracle.read_output(&case.expected).map_err(refusal)?))
    };
    cases.iter().enumerate().map(read_case).collect()
}

fn try_to_catch(
    oracle: &dyn Oracle,
    claims: &[Claim],
    solution: &WrongSolution,
) -> anyhow::Result<WrongSolutionReport> {
    let name = solution.name.clone();
    let may_catch = |claim: &Claim| claim.is_right && claim.input.size() <= oracle.max_catching_size();
    for (claim, number) in claims.iter().zip(1..).filter(|(claim, _)| may_catch(claim)) {
        let verdict = match (solution.run)(&claim.input)? {
            Reply::Failed(verdict) => verdict,
            Reply::Printed(output) if !oracle.accepts(&claim.input, &claim.reference, &output)? => {
                Verdict::WrongAnswer.label()
            }
            _ => continue,
        };
        let explanation = solution.mistake.as_ref().map(|mistake| Note::Text(mistake.explanation.clone()));
        let note = explanation.unwrap_or_else(|| Note::CaughtWith { verdict: verdict.into() });
        return Ok(WrongSolutionReport { name, caught_by: Some(number), note });
    }
    Ok(WrongSolutionReport { name, caught_by: None, note: solution.hint.clone().map_or(Note::TryTheEdges, Note::Text) })
}

/// The one named mistake that agrees with every claim, right or wrong, if that is more than chance.
fn diagnose(oracle: &dyn Oracle, claims: &[Claim], suspects: &[WrongSolution]) -> anyhow::Result<Option<Mistake>> {
    // Small inputs first, since they clear most suspects cheaply. A repeated case is no new evidence.
    let mut claims: Vec<&Claim> = claims.iter().collect();
    claims.sort_by_key(|&claim| (&claim.input, &claim.claimed));
    claims.dedup_by(|one, other| one.input == other.input && one.claimed == other.claimed);

    let mut agreeing = Vec::new();
    for suspect in suspects {
        if let Some(mistake) = &suspect.mistake {
            agreeing.extend(evidence(oracle, &claims, suspect)?.map(|weight| (mistake, weight)));
        }
    }
    Ok(match agreeing[..] {
        [(only, GUESSABLE_MATCHES_NEEDED..)] => Some(only.clone()),
        _ => None,
    })
}

/// The weight of the wrong claims that the suspect explains, or `None` if any claim contradicts it.
fn evidence(oracle: &dyn Oracle, claims: &[&Claim], suspect: &WrongSolution) -> anyhow::Result<Option<usize>> {
    let mut weight = 0;
    for claim in claims {
        weight += match (suspect.run)(&claim.input)? {
            Reply::Failed(_) => return Ok(None),
            Reply::Printed(output) if output != claim.claimed => return Ok(None),
            Reply::Printed(output) if !claim.is_right && oracle.is_guessable(&output) => 1,
            Reply::Printed(_) if !claim.is_right => GUESSABLE_MATCHES_NEEDED,
            _ => 0,
        };
    }
    Ok(Some(weight))
}

#[cfg(test)]
mod tests;
