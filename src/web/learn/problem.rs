//! A problem's statement, beside the form for one way of solving it.

use std::time::Duration;

use actix_web::web::{Data, Path};
use askama::Template;
use serde::Deserialize;

use super::form_values::FormValues;
use super::hints::Hints;
use super::recurrence::Preview;
use super::tracks::TrackPlaces;
use crate::account::User;
use crate::contest::ContestAccess;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::judge::Verdict;
use crate::judge::evidence::{Comparison, FailingCase, SuspectSite};
use crate::judge::suite::MAX_CASES;
use crate::language::Language;
use crate::policy::{Locked, ReadableProblem, SubmitOptions, may_edit};
use crate::problem::abilities::Holds;
use crate::problem::{Sample, SampleRow, markdown};
use crate::submission::latest::{self, Latest};
use crate::submission::progress::{ANSWERS_IN_A_ROW, Progress};
use crate::submission::question::{self, Question};
use crate::submission::trace::require_traceable;
use crate::submission::trial::{self, Trial};
use crate::submission::{Kind, SubmitTo, Work};
use crate::web::App;
use crate::web::fields::Query;
use crate::web::page::{Reply, link, page, refused};
use crate::web::play::StartForm;
use crate::web::visitor::Visitor;

/// Most trials end within this, so their page needs no refresh.
const TRIAL_PATIENCE: Duration = Duration::from_secs(5);
const PDF_STATEMENT: &str = "statement.pdf";

#[derive(Template)]
#[template(path = "learn/problem.html")]
pub struct ProblemPage<'a> {
    visitor: &'a Visitor,
    problem: &'a ReadableProblem,
    samples: Vec<Sample>,
    /// Of the contest that the problem is in.
    contest_access: Option<ContestAccess>,
    kinds: Vec<Kind>,
    kind: Kind,
    progress: Progress,
    /// The ways in which it is solved, but for those that an assignment still waits for.
    solved: Vec<Kind>,
    question: Option<Question>,
    recent: Vec<Latest>,
    /// Or why code judging is off.
    judging: Result<(), String>,
    languages: Vec<Language>,
    trial: Option<Trial>,
    /// An earlier submission, and the input that it fails on.
    failed: Option<(PublicId, FailingCase)>,
    /// Where to look in the program that is being edited, and the hint.
    suspect: Option<(String, String)>,
    play: Option<StartForm>,
    preview: Preview,
    hints: Hints,
    track_places: TrackPlaces,
    options: SubmitOptions,
    locked: Locked,
    may_review_bugs: bool,
    typed: FormValues,
    error: Option<String>,
}

impl<'a> ProblemPage<'a> {
    pub async fn load(
        app: &App,
        visitor: &'a Visitor,
        problem: &'a ReadableProblem,
        kind: Kind,
        typed: FormValues,
    ) -> Result<Self> {
        let contest_access = app.policy.contest_access_for(visitor.user(), problem).await?;
        let competes = contest_access.as_ref().is_some_and(|access| access.competing_team().is_some());
        let kinds = if competes { vec![Kind::Code] } else { Kind::offered(&problem.spec) };
        let kind = if kinds.contains(&kind) { kind } else { Kind::Code };
        let locked = app.policy.locked(visitor.user(), problem).await?;
        let mut page = Self {
            visitor,
            problem,
            samples: problem.spec.shown_samples(&problem.slug, app.db.files()),
            contest_access,
            kinds,
            kind,
            progress: Progress::default(),
            solved: Vec::new(),
            question: None,
            recent: Vec::new(),
            judging: app.dispatcher.judging(),
            languages: Vec::new(),
            trial: None,
            failed: None,
            suspect: None,
            play: None,
            preview: Preview::default(),
            hints: Hints::load(app, visitor, problem, &locked).await?,
            track_places: TrackPlaces::load(app, visitor, problem).await?,
            options: SubmitOptions::default(),
            locked,
            may_review_bugs: false,
            typed,
            error: None,
        };
        if let Some(user) = visitor.user() {
            page.add_work_of(app, user, competes).await?;
        }
        if kind == Kind::Play {
            page.play = Some(StartForm::load(app, visitor, problem, page.options.clone()).await?);
        }
        Ok(page)
    }

