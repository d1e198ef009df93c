//! A class's name and zone, whether it allows hacks, and the end of its term.

use actix_web::web::{Data, Path, get, post};
use askama::Template;
use jiff::civil::Date;
use serde::Deserialize;

use crate::contest::hack::practice;
use crate::course::edit_class::copy;
use crate::course::edit_class::{self, Settings};
use crate::course::{ChangeClass, ClassAccess, OverseeClass, stale};
use crate::db::PublicId;
use crate::error::Result;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::router::Routes;
use crate::web::visitor::{SignedIn, Visitor};

pub fn routes(router: &mut Routes) {
    router
        .route("/classes/{id}/settings", get().to(show))
        .route("/classes/{id}/settings", post().to(save))
        .route("/classes/{id}/hacking", post().to(allow_hacks))
        .route("/classes/{id}/archived", post().to(set_archived))
        .route("/classes/{id}/copy", post().to(copy_to_new_term));
}

#[derive(Deserialize)]
struct Archiving {
    archived: bool,
}

#[derive(Deserialize)]
struct Hacking {
    allowed: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TermForm {
    name: String,
    first_day: String,
}

#[derive(Template)]
#[template(path = "course/class_settings.html")]
struct SettingsPage<'a> {
    visitor: &'a Visitor,
    access: &'a ClassAccess,
    settings: Settings,
    seen: String,
    term: TermForm,
    first_day: Option<Date>,
    error: Option<String>,
}

impl<'a> SettingsPage<'a> {
    async fn load(app: &App, visitor: &'a Visitor, access: &'a ClassAccess) -> Result<Self> {
        let first_day = copy::first_day(&access.class, &app.policy.assignments(access).await?);
        let settings = Settings::of(&access.class);
        let seen = stale::fingerprint(&settings);
        Ok(Self { visitor, access, settings, seen, term: TermForm::default(), first_day, error: None })
    }
}

async fn show(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    let access = app.policy.class::<OverseeClass>(&who.user, *id).await?;
    page(SettingsPage::load(&app, &who.visitor, &access).await?)
}

async fn save(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Settings>) -> Reply {
    let access = app.policy.class::<ChangeClass>(&who.user, *id).await?;
    let shown = SettingsPage::load(&app, &who.visitor, &access).await?;
    match edit_class::update(&app.db, &access, &form, form.posted.seen()).await {
        Ok(()) => Ok(who.visitor.redirect_with_notice(&who.visitor.path, "The settings are saved.")),
        Err(error) => refused(error, |error| SettingsPage { settings: form.fields, error, ..shown }),
    }
}

async fn allow_hacks(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Hacking>) -> Reply {
    let access = app.policy.class::<ChangeClass>(&who.user, *id).await?;
    practice::allow(&app.db, &access, form.allowed).await?;
    let notice = if form.allowed { "Hacks are on." } else { "Hacks are off." };
    Ok(who.visitor.redirect_with_notice(&format!("{}/settings", access.class.path()), notice))
}

async fn set_archived(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Archiving>) -> Reply {
    let access = app.policy.class::<OverseeClass>(&who.user, *id).await?;
    edit_class::set_archived(&app.db, &access, form.archived).await?;
    let notice = if form.archived { "The class is archived." } else { "The class is open again." };
    Ok(who.visitor.redirect_with_notice(&format!("{}/settings", access.class.path()), notice))
}

async fn copy_to_new_term(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<TermForm>) -> Reply {
    let access = app.policy.class::<OverseeClass>(&who.user, *id).await?;
    let shown = SettingsPage::load(&app, &who.visitor, &access).await?;
    match copy::to_new_term(&app.db, &access, &form.name, form.first_day.trim().parse().ok()).await {
        Ok(class) => Ok(who.visitor.redirect_with_notice(&class.path(), "This is the copy. Check its dates.")),
        Err(error) => refused(error, |error| SettingsPage { term: form.fields, error, ..shown }),
    }
}
