//! What a package needs and a game keeps only as rules: a validator, solutions, and the input and output in words.

use std::collections::BTreeSet;

use askama::Template;

use crate::error::Result;
use crate::game::solver::Solver;
use crate::game::{Ask, Cost, Task};
use crate::problem::{Content, Solution, Sources, Spec, format, markdown};

const VALIDATOR: &str = "game_validator.cpp";
const ACCEPTED: &str = "game_best_play.cpp";
const WRONG: &str = "game_same_result.cpp";

#[derive(Template)]
#[template(path = "export/validator.cpp", escape = "none")]
struct Validator<'a> {
    task: &'a Task,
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
    spec: &'a Spec,
}

fn program(name: &str, source: impl Template) -> Result<Sources> {
    Ok(Sources::single(name, Content::Text(source.render()? + "\n")))
}

/// A game that was imported has the programs of its last export, when its rules may have been different.
pub fn without_programs(spec: &Spec) -> Spec {
    let is_own = |sources: &Sources| spec.game().is_none() || ![VALIDATOR, ACCEPTED, WRONG].contains(&&*sources.name);
    let mut bare = spec.clone();
    bare.validators.retain(is_own);
    bare.solutions.retain(|solution| is_own(&solution.sources));
    bare
}

/// Adds those that a game lacks: a validator, a right solution, and a wrong one if the tests have different `results`
/// to catch it with.
pub fn with_programs(mut spec: Spec, results: &BTreeSet<String>) -> Result<Spec> {
    let Some(task) = &spec.game().cloned() else { return Ok(spec) };
    if spec.validators.iter().all(|own| own.name != VALIDATOR) {
        spec.validators.push(program(VALIDATOR, Validator { task })?);
    }
    let counts = task.rules.counts().iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
    let right = program(ACCEPTED, BestPlay { counts, solver: Solver::fastest(&task.rules), ask: &task.ask })?;
    let wrong = results.iter().nth(1).map(|result| program(WRONG, SameResult { result })).transpose()?;
    for (folder, sources) in [("accepted", Some(right)), ("wrong_answer", wrong)] {
        let lacking = sources.filter(|made| spec.solutions.iter().all(|own| own.sources.name != made.name));
        spec.solutions.extend(lacking.and_then(|made| Solution::in_folder(folder, made)));
    }
    Ok(spec)
}

/// The spec with the programs that an export would give it, where it lacks them.
pub fn with_generated_programs(spec: &Spec) -> Result<Spec> {
    let answers = spec.tests.iter().filter_map(|test| Some(format::answer_text(spec.game()?, test.rows())));
    with_programs(spec.clone(), &answers.collect::<String>().lines().map(str::to_owned).collect())
}

/// What our problem page adds to a statement, for judges that show the statement alone.
pub fn appendix(spec: &Spec) -> Result<String> {
    Ok(markdown::tidy(&Appendix { spec }.render()?))
}
