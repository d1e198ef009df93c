//! The server's account of its workers and its open tickets. No I/O.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use tokio::sync::oneshot;
use uuid::Uuid;

use super::wire::{self, Heartbeat};
use crate::db::{FileId, Time};
use crate::judge::Stage;
use crate::language::Language;
use crate::queue::Room;
use crate::queue::registry::WorkerStatus;

/// A job that has outlived this many workers may be what ends them.
const MAX_WORKERS_LOST: usize = 5;
/// Bounds the tickets that wait for a scarce language while other jobs pass them.
const MAX_TICKETS: usize = 256;
const MAX_RESULT_BYTES: usize = 64 << 20;

/// What a worker may read.
pub struct Parcel {
    pub order: Vec<u8>,
    pub files: HashSet<FileId>,
}

pub struct Ticket {
    id: Uuid,
    needs: Vec<Language>,
    parcel: Arc<Parcel>,
    progress: Box<dyn Fn(Stage) + Send>,
    result: oneshot::Sender<Vec<u8>>,
    stage: Option<Stage>,
    /// The worker, and when it last said that it holds this.
    holder: Option<(Uuid, Instant)>,
    /// Counts the times that it was given out, so that JetStream does not take a new offer for a repeat.
    round: u32,
    lost: HashSet<Uuid>,
    uploads: HashMap<Uuid, Vec<u8>>,
}

impl Ticket {
    fn give_to(&mut self, worker: Uuid) {
        if self.holder.replace((worker, Instant::now())).is_none() {
            self.round += 1;
        }
    }
}

pub struct Offer {
    pub ticket: Uuid,
    pub lane: String,
    pub round: u32,
}

struct Member {
    said: Heartbeat,
    heard: Instant,
    seen_at: Time,
}

#[derive(Default)]
pub struct Ledger {
    /// Oldest first.
    tickets: Vec<Ticket>,
    members: HashMap<Uuid, Member>,
    /// Every language seen since the start, with its version: one whose workers are away is still accepted.
    pub languages: HashMap<Language, String>,
}

impl Ledger {
    /// Each of `wants` becomes a need if some worker has it as well. The result never comes if the job is given up.
    pub fn open(
        &mut self,
        id: Uuid,
        (mut needs, wants): (Vec<Language>, Vec<Language>),
        parcel: Parcel,
        progress: Box<dyn Fn(Stage) + Send>,
    ) -> oneshot::Receiver<Vec<u8>> {
        for want in wants {
            needs.push(want);
            if self.slots_for(&needs) == 0 {
                needs.pop();
            }
        }
        if self.slots_for(&needs) == 0 {
            tracing::warn!(languages = wire::lane(&needs), "a job waits for a worker that has its languages");
        }
        let needs = Language::ALL.into_iter().filter(|language| needs.contains(language)).collect();
        let (result, receiver) = oneshot::channel();
        self.tickets.push(Ticket {
            id,
            needs,
            parcel: Arc::new(parcel),
            progress,
            result,
            stage: None,
            holder: None,
            round: 0,
            lost: HashSet::new(),
            uploads: HashMap::new(),
        });
        receiver
    }

    pub fn close(&mut self, id: Uuid) -> Option<Ticket> {
        let index = self.tickets.iter().position(|ticket| ticket.id == id)?;
        Some(self.tickets.remove(index))
    }

    /// Whether another job might find a free slot, with `claimed` jobs out. Claiming no more keeps the fair order.
    pub fn room(&self, claimed: usize) -> Option<Room> {
        let mut by_needs = HashMap::<&[Language], usize>::new();
        for ticket in &self.tickets {
            *by_needs.entry(&ticket.needs).or_default() += 1;
        }
        let stuck: usize = by_needs.into_iter().map(|(needs, open)| open.saturating_sub(self.slots_for(needs))).sum();
        let slots = self.slots_for(&[]);
        Room::with(slots, claimed.saturating_sub(stuck)).filter(|_| claimed < slots + MAX_TICKETS)
    }

    fn slots_for(&self, needs: &[Language]) -> usize {
        self.members.values().filter(|member| member.said.has(needs)).map(|member| member.said.slots).sum()
    }

    pub fn offers(&self) -> Vec<Offer> {
        let offer = |ticket: &Ticket| Offer { ticket: ticket.id, lane: wire::lane(&ticket.needs), round: ticket.round };
        self.waiting().map(offer).collect()
    }

