//! What a learner is told of an assignment's times.

use crate::support::{Class, Client, Site};

const TERMS: [(&str, &str); 4] = [
    ("points.stone-game.answer", "10"),
    ("opens_at", "2027-03-02T09:00"),
    ("due_at", "2027-03-03T12:00"),
    ("closes_at", "2027-03-05T12:00"),
];

fn class_before_the_opening() -> (Site, Class) {
    let site = Site::start();
    site.set_clock("2027-03-01T09:00:00Z");
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    (site, class)
}

#[test]
fn a_timed_assignment_says_where_each_learner_stands() {
    let (site, class) = class_before_the_opening();
    let [early, late] = ["learner-1", "learner-2"].map(|name| class.learner(&site, name));
    let page = format!("/assignments/{}", class.assign(&[&TERMS[..], &[("window_minutes", "30")]].concat()));
    let standing = |reader: &Client, now: &str| {
        site.set_clock(&format!("2027-03-{now}:00Z"));
        reader.get(&page).expect(200).text_of("#standing")
    };
    assert_eq!(standing(&early, "02T09:00"), "Timed, and not started. Due Wed 3 Mar 2027, 12:00 UTC.");
    early.post(&format!("{page}/start"), &[]).expect(303);
    assert_eq!(standing(&early, "02T09:30"), "Your time ends Tue 2 Mar 2027, 09:30 UTC.");
    assert_eq!(standing(&early, "02T09:31"), "Your time ended Tue 2 Mar 2027, 09:30 UTC.");
    assert!(early.get("/problems/stone-game").text_of("#placement").starts_with("Your time for Week 1 has run out."));

    site.set_clock("2027-03-03T12:00:59.999Z");
    assert_eq!(late.get(&page).text_of("#standing"), "Timed, and not started. Due Wed 3 Mar 2027, 12:00 UTC.");
    assert_eq!(
        standing(&late, "03T12:01"),
        "Timed, and not started. Past due. Late work is taken until Fri 5 Mar 2027, 12:00 UTC."
    );
    assert_eq!(standing(&late, "05T12:01"), "Closed Fri 5 Mar 2027, 12:00 UTC.");
    class.instructor.post(&class.path("/archived"), &[("archived", "true")]).expect(303);
    assert_eq!(standing(&late, "05T12:01"), "The class is archived, and takes no more work.");
    assert!(late.post(&format!("{page}/start"), &[]).expect(409).text_of("main").contains("This class is archived"));
}

#[test]
fn an_untimed_assignment_has_nothing_to_start_and_says_when_lateness_is_free() {
    let (site, class) = class_before_the_opening();
    let learner = class.learner(&site, "learner-1");
    let page = format!("/assignments/{}", class.assign(&[&TERMS[..3], &[("title", "No late work")]].concat()));
    class.assign(&TERMS);
    site.set_clock("2027-03-02T09:00:00Z");
    assert_eq!(learner.get(&page).text_of("#standing"), "Due Wed 3 Mar 2027, 12:00 UTC.");
    assert!(learner.post(&format!("{page}/start"), &[]).expect(409).text_of("main").contains("not timed"));
    assert!(!learner.get("/problems/stone-game").has(".cost"));
    site.set_clock("2027-03-03T12:01:00Z");
    assert_eq!(
        learner.get("/problems/stone-game").text_of(".cost"),
        "Work sent now is 1 day late, which costs no points."
    );
}
