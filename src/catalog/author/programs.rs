//! The programs that judge a general problem. Each must compile before it is saved.

mod role;
mod source;

use std::sync::Arc;

pub use role::Role;
use role::programs;
use serde::Deserialize;

use super::{Choice, SentFile, answers, dispute, fingerprint};
use crate::catalog::Editor;
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::judge::code::Judge;
use crate::language::{Language, NotBuilt};
use crate::problem::checktestdata::Script;
use crate::problem::{MistakeText, Sources, Spec};

const MAX_PROGRAMS: usize = 200;

/// Pasted under a file name, or sent as files.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct NewProgram {
    pub role: Role,
    pub name: String,
    pub source: String,
    /// This and the next are for a known-wrong solution, and may be blank.
    pub mistake_name: String,
    pub mistake_explanation: String,
    #[serde(skip)]
    pub files: Vec<SentFile>,
    /// The fingerprint of the program that it replaces, whatever that one's name and role. Empty for a new one.
    pub seen: String,
    pub choice: Choice,
}

/// Nothing was saved. Sending it again with this `seen` would do what `question` says, or else what is on `offer`.
pub struct Unconfirmed {
    pub question: String,
    pub seen: String,
    pub offer: Option<Choice>,
}

/// Sentences on what is now in force, unless the author must be asked first.
type Saving = Result<String, Unconfirmed>;

pub struct ListedProgram {
    pub role: Role,
    pub name: String,
    pub fingerprint: String,
    pub file_names: Vec<String>,
    /// Of a program whose main file is short enough to edit.
    pub source: Option<String>,
    pub gives_answers: bool,
    pub mistake: Option<MistakeText>,
    /// Whether a stored copy of one of its files is missing or damaged.
    pub is_damaged: bool,
}

impl ListedProgram {
    /// Blocks.
    pub fn all(spec: &Spec, files: &FileStore) -> Vec<Self> {
        let answering = answers::references(spec).first().copied().filter(|_| !spec.is_interactive());
        let listed = |(role, sources): (Role, &Sources)| Self {
            role,
            name: sources.name.clone(),
            fingerprint: fingerprint(&(role, sources)),
            file_names: sources.files.keys().cloned().collect(),
            source: source::editable(sources, files),
            gives_answers: role == Role::Reference && answering == Some(sources),
            mistake: role::mistake_of(spec, role, sources).cloned(),
            is_damaged: sources.files.values().any(|content| content.bytes(files).is_err()),
        };
        programs(spec).into_iter().map(listed).collect()
    }
}

impl NewProgram {
    /// With an upload of one file as its name and source, for a form that comes back without the file. Blocks.
    pub fn pasted(&self) -> Option<Self> {
        let [file] = self.files.as_slice() else { return None };
        Language::of_file(&file.name)?;
        let name = super::file_name(&file.name).ok()?;
        Some(Self { name, source: source::read(file).ok()?, files: Vec::new(), ..self.clone() })
    }

