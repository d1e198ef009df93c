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
use crate::sandbox::Role;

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

#[derive(Debug)]
pub struct Link {
    pub(super) role: Role,
    pub(super) board: File,
}

impl Link {
    pub fn new(role: Role) -> io::Result<Link> {
        let board = super::memory_file()?;
        board.write_all_at(&[0; BYTES], 0)?;
        Ok(Link { role, board })
    }

    /// Another handle on the same interaction.
    pub fn share(&self, role: Role) -> io::Result<Link> {
        Ok(Link { role, board: self.board.try_clone()? })
    }

    /// Says that this side is over. With `stop_other`, a program is killed at once, and an interactor gets a moment
    /// for its last words.
    pub fn end(&self, stop_other: bool) -> io::Result<()> {
        let place = if self.role == Role::Program { PROGRAM_END } else { INTERACTOR_END };
        self.board.write_all_at(&[if stop_other { ENDED_BOTH } else { ENDED }], place as u64)
    }
}

#[derive(PartialEq)]
pub enum Outlook {
    GoOn,
    WrapUp,
    Stop,
    Deadlock,
}

/// A supervisor's view of the other side.
pub struct Peer {
    link: Link,
    input: File,
    output_bytes: u64,
    both_reading: Duration,
}

impl Peer {
    pub fn new(link: Link, input: File, output_bytes: u64) -> Peer {
        Peer { link, input, output_bytes, both_reading: Duration::ZERO }
    }

    /// Fills in how long the other side held this one up. When both wait, the time is the program's.
    pub fn compare(&mut self, activity: &Activity, interval: &mut Interval) -> io::Result<Outlook> {
        let mut board = [0; BYTES];
        self.link.board.read_exact_at(&mut board, 0)?;
        match self.link.role {
            Role::Interactor => self.as_interactor(board, activity, interval),
            Role::Program => self.as_program(board, activity, interval),
        }
    }

    fn as_interactor(&self, board: [u8; BYTES], activity: &Activity, interval: &mut Interval) -> io::Result<Outlook> {
        if board[PROGRAM_END] == RUNNING && activity.state == State::OnStreams {
            interval.held_up = interval.not_runnable();
        }
        let waited = (255.0 * interval.held_up.div_duration_f64(interval.length)) as u8;
        self.link.board.write_all_at(&[waited, activity.stuck_reading.into()], INTERACTOR_WAITS as u64)?;
        Ok(if board[PROGRAM_END] == ENDED_BOTH { Outlook::WrapUp } else { Outlook::GoOn })
    }

    fn as_program(&mut self, board: [u8; BYTES], activity: &Activity, interval: &mut Interval) -> io::Result<Outlook> {
        match board[INTERACTOR_END] {
            RUNNING => {}
            ENDED => return Ok(Outlook::GoOn),
            _ => return Ok(Outlook::Stop),
        }
        // A program that leaves its replies unread, or floods the interactor, is not waiting for an answer. It would
        // keep the interactor busy until that passed its own limit.
        let is_listening = rustix::io::ioctl_fionread(&self.input)? == 0;
        let floods = activity.blocked_after_writing > self.output_bytes;
        if activity.state == State::Runnable || is_listening && !floods {
            let busy = interval.length * u32::from(255 - board[INTERACTOR_WAITS]) / 255;
            interval.held_up = busy.min(interval.not_runnable());
        }
        let both_read = activity.stuck_reading && board[INTERACTOR_WAITS + 1] != 0;
        self.both_reading = if both_read { self.both_reading + interval.idle() } else { Duration::ZERO };
        Ok(if self.both_reading > DEADLOCK { Outlook::Deadlock } else { Outlook::GoOn })
    }
}
