//! What becomes of the leaderboard and of waiting links in data of format 8.

use std::path::Path;

use sha2::{Digest, Sha256};

use crate::support::{PASSWORD, Site};
use crate::upgrade::site_from;

/// Not yet started, and so not yet upgraded.
pub fn released_site() -> Site {
    site_from(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-0008")))
}

#[test]
fn nobody_stays_on_the_leaderboard_unasked_and_their_points_are_there_when_they_join() {
    let mut site = released_site();
    site.restart();
    let learner = site.sign_in("learner-01");
    assert!(!learner.get("/leaderboard").expect(200).has(".leaderboard"));
    let board = learner.post("/leaderboard/listed", &[("on", "true")]).follow();
    let cells: Vec<_> = board.select(".leaderboard tbody :is(td, bdi)").into_iter().map(|cell| cell.text).collect();
    assert_eq!(cells, ["1", "learner-01", "2", "3"]);
}

#[test]
fn a_waiting_link_is_held_to_what_its_maker_runs() {
    let mut site = released_site();
    let digest = |secret: &str| hex::encode(Sha256::digest(secret));
    // Users 2 and 1 are the class's instructor and the admin. User 4 has since joined another class.
    site.sql(&format!(
        "UPDATE reset_links SET digest = '{}' WHERE user_id = 16;
         INSERT INTO classes (id, public_id, name, time_zone, created_at)
         VALUES (99, '00000000-0000-4000-8000-000000000099', 'Another', 'UTC', 0);
         INSERT INTO members (class_id, user_id, role, created_at) VALUES (99, 4, 'learner', 0), (99, 5, 'learner', 0);
         INSERT INTO reset_links VALUES (4, '{}', 1900086400000), (5, '{}', 1900086400000);
         INSERT INTO audit_log (created_at, actor_id, topic, subject_id, text) VALUES
             (1900000000001, 2, 'roles', 4, 'Made a password reset link.'),
             (1900000000001, 1, 'roles', 5, 'Made a password reset link.')",
        digest("by-roster"),
        digest("by-instructor"),
        digest("by-admin"),
    ));
    site.restart();
    for (secret, status) in [("by-roster", 303), ("by-instructor", 404), ("by-admin", 303)] {
        site.visitor().post(&format!("/reset/{secret}"), &[("password", PASSWORD)]).expect(status);
    }
}
