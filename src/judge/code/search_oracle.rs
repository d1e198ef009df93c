//! A package as an oracle for a search: it makes inputs from the shape of its tests, remembers its rulings, and gives
//! no run of its own programs long.

mod programs;

use std::sync::Arc;
use std::time::Duration;

use self::programs::Programs;
use super::Judge;
use super::generated::Generated;
use super::grader::Scripts;
use super::package_oracle::{reply, wrong_solution};
use super::runner::shortened;
use super::study::Study;
use crate::db::FileStore;
use crate::problem::oracle::{Disagreement, Input, Oracle, Reply, Rounds, Ruling, Scaling, WrongSolution};
use crate::problem::shape::{Hints, Reduction};
use crate::problem::{Solution, Spec, Test, TestData};

const PATIENCE: Duration = Duration::from_secs(1);
/// An input or an answer that is longer is of no use to a reader.
const MAX_TEXT_BYTES: usize = 16 << 10;
const MAX_DISPUTED_BYTES: usize = 400;

pub struct SearchOracle<'a> {
    spec: &'a Spec,
    programs: Programs<'a>,
    study: Arc<Study>,
    scripts: Scripts,
    hints: Hints,
    /// Each sample that is short enough to show, with its answer.
    samples: Vec<(String, String)>,
}

impl Judge {
    /// For a package that is not interactive, and the source of the program to be searched.
    pub fn search_oracle<'a>(
        &'a self,
        spec: &'a Spec,
        files: &'a FileStore,
        source: &str,
    ) -> anyhow::Result<SearchOracle<'a>> {
        let samples = short_tests(spec.samples(), files)?;
        let trials = if samples.is_empty() { short_tests(spec.tests.iter().take(20), files)? } else { samples.clone() };
        let mut grader = self.grader(spec, files);
        grader.patience = Some(PATIENCE);
        let programs = Programs { spec, grader: grader.into(), trials };
        let study = self.studies.of(spec, files, || programs.first_rulings())?;
        programs.grader.borrow_mut().patience = Some(study.rulings().patience);
        let scripts = programs.grader.borrow_mut().scripts()?;
        Ok(SearchOracle { spec, programs, study, scripts, hints: Hints::of(source), samples })
    }
}

/// Inputs and answers, shortest first.
fn short_tests<'a>(tests: impl Iterator<Item = &'a Test>, files: &FileStore) -> anyhow::Result<Vec<(String, String)>> {
    let mut short = Vec::new();
    for test in tests {
        let TestData::Files { input, answer } = &test.data else { continue };
        if let ((input, true), (answer, true)) =
            (input.excerpt(files, MAX_TEXT_BYTES)?, answer.excerpt(files, MAX_TEXT_BYTES)?)
        {
            short.extend((!input.contains(char::REPLACEMENT_CHARACTER)).then_some((input, answer)));
        }
    }
    short.sort_by_key(|(input, _)| input.len());
    Ok(short)
}

impl SearchOracle<'_> {
    /// The solution that gives the answers.
    pub fn reference(&self) -> Option<&Solution> {
        self.spec.solutions.get(self.study.rulings().reference?)
    }

    /// Its language may be slower to start than the reference solution's.
    fn reply_of(&self, solution: &Solution, input: &Input) -> anyhow::Result<Reply> {
        let usual = self.programs.grader.borrow_mut().patience.replace(PATIENCE);
        let run = self.programs.run(solution, &input.text());
        self.programs.grader.borrow_mut().patience = usual;
        Ok(run?.map_or(Reply::Unknown, reply))
    }

    fn sample(&self, input: &str) -> Option<&(String, String)> {
        self.samples.iter().find(|(sample, _)| sample == input)
    }
}

impl Drop for SearchOracle<'_> {
    fn drop(&mut self) {
        if let Err(error) = self.study.save() {
            tracing::warn!("cannot keep a problem's small inputs: {error}");
        }
    }
}

