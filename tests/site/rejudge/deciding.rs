//! Who may discard a rejudge, and which ones a list keeps.

use super::{REJUDGES, act, finished, start};
use crate::support::{Class, Client, Site};

fn send_suite(learner: &Client, slug: &str) -> String {
    let sent = learner.post(&format!("/problems/{slug}/tests"), &[("cases", "[1] => true")]).expect(303);
    sent.location().trim_start_matches("/submissions/").into()
}

#[test]
fn a_rejudge_is_discarded_by_its_starter_its_class_s_instructor_or_an_admin() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let instructor = &class.instructor;
    let assistant = &site.instructor("instructor-2");
    class.add_staff("instructor-2", "assistant");
    let admin = &site.admin("admin-1");
    let learner = class.learner(&site, "learner-1");
    let practice = send_suite(&learner, "stone-game");
    class.assign(&[("points.stone-game.tests", "10")]);
    let graded = send_suite(&learner, "stone-game");
    for (work, starter, discarder, status) in [
        (&graded, instructor, assistant, 403),
        (&graded, assistant, assistant, 303),
        (&graded, assistant, instructor, 303),
        (&practice, instructor, admin, 303),
        (&practice, admin, instructor, 404),
    ] {
        act(discarder, &start(starter, &[("submission", work)]), "discard").expect(status);
    }
    assert!(!site.instructor("instructor-3").get(REJUDGES).has("#rejudges, #handed-over"));
}

#[test]
fn the_list_keeps_every_open_rejudge_and_fills_up_to_fifty_with_closed_ones() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    send_suite(&site.learner("learner-1"), "stone-game");
    let open = start(&admin, &[]);
    finished(&admin, &open);
    for _ in 0..51 {
        act(&admin, &start(&admin, &[]), "discard").expect(303);
    }
    let links = admin.get(REJUDGES).select("#rejudges a");
    assert_eq!((links.len(), links[0].attr("href")), (50, Some(&*open)));
}
