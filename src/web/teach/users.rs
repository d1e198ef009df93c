//! Finding and adding users, helping them back in, and setting what they may do.

use actix_web::web::{Data, Path, get, post};
use askama::Template;
use serde::Deserialize;

use crate::account::manage::{self, Found};
use crate::account::{Role, User, invite, password, registration, reset};
use crate::db::PublicId;
use crate::error::Result;
use crate::policy::Policy;
use crate::web::App;
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::page::{Reply, link, page, refused};
use crate::web::paging::Pager;
use crate::web::router::Routes;
use crate::web::visitor::{Admin, Instructor, Visitor};

const LIST: &str = "/admin/users";

pub fn routes(router: &mut Routes) {
    router
        .route("/admin/users", get().to(list))
        .route("/admin/users", post().to(add))
        .route("/admin/users/registration", post().to(set_registration))
        .route("/admin/users/{id}", get().to(show))
        .route("/admin/users/{id}/reset", post().to(make_reset_link))
        .route("/admin/users/{id}/role", post().to(set_role))
        .route("/admin/users/{id}/disabled", post().to(set_disabled));
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Search {
    search: String,
    page: i64,
}

#[derive(Deserialize)]
struct NewUser {
    name: String,
    role: Role,
}

#[derive(Deserialize)]
struct RegistrationChoice {
    open: bool,
}

#[derive(Deserialize)]
struct RoleChoice {
    role: Role,
}

#[derive(Deserialize)]
struct DisabledChoice {
    disabled: bool,
}

#[derive(Template)]
#[template(path = "teach/users.html")]
struct ListPage<'a> {
    visitor: &'a Visitor,
    viewer: &'a User,
    search: &'a str,
    found: Found,
    registration_is_open: bool,
    new_user: NewUser,
    error: Option<String>,
}

impl<'a> ListPage<'a> {
    async fn load(app: &App, visitor: &'a Visitor, viewer: &'a User, query: &'a Search) -> Result<Self> {
        Ok(Self {
            visitor,
            viewer,
            search: &query.search,
            found: manage::search(&app.db, &Policy::list_users(viewer), &query.search, query.page).await?,
            registration_is_open: registration::is_open(&app.db).await?,
            new_user: NewUser { name: String::new(), role: Role::Learner },
            error: None,
        })
    }

    fn pager(&self) -> Pager {
        let address = link(LIST, [("search", self.search)]);
        Pager { address, number: self.found.page as usize, count: self.found.pages as usize }
    }
}

#[derive(Template)]
#[template(path = "teach/users_one.html")]
struct UserPage<'a> {
    visitor: &'a Visitor,
    viewer: &'a User,
    subject: User,
    has_password: bool,
    may_make_link: bool,
    admins: Vec<User>,
    error: Option<String>,
}

impl<'a> UserPage<'a> {
    async fn load(app: &App, visitor: &'a Visitor, viewer: &'a User, id: PublicId) -> Result<Self> {
        let subject = app.policy.help_user(viewer, id).await?.into_inner().user;
        Ok(Self {
            visitor,
            viewer,
            has_password: password::is_set(&app.db, &subject).await?,
            may_make_link: reset::may_make(app.db.read(), viewer, subject.id).await?,
            admins: manage::admins(&app.db).await?,
            subject,
            error: None,
        })
    }
}

#[derive(Template)]
#[template(path = "teach/users_reset.html")]
struct ResetLinkPage<'a> {
    visitor: &'a Visitor,
    issued: reset::Issued,
}

async fn list(app: Data<App>, staff: Instructor, query: Query<Search>) -> Reply {
    page(ListPage::load(&app, &staff.visitor, &staff.user, &query).await?)
}

async fn add(app: Data<App>, admin: Admin, form: Form<NewUser>) -> Reply {
    match invite::add(&app.db, &Policy::administer(&admin.user)?, &form.name, form.role).await {
        Ok(issued) => page(ResetLinkPage { visitor: &admin.visitor, issued }),
        Err(error) => {
            let everyone = Search::default();
            let shown = ListPage::load(&app, &admin.visitor, &admin.user, &everyone).await?;
            refused(error, |error| ListPage { new_user: form.fields, error, ..shown })
        }
    }
}

async fn show(app: Data<App>, staff: Instructor, id: Path<PublicId>) -> Reply {
    page(UserPage::load(&app, &staff.visitor, &staff.user, *id).await?)
}

async fn make_reset_link(app: Data<App>, staff: Instructor, id: Path<PublicId>) -> Reply {
    let issued = reset::create(&app.db, &app.policy.help_user(&staff.user, *id).await?).await?;
    page(ResetLinkPage { visitor: &staff.visitor, issued })
}

async fn set_registration(app: Data<App>, admin: Admin, form: Form<RegistrationChoice>) -> Reply {
    registration::set_open(&app.db, &Policy::administer(&admin.user)?, form.open).await?;
    let notice = if form.open { "Registration is open." } else { "Registration is closed." };
    Ok(admin.visitor.redirect_with_notice(LIST, notice))
}

async fn set_role(app: Data<App>, admin: Admin, id: Path<PublicId>, form: Form<RoleChoice>) -> Reply {
    let changed = manage::set_role(&app.db, &Policy::administer(&admin.user)?, *id, form.role).await;
    report_change(&app, &admin, *id, changed, &format!("The role is now {}.", form.role)).await
}

async fn set_disabled(app: Data<App>, admin: Admin, id: Path<PublicId>, form: Form<DisabledChoice>) -> Reply {
    let changed = manage::set_disabled(&app.db, &Policy::administer(&admin.user)?, *id, form.disabled).await;
    let notice = if form.disabled { "The account is disabled." } else { "The account is enabled." };
    report_change(&app, &admin, *id, changed, notice).await
}

async fn report_change(app: &App, admin: &Admin, id: PublicId, changed: Result<User>, notice: &str) -> Reply {
    let Admin { user: viewer, visitor } = admin;
    match changed {
        // An admin who steps down can no longer open the page that they came from.
        Ok(user) if user.id == viewer.id && (user.disabled || !user.is_admin()) => {
            Ok(visitor.redirect_with_notice("/problems", notice))
        }
        Ok(_) => Ok(visitor.redirect_with_notice(&format!("{LIST}/{id}"), notice)),
        Err(error) => {
            let shown = UserPage::load(app, visitor, viewer, id).await?;
            refused(error, |error| UserPage { error, ..shown })
        }
    }
}
