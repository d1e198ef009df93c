//! A function and its recurrence merge as one part, since neither can be read without the other. Each side's tests were
//! answered by its own recurrence, so those from the side that lost are held to the one that won.

use super::{Merger, Sides};
use crate::problem::{Checker, Spec, Test};

const PART: &str = "the function and its recurrence";

impl Merger {
    pub(super) fn function(&mut self, sides: &Sides<Spec>, spec: &mut Spec) {
        let [base, site, new] = [sides.base, sides.site, sides.new].map(|it| (&it.signature, &it.recurrence));
        let label = if site.1.is_some() || new.1.is_some() { PART } else { "the signature" };
        let (signature, recurrence) = self.part(label, Sides { base: &base, site: &site, new: &new });
        spec.signature.clone_from(signature);
        spec.recurrence.clone_from(recurrence);
    }

    /// Where something does not fit, an import is refused, and an upgrade gets the site's function and its side of
    /// each test that this cannot answer.
    pub(super) fn fit_to_recurrence(&mut self, Sides { site, new, .. }: &Sides<Spec>, spec: &mut Spec) {
        let has_same_function =
            |one: &Spec, other: &Spec| one.signature == other.signature && one.recurrence == other.recurrence;
        if spec.recurrence.is_none() || has_same_function(site, new) {
            return;
        }
        if has_same_function(spec, new) {
            let unfit = unfit_tests(spec, new);
            let is_plain = spec.checker == Checker::Tokens && spec.tests.iter().all(|it| it.checker_args.is_empty());
            if unfit.is_empty() && is_plain {
                return;
            }
            self.conflicts.extend(unfit.iter().map(|name| format!("the test {name}")));
            self.conflicts.extend((!is_plain).then(|| "the checker".into()));
            spec.signature.clone_from(&site.signature);
            spec.recurrence.clone_from(&site.recurrence);
        }
        let unfit = unfit_tests(spec, site);
        if unfit.is_empty() {
            return;
        }
        self.conflicts.push(PART.into());
        if spec.scoring.is_some() || spec.recurrence.is_none() {
            spec.tests.clone_from(&site.tests);
            spec.scoring.clone_from(&site.scoring);
        } else {
            let fitting =
                |test: &Test| if unfit.contains(&test.name) { site.test(&test.name) } else { Some(test) }.cloned();
            spec.tests = spec.tests.iter().filter_map(fitting).collect();
        }
    }
}

/// The names of the tests that `owner` of the function lacks, and that its recurrence does not agree with.
fn unfit_tests(spec: &Spec, owner: &Spec) -> Vec<String> {
    let mut examiner = owner.recurrence_solver().map(|solver| solver.examiner());
    let foreign = spec.tests.iter().filter(|test| owner.tests.iter().all(|own| own.data != test.data));
    let unfit = foreign.filter(|test| !examiner.as_mut().is_some_and(|examiner| examiner.agrees_with(test)));
    unfit.map(|test| test.name.clone()).collect()
}
