//! The people of a class.

use std::collections::{BTreeSet, HashSet};

use actix_web::web::{Data, Path, get, post};
use askama::Template;
use serde::Deserialize;

use crate::account::registration;
use crate::course::edit_class::joining;
use crate::course::edit_class::people::{self, Record};
use crate::course::{AssistClass, ChangeClass, ClassAccess, ClassRole, Member, member, stale};
use crate::db::PublicId;
use crate::error::Result;
use crate::policy::permit::Permit;
use crate::text::counted;
use crate::web::App;
use crate::web::course::finder::{Finder, Search};
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::page::{Reply, link, page, refused};
use crate::web::router::Routes;
use crate::web::visitor::{SignedIn, Visitor};

pub fn routes(router: &mut Routes) {
    router
        .route("/classes/{id}/people", get().to(list))
        .route("/classes/{id}/staff", post().to(set_staff))
        .route("/classes/{id}/sections", post().to(move_to_section))
        .route("/classes/{id}/people/{user}", get().to(show))
        .route("/classes/{id}/people/{user}", post().to(edit))
        .route("/classes/{id}/people/{user}/remove", post().to(remove));
}

#[derive(Clone, Deserialize)]
struct NewStaff {
    name: String,
    role: ClassRole,
}

#[derive(Deserialize)]
struct Move {
    to: String,
    #[serde(default)]
    learner: Vec<PublicId>,
}

#[derive(Template)]
#[template(path = "course/people.html")]
struct ListPage<'a> {
    visitor: &'a Visitor,
    access: &'a ClassAccess,
    registration_is_open: bool,
    finder: Finder,
    staff: Vec<Member>,
    /// This page of those found.
    learners: Vec<Member>,
    new_staff: NewStaff,
    ticked: HashSet<PublicId>,
    move_to: String,
    error: Option<String>,
}

impl<'a> ListPage<'a> {
    async fn load(app: &App, who: &'a SignedIn, access: &'a Permit<AssistClass>, search: Search) -> Result<Self> {
        let members = access.members(&app.db).await?;
        let (learners, staff): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|member| member.role == ClassRole::Learner);
        let (finder, learners) = Finder::new(list_path(access), learners, search);
        Ok(Self {
            visitor: &who.visitor,
            access,
            registration_is_open: registration::is_open(&app.db).await?,
            finder,
            staff,
            learners,
            new_staff: NewStaff { name: String::new(), role: ClassRole::Assistant },
            ticked: HashSet::new(),
            move_to: String::new(),
            error: None,
        })
    }

    /// Carries the search along, to come back to it.
    fn move_action(&self) -> String {
        link(&format!("{}/sections", self.access.class.path()), &self.finder.asked)
    }
}

#[derive(Template)]
#[template(path = "course/person.html")]
struct PersonPage<'a> {
    visitor: &'a Visitor,
    access: Permit<ChangeClass>,
    member: Member,
    record: Record,
    seen: String,
    sections: BTreeSet<String>,
    error: Option<String>,
}

impl<'a> PersonPage<'a> {
    async fn load(app: &App, who: &'a SignedIn, (id, user): (PublicId, PublicId)) -> Result<Self> {
        let access = app.policy.class::<ChangeClass>(&who.user, id).await?;
        let member = people::find(&app.db, &access, user).await?;
        let sections = member::sections(&access.members(&app.db).await?);
        let record = Record::of(&member);
        let seen = stale::fingerprint(&record);
        Ok(Self { visitor: &who.visitor, access, record, seen, member, sections, error: None })
    }
}

fn list_path(access: &ClassAccess) -> String {
    format!("{}/people", access.class.path())
}

async fn list(app: Data<App>, who: SignedIn, id: Path<PublicId>, search: Query<Search>) -> Reply {
    let access = app.policy.class::<AssistClass>(&who.user, *id).await?;
    page(ListPage::load(&app, &who, &access, search.0).await?)
}

async fn set_staff(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<NewStaff>) -> Reply {
    let access = app.policy.class::<ChangeClass>(&who.user, *id).await?;
    match people::set_staff(&app.db, &access, &form.name, form.role).await {
        Ok(user) => {
            let has_accepted =
                access.class.member(&app.db, user.public_id).await?.is_some_and(|member| member.accepted);
            let notice = match form.role {
                ClassRole::Learner if has_accepted => format!("{} is now a learner.", user.name),
                ClassRole::Learner => {
                    format!("{} is off the staff, and can accept to be a learner on their Classes page.", user.name)
                }
                role => format!("{} is now an {}.", user.name, role.to_string().to_lowercase()),
            };
            if user.id == who.user.id && form.role == ClassRole::Learner {
                return Ok(who.visitor.redirect_with_notice("/classes", &notice));
            }
            Ok(who.visitor.redirect_with_notice(&list_path(&access), &notice))
        }
        Err(error) => {
            let list = ListPage::load(&app, &who, &access, Search::default()).await?;
            refused(error, |error| ListPage { new_staff: form.fields, error, ..list })
        }
    }
}

async fn move_to_section(
    app: Data<App>,
    who: SignedIn,
    id: Path<PublicId>,
    search: Query<Search>,
    form: Form<Move>,
) -> Reply {
    let access = app.policy.class::<ChangeClass>(&who.user, *id).await?;
    let ticked = form.learner.iter().copied().collect();
    match people::move_to_section(&app.db, &access, &ticked, &form.to).await {
        Ok(count) => {
            let notice = format!("Moved {}.", counted(count, "learner"));
            Ok(who.visitor.redirect_with_notice(&link(&list_path(&access), &*search), &notice))
        }
        Err(error) => {
            let list = ListPage::load(&app, &who, &access, search.0).await?;
            refused(error, |error| ListPage { ticked, move_to: form.fields.to, error, ..list })
        }
    }
}

async fn show(app: Data<App>, who: SignedIn, ids: Path<(PublicId, PublicId)>) -> Reply {
    page(PersonPage::load(&app, &who, *ids).await?)
}

async fn edit(app: Data<App>, who: SignedIn, ids: Path<(PublicId, PublicId)>, form: Form<Record>) -> Reply {
    let person = PersonPage::load(&app, &who, *ids).await?;
    match people::edit(&app.db, &person.access, ids.1, &form, form.posted.seen()).await {
        Ok(()) => Ok(who.visitor.redirect_with_notice(&list_path(&person.access), "The record is saved.")),
        Err(error) => refused(error, |error| PersonPage { record: form.fields, error, ..person }),
    }
}

async fn remove(app: Data<App>, who: SignedIn, ids: Path<(PublicId, PublicId)>) -> Reply {
    let person = PersonPage::load(&app, &who, *ids).await?;
    match people::remove(&app.db, &person.access, ids.1).await {
        Ok(()) if person.member.user_id == who.user.id => {
            Ok(who.visitor.redirect_with_notice("/classes", "You have left the class."))
        }
        Ok(()) => Ok(who.visitor.redirect_with_notice(&list_path(&person.access), "Removed from the class.")),
        Err(error) => refused(error, |error| PersonPage { error, ..person }),
    }
}
