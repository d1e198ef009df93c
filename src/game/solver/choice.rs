//! The reference solvers by name: which games each one solves, and on how long a row.

use super::{Solution, by_gap, by_table, by_totals, exhaustive, linear, one_row};
use crate::game::reader::MAX_VALUES;
use crate::game::{Ends, Move, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Solver {
    Exhaustive,
    Gap,
    Totals,
    Table,
    OneRow,
    Linear,
}

impl Solver {
    pub fn suitable(rules: &Rules) -> impl Iterator<Item = Self> {
        <Self as clap::ValueEnum>::value_variants().iter().copied().filter(|solver| solver.suits(rules))
    }

    pub fn fastest(rules: &Rules) -> Self {
        [Self::Gap, Self::Linear].into_iter().find(|solver| solver.suits(rules)).unwrap_or(Self::OneRow)
    }

    pub fn suits(self, rules: &Rules) -> bool {
        match self {
            Self::Exhaustive | Self::Table | Self::OneRow => true,
            Self::Gap | Self::Totals => rules.ends() == Ends::Left,
            Self::Linear => rules.ends() == Ends::Both && rules.counts() == [1],
        }
    }

    /// The longest row that it solves in seconds and in ordinary memory.
    pub fn max_len(self) -> usize {
        match self {
            Self::Exhaustive => 20,
            Self::Table => 10_000,
            Self::OneRow => 50_000,
            Self::Gap | Self::Totals | Self::Linear => MAX_VALUES,
        }
    }

    /// Panics unless this solver [suits](Self::suits) the game.
    pub fn solve(self, rules: &Rules, row: &[i64]) -> Solution {
        assert!(self.suits(rules), "the {self} solver cannot play {rules:?}");
        Solution::new(row, &self.move_values(rules, row))
    }

    pub(super) fn move_values(self, rules: &Rules, row: &[i64]) -> Vec<(Move, i128)> {
        match self {
            Self::Exhaustive => exhaustive::move_values(rules, row),
            Self::Gap => by_gap::move_values(rules, row),
            Self::Totals => by_totals::move_values(rules, row),
            Self::Table => by_table::move_values(rules, row),
            Self::OneRow => one_row::move_values(rules, row),
            Self::Linear => linear::move_values(rules, row),
        }
    }
}
