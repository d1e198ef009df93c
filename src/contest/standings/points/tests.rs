use jiff::SignedDuration;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::judge::code::scoring::{Points, Scored};
use crate::judge::{CodeReport, TestReport, Verdict};
use crate::problem::{Combine, Group, Passes};

fn test(name: &str, group: &str) -> Test {
    Test { group: group.into(), ..Test::hidden(name, TestData::Rows(Vec::new())) }
}

fn submission(version_id: i64, scored: Scored) -> Submission {
    let verdict = scored.verdict().0.or(Some(Verdict::WrongAnswer));
    Submission { id: 0, elapsed: SignedDuration::ZERO, verdict, version_id, groups: scored.groups }
}

/// A group that has yet to be given names and a maximum, with the number of its own tests.
#[derive(Clone, Debug)]
struct Shape(Group, usize, Vec<Shape>);

fn any_shape() -> impl Strategy<Value = Shape> {
    let rules = || {
        let combine = prop::sample::select(vec![Combine::Sum, Combine::Min, Combine::Max, Combine::Average]);
        let passes = prop::sample::select(vec![Passes::All, Passes::Any, Passes::Always]);
        let points = prop::sample::select(vec![0.0, 7.0, 25.0, 100.0 / 3.0]);
        (combine, passes, points, any::<bool>(), prop::bool::weighted(0.9)).prop_map(
            |(combine, passes, points, stop_at_failure, counts)| Group {
                combine,
                passes,
                stop_at_failure,
                counts,
                ..Group::all_or_nothing("", points)
            },
        )
    };
    let leaf = (rules(), 1..3usize).prop_map(|(group, tests)| Shape(group, tests, Vec::new()));
    leaf.prop_recursive(3, 12, 3, move |inner| {
        let own_tests = prop_oneof![Just(0), 0..3usize];
        (rules(), own_tests, prop::collection::vec(inner, 1..4))
            .prop_map(|(group, tests, inner)| Shape(group, tests, inner))
    })
}

fn build(Shape(rules, own_tests, inner): &Shape, name: &str, tests: &mut Vec<Test>) -> Group {
    tests.extend((0..*own_tests).map(|number| test(&format!("{name}/test{number}"), name)));
    let groups = inner.iter().enumerate().map(|(number, shape)| build(shape, &format!("{name}/{number}"), tests));
    let groups: Vec<_> = groups.collect();
    let mut members = vec![rules.test_points; *own_tests];
    members.extend(groups.iter().filter(|inner| inner.counts).map(|inner| inner.max_points));
    let max_points = match rules.combine {
        Combine::Sum => members.iter().sum(),
        Combine::Average => members.iter().sum::<f64>() / members.len().max(1) as f64,
        Combine::Min => members.iter().copied().reduce(f64::min).unwrap_or(0.0),
        Combine::Max => members.iter().copied().fold(0.0, f64::max),
    };
    Group { name: name.into(), max_points, groups, ..rules.clone() }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        max_global_rejects: 20_000,
        ..ProptestConfig::default()
    })]

    /// Each mark is for one test: it fails, earns half from the checker, or passes.
    #[test]
    fn one_submissions_contest_points_equal_its_reports_score(
        shape in any_shape(),
        programs in prop::collection::vec(prop::collection::vec(0..6u8, 16), 1..4),
    ) {
        let mut tests = Vec::new();
        let root = build(&shape, "", &mut tests);
        let judge = |marks: &Vec<u8>| {
            scoring::score(&root, &tests, &mut |test| {
                let mark = marks[tests.iter().position(|listed| listed == test).unwrap() % marks.len()];
                Ok((mark > 0, (mark == 1).then_some(Points::Share(0.5))))
            })
        };
        // The judge refuses a tree that is worth nothing, or in which a group earns more than its maximum.
        let reports: anyhow::Result<Vec<_>> = programs.iter().map(judge).collect();
        prop_assume!(reports.is_ok());

        let mut sent = Vec::new();
        let mut best_alone = 0.0_f64;
        for scored in reports.unwrap() {
            let share = scored.share;
            let score = f64::from(scored.verdict().1);
            let on_offer: f64 = scored.groups.iter().map(|group| group.max_points).sum();
            prop_assert!((on_offer - root.max_points).abs() < 1e-6, "{:?}", scored.groups);
            sent.push(submission(1, scored));
            let points = Carryover::default().points(&[&sent[sent.len() - 1]]);
            prop_assert!((points - share * root.max_points).abs() < 0.0051, "{points} for a share of {share}");
            prop_assert!((100.0 * points / root.max_points - score).abs() <= 1.0 + 0.51 / root.max_points);
            best_alone = best_alone.max(points);
        }
        let together = Carryover::default().points(&sent.iter().collect::<Vec<_>>());
        prop_assert!(best_alone <= together && together <= root.max_points + 0.0051, "{together}");
    }
}

