//! The hints under a problem's statement.

use actix_web::web::{Data, Path};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::policy::{Locked, ReadableProblem};
use crate::submission::{Kind, SubmitTo, hint};
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, link, redirect};
use crate::web::visitor::{SignedIn, Visitor};

pub struct Hints {
    pub open_html: Vec<String>,
    pub total: usize,
}

impl Hints {
    pub async fn load(app: &App, visitor: &Visitor, problem: &ReadableProblem, locked: &Locked) -> Result<Self> {
        let open = match visitor.user().filter(|_| locked.hints.is_none()) {
            Some(user) => hint::count_opened(&app.db, &app.policy.permit_hints(user, problem).await?).await?,
            None => 0,
        };
        Ok(Self { open_html: problem.hints_html()[..open].to_vec(), total: problem.guide.hints.len() })
    }

    pub fn next_number(&self) -> Option<usize> {
        Some(self.open_html.len() + 1).filter(|number| *number <= self.total)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Fields {
    /// The tab to come back to.
    kind: Option<Kind>,
    assignment: Option<SubmitTo>,
}

pub async fn open(app: Data<App>, who: SignedIn, path: Path<(String, usize)>, form: Form<Fields>) -> Reply {
    let (slug, number) = path.into_inner();
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    hint::open(&app.db, &app.policy.permit_hints(&who.user, &problem).await?, number).await?;
    let page = link(&format!("/problems/{}", problem.slug), &form.fields);
    Ok(redirect(&format!("{page}#hint-{number}")))
}
