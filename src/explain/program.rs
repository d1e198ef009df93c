//! The steps of one explanation, in order: the earlier input, a failing input, the line, and the growth of the time.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::anyhow;

use super::probe::Prober;
use super::search::{Budget, Found, Search};
use super::{Explanation, Leads, crash, diagnose, growth};
use crate::db::FileStore;
use crate::judge::code::runner::Runner;
use crate::judge::code::{Code, Judge};
use crate::judge::{Note, Report, Retest, Stage, Verdict};
use crate::language::CrashKind;
use crate::problem::oracle::{Input, Oracle};
use crate::problem::{Spec, Test};

/// These leave time for the runs that confirm an input and find its line.
const BUDGET: Budget = Budget { finding: Duration::from_secs(5), total: Duration::from_millis(7_500) };
/// An endless loop shows at once or not at all, and confirming it takes a whole time limit.
const BUDGET_FOR_A_LOOP: Budget = Budget { finding: Duration::from_millis(1_200), total: Duration::from_millis(3_500) };
const LONGEST: Duration = Duration::from_millis(8_500);

pub struct Subject<'a> {
    pub judge: &'a Judge,
    pub spec: &'a Spec,
    pub files: &'a FileStore,
    pub code: &'a Code,
    pub report: &'a Report,
    pub oracle: &'a dyn Oracle,
}

