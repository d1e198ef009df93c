//! Hands the inputs that were shown to `recheck.py`.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::attempt::Attempt;
use super::setting;
use crate::support;

#[derive(Serialize, Deserialize)]
pub struct Recheck {
    pub fault: Option<String>,
    /// An input that is one step smaller and still fails.
    pub smaller: Option<String>,
}

pub fn run(package: &Path, attempts: &mut [Attempt], try_smaller: bool) -> anyhow::Result<()> {
    let mut cases = String::new();
    let mut places = Vec::new();
    for Attempt { path, failing_input, recheck, .. } in attempts {
        let Some(shown) = failing_input else { continue };
        let try_smaller = try_smaller && shown.minimal;
        let case = json!({"path": path, "input": shown.input, "expected": shown.expected, "try_smaller": try_smaller});
        cases += &format!("{case}\n");
        places.push(recheck);
    }
    let python: String = setting("PYTHON")?.unwrap_or("python3".into());
    let finished = support::run(Command::new(python).args(["-c", include_str!("recheck.py")]).arg(package), cases);
    ensure!(finished.status.success(), "the second check failed; see docs/benchmarks.md:\n{}", finished.stderr);
    let mut lines = finished.stdout.lines();
    for place in places {
        *place = Some(serde_json::from_str(lines.next().context("the second check skipped an input")?)?);
    }
    Ok(())
}
