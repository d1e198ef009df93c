use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::problem::oracle::testing::{any_oracle, seeded, with_nothing_to_catch};
use crate::problem::{Test, builtin};

const COINS: &str = "coins-in-a-line-ii";

fn case(input: &str, expected: &str) -> Case {
    Case { input: input.to_owned(), expected: expected.to_owned(), line: None }
}

fn mark_typed(slug: &str, cases: &[(&str, &str)]) -> Result<Report> {
    mark(oracle_of(slug), &cases.iter().map(|(input, expected)| case(input, expected)).collect::<Vec<_>>())
}

fn oracle_of(slug: &str) -> &'static dyn Oracle {
    builtin::find(slug).unwrap().spec.local_oracle().unwrap()
}

fn right_case(oracle: &dyn Oracle, input: &Input) -> Case {
    case(&input.to_string(), &shown(&oracle.answer(input).unwrap().unwrap()))
}

/// For each wrong solution, the first small input that catches it.
fn full_marks_suite(oracle: &dyn Oracle) -> Vec<Case> {
    let mut inputs = oracle.cases(&Test::generated().next().unwrap()).unwrap();
    if inputs.is_empty() {
        inputs = oracle.small_inputs().unwrap().concat();
    }
    let catching = |solution: &WrongSolution| {
        let is_wrong = |input: &&Input| matches!((solution.run)(input), Ok(Reply::Printed(output)) if Ok(&output) != oracle.answer(input).unwrap().as_ref());
        right_case(oracle, inputs.iter().find(is_wrong).unwrap())
    };
    oracle.wrong_solutions().unwrap().iter().filter(|solution| solution.is_catchable).map(catching).collect()
}

fn invalid(result: Result<Report>) -> String {
    match result {
        Err(Error::Invalid(message)) => message,
        other => panic!("expected a refusal, got {other:?}"),
    }
}

fn diagnosed(slug: &str, cases: &[(&str, &str)]) -> Option<String> {
    let report = mark_typed(slug, cases).unwrap();
    assert_eq!(report.verdict, Verdict::WrongAnswer);
    report.diagnosis.map(|diagnosis| diagnosis.id)
}

#[test]
fn every_built_in_problem_has_a_full_marks_suite() {
    for problem in builtin::all() {
        let Some(oracle) = problem.spec.local_oracle() else { continue };
        let report = mark(oracle, &full_marks_suite(oracle)).unwrap();
        assert_eq!((report.verdict, report.score), (Verdict::Accepted, 100), "{}", problem.slug);
    }
}

#[test]
fn right_claims_explain_what_they_catch_and_hint_at_the_survivors() {
    let report = mark_typed(COINS, &[("[1,2,2]", "True"), ("1 2 4", "no")]).unwrap();
    assert_eq!((report.verdict, &report.counterexample, &report.diagnosis), (Verdict::Partial, &None, &None));
    let suite = report.suite.unwrap();
    assert_eq!(suite.claims[1], ClaimReport { claimed: "false".into(), reference: "false".into(), right: true });
    let solutions = oracle_of(COINS).wrong_solutions().unwrap();
    for (id, caught_by) in [("always-true", Some(2)), ("tie-as-win", None)] {
        let solution = solutions.iter().find(|solution| solution.mistake.as_ref().unwrap().id == id).unwrap();
        let Mistake { name, explanation, .. } = solution.mistake.clone().unwrap();
        let note = Note::Text(if caught_by.is_some() { explanation } else { solution.hint.clone().unwrap() });
        assert!(suite.wrong_solutions.contains(&WrongSolutionReport { name, caught_by, note }), "{id}");
    }
}

#[test]
fn a_wrong_claim_scores_nothing_and_the_shortest_one_is_shown() {
    let oracle = oracle_of(COINS);
    let cases = [full_marks_suite(oracle), vec![case("1 1 1 1", "true"), case("1 2 4", "true")]].concat();
    let report = mark(oracle, &cases).unwrap();
    assert_eq!((report.verdict, report.score), (Verdict::WrongAnswer, 0));
    let shortest = Counterexample { row: vec![1, 2, 4], expected: "false".into(), actual: "true".into() };
    assert_eq!(report.counterexample, Some(shortest));
    assert_eq!(report.suite.unwrap().claims.iter().filter(|claim| !claim.right).count(), 2);
}

#[test]
fn with_nothing_to_catch_right_claims_earn_nothing() {
    let report = mark(&with_nothing_to_catch(), &[case("0 0", "0")]).unwrap();
    assert_eq!((report.verdict, report.score, report.suite.unwrap().wrong_solutions), (Verdict::Partial, 0, vec![]));
}