impl Oracle for SearchOracle<'_> {
    fn read_input(&self, typed: &str) -> Result<Input, String> {
        let input = self.spec.read_case(typed).map_err(|error| error.to_string())?;
        // Where a test lacks its last line feed, that may be just what broke a program.
        let is_whole =
            self.study.shape.may_lack_line_feed() && input.text().strip_suffix('\n').is_none_or(|it| it == typed);
        let input = if is_whole { self.read_text(typed) } else { input };
        self.study.rulings().note(&input.text(), |ruled| ruled.is_lead = true);
        Ok(input)
    }

    fn validate(&self, input: &Input) -> Ruling<()> {
        let text = &*input.text();
        let known = self.study.rulings().of(text).is_legal;
        let is_legal = match known {
            _ if self.sample(text).is_some() => true,
            _ if self.study.is_secret(text) => false,
            _ if !self.is_validated() => self.study.shape.allows(text),
            Some(is_legal) => is_legal,
            None => {
                let is_legal = self.programs.is_legal(text)?;
                self.study.rulings().note(text, |ruled| ruled.is_legal = Some(is_legal));
                is_legal
            }
        };
        Ok(is_legal.then_some(()).ok_or_else(|| "it may not be shown".into()))
    }

    fn answer(&self, input: &Input) -> Ruling<Vec<u8>> {
        let text = &*input.text();
        let known = self.study.rulings().of(text);
        let answer = match (self.sample(text), known.answer, self.reference()) {
            (Some((_, answer)), ..) => Ok(answer.clone()),
            (_, Some(answer), _) => answer,
            (_, None, Some(reference)) if known.is_legal != Some(false) => {
                let run = self.programs.run(reference, text)?.filter(|run| run.fault().is_none());
                let answer = run.and_then(|run| String::from_utf8(run.execution.output).ok());
                let answer = answer.filter(|answer| answer.len() <= MAX_TEXT_BYTES).ok_or(());
                self.study.rulings().note(text, |ruled| ruled.answer = Some(answer.clone()));
                answer
            }
            _ => Err(()),
        };
        Ok(answer.map(Vec::from).map_err(|()| "The reference solution gives no short answer.".into()))
    }

    fn accepts(&self, input: &Input, answer: &[u8], output: &[u8]) -> anyhow::Result<bool> {
        Ok(answer == output || self.programs.accepts(&input.text(), answer, output)?.unwrap_or(true))
    }

    /// Only those that have a name. Each is built when it is first run.
    fn wrong_solutions(&self) -> anyhow::Result<Vec<WrongSolution<'_>>> {
        let named = self.spec.solutions.iter().filter(|solution| solution.mistake.is_some());
        Ok(named.map(|solution| wrong_solution(solution, Box::new(|input| self.reply_of(solution, input)))).collect())
    }

    fn cases(&self, _: &Test) -> anyhow::Result<Vec<Input>> {
        Ok(Vec::new())
    }

    fn small_inputs(&self) -> anyhow::Result<Vec<Vec<Input>>> {
        Ok(vec![self.samples.iter().map(|(input, _)| Input::Text(input.clone())).collect()])
    }

    fn more_inputs(&self, _: Option<&Test>) -> Rounds<'_> {
        let script = self.scripts.iter().flatten().next();
        let inputs = Generated::new(&self.study, script, &self.hints).take_while(|_| self.reference().is_some());
        Box::new(inputs.map(|text| vec![Input::Text(text)]))
    }

    fn reductions(&self, input: &Input) -> Option<Vec<Reduction<'_, Input>>> {
        let reductions = self.reference().map(|_| self.study.shape.reductions(&input.text()))?;
        Some(reductions.into_iter().map(|it| it.and_then(|text| Some(Input::Text(text)))).collect())
    }

    fn is_validated(&self) -> bool {
        self.study.rulings().is_validated
    }

    fn dispute(&self, input: &Input, answer: &[u8]) -> anyhow::Result<Option<Disagreement>> {
        let text = &*input.text();
        if self.sample(text).is_some() || self.study.rulings().of(text).is_agreed {
            return Ok(None);
        }
        self.programs.grader.borrow_mut().patience = Some(PATIENCE);
        let mut results = Vec::new();
        let mut times = Vec::new();
        let mut is_agreed = true;
        for (index, solution) in self.programs.accepted() {
            let Some(run) = self.programs.run(solution, text)? else { continue };
            let passes =
                run.fault().is_none() && self.programs.accepts(text, answer, &run.execution.output)? == Some(true);
            // One that is merely slower than a search can wait for has no opinion.
            if passes || run.execution.cpu < PATIENCE && self.programs.works(solution)? {
                is_agreed &= passes;
                times.push((run.execution.cpu, index));
                let result = run.fault().map_or_else(|| run.output().into_owned(), |fault| fault.label().to_owned());
                results.push((solution.path(), shortened(&result, MAX_DISPUTED_BYTES)));
            }
        }
        self.programs.grader.borrow_mut().patience = Some(self.study.rulings().patience);
        if !is_agreed {
            return Ok(Some(Disagreement { input: text.to_owned(), results }));
        }
        let mut rulings = self.study.rulings();
        let own =
            times.iter().find(|(_, index)| Some(*index) == rulings.reference).map_or(Duration::ZERO, |(time, _)| *time);
        if let Some((_, much_quicker)) =
            times.iter().min().filter(|(time, _)| (*time + Duration::from_millis(3)) * 2 < own)
        {
            rulings.reference = Some(*much_quicker);
        }
        rulings.note(text, |ruled| ruled.is_agreed = true);
        Ok(None)
    }

    fn spent(&self) -> Duration {
        self.programs.grader.borrow().spent
    }

    fn scaling(&self, _: &Test) -> Option<Scaling<'_>> {
        self.programs.grader.borrow_mut().patience = Some(PATIENCE);
        let is_legal = |text: &String| !self.is_validated() || self.programs.is_legal(text).unwrap_or(false);
        let input = move |size| {
            (0..2).filter_map(|attempt| self.study.shape.of_size(size, attempt)).find(is_legal).map(Input::Text)
        };
        Some(Scaling { max_size: self.study.shape.max_size()?, degree: None, input: Box::new(input) })
    }
}
