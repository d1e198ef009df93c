//! The exchange between an interactive program and its interactor, on the smallest sample that the program fails.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::db::FileStore;
use crate::judge::code::Judge;
use crate::judge::{Exchange, Verdict};
use crate::language::Program;
use crate::problem::Spec;

/// No further sample is started after this long.
const BUDGET: Duration = Duration::from_secs(5);

/// None if the program passes its samples. No hidden test is run.
pub fn on_samples(
    judge: &Judge,
    spec: &Spec,
    files: &FileStore,
    program: &Arc<Program>,
) -> anyhow::Result<Option<Exchange>> {
    let started = Instant::now();
    let grader = judge.grader(spec, files);
    let mut samples = Vec::new();
    for test in spec.samples() {
        samples.push((grader.input_of(test)?.metadata()?.len(), test));
    }
    samples.sort_by_key(|&(bytes, _)| bytes);
    for (_, sample) in samples.into_iter().take_while(|_| started.elapsed() < BUDGET) {
        let exchange = judge.exchange(spec, files, program, sample)?;
        if exchange.verdict != Verdict::Accepted {
            return Ok(Some(exchange));
        }
    }
    Ok(None)
}
