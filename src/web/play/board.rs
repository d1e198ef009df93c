//! The table as it stands: the row, and a button for each legal move.

use std::ops::Range;

use super::words;
use crate::game::{End, Ends, Move};
use crate::play::Game;

pub struct Board {
    pub slots: Vec<Slot>,
    /// Moves whose farthest coin already stands for another move, as happens where the two ends meet.
    pub other_moves: Vec<MoveButton>,
    pub hint: Option<String>,
}

/// A position in the row. It stays when its coin goes, so that nothing shifts under the pointer.
pub struct Slot {
    pub value: i64,
    pub gone: bool,
    pub button: Option<MoveButton>,
}

pub struct MoveButton {
    pub step: Move,
    pub taking: String,
    pub taken: Range<usize>,
    pub key: Option<usize>,
    pub hinted: bool,
}

impl Board {
    pub fn of(game: &Game) -> Self {
        let span = game.span();
        let on_table = &game.row[span.clone()];
        let hint = game.hint();
        let slot = |(i, &value)| Slot { value, gone: !span.contains(&i), button: None };
        let mut slots: Vec<_> = game.row.iter().enumerate().map(slot).collect();
        let mut other_moves = Vec::new();
        let mut moves = game.legal_moves();
        moves.sort_by_key(|step| step.count);
        for step in moves {
            let taken = step.split(span.clone()).0;
            let farthest = if step.end == End::Left { taken.end - 1 } else { taken.start };
            let taking = words::taking(&step, on_table);
            let hinted = hint.as_ref().is_some_and(|best| best.contains(&step));
            let button = MoveButton { step, taking, taken, key: key(game.rules.ends(), step), hinted };
            match &mut slots[farthest].button {
                Some(_) => other_moves.push(button),
                free => *free = Some(button),
            }
        }
        Self { slots, other_moves, hint: hint.map(|best| words::any_of(&best, on_table)) }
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
