//! A group tree as a flat list of parts whose points add up to the whole.
//!
//! The statement's table, a report's `groups` and a contest's points are all this one list. The tree is opened up
//! wherever it adds or averages. A group that takes the least or the best of its members, or all or nothing, is one part.

use super::{Outcomes, ROUNDING, rounded};
use crate::problem::{Combine, Group, Passes, Spec, Test};

pub struct Part<'a> {
    pub group: &'a Group,
    pub max_points: f64,
    /// What one of the group's points is worth in the whole. Less than 1 inside an average.
    weight: f64,
    /// Whether it is only the group's own tests, and its inner groups are parts of their own.
    is_remainder: bool,
    /// It earns nothing unless all of these pass.
    enclosing: Vec<&'a Group>,
}

/// A row of the statement's table of points.
pub struct Offer<'a> {
    pub label: &'a str,
    pub points: f64,
    /// How its inner groups are combined, if it has any.
    pub rule: Option<String>,
}

pub fn parts<'a>(root: &'a Group, tests: &[Test]) -> Vec<Part<'a>> {
    let mut found = Vec::new();
    collect(root, tests, 1.0, &[], &mut found);
    found
}

/// Empty for a problem with no groups.
pub fn offers(spec: &Spec) -> Vec<Offer<'_>> {
    let mut parts = spec.scoring.as_ref().map(|root| parts(root, &spec.tests)).unwrap_or_default();
    parts.retain(|part| part.max_points > 0.0);
    let count = parts.len();
    let offers = parts.into_iter().map(|part| Offer {
        label: label(&part.group.name, count),
        points: rounded(part.max_points),
        rule: part.rule(),
    });
    offers.collect()
}

/// What people call the part of this name, where there are `count` parts.
pub fn label(name: &str, count: usize) -> &str {
    match name {
        "" | "secret" if count == 1 => "All tests",
        "" | "secret" => "Other tests",
        _ => name.strip_prefix("secret/").unwrap_or(name),
    }
}

fn collect<'a>(group: &'a Group, tests: &[Test], weight: f64, enclosing: &[&'a Group], found: &mut Vec<Part<'a>>) {
    let part = |max_points, weight: f64, is_remainder| Part {
        group,
        max_points: max_points * weight,
        weight,
        is_remainder,
        enclosing: enclosing.to_vec(),
    };
    let own_tests = tests.iter().filter(|test| test.group == group.name).count();
    let Some(divisor) = divisor(group, own_tests) else {
        found.push(part(group.max_points, weight, false));
        return;
    };
    if own_tests > 0 && group.test_points > 0.0 {
        let rest = group.max_points * divisor - earning(group).map(|inner| inner.max_points).sum::<f64>();
        found.push(part(tidy(rest), weight / divisor, true));
    }
    let enclosing = [enclosing, &[group]].concat();
    for inner in earning(group) {
        collect(inner, tests, weight / divisor, &enclosing, found);
    }
}

/// If the group always earns the sum of its members' points over some number, that number.
fn divisor(group: &Group, own_tests: usize) -> Option<f64> {
    let members = own_tests + group.groups.iter().filter(|inner| inner.counts).count();
    let divisor = match group.combine {
        _ if members == 1 => 1.0,
        Combine::Sum => 1.0,
        // An average that ends early is taken over fewer members.
        Combine::Average if !group.stop_at_failure || group.passes == Passes::All => members as f64,
        Combine::Average | Combine::Min | Combine::Max => return None,
    };
    let inner_points: f64 = earning(group).map(|inner| inner.max_points).sum();
    let fits = inner_points > 0.0 && inner_points / divisor <= group.max_points * (1.0 + ROUNDING);
    (fits && !is_all_or_nothing(group)).then_some(divisor)
}

/// Whether a failed test in any of several groups costs the points of all of them.
fn is_all_or_nothing(group: &Group) -> bool {
    group.passes == Passes::All && earning(group).count() > 1 && earning(group).all(|inner| inner.passes == Passes::All)
}

fn earning(group: &Group) -> impl Iterator<Item = &Group> {
    group.groups.iter().filter(|inner| inner.counts && inner.max_points > 0.0)
}

/// Takes away what a subtraction leaves of equal sums.
fn tidy(difference: f64) -> f64 {
    if difference > ROUNDING { difference } else { 0.0 }
}

impl Part<'_> {
    /// Whether the test decides this part's points.
    pub fn holds(&self, test: &Test) -> bool {
        fn within(group: &Group, test: &Test) -> bool {
            group.name == test.group || group.groups.iter().any(|inner| inner.counts && within(inner, test))
        }
        if self.is_remainder { self.group.name == test.group } else { within(self.group, test) }
    }

    pub(super) fn earned(&self, outcomes: &Outcomes) -> f64 {
        let of = |group: &Group| outcomes.get(&group.name).copied().unwrap_or_default();
        let outcome = of(self.group);
        if !outcome.passes || self.enclosing.iter().any(|group| !of(group).passes) {
            return 0.0;
        }
        if !self.is_remainder {
            return outcome.points * self.weight;
        }
        let divisor = if self.group.combine == Combine::Average { outcome.members as f64 } else { 1.0 };
        tidy(outcome.points * divisor - earning(self.group).map(|inner| of(inner).points).sum::<f64>()) * self.weight
    }

    fn rule(&self) -> Option<String> {
        let group = self.group;
        if self.is_remainder || earning(group).count() < 2 {
            return None;
        }
        let list = |describe: &dyn Fn(&Group) -> String| earning(group).map(describe).collect::<Vec<_>>().join(", ");
        let name = |inner: &Group| label(&inner.name, 0).to_owned();
        if is_all_or_nothing(group) {
            return Some(format!("Only for passing all of {}", list(&name)));
        }
        let combined = match group.combine {
            Combine::Sum => "sum",
            Combine::Min => "least",
            Combine::Max => "best",
            Combine::Average => "mean",
        };
        let worth = |inner: &Group| format!("{} ({})", name(inner), rounded(inner.max_points * self.weight));
        Some(format!("The {combined} of {}", list(&worth)))
    }
}