    async fn add_work_of(&mut self, app: &App, user: &User, competes: bool) -> Result<()> {
        let Self { problem, kind, .. } = *self;
        self.progress = Progress::on_problem(&app.db, user.id, problem.id).await?;
        self.may_review_bugs = app.policy.may_review_bugs(user, problem).await?;
        self.recent = latest::on_problem(&app.db, user.id, problem.id).await?;
        if !competes {
            self.options = app.policy.submit_options(user, problem, kind).await?;
        }
        for way in Kind::ALL.into_iter().filter(|&way| self.progress.get(problem.id, way).solved) {
            let options = if way == kind && !competes {
                &self.options
            } else {
                &app.policy.submit_options(user, problem, way).await?
            };
            self.solved.extend((!options.awaits_solution()).then_some(way));
        }
        self.options.suggest(self.typed.assignment);
        if matches!(kind, Kind::Answer | Kind::Table) && !self.options.awaits_start() {
            match question::open(&app.db, app.policy.permit_question(user, problem, kind).await?).await {
                // Dealing is a write, and may find nothing to deal. The statement can be read all the same.
                Err(error @ (Error::DiskFull | Error::Conflict(_))) => self.error = Some(error.to_string()),
                dealt => self.question = Some(dealt?),
            }
        }
        if kind == Kind::Recurrence {
            self.preview = Preview::load(app, self.visitor, user, problem, &self.typed).await?;
        }
        if kind == Kind::Code {
            let statuses = app.dispatcher.languages().await?.into_iter();
            self.languages = statuses.filter_map(|(language, version)| version.ok().and(Some(language))).collect();
            if let Some(id) = self.typed.failed.or_else(|| self.last_wrong_program()) {
                let shown = app.policy.shown_input(user, problem, id).await?;
                self.failed = shown.map(|shown| (id, FailingCase::of(&problem.spec, &shown.failing)));
            }
        }
        Ok(())
    }

    /// One that never ran is passed over.
    fn last_wrong_program(&self) -> Option<PublicId> {
        let mut programs = self.recent.iter().filter(|latest| latest.kind == Kind::Code);
        let last = programs.find(|it| !matches!(it.verdict, Some(Verdict::CompileError | Verdict::JudgeError)))?;
        (last.verdict? != Verdict::Accepted).then_some(last.id)
    }

    /// Both outputs of a trial that is still wrong on a failing input.
    fn rerun_outputs(&self) -> Option<Comparison> {
        let report = self.trial.as_ref().filter(|trial| trial.rerun_of.is_some())?.report.as_ref()?;
        let expected = report.expected.as_ref().filter(|_| report.verdict == Verdict::WrongAnswer)?;
        Some(Comparison::of(&self.problem.spec, expected, Some(&report.output)))
    }

    fn offers_trace(&self, trial: &Trial) -> bool {
        let verdict = trial.report.as_ref().map(|report| report.verdict);
        let has_run = !matches!(verdict, None | Some(Verdict::CompileError | Verdict::JudgeError));
        has_run && self.locked.reports.is_none() && require_traceable(&self.problem.spec, trial.code.language).is_ok()
    }

    /// The page again, with what was typed and why it was refused.
    pub fn refusing(mut self, error: Error) -> Reply {
        self.options.prefer(self.typed.assignment);
        // Under a new question, another's answer would look ready to send.
        if self.question.as_ref().is_some_and(|dealt| self.typed.question != Some(dealt.id)) {
            self.typed = FormValues { assignment: self.typed.assignment, ..FormValues::default() };
        }
        refused(error, |error| Self { error, ..self })
    }

    /// The code form names it, so that work sent just too late is refused and not quietly taken as practice.
    fn contest(&self) -> Option<PublicId> {
        let access = self.contest_access.as_ref()?;
        access.competing_team().map(|_| access.contest.public_id)
    }

    fn form_address(&self, kind: &Kind) -> String {
        form_address(&self.problem.slug, *kind, self.typed.assignment)
    }

    /// Signing in or registering by `form` leads back to this tab, for the same assignment.
    fn back_here_by(&self, form: &str) -> String {
        link(form, [("next", self.form_address(&self.kind))])
    }

    fn offers_editorial(&self) -> bool {
        self.locked.editorial.is_none() && !self.problem.description.editorial.trim().is_empty()
    }

    fn may_edit(&self) -> bool {
        self.visitor.user().is_some_and(|user| may_edit(user, self.problem))
    }

