//! Setting a whole track, and an assignment's description.

use serde_json::json;

use super::make_track;
use crate::support::{Class, Reply, Site, assignment_form, texts};

/// Sends a class's form for a new assignment as it stands.
fn send_untouched(class: &Class, form: &Reply) -> Reply {
    let inputs =
        form.select("main form[method=post] :is(input:not([type=radio], [type=checkbox], [disabled]), [checked])");
    let mut fields: Vec<_> = inputs.iter().map(|it| (it.attr("name").unwrap(), it.attr("value").unwrap())).collect();
    let description = form.field("description");
    fields.push(("description", &description));
    class.instructor.post_raw(&class.path("/assignments/new"), &fields)
}

#[test]
fn a_whole_track_is_set_in_its_own_order_with_points_by_difficulty() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, "learner-1");
    let steps = [("step.two-ends", "1"), ("step.coins-in-a-line-ii", "2"), ("step.stone-game", "3")];
    let track = make_track(&class.instructor, &[&steps[..], &[("description", "Hardest first.")]].concat());
    let link = class.instructor.get(&track).first("#teach a");
    let form = class.instructor.get(link.attr("href").unwrap()).expect(200);
    assert_eq!(texts(&form, ".shelf[open] summary"), ["Chosen (3)"]);
    let assignment = send_untouched(&class, &form).expect(303).location().to_owned();

    let page = learner.get(&assignment).expect(200);
    assert_eq!(page.text_of("#description"), "Hardest first.");
    assert_eq!(texts(&page, "#parts tbody th"), ["Two Ends: Code", "Coins in a Line II: Code", "Stone Game: Code"]);
    assert_eq!(texts(&page, "#parts td.number"), ["0 of 20", "0 of 10", "0 of 15"]);
    let editor = class.instructor.get(&format!("{assignment}/edit"));
    assert_eq!(editor.field("order"), "two-ends coins-in-a-line-ii stone-game");

    let foreign = Class::new(site.instructor("instructor-2"), "UTC");
    foreign.instructor.get(&foreign.path(&track.replace("/tracks/", "/assignments/new?track="))).expect(404);
    for built_in in super::listed(&site.anonymous_api()) {
        let form = foreign.path(&format!("/assignments/new?track={}", built_in["id"].as_str().unwrap()));
        let set = send_untouched(&foreign, &foreign.instructor.get(&form)).expect(303).follow();
        assert_eq!(set.select("#parts tbody tr").len(), built_in["problems"].as_array().unwrap().len());
    }
}

#[test]
fn a_description_is_safe_markdown_that_waits_for_a_timed_window_and_is_copied_with_its_class() {
    const TEXT: &str = "Aim at **$O(n^2)$**. <script>alert(1)</script> [Here](javascript:alert(1))";
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, "learner-1");
    let api = site.api("learner-1");
    let terms = [("points.stone-game.code", "10"), ("window_minutes", "30")];
    let id = class.assign(&[&terms[..], &[("description", TEXT)]].concat());
    let path = format!("/assignments/{id}");
    assert!(!learner.get(&path).text.contains("Aim at"));
    assert_eq!(api.get("/assignments").json()["items"][0]["description"], "");

    assert_eq!(api.post(&format!("{path}/start"), json!({})).json()["description"], TEXT);
    let page = learner.get(&path);
    assert!(page.has("#description strong math") && !page.has("#description :is(script, [href])"));
    assert!(page.text_of("#description").contains("<script>alert(1)</script>"));

    let edit = |more: &[(&str, &str)]| {
        class.instructor.post(&format!("{path}/edit"), &assignment_form(&[&terms, more].concat()))
    };
    edit(&[]).expect(303);
    let long = "x".repeat(16 * 1024 + 1);
    let refused = edit(&[("description", &long)]).expect(413);
    assert!(refused.alert().contains("16 KiB") && refused.field("description") == long);
    class.instructor.post(&class.path("/copy"), &[("name", "Next term"), ("first_day", "2030-01-01")]).expect(303);
    assert_eq!(site.sql("SELECT description FROM assignments"), [TEXT, TEXT]);

    edit(&[("description", "")]).expect(303);
    assert!(!learner.get(&path).has("#description"));
    assert!(class.instructor.get(&class.path("/audit")).text.contains("the description"));
}