    /// Blocks.
    fn save(&self, judge: &Judge, spec: &mut Spec, files: &FileStore) -> Result<Saving> {
        if spec.takes_rows() {
            return Err(Error::invalid("A row game is judged by its own solver, so it takes no programs."));
        }
        if spec.has_solver() && !Role::offered(spec).contains(&self.role) {
            return Err(Error::invalid(
                "This problem is judged by its constraints, its recurrence and its named mistakes. It takes only a \
                 brute force, and right or too-slow solutions.",
            ));
        }
        if self.role == Role::Interactor && spec.signature.is_some() {
            return Err(Error::invalid("An interactive problem takes whole programs. Remove the signature first."));
        }
        let mistake = MistakeText::new(&self.mistake_name, &self.mistake_explanation)?;
        let before = spec.clone();
        let present = programs(&before);
        let opened = present.iter().copied().find(|program| fingerprint(program) == self.seen);
        let sources = self.store(opened.map(|(_, sources)| sources), files)?;
        let name = &sources.name;
        let mut grader = judge.grader(&before, files);
        let built = match Script::of(&sources, files)? {
            Some(script) if self.role == Role::Validator => script.map(drop).map_err(NotBuilt::CompileError),
            _ if self.role.folder().is_some() => grader.build_solution(&sources)?.map(drop),
            _ => grader.build(&sources)?.map(drop),
        };
        built.map_err(|cause| Error::Invalid(format!("{name} was not saved, because {cause}")))?;

        let is_saved = |program: (Role, &Sources)| program == (self.role, &sources);
        if opened.map_or_else(|| present.iter().copied().any(is_saved), is_saved) {
            // Only a form that showed the mistake can take it away.
            if opened.is_some() || mistake.is_some() {
                role::set_mistake(spec, self.role, &sources, mistake)?;
            }
            let how = if *spec == before { "as it was" } else { "with the change to its mistake" };
            return Ok(Ok(format!("{name} compiles, and is saved {how}.")));
        }
        let mut others = present.iter().copied().filter(|other| Some(*other) != opened);
        match (opened, others.find(|other| self.displaces(opened, &sources, *other))) {
            (Some(_), Some((role, rival))) => {
                let label = role.words().0.to_lowercase();
                let rival = &rival.name;
                return Err(Error::Invalid(format!(
                    "The {label} {rival} is in the way. Remove that first, or edit it instead."
                )));
            }
            (None, Some(rival)) => {
                let question = format!(
                    "This would replace {}, which you have not opened as it now stands, so nothing was saved. \
                     Compare it with yours. Saving again replaces it.",
                    rival.1.name
                );
                return Ok(Err(Unconfirmed { question, seen: fingerprint(&rival), offer: None }));
            }
            (None, None) if !self.seen.is_empty() => {
                let question = "Someone changed or removed the program after you opened it, so nothing was saved. \
                                Saving again adds yours beside those that are listed.";
                return Ok(Err(Unconfirmed { question: question.into(), seen: String::new(), offer: None }));
            }
            (None, None) if present.len() >= MAX_PROGRAMS => {
                return Err(Error::TooLarge(format!("A problem may have at most {MAX_PROGRAMS} programs.")));
            }
            _ => {}
        }
        // A second reference solution that disagrees with the first is most likely its correction.
        if let Some(&first) = answers::references(&before).first()
            && opened.is_none()
            && self.role == Role::Reference
            && let Some(test) =
                dispute::first_wrong(&mut grader, &before, files, &sources, answers::maybe_made(&before))
        {
            let old = &first.name;
            let question = format!(
                "{name} disagrees with {old}, which gives the answers, on the test {test}, so nothing was saved. \
                 Saving again replaces {old} and its answers."
            );
            return Ok(Err(Unconfirmed { question, seen: fingerprint(&(Role::Reference, first)), offer: None }));
        }
        // So is a second validator, and the first would go on refusing what it was written to allow.
        if let Some(first) = before.validators.first()
            && opened.is_none()
            && self.role == Role::Validator
            && self.choice != Choice::AddBeside
        {
            let old = &first.name;
            let question = format!(
                "This problem has the validator {old} already, so nothing was saved. Saving again replaces it with \
                 {name}. If you add yours beside it, every input must pass both."
            );
            let seen = fingerprint(&(Role::Validator, first));
            return Ok(Err(Unconfirmed { question, seen, offer: Some(Choice::AddBeside) }));
        }
        role::put(spec, opened, self.role, sources.clone());
        role::set_mistake(spec, self.role, &sources, mistake)?;
        let followed = follow(judge, files, &before, spec)?;
        let has_new_results = spec.signature.is_some() && spec.tests != before.tests;
        if (spec.checker != before.checker || has_new_results)
            && self.choice != Choice::SaveAnyway
            && let Some(question) = dispute::of_all_tests(judge, files, spec)?
        {
            return Ok(Err(Unconfirmed { question, seen: self.seen.clone(), offer: Some(Choice::SaveAnyway) }));
        }
        let disputed = self.dispute(judge, files, spec, &sources);
        Ok(Ok(format!("{}{followed}{disputed}", self.describe(opened, name, spec))))
    }

