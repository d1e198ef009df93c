//! Adding and correcting the tests of a general problem: typed, uploaded, or promoted from a learner's suite.

mod check;
mod edit;
mod upload;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

pub use edit::{MAX_EDITED_BYTES, TestEdit, TestPart, TestText};
pub use upload::UploadedCase;

use super::dispute::{Choice, Dispute};
use super::placing::{self, Placing};
use super::{answers, names};
use crate::catalog::Editor;
use crate::catalog::edit::{MAX_EXPLANATION_BYTES, check_size};
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::judge::code::{Grader, Judge};
use crate::problem::oracle::program_input;
use crate::problem::{Checker, Content, Spec, TestData, markdown};

const MAX_TESTS: usize = 10_000;

/// A test as it was typed. With a blank answer, it gets the reference solution's.
pub struct TypedCase {
    pub input: String,
    pub answer: String,
}

/// The names of the tests that a form gave, by what became of them.
#[derive(Default)]
pub struct Tally {
    pub added: Vec<String>,
    pub replaced: Vec<String>,
    pub unchanged: Vec<String>,
    /// Unchanged, but for a stored copy that was missing or damaged.
    pub mended: Vec<String>,
    /// Those among them whose answer gave way to the reference solution's.
    pub answered: Vec<String>,
}

/// One edit of a problem's tests. Its methods block.
struct Batch<'a> {
    spec: &'a mut Spec,
    files: &'a FileStore,
    grader: Grader<'a>,
    tally: Tally,
    /// The tests whose answers this edit has given.
    written: BTreeSet<String>,
    /// The files of which the store had no sound copy before this edit.
    fresh: RefCell<HashSet<Content>>,
}

/// What was sent for one test, as a program on this system would write it. None where nothing was.
struct Texts {
    /// What a refusal calls it.
    subject: String,
    input: Option<String>,
    answer: Option<String>,
}

impl Texts {
    fn converted(mut self, spec: &Spec) -> Result<Self> {
        let refusal = |cause| Error::Invalid(format!("{} is refused. {cause}", self.subject));
        spec.convert_test(self.input.as_mut(), self.answer.as_mut()).map_err(refusal)?;
        Ok(self)
    }
}

