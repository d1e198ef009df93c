//! Runs a problem's checker, as the problem package format says it is called, and reads what it says.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail, ensure};

use super::test_files::OpenTest;
use crate::judge::Replay;
use crate::language::{Execution, Program, RunLimits};
use crate::problem::tokens;
use crate::problem::{Limits, MAX_MEMORY_MIB, MAX_OUTPUT_MIB, MAX_SECONDS};
use crate::sandbox::{Ending, InteractionHandle, Launcher, ScratchDir, WorkDir};

pub const ACCEPTED: i32 = 42;
const REJECTED: i32 = 43;
/// The format's typical defaults for a validator.
pub const LIMITS: RunLimits =
    RunLimits { cpu: Duration::from_secs(60), memory_bytes: 2048 << 20, output_bytes: 8 << 20 };
const MAX_FEEDBACK_BYTES: u64 = 4096;

/// What a checker or an interactor said.
#[derive(Clone, Debug, Default)]
pub struct Feedback {
    pub accepted: bool,
    pub points: Option<Points>,
    /// For staff only: it may quote the answer.
    pub judge_message: Option<String>,
    pub team_message: Option<String>,
    pub replay: Option<Replay>,
}

/// Marks an error that is the doing of the problem's checker or interactor, not of the machine.
#[derive(Debug, thiserror::Error)]
#[error("the checker failed")]
pub struct CheckerFault;

#[derive(Clone, Copy, Debug)]
pub enum Points {
    Exactly(f64),
    /// Of what the test is worth.
    Share(f64),
}

fn checker_limits(asked: &Limits) -> RunLimits {
    let bytes = |mib: Option<u64>, most: u64| mib.map(|mib| mib.min(most) << 20);
    RunLimits {
        cpu: asked.validation_seconds.map_or(LIMITS.cpu, |seconds| Duration::from_secs(seconds.min(MAX_SECONDS))),
        memory_bytes: bytes(asked.validation_memory_mib, MAX_MEMORY_MIB).unwrap_or(LIMITS.memory_bytes),
        output_bytes: bytes(asked.validation_output_mib, MAX_OUTPUT_MIB).unwrap_or(LIMITS.output_bytes),
    }
}

/// The files of one call: `PROGRAM input answer feedback/ ARGS`. They are copies, as no run may see the data folder.
pub struct CheckerCall<'a> {
    program: Arc<Program>,
    scratch: ScratchDir,
    args: &'a [String],
    limits: RunLimits,
}

impl<'a> CheckerCall<'a> {
    pub fn prepare(program: Arc<Program>, asked: &Limits, test: &OpenTest, args: &'a [String]) -> io::Result<Self> {
        let scratch = ScratchDir::new()?;
        let given = scratch.path().join("test");
        fs::create_dir(&given)?;
        fs::create_dir(scratch.path().join("feedback"))?;
        let mut input = &test.input;
        input.rewind()?;
        io::copy(&mut input, &mut File::create(given.join("input"))?)?;
        fs::write(given.join("answer"), &test.answer)?;
        Ok(Self { program, scratch, args, limits: checker_limits(asked) })
    }

    pub fn run(
        &self,
        launcher: &mut Launcher,
        streams: [File; 2],
        handle: Option<InteractionHandle>,
    ) -> anyhow::Result<Execution> {
        let inside = |name| self.scratch.path().join(name);
        self.program.run_with(launcher, streams, self.limits, |run| {
            run.args.extend(["test/input", "test/answer", "feedback/"].map(|name| inside(name).into()));
            run.args.extend(self.args.iter().map(Into::into));
            run.readable.push(inside("test"));
            run.work = WorkDir::Folder(inside("feedback"));
            run.interaction = handle;
        })
    }

    pub fn feedback(&self, execution: &Execution) -> anyhow::Result<Feedback> {
        self.read_feedback(execution).context(CheckerFault)
    }

    fn read_feedback(&self, execution: &Execution) -> anyhow::Result<Feedback> {
        let Ending::Exited(status @ (ACCEPTED | REJECTED)) = execution.ending else {
            bail!(
                "the checker must exit with 42 or 43, but ended with {:?}: {}",
                execution.ending,
                execution.error_output
            )
        };
        let written = |name| read_start(&self.scratch.path().join("feedback").join(name));
        let number = |name| {
            let parse = |text: String| tokens::number(text.as_bytes()).filter(|value| *value >= 0.0);
            written(name)
                .map(|text| parse(text).with_context(|| format!("the checker's {name} is not a score")))
                .transpose()
        };
        let exactly = number("score.txt")?;
        let share = number("score_multiplier.txt")?;
        let is_sound = share.is_none_or(|share| share <= 1.0 && exactly.is_none());
        ensure!(is_sound, "the checker gave two scores, or a multiplier over 1");
        Ok(Feedback {
            accepted: status == ACCEPTED,
            points: exactly.map(Points::Exactly).or(share.map(Points::Share)),
            judge_message: written("judgemessage.txt"),
            team_message: written("teammessage.txt"),
            replay: written("replay.json").and_then(|json| serde_json::from_str(&json).ok()),
        })
    }
}

/// None for a file that is missing or blank. Only a plain file is opened, since a named pipe would block.
fn read_start(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    path.is_file().then(|| File::open(path))?.ok()?.take(MAX_FEEDBACK_BYTES).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim().to_owned()).filter(|text| !text.is_empty())
}
