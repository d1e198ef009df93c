//! A row game as an oracle: its bounds validate, its solver answers, and its misconceptions are the wrong solutions.

use super::{FormatError, Input, Mistake, Oracle, Reply, Rounds, Ruling, Scaling, Solve, WrongSolution};
use crate::game::misconception::{self, MAX_CATCHING_LEN, Misconception};
use crate::game::recipe::{EDITION, Recipe, Shape};
use crate::game::rng::Rng;
use crate::game::{Cost, Outcome, Task, reader, small_rows, solver};
use crate::problem::shape::Reduction;
use crate::problem::tokens::TokenChecker;
use crate::problem::{Test, TestData, format};

impl Oracle for Task {
    fn read_input(&self, typed: &str) -> Result<Input, String> {
        let row = reader::read_row(typed).map_err(|error| error.to_string())?;
        self.bounds.check(&row).map_err(|violation| super::outside_constraints(&format!("{violation}.")))?;
        Ok(Input::Row(row))
    }

    fn read_output(&self, typed: &str) -> Result<Vec<u8>, String> {
        reader::read_outcome(self.ask, typed).map(printed).map_err(|error| error.to_string())
    }

    fn validate(&self, input: &Input) -> Ruling<()> {
        Ok(self.bounds.check(row(input)).map_err(|violation| violation.to_string()))
    }

    fn answer(&self, input: &Input) -> Ruling<Vec<u8>> {
        Ok(Ok(printed(self.ask.outcome(solver::margin(&self.rules, row(input))))))
    }

    fn accepts(&self, _: &Input, answer: &[u8], output: &[u8]) -> anyhow::Result<bool> {
        Ok(TokenChecker::default().accepts(answer, output))
    }

    fn format_error(&self, answer: &[u8], output: &[u8]) -> Option<FormatError> {
        FormatError::of(&String::from_utf8_lossy(answer), &String::from_utf8_lossy(output))
    }

    /// A winner, or a margin of zero.
    fn is_guessable(&self, output: &[u8]) -> bool {
        !matches!(output.first(), Some(b'-' | b'1'..=b'9'))
    }

