//! The opponent in a game against the site, and the review of a game afterwards.

use super::misconception::{self, Misconception};
use super::solver::{self, Turn};
use super::{Move, Rules, sum};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Perfect,
    /// Chooses its moves as someone with this misconception would.
    Mistaken(&'static Misconception),
}

impl Engine {
    /// The perfect one first.
    pub fn all(rules: &Rules) -> Vec<Self> {
        let strategies =
            misconception::catalogue(rules).into_iter().filter(|mistake| mistake.choose(rules, &[0]).is_some());
        [Self::Perfect].into_iter().chain(strategies.map(Self::Mistaken)).collect()
    }

    pub fn find(rules: &Rules, id: &str) -> Option<Self> {
        Self::all(rules).into_iter().find(|engine| engine.id() == id)
    }

    pub fn id(self) -> &'static str {
        match self {
            Self::Perfect => "perfect",
            Self::Mistaken(mistake) => mistake.id,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Perfect => "Perfect",
            Self::Mistaken(mistake) => mistake.name,
        }
    }

    /// None once the row is empty.
    pub fn choose(self, rules: &Rules, row: &[i64]) -> Option<Move> {
        match self {
            Self::Perfect => solver::solve(rules, row).best_moves.first().copied(),
            Self::Mistaken(mistake) => mistake.choose(rules, row),
        }
    }
}

/// A move that was made, beside the best that could have been.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReviewedTurn {
    pub turn: Turn,
    /// How much margin the mover gave away. Zero for a best move.
    pub cost: i128,
    pub best_moves: Vec<Move>,
    /// The first player's final margin if both play their best from here on.
    pub final_margin: i128,
}

/// Reviews a game, finished or not, up to its first illegal move.
pub fn review(rules: &Rules, row: &[i64], moves: &[Move]) -> Vec<ReviewedTurn> {
    let mut span = 0..row.len();
    let mut final_margin = solver::margin(rules, row);
    let reviewed = moves.iter().enumerate().map_while(|(number, &step)| {
        let values = solver::move_values(rules, &row[span.clone()]);
        let best = values.iter().map(|(_, value)| *value).max()?;
        let cost = best - values.iter().find(|(legal, _)| *legal == step)?.1;
        let best_moves = values.iter().filter(|(_, value)| *value == best).map(|(step, _)| *step).collect();
        let (taken, rest) = step.split(span.clone());
        let first_player = number.is_multiple_of(2);
        let gain = sum(&row[taken.clone()]);
        final_margin += if first_player { -cost } else { cost };
        span = rest;
        Some(ReviewedTurn { turn: Turn { first_player, step, taken, gain }, cost, best_moves, final_margin })
    });
    reviewed.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::rng::Rng;
    use crate::game::solver::Solver;

    #[test]
    fn the_perfect_engine_keeps_its_margin_and_gains_exactly_what_the_moves_against_it_cost() {
        let mut rng = Rng::new(11);
        for _ in 0..1000 {
            let (rules, row) = rng.game();
            let engine_first = rng.flip();
            let mut span = 0..row.len();
            let mut moves = Vec::new();
            let mut engine_margin = 0;
            while !span.is_empty() {
                let engine_moves = moves.len().is_multiple_of(2) == engine_first;
                let legal: Vec<Move> = rules.moves(span.len()).collect();
                let perfect = Engine::Perfect.choose(&rules, &row[span.clone()]).unwrap();
                let step = if engine_moves { perfect } else { legal[rng.below(legal.len())] };
                let (taken, rest) = step.split(span);
                engine_margin += i128::from(row[taken].iter().sum::<i64>()) * if engine_moves { 1 } else { -1 };
                span = rest;
                moves.push(step);
            }
            let sign = if engine_first { 1 } else { -1 };
            let due = sign * Solver::Exhaustive.solve(&rules, &row).margin;
            let turns = review(&rules, &row, &moves);
            let against = turns.iter().filter(|reviewed| reviewed.turn.first_player != engine_first);
            assert!(engine_margin >= due, "{rules:?} {row:?} {moves:?}");
            assert_eq!(against.map(|reviewed| reviewed.cost).sum::<i128>(), engine_margin - due);
            assert_eq!(turns.last().unwrap().final_margin, sign * engine_margin);
        }
    }

    #[test]
    fn the_greedy_engine_takes_the_bait() {
        let rules = Rules::stones();
        let row = [3, 9, 1, 2];
        let step = Engine::find(&rules, "greedy").unwrap().choose(&rules, &row).unwrap();
        assert_eq!(review(&rules, &row, &[step])[0].cost, 12);
        assert_eq!(Engine::find(&rules, "always-true"), None);
    }
}
