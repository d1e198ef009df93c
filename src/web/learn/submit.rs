//! The forms on a problem's page.

use actix_web::web::{Data, Path};

use super::form_values::FormValues;
use super::problem::{ProblemPage, form_address};
use super::suite_text;
use crate::account::User;
use crate::error::{Error, Result};
use crate::judge::code::Code;
use crate::language::Language;
use crate::policy::ReadableProblem;
use crate::problem::abilities::Holds;
use crate::submission::{Attempt, Kind, question};
use crate::web::App;
use crate::web::form::Form;
use crate::web::once::unchanged;
use crate::web::page::{Reply, page, redirect};
use crate::web::visitor::SignedIn;

/// Leads to the submission's page, or else shows the form again with why it was refused.
async fn send(
    app: &App,
    who: &SignedIn,
    problem: &ReadableProblem,
    kind: Kind,
    attempt: Result<Attempt>,
    typed: FormValues,
) -> Reply {
    let submit = async {
        let permit = app.policy.permit_submission(&who.user, problem, attempt?, typed.submit_to()).await?;
        app.dispatcher.submit(permit).await
    };
    let error = match submit.await {
        Ok(id) => return Ok(redirect(&format!("/submissions/{id}"))),
        Err(error) => error,
    };
    // After a double click or from a second tab, the learner wants to see the attempt that counted.
    if let Some(question) = typed.question
        && let Some(id) = question::answer(&app.db, who.user.id, question).await?
    {
        let notice = if kind == Kind::Table {
            "You had filled in this table already. This is your first attempt, which is the one that counts."
        } else if problem.spec.asked_result().is_some() {
            "You had answered this question already. This is your first answer, which is the one that counts."
        } else {
            "You had answered this row already. This is your first answer, which is the one that counts."
        };
        return Ok(who.visitor.redirect_with_notice(&format!("/submissions/{id}"), notice));
    }
    ProblemPage::load(app, &who.visitor, problem, kind, typed).await?.refusing(error)
}

pub async fn answer(app: Data<App>, who: SignedIn, slug: Path<String>, form: Form<FormValues>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    send(&app, &who, &problem, Kind::Answer, form.answer(&problem.spec), form.fields).await
}

pub async fn table(app: Data<App>, who: SignedIn, slug: Path<String>, form: Form<FormValues>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    let attempt = read_table(&app, &who.user, &problem, &form).await;
    send(&app, &who, &problem, Kind::Table, attempt, form.fields).await
}

pub async fn tests(app: Data<App>, who: SignedIn, slug: Path<String>, mut form: Form<FormValues>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    let attempt = read_suite(&mut form).await;
    send(&app, &who, &problem, Kind::Tests, attempt, form.fields).await
}

pub async fn recurrence(app: Data<App>, who: SignedIn, slug: Path<String>, form: Form<FormValues>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    let attempt = Attempt::Recurrence { source: form.source.clone().unwrap_or_default() };
    send(&app, &who, &problem, Kind::Recurrence, Ok(attempt), form.fields).await
}

pub async fn code(app: Data<App>, who: SignedIn, slug: Path<String>, mut form: Form<FormValues>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    if form.starter.is_some() {
        let typed = FormValues { source: None, ..form.fields };
        return unchanged(page(ProblemPage::load(&app, &who.visitor, &problem, Kind::Code, typed).await?));
    }
    let attempt = read_code(&mut form).await.map(Attempt::Code);
    send(&app, &who, &problem, Kind::Code, attempt, form.fields).await
}

pub async fn trial(app: Data<App>, who: SignedIn, slug: Path<String>, mut form: Form<FormValues>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    let code = read_code(&mut form).await;
    let start = async {
        let permit = match form.failed.filter(|_| form.rerun.is_some()) {
            Some(submission) => app.policy.permit_rerun(&who.user, &problem, code?, submission).await?,
            None => app.policy.permit_trial(&who.user, &problem, code?, &form.input).await?,
        };
        app.dispatcher.start_trial(permit).await
    };
    match start.await {
        Ok(id) => {
            Ok(redirect(&format!("{}&trial={id}#trial", form_address(&problem.slug, Kind::Code, form.assignment))))
        }
        Err(error) => ProblemPage::load(&app, &who.visitor, &problem, Kind::Code, form.fields).await?.refusing(error),
    }
}

/// The dealt table says what each cell may hold.
async fn read_table(app: &App, user: &User, problem: &ReadableProblem, typed: &FormValues) -> Result<Attempt> {
    let question = typed.question()?;
    let (_, dealt) = question::find(&app.db, user.id, problem.id, Kind::Table, question, None).await?;
    let table = problem.spec.tables()?.table(&dealt)?;
    let read = |(index, text): (usize, &String)| {
        let holds = table.asked.get(index).map_or(Holds::Number, |cell| cell.holds);
        holds.read(text).map_err(|fault| Error::Invalid(table.refusal(index, fault)))
    };
    Ok(Attempt::Table { question, cells: typed.cells.iter().enumerate().map(read).collect::<Result<_>>()? })
}

/// A chosen file joins the typed cases, so that a refusal shows both and its line numbers match.
async fn read_suite(Form { fields: typed, posted }: &mut Form<FormValues>) -> Result<Attempt> {
    if let Some(upload) = posted.file("file") {
        let before = typed.cases.trim_end();
        typed.cases = format!("{before}{}{}", if before.is_empty() { "" } else { "\n" }, upload.text().await?);
    }
    suite_text::attempt(&typed.cases)
}

/// A chosen file takes the place of the typed source, and its ending sets the language.
async fn read_code(Form { fields: typed, posted }: &mut Form<FormValues>) -> Result<Code> {
    if let Some(upload) = posted.file("file") {
        typed.source = Some(upload.text().await?);
        let by_ending = upload.file_name.rsplit_once('.').and_then(|(_, ending)| Language::from_extension(ending));
        typed.language = by_ending.or(typed.language);
    }
    typed.code()
}
