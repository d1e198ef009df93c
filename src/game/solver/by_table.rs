//! Any game, by the table of every stretch of the row. O(n² · counts) time, O(n²) space.
//!
//! `d[i][j]` is the mover's margin on the values `i` to `j`, filled by rising length. For Stone Game:
//!
//! ```text
//! d[i][j] = max(p[i] - d[i+1][j], p[j] - d[i][j-1]),   d[i][i] = p[i]
//! ```
//!
//! Other games have one such choice for each legal move.

use super::{sum, value_moves};
use crate::game::{Move, Rules};

pub fn move_values(rules: &Rules, row: &[i64]) -> Vec<(Move, i128)> {
    let table = fill(rules, row);
    value_moves(rules, row, |rest| table[rest.len()][rest.start])
}

/// `table[len][i]` is `d[i][i + len - 1]`.
fn fill(rules: &Rules, row: &[i64]) -> Vec<Vec<i128>> {
    let mut table = vec![vec![0; row.len() + 1]];
    for len in 1..=row.len() {
        let moves: Vec<Move> = rules.moves(len).collect();
        let cell = |i| {
            let choices = moves.iter().map(|step| step.split(i..i + len));
            choices.map(|(taken, rest)| sum(&row[taken]) - table[rest.len()][rest.start]).max().unwrap_or(0)
        };
        let cells = (0..=row.len() - len).map(cell).collect();
        table.push(cells);
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_editorials_table_comes_out_cell_by_cell() {
        let table = fill(&Rules::stones(), &[5, 3, 4, 5]);
        assert_eq!(table[1..], [vec![5, 3, 4, 5], vec![2, 1, 1], vec![4, 4], vec![1]]);
    }
}
