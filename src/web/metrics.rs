//! `/metrics`, for Prometheus.

use std::time::Duration;

use actix_web::http::{Method, StatusCode};
use actix_web::web::ServiceConfig;

#[derive(Clone, clap::Args)]
#[group(id = "metrics_settings")]
pub struct Settings {}

pub struct Metrics {}

impl Metrics {
    pub fn new(_settings: &Settings) -> Self {
        Self {}
    }

    pub fn record(&self, _method: &Method, _route: &str, _status: StatusCode, _took: Duration) {}
}

pub fn routes(_config: &mut ServiceConfig) {}
