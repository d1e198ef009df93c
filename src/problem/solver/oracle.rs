//! A recurrence as an oracle: the constraints validate, it answers, and its mistakes and mutants are the wrong solutions.

use super::{Draw, Solver, Values};
use crate::problem::oracle::{
    FormatError, Input, Oracle, Rounds, Ruling, Scaling, WrongSolution, outside_constraints, program_input,
};
use crate::problem::shape::{Reduction, Shape};
use crate::problem::signature::constraints::Bound;
use crate::problem::signature::{Type, Value};
use crate::problem::tokens::TokenChecker;
use crate::problem::{Content, Test, TestData};
use crate::recurrence::{Cause, Limits};

/// Raised whenever a draw would give other inputs, so that none that was saved is used.
const EDITION: u32 = 2;
const IN_A_SUITE: Limits = Limits { steps: 300_000, ..Limits::SMALL };
const MAX_BATCH_LEN: usize = 250;
const MAX_BATCH_SIZE: usize = 6_000;
/// Larger inputs take long to solve, so only their boldest reductions are tried.
const LARGEST_SMALL: usize = 100;

impl Solver {
    /// The error's words follow "This is outside the problem's constraints:".
    fn check(&self, input: &Input) -> Result<(), String> {
        self.constraints.check(&self.signature, &self.values_of(input)?).map_err(|cause| format!("it {cause}"))
    }

    fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| Shape::of_function(&self.signature, Vec::new(), true))
    }

    fn drawn(&self, draw: &Draw) -> Vec<Input> {
        self.draw(draw).unwrap_or_default()
    }

    /// A function of one number has so few that all of them are tried.
    fn find_small_inputs(&self) -> Vec<Vec<Input>> {
        let rounds = if matches!(&self.signature.parameters[..], [only] if matches!(only.kind, Type::Int | Type::Long))
        {
            // A low bound suggests that a slow program would not get far.
            let is_low = self.domains[0].values.most.iter().any(|bound| matches!(bound, Bound::Int(..150)));
            let numbers = |range: std::ops::Range<i64>| range.map(|it| self.input_of(vec![Value::Int(it)])).collect();
            let first = if is_low { 21 } else { 151 };
            vec![numbers(0..first), numbers(first..151)]
        } else {
            let small = |size, cases| self.drawn(&Draw::of(size, cases, Values::Small, !(size as u64)));
            let wider = self.drawn(&Draw::of(6, 110, Values::Mixed, 1));
            vec![
                [small(1, 15), small(2, 35), small(3, 70), small(4, 70), small(5, 60)].concat(),
                [small(7, 70), small(9, 70), wider].concat(),
            ]
        };
        let is_usable =
            |input: &Input| self.check(input).is_ok() && self.output_of(&self.recurrence, input, Limits::SMALL).is_ok();
        let tidied = |mut round: Vec<Input>| {
            round.sort();
            round.dedup();
            round.retain(is_usable);
            round
        };
        rounds.into_iter().map(tidied).collect()
    }

    /// [`Oracle::small_inputs`], without a copy.
    pub fn small_rounds(&self) -> &[Vec<Input>] {
        self.small_inputs.get_or_init(|| self.find_small_inputs())
    }
}

/// Every reduction lowers it, so shrinking ends.
fn weight(input: &Input) -> (usize, usize, u128, String) {
    let text = input.text();
    let numbers = text.split_ascii_whitespace().filter_map(|token| token.parse::<i64>().ok());
    (input.size(), text.len(), numbers.map(|number| u128::from(number.unsigned_abs())).sum(), text.to_string())
}

impl Oracle for Solver {
    fn read_input(&self, typed: &str) -> Result<Input, String> {
        let text = program_input(typed);
        let text = self.signature.input_from_notation(&text)?.unwrap_or(text);
        if !text.trim_start().starts_with(|first: char| first.is_ascii_digit()) {
            let named = self.signature.parameters.iter().map(|parameter| format!("{} = …", parameter.name));
            return Err(format!(
                "Write the arguments as “{}”, with text in quotation marks.",
                Vec::from_iter(named).join(", ")
            ));
        }
        let input = self.input_of(self.values_of(&Input::Text(text))?);
        self.check(&input).map_err(|cause| outside_constraints(&format!("{cause}.")))?;
        Ok(input)
    }

    fn read_output(&self, typed: &str) -> Result<Vec<u8>, String> {
        let plain: String = typed.chars().map(crate::text::plain_char).collect();
        let wanted = if self.signature.returns == Type::Bool { "true or false" } else { "one whole number" };
        let text = self.signature.output_from_notation(&plain)?.unwrap_or(plain);
        match self.signature.read_results(&text) {
            Some(results) if results.len() == 1 => Ok(self.signature.write_results(&results).into()),
            _ => Err(format!("The result is {wanted}.")),
        }
    }

    fn validate(&self, input: &Input) -> Ruling<()> {
        Ok(self.check(input))
    }

