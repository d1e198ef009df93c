//! Groups of tests with points.

mod tree;

use std::collections::{BTreeMap, HashMap};

use super::{fingerprint, overtaken};
use crate::catalog::Editor;
use crate::error::{Error, Result};
use crate::judge::code::scoring;
use crate::problem::{Checker, CheckerScores, Combine, Group, Spec};
use tree::Edit;

const MAX_GROUPS: usize = 50;
const MAX_POINTS: f64 = 1_000_000.0;
const KEEPS_ITS_GROUPS: &str =
    "The package's rules say which groups there are. To add or remove one, first replace the rules with a plain sum.";

/// In a package's tree, the rows are its [earning](Self::earning) groups, in order.
pub struct Grouping {
    /// Names, as the statement has them, and points. An unused row keeps its place, since refusals count the rows.
    pub groups: Vec<Option<(String, f64)>>,
    /// By test's name, the position of its group.
    pub members: BTreeMap<String, usize>,
}

impl Grouping {
    pub fn of(spec: &Spec) -> Self {
        let groups = Self::earning(spec);
        let position = |name: &str| groups.iter().position(|group| group.name == name);
        let row = |group: &&Group| Some((Self::label(spec, &group.name).into(), tree::own_points(group, &spec.tests)));
        Self {
            groups: groups.iter().map(row).collect(),
            members: spec.tests.iter().filter_map(|test| Some((test.name.clone(), position(&test.group)?))).collect(),
        }
    }

    /// The groups whose own tests earn points.
    pub fn earning(spec: &Spec) -> Vec<&Group> {
        let has_tests = |group: &&Group| spec.tests.iter().any(|test| test.group == group.name);
        let groups = spec.scoring.iter().flat_map(Group::walk);
        groups.filter(|group| group.counts && group.test_points > 0.0).filter(has_tests).collect()
    }

    /// What the statement calls the group of this name.
    pub fn label<'a>(spec: &Spec, name: &'a str) -> &'a str {
        scoring::label(name, Self::earning(spec).len())
    }

    /// Whether the problem has a package's tree, which is more than a sum of all-or-nothing groups.
    pub fn has_rules(spec: &Spec) -> bool {
        let plain = Self::earning(spec).into_iter().map(|group| Group {
            checker_scores: group.checker_scores,
            ..Group::all_or_nothing(&group.name, group.max_points)
        });
        spec.scoring.as_ref().is_some_and(|root| *root != Group::sum_of("", plain.collect()))
    }

    /// The earning groups as all or nothing, added up. One with a row in the statement keeps that row's points.
    pub fn plain_sum(spec: &Spec) -> Group {
        let parts = spec.scoring.as_ref().map(|root| scoring::parts(root, &spec.tests)).unwrap_or_default();
        let plain = |group: &Group| {
            let part = parts.iter().find(|part| part.group.name == group.name && part.max_points > 0.0);
            let points = part.map_or_else(|| tree::own_points(group, &spec.tests), |part| part.max_points);
            Group { checker_scores: CheckerScores::Ignored, ..Group::all_or_nothing(&group.name, points) }
        };
        Group::sum_of("", Self::earning(spec).into_iter().map(plain).collect())
    }

    pub fn fingerprint(spec: &Spec) -> String {
        fingerprint(&(&spec.scoring, spec.tests.iter().map(|test| (&test.name, &test.group)).collect::<Vec<_>>()))
    }

    /// The refusal of the points in a row, which is counted from 0.
    pub fn needs_points(position: usize) -> Error {
        Error::Invalid(format!("Group {} needs points: a plain number above 0, up to {MAX_POINTS}.", position + 1))
    }

    fn apply(&self, spec: &mut Spec) -> Result<()> {
        let old = spec.clone();
        let saved = Self::of(&old);
        let rows = self.checked_rows(&old, &saved)?;
        let has_rules = Self::has_rules(&old);
        let is_grouped = rows.iter().any(Option::is_some);
        let unscored_samples = old.scoring.as_ref().and_then(|root| tree::find(root, "sample"));
        let unscored_samples = unscored_samples.filter(|group| group.test_points == 0.0);
        for (test, number) in spec.tests.iter_mut().zip(1..) {
            let row = self.members.get(&test.name).and_then(|position| rows.get(*position)?.as_ref());
            let earns_nothing = old.scoring.is_some() && !saved.members.contains_key(&test.name);
            test.group = match (row, unscored_samples) {
                (Some(row), _) => row.name.clone(),
                _ if earns_nothing => continue,
                (None, Some(samples)) if test.sample => samples.name.clone(),
                _ if !has_rules && (test.sample || !is_grouped) => String::new(),
                _ => return Err(Error::Invalid(format!("Test {number} is in no named group, so it would not count."))),
            };
        }
        let earning = Self::earning(&old);
        spec.scoring = match &old.scoring {
            Some(root) if has_rules => {
                let names = earning.iter().map(|group| group.name.as_str());
                let edits: HashMap<_, _> = names.zip(rows.into_iter().flatten()).collect();
                Some(tree::edited(root, &edits, &old, &spec.tests))
            }
            _ => {
                let groups = rows.iter().enumerate().filter_map(|(position, row)| {
                    let Edit { name, points } = row.as_ref()?;
                    let namesake = earning.iter().find(|group| group.name == *name);
                    let checker_scores = match namesake.or(earning.get(position)) {
                        Some(was) if was.max_points == *points => was.checker_scores,
                        _ if old.checker == Checker::Tokens => CheckerScores::AsGiven,
                        Some(was) => was.checker_scores.times(points / was.max_points),
                        None => CheckerScores::Scaled(1.0),
                    };
                    Some(Group { checker_scores, ..Group::all_or_nothing(name, *points) })
                });
                is_grouped.then(|| Group::sum_of("", groups.collect()))
            }
        };
        Ok(())
    }

    /// One for each row, with None for an unused one.
    fn checked_rows(&self, spec: &Spec, saved: &Self) -> Result<Vec<Option<Edit>>> {
        let earning = Self::earning(spec);
        let rules = spec.scoring.as_ref().filter(|_| Self::has_rules(spec));
        let mut rows: Vec<Option<Edit>> = Vec::new();
        for (position, row) in self.groups.iter().enumerate() {
            if rules.is_some() && row.is_none() == (position < earning.len()) {
                return Err(Error::invalid(KEEPS_ITS_GROUPS));
            }
            let &Some((ref label, points)) = row else {
                rows.push(None);
                continue;
            };
            let refuse = |cause: &str| Err(Error::Invalid(format!("Group {} {cause}.", position + 1)));
            let namesake = saved.groups.iter().flatten().position(|(saved, _)| saved == label);
            let name = match namesake {
                Some(index) => earning[index].name.clone(),
                // A package's groups are named by their paths.
                None if !label.split('/').all(|part| super::plain_name(part).is_ok_and(|plain| plain == part)) => {
                    return refuse("needs a name of Latin letters, digits and hyphens, with no spaces");
                }
                None if rules.is_some() => format!("secret/{label}"),
                None => label.to_owned(),
            };
            if rows.iter().flatten().any(|row| row.name == name) {
                return refuse("has the name of an earlier group");
            }
            let keeps_points = matches!(saved.groups.get(position), Some(Some((_, saved))) if *saved == points);
            if !keeps_points && !(0.001..=MAX_POINTS).contains(&points) {
                return Err(Self::needs_points(position));
            }
            if !spec.tests.iter().any(|test| self.members.get(&test.name) == Some(&position)) {
                return refuse("has no tests, so nobody could earn its points");
            }
            if let Some(root) = rules {
                let group = earning[position];
                if name != group.name && !group.name.starts_with("secret/") {
                    return refuse("is one of the package format's own folders, so it keeps its name");
                }
                if namesake.is_none() && tree::find(root, &name).is_some() {
                    return refuse("has the name of another of the package's groups");
                }
                if points != tree::own_points(group, &spec.tests) && tree::is_scored_by_checker(group, &spec.tests) {
                    return refuse("gets its points from the checker, so they cannot be changed here");
                }
            }
            rows.push(Some(Edit { name, points }));
        }
        let count = rows.iter().flatten().count();
        if rules.is_some() && count != earning.len() {
            return Err(Error::invalid(KEEPS_ITS_GROUPS));
        }
        if count > MAX_GROUPS.max(earning.len()) {
            return Err(Error::TooLarge(format!("A problem may have at most {MAX_GROUPS} groups.")));
        }
        Ok(rows)
    }
}

