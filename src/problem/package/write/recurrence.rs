//! What a package needs and a recurrence keeps only as text: a validator, solutions, and the maths of its editorial.
//! An import takes them out again, so none is ever older than the recurrence.

use askama::Template;

use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::problem::oracle::Oracle;
use crate::problem::package::checks::require;
use crate::problem::signature::constraints::Condition;
use crate::problem::signature::{Signature, Type};
use crate::problem::solver::{Draw, MAX_WRITTEN_BYTES, MAX_WRITTEN_TEST_BYTES, RecurrenceText, Solver};
use crate::problem::{Checker, Content, MistakeText, Solution, Sources, Spec, TestData};
use crate::recurrence::{self, Recurrence};

const VALIDATOR: &str = "recurrence_validator.py";
const ACCEPTED: &str = "recurrence_memoised.py";
const WRONG_PREFIX: &str = "recurrence_mistake_";
const EMPTY_FENCE: &str = "```recurrence\n```";

#[derive(Template)]
#[template(path = "export/recurrence_validator.py.txt", escape = "none")]
struct Validator<'a> {
    signature: &'a Signature,
    conditions: Vec<Condition>,
}

#[derive(Template)]
#[template(path = "export/recurrence_program.py.txt", escape = "none")]
struct Program<'a> {
    signature: &'a Signature,
    class: String,
}

/// They come before the author's own, so they keep their names.
pub fn with_programs(spec: Spec) -> Result<Spec> {
    let Some(Solver { signature, recurrence, mistakes, .. }) = spec.recurrence_solver() else { return Ok(spec) };
    let sources = |name: &str, source: String| Sources::single(name, Content::Text(source + "\n"));
    let solution = |folder: &str, name: &str, recurrence: &Recurrence| -> Result<_> {
        let program = Program { signature, class: recurrence.python(&signature.name, true) };
        Ok(Solution::in_folder(folder, sources(name, program.render()?)))
    };
    let mut solutions = Vec::from_iter(solution("accepted", ACCEPTED, recurrence)?);
    for ((mistake, wrong), number) in mistakes.iter().zip(1..) {
        let mistake = Some(MistakeText { name: mistake.name.clone(), explanation: mistake.explanation.clone() });
        let wrong = solution("wrong_answer", &format!("{WRONG_PREFIX}{number}.py"), wrong)?;
        solutions.extend(wrong.map(|wrong| Solution { mistake, ..wrong }));
    }
    let conditions = signature.parsed_constraints().map_err(Error::Invalid)?.in_python(signature);
    let mut validators = vec![sources(VALIDATOR, Validator { signature, conditions }.render()?)];
    solutions.extend(spec.solutions.iter().cloned());
    validators.extend(spec.validators.iter().cloned());
    Ok(Spec { solutions, validators, ..spec })
}

pub fn remove_programs(spec: &mut Spec) {
    let is_made = |name: &str| {
        let number = name.strip_prefix(WRONG_PREFIX).and_then(|rest| rest.strip_suffix(".py"));
        name == ACCEPTED || number.is_some_and(|number| number.parse::<usize>().is_ok())
    };
    spec.validators.retain(|sources| sources.name != VALIDATOR);
    spec.solutions.retain(|solution| !is_made(&solution.sources.name));
}

fn maths(spec: &Spec) -> Option<String> {
    let inputs: Vec<_> = spec.signature.as_ref()?.parameters.iter().map(|it| it.name.as_str()).collect();
    recurrence::maths(&spec.recurrence.as_ref()?.source, &inputs).ok()
}

/// With the maths in place of the fence that stands for it here.
pub fn spelt_out(editorial: &str, spec: &Spec) -> String {
    maths(spec).map_or_else(|| editorial.into(), |maths| editorial.replace(EMPTY_FENCE, &maths))
}

pub fn with_fence(editorial: &str, spec: &Spec) -> String {
    maths(spec).map_or_else(|| editorial.into(), |maths| editorial.replace(&maths, EMPTY_FENCE))
}

/// Takes the recurrence if it gives every test's answer, and turns each test's files back into the draw that gives
/// exactly those, or into text if they are short. `draw_of` looks a test up by its name.
pub fn restore<'a>(
    spec: &mut Spec,
    text: &RecurrenceText,
    draw_of: impl Fn(&str) -> Option<&'a Draw>,
    files: &FileStore,
) -> Result<()> {
    let is_plain = spec.checker == Checker::Tokens && spec.tests.iter().all(|test| test.checker_args.is_empty());
    require(is_plain, "a problem with a recurrence has no output validator and no flags for one")?;
    spec.set_recurrence(text)?;
    let mut tests = std::mem::take(&mut spec.tests);
    let solver = spec.require_recurrence()?;
    let mut examiner = solver.examiner();
    let mut room = MAX_WRITTEN_BYTES;
    for test in &mut tests {
        let is_answered = examiner.correction(test, files)?.is_none();
        require(is_answered, format!("test {} has an answer that its recurrence does not give", test.name))?;
        let TestData::Files { input, answer } = &test.data else { continue };
        let [Ok(input), Ok(answer)] = [input.bytes(files)?, answer.bytes(files)?].map(String::from_utf8) else {
            continue;
        };
        let gives_input = |draw: &&Draw| solver.draw(draw).is_ok_and(|calls| solver.join(&calls) == input);
        let size = input.len() + answer.len();
        if let Some(draw) = draw_of(&test.name).filter(|_| !test.sample).filter(gives_input) {
            test.data = TestData::Drawn(draw.clone());
        } else if size <= room.min(MAX_WRITTEN_TEST_BYTES) {
            room -= size;
            test.data = TestData::Files { input: Content::Text(input), answer: Content::Text(answer) };
        }
    }
    spec.tests = tests;
    Ok(())
}
