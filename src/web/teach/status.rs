//! `/admin/status`: whether judging keeps up, and what has gone wrong with it.

use std::time::Duration;

use actix_web::web::{Data, get, post};
use askama::Template;

use super::judging::JudgingState;
use crate::language::Language;
use crate::policy::Policy;
use crate::submission::fault::Fault;
use crate::submission::health::{Health, JUDGINGS_SEARCHED, Spread};
use crate::text::grouped;
use crate::web::App;
use crate::web::page::{Reply, page, redirect};
use crate::web::router::Routes;
use crate::web::visitor::{Admin, Visitor};

const ERRORS_SHOWN: usize = 20;
/// A largest package needs this much to be unpacked.
const LOW_DISK_BYTES: u64 = 2 << 30;

pub fn routes(router: &mut Routes) {
    router.route("/admin/status", get().to(show)).route("/admin/status/retry", post().to(retry));
}

#[derive(Template)]
#[template(path = "teach/status.html")]
struct StatusPage<'a> {
    visitor: &'a Visitor,
    health: Health,
    faults: Vec<Fault>,
    judging: JudgingState<'a>,
}

impl StatusPage<'_> {
    fn timings(&self) -> Vec<(&'static str, Spread)> {
        let rows = [("Waiting", self.health.waits), ("Being judged", self.health.runs)];
        rows.into_iter().filter_map(|(label, spread)| Some((label, spread?))).collect()
    }

    fn is_disk_low(&self) -> bool {
        self.health.free_disk_bytes.is_some_and(|free| free < LOW_DISK_BYTES)
    }

    fn language<'a>(&self, id: &'a str) -> &'a str {
        Language::from_id(id).map_or(id, |language| language.label())
    }

    fn duration(&self, time: &Duration) -> String {
        match time.as_secs() {
            0 => format!("{} ms", time.as_millis()),
            1..60 => format!("{:.1} s", time.as_secs_f64()),
            seconds @ 60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
            seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
        }
    }

    fn size(&self, bytes: &u64) -> String {
        let mib = *bytes as f64 / f64::from(1 << 20);
        if mib < 1024.0 { format!("{mib:.1} MiB") } else { format!("{:.1} GiB", mib / 1024.0) }
    }
}

async fn show(app: Data<App>, who: Admin) -> Reply {
    let judging = JudgingState::of(&app.dispatcher).await?;
    let faults = app.policy.faults(&who.user).await?;
    page(StatusPage { visitor: &who.visitor, faults, health: Health::of(&app.dispatcher).await?, judging })
}

async fn retry(app: Data<App>, admin: Admin) -> Reply {
    app.dispatcher.retry_failed_jobs(&Policy::administer(&admin.user)?).await?;
    Ok(redirect("/admin/status"))
}