    fn wrong_solutions(&self) -> anyhow::Result<Vec<WrongSolution<'_>>> {
        let catchable = misconception::catchable(self);
        let solutions = misconception::catalogue(&self.rules).into_iter().map(|entry| WrongSolution {
            name: entry.name.to_owned(),
            mistake: Some(entry.into()),
            hint: Some(entry.hint.to_owned()),
            is_catchable: catchable.contains(&entry),
            proof: entry.proof,
            run: solve(move |row| entry.outcome(&self.rules, self.ask, row)),
        });
        Ok(solutions.collect())
    }

    fn variants(&self, mistake: &Mistake) -> Vec<Solve<'_>> {
        misconception::find(&mistake.id).into_iter().flat_map(|entry| entry.variants(self)).map(solve).collect()
    }

    fn inputs_beyond(&self) -> Vec<Input> {
        let mut rows = small_rows::beyond(&self.bounds);
        rows.truncate(self.batch_len(&rows.iter().map(Vec::len).collect::<Vec<_>>()));
        inputs(rows)
    }

    fn max_catching_size(&self) -> usize {
        MAX_CATCHING_LEN
    }

    /// Overflow: only rows whose sums can pass 32 bits fail, and the failing row passes once scaled to half that size.
    fn suspect(&self, failing: &Input, others: &[&Input]) -> Option<(Mistake, Input)> {
        const MAX_32_BIT: u128 = i32::MAX as u128;
        let fits = |input: &Input| small_rows::weight(row(input)) <= MAX_32_BIT;
        if fits(failing) || others.iter().any(|other| fits(other)) {
            return None;
        }
        let divisor = small_rows::weight(row(failing)).div_ceil(MAX_32_BIT / 2) as i64;
        let scale = |value: &i64| (value / divisor).clamp(self.bounds.min_value, self.bounds.max_value);
        let scaled = Some(Input::Row(row(failing).iter().map(scale).collect())).filter(fits)?;
        Some((misconception::find("overflow")?.into(), scaled))
    }

    fn cases(&self, test: &Test) -> anyhow::Result<Vec<Input>> {
        Ok(inputs(match &test.data {
            TestData::Generated(recipe) => recipe.rows(self),
            _ => test.rows().to_vec(),
        }))
    }

    fn cache_key(&self, test: &Test) -> Option<Vec<u8>> {
        let TestData::Generated(recipe) = &test.data else { return None };
        serde_json::to_vec(&(EDITION, self, recipe)).ok()
    }

    fn small_inputs(&self) -> anyhow::Result<Vec<Vec<Input>>> {
        Ok(small_rows::rounds(&self.bounds).map(inputs).into())
    }

    /// Rows made as the hidden ones are, from other seeds.
    fn more_inputs(&self, failed: Option<&Test>) -> Rounds<'_> {
        let mut recipes: Vec<_> = Recipe::standard().into_iter().map(|(_, recipe)| recipe).collect();
        if let Some(TestData::Generated(recipe)) = failed.map(|test| &test.data) {
            recipes.retain(|other| other != recipe);
            recipes.insert(0, recipe.clone());
        }
        Box::new(recipes.into_iter().map(|recipe| inputs(recipe.reseeded().rows(self))))
    }

    /// In order, and none if the small inputs hold them all.
    fn reductions(&self, input: &Input) -> Option<Vec<Reduction<'_, Input>>> {
        let below = inputs(small_rows::below(&self.bounds, row(input)));
        Some(below.into_iter().map(|input| Reduction::new(1, move |_| Some(input.clone()))).collect())
    }

    fn read_text(&self, text: &str) -> Input {
        Input::Row(text.split_ascii_whitespace().skip(2).filter_map(|token| token.parse().ok()).collect())
    }

    fn truncated(&self, input: &Input, size: usize) -> Option<Input> {
        row(input).get(..size).filter(|start| !start.is_empty()).map(|start| Input::Row(start.to_vec()))
    }

    fn batch_len(&self, sizes: &[usize]) -> usize {
        sizes.iter().copied().take_while(self.fits_in_one_input()).count()
    }

    fn join(&self, batch: &[Input]) -> String {
        format::input_text(&batch.iter().map(row).collect::<Vec<_>>())
    }

    fn split<'a>(&self, output: &'a [u8]) -> Vec<&'a [u8]> {
        output.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).collect()
    }

    fn working(&self, input: &Input) -> Option<String> {
        let row = input.row().filter(|row| row.len() <= solver::LONGEST_TOLD)?;
        let solution = solver::solve(&self.rules, row);
        let mut text = format!("Best play ends {} to {}:", solution.first_total, solution.second_total);
        for turn in solver::best_play(&self.rules, row) {
            let player = if turn.first_player { "First" } else { "Second" };
            text += &format!("\n  {player} takes {:?} from the {}", &row[turn.taken], turn.step.end);
        }
        Some(text)
    }

    fn scaling(&self, failed: &Test) -> Option<Scaling<'_>> {
        let shape = match &failed.data {
            TestData::Generated(Recipe::Long { shapes, .. }) => shapes.first().copied().unwrap_or(Shape::Random),
            _ => Shape::Random,
        };
        let degree = match self.workload.cost {
            Cost::Linear => 1,
            Cost::Quadratic => 2,
        };
        let input = Box::new(move |len| Some(Input::Row(shape.row(&self.bounds, len, &mut Rng::new(len as u64)))));
        Some(Scaling { max_size: self.bounds.max_len, degree: Some(degree), input })
    }
}

impl From<&Misconception> for Mistake {
    fn from(entry: &Misconception) -> Self {
        Self { id: entry.id.to_owned(), name: entry.name.to_owned(), explanation: entry.explanation.to_owned() }
    }
}

/// Another oracle's input counts as the empty row, which is illegal.
fn row(input: &Input) -> &[i64] {
    input.row().unwrap_or_default()
}

fn inputs(rows: Vec<Vec<i64>>) -> Vec<Input> {
    rows.into_iter().map(Input::Row).collect()
}

fn solve<'a>(outcome: impl Fn(&[i64]) -> Option<Outcome> + 'a) -> Solve<'a> {
    Box::new(move |input| Ok(outcome(row(input)).map(printed).map_or(Reply::Unknown, Reply::Printed)))
}

fn printed(outcome: Outcome) -> Vec<u8> {
    format!("{outcome}\n").into()
}

#[cfg(test)]
mod tests {
    use crate::problem::builtin;

    #[test]
    fn a_typed_row_becomes_one_case_unless_it_breaks_the_constraints() {
        let spec = &builtin::find("stone-game").unwrap().spec;
        assert_eq!(spec.read_case("piles = [1, 2, 4]\r\n").unwrap().text(), "1\n3\n1 2 4\n");
        for (typed, cause) in [("1 0", "value 2 is 0"), ("1.5", "1.5"), ("[]", "empty")] {
            assert!(spec.read_case(typed).unwrap_err().to_string().contains(cause), "{typed}");
        }
    }
}