    fn waiting(&self) -> impl Iterator<Item = &Ticket> {
        self.tickets.iter().filter(|ticket| ticket.holder.is_none())
    }

    pub fn knows(&self, worker: Uuid) -> bool {
        self.members.contains_key(&worker)
    }

    /// Gives the lanes that this worker should look in.
    pub fn hear(&mut self, said: Heartbeat) -> Vec<String> {
        for &(id, stage) in &said.holding {
            let Ok(ticket) = self.ticket(id) else { continue };
            // A worker that was given up for dead keeps its ticket if nobody else has begun it.
            ticket.lost.remove(&said.worker);
            if ticket.holder.is_none_or(|(holder, _)| holder == said.worker) {
                ticket.give_to(said.worker);
                if let Some(stage) = stage.filter(|&stage| ticket.stage != Some(stage)) {
                    ticket.stage = Some(stage);
                    (ticket.progress)(stage);
                }
            }
        }
        let mut lanes = Vec::new();
        for lane in self.waiting().filter(|ticket| said.has(&ticket.needs)).map(|ticket| wire::lane(&ticket.needs)) {
            if !lanes.contains(&lane) {
                lanes.push(lane);
            }
        }
        self.languages.extend(said.languages.iter().cloned());
        self.members.insert(said.worker, Member { said, heard: Instant::now(), seen_at: Time::now() });
        lanes
    }

    pub fn begin(&mut self, id: Uuid, worker: Uuid) -> anyhow::Result<()> {
        let ticket = self.ticket(id)?;
        ensure!(ticket.holder.is_none(), "the job has been begun already");
        ticket.give_to(worker);
        Ok(())
    }

    pub fn parcel(&mut self, id: Uuid) -> anyhow::Result<Arc<Parcel>> {
        Ok(Arc::clone(&self.ticket(id)?.parcel))
    }

    /// The first whole result closes the ticket, whichever worker it is from.
    pub fn write(&mut self, id: Uuid, worker: Uuid, offset: usize, chunk: &[u8], is_last: bool) -> anyhow::Result<()> {
        let upload = self.ticket(id)?.uploads.entry(worker).or_default();
        ensure!(offset <= upload.len(), "a part of the result is missing");
        ensure!(offset + chunk.len() <= MAX_RESULT_BYTES, "a result may have {} MiB", MAX_RESULT_BYTES >> 20);
        // A repeat may arrive after its successor, so it must not shorten anything.
        upload.extend(chunk.iter().skip(upload.len() - offset));
        if is_last && let Some(mut ticket) = self.close(id) {
            ticket.result.send(ticket.uploads.remove(&worker).unwrap_or_default()).ok();
        }
        Ok(())
    }

    pub fn leave(&mut self, worker: Uuid) {
        self.members.remove(&worker);
        for ticket in &mut self.tickets {
            ticket.holder.take_if(|(holder, _)| *holder == worker);
        }
    }

    /// Forgets silent workers, and takes back the tickets that nobody has spoken for.
    pub fn expire(&mut self, patience: Duration) {
        self.members.retain(|_, member| {
            let is_alive = member.heard.elapsed() < patience;
            if !is_alive {
                tracing::warn!(worker = member.said.name, "a silent worker is given up for dead");
            }
            is_alive
        });
        self.tickets.retain_mut(|ticket| {
            if let Some((worker, _)) = ticket.holder.take_if(|(_, heard)| heard.elapsed() >= patience) {
                ticket.lost.insert(worker);
            }
            ticket.lost.len() < MAX_WORKERS_LOST
        });
    }

    pub fn registry(&self) -> Vec<WorkerStatus> {
        let status = |Member { said, seen_at, .. }: &Member| WorkerStatus {
            name: said.name.clone(),
            slots: said.slots,
            busy: said.holding.len(),
            languages: said.languages.iter().map(|(language, _)| language.id().into()).collect(),
            sandbox: said.sandbox.clone(),
            seen_at: *seen_at,
        };
        let mut registry: Vec<_> = self.members.values().map(status).collect();
        registry.sort_by(|one, other| one.name.cmp(&other.name));
        registry
    }

    fn ticket(&mut self, id: Uuid) -> anyhow::Result<&mut Ticket> {
        self.tickets.iter_mut().find(|ticket| ticket.id == id).context("the job is no longer open")
    }
}
