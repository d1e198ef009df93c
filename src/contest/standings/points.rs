//! IOI points: the best of each of a problem's [parts](scoring::parts) over a team's submissions.
//!
//! A problem may be edited while the contest runs, so the submissions may have been judged by different groups. Each
//! version that judged one is tried in turn, with the others' results carried over to its groups, and the best counts.
//! So no group counts twice, and a team never has less than its best submission.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Submission;
use crate::judge::code::scoring::{self, ROUNDING};
use crate::judge::{GroupReport, Verdict};
use crate::problem::{Spec, Test, TestData};

const PASS_FAIL_POINTS: f64 = 100.0;

/// What stands for the groups of a problem that has none.
pub fn pass_fail(is_accepted: bool) -> Vec<GroupReport> {
    let points = if is_accepted { PASS_FAIL_POINTS } else { 0.0 };
    vec![GroupReport { name: String::new(), points, max_points: PASS_FAIL_POINTS }]
}

/// A result's groups, from the JSON that its report holds.
pub fn groups_of(stored: Option<&str>, verdict: Option<Verdict>) -> serde_json::Result<Vec<GroupReport>> {
    let groups: Vec<_> = stored.map(serde_json::from_str).transpose()?.unwrap_or_default();
    Ok(if groups.is_empty() { pass_fail(verdict == Some(Verdict::Accepted)) } else { groups })
}

/// Which tests make up each part of one version of a problem.
pub struct Layout {
    tests: HashSet<String>,
    parts: Vec<PartLayout>,
}

struct PartLayout {
    name: String,
    tests: Vec<String>,
    /// Of the tests' inputs, since a package's tests are renamed with their group.
    digest: u64,
}

impl Layout {
    pub fn of(spec: &Spec) -> Self {
        let describe = |name: &str, holds: &dyn Fn(&Test) -> bool| {
            let mut hasher = DefaultHasher::new();
            let mut tests = Vec::new();
            for test in spec.tests.iter().filter(|test| holds(test)) {
                match &test.data {
                    TestData::Files { input, .. } => (input, &test.checker_args).hash(&mut hasher),
                    TestData::Rows(_) | TestData::Generated(_) | TestData::Drawn(_) => test.name.hash(&mut hasher),
                }
                tests.push(test.name.clone());
            }
            PartLayout { name: name.to_owned(), tests, digest: hasher.finish() }
        };
        let parts = match &spec.scoring {
            Some(root) => {
                let parts = scoring::parts(root, &spec.tests);
                parts.iter().map(|part| describe(&part.group.name, &|test| part.holds(test))).collect()
            }
            None => vec![describe("", &|_| true)],
        };
        Self { tests: spec.tests.iter().map(|test| test.name.clone()).collect(), parts }
    }
}

impl PartLayout {
    fn tests_also_in(&self, other: &Layout) -> HashSet<&String> {
        self.tests.iter().filter(|name| other.tests.contains(*name)).collect()
    }
}

/// A part of one version that tells of a part of another.
struct Link {
    from: String,
    to: String,
    /// Otherwise `from` has more tests, and only its full points tell of `to`.
    is_same: bool,
}

/// The links between versions, by the ids of the one carried from and the one carried to.
#[derive(Default)]
pub struct Carryover(HashMap<(i64, i64), Vec<Link>>);

impl Carryover {
    /// Groups are told by their tests, whatever they are called. Tests that only one version has are left aside.
    pub fn link(&mut self, (from_id, from): (i64, &Layout), (to_id, to): (i64, &Layout)) {
        let mut links = Vec::new();
        for source in &from.parts {
            let passed = source.tests_also_in(to);
            for target in &to.parts {
                let needed = target.tests_also_in(from);
                let is_same = source.digest == target.digest
                    || needed == passed && (!needed.is_empty() || source.name == target.name);
                if is_same || !needed.is_empty() && needed.is_subset(&passed) {
                    links.push(Link { from: source.name.clone(), to: target.name.clone(), is_same });
                }
            }
        }
        self.0.insert((from_id, to_id), links);
    }

    /// What these judged submissions at one problem earn together.
    pub fn points(&self, submissions: &[&Submission]) -> f64 {
        let versions: BTreeSet<_> = submissions.iter().map(|submission| submission.version_id).collect();
        scoring::rounded(versions.into_iter().map(|version| self.points_by(version, submissions)).fold(0.0, f64::max))
    }

    fn points_by(&self, version_id: i64, submissions: &[&Submission]) -> f64 {
        // The points so far, and the most there can be.
        let mut best = BTreeMap::new();
        let own = submissions.iter().filter(|submission| submission.version_id == version_id);
        for group in own.flat_map(|submission| &submission.groups) {
            let (points, _) = best.entry(&group.name).or_insert((group.points, group.max_points));
            *points = group.points.max(*points);
        }
        for submission in submissions {
            for link in self.0.get(&(submission.version_id, version_id)).into_iter().flatten() {
                let source = submission.groups.iter().find(|group| group.name == link.from && group.max_points > 0.0);
                let (Some(source), Some((points, max_points))) = (source, best.get_mut(&link.to)) else { continue };
                let share = source.points / source.max_points;
                if link.is_same || share >= 1.0 - ROUNDING {
                    *points = (share * *max_points).max(*points);
                }
            }
        }
        best.into_values().map(|(points, _)| points).sum()
    }
}

#[cfg(test)]
mod tests;
