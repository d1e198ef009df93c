//! The audit log of a class, and of the site.

use actix_web::web::{Data, Path, get};
use askama::Template;
use serde::Deserialize;

use crate::account::audit::{self, Entries, Scope, Topic};
use crate::course::{Class, OverseeClass};
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::policy::Policy;
use crate::policy::permit::Permit;
use crate::web::App;
use crate::web::fields::Query;
use crate::web::page::{Reply, link, page};
use crate::web::router::Routes;
use crate::web::visitor::{Instructor, SignedIn, Visitor};

pub fn routes(router: &mut Routes) {
    router.route("/classes/{id}/audit", get().to(of_class)).route("/admin/audit", get().to(of_site));
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Filter {
    topic: String,
    before: Option<i64>,
}

/// What both pages list.
struct Log {
    scope: Scope,
    /// The class on whose clock times are shown.
    class: Option<Class>,
    filter: Filter,
    entries: Entries,
}

impl Log {
    async fn read(app: &App, permit: Permit<Scope>, class: Option<Class>, filter: Filter) -> Result<Self> {
        let topic = Topic::ALL.into_iter().find(|topic| topic.to_string() == filter.topic);
        if topic.is_none() && !filter.topic.is_empty() {
            return Err(Error::Invalid(format!("The topics are {}.", Topic::ALL.map(|it| it.to_string()).join(", "))));
        }
        let entries = audit::read(&app.db, &permit, topic, filter.before).await?;
        Ok(Self { scope: *permit, class, filter, entries })
    }

    fn newest(&self, path: &str) -> Option<String> {
        self.filter.before.map(|_| link(path, [("topic", &self.filter.topic)]))
    }

    fn older(&self, path: &str) -> Option<String> {
        self.entries.older.map(|before| link(path, (("topic", &self.filter.topic), ("before", before))))
    }
}

#[derive(Template)]
#[template(path = "course/audit.html")]
struct ClassPage<'a> {
    visitor: &'a Visitor,
    access: Permit<OverseeClass>,
    log: Log,
}

#[derive(Template)]
#[template(path = "course/audit_site.html")]
struct SitePage<'a> {
    visitor: &'a Visitor,
    log: Log,
}

async fn of_class(app: Data<App>, who: SignedIn, id: Path<PublicId>, filter: Query<Filter>) -> Reply {
    let access = app.policy.class::<OverseeClass>(&who.user, *id).await?;
    let log = Log::read(&app, Policy::class_audit(&access), Some(access.class.clone()), filter.0).await?;
    page(ClassPage { visitor: &who.visitor, access, log })
}

async fn of_site(app: Data<App>, staff: Instructor, filter: Query<Filter>) -> Reply {
    let log = Log::read(&app, Policy::site_audit(&staff.user), None, filter.0).await?;
    page(SitePage { visitor: &staff.visitor, log })
}
