//! A class's name and zone, whether it allows hacks, and the end of its term.

use actix_web::web::{Data, Path, get, post};
use askama::Template;
use jiff::civil::Date;
use serde::Deserialize;

use crate::contest::hack::practice;
use crate::course::edit_class::copy::{self, NewTerm};
use crate::course::edit_class::{self, Settings};
use crate::course::stale;
use crate::db::PublicId;
use crate::error::Result;
use crate::policy::{ClassAccess, ClassAction};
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

#[derive(Template)]
#[template(path = "course/class_settings.html")]
struct SettingsPage<'a> {
    visitor: &'a Visitor,
    access: ClassAccess,
    settings: Settings,
    seen: String,
    term: NewTerm,
    first_day: Option<Date>,
    error: Option<String>,
}

impl<'a> SettingsPage<'a> {
    async fn load(app: &App, who: &'a SignedIn, id: PublicId, action: ClassAction) -> Result<Self> {
        let access = app.policy.class(&who.user, id, action).await?;
        let first_day = copy::first_day(&access.class, &app.policy.assignments(&access).await?);
        let settings = Settings::of(&access.class);
        let seen = stale::fingerprint(&settings);
        Ok(Self { visitor: &who.visitor, access, settings, seen, term: NewTerm::default(), first_day, error: None })
    }
}

async fn show(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    page(SettingsPage::load(&app, &who, *id, ClassAction::Oversee).await?)
}

async fn save(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Settings>) -> Reply {
    let shown = SettingsPage::load(&app, &who, *id, ClassAction::Change).await?;
    match edit_class::update(&app.db, &who.user, &shown.access.class, &form, form.posted.seen()).await {
        Ok(()) => Ok(who.visitor.redirect_with_notice(&who.visitor.path, "The settings are saved.")),
        Err(error) => refused(error, |message| SettingsPage { settings: form.fields, error: Some(message), ..shown }),
    }
}

async fn allow_hacks(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Hacking>) -> Reply {
    let access = app.policy.class(&who.user, *id, ClassAction::Change).await?;
    practice::allow(&app.db, &who.user, &access.class, form.allowed).await?;
    let notice = if form.allowed { "Hacks are on." } else { "Hacks are off." };
    Ok(who.visitor.redirect_with_notice(&format!("{}/settings", access.class.path()), notice))
}

async fn set_archived(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<Archiving>) -> Reply {
    let access = app.policy.class(&who.user, *id, ClassAction::Oversee).await?;
    edit_class::set_archived(&app.db, &who.user, &access.class, form.archived).await?;
    let notice = if form.archived { "The class is archived." } else { "The class is open again." };
    Ok(who.visitor.redirect_with_notice(&format!("{}/settings", access.class.path()), notice))
}

async fn copy_to_new_term(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<NewTerm>) -> Reply {
    let shown = SettingsPage::load(&app, &who, *id, ClassAction::Oversee).await?;
    match copy::to_new_term(&app.db, &who.user, &shown.access.class, &form).await {
        Ok(class) => Ok(who.visitor.redirect_with_notice(&class.path(), "This is the copy. Check its dates.")),
        Err(error) => refused(error, |message| SettingsPage { term: form.fields, error: Some(message), ..shown }),
    }
}
