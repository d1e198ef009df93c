//! The server's account of its workers and its open jobs. No I/O.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use tokio::sync::oneshot;
use uuid::Uuid;

use super::protocol::{self, Heartbeat};
use crate::db::{FileId, Time};
use crate::judge::Stage;
use crate::language::Language;
use crate::queue::order::{Action, Order};
use crate::queue::registry::WorkerStatus;
use crate::queue::{Capacity, side_jobs_for};

/// A job that has outlived this many workers may be what ends them.
const MAX_WORKERS_LOST: usize = 5;
/// Bounds the jobs that wait for a scarce language while other jobs pass them.
const MAX_WAITING: usize = 256;
const MAX_RESULT_BYTES: usize = 64 << 20;

/// What a worker may read.
pub struct JobInput {
    pub order: Vec<u8>,
    pub files: HashSet<FileId>,
}

struct RemoteJob {
    id: Uuid,
    needs: Vec<Language>,
    topic: String,
    input: Arc<JobInput>,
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

impl RemoteJob {
    fn is_side(&self) -> bool {
        self.topic.ends_with(protocol::SIDE_JOB)
    }

    fn give_to(&mut self, worker: Uuid) {
        if self.holder.replace((worker, Instant::now())).is_none() {
            self.round += 1;
        }
    }
}

pub struct Offer {
    pub job: Uuid,
    pub topic: String,
    pub round: u32,
}

struct KnownWorker {
    heartbeat: Heartbeat,
    heard: Instant,
    seen_at: Time,
}

#[derive(Default)]
pub struct Scheduler {
    /// Oldest first.
    jobs: Vec<RemoteJob>,
    workers: HashMap<Uuid, KnownWorker>,
    /// Every language seen since the start, with its version: one whose workers are away is still accepted.
    pub languages: HashMap<Language, String>,
    /// The languages of each worker seen since the start.
    language_sets: HashSet<Vec<Language>>,
}

impl Scheduler {
    /// A wanted language becomes a needed one if some worker has it as well. The result never comes if the job is given up.
    pub fn open(
        &mut self,
        order: &Order,
        input: JobInput,
        progress: Box<dyn Fn(Stage) + Send>,
    ) -> oneshot::Receiver<Vec<u8>> {
        let mut needs = order.languages_needed();
        for want in order.languages_wanted() {
            needs.push(want);
            // A suite's score must not depend on which workers are away, so it waits for them.
            let is_met = match order.action {
                Action::MarkSuite(_) => {
                    self.language_sets.iter().any(|set| needs.iter().all(|need| set.contains(need)))
                }
                _ => self.slots_for(&needs) > 0,
            };
            if !is_met {
                needs.pop();
            }
        }
        let needs: Vec<_> = Language::ALL.into_iter().filter(|language| needs.contains(language)).collect();
        let languages = protocol::topic(&needs);
        if self.slots_for(&needs) == 0 {
            tracing::warn!(languages, "a job waits for a worker that has its languages");
        }
        let ending = match order.action {
            Action::Explain { .. } | Action::Trace { .. } => protocol::FOLLOW_UP,
            Action::Repair { .. } => protocol::SIDE_JOB,
            _ => "",
        };
        let (result, receiver) = oneshot::channel();
        self.jobs.push(RemoteJob {
            id: Uuid::new_v4(),
            needs,
            topic: languages + ending,
            input: Arc::new(input),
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

    /// Whether another job might find a free slot, with `claimed` jobs out. Claiming no more keeps the fair order.
    pub fn capacity(&self, claimed: usize) -> Option<Capacity> {
        let mut by_needs = HashMap::<&[Language], usize>::new();
        for job in self.jobs.iter().filter(|job| !job.is_side()) {
            *by_needs.entry(&job.needs).or_default() += 1;
        }
        let stuck: usize = by_needs.into_iter().map(|(needs, open)| open.saturating_sub(self.slots_for(needs))).sum();
        let slots = self.slots_for(&[]);
        let capacity =
            Capacity::with(slots, claimed.saturating_sub(stuck)).filter(|_| claimed < slots + MAX_WAITING)?;
        // Follow-ups that no worker can take must not use up that bound.
        Some(if stuck < MAX_WAITING / 2 { capacity } else { capacity.min(Capacity::NoFollowUp) })
    }

    /// One whose language is away waits for it, and takes no room meanwhile.
    pub fn has_room_for_side_job(&self, claimed: usize) -> bool {
        let stuck = self.jobs.iter().filter(|job| job.is_side() && self.slots_for(&job.needs) == 0).count();
        let room: usize = self.repairers(&[]).map(|heartbeat| side_jobs_for(heartbeat.slots)).sum();
        // With no worker that searches, any other ends what was queued before.
        claimed.saturating_sub(stuck) < room.max(1) && stuck < MAX_WAITING
    }

    pub fn repairs(&self, needs: &[Language]) -> bool {
        self.repairers(needs).next().is_some()
    }

    fn repairers(&self, needs: &[Language]) -> impl Iterator<Item = &Heartbeat> {
        self.workers.values().map(|known| &known.heartbeat).filter(|worker| worker.repairs && worker.has(needs))
    }

    fn slots_for(&self, needs: &[Language]) -> usize {
        self.workers.values().filter(|known| known.heartbeat.has(needs)).map(|known| known.heartbeat.slots).sum()
    }

    pub fn offers(&self) -> Vec<Offer> {
        self.waiting().map(|job| Offer { job: job.id, topic: job.topic.clone(), round: job.round }).collect()
    }

    fn waiting(&self) -> impl Iterator<Item = &RemoteJob> {
        self.jobs.iter().filter(|job| job.holder.is_none())
    }

    pub fn knows(&self, worker: Uuid) -> bool {
        self.workers.contains_key(&worker)
    }

    /// Gives the topics that this worker should look in, with those of follow-ups and then of side jobs last.
    pub fn record_heartbeat(&mut self, heartbeat: Heartbeat) -> Vec<String> {
        for &(id, stage) in &heartbeat.holding {
            let Ok(job) = self.job(id) else { continue };
            // A worker that was given up for dead keeps its job if nobody else has begun it.
            job.lost.remove(&heartbeat.worker);
            if job.holder.is_none_or(|(holder, _)| holder == heartbeat.worker) {
                job.give_to(heartbeat.worker);
                if let Some(stage) = stage.filter(|&stage| job.stage != Some(stage)) {
                    job.stage = Some(stage);
                    (job.progress)(stage);
                }
            }
        }
        let mut topics = Vec::new();
        for job in self.waiting() {
            let is_for_another = job.is_side() && !heartbeat.repairs && self.repairs(&job.needs);
            if heartbeat.has(&job.needs) && !is_for_another && !topics.contains(&job.topic) {
                topics.push(job.topic.clone());
            }
        }
        topics.sort_by_key(|topic| (topic.ends_with(protocol::SIDE_JOB), topic.ends_with(protocol::FOLLOW_UP)));
        self.languages.extend(heartbeat.languages.iter().cloned());
        self.language_sets.insert(heartbeat.languages.iter().map(|&(language, _)| language).collect());
        self.workers.insert(heartbeat.worker, KnownWorker { heartbeat, heard: Instant::now(), seen_at: Time::now() });
        topics
    }

    pub fn begin(&mut self, id: Uuid, worker: Uuid) -> anyhow::Result<()> {
        let job = self.job(id)?;
        ensure!(job.holder.is_none(), "the job has been begun already");
        job.give_to(worker);
        Ok(())
    }

    pub fn input(&mut self, id: Uuid) -> anyhow::Result<Arc<JobInput>> {
        Ok(Arc::clone(&self.job(id)?.input))
    }

    /// The first whole result closes the job, whichever worker it is from.
    pub fn write(&mut self, id: Uuid, worker: Uuid, offset: usize, chunk: &[u8], is_last: bool) -> anyhow::Result<()> {
        let upload = self.job(id)?.uploads.entry(worker).or_default();
        ensure!(offset <= upload.len(), "a part of the result is missing");
        ensure!(offset + chunk.len() <= MAX_RESULT_BYTES, "a result may have {} MiB", MAX_RESULT_BYTES >> 20);
        // A repeat may arrive after its successor, so it must not shorten anything.
        upload.extend(chunk.iter().skip(upload.len() - offset));
        if is_last && let Some(mut job) = self.jobs.extract_if(.., |job| job.id == id).next() {
            job.result.send(job.uploads.remove(&worker).unwrap_or_default()).ok();
        }
        Ok(())
    }

    pub fn leave(&mut self, worker: Uuid) {
        self.workers.remove(&worker);
        for job in &mut self.jobs {
            job.holder.take_if(|(holder, _)| *holder == worker);
        }
    }

    /// Forgets silent workers, and takes back the jobs that nobody has spoken for. Drops those that nobody awaits.
    pub fn expire(&mut self, timeout: Duration) {
        self.workers.retain(|_, known| {
            let is_alive = known.heard.elapsed() < timeout;
            if !is_alive {
                tracing::warn!(worker = known.heartbeat.name, "a silent worker is given up for dead");
            }
            is_alive
        });
        self.jobs.retain_mut(|job| {
            if let Some((worker, _)) = job.holder.take_if(|(_, heard)| heard.elapsed() >= timeout) {
                job.lost.insert(worker);
            }
            job.lost.len() < MAX_WORKERS_LOST && !job.result.is_closed()
        });
    }

    pub fn statuses(&self) -> Vec<WorkerStatus> {
        let status = |KnownWorker { heartbeat, seen_at, .. }: &KnownWorker| WorkerStatus {
            name: heartbeat.name.clone(),
            slots: heartbeat.slots,
            busy: heartbeat.holding.iter().filter(|(_, stage)| !protocol::is_side_job(*stage)).count(),
            languages: heartbeat.languages.iter().map(|(language, _)| language.id().into()).collect(),
            sandbox: heartbeat.sandbox.clone(),
            seen_at: *seen_at,
        };
        let mut statuses: Vec<_> = self.workers.values().map(status).collect();
        statuses.sort_by(|one, other| one.name.cmp(&other.name));
        statuses
    }

    fn job(&mut self, id: Uuid) -> anyhow::Result<&mut RemoteJob> {
        self.jobs.iter_mut().find(|job| job.id == id).context("the job is no longer open")
    }
}
