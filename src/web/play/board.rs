//! The table as it stands: the row, the two piles, and a button for each legal move.

use std::ops::Range;

use super::words;
use crate::game::{End, Ends, Move};
use crate::play::Game;

pub struct Board {
    pub slots: Vec<Slot>,
    /// Moves whose farthest coin already stands for another move, as happens where the two ends meet.
    pub other_moves: Vec<MoveButton>,
    pub learner: Pile,
    pub engine: Pile,
    /// The last move of each player, as sentences.
    pub latest: Vec<String>,
    pub hint: Option<String>,
}

/// A position in the row. It stays when its coin goes, so that nothing shifts under the pointer.
pub struct Slot {
    pub value: i64,
    pub gone: bool,
    pub button: Option<MoveButton>,
}

pub struct MoveButton {
    pub action: String,
    pub taking: String,
    pub taken: Range<usize>,
    pub key: Option<usize>,
    pub hinted: bool,
}

#[derive(Default)]
pub struct Pile {
    /// Each coin's position in the row, and its value.
    pub coins: Vec<(usize, i64)>,
    pub total: i128,
}

impl Board {
    pub fn of(game: &Game) -> Self {
        let span = game.span();
        let hint = game.hint();
        let slot = |(i, &value)| Slot { value, gone: !span.contains(&i), button: None };
        let mut board = Self {
            slots: game.row.iter().enumerate().map(slot).collect(),
            other_moves: Vec::new(),
            learner: Pile::default(),
            engine: Pile::default(),
            latest: Vec::new(),
            hint: hint.as_ref().map(|best| words::any_of(best, &game.row[span.clone()])),
        };
        board.fill_piles(game);
        board.offer_moves(game, &hint.unwrap_or_default());
        board
    }

    fn fill_piles(&mut self, game: &Game) {
        let mut span = 0..game.row.len();
        for (i, reviewed) in game.turns().iter().enumerate() {
            let turn = &reviewed.turn;
            let (who, pile) =
                if game.is_learners(reviewed) { ("You", &mut self.learner) } else { ("The engine", &mut self.engine) };
            pile.coins.extend(turn.taken.clone().map(|position| (position, game.row[position])));
            pile.total += turn.gain;
            if i + 2 >= game.moves.len() {
                self.latest.push(format!("{who} took {}.", words::taking(turn.step, &game.row[span.clone()])));
            }
            span = turn.step.split(span).1;
        }
    }

    fn offer_moves(&mut self, game: &Game, hinted: &[Move]) {
        let mut moves = game.legal_moves();
        moves.sort_by_key(|step| step.count);
        for step in moves {
            let taken = step.split(game.span()).0;
            let (end, farthest) = match step.end {
                End::Left => ("left", taken.end - 1),
                End::Right => ("right", taken.start),
            };
            let button = MoveButton {
                action: format!("{end}-{}", step.count),
                taking: words::taking(step, &game.row[game.span()]),
                taken,
                key: key(game.rules.ends(), step),
                hinted: hinted.contains(&step),
            };
            match &mut self.slots[farthest].button {
                Some(_) => self.other_moves.push(button),
                free => *free = Some(button),
            }
        }
    }
}

/// The keyboard's row of digits mirrors the row of coins: 1, 2, 3 from the left, and 0, 9, 8 from the right.
fn key(ends: Ends, step: Move) -> Option<usize> {
    match step.end {
        _ if ends == Ends::Both && step.count > 5 => None,
        End::Left => Some(step.count),
        End::Right => Some((11 - step.count) % 10),
    }
}
