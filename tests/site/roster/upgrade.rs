//! What the audit log of an older release says of how people came and went.

use std::path::Path;

use super::{apply_with, preview, user_id};
use crate::support::{Class, texts};
use crate::upgrade::site_from;

#[test]
fn those_who_joined_left_or_assisted_before_the_upgrade_are_known_again() {
    let mut site = site_from(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-0008")));
    site.sql(
        "UPDATE users SET roster_email = NULL WHERE name = 'learner-01';
         DELETE FROM members WHERE user_id = (SELECT id FROM users WHERE name = 'learner-01');
         UPDATE members SET email = '', student_id = '' WHERE full_name IN ('Demo Learner 02', 'Demo Learner 03');
         INSERT INTO audit_log (created_at, topic, class_id, subject_id, text)
         SELECT 0, 'roles', 1, id, iif(name = 'learner-01', 'Removed from the class.', 'Joined with the code, as a learner.')
         FROM users WHERE name IN ('learner-01', 'learner-02', 'demo-assistant')",
    );
    site.restart();
    let class =
        Class { id: site.sql("SELECT public_id FROM classes").remove(0), instructor: site.sign_in("demo-admin") };

    let shown = preview(&class, "Name\nLearner 01\nDemo Learner 02\nDemo Learner 03\n");
    assert_eq!(shown.text_of("#summary"), "0 to add, 0 to change, 1 unchanged, 0 skipped, 2 to decide.");
    assert_eq!(texts(&shown, "#questions span"), ["Demo Learner 02", "learner-01"]);
    let removed = user_id(&site, "learner-01");
    apply_with(&class, &shown, &[(&format!("who.{removed}"), "2"), ("accept_likely", "true")]).expect(303);
    let assignment = site.sql("SELECT public_id FROM assignments ORDER BY id").remove(0);
    assert_ne!(class.instructor.get(&format!("/assignments/{assignment}/grades/{removed}")).text_of("#grade"), "0");

    class.add_staff("demo-assistant", "learner");
    site.sign_in("demo-assistant").get(&class.path("")).expect(200);
}
