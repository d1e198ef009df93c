//! Tries many changes to a program for the price of one build and a few runs.
//!
//! The changes are compiled into one program, which `schema.rs` writes. A server of ours from `templates/repair` starts
//! inside it, in the sandbox, and runs it again and again as `protocol.rs` asks. The program can forge what that server
//! says, so a sweep only ever picks changes that are worth judging properly.

mod build;
mod protocol;
mod schema;

use std::fs::File;
use std::io::{Read, Seek};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;

pub use self::protocol::{Allowance, Outcome, Try};
use super::syntax::Tree;
use super::{Change, Language, Program, RunLimits};
use crate::sandbox::{self, Launcher};

const MAX_REQUEST_BYTES: usize = 2 << 20;
const MAX_REPLY_BYTES: u64 = 16 << 20;
const SERVER_MEMORY_BYTES: u64 = 64 << 20;

/// What a variable of C or C++ holds until it is set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unset {
    Zero,
    Junk,
}

pub struct Sweeper<'a> {
    tree: &'a Tree,
    changes: Vec<&'a Change>,
    /// For each change, the number by which coverage knows its place. None if it is not in the program.
    places: Vec<Option<u32>>,
    program: Arc<Program>,
    limits: RunLimits,
}

impl Sweeper<'_> {
    /// Whether a run of the unchanged program came to the place of this change. Never for one that was left out.
    pub fn reaches(&self, unchanged: &Outcome, change: usize) -> bool {
        self.places[change].is_some_and(|place| unchanged.coverage.get(place as usize).is_some_and(|hit| *hit != 0))
    }

    /// One run of the server, with an outcome for each of the leading tries. What it takes comes off `time`.
    pub fn run(&self, launcher: &mut Launcher, tries: &[Try], time: &mut Duration) -> anyhow::Result<Vec<Outcome>> {
        let mut request = protocol::Request::default();
        let mut asked = 0;
        while asked < tries.len() && request.bytes.len() < MAX_REQUEST_BYTES {
            request.add(&tries[asked], &self.choice(tries[asked].change));
            asked += 1;
        }
        let reply = self.serve(launcher, &request.bytes, time)?;
        // If any is missing, the first of those took the server down with it.
        Ok(protocol::outcomes(&reply).chain([Outcome::default()]).take(asked).collect())
    }

    /// What tells the server which change to make.
    fn choice(&self, change: Option<usize>) -> Vec<u8> {
        let Some(change) = change else { return Vec::new() };
        if self.tree.is_python() {
            return self.changes[change].applied(&self.tree.source, 0..self.tree.source.len()).into();
        }
        [self.places[change].unwrap_or_default(), change as u32].map(u32::to_le_bytes).concat()
    }

    fn serve(&self, launcher: &mut Launcher, request: &[u8], time: &mut Duration) -> anyhow::Result<Vec<u8>> {
        let start = self.program.start().context("a sweep has no language")?;
        let ordinary = start.language.toolchain().run;
        let template = match start.language {
            Language::Python => ordinary.replace("driver.py", "sweep.py"),
            Language::Java => ordinary.replace("{entry}", "counterplay.CounterplaySweep {entry}"),
            _ => ordinary.to_owned(),
        };
        let limits = RunLimits { cpu: *time, output_bytes: MAX_REPLY_BYTES, ..self.limits };
        let mut output = sandbox::memory_file()?;
        let discarded = File::options().write(true).open("/dev/null")?;
        let streams = [sandbox::input_file(request)?, output.try_clone()?];
        let execution = self.program.run_as(launcher, &template, streams, limits, |run| {
            run.limits.memory_bytes += SERVER_MEMORY_BYTES;
            run.limits.wall = *time + Duration::from_secs(1);
            run.streams[2] = discarded;
        })?;
        let spent = if execution.ending == sandbox::Ending::WallLimit { *time } else { execution.cpu };
        *time = time.saturating_sub(spent + Duration::from_millis(3));
        let mut reply = Vec::new();
        output.rewind()?;
        output.take(MAX_REPLY_BYTES).read_to_end(&mut reply)?;
        Ok(reply)
    }
}
