//! What became of one wrong submission.

use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::data::language_of;
use super::recheck::Recheck;
use crate::submitting::send_and_wait;
use crate::support::Api;

#[derive(Serialize)]
pub struct Attempt {
    pub package: String,
    pub path: PathBuf,
    pub verdict: String,
    pub failed_test: Value,
    pub seconds_to_verdict: f64,
    pub seconds_to_explanation: f64,
    pub failing_input: Option<FailingInput>,
    pub crash: Value,
    pub notes: Value,
    pub recheck: Option<Recheck>,
}

#[derive(Serialize, Deserialize)]
pub struct FailingInput {
    pub input: String,
    pub expected: String,
    pub origin: String,
    pub minimal: bool,
    #[serde(flatten)]
    rest: Value,
}

impl Attempt {
    pub fn send(api: &Api, slug: &str, package: &str, path: &Path) -> anyhow::Result<Self> {
        let language = language_of(path).context("no language has this ending")?;
        let judged = send_and_wait(api, slug, language, &String::from_utf8_lossy(&std::fs::read(path)?))?;
        let report = &judged.submission;
        let mut tests = report["code"]["tests"].as_array().into_iter().flatten();
        let failed = tests.find(|test| test["verdict"].as_str().is_some_and(|verdict| verdict != "accepted"));
        Ok(Self {
            package: package.to_owned(),
            path: path.to_owned(),
            verdict: report["verdict"].as_str().unwrap_or_default().to_owned(),
            failed_test: failed.map_or(Value::Null, |test| test["name"].clone()),
            seconds_to_verdict: judged.to_verdict.as_secs_f64(),
            seconds_to_explanation: judged.to_explanation.as_secs_f64(),
            failing_input: serde_json::from_value(report["failing_input"].clone())?,
            crash: report["crash"].clone(),
            notes: report["code"]["notes"].clone(),
            recheck: None,
        })
    }

    /// Whether there is anything to explain.
    pub fn is_wrong(&self) -> bool {
        !matches!(self.verdict.as_str(), "accepted" | "compile_error")
    }

    pub fn fault(&self) -> Option<&str> {
        self.recheck.as_ref()?.fault.as_deref()
    }

    /// By the judge's word, which the second check does not contradict.
    pub fn is_minimal(&self) -> bool {
        let is_sound = self.recheck.as_ref().is_some_and(|found| found.fault.is_none() && found.smaller.is_none());
        is_sound && self.failing_input.as_ref().is_some_and(|shown| shown.minimal)
    }
}
