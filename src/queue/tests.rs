use std::fmt::Debug;
use std::time::Duration;

use jiff::SignedDuration;
use tempfile::TempDir;

use super::Capacity;
use super::jobs::{
    self, LEASE, Lease, Urgency, cancel_batch, depth, push, push_batch, push_follow_up, push_side_job, release_all,
    retry_all,
};
use crate::db::{Db, Time, Transaction};
use crate::game::rng::Rng;

const USERS: i64 = 4;

async fn write<T, E: Debug>(db: &Db, change: impl AsyncFnOnce(&mut Transaction) -> Result<T, E>) -> T {
    let mut tx = db.write().await.unwrap();
    let result = change(&mut tx).await.unwrap();
    tx.commit().await.unwrap();
    result
}

async fn open() -> (TempDir, Db) {
    let folder = TempDir::new().unwrap();
    let db = Db::open(folder.path()).await.unwrap();
    for id in 0..USERS {
        let sql =
            "INSERT INTO users (id, public_id, name, name_key, role, created_at) VALUES (?1, ?1, ?1, ?1, 'learner', 0)";
        write(&db, async |tx| sqlx::query(sql).bind(id).execute(&mut **tx).await).await;
    }
    (folder, db)
}

/// Each job is a user's id and a number.
async fn add(db: &Db, jobs: &[(i64, i64)]) {
    for (user_id, number) in jobs {
        write(db, async |tx| push(tx, *user_id, number).await).await;
    }
}

async fn claim(db: &Db, now: Time) -> Option<Lease> {
    jobs::claim(db, now, Capacity::Any).await.unwrap()
}

async fn retry_later(db: &Db, lease: &Lease) -> bool {
    write(db, async |tx| lease.retry_later(tx, "a fault", Duration::ZERO).await).await
}

async fn finish(db: &Db, lease: &Lease) -> bool {
    write(db, async |tx| lease.finish(tx).await).await
}

async fn drain(db: &Db) -> Vec<i64> {
    let mut done = Vec::new();
    while let Some(lease) = claim(db, Time::now()).await {
        assert!(finish(db, &lease).await);
        done.push(lease.payload.parse().unwrap());
    }
    done
}

#[tokio::test]
async fn users_take_turns_and_each_keeps_their_own_order() {
    let (_folder, db) = open().await;
    add(&db, &[(1, 11), (1, 12), (1, 13), (1, 14), (2, 21), (2, 22), (3, 31)]).await;
    assert_eq!(drain(&db).await, [11, 21, 31, 12, 22, 13, 14]);
}

#[tokio::test]
async fn background_jobs_wait_for_all_live_ones_and_can_be_cancelled() {
    let (_folder, db) = open().await;
    write(&db, async |tx| push_batch(tx, 1, 7, &[71, 72]).await).await;
    write(&db, async |tx| push_batch(tx, 1, 8, &[81, 82]).await).await;
    let running = claim(&db, Time::now()).await.unwrap();
    add(&db, &[(1, 11), (1, 12), (2, 21)]).await;
    write(&db, async |tx| cancel_batch(tx, 7).await).await;
    assert!(!finish(&db, &running).await);
    assert_eq!(drain(&db).await, [11, 21, 12, 81, 82]);
}

#[tokio::test]
async fn the_last_slot_is_only_for_a_user_who_holds_none() {
    let (_folder, db) = open().await;
    write(&db, async |tx| push_batch(tx, 2, 7, &[71]).await).await;
    add(&db, &[(1, 11), (1, 12)]).await;
    let last = async || jobs::claim(&db, Time::now(), Capacity::LastSlot).await.unwrap().map(|lease| lease.payload);
    assert_eq!((last().await, last().await), (Some("11".into()), None));
    add(&db, &[(2, 21)]).await;
    assert_eq!((last().await, last().await), (Some("21".into()), None));
    assert_eq!(drain(&db).await, [12, 71]);
}

