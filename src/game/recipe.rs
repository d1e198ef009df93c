//! Hidden tests for any game, as seeded recipes. A recipe is stored; its rows are a function of the [`Task`].

use serde::{Deserialize, Serialize};
use strum::{EnumIter, IntoEnumIterator};

use super::misconception::{rows_over, sample_of_probes, values_near_zero, witnesses};
use super::rng::Rng;
use super::{Ask, Bounds, Task, solver};

/// Part of the key under which generated tests are cached. Raise it with any change to what a recipe yields.
pub const EDITION: u32 = 1;

const MEDIUM_LENS: [usize; 10] = [13, 14, 17, 20, 25, 32, 41, 50, 63, 80];
const DRAWS_FOR_A_RESULT: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recipe {
    /// A row that catches each misconception, among a few hundred short ones. With thousands, a right program that
    /// clears a full-sized table for each case would run out of time.
    Short,
    /// Every shape at several lengths.
    Medium { seed: u64 },
    /// A longest row of each shape, as many as one input may hold. Even and odd lengths take turns.
    Long { seed: u64, shapes: Vec<Shape> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumIter)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Random,
    /// A few small values, which make for close games and ties.
    Close,
    /// High and low values in turn, which drive totals and margins as far as they go.
    Zigzag,
    /// Two long valleys with a pit between them. Random rows collapse at once under any method that merges
    /// neighbours; here each merge only enables the next, and a long valley is left at the end.
    Slopes,
    Flat,
}

impl Recipe {
    /// The hidden tests that every game gets, by name. They are few, because each costs the start of a process.
    pub fn standard() -> [(&'static str, Self); 4] {
        [
            ("short-rows", Self::Short),
            ("medium-rows", Self::Medium { seed: 1 }),
            ("long-rows-1", Self::Long { seed: 2, shapes: vec![Shape::Random, Shape::Close] }),
            ("long-rows-2", Self::Long { seed: 3, shapes: vec![Shape::Slopes, Shape::Zigzag] }),
        ]
    }

    /// The cases of one legal input.
    pub fn rows(&self, task: &Task) -> Vec<Vec<i64>> {
        let max_len = task.bounds.max_len;
        match self {
            Self::Short => {
                let tiniest = rows_over(values_near_zero(&task.bounds, 2), max_len.min(2));
                let catching = witnesses(task).into_iter().map(|(_, row)| row);
                task.one_input(tiniest.chain(catching).chain(sample_of_probes(&task.bounds)))
            }
            Self::Medium { seed } => {
                let mut rng = Rng::new(*seed);
                let cases = MEDIUM_LENS.into_iter().flat_map(|len| Shape::iter().map(move |shape| (shape, len)));
                task.one_input(cases.map(|(shape, len)| shape.telling_row(task, len.min(max_len), &mut rng)))
            }
            Self::Long { seed, shapes } => {
                let mut rng = Rng::new(*seed);
                let lens = (*seed as usize % 2..).map(|turn| (max_len - turn % 2).max(1));
                let cases = shapes.iter().zip(lens).take(task.workload.largest_cases.max(1).into());
                cases.map(|(shape, len)| shape.telling_row(task, len, &mut rng)).collect()
            }
        }
    }

    /// Like it, but with other random rows.
    pub fn reseeded(mut self) -> Self {
        if let Self::Medium { seed } | Self::Long { seed, .. } = &mut self {
            // The lowest bit chooses the lengths.
            *seed ^= 1 << 40;
        }
        self
    }

    /// For the instructor's list of tests.
    pub fn description(&self) -> &'static str {
        match self {
            Self::Short => "Rows of up to 12 tiny, extreme and random values, which catch every known misconception.",
            Self::Medium { .. } => "Rows of up to 80 values: random, close, zigzag, sloping and flat.",
            Self::Long { .. } => "The longest rows, as many as one input may hold.",
        }
    }
}

impl Shape {
    pub fn row(self, bounds: &Bounds, len: usize, rng: &mut Rng) -> Vec<i64> {
        let Bounds { min_value: min, max_value: max, .. } = *bounds;
        match self {
            Self::Random => rng.row(len, min, max),
            Self::Close => {
                let (low, high) = values_near_zero(bounds, 2).into_inner();
                rng.row(len, low, high)
            }
            Self::Zigzag => {
                let jitter = (max.abs_diff(min) / 16) as i64;
                let phase = rng.below(2);
                let value =
                    |i| if i % 2 == phase { max - rng.between(0, jitter) } else { min + rng.between(0, jitter) };
                (0..len).map(value).collect()
            }
            Self::Slopes => {
                let mut row = rng.row(len, min, max);
                for (i, slope) in row.chunks_mut(len.div_ceil(4)).enumerate() {
                    slope.sort_unstable();
                    if i % 2 == 0 {
                        slope.reverse();
                    }
                }
                row[len / 2] = min;
                row
            }
            Self::Flat => vec![rng.between(min, max); len],
        }
    }

