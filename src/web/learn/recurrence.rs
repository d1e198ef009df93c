//! The form for a learner's own recurrence.

mod own_table;
mod preview;

use actix_web::web::{Data, Path};

pub use self::own_table::Sent;
pub use self::preview::Preview;
use super::form_values::FormValues;
use super::problem::ProblemPage;
use crate::submission::Kind;
use crate::web::App;
use crate::web::form::Form;
use crate::web::once::unchanged;
use crate::web::page::{Reply, page};
use crate::web::visitor::SignedIn;

/// The problem's page with the preview, or for a script the preview alone.
pub async fn preview(app: Data<App>, who: SignedIn, slug: Path<String>, form: Form<FormValues>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    problem.spec.recurrences()?;
    if form.alone.is_some() {
        return unchanged(page(Preview::load(&app, &who.visitor, &who.user, &problem, &form).await?));
    }
    unchanged(page(ProblemPage::load(&app, &who.visitor, &problem, Kind::Recurrence, form.fields).await?))
}
