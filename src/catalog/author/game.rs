//! A whole problem from the rules of a row game.

use askama::Template;
use serde::Deserialize;

use super::Allowed;
use crate::error::{Error, Result};
use crate::game::misconception::{MAX_CATCHING_LEN, values_near_zero};
use crate::game::rng::Rng;
use crate::game::{Ask, Bounds, Cost, Ends, MAX_TAKE, Rules, Task, Workload, solver};
use crate::problem::signature::{Parameter, Signature, Type};
use crate::problem::{Description, Spec, Test, TestData};

/// A function takes 32-bit values.
const MAX_MAGNITUDE: i64 = 1_000_000_000;
const DRAWS_FOR_SAMPLES: usize = 200;

/// Where a move takes from, and what the problem asks.
#[derive(Clone, Copy, Deserialize)]
#[serde(default)]
pub struct GameKind {
    pub ends: Ends,
    pub ask: Ask,
}

impl Default for GameKind {
    fn default() -> Self {
        Self { ends: Ends::Left, ask: Ask::Margin }
    }
}

impl GameKind {
    /// Each count, the longest row, the least value and the greatest.
    pub fn allowed(self) -> [Allowed<i64>; 4] {
        let (what, longest) = match self.ends {
            Ends::Left => ("The longest row", 1_000_000),
            Ends::Both => ("With both ends in play, the longest row", 5_000),
        };
        [
            Allowed::whole("Each count", 1, MAX_TAKE as i64),
            Allowed::whole(what, MAX_CATCHING_LEN as i64, longest),
            Allowed::whole("The least value", -MAX_MAGNITUDE, MAX_MAGNITUDE),
            Allowed::whole("The greatest value", -MAX_MAGNITUDE, MAX_MAGNITUDE),
        ]
    }
}

pub struct GameDraft {
    pub kind: GameKind,
    /// How many values a move may take.
    pub counts: Vec<i64>,
    pub max_len: i64,
    pub min_value: i64,
    pub max_value: i64,
}

impl GameDraft {
    pub fn build(&self, title: &str) -> Result<(Description, Spec)> {
        let task = self.task()?;
        let (name, returns) = match task.ask {
            Ask::FirstWins => ("firstWins", Type::Bool),
            Ask::Winner => ("winner", Type::String),
            Ask::Margin => ("margin", Type::Long),
        };
        let parameters = vec![Parameter { name: "values".into(), kind: Type::IntArray }];
        let statement = Statement { task: &task }.render()?;
        let description = Description::new(title, &statement, &Editorial { rules: &task.rules }.render()?);
        let spec = Spec {
            signature: Some(Signature::new(name, parameters, returns)),
            tests: samples(&task).into_iter().chain(Test::generated()).collect(),
            definition: task.into(),
            ..Spec::default()
        };
        Ok((description, spec))
    }

    fn task(&self) -> Result<Task> {
        let GameKind { ends, ask } = self.kind;
        let [count, length, least, greatest] = self.kind.allowed();
        let counts = self.counts.iter().map(|&each| Ok(count.check(each)? as usize));
        let rules = Rules::new(ends, counts.collect::<Result<_>>()?).map_err(Error::invalid)?;
        let cost = if ends == Ends::Left { Cost::Linear } else { Cost::Quadratic };
        let bounds = Bounds {
            max_len: length.check(self.max_len)? as usize,
            min_value: least.check(self.min_value)?,
            max_value: greatest.check(self.max_value)?,
        };
        if bounds.min_value >= bounds.max_value {
            return Err(Error::invalid("The least value must be below the greatest."));
        }
        Ok(Task { rules, ask, bounds, workload: Workload { cost, ..Workload::default() } })
    }
}

#[derive(Template)]
#[template(path = "teach/game_statement.md", escape = "none")]
struct Statement<'a> {
    task: &'a Task,
}

#[derive(Template)]
#[template(path = "teach/game_editorial.md", escape = "none")]
struct Editorial<'a> {
    rules: &'a Rules,
}

/// Short rows of small values: a win, a loss and a tie, where the game has them.
fn samples(task: &Task) -> Vec<Test> {
    let (low, high) = values_near_zero(&task.bounds, 9).into_inner();
    let mut rng = Rng::new(1);
    let rows: Vec<_> = (0..DRAWS_FOR_SAMPLES).map(|draw| rng.row(4 + draw % 7, low, high)).collect();
    let sample = |(name, sign): (&str, i128)| {
        let row =
            rows.iter().filter(|row| solver::margin(&task.rules, row).signum() == sign).min_by_key(|row| row.len())?;
        let best = solver::solve(&task.rules, row);
        let explanation = format!("With best play the totals are {} and {}.", best.first_total, best.second_total);
        Some(Test { sample: true, explanation, ..Test::hidden(name, TestData::Rows(vec![row.clone()])) })
    };
    [("sample-win", 1), ("sample-loss", -1), ("sample-tie", 0)].into_iter().filter_map(sample).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::misconception::testing::seeded;
    use crate::problem::markdown;

    proptest! {
        #![proptest_config(seeded(16))]
        #[test]
        fn every_game_gets_legal_samples_and_maths_that_converts(
            both: bool, count in 1..=MAX_TAKE, least in -20..20i64, spread in 1..30i64,
        ) {
            let draft = GameDraft {
                kind: GameKind { ends: if both { Ends::Both } else { Ends::Left }, ask: Ask::Winner },
                counts: vec![1, count as i64],
                max_len: 12,
                min_value: least,
                max_value: least + spread,
            };
            let (description, spec) = draft.build("Game").unwrap();
            let bounds = spec.row_game().unwrap().bounds;
            prop_assert!(spec.samples().count() > 0);
            prop_assert!(spec.samples().all(|test| bounds.check(&test.rows()[0]).is_ok()));
            prop_assert_eq!(markdown::render(&description.editorial).contains("<code"), false);
        }
    }
}
