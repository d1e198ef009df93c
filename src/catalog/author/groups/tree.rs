//! Edits to a package's tree of groups that keep its rules.

use std::collections::HashMap;

use crate::judge::code::scoring::ROUNDING;
use crate::problem::{Checker, Combine, Group, Spec, Test};

/// What one group is to become.
pub struct Edit {
    pub name: String,
    /// As [`own_points`] counts them.
    pub points: f64,
}

pub fn find<'a>(group: &'a Group, name: &str) -> Option<&'a Group> {
    group.walk().find(|group| group.name == name)
}

/// What a group's own tests are worth, without its inner groups.
pub fn own_points(group: &Group, tests: &[Test]) -> f64 {
    match group.combine {
        _ if group.groups.is_empty() => group.max_points,
        Combine::Sum => group.test_points * size(group, tests) as f64,
        Combine::Min | Combine::Max | Combine::Average => group.test_points,
    }
}

/// Whether it takes the checker's own scores, whose range is not known here, to reach the group's points.
pub fn is_scored_by_checker(group: &Group, tests: &[Test]) -> bool {
    best(group, tests) < group.max_points * (1.0 - ROUNDING)
}

/// `edits` go by the groups' old names. The tests in `after` name their groups by the new ones.
pub fn edited(old: &Group, edits: &HashMap<&str, Edit>, spec: &Spec, after: &[Test]) -> Group {
    let before = &spec.tests;
    let renamed = |name: &String| edits.get(name.as_str()).map_or(name, |edit| &edit.name).clone();
    let mut group = Group {
        name: renamed(&old.name),
        requires: old.requires.iter().map(renamed).collect(),
        groups: old.groups.iter().map(|inner| edited(inner, edits, spec, after)).collect(),
        ..*old
    };
    if let Some(&Edit { points, .. }) = edits.get(old.name.as_str()) {
        let count = size(&group, after);
        let is_changed = points != own_points(old, before) || count != size(old, before);
        if is_changed && !is_scored_by_checker(old, before) {
            group.test_points = if group.combine == Combine::Sum { points / count as f64 } else { points };
        }
        if is_changed && spec.checker != Checker::Tokens {
            let spread = if group.combine == Combine::Sum { size(old, before) as f64 / count as f64 } else { 1.0 };
            group.checker_scores = group.checker_scores.times(spread * points / own_points(old, before));
        }
        if group.groups.is_empty() {
            return Group { max_points: points, ..group };
        }
    }
    let old_best = best(old, before);
    let new_best = best(&group, after);
    if (new_best - old_best).abs() > old_best * ROUNDING {
        let headroom = if is_scored_by_checker(old, before) { old.max_points - old_best } else { 0.0 };
        group.max_points = new_best + headroom;
    }
    group
}

fn size(group: &Group, tests: &[Test]) -> usize {
    tests.iter().filter(|test| test.group == group.name).count()
}

fn best(group: &Group, tests: &[Test]) -> f64 {
    group.best(size(group, tests), group.test_points)
}
