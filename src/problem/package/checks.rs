//! What our additions to a package must satisfy before solvers, generators, drivers and pages may be given them.

use std::collections::HashSet;

use crate::error::{Error, Result};
use crate::game::solver::Solver;
use crate::game::{Ask, Bounds, Cost, Task};
use crate::problem::signature::{Signature, Type};

const MAX_LINEAR_LEN: usize = 1_000_000;
const MAX_QUADRATIC_LEN: usize = 10_000;
const MAX_LARGEST_CASES: u8 = 10;
const MAX_NAME_BYTES: usize = 500;

pub fn require(holds: bool, rule: impl ToString) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(rule)) }
}

/// Takes the name if it is fit to show and nothing else has it.
pub fn claim(taken: &mut HashSet<String>, name: &str) -> bool {
    let is_fit = !name.trim().is_empty() && name.len() <= MAX_NAME_BYTES && !name.contains(char::is_control);
    is_fit && taken.insert(name.to_owned())
}

pub fn check_game(task: &Task, signature: Option<&Signature>) -> Result<()> {
    let Bounds { max_len, min_value, max_value } = task.bounds;
    let is_quadratic = Solver::fastest(&task.rules) == Solver::OneRow;
    let longest = if is_quadratic { MAX_QUADRATIC_LEN } else { MAX_LINEAR_LEN };
    require((1..=longest).contains(&max_len), format!("its game's longest row must have 1 to {longest} values"))?;
    require(
        min_value <= max_value && i32::try_from(min_value).is_ok() && i32::try_from(max_value).is_ok(),
        "its game's values must be a range of 32-bit integers",
    )?;
    require(!is_quadratic || task.workload.cost == Cost::Quadratic, "its game's cost must be quadratic")?;
    require(
        (1..=MAX_LARGEST_CASES).contains(&task.workload.largest_cases),
        format!("one input must hold 1 to {MAX_LARGEST_CASES} largest cases"),
    )?;
    let fits = |Signature { parameters, returns, .. }: &Signature| {
        let takes_row = matches!(&parameters[..], [row] if matches!(row.kind, Type::IntArray | Type::LongArray));
        let gives_result = matches!(
            (task.ask, returns),
            (Ask::FirstWins, Type::Bool) | (Ask::Winner, Type::String) | (Ask::Margin, Type::Int | Type::Long)
        );
        takes_row && gives_result
    };
    require(signature.is_none_or(|it| it.constraints.is_empty()), "a game's function has no `constraints` of its own")?;
    require(signature.is_none_or(fits), "its function must take one row and return what its game asks for")
}
