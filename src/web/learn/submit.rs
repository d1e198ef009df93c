//! The forms on a problem's page.

use actix_web::web::{Data, Path};
use serde::Deserialize;

use super::problem::{FormValues, ProblemPage};
use super::suite_text;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::game::reader::read_outcome;
use crate::game::{Ask, Outcome};
use crate::submission::{Attempt, Kind, question};
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, redirect};
use crate::web::visitor::SignedIn;

#[derive(Deserialize)]
pub struct AnswerForm {
    question: PublicId,
    #[serde(flatten)]
    typed: FormValues,
}

impl AnswerForm {
    fn attempt(&self) -> Result<Attempt> {
        let Ok(Outcome::FirstWins(first_wins)) = read_outcome(Ask::FirstWins, &self.typed.first_wins) else {
            return Err(Error::invalid("Choose whether the first player wins."));
        };
        let margin = match read_outcome(Ask::Margin, &self.typed.margin).map_err(Error::invalid)? {
            Outcome::Margin(margin) => i64::try_from(margin).ok(),
            _ => None,
        };
        let margin = margin.ok_or_else(|| Error::invalid("The margin must be a whole number of at most 18 digits."))?;
        Ok(Attempt::Answer { question: self.question, first_wins, margin })
    }
}

pub async fn answer(app: Data<App>, who: SignedIn, slug: Path<String>, form: Form<AnswerForm>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    let error =
        match async { app.policy.submit(&who.user, &problem, form.attempt()?, form.typed.assignment).await }.await {
            Ok(id) => return Ok(redirect(&format!("/submissions/{id}"))),
            Err(error) => error,
        };
    // After a double click or from a second tab, the learner wants to see the answer that counted.
    if let Some(id) = question::answer(&app.db, who.user.id, form.question).await? {
        let notice = "You had answered this row already. This is your first answer, which is the one that counts.";
        return Ok(who.visitor.redirect_with_notice(&format!("/submissions/{id}"), notice));
    }
    let typed = FormValues { question: Some(form.question), ..form.fields.typed };
    ProblemPage::refusing(&app, &who.visitor, &problem, Kind::Answer, typed, error).await
}

pub async fn tests(app: Data<App>, who: SignedIn, slug: Path<String>, form: Form<FormValues>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    let mut typed = form.fields;
    // The file joins the typed cases, so that a refusal shows both and its line numbers match.
    if let Some(upload) = form.posted.file("file") {
        let before = typed.cases.trim_end();
        typed.cases = format!("{before}{}{}", if before.is_empty() { "" } else { "\n" }, upload.text().await?);
    }
    let submit =
        async { app.policy.submit(&who.user, &problem, suite_text::attempt(&typed.cases)?, typed.assignment).await };
    match submit.await {
        Ok(id) => Ok(redirect(&format!("/submissions/{id}"))),
        Err(error) => ProblemPage::refusing(&app, &who.visitor, &problem, Kind::Tests, typed, error).await,
    }
}
