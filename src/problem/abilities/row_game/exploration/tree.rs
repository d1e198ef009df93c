//! The game tree with repeated positions merged, which shows why the table is small.

use crate::game::Rules;
use crate::game::table::Cell;
use crate::problem::abilities::exploration::{GameTree, State};

const LONGEST_ROW: usize = 7;

/// None for a row too short to branch or too long to draw.
pub fn of(rules: &Rules, row: &[i64], cells: &[Cell]) -> Option<GameTree> {
    if !(2..=LONGEST_ROW).contains(&row.len()) {
        return None;
    }
    let state =
        |cell: &Cell| State { row: row[cell.span.clone()].to_vec(), margin: cell.value, ways: 0, moves: Vec::new() };
    let mut states: Vec<_> = cells.iter().map(state).collect();

    // Longest first, so that every way into a position is counted before it is passed on.
    let mut best_line = cells.len() - 1;
    states[best_line].ways = 1;
    for (index, cell) in cells.iter().enumerate().rev() {
        let is_on_line = index == best_line;
        for (number, choice) in cell.choices.iter().enumerate() {
            let Some(next) = super::place_of(cells, &choice.rest) else { continue };
            states[next].ways += states[index].ways;
            let on_best_line = is_on_line && number == cell.best;
            if on_best_line {
                best_line = next;
            }
            states[index].moves.push((next, on_best_line));
        }
    }
    Some(GameTree { states, longest_move: rules.counts().last().copied().unwrap_or(1) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::table::{self, Method};

    #[test]
    fn merging_leaves_one_node_for_each_cell_of_the_table() {
        let states =
            |rules: Rules, row: &[i64]| of(&rules, row, &table::fill(&rules, row, Method::Gap)).unwrap().states;
        let stones = states(Rules::stones(), &[5, 3, 4, 5]);
        assert_eq!((stones.iter().map(|state| state.ways).sum::<u64>(), stones.len()), (15, 10));
        assert_eq!(stones.iter().flat_map(|state| &state.moves).filter(|(_, is_best)| *is_best).count(), 3);
        let coins = states(Rules::coins(), &[1; 6]);
        assert_eq!(coins.iter().map(|state| state.ways).collect::<Vec<_>>(), [8, 5, 3, 2, 1, 1]);
    }
}
