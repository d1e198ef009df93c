//! An instructor's own tracks.

use super::{STEPS, make_track, slugs};
use crate::personal_data::erase;
use crate::support::{Class, Site};

#[test]
fn a_track_is_for_its_makers_classes_until_they_say_otherwise() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, "learner-1");
    let outsider = Class::new(site.instructor("instructor-2"), "UTC").learner(&site, "learner-2");
    let steps = [("step.two-ends", "10"), ("step.take-three", "2,5"), ("step.stone-game", "2"), ("step.other", " ")];
    let track = make_track(&class.instructor, &[&steps[..], &[("description", "<b>Ours</b>")]].concat());
    let page = learner.get(&track).expect(200);
    assert_eq!(slugs(&page, STEPS), ["stone-game", "take-three", "two-ends"]);
    assert_eq!(page.text_of(".lead"), "<b>Ours</b>");

    let readers = [&class.instructor, &learner, &outsider, &site.visitor()];
    let seen = || {
        readers.map(|reader| {
            let is_listed = reader.get("/tracks").has(&format!("a[href='{track}']"));
            assert_eq!(reader.get(&track).status, if is_listed { 200 } else { 404 });
            assert_eq!(reader.get("/problems/two-ends").text.contains(&track), is_listed);
            is_listed
        })
    };
    assert_eq!(seen(), [true, true, false, false]);
    let editor = format!("/admin{track}");
    for (audience, expected) in [("everyone", [true; 4]), ("owner", [true, false, false, false])] {
        class.instructor.post(&editor, &[("title", "Ours"), ("audience", audience), steps[0]]).expect(303);
        assert_eq!(seen(), expected);
    }
    class.instructor.post(&format!("{editor}/delete"), &[]).expect(303);
    assert_eq!(seen(), [false; 4]);
}

#[test]
fn a_refused_track_comes_back_as_it_was_typed() {
    let site = Site::start();
    let instructor = site.instructor("instructor-1");
    site.admin("admin-1").post("/admin/problems/take-three/published", &[("published", "false")]).expect(303);
    let long = "x".repeat(101);
    for (title, step, cause) in [
        (" ", ("step.two-ends", "1"), "title is empty"),
        (&long, ("step.two-ends", "1"), "at most 100 characters"),
        ("Ours", ("step.two-ends", ""), "at least one problem"),
        ("Ours", ("step.two-ends", "first"), "Two Ends: a step is a number"),
    ] {
        let refused = instructor.post("/admin/tracks/new", &[("title", title), step]).expect(422);
        assert!(refused.alert().contains(cause), "{refused:?}");
        assert_eq!([refused.field("title"), refused.field(step.0)], [title, step.1]);
    }
    let hidden = instructor.post("/admin/tracks/new", &[("title", "Ours"), ("step.take-three", "1")]).expect(422);
    assert!(hidden.alert().contains("no problem “take-three”") && !hidden.text.contains("Take Three"));
}

#[test]
fn an_edit_overwrites_neither_a_later_one_nor_a_problem_hidden_from_its_sender() {
    let site = Site::start();
    let instructor = site.instructor("instructor-1");
    let admin = site.admin("admin-1");
    let track = make_track(&instructor, &[("step.two-ends", "1"), ("step.take-three", "2"), ("step.stone-game", "3")]);
    let editor = format!("/admin{track}");
    admin.post("/admin/problems/take-three/published", &[("published", "false")]).expect(303);
    let form = instructor.get(&editor);
    assert!(!form.text.contains("take-three"));
    let seen = form.field("seen");
    let swapped = [("title", "Ours"), ("seen", &seen), ("step.two-ends", "2"), ("step.stone-game", "1")];
    instructor.post(&editor, &swapped).expect(303);
    assert_eq!(slugs(&admin.get(&track), STEPS), ["stone-game", "take-three", "two-ends"]);
    instructor.post(&editor, &[("title", "Stale"), ("seen", &seen), ("step.two-ends", "1")]).expect(409);

    erase(&admin, "instructor-1", "instructor-1").expect(303);
    assert_eq!(admin.get(&editor).expect(200).field("title"), "Ours");
}
