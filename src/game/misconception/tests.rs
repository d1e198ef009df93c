use std::collections::HashSet;

use proptest::prelude::*;

use super::strategy::apply;
use super::testing::{any_rules, any_task, builtin_task, builtin_tasks, seeded};
use super::*;
use crate::game::rng::Rng;
use crate::game::solver::margin;
use crate::game::{Bounds, End, Task, sum};

fn predicted_margin(id: &str, rules: &Rules, row: &[i64]) -> Option<i128> {
    find(id).unwrap().predict(rules, row)?.margin
}

fn fails(misconception: &Misconception, task: &Task, row: &[i64]) -> bool {
    let right = task.ask.outcome(margin(&task.rules, row));
    misconception.outcome(&task.rules, task.ask, row).is_some_and(|reply| reply != right)
}

fn catchable_ids(task: &Task) -> Vec<&'static str> {
    catchable(task).iter().map(|misconception| misconception.id).collect()
}

#[test]
fn the_classic_mistakes_first_fail_on_the_classic_rows() {
    for (slug, id, expected) in [
        ("stone-game", "always-true", vec![1, 1]),
        ("stone-game", "greedy", vec![1, 2, 1, 1]),
        ("coins-in-a-line-ii", "tie-as-win", vec![1, 1, 2]),
    ] {
        let task = builtin_task(slug);
        let failing = rows_over(1..=4, 4).filter(|row| fails(find(id).unwrap(), &task, row));
        assert_eq!(failing.min_by_key(|row| (row.len(), sum(row))), Some(expected), "{id} on {slug}");
    }
}

#[test]
fn each_gives_the_margin_that_its_reasoning_leads_to() {
    let coins = Rules::coins();
    let stones = Rules::stones();
    for (id, rules, row, expected) in [
        ("greedy", &stones, vec![3, 9, 1, 2], 3 - 9 + 2 - 1),
        ("greedy", &coins, vec![5, -3, 1], 5 + 2),
        ("parity-sums", &stones, vec![1, 5, 2], 2),
        ("take-most", &coins, vec![5, -3, 1], 2 - 1),
        ("take-in-turn", &coins, vec![1, 2, 4], 3),
        ("short-sighted", &stones, vec![3, 9, 1, 2], 2 - 1 + 9 - 3),
        ("helpful-opponent", &stones, vec![1, 5, 2], 2 - 1 + 5),
        ("take-the-rest", &coins, vec![5, -3], 2),
        ("own-total", &stones, vec![5, 3, 4, 5], 9),
        ("unsigned-margin", &coins, vec![1, 2, 4], 1),
        ("never-negative", &coins, vec![1, 2, 4], 0),
        ("overflow", &stones, [1_000_000_000, -1_000_000_000].repeat(2), 4_000_000_000 - (1 << 32)),
    ] {
        assert_eq!(predicted_margin(id, rules, &row), Some(expected), "{id} on {row:?}");
    }
}

#[test]
fn last_move_wins_knows_the_counting_games() {
    let wins = |rules: &Rules, len| find("last-move-wins").unwrap().predict(rules, &vec![1; len]).unwrap().first_wins();
    for len in 0..20 {
        assert_eq!(wins(&Rules::coins(), len), len % 3 != 0);
        assert_eq!(wins(&Rules::stones(), len), len % 2 == 1);
    }
}

#[test]
fn greedy_takes_the_left_end_on_a_tie() {
    assert_eq!(
        find("greedy").unwrap().choose(&Rules::stones(), &[4, 9, 1, 4]),
        Some(Move { end: End::Left, count: 1 })
    );
}

#[test]
fn one_that_only_names_a_winner_has_no_opinion_on_the_margin() {
    let always_true = find("always-true").unwrap();
    assert_eq!(always_true.outcome(&Rules::coins(), Ask::Margin, &[1, 2, 4]), None);
    assert_eq!(always_true.outcome(&Rules::coins(), Ask::Winner, &[1, 2, 4]), Some(Outcome::Winner(Winner::First)));
}

#[test]
fn ids_and_names_are_distinct_and_hints_give_no_row_away() {
    let ids: HashSet<_> = entries::ALL.iter().map(|entry| entry.id).collect();
    let names: HashSet<_> = entries::ALL.iter().map(|entry| entry.name).collect();
    assert_eq!((ids.len(), names.len()), (entries::ALL.len(), entries::ALL.len()));
    assert!(entries::ALL.iter().all(|entry| !entry.hint.contains(|letter: char| letter.is_ascii_digit())));
}

#[test]
fn the_manual_lists_the_whole_catalogue() {
    let manual = include_str!("../../../docs/judging.md");
    for entry in entries::ALL {
        assert!(manual.contains(&format!("| `{}` | {} |", entry.id, entry.name)), "{} is missing", entry.id);
    }
}

#[test]
fn every_built_in_problem_has_at_least_six_to_catch() {
    for task in builtin_tasks() {
        assert!(catchable(&task).len() >= 6, "{task:?}: {:?}", catchable_ids(&task));
    }
}

