//! The opponent in a game against the site.

use super::misconception::{self, Misconception};
use super::{Move, Rules, solver};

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::rng::Rng;
    use crate::game::solver::{Solver, review};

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
            let against = turns.iter().filter(|turn| turn.first_player != engine_first);
            assert!(engine_margin >= due, "{rules:?} {row:?} {moves:?}");
            assert_eq!(against.map(|turn| turn.cost).sum::<i128>(), engine_margin - due);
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