impl Batch<'_> {
    fn run(
        judge: &Judge,
        spec: &mut Spec,
        files: &FileStore,
        choice: Choice,
        edit: impl FnOnce(&mut Batch) -> Result<()>,
    ) -> Result<Result<Tally, Dispute>> {
        if spec.has_solver() {
            return Err(Error::invalid("This problem answers its tests itself, so it takes no files. Type an input."));
        }
        let programs = spec.clone();
        let grader = judge.grader(&programs, files);
        let mut batch =
            Batch { spec, files, grader, tally: Tally::default(), written: BTreeSet::new(), fresh: RefCell::default() };
        edit(&mut batch)?;
        if batch.spec.tests.len() > MAX_TESTS.max(programs.tests.len()) {
            return Err(Error::TooLarge(format!("A problem may have at most {MAX_TESTS} tests.")));
        }
        let dispute = batch.check(&programs, choice)?;
        batch.correct_twins()?;
        Ok(dispute.map_or(Ok(batch.tally), Err))
    }

    /// Storing a file again mends a damaged copy.
    fn store(&self, bytes: &[u8]) -> Result<Content> {
        let was_held = self.files.holds(bytes);
        let content = Content::Stored(self.files.put(bytes)?);
        if !was_held {
            self.fresh.borrow_mut().insert(content.clone());
        }
        Ok(content)
    }

    /// The first test that has this input. An interactor's tests may differ in their answer files alone.
    fn twin(&self, input: &Content, answer: Option<&Content>) -> Option<usize> {
        self.spec.tests.iter().position(|test| match &test.data {
            TestData::Files { input: its_input, answer: its_answer } => {
                its_input == input && (!self.spec.is_interactive() || answer.is_none_or(|answer| answer == its_answer))
            }
            _ => false,
        })
    }

    fn validate(&mut self, subject: &str, input: &str, args: &[String]) -> Result<()> {
        if self.spec.has_constraints()
            && let Some(cause) = self.spec.misfit_input(input.as_bytes())
        {
            return Err(Error::Invalid(format!("{subject} is outside the constraints: {cause}.")));
        }
        let Some((validator, reason)) = self.grader.first_refusal(input.as_bytes(), args)? else { return Ok(()) };
        Err(Error::Invalid(format!("{subject} is refused by the validator {validator}: {reason}")))
    }

    /// The answer, and whether it is the reference solution's.
    fn answer(&mut self, subject: &str, input: &Content, given: Option<&str>) -> Result<(Content, bool)> {
        let unanswered = |cause: &str| Error::Invalid(format!("{subject} has no answer. {cause}"));
        match given {
            Some(answer) => Ok((self.store(answer.as_bytes())?, false)),
            None if self.spec.is_interactive() => Ok((self.store(b"")?, false)),
            None if answers::references(self.spec).is_empty() => {
                Err(unanswered("Give one, or first add a reference solution under Programs."))
            }
            None => {
                let input = input.bytes(self.files)?;
                let misfit = || self.spec.misfit_input(&input).map(|cause| format!("For the function, {cause}."));
                let printed = self.grader.answer(&input)?.map_err(|cause| unanswered(&misfit().unwrap_or(cause)))?;
                Ok((self.store(&printed)?, true))
            }
        }
    }

    /// Adds a test, named after its file if it has one, or corrects the one that has its input.
    fn add(&mut self, texts: &Texts, stem: Option<&str>, placing: &Placing) -> Result<()> {
        let text = texts.input.as_deref().unwrap_or_default();
        let input = self.store(text.as_bytes())?;
        let given = texts.answer.as_ref().map(|answer| self.store(answer.as_bytes())).transpose()?;
        if let Some(position) = self.twin(&input, given.as_ref()) {
            return self.correct(position, texts, placing);
        }
        let mut test = placing.test(self.spec, "", TestData::Rows(Vec::new()))?;
        self.validate(&texts.subject, text, &test.validator_args)?;
        let (answer, follows_reference) = self.answer(&texts.subject, &input, texts.answer.as_deref())?;
        test.data = TestData::Files { input, answer };
        test.follows_reference = follows_reference;
        let folder = match test.group.as_str() {
            _ if test.sample => "sample",
            "" => "secret",
            group => group,
        };
        test.name = match stem {
            Some(stem) => names::uploaded(self.spec, stem, folder),
            None => names::typed(self.spec, test.sample),
        };
        self.tally.added.push(test.name.clone());
        self.written.insert(test.name.clone());
        if stem.is_some() {
            placing::sort_in(self.spec, test)
        } else {
            placing::append(self.spec, test)
        }
        Ok(())
    }

    /// For the form that adds tests, whose explanation is blank unless one was typed.
    fn correct(&mut self, position: usize, texts: &Texts, placing: &Placing) -> Result<()> {
        if !placing.explanation.trim().is_empty() && texts.answer.is_some() {
            self.spec.tests[position].explanation = markdown::tidy(&placing.explanation);
        }
        self.replace(position, texts, false)
    }

    /// Where no answer is sent, the old one stays only with the old input, and unless it is to be `made_again`.
    fn replace(&mut self, position: usize, texts: &Texts, made_again: bool) -> Result<()> {
        let mut test = self.spec.tests[position].clone();
        let TestData::Files { input, answer } = &mut test.data else { return Err(Error::NotFound("test")) };
        let mut is_outdated = made_again;
        if let Some(text) = &texts.input {
            let sent = self.store(text.as_bytes())?;
            if sent != *input {
                self.validate(&texts.subject, text, &test.validator_args)?;
                *input = sent;
                is_outdated |= !self.spec.is_interactive();
            }
        }
        if texts.answer.is_some() || is_outdated || test.follows_reference && answer.bytes(self.files).is_err() {
            let (new, is_made) = self.answer(&texts.subject, input, texts.answer.as_deref())?;
            // The same answer sent again is still the reference solution's, if it was.
            if new != *answer || is_outdated {
                test.follows_reference = is_made;
            }
            if is_made && new != *answer {
                self.tally.answered.push(test.name.clone());
            }
            *answer = new;
            // An earlier file of the same form must not be undone by a later one.
            if !self.written.insert(test.name.clone()) && test.data != self.spec.tests[position].data {
                let subject = &texts.subject;
                let name = &test.name;
                return Err(Error::Invalid(format!("{subject} is a second, different answer for the test {name}.")));
            }
        }
        let tally = &mut self.tally;
        let is_new = tally.added.contains(&test.name) || tally.replaced.contains(&test.name);
        let fresh = self.fresh.get_mut();
        let outcome = match &test.data {
            data if *data != self.spec.tests[position].data => &mut tally.replaced,
            TestData::Files { input, answer } if !is_new && (fresh.contains(input) || fresh.contains(answer)) => {
                &mut tally.mended
            }
            _ => &mut tally.unchanged,
        };
        outcome.push(test.name.clone());
        self.spec.tests[position] = test;
        Ok(())
    }

    /// Gives a corrected answer to every test with the same input, since no program could pass both answers.
    fn correct_twins(&mut self) -> Result<()> {
        if self.spec.is_interactive() {
            return Ok(());
        }
        let mut corrected = HashMap::new();
        for test in self.spec.tests.iter().filter(|test| self.written.contains(&test.name)) {
            let TestData::Files { input, answer } = &test.data else { continue };
            let key = (input.clone(), test.checker_args.clone());
            if let Some((other, other_answer, _)) = corrected.insert(key, (&test.name, answer, test.follows_reference))
                && other_answer != answer
                && self.spec.checker == Checker::Tokens
            {
                let name = &test.name;
                return Err(Error::Invalid(format!(
                    "The tests {other} and {name} have one input and different answers."
                )));
            }
        }
        let corrected: HashMap<_, _> =
            corrected.into_iter().map(|(key, (_, answer, is_made))| (key, (answer.clone(), is_made))).collect();
        for test in self.spec.tests.iter_mut().filter(|test| !self.written.contains(&test.name)) {
            let TestData::Files { input, answer } = &mut test.data else { continue };
            if let Some((right, is_made)) = corrected.get(&(input.clone(), test.checker_args.clone()))
                && right != answer
            {
                *answer = right.clone();
                test.follows_reference = *is_made;
                self.tally.replaced.push(test.name.clone());
            }
        }
        Ok(())
    }

    fn add_typed(&mut self, typed: &TypedCase, placing: &Placing) -> Result<()> {
        if typed.input.trim().is_empty() && typed.answer.trim().is_empty() {
            return Err(Error::invalid("The input is empty. Type what the program should read."));
        }
        let texts = Texts {
            subject: "The typed input".into(),
            input: Some(program_input(&typed.input)),
            answer: (!typed.answer.trim().is_empty()).then(|| program_input(&typed.answer)),
        };
        self.add(&texts.converted(self.spec)?, None, placing)
    }
}

