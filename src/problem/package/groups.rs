//! How a scoring problem's folders earn points: by the legacy default grader, or by `test_group.yaml`.

use super::data::Folder;
use super::{Reader, unsupported};
use crate::error::{Error, Result};
use crate::problem::{Checker, Combine, Group, Passes};

impl Reader<'_> {
    pub(super) fn scoring(&self, root: &Folder, checker: &Checker) -> Result<Group> {
        let group = if self.has_legacy_groups(root) {
            let ignores_samples = root.own.words("grader_flags").iter().any(|flag| flag == "ignore_sample");
            self.legacy_group(root, checker, ignores_samples)?
        } else {
            let mut earlier = Vec::new();
            let groups = root.folders.iter().map(|folder| group(folder, &mut earlier));
            Group::sum_of("", groups.collect::<Result<_>>()?)
        };
        if group.max_points > 0.0 && group.max_points.is_finite() {
            return Ok(group);
        }
        Err(Error::invalid("The package is a scoring problem, but its tests can earn no points."))
    }

    fn legacy_group(&self, folder: &Folder, checker: &Checker, ignores_samples: bool) -> Result<Group> {
        let settings = &folder.inherited;
        if settings.number("reject_score").ok().is_none_or(|score| score.is_some_and(|score| score > 0.0)) {
            return Err(unsupported(format!("points for a failed test (`reject_score` in `{}`)", settings.path)));
        }
        let groups = folder.folders.iter().map(|inner| self.legacy_group(inner, checker, ignores_samples));
        let mut group = Group {
            test_points: settings.number("accept_score")?.unwrap_or(1.0),
            passes: Passes::All,
            stop_at_failure: match settings.text("on_reject").as_deref() {
                None | Some("break") => true,
                Some("continue") => false,
                Some(_) => return Err(settings.wrong("on_reject", "`break` or `continue`")),
            },
            ..Group::sum_of(&folder.name, groups.collect::<Result<_>>()?)
        };
        apply_grader_flags(&mut group, &settings.words("grader_flags"))?;
        let last_test = folder.tests.iter().max();
        let is_mixed = folder.folders.first().is_some_and(|inner| last_test.is_some_and(|test| *test > inner.name));
        if is_mixed && group.stop_at_failure && group.passes != Passes::All {
            return Err(unsupported(format!(
                "a score that depends on how tests and groups alternate in `{}`",
                group.name
            )));
        }

        let ceiling = match settings.words("range").as_slice() {
            [] => f64::INFINITY,
            [_, most] => {
                most.parse().ok().filter(|most| *most >= 0.0).ok_or_else(|| settings.wrong("range", "two numbers"))?
            }
            _ => return Err(settings.wrong("range", "two numbers")),
        };
        // The draft has no word for a checker that gives scores; a range on the group is the only sign.
        let may_score = !self.config.is_legacy && *checker != Checker::Tokens && folder.own.get("range").is_some();
        let checker_scores = self.config.validation.iter().any(|word| word == "score");
        let best_test = if checker_scores || may_score && ceiling.is_finite() { ceiling } else { group.test_points };
        group.max_points = group.best(folder.tests.len(), best_test).min(ceiling);
        if folder.name.split('/').next() == Some("sample") && ignores_samples {
            (group.max_points, group.test_points, group.counts) = (0.0, 0.0, false);
        } else if group.max_points.is_infinite() {
            return Err(unsupported(format!("an unbounded score (no finite `range` for `data/{}`)", folder.name)));
        } else if checker_scores && group.max_points > 0.0 {
            // A group whose tests are worth nothing would not listen to the checker's scores.
            group.test_points = group.test_points.max(f64::MIN_POSITIVE);
        }
        Ok(group)
    }
}

fn apply_grader_flags(group: &mut Group, flags: &[String]) -> Result<()> {
    let mut always = false;
    let mut any = false;
    for flag in flags {
        match flag.as_str() {
            "worst_error" | "first_error" => always = false,
            "always_accept" => always = true,
            "accept_if_any_accepted" => any = true,
            "ignore_sample" => {}
            other => group.combine = other.parse().map_err(|_| unsupported(format!("the grader flag `{other}`")))?,
        }
    }
    group.passes = match (always, any) {
        (true, _) => Passes::Always,
        (false, true) => Passes::Any,
        (false, false) => Passes::All,
    };
    Ok(())
}

/// `earlier` gathers the groups that this one may require.
fn group(folder: &Folder, earlier: &mut Vec<String>) -> Result<Group> {
    let name = folder.name.as_str();
    let settings = &folder.own;
    let requires = settings.words("require_pass");
    if let Some(missing) = requires.iter().find(|wanted| !earlier.contains(wanted) && *wanted != "sample") {
        return Err(settings.wrong("require_pass", &format!("an earlier group, which `{missing}` is not")));
    }
    // Where there are no samples, all of them pass.
    let requires = requires.into_iter().filter(|wanted| earlier.contains(wanted)).collect();
    let groups = folder.folders.iter().map(|inner| group(inner, earlier)).collect::<Result<Vec<_>>>()?;
    earlier.push(name.to_owned());
    if name.split('/').next() == Some("sample") {
        return Ok(Group { counts: false, groups, ..Group::all_or_nothing(name, 0.0) });
    }
    let is_secret = name == "secret";
    let max_points = match settings.text("max_score").as_deref() {
        None if is_secret => 100.0,
        None | Some("unbounded") => return Err(unsupported(format!("an unbounded score (`max_score` of `{name}`)"))),
        Some(_) => settings.number("max_score")?.unwrap_or_default(),
    };
    if !groups.is_empty() && !folder.tests.is_empty() {
        return Err(Error::Invalid(format!("`data/{name}` must hold either tests or groups, but it has both.")));
    }
    let whole = Group { requires, groups, ..Group::all_or_nothing(name, max_points) };
    let aggregation = settings.text("score_aggregation");
    match aggregation.as_deref().unwrap_or(if is_secret { "sum" } else { "pass-fail" }) {
        "min" => Ok(whole),
        "pass-fail" if whole.groups.is_empty() => Ok(whole),
        // All or nothing, whatever its groups say that they are worth.
        "pass-fail" => {
            let worth_all = |inner| Group { max_points, test_points: max_points, ..inner };
            Ok(Group { groups: whole.groups.into_iter().map(worth_all).collect(), ..whole })
        }
        "sum" => {
            let total: f64 = whole.groups.iter().map(|inner| inner.max_points).sum();
            if total > max_points {
                return Err(Error::Invalid(format!(
                    "The groups in `{name}` are worth {total} of {max_points} points."
                )));
            }
            let test_points = max_points / folder.tests.len().max(1) as f64;
            Ok(Group { test_points, combine: Combine::Sum, passes: Passes::Always, stop_at_failure: false, ..whole })
        }
        _ => Err(settings.wrong("score_aggregation", "`pass-fail`, `sum` or `min`")),
    }
}