/// Keeps a group that adds up its tests worth the same in all, after tests joined or left it.
pub(super) fn share_points(spec: &mut Spec, name: &str, count_before: usize) {
    fn find<'a>(group: &'a mut Group, name: &str) -> Option<&'a mut Group> {
        if group.name == name { Some(group) } else { group.groups.iter_mut().find_map(|inner| find(inner, name)) }
    }
    let count = spec.tests.iter().filter(|test| test.group == name).count();
    let Some(group) = spec.scoring.as_mut().and_then(|root| find(root, name)) else { return };
    if group.combine == Combine::Sum && group.test_points > 0.0 && count > 0 {
        let inner: f64 = group.groups.iter().filter(|inner| inner.counts).map(|inner| inner.max_points).sum();
        group.test_points = (group.max_points - inner).max(0.0) / count as f64;
        if spec.checker != Checker::Tokens {
            group.checker_scores = group.checker_scores.times(count_before.max(1) as f64 / count as f64);
        }
    }
}

impl Editor {
    pub async fn save_groups(&self, seen: &str, grouping: &Grouping) -> Result<()> {
        self.change_groups(seen, |spec| grouping.apply(spec)).await
    }

    /// Replaces a package's rules with [`Grouping::plain_sum`].
    pub async fn flatten_groups(&self, seen: &str) -> Result<()> {
        let flatten = |spec: &mut Spec| {
            let root = Grouping::plain_sum(spec);
            for test in spec.tests.iter_mut().filter(|test| tree::find(&root, &test.group).is_none()) {
                test.group.clear();
            }
            spec.scoring = (!root.groups.is_empty()).then_some(root);
            Ok(())
        };
        self.change_groups(seen, flatten).await
    }

    async fn change_groups(&self, seen: &str, apply: impl FnOnce(&mut Spec) -> Result<()>) -> Result<()> {
        self.change(|problem| {
            let before = Grouping::fingerprint(&problem.spec);
            let applied = apply(&mut problem.spec);
            let is_repeat = applied.is_ok() && before == Grouping::fingerprint(&problem.spec);
            if before != seen && !is_repeat { Err(overtaken("the tests or their groups")) } else { applied }
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::code::scoring::score;
    use crate::problem::{Test, TestData};

    #[test]
    fn a_group_that_adds_up_its_tests_is_worth_the_same_with_one_more() {
        let test = |name| Test { group: "all".into(), ..Test::hidden(name, TestData::Rows(Vec::new())) };
        let halves = Group { max_points: 100.0, test_points: 50.0, ..Group::sum_of("all", Vec::new()) };
        let mut spec = Spec { scoring: Some(halves), tests: ["a", "b", "c", "d"].map(test).into(), ..Spec::default() };
        share_points(&mut spec, "all", 2);
        let scored = score(spec.scoring.as_ref().unwrap(), &spec.tests, &mut |test| Ok((test.name != "a", None)));
        assert_eq!(scored.unwrap().verdict().1, 75);
    }
}
