//! Each thing that judging depends on is filled, damaged or removed. A right program never gets a verdict against it,
//! and is accepted after the repair with no restart.

mod caches;
mod machine;

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::code::judged;
use crate::general::{import_largest, import_largest_with};
use crate::support::{Api, BEFORE_START, Class, Client, Contest, Site, at_minute, wait_until};

const RIGHT: &str = "print(max(map(int, input().split())))";
const WRONG: &str = "print(input().split()[0])";
const CHECKER: &str = "import sys\nsys.exit(42 if input().split() == open(sys.argv[2]).read().split() else 43)\n";

/// The file of the data folder that holds this text.
pub fn stored(site: &Site, text: &str) -> PathBuf {
    let mut files = fs::read_dir(site.data_dir().join("files")).unwrap().map(|file| file.unwrap().path());
    files.find(|file| fs::read(file).is_ok_and(|held| held == text.as_bytes())).expect("the text is stored")
}

fn send(api: &Api, problem: &str, language: &str, source: &str) -> String {
    let body = json!({"problem": problem, "kind": "code", "language": language, "source": source});
    api.post("/submissions", body).expect(201).location().to_owned()
}

fn verdict(api: &Api, location: &str) -> Value {
    judged(api, location)["verdict"].clone()
}

fn page_of(location: &str) -> &str {
    location.trim_start_matches("/api/v1")
}

fn retry_now(admin: &Client) {
    admin.post("/admin/status/retry", &[]).expect(303);
}

/// The verdict that takes the place of a judge error.
fn healed(api: &Api, location: &str) -> Value {
    wait_until("the judge error is replaced", || verdict(api, location) != "judge_error");
    verdict(api, location)
}

#[test]
fn a_stored_file_that_is_emptied_changed_or_removed_is_named_to_the_admin_and_fails_nobody() {
    let site = Site::start();
    import_largest(&site, &[("output_validator/check.py", CHECKER)]);
    let admin = site.admin("admin-1");
    let api = site.api("learner-1");
    let learner = site.sign_in("learner-1");
    // The checker comes first, since its source is not read again once it is built.
    for (text, damaged) in [
        (CHECKER, Some("raise SystemExit(43)")),
        ("1 2\n", Some("")),
        ("1 2\n", Some("1 3\n")),
        ("1 2\n", None),
        ("2\n", Some("")),
        ("2\n", Some("1\n")),
        ("2\n", None),
    ] {
        let file = stored(&site, text);
        damaged.map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text)).unwrap();
        let sent = send(&api, "largest", "python", RIGHT);
        assert_eq!(verdict(&api, &sent), "judge_error", "{text:?} as {damaged:?}");
        let cause = format!("{} is {}", file.display(), if damaged.is_some() { "damaged" } else { "missing" });
        assert!(admin.get("/admin/status").text_of("#faults").contains(&cause));
        assert!(admin.get(page_of(&sent)).text_of("#cause").contains(&cause));
        let page = learner.get(page_of(&sent));
        assert!(page.text_of("#fault").contains("need not be sent again") && !page.text.contains("stored file"));

        fs::write(&file, text).unwrap();
        // The first is left to the queue's own clock.
        if text != CHECKER {
            retry_now(&admin);
        }
        assert_eq!(healed(&api, &sent), "accepted");
    }
    assert!(!admin.get("/admin/status").has("#faults"));
    assert_eq!(site.sql("SELECT count(*) FROM judgings"), ["14"]);
}

