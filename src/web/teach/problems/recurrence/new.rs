//! Starting a problem from its recurrence.

use actix_web::web::Data;
use askama::Template;

use super::Fields;
use crate::catalog::author::RecurrenceDraft;
use crate::policy::Policy;
use crate::web::App;
use crate::web::form::Form;
use crate::web::learn::Preview;
use crate::web::once::unchanged;
use crate::web::page::{Reply, page, refused};
use crate::web::teach::problems::saved;
use crate::web::visitor::{Instructor, Visitor};

#[derive(Template)]
#[template(path = "teach/recurrence_new.html")]
struct NewPage {
    visitor: Visitor,
    typed: Fields,
    preview: Preview,
    error: Option<String>,
}

pub async fn show(Instructor { visitor, .. }: Instructor) -> Reply {
    page(NewPage { visitor, typed: Fields::default(), preview: Preview::default(), error: None })
}

pub async fn create_or_preview(Instructor { visitor, user }: Instructor, app: Data<App>, form: Form<Fields>) -> Reply {
    let permit = Policy::teach(&user)?;
    let typed = form.fields;
    if typed.alone.is_some() {
        return unchanged(page(typed.previewed(&app, &visitor).await?));
    } else if typed.preview {
        let preview = typed.previewed(&app, &visitor).await?;
        return unchanged(page(NewPage { visitor, typed, preview, error: None }));
    }
    let created = async {
        let draft = RecurrenceDraft {
            title: typed.title.clone(),
            statement: typed.statement.clone(),
            signature: typed.function()?,
            source: typed.source().into(),
            example: typed.example.clone(),
        };
        let (description, spec) = draft.build().await?;
        app.catalog.create_draft(&permit, &typed.slug, description, spec).await
    };
    match created.await {
        Ok(problem) => {
            let notice =
                "The draft is saved, with its samples, tests and editorial. Finish its statement, then publish it.";
            Ok(saved(&visitor, &problem, "", notice))
        }
        Err(error) => {
            let preview = typed.previewed(&app, &visitor).await?;
            refused(error, |error| NewPage { visitor, typed, preview, error })
        }
    }
}
