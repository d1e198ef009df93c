//! Standings, cached for as long as nothing changes.

pub(super) mod load;
pub mod reveal;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::convert::Infallible;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use quick_cache::sync::Cache;

use super::standings::{Progress, Record, Standings, Visibility};
use super::{Contest, ContestAccess, ContestPhase, Team};
use crate::db::{Db, PublicId, Time};
use crate::error::Result;
use crate::policy::permit::Permit;

const MOST_CACHED: usize = 64;
/// A board that has this many submissions and took this long is served for `REST` times as long again, so that a
/// stream of verdicts cannot keep a core busy. The count keeps a small board exact on a busy machine.
const COSTLY_SUBMISSIONS: usize = 1_000;
const COSTLY_TIME: Duration = Duration::from_millis(20);
const REST: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    Public,
    /// Sees through the freeze.
    Jury,
}

impl View {
    pub fn of(access: &ContestAccess) -> Self {
        if access.is_juror { Self::Jury } else { Self::Public }
    }

    /// Verdicts of what was received from this instant on are hidden. It takes no notice of the clock, so a freeze that
    /// begins while they are being read hides all that it should.
    pub(super) fn hidden_from(self, contest: &Contest) -> Option<Time> {
        contest.freezes_at.filter(|_| self == Self::Public && contest.thawed_at.is_none())
    }
}

pub struct Board {
    pub standings: Standings,
    pub progress: Progress,
    /// Of what is shown and of nothing else, so that it gives no hidden verdict away.
    pub fingerprint: String,
    record: Arc<Record>,
    rendered_rows: Vec<OnceLock<String>>,
}

impl Board {
    async fn compute(record: Arc<Record>, visibility: Visibility, phase: Phase) -> Result<Arc<Self>> {
        let work = move || {
            let (standings, progress) = record.standings(visibility);
            let fingerprint = fingerprint(&standings, progress, phase);
            let rendered_rows = vec![OnceLock::new(); standings.rows.len()];
            Arc::new(Self { standings, progress, fingerprint, record, rendered_rows })
        };
        Ok(tokio::task::spawn_blocking(work).await?)
    }

    /// A row as `render` gave it to the first reader.
    pub fn rendered_row(&self, index: usize, render: impl FnOnce() -> Result<String>) -> Result<&str> {
        let cached = &self.rendered_rows[index];
        if let Some(text) = cached.get() {
            return Ok(text);
        }
        let text = render()?;
        Ok(cached.get_or_init(|| text))
    }
}

fn fingerprint(standings: &Standings, progress: Progress, phase: Phase) -> String {
    let mut hasher = DefaultHasher::new();
    (progress, phase).hash(&mut hasher);
    for problem in &standings.problems {
        (&problem.slug, &problem.title).hash(&mut hasher);
    }
    for row in &standings.rows {
        (row.rank, row.team.public_id, &row.team.name, row.penalty, row.points.to_bits(), row.hacks).hash(&mut hasher);
        for cell in &row.cells {
            (cell.judged, cell.pending, cell.solved_at, cell.first_to_solve, cell.points.to_bits()).hash(&mut hasher);
        }
    }
    format!("{:016x}", hasher.finish())
}

/// What a board may show. One that was made in another phase is never served, however costly it was.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Phase {
    has_started: bool,
    is_over: bool,
    frozen_since: Option<Time>,
    revealed: i64,
}

impl Phase {
    fn at(contest: &Contest, now: Time) -> Self {
        Self {
            has_started: contest.phase(now) > ContestPhase::Upcoming,
            is_over: contest.phase(now) == ContestPhase::Over,
            frozen_since: contest.frozen_since(now),
            revealed: contest.revealed,
        }
    }
}

fn visibility(contest: &Contest, view: View) -> Visibility {
    Visibility {
        freeze: view.hidden_from(contest).map(|freeze| freeze.0.duration_since(contest.starts_at.0)),
        ..Visibility::default()
    }
}

struct CachedBoard {
    board: Arc<Board>,
    revision: i64,
    phase: Phase,
    rests_until: Instant,
}

/// Locked while its board is computed, so that readers who arrive meanwhile share the result.
type Slot = Arc<tokio::sync::Mutex<Option<CachedBoard>>>;

#[derive(Clone)]
pub struct Boards {
    db: Db,
    slots: Arc<Cache<(PublicId, View), Slot>>,
}

impl Boards {
    pub fn new(db: Db) -> Self {
        Self { db, slots: Arc::new(Cache::new(MOST_CACHED)) }
    }

    /// Jurors and virtual teams have a board of their own, unless they ask for the public one.
    pub async fn seen_by(&self, permit: &Permit<ContestAccess>, as_public: bool) -> Result<Arc<Board>> {
        match &permit.team {
            _ if as_public => self.current(&permit.contest, View::Public).await,
            Some(team) if team.virtual_start.is_some() => self.beside(&permit.contest, team, permit.now).await,
            _ => self.current(&permit.contest, View::of(permit)).await,
        }
    }

    /// A large board may lag a moment behind `contest.revision`, so a poller asks again even if that has not changed.
    /// Before the start, the public one has no problems.
    pub(super) async fn current(&self, contest: &Contest, view: View) -> Result<Arc<Board>> {
        let Ok(slot) =
            self.slots.get_or_insert_with(&(contest.public_id, view), || Ok::<_, Infallible>(Slot::default()));
        let mut slot = slot.lock().await;
        let began = Instant::now();
        let phase = Phase::at(contest, Time::now());
        if let Some(cached) = slot.as_ref()
            && cached.phase == phase
            && (cached.revision >= contest.revision || began < cached.rests_until)
        {
            return Ok(cached.board.clone());
        }
        let is_secret = view == View::Public && !phase.has_started;
        let problems = if is_secret { Vec::new() } else { contest.problems(&self.db).await? };
        let record = load::record(&self.db, contest, problems).await?;
        let submissions: usize = record.entrants.iter().flat_map(|entrant| &entrant.submissions).map(Vec::len).sum();
        let board = Board::compute(Arc::new(record), visibility(contest, view), phase).await?;
        let took = began.elapsed();
        let rest = if submissions >= COSTLY_SUBMISSIONS && took > COSTLY_TIME { took * REST } else { Duration::ZERO };
        let rests_until = Instant::now() + rest;
        *slot = Some(CachedBoard { board: board.clone(), revision: contest.revision, phase, rests_until });
        Ok(board)
    }

    /// The recorded standings as they were at a virtual team's own elapsed time, with that team ranked among them.
    async fn beside(&self, contest: &Contest, team: &Team, now: Time) -> Result<Arc<Board>> {
        let record = self.current(contest, View::Public).await?.record.clone();
        let until = (now < team.ends_at(contest)).then(|| now.0.duration_since(team.starts_at(contest).0));
        let visibility = Visibility { until, guest: Some(team.id), ..visibility(contest, View::Public) };
        Board::compute(record, visibility, Phase::at(contest, now)).await
    }

    /// What a team knows of its own IOI points, by problem.
    pub async fn points_of(&self, contest: &Contest, team: &Team) -> Result<HashMap<i64, f64>> {
        Ok(self.current(contest, View::Public).await?.record.points_of(team))
    }
}
