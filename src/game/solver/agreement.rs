//! Holds the reference solvers to one another.

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::game::misconception::testing::seeded;
use crate::game::{End, Ends, MAX_TAKE};

fn any_rules() -> impl Strategy<Value = Rules> {
    let random = (any::<bool>(), vec(1..=MAX_TAKE, 0..4)).prop_map(|(both, mut counts)| {
        counts.push(1);
        Rules::new(if both { Ends::Both } else { Ends::Left }, counts).unwrap()
    });
    prop_oneof![1 => Just(Rules::coins()), 1 => Just(Rules::stones()), 2 => random]
}

/// Tiny values make ties, and the extremes make sums that pass 64 bits.
fn any_row(max_len: usize) -> impl Strategy<Value = Vec<i64>> {
    let extreme = prop_oneof![Just(i64::MIN), Just(i64::MAX), Just(0)];
    let lens = || 0..=max_len;
    prop_oneof![vec(-2..=2i64, lens()), vec(1..=100i64, lens()), vec(any::<i64>(), lens()), vec(extreme, lens())]
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_solver_values_every_move_as_exhaustive_search_does(rules in any_rules(), row in any_row(10)) {
        let expected = Solver::Exhaustive.move_values(&rules, &row);
        for solver in Solver::suitable(&rules) {
            prop_assert_eq!(&solver.move_values(&rules, &row), &expected, "{:?}", solver);
        }
    }

    #[test]
    fn the_fast_solvers_agree_with_the_table_on_longer_rows(rules in any_rules(), row in any_row(60)) {
        let expected = Solver::Table.move_values(&rules, &row);
        for solver in Solver::suitable(&rules).filter(|solver| *solver != Solver::Exhaustive) {
            prop_assert_eq!(&solver.move_values(&rules, &row), &expected, "{:?}", solver);
        }
    }

    #[test]
    fn best_play_clears_the_row_and_earns_the_solved_totals(rules in any_rules(), row in any_row(16)) {
        let turns = best_play(&rules, &row);
        let [first, second] = turns.last().map_or([0, 0], |turn| turn.totals);
        let solution = solve(&rules, &row);
        prop_assert_eq!((first, second), (solution.first_total, solution.second_total));
        prop_assert_eq!(margin(&rules, &row), first - second);
        let mut taken: Vec<usize> = turns.iter().flat_map(|turn| turn.taken.clone()).collect();
        taken.sort_unstable();
        prop_assert_eq!(taken, (0..row.len()).collect::<Vec<_>>());
    }
}

#[test]
fn the_linear_solver_is_right_on_every_short_row_of_small_values() {
    let stones = Rules::stones();
    for len in 0..=7 {
        for code in 0..4i64.pow(len) {
            let row: Vec<i64> = (0..len).map(|place| code / 4i64.pow(place) % 4 - 1).collect();
            assert_eq!(Solver::Linear.move_values(&stones, &row), Solver::OneRow.move_values(&stones, &row), "{row:?}");
        }
    }
}

#[test]
fn short_rows_are_no_automatic_win() {
    let coins = Rules::coins();
    assert!(!solve(&coins, &[0]).first_wins());
    assert_eq!(margin(&coins, &[5, -3]), 8);
    assert_eq!(solve(&coins, &[]), Solution { margin: 0, first_total: 0, second_total: 0, best_moves: vec![] });
}

#[test]
fn all_best_moves_are_listed() {
    let [left, right] = [End::Left, End::Right].map(|end| Move { end, count: 1 });
    assert_eq!(solve(&Rules::stones(), &[5, 3, 4, 5]).best_moves, [left, right]);
    assert_eq!(solve(&Rules::stones(), &[3, 9, 1, 2]).best_moves, [right]);
}