#[test]
fn a_judge_error_takes_no_attempt_even_once_it_is_judged() {
    let site = Site::start();
    site.set_clock("2027-01-01T00:00:00Z");
    import_largest(&site, &[]);
    let admin = site.admin("admin-1");
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    class.assign(&[("points.largest.code", "7"), ("attempt_limit", "1")]);
    let learner = class.learner(&site, "learner-1");
    let api = site.api("learner-1");
    let attempts_left = || learner.get("/problems/largest?kind=code").text_of("#attempts-left");
    let answer = stored(&site, "2\n");
    fs::remove_file(&answer).unwrap();
    let failed = send(&api, "largest", "python", WRONG);
    assert_eq!((verdict(&api, &failed), attempts_left()), (json!("judge_error"), "1".into()));
    assert!(class.instructor.get(&class.path("/gradebook")).text_of("main tbody").contains('W'));
    assert!(!class.instructor.get("/admin").has("#faults"));

    fs::write(&answer, "2\n").unwrap();
    retry_now(&admin);
    assert_eq!((healed(&api, &failed), attempts_left()), (json!("wrong_answer"), "1".into()));
    assert!(learner.get("/notices").text_of("main").contains("Wrong answer"));
    assert_eq!(verdict(&api, &send(&api, "largest", "python", RIGHT)), "accepted");
    assert!(learner.get("/problems/largest?kind=code").text_of("main").contains("Attempts left: 0 of 1"));
    let gradebook = class.instructor.get(&class.path("/gradebook.csv")).expect(200).text;
    assert!(gradebook.trim_end().ends_with(r#","7""#), "{gradebook}");
}

#[test]
fn no_grade_is_exported_while_a_judge_error_could_still_raise_it() {
    let site = Site::start();
    site.set_clock("2027-01-01T00:00:00Z");
    import_largest(&site, &[]);
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    class.assign(&[("points.largest.code", "7")]);
    class.learner(&site, "learner-1");
    let api = site.api("learner-1");
    let ungraded = || class.instructor.get(&class.path("/gradebook/files?format=canvas")).text_of("main tbody");
    assert_eq!(verdict(&api, &send(&api, "largest", "python", WRONG)), "wrong_answer");
    assert!(ungraded().contains("1 of 1"), "{}", ungraded());
    fs::remove_file(stored(&site, "2\n")).unwrap();
    assert_eq!(verdict(&api, &send(&api, "largest", "python", RIGHT)), "judge_error");
    assert!(ungraded().contains("0 of 1"), "{}", ungraded());
    assert_eq!(class.instructor.get(&class.path("/gradebook")).select(".no-grades").len(), 2);
    let plain = class.instructor.get(&class.path("/gradebook.csv")).text;
    assert!(plain.trim_end().ends_with(r#""","","","","""#), "{plain}");
}

#[test]
fn a_contest_waits_for_its_judge_errors_and_the_same_program_again_is_not_another_try() {
    let site = Site::start();
    site.set_clock(BEFORE_START);
    import_largest(&site, &[]);
    let contest = Contest::new(site.admin("admin-1"), &[]);
    let problem = contest.add_problem("largest");
    let contestant = contest.contestant(&site, "learner-1");
    let api = site.api("learner-1");
    at_minute(&site, 10);
    fs::remove_file(stored(&site, "2\n")).unwrap();
    let sent = send(&api, &problem, "python", WRONG);
    assert_eq!(verdict(&api, &sent), "judge_error");
    assert_eq!(send(&api, &problem, "python", WRONG), sent);
    let is_pending = || contest.juror.get(&contest.path("/scoreboard")).text_of("main tbody").contains("pending");
    assert!(is_pending());

    at_minute(&site, 130);
    let finalize = || contest.juror.post(&contest.path("/finalize"), &[]);
    assert!(finalize().expect(409).text.contains("with a judge error (1)"));
    let stop = format!("{}/stop-retrying", page_of(&sent));
    contestant.post(&stop, &[]).expect(403);
    assert!(contest.juror.post(&stop, &[]).follow().text_of("#fault").contains("not tried again"));
    assert!(!is_pending());
    finalize().expect(303);
}

#[test]
fn a_new_version_that_mends_the_checker_gives_the_waiting_work_its_verdict() {
    let site = Site::start();
    site.set_clock("2027-01-01T00:00:00Z");
    let fragile = CHECKER.replace("input().split()", "[str(int(input()))]");
    import_largest(&site, &[("output_validator/check.py", &fragile)]);
    let api = site.api("learner-1");
    let sent = send(&api, "largest", "python", "print('two')");
    assert_eq!(verdict(&api, &sent), "judge_error");
    let owner = site.instructor("instructor-1");
    site.sql(
        "UPDATE problems SET revision = revision + 1, owner_id = (SELECT id FROM users WHERE name = 'instructor-1') WHERE slug = 'largest'",
    );
    let overview = owner.get("/admin");
    assert!(overview.text_of("#faults").contains("ValueError") && !overview.has("#faults a"));
    import_largest_with(&site, &[("output_validator/check.py", CHECKER)], &["--replace"]);
    assert_eq!(healed(&api, &sent), "wrong_answer");
}

#[test]
fn each_problem_that_fails_is_listed_apart() {
    let site = Site::start();
    import_largest(&site, &[]);
    let admin = site.admin("admin-1");
    let copy = Contest::new(admin.clone(), &[]).add_problem("largest");
    fs::remove_file(stored(&site, "2\n")).unwrap();
    let api = site.api("admin-1");
    for problem in ["largest", &copy] {
        assert_eq!(verdict(&api, &send(&api, problem, "python", RIGHT)), "judge_error");
    }
    assert_eq!(admin.get("/admin/status").select("#faults pre").len(), 2);
}
