//! How fast the queue drains when judging takes no time, so that the one writer is all that limits it.

use std::time::Instant;

use anyhow::ensure;

use crate::answers::time_per_commit;
use crate::crowd::class_of;
use crate::measure::{Report, Timing};
use crate::site::{NEW_ID, count, numbers};
use crate::support::wait_until;

const JOBS: usize = 6_000;

pub fn run(report: &mut Report) -> anyhow::Result<()> {
    // A suite of one row has nothing to run. It is claimed and given a result like any other job.
    let queued = format!(
        "INSERT INTO submissions (public_id, user_id, problem_id, kind, created_at, work)
         SELECT {NEW_ID}, 100 + number, 1, 'tests', 0,
                json_object('kind', 'tests', 'cases', json_array(json_object('input', '1', 'expected', 'true')))
         FROM {};
         INSERT INTO jobs (user_id, place, created_at, payload)
         SELECT user_id, id, 0, json_object('submission', public_id) FROM submissions",
        numbers(JOBS)
    );
    let (site, _class) = class_of(JOBS, &queued)?;
    // Waits for the toolchains' self-tests, which share the cores.
    site.api("learner-1").get("/problems/coins-margin/languages").expect(200);
    let waiting = count(&site, "jobs")?;
    let start = Instant::now();
    ensure!(waiting > JOBS / 10, "the queue drained before it could be timed");
    wait_until("the queue is empty", || count(&site, "jobs").is_ok_and(|left| left == 0));
    let job = Timing::median_of(vec![start.elapsed() / waiting as u32]);
    ensure!(count(&site, "judgings")? == JOBS, "a job was lost");
    let commit = Timing::median_of(vec![time_per_commit(&site.data_dir())?]);
    report.compare("time per job that needs no judging / per bare commit", &job, &commit);
    Ok(())
}
