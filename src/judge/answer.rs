//! Marks a learner's answer for a dealt input.

use super::{Counterexample, Report, Verdict};
use crate::error::Result;
use crate::problem::abilities::{Answer, Example, Questions};
use crate::problem::oracle::Mistake;

/// Accepts only if every part is right. Parts that contradict each other are a wrong answer, not bad input:
/// "first wins, margin 0" is just what someone says who counts a tie as a win.
pub fn mark(questions: &dyn Questions, example: &Example, answer: Answer) -> Result<Report> {
    let right = questions.right_answer(example)?;
    let claimed = answer.parts(questions.result())?;
    let reference = example.input().and(right.first().cloned());
    let Some((expected, actual)) = right.into_iter().zip(&claimed).find(|(right, claimed)| right != *claimed) else {
        return Ok(Report { reference, ..Report::new(Verdict::Accepted, 100) });
    };
    Ok(Report {
        counterexample: example.row().map(|row| Counterexample { row: row.to_vec(), expected, actual: actual.clone() }),
        diagnosis: only_match(questions.mistaken_answers(example), &claimed),
        reference,
        ..Report::new(Verdict::WrongAnswer, 0)
    })
}

/// The one mistake that gives all that was claimed.
pub(super) fn only_match<T: PartialEq>(mut suspects: Vec<(Mistake, Vec<T>)>, claimed: &[T]) -> Option<Mistake> {
    suspects.retain(|(_, values)| values == claimed);
    <[_; 1]>::try_from(suspects).ok().map(|[(only, _)]| only)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::deal::{Preferences, deal};
    use crate::game::misconception::testing::{builtin_task, builtin_tasks};
    use crate::game::rng::Rng;
    use crate::game::{Task, misconception};

    fn mark(task: &Task, row: &[i64], first_wins: bool, margin: i64) -> Report {
        super::mark(task, &Example::Row(row.to_vec()), Answer::Margin { first_wins, margin }).unwrap()
    }

    #[test]
    fn the_right_winner_and_margin_are_accepted() {
        assert_eq!(mark(&builtin_task("stone-game"), &[5, 3, 4, 5], true, 1), Report::new(Verdict::Accepted, 100));
        assert_eq!(mark(&builtin_task("coins-margin"), &[1, 1, 2], false, 0), Report::new(Verdict::Accepted, 100));
    }

    #[test]
    fn the_counterexample_shows_the_part_that_is_wrong() {
        for (first_wins, margin, expected, actual) in
            [(true, 4, "1", "4"), (false, -4, "1", "-4"), (false, 1, "true", "false")]
        {
            let shown = mark(&builtin_task("stone-game"), &[5, 3, 4, 5], first_wins, margin).counterexample.unwrap();
            assert_eq!(
                shown,
                Counterexample { row: vec![5, 3, 4, 5], expected: expected.into(), actual: actual.into() }
            );
        }
    }

    #[test]
    fn a_mistake_is_named_only_if_it_alone_gives_the_whole_answer() {
        for (slug, row, margin, named) in [
            // A win by zero is a tie counted as a win only on a tie.
            ("coins-in-a-line-ii", [1, 1, 2], 0, Some("tie-as-win")),
            ("coins-in-a-line-ii", [1, 2, 4], 0, None),
            // Only the winner matches.
            ("stone-game", [1, 5, 2], i64::MAX, None),
            // Both a helpful opponent and taking in turn lead to 1 - 2 + 4.
            ("coins-in-a-line-ii", [1, 2, 4], 3, None),
        ] {
            let report = mark(&builtin_task(slug), &row, true, margin);
            assert_eq!((report.verdict, report.score), (Verdict::WrongAnswer, 0));
            assert_eq!(report.diagnosis.map(|diagnosis| diagnosis.id).as_deref(), named, "{row:?} by {margin}");
        }
    }

    #[test]
    fn mistakes_on_dealt_rows_are_mostly_named_and_never_misnamed() {
        for task in builtin_tasks() {
            // Whether each wrong answer was named: those of the deal's target, and those of the others.
            let mut targets = Vec::new();
            let mut others = Vec::new();
            for seed in 0..100 {
                let dealt = deal(&task, &Preferences::default(), &mut Rng::new(seed));
                for held in misconception::made_by_hand(&task) {
                    let answer = held.predict(&task.rules, &dealt.row).unwrap();
                    let Some(margin) = answer.margin else { continue };
                    let report = mark(&task, &dealt.row, answer.first_wins(), margin as i64);
                    assert!(report.diagnosis.as_ref().is_none_or(|diagnosis| diagnosis.id == held.id));
                    if report.verdict == Verdict::WrongAnswer {
                        let named = if dealt.target == Some(held) { &mut targets } else { &mut others };
                        named.push(report.diagnosis.is_some());
                    }
                }
            }
            let percent = |named: &[bool]| 100 * named.iter().filter(|&&named| named).count() / named.len();
            let targets = percent(&targets);
            let others = percent(&others);
            println!("{task:?}: named {targets}% of the targets' answers and {others}% of the others'");
            // With four moves to choose from, more mistakes happen to give the same answer.
            let floor = if task.rules.moves(usize::MAX).count() < 4 { 85 } else { 80 };
            assert!(targets >= 95 && others >= floor);
        }
    }
}