    /// Where only the winner is asked, most rows are wins and a guess would pass. So rows of odd length are drawn
    /// again until they are not, if this shape allows it.
    fn telling_row(self, task: &Task, len: usize, rng: &mut Rng) -> Vec<i64> {
        let mut row = self.row(&task.bounds, len, rng);
        if task.ask != Ask::Margin {
            for _ in 0..DRAWS_FOR_A_RESULT {
                if (solver::margin(&task.rules, &row) > 0) == len.is_multiple_of(2) {
                    break;
                }
                row = self.row(&task.bounds, len, rng);
            }
        }
        row
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prop_assert, proptest};
    use sha2::{Digest, Sha256};

    use super::*;
    use crate::game::MAX_CASES;
    use crate::game::misconception::testing::{any_task, builtin_task, builtin_tasks, seeded};
    use crate::game::misconception::{catalogue, catchable};

    fn is_legal(task: &Task, rows: &[Vec<i64>]) -> bool {
        (1..=MAX_CASES).contains(&rows.len())
            && rows.iter().all(|row| task.bounds.check(row).is_ok())
            && rows.iter().map(|row| task.work_of(row.len())).sum::<u64>() <= task.max_work()
    }

    fn survivors(task: &Task, rows: &[Vec<i64>]) -> Vec<&'static str> {
        let right = |row: &[i64]| task.ask.outcome(solver::margin(&task.rules, row));
        let mut survivors = catalogue(&task.rules);
        survivors.retain(|it| rows.iter().all(|row| it.outcome(&task.rules, task.ask, row) == Some(right(row))));
        survivors.iter().map(|misconception| misconception.id).collect()
    }

    #[test]
    fn built_in_tests_are_legal_and_never_change() {
        let mut hash = Sha256::new();
        for (position, task) in builtin_tasks().into_iter().enumerate() {
            for (name, recipe) in Recipe::standard() {
                let rows = recipe.rows(&task);
                assert!(is_legal(&task, &rows), "{name} of {task:?}");
                // The first five pin the generators, so that a new problem needs no new hash.
                for row in rows.into_iter().filter(|_| position < 5) {
                    let digest = row.iter().fold(0i64, |digest, &value| digest.wrapping_mul(31).wrapping_add(value));
                    hash.update(digest.to_le_bytes());
                }
            }
        }
        assert_eq!((EDITION, &hex::encode(hash.finalize())[..16]), (1, "2ae0468709d00b37"));
    }

    #[test]
    fn only_misconceptions_that_cannot_fail_within_the_bounds_survive() {
        let harmless: [(_, &[_]); 5] = [
            ("coins-in-a-line-ii", &["short-row", "take-the-rest", "own-total", "unsigned-margin", "overflow"]),
            ("stone-game", &["own-total", "unsigned-margin", "overflow"]),
            ("coins-margin", &["tie-as-win"]),
            ("stone-game-margin", &["tie-as-win"]),
            ("stone-game-linear", &["tie-as-win"]),
        ];
        for (slug, expected) in harmless {
            let task = builtin_task(slug);
            assert_eq!(survivors(&task, &Recipe::Short.rows(&task)), expected, "{slug}");
        }
    }

    #[test]
    fn guessing_the_winner_of_long_rows_fails() {
        for task in ["coins-in-a-line-ii", "stone-game"].map(builtin_task) {
            let rows: Vec<_> = Recipe::standard()[2..].iter().flat_map(|(_, recipe)| recipe.rows(&task)).collect();
            let wins = rows.iter().filter(|row| solver::margin(&task.rules, row) > 0).count();
            assert!((1..rows.len()).contains(&wins), "{task:?}");
        }
    }

    #[test]
    fn merging_peaks_pass_by_pass_is_quadratic_on_slopes() {
        let mut row = Shape::Slopes.row(&builtin_task("stone-game-linear").bounds, 1_000, &mut Rng::new(3));
        let mut passes = 0;
        loop {
            let before = row.len();
            let mut i = 0;
            while let Some(&[left, peak, right]) = row.get(i..i + 3) {
                if peak >= left && peak >= right {
                    row.splice(i..i + 3, [left - peak + right]);
                } else {
                    i += 1;
                }
            }
            if row.len() == before {
                break;
            }
            passes += 1;
        }
        assert!(passes > 100 && row.len() > 400, "{passes} passes left {} values", row.len());
    }

    proptest! {
        #![proptest_config(seeded(12))]

        #[test]
        fn any_game_gets_legal_tests_that_fail_what_can_be_caught(task in any_task()) {
            for (_, recipe) in Recipe::standard() {
                prop_assert!(is_legal(&task, &recipe.rows(&task)));
            }
            let survivors = survivors(&task, &Recipe::Short.rows(&task));
            prop_assert!(catchable(&task).iter().all(|misconception| !survivors.contains(&misconception.id)));
        }
    }
}
