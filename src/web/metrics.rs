//! `/metrics`, for Prometheus. No label holds anything that a user chose, so the number of series is bounded.

use std::time::Duration;

use actix_web::http::{Method, StatusCode};
use actix_web::web::{Data, get};
use actix_web::{HttpRequest, HttpResponse};
use anyhow::Context;
use prometheus_client::encoding::{EncodeLabelSet, text};
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;
use subtle::ConstantTimeEq;

use super::App;
use super::client::bearer_token;
use super::page::Reply;
use super::router::Routes;
use crate::account::{secret, token};
use crate::db::Time;
use crate::error::{Error, Result};
use crate::language::Language;
use crate::submission::health::Health;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const BUCKET_SECONDS: [f64; 8] = [0.001, 0.005, 0.025, 0.1, 0.25, 1.0, 5.0, 30.0];
/// A client may make up any other method.
const METHODS: [&str; 7] = ["GET", "POST", "HEAD", "PUT", "PATCH", "DELETE", "OPTIONS"];

#[derive(Clone, clap::Args)]
#[group(id = "metrics_settings")]
pub struct Settings {
    /// Serve /metrics to requests that bear this token
    #[arg(long, env = "COUNTERPLAY_METRICS_TOKEN", value_name = "TOKEN", hide_env_values = true, value_parser = parse_token)]
    metrics_token: Option<String>,
}

fn parse_token(text: &str) -> Result<String, &'static str> {
    let token = text.trim();
    if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err("expected ASCII letters, digits or punctuation, such as `openssl rand -hex 32` prints");
    }
    Ok(token.to_owned())
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct RequestLabels {
    method: &'static str,
    route: String,
    status: u16,
}

pub struct Metrics {
    /// Digests are compared, so that the time taken does not tell the token's length either.
    token_digest: Option<String>,
    started_at: Time,
    requests: Family<RequestLabels, Counter>,
    durations: Family<[(&'static str, String); 1], Histogram>,
}

impl Metrics {
    pub fn new(settings: &Settings) -> Self {
        Self {
            token_digest: settings.metrics_token.as_deref().map(secret::digest),
            started_at: Time::now(),
            requests: Family::default(),
            durations: Family::new_with_constructor(|| Histogram::new(BUCKET_SECONDS)),
        }
    }

    /// `route` is a pattern, never a path.
    pub fn record(&self, method: &Method, route: &str, status: StatusCode, took: Duration) {
        let method = METHODS.into_iter().find(|&known| known == method.as_str()).unwrap_or("other");
        let labels = RequestLabels { method, route: route.to_owned(), status: status.as_u16() };
        self.requests.get_or_create(&labels).inc();
        self.durations.get_or_create(&[("route", labels.route)]).observe(took.as_secs_f64());
    }

    fn register(&self, registry: &mut Registry) {
        registry.register("http_requests", "Requests answered", self.requests.clone());
        registry.register("http_request_duration_seconds", "Time until a reply starts", self.durations.clone());
        let started = ConstGauge::new(self.started_at.0.as_second());
        registry.register("start_time_seconds", "When the server started", started);
    }
}

pub fn routes(router: &mut Routes) {
    router.route("/metrics", get().to(scrape));
}

async fn scrape(app: Data<App>, request: HttpRequest) -> Reply {
    authorise(&app, &request).await?;
    let mut registry = Registry::with_prefix("counterplay");
    app.metrics.register(&mut registry);
    let health = Health::of(&app.dispatcher).await?;
    register_jobs(&mut registry, &health);
    register_resources(&mut registry, &health);
    let mut body = String::new();
    text::encode(&mut body, &registry).context("cannot write the metrics")?;
    Ok(HttpResponse::Ok().content_type(OPEN_METRICS).body(body))
}

/// Even the times of jobs hint at verdicts behind a freeze, so no instructor's token will do.
async fn authorise(app: &App, request: &HttpRequest) -> Result<()> {
    let expected = app.metrics.token_digest.as_ref();
    if let Some(sent) = bearer_token(request) {
        let digest = secret::digest(sent);
        if expected.is_some_and(|expected| expected.as_bytes().ct_eq(digest.as_bytes()).into())
            || token::user(&app.db, sent).await?.is_some_and(|user| user.is_admin())
        {
            return Ok(());
        }
    }
    Err(if expected.is_some() { Error::SignInRequired } else { Error::NotFound("page") })
}

fn register_jobs(registry: &mut Registry, health: &Health) {
    let backlog = &health.backlog;
    let states = [
        ("waiting", backlog.waiting),
        ("explanation", backlog.follow_ups),
        ("background", backlog.background),
        ("running", backlog.running),
        ("failed", backlog.failed),
    ];
    registry.register("jobs", "Jobs in the queue", gauges("state", states.map(|(state, jobs)| (state, jobs as f64))));
    let age = ConstGauge::new(backlog.longest_wait().as_secs_f64());
    registry.register("oldest_job_age_seconds", "Age of the oldest waiting job, explanations and rejudges aside", age);
    registry.register("jobs_done", "Jobs finished", ConstCounter::new(health.jobs_done));
    for (name, help, spread) in [
        ("job_wait_seconds", "How long the latest jobs waited", health.waits),
        ("job_run_seconds", "How long the latest jobs took to judge", health.runs),
    ] {
        let times =
            spread.iter().flat_map(|times| [("median", times.median), ("p95", times.p95), ("max", times.longest)]);
        registry.register(name, help, gauges("statistic", times.map(|(name, time)| (name, time.as_secs_f64()))));
    }
    let errors = ConstGauge::new(health.judge_errors.len());
    registry.register("judge_errors", "Recent judge errors that still stand", errors);
}

fn register_resources(registry: &mut Registry, health: &Health) {
    let workers = &health.workers;
    registry.register("workers", "Processes that judge", ConstGauge::new(workers.len()));
    let slots = Language::ALL.map(|language| {
        let able = workers.iter().filter(|worker| worker.languages.iter().any(|id| id == language.id()));
        (language.id(), able.map(|worker| worker.slots).sum::<usize>() as f64)
    });
    registry.register("worker_slots", "Programs that can be judged at once", gauges("language", slots));
    registry.register("database_bytes", "Size of the database", ConstGauge::new(health.database_bytes as f64));
    if let Some(free) = health.free_disk_bytes {
        registry.register("disk_free_bytes", "Room left on the data folder's disk", ConstGauge::new(free as f64));
    }
}

type Gauges = Family<[(&'static str, &'static str); 1], Gauge<f64, std::sync::atomic::AtomicU64>>;

fn gauges(label: &'static str, readings: impl IntoIterator<Item = (&'static str, f64)>) -> Gauges {
    let family = Gauges::default();
    for (value, reading) in readings {
        family.get_or_create(&[(label, value)]).set(reading);
    }
    family
}