impl Editor {
    /// Takes all of them in one new version, or none.
    pub async fn add_cases(
        &self,
        judge: Arc<Judge>,
        uploaded: Vec<UploadedCase>,
        typed: Option<TypedCase>,
        placing: Placing,
        choice: Choice,
    ) -> Result<Result<Tally, Dispute>> {
        check_size("explanation", &placing.explanation, MAX_EXPLANATION_BYTES)?;
        let edit = move |spec: &mut Spec, files: &FileStore| {
            let outcome = Batch::run(&judge, spec, files, choice, |batch| {
                batch.add_uploaded(&uploaded, &placing)?;
                typed.iter().try_for_each(|typed| batch.add_typed(typed, &placing))
            })?;
            if let Ok(tally) = &outcome
                && uploaded.is_empty()
                && !tally.unchanged.is_empty()
                && tally.replaced.is_empty()
            {
                return Err(Error::Conflict(format!("This is already the test {}.", tally.unchanged.concat())));
            }
            Ok(outcome)
        };
        self.revise(edit).await
    }

    /// Makes a learner's input a hidden test. Its answer is the problem's own, whatever the learner claimed.
    pub async fn promote(&self, judge: Result<Arc<Judge>>, input: &str) -> Result<()> {
        self.add_hidden_test(judge, input, "From a learner's test cases.").await
    }

    /// Its answer is the solver's or the reference solution's.
    pub async fn add_hidden_test(&self, judge: Result<Arc<Judge>>, input: &str, explanation: &str) -> Result<()> {
        let problem = self.problem().await?;
        let placing = Placing { explanation: explanation.into(), ..Placing::default() };
        if problem.spec.has_solver() {
            return self.add_test(input.into(), placing).await.map(drop);
        }
        let case = TypedCase { input: input.into(), answer: String::new() };
        let added = self.add_cases(judge?, Vec::new(), Some(case), placing, Choice::Ask).await?;
        added.map(drop).map_err(|dispute| Error::Invalid(dispute.question()))
    }
}
