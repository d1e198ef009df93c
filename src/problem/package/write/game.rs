//! What a package needs and a game keeps only as rules: a validator, solutions, and the input and output in words.

use std::collections::BTreeSet;

use askama::Template;

use crate::error::Result;
use crate::game::solver::Solver;
use crate::game::{Ask, Cost, MAX_CASES, Task};
use crate::problem::{Content, Solution, Sources, Spec, Test, format, markdown};

const VALIDATOR: &str = "game_validator.cpp";
const ACCEPTED: &str = "game_best_play.cpp";
const WRONG: &str = "game_same_result.cpp";

#[derive(Template)]
#[template(path = "export/validator.cpp", escape = "none")]
struct Validator<'a> {
    task: &'a Task,
    max_cases: usize,
    is_quadratic: bool,
}

#[derive(Template)]
#[template(path = "export/best_play.cpp", escape = "none")]
struct BestPlay<'a> {
    counts: String,
    solver: Solver,
    ask: &'a Ask,
}

#[derive(Template)]
#[template(path = "export/same_result.cpp", escape = "none")]
struct SameResult<'a> {
    result: &'a str,
}

#[derive(Template)]
#[template(path = "export/appendix.md", escape = "none")]
struct Appendix<'a> {
    format: Option<String>,
    constraints: Vec<String>,
    samples: Vec<&'a Test>,
}

fn program(name: &str, source: impl Template) -> Result<Sources> {
    Ok(Sources::single(name, Content::Text(source.render()? + "\n")))
}

pub fn is_generated(sources: &Sources) -> bool {
    [VALIDATOR, ACCEPTED, WRONG].contains(&sources.name.as_str())
}

pub fn validator(task: &Task) -> Result<Sources> {
    program(VALIDATOR, Validator { task, max_cases: MAX_CASES, is_quadratic: task.workload.cost == Cost::Quadratic })
}

/// A right one, and a wrong one if the tests have different `results` to catch it with.
pub fn solutions(task: &Task, results: &BTreeSet<String>) -> Result<Vec<Solution>> {
    let counts = task.rules.counts().iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
    let right = program(ACCEPTED, BestPlay { counts, solver: Solver::fastest(&task.rules), ask: &task.ask })?;
    let mut solutions = Vec::from_iter(Solution::in_folder("accepted", right));
    if let Some(result) = results.iter().nth(1) {
        solutions.extend(Solution::in_folder("wrong_answer", program(WRONG, SameResult { result })?));
    }
    Ok(solutions)
}

/// The spec with the programs that an export would give its game, where it lacks them.
pub fn with_game_programs(spec: &Spec) -> Result<Spec> {
    let mut full = spec.clone();
    let Some(task) = &spec.game else { return Ok(full) };
    if !spec.validators.iter().any(is_generated) {
        full.validators.push(validator(task)?);
    }
    let answers: String = spec.tests.iter().map(|test| format::answer_text(task, test.rows())).collect();
    let made = solutions(task, &answers.lines().map(str::to_owned).collect())?;
    let is_lacking = |made: &Solution| spec.solutions.iter().all(|own| own.sources.name != made.sources.name);
    full.solutions.extend(made.into_iter().filter(is_lacking));
    Ok(full)
}

/// What our problem page adds to a statement, for judges that show the statement alone.
pub fn appendix(spec: &Spec) -> Result<String> {
    let appendix =
        Appendix { format: spec.program_format(), constraints: spec.constraints(), samples: spec.samples().collect() };
    Ok(markdown::tidy(&appendix.render()?))
}
