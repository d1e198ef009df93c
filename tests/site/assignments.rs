//! Setting assignments, and what each learner is told of them.

use serde_json::{Value, json};

use crate::support::{Api, Class, Site, assignment_form};

const CODE: (&str, &str) = ("points.stone-game.code", "10");
const DUE: (&str, &str) = ("due_at", "2027-03-10T12:00");

fn class_in_march() -> (Site, Class) {
    let site = Site::start();
    site.set_clock("2027-03-01T09:00:00Z");
    let class = Class::new(site.instructor("instructor-1"), "Europe/Berlin");
    (site, class)
}

fn first_assignment(api: &Api) -> Value {
    api.get("/assignments").expect(200).json()["items"][0].clone()
}

#[test]
fn a_refused_assignment_names_the_cause_and_comes_back_filled_in() {
    let (site, class) = class_in_march();
    let hide = [("published", "false")];
    site.admin("admin-1").post("/admin/problems/stone-game-margin/published", &hide).expect(303);
    for (field, cause) in [
        (("title", " "), "A title is 1 to 100"),
        (("due_at", "2027-03-28T02:30"), "does not exist in Europe/Berlin"),
        (("due_at", "2019-01-01T00:00"), "after the opening time"),
        (("closes_at", "2030-01-01T00:00"), "cut-off cannot come before"),
        (("late_percent_per_day", "101"), "from 0 to 100"),
        (("attempt_limit", "0"), "from 1 to 1000"),
        (("window_minutes", "1.5"), "from 1 to 43200"),
        (("points.stone-game.answer", "-1"), "Stone Game, Answer"),
        (("points.stone-game.answer", "1e3"), "plain number"),
        (("late_percent_per_day", "1e1"), "from 0 to 100"),
        (("points.stone-game.essay", "1"), "cannot be solved by"),
        (("points.stone-game-margin.code", "1"), "no problem “stone-game-margin”"),
    ] {
        let form = assignment_form(&[CODE, ("hints", "true"), field]);
        let refused = class.instructor.post(&class.path("/assignments/new"), &form).expect(422);
        assert!(refused.alert().contains(cause), "{field:?}: {}", refused.alert());
        assert_eq!(refused.field(CODE.0), "10");
        assert!(refused.has("[name=hints][checked]"));
    }
    let empty = class.instructor.post(&class.path("/assignments/new"), &assignment_form(&[])).expect(422);
    assert!(empty.alert().contains("at least one way"));
    assert!(!class.instructor.get(&class.path("")).has("#assignments"));

    let blank = class.instructor.get(&class.path("/assignments/new"));
    assert!(!blank.has("[name=editorials][checked]"));
    assert!(blank.text_of("#computed-elsewhere").starts_with("Answers, tables and play can be computed elsewhere"));
}

#[test]
fn an_edit_is_logged_by_what_changed_and_never_overwrites_an_unseen_one() {
    let (_site, class) = class_in_march();
    let edit = format!("/assignments/{}/edit", class.assign(&[CODE, DUE, ("points.stone-game.play", "2,5")]));
    let form = class.instructor.get(&edit);
    assert_eq!([form.field("due_at"), form.field("points.stone-game.play")], [DUE.1, "2.5"]);
    let seen = form.field("seen");

    let later = assignment_form(&[CODE, ("due_at", "2027-03-29T12:00"), ("seen", &seen)]);
    class.instructor.post(&edit, &later).expect(303);
    let log = class.instructor.get(&class.path("/audit")).expect(200).text_of("main");
    assert!(log.contains("due time from Wed 10 Mar 2027, 12:00 CET to Mon 29 Mar 2027, 12:00 CEST"), "{log}");
    assert!(log.contains("Changed “Week 1”: removed Stone Game (Play)."), "{log}");

    let overtaken = class.instructor.post(&edit, &assignment_form(&[CODE, DUE, ("seen", &seen)])).expect(409);
    assert_eq!(overtaken.field("due_at"), DUE.1);
    class.instructor.post(&edit, &assignment_form(&[CODE, DUE, ("seen", &overtaken.field("seen"))])).expect(303);
}

#[test]
fn an_assignment_can_be_deleted_until_it_holds_work() {
    let (site, class) = class_in_march();
    let learner = class.learner(&site, "learner-1");
    let untouched = class.assign(&[("points.take-three.code", "1")]);
    let worked_on = class.assign(&[CODE]);
    learner.post("/problems/stone-game/tests", &[("cases", "[1, 2] => true")]).expect(303);

    class.instructor.post(&format!("/assignments/{worked_on}/delete"), &[]).expect(409);
    class.instructor.post(&format!("/assignments/{untouched}/delete"), &[]).expect(303);
    learner.get(&format!("/assignments/{untouched}")).expect(404);
    assert_eq!(learner.get(&class.path("")).select("#assignments tbody tr").len(), 1);
}

