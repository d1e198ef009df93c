//! One group, with its example, its notes and its forms.

use std::sync::Arc;

use askama::Template;
use serde::Deserialize;

use crate::account::User;
use crate::catalog::StoredProblem;
use crate::catalog::author::names;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::judge::Report;
use crate::judge::evidence::{self, CrashSite, FailingCase, SuspectSite};
use crate::policy::permit::Permit;
use crate::policy::{Policy, Reach};
use crate::problem::Spec;
use crate::submission::bug::groups::{Group, ReviewBugs};
use crate::submission::bug::note::{self, ListedNote};
use crate::submission::bug::{Bug, Description, Evidence};
use crate::submission::{Summary, Work, leads};
use crate::web::App;
use crate::web::visitor::Visitor;

const OPENING_CHARS: usize = 1_000;

pub fn address(slug: &str, bug: &Bug) -> String {
    format!("/problems/{slug}/bugs/{bug}")
}

/// What the test with this input is called, if there is one.
pub fn test_named(spec: &Spec, typed: &str) -> Option<String> {
    let position = leads::tests_with(spec, typed).into_iter().next()?;
    Some(names::shown(&spec.tests[position].name, &(position + 1)).into_owned())
}

/// One program of a group, as the policy shows it to the reader.
pub struct Example {
    pub summary: Summary,
    pub description: Description,
    report: Report,
    source: String,
    spec: Arc<Spec>,
}

impl Example {
    pub async fn load(app: &App, user: &User, bug: &Bug, id: PublicId) -> Result<Self> {
        let submission = app.submission(user, id).await?;
        let Work::Code(code) = submission.work else { return Err(Error::NotFound("program")) };
        let mut summary = submission.summary;
        let judging = summary.judging.take().ok_or(Error::NotFound("result"))?;
        let spec = app.catalog.version(judging.version_id).await?;
        let description = Description::of(bug, &judging.report, &spec);
        Ok(Self { summary, description, report: judging.report, source: code.source, spec })
    }

    /// For a program with no line to point at.
    fn opening(&self) -> String {
        let source = crate::text::normalize(&self.source);
        crate::text::clipped(source.trim(), OPENING_CHARS)
    }

    /// Its failing input, as a test is typed.
    pub fn typed_input(&self) -> Option<String> {
        let row = self.report.counterexample.as_ref().map(|example| format!("{:?}", example.row));
        row.or_else(|| Some(self.report.failing_input.as_ref()?.input.clone()))
    }
}

/// What all of a page's cards share.
pub struct Context<'a> {
    visitor: &'a Visitor,
    permit: &'a Permit<ReviewBugs>,
    reach: Reach,
    pub notes: Vec<ListedNote>,
}

impl<'a> Context<'a> {
    pub async fn load(app: &App, visitor: &'a Visitor, permit: &'a Permit<ReviewBugs>) -> Result<Self> {
        let reach = app.policy.reach(permit).await?;
        Ok(Self { visitor, permit, reach, notes: note::of_problem(&app.db, permit).await? })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub text: String,
    pub everyone: bool,
}

#[derive(Template)]
#[template(path = "bugs/card.html")]
pub struct Card<'a> {
    visitor: &'a Visitor,
    user: &'a User,
    problem: &'a StoredProblem,
    reach: &'a Reach,
    pub group: Group,
    pub example: Example,
    pub address: String,
    notes: Vec<&'a ListedNote>,
    has_own_note: bool,
    draft: Draft,
    /// Whether it has a page to itself.
    is_alone: bool,
    is_form_open: bool,
}

impl askama::filters::HtmlSafe for Card<'_> {}

impl<'a> Card<'a> {
    pub async fn load(app: &App, context: &'a Context<'a>, group: Group) -> Result<Self> {
        let ReviewBugs { user, problem, .. } = &**context.permit;
        let notes: Vec<_> = context.notes.iter().filter(|note| note.bug == group.bug).collect();
        let own = notes.iter().find(|note| note.author_id == user.id);
        let draft = Draft {
            text: own.map(|note| note.text.clone()).unwrap_or_default(),
            everyone: own.map_or(context.reach.everyone, |note| note.reaches_everyone),
        };
        Ok(Self {
            visitor: context.visitor,
            user,
            problem,
            reach: &context.reach,
            example: Example::load(app, user, &group.bug, group.example).await?,
            address: address(&problem.slug, &group.bug),
            group,
            has_own_note: own.is_some(),
            notes,
            draft,
            is_alone: false,
            is_form_open: false,
        })
    }

    /// `refused` is what the reader typed, if it was not saved.
    pub fn alone(self, refused: Option<Draft>) -> Self {
        let is_form_open = refused.is_some() || !self.has_own_note;
        Self { is_alone: true, is_form_open, draft: refused.unwrap_or(self.draft), ..self }
    }

    /// Why its programs may not share one bug.
    fn caution(&self) -> Option<&'static str> {
        match self.group.bug.evidence() {
            Evidence::Named | Evidence::InputAndEdit => None,
            Evidence::Input => Some("No small edit was found for these programs, so their bugs may differ."),
            Evidence::Tests => Some("No small failing input was found for these programs, so their bugs may differ."),
        }
    }

    fn existing_test(&self) -> Option<String> {
        test_named(&self.problem.spec, &self.example.typed_input()?)
    }

    fn class_names(&self) -> String {
        crate::text::in_short(&Vec::from_iter(self.reach.classes.iter().map(|class| class.name.clone())))
    }

    fn may_delete(&self, note: &ListedNote) -> bool {
        Policy::may_delete_note(self.user, note)
    }
}
