//! A user's download of their data, and an admin's erasure of a user.

use actix_web::HttpResponse;
use actix_web::http::header::ContentDisposition;
use actix_web::web::{Bytes, Data, Path, get, post};
use askama::Template;
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use serde_json::json;

use crate::account::User;
use crate::contest::hack::final_judging;
use crate::course::edit_class::merged::{self, Merged};
use crate::course::personal_data::{self, Erased};
use crate::db::PublicId;
use crate::error::Result;
use crate::submission::Submission;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::router::Routes;
use crate::web::visitor::{Admin, SignedIn, Visitor};

pub fn routes(router: &mut Routes) {
    router
        .route("/account/data.json", get().to(download))
        .route("/admin/users/{id}/erase", get().to(confirm))
        .route("/admin/users/{id}/erase", post().to(erase));
}

/// Streams the submissions, so that a term's work never sits in memory at once.
async fn download(app: Data<App>, asker: SignedIn) -> Reply {
    let records = serde_json::to_string_pretty(&personal_data::records(&app.db, &asker.user).await?)?;
    let opening = format!("{},\n  \"submissions\": [", records.trim_end_matches('}').trim_end());
    let ids = personal_data::submission_ids(&app.db, &asker.user).await?;
    let submissions = stream::iter(ids).enumerate().then(move |(index, id)| {
        let (app, user) = (app.clone(), asker.user.clone());
        async move {
            let entry = entry(&app.policy.submission(&user, id).await?);
            Result::<_>::Ok(Bytes::from(format!("{}\n    {entry}", if index == 0 { "" } else { "," })))
        }
    });
    let text = |text: String| stream::iter([Ok(Bytes::from(text))]);
    Ok(HttpResponse::Ok()
        .content_type("application/json")
        .insert_header(ContentDisposition::attachment("counterplay-data.json"))
        .streaming(text(opening).chain(submissions).chain(text("\n  ]\n}\n".into()))))
}

fn entry(Submission { summary, work, .. }: &Submission) -> serde_json::Value {
    json!({
        "id": summary.id,
        "problem": summary.problem_slug,
        "assignment": summary.assignment.as_ref().map(|named| json!({ "id": named.id, "title": named.title })),
        "created_at": summary.created_at,
        "work": work,
        "report": summary.report(),
    })
}

#[derive(Template)]
#[template(path = "teach/users_erase.html")]
struct ErasePage<'a> {
    visitor: &'a Visitor,
    subject: User,
    /// The names of the copies that the server has made by itself.
    backups: Vec<String>,
    merged: Vec<Merged>,
    typed: &'a str,
    error: Option<String>,
}

impl<'a> ErasePage<'a> {
    async fn load(app: &App, visitor: &'a Visitor, subject: User) -> Result<Self> {
        let paths = app.db.own_backups()?;
        let backups = paths.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned())).collect();
        let merged = merged::into_account(app.db.read(), subject.id).await?;
        Ok(Self { visitor, subject, backups, merged, typed: "", error: None })
    }
}

#[derive(Deserialize)]
struct Confirmation {
    #[serde(default)]
    name: String,
}

async fn confirm(app: Data<App>, admin: Admin, id: Path<PublicId>) -> Reply {
    let subject = app.policy.user(&admin.user, *id).await?;
    page(ErasePage::load(&app, &admin.visitor, subject).await?)
}

async fn erase(app: Data<App>, admin: Admin, id: Path<PublicId>, form: Form<Confirmation>) -> Reply {
    let (visitor, subject) = (&admin.visitor, app.policy.user(&admin.user, *id).await?);
    let erasing = async {
        final_judging::require_done_with(&app.db, &subject).await?;
        personal_data::erase(&app.db, &admin.user, &subject, &form.name).await
    };
    let notice = match erasing.await {
        Ok(Erased::Wholly) => "The user is erased.",
        Ok(Erased::WithTraces) => "The user is erased, but traces may stay in the data folder until the next erasure.",
        Err(error) => {
            let shown = ErasePage::load(&app, visitor, subject).await?;
            return refused(error, |message| ErasePage { typed: &form.name, error: Some(message), ..shown });
        }
    };
    Ok(visitor.redirect_with_notice("/admin/users", notice))
}
