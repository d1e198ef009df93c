//! Groups of tests with points.

use std::collections::BTreeMap;

use super::{fingerprint, overtaken};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::problem::{Combine, Group, Spec};
use crate::text;

const MAX_GROUPS: usize = 50;
const MAX_POINTS: f64 = 1_000_000.0;

/// Groups as they stand in the form. Each earns its points when all of its tests pass.
#[derive(Clone, PartialEq)]
pub struct Grouping {
    /// Names and points. A row with neither is unused.
    pub groups: Vec<(String, String)>,
    /// By test's name, the position of its group.
    pub members: BTreeMap<String, usize>,
}

impl Grouping {
    pub fn of(spec: &Spec) -> Self {
        let groups = Self::earning(spec);
        let position = |name: &str| groups.iter().position(|group| group.name == name);
        Self {
            groups: groups.iter().map(|group| (group.name.clone(), group.max_points.to_string())).collect(),
            members: spec.tests.iter().filter_map(|test| Some((test.name.clone(), position(&test.group)?))).collect(),
        }
    }

    /// The groups whose own tests earn points.
    pub fn earning(spec: &Spec) -> Vec<&Group> {
        fn collect<'a>(group: &'a Group, spec: &Spec, found: &mut Vec<&'a Group>) {
            if group.counts && group.test_points > 0.0 && spec.tests.iter().any(|test| test.group == group.name) {
                found.push(group);
            }
            group.groups.iter().for_each(|inner| collect(inner, spec, found));
        }
        let mut found = Vec::new();
        spec.scoring.iter().for_each(|root| collect(root, spec, &mut found));
        found
    }

    /// Whether the problem has rules, from a package, that this form cannot express.
    pub fn would_simplify(spec: &Spec) -> bool {
        Self::of(spec).scoring().ok().as_ref() != Some(&spec.scoring)
    }

    pub fn fingerprint(spec: &Spec) -> String {
        fingerprint(&(&spec.scoring, spec.tests.iter().map(|test| (&test.name, &test.group)).collect::<Vec<_>>()))
    }

    fn scoring(&self) -> Result<Option<Group>> {
        let mut groups: Vec<Group> = Vec::new();
        for (position, (name, points)) in self.groups.iter().enumerate() {
            let (name, points) = (name.trim(), points.trim());
            if name.is_empty() && points.is_empty() {
                continue;
            }
            let refuse = |cause: &str| Err(Error::Invalid(format!("Group {} {cause}.", position + 1)));
            // A package's groups are named by their paths.
            if !name.split('/').all(|part| super::plain_name(part).is_ok_and(|plain| plain == part)) {
                return refuse("needs a name of Latin letters, digits and hyphens, with no spaces");
            }
            if groups.iter().any(|group| group.name == name) {
                return refuse("has the name of an earlier group");
            }
            // A package's shares, such as a third of 100, come back with all their decimals.
            let points = text::decimal(points, usize::MAX);
            let Some(points) = points.filter(|points| (0.001..=MAX_POINTS).contains(points)) else {
                return refuse("needs points: a plain number above 0, up to 1000000");
            };
            if !self.members.values().any(|member| *member == position) {
                return refuse("has no tests, so nobody could earn its points");
            }
            groups.push(Group::all_or_nothing(name, points));
        }
        if groups.len() > MAX_GROUPS {
            return Err(Error::TooLarge(format!("A problem may have at most {MAX_GROUPS} groups.")));
        }
        Ok((!groups.is_empty()).then(|| Group::sum_of("", groups)))
    }

    fn apply(&self, spec: &mut Spec) -> Result<()> {
        spec.scoring = self.scoring()?;
        for (test, number) in spec.tests.iter_mut().zip(1..) {
            let row = self.members.get(&test.name).and_then(|position| self.groups.get(*position));
            test.group = row.map_or("", |(name, _)| name.trim()).to_owned();
            if spec.scoring.is_some() && test.group.is_empty() && !test.sample {
                return Err(Error::Invalid(format!("Test {number} is in no named group, so it would not count.")));
            }
        }
        Ok(())
    }
}

/// Keeps a group that adds up its tests worth the same in all, after tests joined or left it.
pub fn share_points(spec: &mut Spec, name: &str) {
    fn find<'a>(group: &'a mut Group, name: &str) -> Option<&'a mut Group> {
        if group.name == name { Some(group) } else { group.groups.iter_mut().find_map(|inner| find(inner, name)) }
    }
    let count = spec.tests.iter().filter(|test| test.group == name).count();
    let Some(group) = spec.scoring.as_mut().and_then(|root| find(root, name)) else { return };
    if group.combine == Combine::Sum && group.test_points > 0.0 && count > 0 {
        let inner: f64 = group.groups.iter().filter(|inner| inner.counts).map(|inner| inner.max_points).sum();
        group.test_points = (group.max_points - inner).max(0.0) / count as f64;
    }
}

impl Catalog {
    pub async fn save_groups(&self, id: i64, seen: &str, typed: &Grouping) -> Result<()> {
        let edit = self.change(id, |problem| {
            let before = Grouping::fingerprint(&problem.spec);
            let applied = typed.apply(&mut problem.spec);
            let is_repeat = applied.is_ok() && before == Grouping::fingerprint(&problem.spec);
            if before != seen && !is_repeat { Err(overtaken("the tests or their groups")) } else { applied }
        });
        edit.await.map(drop)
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
        share_points(&mut spec, "all");
        let scored = score(spec.scoring.as_ref().unwrap(), &spec.tests, &mut |test| Ok((test.name != "a", None)));
        assert_eq!(scored.unwrap().verdict().1, 75);
    }
}