#[test]
fn only_short_rows_catch_anything() {
    let oracle = oracle_of("stone-game-margin");
    let score = |len| mark(oracle, &[right_case(oracle, &Input::Row((1..=len).collect()))]).unwrap().score;
    assert!(score(12) > 0);
    assert_eq!(score(13), 0);
}

#[test]
fn a_refusal_names_the_case_and_the_cause() {
    let second = |input, expected| invalid(mark_typed("stone-game", &[("1", "true"), (input, expected)]));
    let outside = "This is outside the problem's constraints: value 3 is 0, but each value must be from 1 to 10,000.";
    assert_eq!(second("4 2 0", "true"), format!("Case 2: {outside}"));
    let long = "1 ".repeat(1_001);
    for (input, expected, cause) in
        [("1.5", "true", "1.5"), ("[]", "true", "empty"), (&long, "true", "at most 1,000"), ("1", "maybe", "maybe")]
    {
        let message = second(input, expected);
        assert!(message.starts_with("Case 2: ") && message.contains(cause) && !message.ends_with(".."), "{message}");
    }
    assert!(invalid(mark_typed(COINS, &[])).contains("no cases"));
}

#[test]
fn limits_are_exact_and_checked_before_any_case_is_read() {
    let oracle = oracle_of(COINS);
    assert!(mark(oracle, &vec![case("1", "true"); MAX_CASES]).is_ok());
    assert!(invalid(mark(oracle, &vec![case("?", "?"); MAX_CASES + 1])).contains("the limit is 100"));
    let padded = format!("1{}", " ".repeat(MAX_BYTES - 5));
    assert!(mark(oracle, &[case(&padded, "true")]).is_ok());
    assert!(matches!(mark(oracle, &[case(&padded, "maybe")]), Err(Error::TooLarge(why)) if why.contains("4 MiB")));
}

#[test]
fn json_arrays_booleans_and_numbers_read_as_typed() {
    let read = |input, expected| serde_json::from_value::<Case>(json!({ "input": input, "expected": expected }));
    assert_eq!(read(json!("1 2"), json!(true)).unwrap(), case("1 2", "true"));
    let cases = [read(json!([1, 200]), json!(201)).unwrap()];
    assert!(mark(oracle_of("coins-margin"), &cases).unwrap().suite.unwrap().claims[0].right);
    assert!(read(json!([[1], 2]), json!(true)).is_err() && read(json!("1"), json!(null)).is_err());
}

#[test]
fn true_or_false_claims_name_a_mistake_only_after_three_different_rows() {
    let lost = ("1 2 4", "false");
    let tie = ("1 1 2", "true");
    assert_eq!(diagnosed(COINS, &[tie]), None);
    assert_eq!(diagnosed(COINS, &[lost, tie, tie, tie]), None);
    let ties = [lost, tie, ("1 2 3", "true"), ("2 3 5", "true")];
    assert_eq!(diagnosed(COINS, &ties).as_deref(), Some("tie-as-win"));
    // One claim that the mistake would not lead to clears it.
    assert_eq!(diagnosed(COINS, &[&ties[..], &[("2 2 4", "false")]].concat()), None);
}

#[test]
fn one_telling_margin_names_a_mistake() {
    let wrapped = [("1000000000 -1000000000 1000000000 -1000000000", "-294967296")];
    assert_eq!(diagnosed("stone-game-margin", &wrapped).as_deref(), Some("overflow"));
    assert_eq!(diagnosed("coins-margin", &[("1 2 4", "0")]), None);
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn right_cases_never_lower_the_score_and_only_catching_all_gives_100(oracle in any_oracle(), turn: u8) {
        let mut cases = full_marks_suite(&oracle);
        prop_assume!(!cases.is_empty());
        cases.push(right_case(&oracle, &oracle.small_inputs().unwrap()[0][0]));
        let turn = usize::from(turn) % cases.len();
        cases.rotate_left(turn);
        let mut previous = 0;
        for count in 1..=cases.len() {
            let report = mark(&oracle, &cases[..count]).unwrap();
            let all_caught = report.suite.unwrap().wrong_solutions.iter().all(|solution| solution.caught_by.is_some());
            prop_assert_eq!(report.verdict, if all_caught { Verdict::Accepted } else { Verdict::Partial });
            prop_assert_eq!(report.score == 100, all_caught);
            prop_assert!(report.score >= previous);
            previous = report.score;
        }
        prop_assert_eq!(previous, 100);
    }
}
