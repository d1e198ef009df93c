//! What a limit or a timed window elsewhere must not get in the way of.

use serde_json::json;

use super::{ANSWERS, CODE, class_with_learner};
use crate::deadlines::{WRONG_PROGRAM, send_python, send_suite};
use crate::support::Class;

#[test]
fn a_limit_on_answers_holds_back_only_test_cases_and_only_without_the_explorer() {
    let (_site, class, _, api) = class_with_learner();
    class.assign(&[ANSWERS, ("attempt_limit", "1"), ("explorer", "true")]);
    send_suite(&api, "stone-game", "true").expect(201);
    class.assign(&[ANSWERS, ("attempt_limit", "1")]);
    send_suite(&api, "stone-game", "true").expect(409);
    send_python(&api, WRONG_PROGRAM).expect(201);
}

#[test]
fn work_goes_to_open_homework_and_not_to_a_richer_quiz_that_is_not_started() {
    let (_site, class, _, api) = class_with_learner();
    let homework = class.assign(&[CODE]);
    class.assign(&[("title", "Quiz"), ("points.stone-game.code", "50"), ("window_minutes", "20")]);
    assert_eq!(send_python(&api, WRONG_PROGRAM).expect(201).json()["assignment"], json!(homework));
}

#[test]
fn each_choice_of_assignment_is_told_on_its_own_class_s_clock() {
    let (_site, class, learner, _) = class_with_learner();
    let other = Class::new(class.instructor.clone(), "Asia/Tokyo");
    other.admit(&learner);
    class.assign(&[ANSWERS]);
    other.assign(&[ANSWERS]);
    let choices = learner.get("/problems/stone-game").text_of("#placement");
    assert!(choices.contains("00:00 UTC") && choices.contains("00:00 JST"), "{choices}");
}

#[test]
fn a_lone_assignment_asks_for_no_choice_and_says_which_ways_count() {
    let (_site, class, learner, _) = class_with_learner();
    class.assign(&[ANSWERS]);
    for (kind, words) in [("answer", "Counts for Week 1."), ("table", "This problem is part of Week 1.")] {
        assert!(learner.get(&format!("/problems/stone-game?kind={kind}")).text_of("p#placement").starts_with(words));
    }
}

#[test]
fn a_sections_extension_keeps_the_assignment_open_to_its_learners() {
    let (site, class, _, api) = class_with_learner();
    let id = class.assign(&[CODE, ("due_at", "2027-03-02T12:00")]);
    site.sql("UPDATE members SET section = 'A' WHERE role = 'learner'");
    let extension = [("section", "A"), ("due_at", "2027-03-05T12:00")];
    class.instructor.post(&format!("/assignments/{id}/extensions"), &extension).expect(303);
    site.set_clock("2027-03-04T09:00:00Z");
    assert_eq!(send_python(&api, WRONG_PROGRAM).expect(201).json()["assignment"], json!(id));
}
