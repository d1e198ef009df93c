//! Which tests of a scoring problem are run, and what they earn together.

mod parts;

use std::collections::HashMap;

pub use parts::{label, offers, parts};

pub use super::checker::Points;
use crate::judge::{CodeReport, GroupReport, Verdict};
use crate::problem::{CheckerScores, Group, Passes, Test};

/// Sums of thirds and the like may miss the maximum by this share.
pub const ROUNDING: f64 = 1e-9;

/// What the scoring needs to know of one test: whether it was accepted, and the checker's points.
pub type Mark = (bool, Option<Points>);

pub struct Scored {
    /// From 0 to 1.
    pub share: f64,
    /// One for each of the problem's [`parts`], so their points add up to the whole.
    pub groups: Vec<GroupReport>,
}

impl Scored {
    /// The verdict, or None if nothing was earned; and the score, which reaches 0 or 100 only when the share does.
    pub fn verdict(&self) -> (Option<Verdict>, u8) {
        match self.share {
            share if share >= 1.0 - ROUNDING => (Some(Verdict::Accepted), 100),
            share if share > 0.0 => (Some(Verdict::Partial), (100.0 * share).round().clamp(1.0, 99.0) as u8),
            _ => (None, 0),
        }
    }
}

/// Calls `run` for each test that the groups' rules say to run, in order.
pub fn score(
    root: &Group,
    tests: &[Test],
    run: &mut dyn FnMut(&Test) -> anyhow::Result<Mark>,
) -> anyhow::Result<Scored> {
    Scorer { tests, run, settled: &[], outcomes: Outcomes::new() }.score(root)
}

/// The parts' points for a report from before migration 10, which lists each group that holds tests, nested or not.
pub fn regroup(root: &Group, tests: &[Test], stored: &CodeReport) -> anyhow::Result<Vec<GroupReport>> {
    let verdicts: HashMap<_, _> = stored.tests.iter().map(|test| (&test.name, test.verdict)).collect();
    let run = &mut |test: &Test| Ok((verdicts.get(&test.name) == Some(&Some(Verdict::Accepted)), None));
    Ok(Scorer { tests, run, settled: &stored.groups, outcomes: Outcomes::new() }.score(root)?.groups)
}

/// To hundredths, as points are shown and ranked.
pub fn rounded(points: f64) -> f64 {
    // Adding zero turns the -0 of an empty sum into 0.
    (points * 100.0).round() / 100.0 + 0.0
}

#[derive(Clone, Copy, Default)]
struct Outcome {
    passes: bool,
    points: f64,
    /// How many of its tests and counting groups were run.
    members: usize,
}

/// By group name.
type Outcomes = HashMap<String, Outcome>;

struct Scorer<'a> {
    tests: &'a [Test],
    run: &'a mut dyn FnMut(&Test) -> anyhow::Result<Mark>,
    /// Groups whose points are known already.
    settled: &'a [GroupReport],
    outcomes: Outcomes,
}