impl Subject<'_> {
    pub fn explain(&self, runner: &mut Runner, leads: &Leads, progress: &dyn Fn(Stage)) -> anyhow::Result<Explanation> {
        let Self { judge, spec, files, code, oracle, .. } = *self;
        let previous = leads.previous.as_ref().map(|text| oracle.read_text(text));
        let mut explanation = Explanation::default();
        let Some((failed, verdict)) = self.failed_test() else {
            explanation.retest = self.retest(runner, previous.as_ref())?;
            return Ok(explanation);
        };
        let program = Arc::clone(&runner.program);
        let build = || judge.checked(spec, code, &program);
        let wants_checks = verdict != Verdict::WrongAnswer || code.language.finds_silent_faults();
        // A checked build can take as long as the search, so they go on together.
        let (found, checked) = thread::scope(|scope| {
            let building =
                thread::Builder::new().spawn_scoped(scope, || if wants_checks { build() } else { Ok(None) })?;
            let known = leads.known.iter().filter_map(|typed| oracle.read_input(typed).ok());
            let found = self.search(runner, failed, verdict, known.collect(), previous.clone(), &mut explanation)?;
            anyhow::Ok((found, building.join().map_err(|_| anyhow!("the checked build's thread panicked"))?))
        })?;
        if let Some(found) = &found {
            explanation.show(oracle, spec, files, found)?;
        }
        explanation.retest = match (&found, &previous) {
            (Some(found), Some(input)) if found.confirmed.input == *input => {
                Some(Retest { input: input.text().into(), passes: false })
            }
            _ => self.retest(runner, previous.as_ref())?,
        };

        let shown = found.as_ref().filter(|_| explanation.failing_input.is_some());
        let is_needed = !wants_checks && shown.is_some_and(|found| found.confirmed.verdict != Verdict::WrongAnswer);
        let line = if is_needed { build() } else { checked }.and_then(|mut checked| {
            let Some(checked) = &mut checked else { return Ok(None) };
            let on_input = shown.map(|found| crash::on_input(checked, found)).transpose()?.flatten();
            let grader = &judge.grader(spec, files);
            match (verdict, on_input) {
                (Verdict::RuntimeError | Verdict::MemoryLimit, None) => crash::on_test(checked, grader, failed),
                (Verdict::WrongAnswer, None) if shown.is_none() => crash::on_test(checked, grader, failed),
                (Verdict::TimeLimit | Verdict::OutputLimit, None) if !shown.is_some_and(crash::never_ends) => {
                    crash::loop_on_test(checked, grader, failed)
                }
                (_, on_input) => Ok(on_input),
            }
        });
        // The input stands without its line.
        explanation.crash =
            line.inspect_err(|error| tracing::error!("cannot make a checked run: {error:#}")).unwrap_or_default();

        if let Some(other) = shown.map(|found| found.confirmed.verdict).filter(|other| *other != verdict) {
            explanation.notes.push(Note::FailsAnotherWay { on_test: verdict, on_input: other });
        }
        let is_stuck = explanation.crash.as_ref().is_some_and(|crash| crash.kind == CrashKind::EndlessLoop);
        if verdict == Verdict::TimeLimit && !is_stuck && !shown.is_some_and(crash::never_ends) {
            progress(Stage::Timing);
            explanation.growth = oracle.scaling(failed).map(|scaling| growth::measure(&scaling, runner)).transpose()?;
        }
        Ok(explanation)
    }

    /// The first whose verdict is the report's, or else the first that failed.
    fn failed_test(&self) -> Option<(&Test, Verdict)> {
        let tests = self
            .report
            .code
            .iter()
            .flat_map(|details| &details.tests)
            .filter(|_| self.report.verdict != Verdict::Accepted);
        let failed = tests.filter_map(|test| Some((test, test.verdict.filter(|it| *it != Verdict::Accepted)?)));
        let (test, verdict) = failed.min_by_key(|(_, verdict)| *verdict != self.report.verdict)?;
        Some((self.spec.test(&test.name)?, verdict))
    }

    /// Several times what the program takes to start.
    fn patience(&self) -> Duration {
        let tests = self.report.code.iter().flat_map(|details| &details.tests);
        let ended = tests.filter(|test| test.verdict.is_some_and(|verdict| !crash::passes_a_limit(verdict)));
        Duration::from_millis(80 + 4 * ended.map(|test| test.time_ms).min().unwrap_or(40))
    }

    fn retest(&self, runner: &mut Runner, previous: Option<&Input>) -> anyhow::Result<Option<Retest>> {
        let Some(input) = previous else { return Ok(None) };
        let passes = Prober::new(self.oracle, runner, self.patience()).passes(input)?;
        Ok(passes.map(|passes| Retest { input: input.text().into(), passes }))
    }

    fn search(
        &self,
        runner: &mut Runner,
        failed: &Test,
        verdict: Verdict,
        leads: Vec<Input>,
        previous: Option<Input>,
        explanation: &mut Explanation,
    ) -> anyhow::Result<Option<Found>> {
        let for_a_loop =
            LONGEST.saturating_sub(runner.limits.cpu).clamp(BUDGET_FOR_A_LOOP.finding * 2, BUDGET_FOR_A_LOOP.total);
        let prober = &mut Prober::new(self.oracle, runner, self.patience());
        prober.expects_loop = crash::passes_a_limit(verdict);
        let budget = if prober.expects_loop { Budget { total: for_a_loop, ..BUDGET_FOR_A_LOOP } } else { BUDGET };
        let mut search = Search { prober, budget, failed: Some(failed), leads, previous, keeps_state: None };
        let found = search.run()?;
        let Search { prober, keeps_state, .. } = search;
        explanation.disagreement = prober.disagreement.take();
        match (&found, keeps_state) {
            (_, Some(note)) => explanation.notes.push(note),
            (Some(found), None) => {
                prober.budget = if prober.expects_loop { budget.total } else { LONGEST };
                // The input stands without a name.
                let named = diagnose::diagnose(prober, &found.confirmed, self.code, self.spec.signature.as_ref());
                explanation.diagnosis =
                    named.inspect_err(|error| tracing::error!("cannot name a mistake: {error:#}")).unwrap_or_default();
            }
            (None, None) => explanation.notes.extend(why_none(prober)),
        }
        Ok(found)
    }
}

fn why_none(prober: &Prober) -> Option<Note> {
    Some(match () {
        // With nothing but samples to try, there was no search to speak of.
        () if prober.expects_loop || prober.oracle.more_inputs(None).next().is_none() => return None,
        () if !prober.takes_batches() => Note::NoSmallInput,
        () if prober.is_spent() => Note::SearchTimedOut,
        () if prober.broke_down => Note::FailsOnlyInBatches,
        () => Note::NotReproduced,
    })
}