#[test]
fn every_entry_can_be_caught_on_some_built_in_problem() {
    let caught: HashSet<_> = builtin_tasks().iter().flat_map(catchable_ids).collect();
    assert_eq!(caught, entries::ALL.iter().map(|entry| entry.id).collect());
}

#[test]
fn overflow_counts_only_where_a_short_row_can_overflow() {
    for task in builtin_tasks() {
        assert_eq!(catchable_ids(&task).contains(&"overflow"), task.bounds.max_value == 1_000_000_000, "{task:?}");
    }
    // With positive values taken one at a time, twelve of these keep the margin within 32 bits.
    let bounds = Bounds { max_len: 1_000, min_value: 1, max_value: 300_000_000 };
    assert!(
        !catchable_ids(&Task { rules: Rules::stones(), ask: Ask::Margin, bounds, workload: Default::default() })
            .contains(&"overflow")
    );
}

#[test]
fn shortcuts_that_hold_for_positive_coins_count_only_with_signed_ones() {
    let positive = builtin_task("coins-in-a-line-ii");
    let signed = builtin_task("coins-margin");
    let signed = Task { ask: Ask::FirstWins, ..signed };
    // On positive coins `take-most` is wrong, but it is the same solution as `greedy`.
    for id in ["short-row", "take-the-rest", "take-most"] {
        assert!(!catchable_ids(&positive).contains(&id) && catchable_ids(&signed).contains(&id), "{id}");
    }
}

#[test]
fn long_rows_get_a_prediction_unless_it_needs_a_quadratic_table() {
    let row = Rng::new(1).row(20_000, -1_000_000_000, 1_000_000_000);
    let silent = |rules: Rules| -> Vec<_> {
        catalogue(&rules).iter().filter(|entry| entry.predict(&rules, &row).is_none()).map(|entry| entry.id).collect()
    };
    assert!(silent(Rules::coins()).is_empty());
    assert_eq!(silent(Rules::stones()), ["helpful-opponent", "greedy-opponent", "never-negative"]);
}

#[test]
fn the_values_near_zero_are_legal_for_any_bounds() {
    let near = |min_value, max_value| values_near_zero(&Bounds { max_len: 1, min_value, max_value }, 2);
    assert_eq!([near(-9, 9), near(1, 9), near(-9, -1), near(7, 7)], [-2..=2, 1..=5, -5..=-1, 7..=7]);
    assert_eq!(near(i64::MAX - 1, i64::MAX), i64::MAX - 1..=i64::MAX);
    assert_eq!(near(i64::MIN, i64::MIN + 1), i64::MIN..=i64::MIN + 1);
}

/// The first player's best margin by plain search, when the opponent may make only the moves that `replies` lists
/// and makes the one that suits the first player.
fn against(rules: &Rules, row: &[i64], first_to_move: bool, replies: &dyn Fn(&[i64]) -> Vec<Move>) -> i128 {
    let (moves, sign) = if first_to_move { (rules.moves(row.len()).collect(), 1) } else { (replies(row), -1) };
    let worth = |step| {
        let (gain, rest) = apply(step, row);
        sign * gain + against(rules, rest, !first_to_move, replies)
    };
    moves.into_iter().map(worth).max().unwrap_or(0)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_opponent_tables_equal_a_search_of_the_game_tree(
        rules in any_rules(),
        row in prop::collection::vec(-9..=9i64, 0..=11),
    ) {
        let helpful = against(&rules, &row, true, &|rest| rules.moves(rest.len()).collect());
        let greedy = against(&rules, &row, true, &|rest| strategy::greedy(&rules, rest).into_iter().collect());
        prop_assert_eq!(predicted_margin("helpful-opponent", &rules, &row), Some(helpful));
        prop_assert_eq!(predicted_margin("greedy-opponent", &rules, &row), Some(greedy));
        prop_assert!(helpful >= greedy && greedy >= margin(&rules, &row));
    }

    #[test]
    fn huge_values_overflow_nothing_and_every_chosen_move_is_legal(
        rules in any_rules(),
        row in prop::collection::vec(-10i64.pow(18)..=10i64.pow(18), 0..=24),
    ) {
        for entry in catalogue(&rules) {
            prop_assert!(entry.predict(&rules, &row).is_some());
            let chosen = entry.choose(&rules, &row);
            prop_assert_eq!(chosen.is_some(), matches!(entry.solver, Solver::Strategy(_)) && !row.is_empty());
            prop_assert!(chosen.is_none_or(|step| rules.moves(row.len()).any(|legal| legal == step)));
        }
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn every_witness_is_legal_and_catches_its_misconception(task in any_task()) {
        for (misconception, row) in witnesses(&task) {
            prop_assert!(task.bounds.check(&row).is_ok() && row.len() <= MAX_CATCHING_LEN);
            prop_assert!(fails(misconception, &task, &row));
        }
    }
}
