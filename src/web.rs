//! Pages and the JSON API: parse, authorise, call, render. No SQL and no rules.

mod account;
mod api;
mod assets;
mod ccs;
mod client;
mod contest;
mod course;
mod download;
mod explore;
mod failure;
mod fields;
mod file_text;
mod form;
mod health;
mod input;
mod layout;
mod learn;
mod limits;
pub mod metrics;
mod middleware;
mod once;
mod page;
mod paging;
mod play;
mod router;
mod sent_from;
mod shelves;
mod spreadsheet;
mod teach;
mod trace;
mod unsent;
mod visitor;

use std::net::TcpListener;

use actix_web::dev::Server;
use actix_web::middleware::from_fn;
use actix_web::web::{self, Data, ServiceConfig};
use actix_web::{HttpResponse, HttpServer};

pub use client::{Deployment, PublicUrl};
pub use limits::Limits;
pub use once::RecentReplies;
use router::Routes;

use crate::account::{SignInThrottle, User};
use crate::catalog::Catalog;
use crate::contest::board::Boards;
use crate::contest::feed::Logs;
use crate::contest::live::Watchers;
use crate::db::{Db, PublicId};
use crate::error::{Error, Result};
use crate::policy::Policy;
use crate::submission::search::Readers;
use crate::submission::{Dispatcher, Submission};

const SHUTDOWN_GRACE_SECONDS: u64 = 10;

/// What every handler may reach.
pub struct App {
    pub db: Db,
    pub catalog: Catalog,
    pub dispatcher: Dispatcher,
    pub policy: Policy,
    pub readers: Readers,
    pub boards: Boards,
    pub watchers: Watchers,
    pub feed_logs: Logs,
    pub metrics: metrics::Metrics,
    pub deployment: Deployment,
    pub sign_in_throttle: SignInThrottle,
    pub recent_replies: RecentReplies,
    pub limits: Limits,
}

impl App {
    /// All of one that the user may see. A large one holds their one turn to read, so never hold two at once.
    async fn submission(&self, user: &User, id: PublicId) -> Result<Submission> {
        let whole = self.readers.read(&self.db, &self.policy.permit_reading(user), id).await?;
        self.policy.redact_submission(user, whole).await
    }
}

/// Serves the site on `listener` until the returned server is told to stop.
pub fn server(app: App, listener: TcpListener) -> std::io::Result<Server> {
    let app = Data::new(app);
    let counter = app.clone();
    let server = HttpServer::new(move || {
        actix_web::App::new()
            .app_data(app.clone())
            .wrap(from_fn(middleware::around_request))
            .configure(routes)
            .default_service(web::to(|| async { Err::<HttpResponse, _>(Error::NotFound("page")) }))
    });
    let server = server
        .max_connections(counter.limits.connections_for_a_thread())
        // A client that has gone is not waited for, and holds no stream or turn.
        .h1_allow_half_closed(false)
        .on_connect(move |stream, data| counter.limits.count_connection(stream, data));
    Ok(server.disable_signals().shutdown_timeout(SHUTDOWN_GRACE_SECONDS).listen(listener)?.run())
}

fn routes(config: &mut ServiceConfig) {
    let mut router = Routes::default();
    assets::routes(&mut router);
    file_text::routes(&mut router);
    health::routes(&mut router);
    metrics::routes(&mut router);
    learn::routes(&mut router);
    trace::routes(&mut router);
    explore::routes(&mut router);
    play::routes(&mut router);
    once::routes(&mut router);
    account::routes(&mut router);
    course::routes(&mut router);
    contest::routes(&mut router);
    ccs::routes(&mut router);
    teach::routes(&mut router);
    api::routes(&mut router);
    router.install(config);
}