#[test]
fn a_learner_sees_what_is_due_from_its_opening_to_its_cut_off() {
    let (site, class) = class_in_march();
    let learner = class.learner(&site, "learner-1");
    let id = class.assign(&[CODE, DUE, ("opens_at", "2027-03-02T08:00"), ("closes_at", "2027-03-12T12:00")]);
    assert!(!learner.get("/").has("#due") && !learner.get(&class.path("")).has("#assignments"));

    site.set_clock("2027-03-02T07:00:00Z");
    assert!(learner.get("/").text_of("#due").ends_with("Week 1 Due Wed 10 Mar 2027, 12:00 CET."));
    let link = learner.get(&format!("/assignments/{id}")).first("#parts a");
    assert_eq!(link.attr("href").unwrap(), format!("/problems/stone-game?kind=code&assignment={id}"));

    site.set_clock("2027-03-10T11:01:00Z");
    assert!(learner.get("/").text_of("#due").contains("Late work is taken until Fri 12 Mar 2027, 12:00 CET"));
    site.set_clock("2027-03-12T11:01:00Z");
    assert!(!learner.get("/").has("#due"));
    assert!(learner.get(&class.path("")).text_of("#assignments tbody").contains("Closed Fri 12 Mar"));
}

#[test]
fn a_timed_assignment_hides_its_problems_until_the_one_start() {
    let (site, class) = class_in_march();
    let learner = class.learner(&site, "learner-1");
    let latecomer = class.learner(&site, "learner-2");
    let api = site.api("learner-1");
    let page = format!("/assignments/{}", class.assign(&[CODE, DUE, ("window_minutes", "60")]));
    let start = format!("{page}/start");
    assert!(!learner.get(&page).text.to_lowercase().contains("stone"));
    assert_eq!(first_assignment(&api)["parts"], json!([]));

    assert!(learner.post(&start, &[]).expect(303).follow().has("#parts"));
    site.set_clock("2027-03-01T10:30:00Z");
    let again = api.post(&start, json!({})).expect(200).json();
    assert_eq!([&again["phase"], &again["ends_at"]], ["time_up", "2027-03-01T10:00:00Z"]);
    assert_eq!(
        again["parts"],
        json!([{"problem": "stone-game", "kind": "code", "points": 10.0, "earned": 0.0, "solved": false}])
    );

    class
        .instructor
        .post(&format!("{page}/extensions"), &[("learner", "learner-1"), ("extra_minutes", "45")])
        .expect(303);
    assert_eq!(learner.get(&page).text_of("#standing"), "Your time ends Mon 1 Mar 2027, 11:45 CET.");

    site.set_clock("2027-03-11T00:00:00Z");
    latecomer.post(&start, &[]).expect(409);
}

#[test]
fn extensions_reach_their_learner_or_section_until_they_are_revoked() {
    let (site, class) = class_in_march();
    let apis = ["learner-1", "learner-2"].map(|name| {
        class.learner(&site, name);
        site.api(name)
    });
    let second = apis[1].get("/me").json()["id"].as_str().unwrap().to_owned();
    class.instructor.post(&class.path("/sections"), &[("learner", &second), ("to", "Evening")]).expect(303);
    let extensions = format!("/assignments/{}/extensions", class.assign(&[CODE, DUE]));
    let cut_offs = || apis.each_ref().map(|api| first_assignment(api)["closes_at"].as_str().unwrap()[..10].to_owned());
    let grant = |holder, due_at| class.instructor.post(&extensions, &[holder, ("due_at", due_at)]);

    grant(("section", "Evening"), "2027-03-12T12:00").expect(303);
    assert_eq!(cut_offs(), ["2027-03-10", "2027-03-12"]);
    grant(("learner", " Learner-1 "), "2027-03-20T12:00").expect(303);
    let listed = grant(("learner", "learner-1"), "2027-03-15T12:00").expect(303).follow();
    assert_eq!(listed.select("#extensions tbody tr").len(), 2);
    assert_eq!(cut_offs(), ["2027-03-15", "2027-03-12"]);

    for (holder, due_at, cause) in [
        (("learner", "instructor-1"), "2027-03-20T12:00", "no learner"),
        (("section", "Morning"), "2027-03-20T12:00", "No learner of this class is in"),
        (("learner", "learner-1"), "2027-03-09T12:00", "cannot bring the due time forward"),
        (("learner", "learner-1"), "", "Give a later due time"),
    ] {
        let refused = grant(holder, due_at).expect(422);
        assert!(refused.alert().contains(cause), "{}", refused.alert());
        assert_eq!(refused.field("due_at"), due_at);
    }

    class.instructor.post(&format!("{extensions}/revoke"), &[("section", "Evening")]).expect(303);
    assert_eq!(cut_offs(), ["2027-03-15", "2027-03-10"]);
    let log = class.instructor.get(&class.path("/audit")).expect(200).text_of("main");
    assert!(log.contains("Revoked the extension of “Week 1” for section “Evening”."), "{log}");
}