/// Groups that are all or nothing, each with its points and the one-letter names of its tests.
fn version(groups: &[(&str, f64, &str)]) -> Spec {
    let tests = groups.iter().flat_map(|(name, _, tests)| tests.chars().map(|letter| test(&letter.to_string(), name)));
    let root = Group::sum_of("", groups.iter().map(|(name, points, _)| Group::all_or_nothing(name, *points)).collect());
    Spec { scoring: Some(root), tests: tests.collect(), ..Spec::default() }
}

#[test]
fn results_carry_over_an_edit_of_the_groups_by_their_tests() {
    let before = version(&[("small", 60.0, "ab"), ("large", 40.0, "cd")]);
    // One program passes `a` and `b` before the edit, and another passes the tests given here after it.
    for (after, passed, points) in [
        (version(&[("easy", 60.0, "ab"), ("large", 40.0, "cd")]), "ab", 60.0),
        (version(&[("easy", 60.0, "ab"), ("hard", 40.0, "cde")]), "cde", 100.0),
        (version(&[("large", 60.0, "ab"), ("small", 40.0, "cd")]), "ab", 60.0),
        (version(&[("small", 30.0, "ab"), ("large", 70.0, "cd")]), "cd", 100.0),
        (version(&[("small", 30.0, "ab"), ("large", 70.0, "cd")]), "", 60.0),
        (version(&[("small", 60.0, "a"), ("large", 40.0, "bcd")]), "bcd", 100.0),
        (version(&[("small", 80.0, "xy"), ("large", 40.0, "cd")]), "cd", 120.0),
        (version(&[("fresh", 80.0, "xy"), ("large", 40.0, "cd")]), "cd", 100.0),
        (version(&[("all", 100.0, "abcd")]), "c", 60.0),
    ] {
        let judge = |id, spec: &Spec, passed: &str| {
            let mut run = |test: &Test| Ok((passed.contains(&test.name), None));
            submission(id, scoring::score(spec.scoring.as_ref().unwrap(), &spec.tests, &mut run).unwrap())
        };
        let layouts = [Layout::of(&before), Layout::of(&after)];
        let mut carryover = Carryover::default();
        carryover.link((0, &layouts[0]), (1, &layouts[1]));
        carryover.link((1, &layouts[1]), (0, &layouts[0]));
        let earned = carryover.points(&[&judge(0, &before, "ab"), &judge(1, &after, passed)]);
        assert_eq!(earned, points, "{:?} passing {passed}", after.scoring);
    }
}

#[test]
fn a_report_that_listed_every_group_with_tests_keeps_the_checkers_points() {
    let mut spec = version(&[("small", 100.0, "a"), ("large", 100.0, "b")]);
    spec.scoring = spec.scoring.map(|root| Group { combine: Combine::Average, max_points: 100.0, ..root });
    let passed = |name: &str| TestReport {
        name: name.into(),
        sample: false,
        verdict: Some(Verdict::Accepted),
        time_ms: 0,
        memory_kib: 0,
    };
    let group = |name: &str, points, max_points| GroupReport { name: name.into(), points, max_points };
    let groups = vec![group("small", 100.0, 100.0), group("large", 30.0, 100.0)];
    let stored = CodeReport { tests: vec![passed("a"), passed("b")], groups, ..CodeReport::default() };
    let regrouped = scoring::regroup(spec.scoring.as_ref().unwrap(), &spec.tests, &stored).unwrap();
    assert_eq!(regrouped, [group("small", 50.0, 50.0), group("large", 15.0, 50.0)]);
}
