//! The code form: submitting a program, and a trial of it on the learner's own input.

use actix_web::web::{Data, Path};

use super::problem::{FormValues, ProblemPage, form_address};
use crate::error::{Error, Result};
use crate::judge::code::Code;
use crate::language::Language;
use crate::submission::{Attempt, Kind};
use crate::web::App;
use crate::web::form::Form;
use crate::web::once::unchanged;
use crate::web::page::{Reply, page, redirect};
use crate::web::visitor::SignedIn;

/// A chosen file takes the place of the typed source, and its ending sets the language.
async fn with_upload(form: Form<FormValues>) -> Result<FormValues> {
    let mut typed = form.fields;
    if let Some(upload) = form.posted.file("file") {
        typed.source = Some(upload.text().await?);
        let by_ending = upload.file_name.rsplit_once('.').and_then(|(_, ending)| Language::from_extension(ending));
        typed.language = by_ending.or(typed.language);
    }
    Ok(typed)
}

fn code(typed: &FormValues) -> Result<Code> {
    let language = typed.language.ok_or_else(|| Error::invalid("Choose a language."))?;
    Ok(Code { language, source: typed.source.clone().unwrap_or_default() })
}

pub async fn submit(app: Data<App>, who: SignedIn, slug: Path<String>, form: Form<FormValues>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    if form.posted.values("starter").next().is_some() {
        let typed = FormValues { source: None, ..form.fields };
        return unchanged(page(ProblemPage::load(&app, &who.visitor, &problem, Kind::Code, typed).await?));
    }
    let typed = with_upload(form).await?;
    match async { app.policy.submit(&who.user, &problem, Attempt::Code(code(&typed)?), typed.submit_to()).await }.await
    {
        Ok(id) => Ok(redirect(&format!("/submissions/{id}"))),
        Err(error) => ProblemPage::refusing(&app, &who.visitor, &problem, Kind::Code, typed, error).await,
    }
}

pub async fn trial(app: Data<App>, who: SignedIn, slug: Path<String>, form: Form<FormValues>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    let typed = with_upload(form).await?;
    match async { app.policy.start_trial(&who.user, &problem, code(&typed)?, &typed.input).await }.await {
        Ok(id) => {
            Ok(redirect(&format!("{}&trial={id}#trial", form_address(&problem.slug, Kind::Code, typed.assignment))))
        }
        Err(error) => ProblemPage::refusing(&app, &who.visitor, &problem, Kind::Code, typed, error).await,
    }
}
