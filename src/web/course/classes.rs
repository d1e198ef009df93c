//! The list of a user's classes, and making one.

mod joining;
mod merge;
mod people;
mod settings;

use actix_web::web::{Data, get, post};
use askama::Template;

use crate::account::User;
use crate::course::edit_class::joining::Invitation;
use crate::course::edit_class::{self, Settings};
use crate::course::{Class, ClassAccess};
use crate::policy::Policy;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::router::Routes;
use crate::web::visitor::{Instructor, SignedIn, Visitor};

pub fn routes(router: &mut Routes) {
    router
        .route("/classes", get().to(list))
        .route("/classes/new", get().to(new))
        .route("/classes/new", post().to(create));
    joining::routes(router);
    merge::routes(router);
    people::routes(router);
    settings::routes(router);
}

#[derive(Template)]
#[template(path = "course/classes.html")]
struct ListPage<'a> {
    visitor: &'a Visitor,
    viewer: &'a User,
    classes: Vec<ClassAccess>,
    invitations: Vec<Invitation>,
}

#[derive(Template)]
#[template(path = "course/class_new.html")]
struct NewPage<'a> {
    visitor: &'a Visitor,
    settings: &'a Settings,
    error: Option<String>,
}

async fn list(app: Data<App>, who: SignedIn) -> Reply {
    let SignedIn { user, visitor } = &who;
    let listed = if user.is_admin() { Class::all(&app.db).await? } else { Class::of_user(&app.db, user.id).await? };
    let mut classes = Vec::new();
    for class in listed {
        classes.extend(app.policy.class_access(user, class).await?);
    }
    let invitations = edit_class::joining::invitations(&app.db, user).await?;
    page(ListPage { visitor, viewer: user, classes, invitations })
}

async fn new(staff: Instructor) -> Reply {
    page(NewPage { visitor: &staff.visitor, settings: &Settings::default(), error: None })
}

async fn create(app: Data<App>, staff: Instructor, form: Form<Settings>) -> Reply {
    let visitor = &staff.visitor;
    match edit_class::create(&app.db, &Policy::teach(&staff.user)?, &form).await {
        Ok(class) => Ok(visitor.redirect_with_notice(&class.path(), "The class is made. Its code is under People.")),
        Err(error) => refused(error, |error| NewPage { visitor, settings: &form, error }),
    }
}