    /// The one just used, else the one last submitted in, else the gentlest on offer.
    fn language(&self) -> Option<Language> {
        let submitted = self.recent.iter().filter_map(|latest| latest.language);
        let mut usual = submitted.chain([Language::Python]).chain(Language::ALL);
        self.typed.language.or_else(|| usual.find(|language| self.languages.contains(language)))
    }

    fn starter(&self, language: &Language) -> String {
        language.starter(self.problem.spec.signature.as_ref())
    }

    fn first_call(&self) -> Option<SampleRow> {
        self.samples.iter().flat_map(Sample::rows).next()
    }

    fn own_input(&self) -> String {
        let row = self.problem.sample_rows().first().map(|sample| sample.input.clone());
        let file = self.samples.iter().find(|sample| !sample.is_cut).map(Sample::typed);
        row.or(file).filter(|_| self.typed.input.is_empty()).unwrap_or_else(|| self.typed.input.clone())
    }

    fn pdf_address(&self) -> Option<String> {
        let problem = self.problem;
        problem.assets.contains_key(PDF_STATEMENT).then(|| markdown::file_address(&problem.slug, PDF_STATEMENT))
    }

    /// The name and address of each file that no text of the problem shows or links.
    fn attachments(&self) -> Vec<(&str, String)> {
        let problem = self.problem;
        let mut texts = vec![problem.statement_html(), problem.editorial_html()];
        texts.extend(self.samples.iter().map(|sample| sample.explanation_html.as_str()));
        let files = problem.assets.keys().map(|name| (name.as_str(), markdown::file_address(&problem.slug, name)));
        files.filter(|(_, address)| !texts.iter().any(|html| html.contains(&format!("{address}\"")))).collect()
    }
}

pub fn form_address(slug: &str, kind: Kind, assignment: Option<SubmitTo>) -> String {
    let assignment = assignment.map(|id| format!("&assignment={id}"));
    format!("/problems/{slug}?kind={}{}", kind.id(), assignment.unwrap_or_default())
}

#[derive(Deserialize)]
pub struct PageQuery {
    assignment: Option<SubmitTo>,
    kind: Option<Kind>,
    /// An earlier submission to start from.
    from: Option<PublicId>,
    trial: Option<PublicId>,
}

pub async fn show(app: Data<App>, visitor: Visitor, slug: Path<String>, query: Query<PageQuery>) -> Reply {
    let problem = app.policy.problem(visitor.user(), &slug).await?;
    let mut _turn = None;
    let mut suspect = None;
    let mut from = query.from;
    // A recurrence is mended in small steps, so its form starts from the last one sent, also after Back.
    if let (Some(user), Some(Kind::Recurrence), None) = (visitor.user(), query.kind, from) {
        let sent = latest::on_problem(&app.db, user.id, problem.id).await?;
        from = sent.iter().find(|earlier| earlier.kind == Kind::Recurrence).map(|earlier| earlier.id);
    }
    let (typed, trial) = match (visitor.user(), from, query.trial) {
        (Some(user), Some(id), _) => {
            let earlier = app.submission(user, id).await?;
            _turn = earlier.turn;
            let failed = earlier.summary.report().and_then(|report| report.failing_input.as_ref()).map(|_| id);
            if let (Some(report), Work::Code(code)) = (earlier.summary.report(), &earlier.work) {
                suspect = SuspectSite::of(report, &code.source).map(|site| (site.place, site.suspect.hint.clone()));
            }
            (FormValues { failed, ..earlier.work.into() }, None)
        }
        (Some(user), None, Some(id)) => {
            let channel = app.dispatcher.status(id);
            if !trial::has_run(&app.db, id, user.id).await? {
                app.dispatcher.wait_for(channel, TRIAL_PATIENCE).await;
            }
            let trial = app.policy.trial(user, id).await?;
            let input = if trial.rerun_of.is_some() { String::new() } else { trial.typed_input.clone() };
            (FormValues { input, failed: trial.rerun_of, ..Work::Code(trial.code.clone()).into() }, Some(trial))
        }
        _ => Default::default(),
    };
    let typed = FormValues { assignment: query.assignment, ..typed };
    let kind = query.kind.unwrap_or(Kind::Answer);
    page(ProblemPage { trial, suspect, ..ProblemPage::load(&app, &visitor, &problem, kind, typed).await? })
}
