//! A whole problem from a function, its constraints and a recurrence.

use std::cmp::Reverse;
use std::collections::HashSet;

use askama::Template;

use super::{limits_for, one_at_a_time};
use crate::db::Staging;
use crate::error::{Error, Result};
use crate::problem::oracle::{Input, Oracle};
use crate::problem::signature::{Signature, Type};
use crate::problem::solver::{Draw, RecurrenceText, Solver};
use crate::problem::{Content, Description, Spec, Test, TestData, markdown};
use crate::recurrence::{Cause, Limits};

const SAMPLES: usize = 3;
/// A table of about this many cells shows the idea, and can be filled by hand.
const TELLING_CELLS: usize = 12;
const MAX_EXAMPLE_BYTES: usize = 500;
const MAX_LISTED_CHOICES: usize = 12;
const MAX_EXPLANATION_BYTES: usize = 2 << 10;

pub struct RecurrenceDraft {
    pub title: String,
    /// If it is blank, one is begun.
    pub statement: String,
    pub signature: Signature,
    pub source: String,
    /// The arguments of the first sample. If they are blank, it is drawn as the others are.
    pub example: String,
}

#[derive(Template)]
#[template(path = "teach/recurrence_statement.md", escape = "none")]
struct Statement<'a> {
    signature: &'a Signature,
}

#[derive(Template)]
#[template(path = "teach/recurrence_editorial.md", escape = "none")]
struct Editorial<'a> {
    example: &'a str,
    python: String,
}

impl RecurrenceDraft {
    /// Refuses a recurrence that fails on a small input or on one of the tests.
    pub async fn build(self) -> Result<(Description, Spec)> {
        one_at_a_time(move || self.examined()).await
    }

    fn examined(self) -> Result<(Description, Spec)> {
        let mut spec = Spec { signature: Some(self.signature), ..Spec::default() };
        spec.set_recurrence(&RecurrenceText::new(markdown::tidy(&self.source), Vec::new()))?;
        let solver = spec.require_recurrence()?;
        let mut examiner = solver.examiner();
        examiner.check_small_calls()?;

        let mut calls = Vec::from_iter(typed_example(solver, &self.example)?);
        add_samples(solver, &mut calls)?;
        let mut tests = Vec::new();
        for (call, number) in calls.iter().zip(1..) {
            let answer = examiner.answer(std::slice::from_ref(call)).map_err(Error::Invalid)?;
            let data = TestData::Files { input: Content::Text(call.text().into()), answer: Content::Text(answer) };
            let explanation = explanation(solver, call);
            tests.push(Test { sample: true, explanation, ..Test::hidden(&format!("sample-{number}"), data) });
        }
        let no_files = Staging::temporary();
        for test in Draw::standard().concat() {
            examiner.correction(&test, &no_files)?;
            tests.push(test);
        }

        let signature = &solver.signature;
        let example = &solver.notation_of(&calls[0]);
        let statement = match self.statement.trim() {
            "" => Statement { signature }.render()?,
            _ => self.statement,
        };
        let editorial = Editorial { example, python: solver.recurrence.python(&signature.name, true) }.render()?;
        let limits = limits_for(&examiner);
        Ok((Description::new(&self.title, &statement, &editorial), Spec { tests, limits, ..spec }))
    }
}

/// The input to show a table on: the typed one, or else the one that would be the first sample. Blocks.
pub fn example_of(solver: &Solver, typed: &str) -> Result<Input> {
    match typed_example(solver, typed)? {
        Some(call) => Ok(call),
        None => Ok(candidates(solver)?.swap_remove(0).0),
    }
}

fn typed_example(solver: &Solver, typed: &str) -> Result<Option<Input>> {
    if typed.len() > MAX_EXAMPLE_BYTES {
        return Err(Error::TooLarge(format!("The example is too long: the limit is {MAX_EXAMPLE_BYTES} characters.")));
    }
    let read = Some(typed).filter(|typed| !typed.trim().is_empty()).map(|typed| solver.read_input(typed));
    read.transpose().map_err(|cause| Error::Invalid(format!("The example cannot be used. {cause}")))
}

/// Small calls with their answers, the most telling first. There is at least one. The first on which the recurrence
/// fails leads them, since its author must see that one.
fn candidates(solver: &Solver) -> Result<Vec<(Input, Option<i64>)>> {
    const LIMITS: Limits = Limits { steps: Limits::SHOWN.steps / 10, ..Limits::SHOWN };
    let mut ranked = Vec::new();
    for call in solver.small_calls().map_err(Error::Invalid)? {
        let arguments = solver.arguments_of(&call).map_err(Error::Invalid)?;
        let solved = match solver.recurrence.solve(&arguments, LIMITS) {
            Err(fault) if fault.cause != Cause::Limit => return Ok(vec![(call, None)]),
            solved => solved.ok(),
        };
        let text = call.text();
        let variety = HashSet::<_>::from_iter(text.split_whitespace()).len();
        let is_guessable =
            solved.is_none_or(|it| it.answer <= 0 || it.answer == 1 && solver.signature.returns != Type::Bool);
        let distance = solved.map_or(usize::MAX, |it| it.cells.abs_diff(TELLING_CELLS) / 4);
        let rank = (text.len() > MAX_EXAMPLE_BYTES, is_guessable, distance, Reverse(variety));
        ranked.push((rank, call, solved.map(|it| it.answer)));
    }
    ranked.sort();
    Ok(ranked.into_iter().map(|(_, call, answer)| (call, answer)).collect())
}

/// Each has an answer of its own.
fn add_samples(solver: &Solver, calls: &mut Vec<Input>) -> Result<()> {
    let mut answers = Vec::new();
    for (call, answer) in candidates(solver)? {
        let is_new = answer.is_some() && !answers.contains(&answer) && !calls.contains(&call);
        if calls.is_empty() || calls.len() < SAMPLES && is_new && call.text().len() <= MAX_EXAMPLE_BYTES {
            answers.push(answer);
            calls.push(call);
        }
    }
    Ok(())
}

/// From the words after `as`, where the recurrence has them and they are few.
pub(super) fn explanation(solver: &Solver, call: &Input) -> String {
    let Ok(arguments) = solver.arguments_of(call) else { return String::new() };
    let table = solver.recurrence.tabulate(&arguments, Limits::SHOWN);
    let traced = table.traceback().into_iter().map(|cell| &table.cells[cell].derivation);
    let labels: Vec<_> = table.answer.iter().chain(traced).flat_map(|it| &it.labels).map(|it| &*it.text).collect();
    let escaped = |symbol: char| if r"\`*_[]<>$&|~".contains(symbol) { format!("\\{symbol}") } else { symbol.into() };
    let choices: String = labels.join("; ").chars().map(escaped).collect();
    if (1..=MAX_LISTED_CHOICES).contains(&labels.len()) && choices.len() <= MAX_EXPLANATION_BYTES {
        format!("These choices give the answer: {choices}.")
    } else {
        String::new()
    }
}