impl Scorer<'_> {
    fn score(mut self, root: &Group) -> anyhow::Result<Scored> {
        let (_, points) = self.group(root)?;
        anyhow::ensure!(root.max_points > 0.0, "the problem's groups are worth no points");
        let groups = parts(root, self.tests).into_iter().map(|part| GroupReport {
            name: part.group.name.clone(),
            points: part.earned(&self.outcomes),
            max_points: part.max_points,
        });
        let groups = groups.filter(|group| group.max_points > 0.0 || group.points > 0.0).collect();
        Ok(Scored { share: points / root.max_points, groups })
    }

    fn group(&mut self, group: &Group) -> anyhow::Result<(bool, f64)> {
        let may_run = group.requires.iter().all(|name| self.outcomes.get(name).is_some_and(|earlier| earlier.passes));
        let members = if may_run { self.members(group)? } else { Vec::new() };
        let passes = may_run
            && match group.passes {
                Passes::All => members.iter().all(|(passed, _)| *passed),
                Passes::Any => members.iter().any(|(passed, _)| *passed),
                Passes::Always => true,
            };
        let sum = group.combine.of(&Vec::from_iter(members.iter().map(|(_, points)| *points)));
        let Group { name, max_points, .. } = group;
        let combined = if group.checker_scores.is_as_given() { sum } else { sum.min(*max_points) };
        let settled = self.settled.iter().find(|settled| settled.name == *name).map(|settled| settled.points);
        // Adding zero turns the -0 of an empty sum into 0.
        let points = settled.unwrap_or(if passes { combined } else { 0.0 }) + 0.0;
        anyhow::ensure!(
            points <= max_points * (1.0 + ROUNDING) || !self.settled.is_empty(),
            "group `{name}` earned {points} of {max_points} points"
        );
        self.outcomes.insert(name.clone(), Outcome { passes, points, members: members.len() });
        Ok((passes, points))
    }

    fn members(&mut self, group: &Group) -> anyhow::Result<Vec<(bool, f64)>> {
        let mut members: Vec<(bool, f64)> = Vec::new();
        let stopped =
            |members: &[(bool, f64)]| group.stop_at_failure && members.last().is_some_and(|(passed, _)| !passed);
        for test in self.tests.iter().filter(|test| test.group == group.name) {
            if stopped(&members) {
                break;
            }
            members.push(match (self.run)(test)? {
                (false, _) => (false, 0.0),
                (true, _) if group.max_points == 0.0 => (true, 0.0),
                (true, _) if group.checker_scores == CheckerScores::Ignored => (true, group.test_points),
                (true, Some(Points::Exactly(points))) if group.test_points > 0.0 => (
                    true,
                    if let CheckerScores::Scaled(factor) = group.checker_scores { points * factor } else { points },
                ),
                (true, Some(Points::Share(share))) => (true, share * group.test_points),
                (true, _) => (true, group.test_points),
            });
        }
        for inner in &group.groups {
            if stopped(&members) {
                break;
            }
            let result = self.group(inner)?;
            members.extend(inner.counts.then_some(result));
        }
        Ok(members)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{Combine, Spec, TestData};

    /// Tests are named `GROUP/x` and pass unless they are listed. Gives the score and the tests that ran.
    fn scored(root: &Group, failing: &[&str]) -> (u8, String) {
        let tests = ["a/1", "a/2", "b/1", "b/2", "b/3"]
            .map(|name| Test { group: name[..1].into(), ..Test::hidden(name, TestData::Rows(Vec::new())) });
        let mut ran = Vec::new();
        let mut run = |test: &Test| {
            ran.push(test.name.clone());
            Ok((!failing.contains(&test.name.as_str()), None))
        };
        (score(root, &tests, &mut run).unwrap().verdict().1, ran.join(" "))
    }

    #[test]
    fn a_failure_ends_its_own_group_and_those_that_require_it() {
        let mut root = Group::sum_of("", vec![Group::all_or_nothing("a", 3.0), Group::all_or_nothing("b", 7.0)]);
        assert_eq!(scored(&root, &[]).0, 100);
        assert_eq!(scored(&root, &["a/1"]), (70, "a/1 b/1 b/2 b/3".into()));
        root.groups[1].requires.push("a".into());
        assert_eq!(scored(&root, &["a/2"]), (0, "a/1 a/2".into()));
    }

    #[test]
    fn thirds_add_up_to_full_marks_and_an_ignored_group_costs_nothing() {
        let samples = Group { counts: false, ..Group::all_or_nothing("a", 5.0) };
        let thirds = Group { max_points: 100.0, test_points: 100.0 / 3.0, ..Group::sum_of("b", Vec::new()) };
        let root = Group { passes: Passes::All, ..Group::sum_of("", vec![samples, thirds]) };
        assert_eq!([scored(&root, &["a/1"]).0, scored(&root, &["b/2"]).0], [100, 67]);
    }

    /// One test in each of these groups.
    fn tests_in(groups: &[&str]) -> Vec<Test> {
        groups
            .iter()
            .map(|&name| Test { group: name.into(), ..Test::hidden(name, TestData::Rows(Vec::new())) })
            .collect()
    }

    fn root_of(a: f64, b: f64) -> Group {
        Group::sum_of("", vec![Group::all_or_nothing("a", a), Group::all_or_nothing("b", b)])
    }

    #[test]
    fn the_statement_lists_the_parts_that_add_up() {
        let alone = Group::sum_of("", vec![Group::all_or_nothing("a", 30.0)]);
        for (root, groups, offered) in [
            (
                Group { max_points: 80.0, test_points: 10.0, ..root_of(30.0, 40.0) },
                &["", "a", "b"][..],
                "Other tests 10, a 30, b 40",
            ),
            (Group { test_points: 10.0, ..root_of(30.0, 40.0) }, &["", "a", "b"], "a 30, b 40"),
            (Group { max_points: 50.0, ..root_of(30.0, 40.0) }, &["a", "b"], "All tests 50"),
            (Group { max_points: 30.0, combine: Combine::Average, ..root_of(30.0, 40.0) }, &["a", "b"], "All tests 30"),
            (Group { max_points: 0.25, ..root_of(0.25, 0.25) }, &["a", "b"], "All tests 0.25"),
            (Group { passes: Passes::All, ..root_of(30.0, 40.0) }, &["a", "b"], "All tests 70"),
            (Group { passes: Passes::All, ..root_of(30.0, 0.0) }, &["a", "b"], "a 30"),
            (Group { combine: Combine::Max, ..alone.clone() }, &["a"], "a 30"),
            (Group { max_points: 40.0, ..alone.clone() }, &["", "a"], "a 30"),
            (Group { max_points: 40.0, test_points: 10.0, ..alone }, &["a"], "a 30"),
        ] {
            let spec = Spec { scoring: Some(root), tests: tests_in(groups), ..Spec::default() };
            let rows: Vec<_> = offers(&spec).iter().map(|offer| format!("{} {}", offer.label, offer.points)).collect();
            assert_eq!(rows.join(", "), offered, "{:?}", spec.scoring);
        }
    }

    #[test]
    fn a_part_holds_the_tests_that_decide_it() {
        let tests = tests_in(&["", "a", "b"]);
        let held = |root: &Group| tests.iter().map(|test| parts(root, &tests)[0].holds(test)).collect::<Vec<_>>();
        let mut root = Group { max_points: 80.0, test_points: 10.0, ..root_of(30.0, 40.0) };
        assert_eq!(held(&root), [true, false, false]);
        root.combine = Combine::Max;
        root.groups[1].counts = false;
        assert_eq!(held(&root), [true, true, false]);
    }

    #[test]
    fn a_part_that_is_worth_nothing_is_reported_only_when_it_earns() {
        let root = Group { test_points: 10.0, ..root_of(30.0, 40.0) };
        let reported = |failing: &[&str]| {
            let run = &mut |test: &Test| Ok((!failing.contains(&test.name.as_str()), None));
            let groups = score(&root, &tests_in(&["", "a", "b"]), run).unwrap().groups;
            groups.iter().map(|group| group.points).collect::<Vec<_>>()
        };
        assert_eq!(reported(&["a"]), [10.0, 0.0, 40.0]);
        assert_eq!(reported(&[""]), [30.0, 40.0]);
        assert_eq!(rounded(-0.0).to_string(), "0");
    }

    #[test]
    fn the_checkers_points_count_as_their_group_says() {
        for (checker_scores, given, share) in [
            (CheckerScores::AsGiven, Points::Share(0.25), 0.25),
            (CheckerScores::AsGiven, Points::Exactly(2.0), 0.25),
            (CheckerScores::Scaled(3.0), Points::Exactly(2.0), 0.75),
            (CheckerScores::Scaled(3.0), Points::Exactly(4.0), 1.0),
            (CheckerScores::Ignored, Points::Exactly(2.0), 1.0),
        ] {
            let samples = Group { max_points: 0.0, ..Group::all_or_nothing("a", 8.0) };
            let root = Group::sum_of("", vec![samples, Group { checker_scores, ..Group::all_or_nothing("b", 8.0) }]);
            assert_eq!(score(&root, &tests_in(&["a", "b"]), &mut |_| Ok((true, Some(given)))).unwrap().share, share);
        }
    }
}
