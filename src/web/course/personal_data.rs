//! A user's download of their data, and an admin's erasure of a user.

use actix_web::HttpResponse;
use actix_web::http::header::ContentDisposition;
use actix_web::web::{Bytes, Data, Path, get, post};
use askama::Template;
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::account::User;
use crate::contest::hack::final_judging;
use crate::course::edit_class::merged::{self, Merged};
use crate::course::personal_data::{self, Erased};
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};
use crate::judge::Report;
use crate::policy::Policy;
use crate::submission::bug::note::StaffNote;
use crate::submission::{Submission, Work};
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page_or_refusal};
use crate::web::router::Routes;
use crate::web::visitor::{Admin, SignedIn, Visitor};

/// About the most that a user's trial runs or one hack come to.
const LARGE_RECORD_BYTES: usize = 8 << 20;

pub fn routes(router: &mut Routes) {
    router
        .route("/account/data.json", get().to(download))
        .route("/admin/users/{id}/erase", get().to(confirm))
        .route("/admin/users/{id}/erase", post().to(erase));
}

/// Streams the hacks and the submissions, so that a term's work never sits in memory at once.
async fn download(app: Data<App>, asker: SignedIn) -> Reply {
    let sender = asker.visitor.sender;
    let hack_ids = personal_data::hack_ids(&app.db, &asker.user).await?;
    let submission_ids = personal_data::submission_ids(&app.db, &asker.user).await?;
    let _room = app.limits.room_for(sender, LARGE_RECORD_BYTES).await;
    let records = serde_json::to_string_pretty(&personal_data::records(&app.db, &asker.user).await?)?;
    let opening = format!("{},\n  \"hacks\": [", records.trim_end_matches('}').trim_end());

    let shared = app.clone();
    let hacks = stream::iter(hack_ids).enumerate().then(move |(index, id)| {
        let app = shared.clone();
        async move {
            let _room = app.limits.room_for(sender, LARGE_RECORD_BYTES).await;
            item(index, &personal_data::hack(&app.db, id).await?)
        }
    });
    let submissions = stream::iter(submission_ids).enumerate().then(move |(index, id)| {
        let app = app.clone();
        let user = asker.user.clone();
        async move { item(index, &Entry::of(&app.submission(&user, id).await?)) }
    });
    let text = |text: String| stream::iter([Ok(Bytes::from(text))]);
    let between = text("\n  ],\n  \"submissions\": [".into());
    Ok(HttpResponse::Ok()
        .content_type("application/json")
        .insert_header(ContentDisposition::attachment("counterplay-data.json"))
        .streaming(text(opening).chain(hacks).chain(between).chain(submissions).chain(text("\n  ]\n}\n".into()))))
}

fn item(index: usize, value: &impl Serialize) -> Result<Bytes> {
    let mut text = Vec::from(if index == 0 { "\n    " } else { ",\n    " });
    serde_json::to_writer(&mut text, value)?;
    Ok(text.into())
}

/// Written straight out: as JSON values, a long row would take sixteen times the room of its text.
#[derive(Serialize)]
struct Entry<'a> {
    id: PublicId,
    problem: &'a str,
    assignment: Option<Value>,
    created_at: Time,
    work: &'a Work,
    report: Option<Report>,
    staff_notes: &'a [StaffNote],
}

impl<'a> Entry<'a> {
    fn of(Submission { summary, work, .. }: &'a Submission) -> Self {
        Self {
            id: summary.id,
            problem: &summary.problem_slug,
            assignment: summary.assignment.as_ref().map(|named| json!({ "id": named.id, "title": named.title })),
            created_at: summary.created_at,
            work,
            report: summary.report().cloned().map(Report::in_words),
            staff_notes: &summary.staff_notes,
        }
    }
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

async fn ask(app: &App, visitor: &Visitor, subject: User, typed: &str, refusal: Option<Error>) -> Reply {
    let paths = app.db.own_backups()?;
    let backups = paths.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned())).collect();
    let merged = merged::into_account(app.db.read(), subject.id).await?;
    page_or_refusal(refusal, |error| ErasePage { visitor, subject, backups, merged, typed, error })
}

#[derive(Deserialize)]
struct Confirmation {
    #[serde(default)]
    name: String,
}

async fn confirm(app: Data<App>, admin: Admin, id: Path<PublicId>) -> Reply {
    let subject = app.policy.help_user(&admin.user, *id).await?.into_inner().user;
    ask(&app, &admin.visitor, subject, "", None).await
}

async fn erase(app: Data<App>, admin: Admin, id: Path<PublicId>, form: Form<Confirmation>) -> Reply {
    let visitor = &admin.visitor;
    let subject = app.policy.help_user(&admin.user, *id).await?.into_inner().user;
    let erasing = async {
        final_judging::require_done_with(&app.db, &subject).await?;
        personal_data::erase(&app.db, &Policy::administer(&admin.user)?, &subject, &form.name).await
    };
    let notice = match erasing.await {
        Ok(Erased::Wholly) => "The user is erased.",
        Ok(Erased::WithTraces) => "The user is erased, but traces may stay in the data folder until the next erasure.",
        Err(error) => return ask(&app, visitor, subject, &form.name, Some(error)).await,
    };
    Ok(visitor.redirect_with_notice("/admin/users", notice))
}