    /// Whether the two cannot both be kept.
    fn displaces(&self, opened: Option<(Role, &Sources)>, new: &Sources, (role, other): (Role, &Sources)) -> bool {
        // A package may bring several checkers, and each can be edited.
        let keeps_role = opened.is_some_and(|(old_role, _)| old_role == self.role);
        let is_one_solution = role.folder().is_some() && self.role.folder().is_some() && other == new;
        role == self.role && other.name == new.name
            || role.decides() && self.role.decides() && !keeps_role
            || is_one_solution
    }

    fn describe(&self, opened: Option<(Role, &Sources)>, name: &str, spec: &Spec) -> String {
        let label = self.role.words().0.to_lowercase();
        match (opened, answers::references(spec).first()) {
            (Some((role, old)), _) if role != self.role => {
                let old_label = role.words().0.to_lowercase();
                format!("{name} compiles, and is saved as {label}, in place of the {old_label} {}.", old.name)
            }
            (Some((_, old)), _) if old.name != name => {
                format!("{name} compiles, and is saved in place of {}.", old.name)
            }
            (None, Some(first)) if self.role == Role::Reference && first.name != name => {
                format!("{name} compiles, and is saved beside {}, which still gives the answers.", first.name)
            }
            _ => format!("{name} compiles, and is saved."),
        }
    }

    /// Answers that were written or imported are never replaced unasked.
    fn dispute(&self, judge: &Judge, files: &FileStore, spec: &Spec, sources: &Sources) -> String {
        let given = spec.tests.iter().filter(|test| self.role == Role::Reference && !test.follows_reference);
        match dispute::first_wrong(&mut judge.grader(spec, files), spec, files, sources, given) {
            Some(test) if spec.has_solver() => format!(" It disagrees with the recurrence on the test {test}."),
            Some(test) => format!(
                " It disagrees with the answer that was given for the test {test}. Given answers stay until you edit \
                 them or choose “Answer all again” under Tests."
            ),
            None => String::new(),
        }
    }
}

/// A sentence to add to a notice, if any answer changed.
fn follow(judge: &Judge, files: &FileStore, before: &Spec, spec: &mut Spec) -> Result<String> {
    Ok(match answers::follow_reference(judge, files, before, spec)? {
        0 => String::new(),
        1 => " One answer changed with the reference solution.".into(),
        count => format!(" {count} answers changed with the reference solution."),
    })
}

impl Editor {
    pub async fn save_program(&self, judge: Arc<Judge>, new: NewProgram) -> Result<Saving> {
        self.revise(move |spec, files| new.save(&judge, spec, files)).await
    }

    /// Removes the program with this fingerprint, so never one that someone has edited since.
    pub async fn remove_program(&self, judge: Option<Arc<Judge>>, seen: String, choice: Choice) -> Result<Saving> {
        let edit = move |spec: &mut Spec, files: &FileStore| {
            let before = spec.clone();
            let Some((role, old)) = programs(&before).into_iter().find(|program| fingerprint(program) == seen) else {
                return Err(Error::Conflict("That program was changed or removed after you opened this page.".into()));
            };
            role::remove(spec, role, old);
            if let Some(judge) = judge.as_ref().filter(|_| role.decides() && choice != Choice::SaveAnyway)
                && let Some(question) = dispute::of_all_tests(judge, files, spec)?
            {
                return Ok(Err(Unconfirmed { question, seen: seen.clone(), offer: Some(Choice::SaveAnyway) }));
            }
            let followed = judge.as_ref().map(|judge| follow(judge, files, &before, spec)).transpose()?;
            Ok(Ok(format!("The program is removed.{}", followed.unwrap_or_default())))
        };
        self.revise(edit).await
    }
}
