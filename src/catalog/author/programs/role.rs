//! What each of a problem's programs is for, and its place in the spec.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::problem::tokens::TokenChecker;
use crate::problem::{Checker, MistakeText, Solution, Sources, Spec};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    #[default]
    Reference,
    Validator,
    Checker,
    Interactor,
    Wrong,
    Slow,
    BruteForce,
}

impl Role {
    /// Those that a new program of this problem may have. The first is the usual one.
    pub fn offered(spec: &Spec) -> &'static [Self] {
        match spec.recurrence {
            Some(_) => &[Self::BruteForce, Self::Reference, Self::Slow],
            None => &[Self::Reference, Self::Validator, Self::Checker, Self::Interactor, Self::Wrong, Self::Slow],
        }
    }

    /// Its name for people, and what it does.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Reference => ("Reference solution", "Is right. The first one fills in the answers."),
            Self::Validator => {
                ("Input validator", "Reads an input, and exits with 42 if it is within the constraints.")
            }
            Self::Checker => (
                "Checker",
                "Gets the paths of the input, the answer and a feedback folder, and reads the learner's output. \
                 Exits with 42 to accept or 43 to reject.",
            ),
            Self::Interactor => ("Interactor", "Is called like a checker, but talks to the learner's running program."),
            Self::Wrong => ("Known-wrong solution", "Learners' test cases earn points by catching these."),
            Self::Slow => ("Too-slow solution", "Should run out of time, which shows that the limit is tight."),
            Self::BruteForce => ("Brute force", "Verifying holds the recurrence to it on 3,000 small inputs."),
        }
    }

    pub(super) fn of_solution(solution: &Solution) -> Self {
        match solution.folder.as_str() {
            _ if solution.is_reference() => Self::Reference,
            "time_limit_exceeded" => Self::Slow,
            "brute_force" => Self::BruteForce,
            _ => Self::Wrong,
        }
    }

    pub(super) fn folder(self) -> Option<&'static str> {
        match self {
            Self::Reference => Some("accepted"),
            Self::Wrong => Some("wrong_answer"),
            Self::Slow => Some("time_limit_exceeded"),
            Self::BruteForce => Some("brute_force"),
            Self::Validator | Self::Checker | Self::Interactor => None,
        }
    }

    pub(super) fn decides(self) -> bool {
        matches!(self, Self::Checker | Self::Interactor)
    }
}

pub fn programs(spec: &Spec) -> Vec<(Role, &Sources)> {
    let mut all: Vec<_> = spec.solutions.iter().map(|each| (Role::of_solution(each), &each.sources)).collect();
    all.extend(spec.validators.iter().map(|sources| (Role::Validator, sources)));
    let decider = if spec.is_interactive() { Role::Interactor } else { Role::Checker };
    all.extend(spec.checker.programs().iter().map(|sources| (decider, sources)));
    all.sort_by_key(|(role, _)| *role as u8);
    all
}

/// A program that keeps its role keeps its place, and what is expected of it.
pub fn put(spec: &mut Spec, old: Option<(Role, &Sources)>, role: Role, new: Sources) {
    if let Some((old_role, old)) = old {
        if old_role == role
            && let Some(place) = place_of(spec, role, old)
        {
            *place = new;
            return;
        }
        // The flags are for whichever program decides.
        if old_role.decides() && role.decides() {
            spec.checker = Checker::Tokens;
        } else {
            remove(spec, old_role, old);
        }
    }
    match (role.folder(), role) {
        (Some(folder), _) => spec.solutions.extend(Solution::in_folder(folder, new)),
        (None, Role::Validator) => spec.validators.push(new),
        (None, Role::Checker) => spec.checker = Checker::Programs(vec![new]),
        (None, _) => spec.checker = Checker::Interactor(new),
    }
}

pub fn mistake_of<'a>(spec: &'a Spec, role: Role, sources: &Sources) -> Option<&'a MistakeText> {
    spec.solutions.iter().find(|each| Role::of_solution(each) == role && each.sources == *sources)?.mistake.as_ref()
}

pub fn set_mistake(spec: &mut Spec, role: Role, sources: &Sources, mistake: Option<MistakeText>) -> Result<()> {
    let solution = spec.solutions.iter_mut().find(|each| Role::of_solution(each) == role && each.sources == *sources);
    match solution.filter(|solution| solution.is_known_wrong()) {
        Some(solution) => solution.mistake = mistake,
        None if mistake.is_some() => {
            return Err(Error::invalid(
                "Only a known-wrong solution that must fail a test has a mistake. Clear its name and explanation.",
            ));
        }
        None => {}
    }
    Ok(())
}

fn place_of<'a>(spec: &'a mut Spec, role: Role, old: &Sources) -> Option<&'a mut Sources> {
    let places: Vec<&mut Sources> = match (role, &mut spec.checker) {
        (Role::Checker, Checker::Programs(all)) => all.iter_mut().collect(),
        (Role::Interactor, Checker::Interactor(only)) => vec![only],
        (Role::Validator, _) => spec.validators.iter_mut().collect(),
        _ => spec
            .solutions
            .iter_mut()
            .filter(|each| Role::of_solution(each) == role)
            .map(|each| &mut each.sources)
            .collect(),
    };
    places.into_iter().find(|place| **place == *old)
}

pub fn remove(spec: &mut Spec, role: Role, old: &Sources) {
    match (role, &mut spec.checker) {
        (Role::Checker, Checker::Programs(all)) if all.len() > 1 => all.retain(|sources| sources != old),
        (Role::Checker | Role::Interactor, checker) => {
            *checker = Checker::Tokens;
            let tests_flags = spec.tests.iter_mut().map(|test| &mut test.checker_args);
            let flags = tests_flags.chain(spec.args_without_tests.iter_mut().map(|(_, flags)| flags));
            flags.filter(|flags| TokenChecker::new(flags).is_err()).for_each(Vec::clear);
        }
        (Role::Validator, _) => spec.validators.retain(|sources| sources != old),
        _ => spec.solutions.retain(|each| Role::of_solution(each) != role || each.sources != *old),
    }
}
