use proptest::prelude::*;

use super::{Deal, HashSet, Misconception, Preferences, Rng, Task, deal, margin, misconception, table};
use crate::game::misconception::testing::{any_task, builtin_task, builtin_tasks, seeded};
use crate::game::{Ask, Bounds, Rules};

/// What one learner is dealt, one row after another.
fn deals_in_a_row(task: &Task, count: usize, seed: u64) -> Vec<Deal> {
    deals_leaning_toward(&[], task, count, seed)
}

fn deals_leaning_toward(open: &[&'static Misconception], task: &Task, count: usize, seed: u64) -> Vec<Deal> {
    let mut rng = Rng::new(seed);
    let mut seen_rows = Vec::new();
    let mut recent_targets = Vec::new();
    let next = |_| {
        let preferences = Preferences { seen_rows: &seen_rows, recent_targets: &recent_targets, open, max_cells: None };
        let dealt = deal(task, &preferences, &mut rng);
        seen_rows.insert(0, dealt.row.clone());
        recent_targets.splice(0..0, dealt.target.map(|target| target.id.to_owned()));
        dealt
    };
    (0..count).map(next).collect()
}

fn defeats_its_target(task: &Task, dealt: &Deal) -> bool {
    let answer = dealt.target.and_then(|target| target.predict(&task.rules, &dealt.row));
    answer.is_some_and(|answer| answer.is_wrong(margin(&task.rules, &dealt.row)))
}

/// On how many of the deals the commonest margin is the right answer.
fn best_guess(task: &Task, deals: &[Deal]) -> usize {
    let margins: Vec<_> = deals.iter().map(|dealt| margin(&task.rules, &dealt.row)).collect();
    margins.iter().map(|one| margins.iter().filter(|&other| other == one).count()).max().unwrap()
}

fn assert_guessing_does_not_pay(task: &Task, deals: &[Deal]) {
    let percent = |count: usize| 100.0 * count as f64 / deals.len() as f64;
    let commonest = percent(best_guess(task, deals));
    let wins = percent(deals.iter().filter(|dealt| margin(&task.rules, &dealt.row) > 0).count());
    println!("{task:?}: commonest answer {commonest:.1}%, first wins {wins:.1}%");
    assert!(commonest <= 12.0, "one answer is right on {commonest}% of deals of {task:?}");
    assert!((30.0..=70.0).contains(&wins), "the first player wins {wins}% of deals of {task:?}");
}

#[test]
fn no_constant_answer_pays_for_a_learner_who_keeps_going() {
    for task in builtin_tasks() {
        assert_guessing_does_not_pay(&task, &deals_in_a_row(&task, 300, 1));
    }
}

#[test]
fn no_constant_answer_pays_on_first_deals() {
    for task in builtin_tasks() {
        let deals: Vec<_> = (0..400).map(|seed| deal(&task, &Preferences::default(), &mut Rng::new(seed))).collect();
        assert_guessing_does_not_pay(&task, &deals);
    }
}

#[test]
fn rows_are_small_and_each_round_defeats_every_misconception_once() {
    for task in builtin_tasks() {
        let round = misconception::made_by_hand(&task).len();
        let deals = deals_in_a_row(&task, 3 * round, 2);
        for dealt in &deals {
            assert!((4..=7).contains(&dealt.row.len()) && dealt.row.iter().all(|value| value.abs() < 20), "{dealt:?}");
            assert!(defeats_its_target(&task, dealt), "{dealt:?}");
        }
        for window in deals.windows(round) {
            let targets: HashSet<_> = window.iter().map(|dealt| dealt.target.unwrap().id).collect();
            assert_eq!(targets.len(), round, "{task:?}");
        }
    }
}

#[test]
fn deals_lean_toward_an_open_misconception_and_stay_varied_and_hard_to_guess() {
    const DEALS: usize = 80;
    for task in [builtin_task("stone-game"), builtin_task("coins-margin")] {
        let all = misconception::made_by_hand(&task);
        for &mistake in &all {
            let deals = deals_leaning_toward(&[mistake], &task, DEALS, 5);
            let against = deals.iter().filter(|dealt| dealt.target == Some(mistake)).count();
            let least = if mistake.id == "tie-as-win" { DEALS / 9 } else { DEALS / 4 };
            assert!((least..=DEALS / 2).contains(&against), "{against} deals against {}", mistake.id);
            assert!(all.iter().all(|&other| deals.iter().any(|dealt| dealt.target == Some(other))), "{}", mistake.id);
            assert!(deals.iter().all(|dealt| defeats_its_target(&task, dealt)));
            let commonest = best_guess(&task, &deals);
            assert!(100 * commonest <= 15 * DEALS, "one answer is right {commonest} times with {} open", mistake.id);
        }
    }
}

#[test]
fn a_row_for_a_table_has_few_enough_cells_and_still_defeats_its_target() {
    for task in builtin_tasks() {
        for seed in 0..20 {
            let dealt =
                deal(&task, &Preferences { max_cells: Some(15), ..Preferences::default() }, &mut Rng::new(seed));
            assert!(table::spans(&task.rules, dealt.row.len()).len() <= 15 && dealt.row.len() >= 4, "{dealt:?}");
            assert!(defeats_its_target(&task, &dealt), "{dealt:?}");
        }
    }
}

#[test]
fn a_seen_row_is_not_dealt_again_even_from_the_same_seed() {
    let task = &builtin_tasks()[0];
    let first = deal(task, &Preferences::default(), &mut Rng::new(3));
    assert_eq!(deal(task, &Preferences::default(), &mut Rng::new(3)), first);
    let preferences = Preferences { seen_rows: std::slice::from_ref(&first.row), ..Preferences::default() };
    assert_ne!(deal(task, &preferences, &mut Rng::new(3)).row, first.row);
}

#[test]
fn with_one_legal_value_every_row_is_dealt_before_any_repeats() {
    let bounds = Bounds { max_len: 8, min_value: 7, max_value: 7 };
    let deals =
        deals_in_a_row(&Task { rules: Rules::stones(), ask: Ask::Margin, bounds, workload: Default::default() }, 9, 4);
    assert_eq!(deals[..8].iter().map(|dealt| dealt.row.len()).collect::<HashSet<_>>(), (1..=8).collect());
    assert_eq!(bounds.check(&deals[8].row), Ok(()));
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn any_task_gets_legal_new_rows_against_changing_targets(task in any_task(), seed: u64) {
        let deals = deals_in_a_row(&task, 3, seed);
        for dealt in &deals {
            prop_assert!(task.bounds.check(&dealt.row).is_ok());
            prop_assert!(dealt.target.is_none() || defeats_its_target(&task, dealt));
        }
        prop_assert!(deals.windows(2).all(|pair| pair[0].target.is_none() || pair[0].target != pair[1].target));
        let legal_rows = misconception::rows_over(task.bounds.min_value..=task.bounds.max_value, task.bounds.max_len);
        let distinct: HashSet<_> = deals.iter().map(|dealt| &dealt.row).collect();
        prop_assert_eq!(distinct.len(), legal_rows.take(3).count());
    }
}
