//! Joins the two runs of an interaction, so that neither's clock counts the other's time.
//!
//! Their supervisors and the server share a few bytes in a memory file. Each byte has one writer. The programs never
//! hold the file.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use super::activity::{Activity, State};
use super::clock::Interval;
use super::scratch::memory_file;
use crate::sandbox::{InteractionHandle, Role};

/// Two bytes: for how many 255ths of its last interval the interactor waited, and whether it is stuck reading.
const INTERACTOR_WAITS: usize = 0;
const INTERACTOR_END: usize = 2;
const PROGRAM_END: usize = 3;
const BYTES: usize = 4;

const RUNNING: u8 = 0;
const ENDED: u8 = 1;
const ENDED_BOTH: u8 = 2;

/// When each side has been reading for this long, neither will ever write.
const DEADLOCK: Duration = Duration::from_secs(2);

impl InteractionHandle {
    pub fn new(role: Role) -> io::Result<Self> {
        let shared = memory_file()?;
        shared.write_all_at(&[0; BYTES], 0)?;
        Ok(Self { role, shared })
    }

    /// Another handle on the same interaction.
    pub fn share(&self, role: Role) -> io::Result<Self> {
        Ok(Self { role, shared: self.shared.try_clone()? })
    }

    /// Says that this side is over. With `stop_other`, a program is killed at once, and an interactor gets a grace
    /// period.
    pub fn end(&self, stop_other: bool) -> io::Result<()> {
        let place = if self.role == Role::Program { PROGRAM_END } else { INTERACTOR_END };
        self.shared.write_all_at(&[if stop_other { ENDED_BOTH } else { ENDED }], place as u64)
    }
}

/// What the other side's state means for this run.
pub enum PeerAction {
    Continue,
    /// It gets only a grace period more.
    WrapUp,
    Stop,
    Deadlock,
}

/// A supervisor's view of the other side.
pub struct Peer {
    handle: InteractionHandle,
    input: File,
    output_bytes: u64,
    both_reading: Duration,
}

impl Peer {
    pub fn new(handle: InteractionHandle, input: File, output_bytes: u64) -> Peer {
        Peer { handle, input, output_bytes, both_reading: Duration::ZERO }
    }

    /// Fills in how long the other side held this one up. When both wait, the time is the program's.
    pub fn compare(&mut self, activity: &Activity, interval: &mut Interval) -> io::Result<PeerAction> {
        let mut shared = [0; BYTES];
        self.handle.shared.read_exact_at(&mut shared, 0)?;
        match self.handle.role {
            Role::Interactor => self.as_interactor(shared, activity, interval),
            Role::Program => self.as_program(shared, activity, interval),
        }
    }

    fn as_interactor(
        &self,
        shared: [u8; BYTES],
        activity: &Activity,
        interval: &mut Interval,
    ) -> io::Result<PeerAction> {
        if shared[PROGRAM_END] == RUNNING && activity.state == State::OnStreams {
            interval.waiting_for_peer = interval.not_runnable();
        }
        let waited = (255.0 * interval.waiting_for_peer.div_duration_f64(interval.length)) as u8;
        self.handle.shared.write_all_at(&[waited, activity.stuck_reading.into()], INTERACTOR_WAITS as u64)?;
        Ok(if shared[PROGRAM_END] == ENDED_BOTH { PeerAction::WrapUp } else { PeerAction::Continue })
    }

    fn as_program(
        &mut self,
        shared: [u8; BYTES],
        activity: &Activity,
        interval: &mut Interval,
    ) -> io::Result<PeerAction> {
        match shared[INTERACTOR_END] {
            RUNNING => {}
            ENDED => return Ok(PeerAction::Continue),
            _ => return Ok(PeerAction::Stop),
        }
        // A program that leaves its replies unread, or floods the interactor, is not waiting for an answer. It would
        // keep the interactor busy until that passed its own limit.
        let is_listening = rustix::io::ioctl_fionread(&self.input)? == 0;
        let floods = activity.blocked_after_writing > self.output_bytes;
        if activity.state == State::Runnable || is_listening && !floods {
            let busy = interval.length * u32::from(255 - shared[INTERACTOR_WAITS]) / 255;
            interval.waiting_for_peer = busy.min(interval.not_runnable());
        }
        let both_read = activity.stuck_reading && shared[INTERACTOR_WAITS + 1] != 0;
        self.both_reading = if both_read { self.both_reading + interval.idle() } else { Duration::ZERO };
        Ok(if self.both_reading > DEADLOCK { PeerAction::Deadlock } else { PeerAction::Continue })
    }
}
