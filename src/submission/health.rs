//! How judging is doing, for the status page and for Prometheus.

use std::time::Duration;

use super::Dispatcher;
use crate::db::{Db, PublicId, Time, free_bytes};
use crate::error::Result;
use crate::queue::Depth;
use crate::queue::registry::{JobTimes, WorkerStatus};

/// How far back judge errors are looked for, so that a look costs the same however much is stored.
pub const JUDGINGS_SEARCHED: i64 = 10_000;

pub struct Health {
    pub backlog: Depth,
    pub workers: Vec<WorkerStatus>,
    /// Since the server started.
    pub jobs_done: u64,
    /// How many jobs `waits` and `runs` describe.
    pub jobs_timed: usize,
    pub waits: Option<Spread>,
    pub runs: Option<Spread>,
    /// Those that still stand, newest first.
    pub judge_errors: Vec<JudgeError>,
    pub database_bytes: u64,
    pub free_disk_bytes: Option<u64>,
}

pub struct JudgeError {
    pub submission: PublicId,
    pub problem_title: String,
    pub language: Option<String>,
    pub judged_at: Time,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub median: Duration,
    pub p95: Duration,
    pub longest: Duration,
}

impl Spread {
    /// By nearest rank, so that each figure is a time that some job took.
    fn of(mut times: Vec<Duration>) -> Option<Self> {
        times.sort_unstable();
        let longest = *times.last()?;
        let percentile = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1];
        Some(Self { median: percentile(50), p95: percentile(95), longest })
    }
}

impl Health {
    pub async fn of(dispatcher: &Dispatcher) -> Result<Self> {
        let registry = dispatcher.queue.registry.lock().clone();
        let spread = |time: fn(&JobTimes) -> Duration| Spread::of(registry.latest_jobs.iter().map(time).collect());
        let database = dispatcher.db.read().connect_options().get_filename().to_owned();
        Ok(Self {
            backlog: dispatcher.queue.depth().await?,
            workers: registry.workers,
            jobs_done: registry.jobs_done,
            jobs_timed: registry.latest_jobs.len(),
            waits: spread(|job| job.waited),
            runs: spread(|job| job.ran),
            judge_errors: judge_errors(&dispatcher.db).await?,
            database_bytes: tokio::fs::metadata(&database).await?.len(),
            free_disk_bytes: free_bytes(&database),
        })
    }
}

async fn judge_errors(db: &Db) -> Result<Vec<JudgeError>> {
    // CROSS JOIN keeps the range of judgings outermost.
    let query = sqlx::query_as!(
        JudgeError,
        r#"SELECT s.public_id AS "submission!: _", p.title AS "problem_title!", s.language,
                  j.created_at AS "judged_at!: _"
           FROM judgings j
           CROSS JOIN submissions s ON s.id = j.submission_id
           CROSS JOIN problems p ON p.id = s.problem_id
           WHERE j.id > (SELECT max(id) FROM judgings) - ? AND j.verdict = 'judge_error' AND j.current = 1
           ORDER BY j.id DESC"#,
        JUDGINGS_SEARCHED,
    );
    Ok(query.fetch_all(db.read()).await?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spread_is_made_of_times_that_jobs_took() {
        let of = |count: u64| {
            let spread = Spread::of((1..=count).rev().map(Duration::from_secs).collect())?;
            Some([spread.median, spread.p95, spread.longest].map(|time| time.as_secs()))
        };
        assert_eq!([of(0), of(1), of(3), of(100)], [None, Some([1, 1, 1]), Some([2, 3, 3]), Some([50, 95, 100])]);
    }
}