    fn answer(&self, input: &Input) -> Ruling<Vec<u8>> {
        let answer = self.output_of(&self.recurrence, input, Limits::JUDGING).and_then(|answer| {
            let too_large = || format!("The answer, {}, does not fit the function's int.", answer.trim());
            self.signature.read_results(&answer).ok_or_else(too_large).map(|_| answer.into())
        });
        Ok(answer)
    }

    fn accepts(&self, _: &Input, answer: &[u8], output: &[u8]) -> anyhow::Result<bool> {
        Ok(TokenChecker::default().accepts(answer, output))
    }

    fn format_error(&self, answer: &[u8], output: &[u8]) -> Option<FormatError> {
        FormatError::of(&String::from_utf8_lossy(answer), &String::from_utf8_lossy(output))
    }

    fn is_guessable(&self, output: &[u8]) -> bool {
        matches!(output.trim_ascii(), b"true" | b"false" | b"-1" | b"0" | b"1")
    }

    fn wrong_solutions(&self) -> anyhow::Result<Vec<WrongSolution<'_>>> {
        Ok(self.known_wrong())
    }

    fn max_catching_size(&self) -> usize {
        LARGEST_SMALL
    }

    fn is_costly(&self, input: &Input) -> bool {
        let solved = self.arguments_of(input).map(|arguments| self.recurrence.solve(&arguments, IN_A_SUITE));
        matches!(solved, Ok(Err(fault)) if fault.cause == Cause::Limit)
    }

    fn cases(&self, test: &Test) -> anyhow::Result<Vec<Input>> {
        match &test.data {
            TestData::Drawn(draw) => self.draw(draw),
            TestData::Files { input: Content::Text(text), .. } if test.sample => self.calls_in(text),
            _ => Ok(Vec::new()),
        }
        .map_err(anyhow::Error::msg)
    }

    fn cache_key(&self, test: &Test) -> Option<Vec<u8>> {
        let TestData::Drawn(draw) = &test.data else { return None };
        serde_json::to_vec(&(EDITION, &self.signature, &self.source, draw)).ok()
    }

    fn small_inputs(&self) -> anyhow::Result<Vec<Vec<Input>>> {
        Ok(self.small_rounds().to_vec())
    }

    /// Drawn as the hidden tests are, from other seeds.
    fn more_inputs(&self, failed: Option<&Test>) -> Rounds<'_> {
        let like_failed = match failed.map(|test| &test.data) {
            Some(TestData::Drawn(draw)) => Some(Draw { seed: !draw.seed, ..draw.clone() }),
            _ => None,
        };
        let usual =
            [(6, 200), (12, 100), (30, 20)].map(|(size, cases)| Draw::of(size, cases, Values::Mixed, 1 << size));
        let narrowed = like_failed
            .iter()
            .flat_map(|draw| [8, 20].map(|size| Draw { size: Some(size), cases: 50, ..draw.clone() }));
        let draws: Vec<_> = usual.into_iter().chain(narrowed).chain(like_failed.clone()).collect();
        Box::new(draws.into_iter().map(|draw| self.drawn(&draw)))
    }

    /// Each is one step, since a batch tries them side by side. The smallest come first.
    fn reductions(&self, input: &Input) -> Option<Vec<Reduction<'_, Input>>> {
        let shape = self.shape();
        let most = if input.size() > LARGEST_SMALL { 12 } else { MAX_BATCH_LEN };
        let steps = |reduction: &Reduction<String>| {
            let halved = std::iter::successors(Some(reduction.most), |steps| (*steps > 1).then_some(steps / 2));
            halved.filter_map(|steps| (reduction.apply)(steps)).collect::<Vec<_>>()
        };
        let limit = weight(input);
        let reductions = shape.reductions(&input.text());
        let smaller = reductions.iter().flat_map(steps).map(Input::Text);
        let mut all: Vec<_> = smaller.filter(|it| weight(it) < limit && self.check(it).is_ok()).take(most).collect();
        all.sort_by_cached_key(weight);
        all.dedup();
        Some(all.into_iter().map(|input| Reduction::new(1, move |_| Some(input.clone()))).collect())
    }

    fn batch_len(&self, sizes: &[usize]) -> usize {
        let mut total = 0;
        let fits = |size: &&usize| {
            total += if **size > LARGEST_SMALL { MAX_BATCH_SIZE } else { **size };
            total <= MAX_BATCH_SIZE
        };
        sizes.iter().take(MAX_BATCH_LEN).take_while(fits).count().max(sizes.len().min(1))
    }

    fn join(&self, batch: &[Input]) -> String {
        let call = |input: &Input| input.text().split_once('\n').map(|(_, call)| call.to_owned());
        format!("{}\n{}", batch.len(), batch.iter().filter_map(call).collect::<String>())
    }

    fn split<'a>(&self, output: &'a [u8]) -> Vec<&'a [u8]> {
        output.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).collect()
    }

    fn scaling(&self, _: &Test) -> Option<Scaling<'_>> {
        let shape = self.shape();
        let input = move |size| {
            (0..2).filter_map(|attempt| shape.of_size(size, attempt)).map(Input::Text).find(|it| self.check(it).is_ok())
        };
        Some(Scaling { max_size: shape.max_size()?, degree: None, input: Box::new(input) })
    }
}
