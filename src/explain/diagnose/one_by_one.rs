//! Where each input costs a run, the program and the named solutions are tried side by side until they part.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use crate::explain::probe::{Confirmed, Prober};
use crate::judge::Verdict;
use crate::problem::oracle::{Input, Mistake, Oracle, Reply, WrongSolution};
use crate::problem::tokens::TokenChecker;

/// The comparison stops at this many inputs with the same results.
const ENOUGH_INPUTS: usize = 60;
/// This many will do if the budget or the inputs run out first.
const LEAST_INPUTS: usize = 20;
/// Of those, how many must be wrong, and how many must differ from the most common one.
const SEVERAL: usize = 4;
const MAX_TRIED: usize = 300;
/// The search's own failures are forms of one input, so a few say as much as all.
const MAX_EARLIER_FAILURES: usize = 8;
/// The prober's budget does not count the time that the solutions take to build.
const MAX_WALL: Duration = Duration::from_secs(20);

/// The results that the program shares with every suspect that is left. A crash or an empty output is none.
#[derive(Default)]
struct Evidence {
    times_printed: HashMap<Vec<u8>, usize>,
    wrong: usize,
}

impl Evidence {
    fn add(&mut self, printed: &[u8], is_right: bool) {
        if !printed.trim_ascii().is_empty() {
            *self.times_printed.entry(printed.trim_ascii().to_vec()).or_default() += 1;
            self.wrong += usize::from(!is_right);
        }
    }

    fn is_constant(&self) -> bool {
        self.times_printed.len() == 1 && self.wrong >= ENOUGH_INPUTS
    }

    fn suffices(&self, least_inputs: usize) -> bool {
        let inputs: usize = self.times_printed.values().sum();
        let most_common = self.times_printed.values().max().unwrap_or(&0);
        inputs >= least_inputs && self.wrong >= SEVERAL && inputs - most_common >= SEVERAL
    }
}

pub fn name(prober: &mut Prober, failing: &Confirmed) -> anyhow::Result<Option<Mistake>> {
    let oracle = prober.oracle;
    let mut suspects = oracle.wrong_solutions()?;
    if suspects.is_empty() || failing.verdict != Verdict::WrongAnswer {
        return Ok(None);
    }
    let started = Instant::now();
    let mut evidence = Evidence::default();
    for input in inputs(oracle, &failing.input, &prober.failures)?.take(MAX_TRIED) {
        let is_settled = evidence.suffices(ENOUGH_INPUTS) && only_mistake(&suspects).is_some();
        if is_settled || evidence.is_constant() || prober.is_spent() {
            break;
        }
        let Ok(()) = oracle.validate(&input)? else { continue };
        let Ok(answer) = oracle.answer(&input)? else { continue };
        let printed = prober.output_on(&input)?;
        let is_right = printed.as_ref().map_or(Ok(false), |printed| oracle.accepts(&input, &answer, printed))?;
        let mut agreeing = Vec::new();
        for suspect in suspects {
            // One that there is no time to ask has not been ruled out, and is no evidence either.
            if started.elapsed() >= MAX_WALL {
                return Ok(None);
            }
            let agrees = match ((suspect.run)(&input)?, &printed) {
                (Reply::Printed(theirs), Some(ours)) if theirs == *ours => true,
                (Reply::Printed(theirs), Some(ours)) => {
                    (is_right || TokenChecker::default().accepts(&theirs, ours))
                        && is_right == oracle.accepts(&input, &answer, &theirs)?
                }
                (Reply::Failed(_), None) => true,
                _ => false,
            };
            agreeing.extend(agrees.then_some(suspect));
        }
        suspects = agreeing;
        if suspects.is_empty() {
            return Ok(None);
        }
        evidence.add(&printed.unwrap_or_default(), is_right);
    }
    Ok(only_mistake(&suspects).filter(|_| evidence.suffices(LEAST_INPUTS)).cloned())
}

/// Each once. Failing ones come first, since they part most programs at once.
fn inputs<'a>(
    oracle: &'a dyn Oracle,
    failing: &Input,
    earlier: &[Input],
) -> anyhow::Result<impl Iterator<Item = Input> + use<'a>> {
    let mut first = vec![failing.clone()];
    first.extend(earlier.iter().step_by(earlier.len() / MAX_EARLIER_FAILURES + 1).cloned());
    first.extend(oracle.small_inputs()?.into_iter().flatten());
    let mut seen = HashSet::new();
    Ok(first.into_iter().chain(oracle.more_inputs(None).flatten()).filter(move |input| seen.insert(input.clone())))
}

/// Solutions of one name are variants of one mistake.
fn only_mistake<'s>(suspects: &'s [WrongSolution]) -> Option<&'s Mistake> {
    let mut mistakes = suspects.iter().filter_map(|suspect| suspect.mistake.as_ref());
    mistakes.next().filter(|first| mistakes.all(|other| other.id == first.id))
}