#[tokio::test]
async fn follow_ups_take_turns_behind_the_line_and_leave_the_last_slot() {
    let (_folder, db) = open().await;
    write(&db, async |tx| push_follow_up(tx, 1, &91, Urgency::Background).await).await;
    write(&db, async |tx| push_batch(tx, 1, 7, &[71]).await).await;
    for (user_id, number) in [(1, 51), (1, 52), (2, 61)] {
        write(&db, async |tx| push_follow_up(tx, user_id, &number, Urgency::Awaited).await).await;
    }
    assert!(jobs::claim(&db, Time::now(), Capacity::LastSlot).await.unwrap().is_none());
    add(&db, &[(1, 11), (1, 12)]).await;
    assert_eq!(drain(&db).await, [11, 12, 51, 61, 52, 71, 91]);
}

#[tokio::test]
async fn side_jobs_take_turns_behind_the_follow_ups_and_only_where_there_is_room() {
    let (_folder, db) = open().await;
    write(&db, async |tx| push_side_job(tx, 3, &99, Urgency::Background).await).await;
    for (user_id, number) in [(1, 31), (1, 32), (2, 41)] {
        write(&db, async |tx| push_side_job(tx, user_id, &number, Urgency::Awaited).await).await;
    }
    assert!(jobs::claim(&db, Time::now(), Capacity::NoSideJob).await.unwrap().is_none());
    write(&db, async |tx| push_follow_up(tx, 1, &91, Urgency::Background).await).await;
    write(&db, async |tx| push_batch(tx, 1, 7, &[71]).await).await;
    for (user_id, number) in [(1, 51), (1, 52), (3, 61)] {
        write(&db, async |tx| push_follow_up(tx, user_id, &number, Urgency::Awaited).await).await;
    }
    add(&db, &[(1, 11), (1, 12)]).await;
    assert_eq!(drain(&db).await, [11, 12, 51, 61, 52, 31, 41, 32, 71, 91, 99]);
}

#[tokio::test]
async fn a_failed_job_holds_up_none_of_its_users_others_and_comes_back_when_due() {
    let (_folder, db) = open().await;
    add(&db, &[(1, 11), (1, 12), (1, 13)]).await;
    let start = Time::now();
    assert!(retry_later(&db, &claim(&db, start).await.unwrap()).await);
    for expected in ["12", "13"] {
        let lease = claim(&db, start).await.unwrap();
        assert!(lease.payload == expected && finish(&db, &lease).await);
    }
    assert!(claim(&db, start).await.is_none());
    let again = claim(&db, Time::now().plus(LEASE)).await.unwrap();
    assert_eq!((again.payload.as_str(), again.failures, again.tries), ("11", 1, 1));
}

#[tokio::test]
async fn a_lease_that_runs_out_passes_the_job_on_and_voids_the_late_result() {
    let (_folder, db) = open().await;
    add(&db, &[(1, 1)]).await;
    let start = Time::now();
    let after_one_lease = start.plus(LEASE + SignedDuration::from_secs(1));
    let slow = claim(&db, start).await.unwrap();
    slow.renew(&db, start.plus(LEASE / 2)).await.unwrap();
    assert!(claim(&db, after_one_lease).await.is_none());

    let second = claim(&db, after_one_lease.plus(LEASE)).await.unwrap();
    assert_eq!(second.tries, 2);
    assert!(!finish(&db, &slow).await);
    assert!(finish(&db, &second).await);
}

#[tokio::test]
async fn under_any_mix_of_crashes_and_faults_every_job_is_finished_exactly_once() {
    let (_folder, db) = open().await;
    let mut rng = Rng::new(7);
    let mut pushed = 0;
    let mut held = Vec::new();
    let mut done = Vec::<i64>::new();
    for _ in 0..300 {
        match rng.below(10) {
            0..3 => {
                add(&db, &[(rng.between(0, USERS - 1), pushed)]).await;
                pushed += 1;
            }
            3..6 => held.extend(claim(&db, Time::now()).await),
            6 => release_all(&db).await.unwrap(),
            _ if held.is_empty() => {}
            _ => {
                let lease = held.swap_remove(rng.below(held.len()));
                if rng.below(4) == 0 {
                    retry_later(&db, &lease).await;
                } else if finish(&db, &lease).await {
                    done.push(lease.payload.parse().unwrap());
                }
            }
        }
    }
    release_all(&db).await.unwrap();
    retry_all(&db).await.unwrap();
    done.extend(drain(&db).await);
    done.sort();
    assert_eq!(done, Vec::from_iter(0..pushed));
    assert_eq!(depth(&db).await.unwrap().waiting, 0);
}
