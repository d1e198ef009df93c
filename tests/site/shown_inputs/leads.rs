//! Which earlier work a search may start from.

use serde_json::{Value, json};

use super::{VALIDATED, import_total, send};
use crate::code::judged;
use crate::personal_data::erase;
use crate::support::{Api, BEFORE_START, Class, Contest, Site, at_minute};

/// No search comes upon it by itself.
const NEEDLE: &str = "564738291";

/// Wrong on a hidden test, and otherwise only where the needle is.
fn finds_the_needle(api: &Api, problem: &str) -> bool {
    // Backwards, since a search tries the numbers in a source.
    let source = "input()\nvalues = input().split()\n\
        print(sum(map(int, values)) + any(value[::-1] in ('546372819', '192837465') for value in values))";
    let (report, _) = send(api, problem, source);
    let input = &report["failing_input"]["input"];
    assert!(input.is_null() || *input == format!("1\n{NEEDLE}\n"), "it is not shrunk: {report}");
    !input.is_null()
}

fn send_needle(api: &Api, assignment: &str) -> Value {
    let cases = json!([{"input": format!("3\n4 {NEEDLE} -4\n"), "expected": NEEDLE}]);
    let suite = json!({"problem": "total", "kind": "tests", "cases": cases, "assignment": assignment});
    judged(api, api.post("/submissions", suite).expect(201).location())
}

#[test]
fn a_test_case_is_tried_once_its_assignment_has_closed_and_what_it_led_to_outlasts_its_sender() {
    let site = Site::start();
    site.set_clock("2027-03-01T00:00:00Z");
    import_total(&site, &[VALIDATED, ("submissions/wrong_answer/first.py", "input()\nprint(input().split()[0])")]);
    let admin = site.admin("admin-1");
    let class = Class::new(admin.clone(), "UTC");
    class.learner(&site, "learner-1");
    let assignment = class.assign(&[("points.total.tests", "10"), ("due_at", "2027-03-01T10:00")]);
    send_needle(&site.api("learner-1"), &assignment);
    assert!(!finds_the_needle(&site.api("learner-2"), "total"));

    site.set_clock("2027-03-01T11:00:00Z");
    assert!(finds_the_needle(&site.api("learner-2"), "total"));
    erase(&admin, "learner-1", "learner-1").expect(303);
    assert!(finds_the_needle(&site.api("learner-3"), "total"), "an input that broke an earlier program is tried");
    for name in ["learner-2", "learner-3"] {
        erase(&admin, name, name).expect(303);
    }
    assert_eq!(site.sql("SELECT count(*) FROM failing_inputs"), ["0"]);
}

#[test]
fn an_input_that_broke_a_teams_program_is_not_tried_until_the_hacking_phase_is_over() {
    let site = Site::start();
    site.set_clock(BEFORE_START);
    import_total(&site, &[VALIDATED]);
    let contest = Contest::new(site.admin("admin-1"), &[("hack_minutes", "30")]);
    let slug = contest.add_problem("total");
    contest.contestant(&site, "learner-1");
    at_minute(&site, 1);
    send(&site.api("learner-1"), &slug, super::DROPS_SIGNS);
    crate::support::wait_until("it is explained", || site.sql("SELECT id FROM jobs").is_empty());
    site.sql(&format!("UPDATE failing_inputs SET lead = '1\n{NEEDLE}\n'"));
    let juror = site.api("admin-1");
    at_minute(&site, 149);
    assert!(!finds_the_needle(&juror, &slug));
    at_minute(&site, 151);
    assert!(finds_the_needle(&juror, &slug));
}

#[test]
fn a_test_case_that_is_a_hidden_test_is_not_tried() {
    let site = Site::start();
    let input = format!("3\n4 {NEEDLE} -4\n");
    import_total(&site, &[VALIDATED, ("data/secret/3.in", &input), ("data/secret/3.ans", NEEDLE)]);
    send_needle(&site.api("learner-1"), "practice");
    assert!(!finds_the_needle(&site.api("learner-2"), "total"));
}
