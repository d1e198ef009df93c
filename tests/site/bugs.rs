//! Wrong programs in groups, and the notes and tests that staff make of them.

use serde_json::{Value, json};

use crate::code::{ALWAYS_TRUE, judged};
use crate::general::import_largest;
use crate::personal_data::{erase, files_hold};
use crate::rejudge::finished;
use crate::support::{Api, Class, Client, Site, texts, wait_until};

const BUGS: &str = "/problems/largest/bugs";
const RIGHT: &str = "print(max(map(int, input().split())))";
/// These three start from 0, and so fail on a negative number.
const FROM_ZERO: &str = "best = 0\nfor x in map(int, input().split()):\n    best = max(best, x)\nprint(best)\n";
const RENAMED: &str =
    "xs = [int(word) for word in input().split()]\ntop = 0\nfor x in xs:\n    top = max(x, top)\nprint(top)";
const IN_C: &str = "#include <stdio.h>\nint main(void) {\n    int x;\n    int best = 0;
    while (scanf(\"%d\", &x) == 1) if (x > best) best = x;\n    printf(\"%d\\n\", best);\n}";
/// Another bug that fails the same test on the same input.
const UNSIGNED: &str = "print(max(abs(int(word)) for word in input().split()))";
const SMALLEST: &str = "print(min(map(int, input().split())))";

/// The path of its page, which the API takes too, once its report is complete.
fn send_in(api: &Api, problem: &str, language: &str, source: &str) -> String {
    let body = json!({"problem": problem, "kind": "code", "language": language, "source": source});
    let path = api.post("/submissions", body).expect(201).location().trim_start_matches("/api/v1").to_owned();
    wait_until("the report is complete", || judged(api, &path)["explaining"] == false);
    path
}

fn send(api: &Api, source: &str) -> String {
    send_in(api, "largest", "python", source)
}

pub fn group_of(staff: &Client, submission: &str) -> String {
    staff.get(submission).first("#same-bug a").attr("href").unwrap().to_owned()
}

pub fn write_note(staff: &Client, group: &str, text: &str, everyone: &str) {
    staff.post(&format!("{group}/note"), &[("text", text), ("everyone", everyone)]).expect(303);
}

fn notes(api: &Api, submission: &str) -> Vec<Value> {
    let sent = api.get(submission).expect(200).json();
    sent["staff_notes"].as_array().unwrap().iter().map(|note| note["text"].clone()).collect()
}

fn enrol(site: &Site, class: &Class, name: &str) -> (Client, Api) {
    (class.learner(site, name), site.api(name))
}

fn rejudge(site: &Site, staff: &Client, problem: &str) {
    let started = staff.post("/admin/rejudges", &[("problem", problem)]).expect(303);
    finished(staff, started.location());
    staff.post(&format!("{}/apply", started.location()), &[]).expect(303);
    wait_until("all is explained", || site.sql("SELECT 'job' FROM jobs").is_empty());
}

#[test]
fn staff_see_only_their_own_learners_bugs_and_a_note_goes_as_far_as_its_writers_roles() {
    let mut site = Site::builder().args(&["--submissions-per-minute", "0"]).start();
    import_largest(&site, &[]);
    let admin = site.admin("admin-1");
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let elsewhere = Class::new(site.instructor("instructor-2"), "UTC");
    let staff = &class.instructor;
    let assistant = site.learner("assistant-1");
    class.add_staff("assistant-1", "assistant");
    let (learner, first) = enrol(&site, &class, "learner-1");
    let (_, second) = enrol(&site, &class, "learner-2");
    let (outsider, third) = enrol(&site, &elsewhere, "learner-3");
    let other_bug = send(&first, UNSIGNED);
    let assignment = class.assign(&[("points.largest.code", "10")]);
    let own = send(&first, FROM_ZERO);
    send(&second, RENAMED);
    send(&second, RIGHT);
    send(&second, "(");

    let page = staff.get(staff.get("/problems/largest").first("a[href$='/bugs']").attr("href").unwrap());
    let counts =
        ["2 learners, of whom 1 got past it · 2 submissions", "1 learner, of whom none got past it · 1 submission"];
    assert_eq!(texts(&page, ".bug-counts"), counts);
    assert_eq!(page.first(".bug h2").text, "Wrong answer on “-1”");
    assert!(page.first(".bug-words").text.starts_with("They give “0” where “-1” is right."));
    assert!(page.first(".test-state").text.starts_with("Only those who may edit"));
    // An assistant sees no practice.
    assert_eq!(texts(&assistant.get(BUGS), ".bug-counts"), counts[..1]);
    let group = group_of(staff, &own);
    assert_eq!(texts(&staff.get(&group), "tbody td bdi"), ["learner-2", "learner-1"]);
    let insight = staff.get(&format!("/assignments/{assignment}/insight"));
    assert_eq!(texts(&insight, ".bug-group summary"), ["2 learners, 1 not mended"]);
    assert_eq!(insight.first(".to-group").attr("href"), Some(&*group));
    assert!(!elsewhere.instructor.get(BUGS).expect(200).has(".bug"));
    elsewhere.instructor.get(&group).expect(404);
    assert!(!learner.get("/problems/largest").has("a[href$='/bugs']"));

    let form = format!("{group}/note");
    let refused = staff.post(&form, &[("text", "Kept"), ("everyone", "true")]).expect(422);
    assert!(refused.alert().contains("may edit") && refused.text_of("textarea") == "Kept");
    assert!(staff.post(&form, &[("text", &"é".repeat(5_001))]).alert().contains("has 5,001"));
    write_note(&assistant, &group, "Try <b>negative</b> numbers.", "false");
    let outside = send(&third, FROM_ZERO);
    assert!(notes(&third, &outside).is_empty() && notes(&first, &other_bug).is_empty());
    assert!(!elsewhere.instructor.get(&group).expect(200).has(".staff-note"));
    assert_eq!(texts(&staff.get(BUGS), ".bug-counts"), counts);
    let call = learner.get("/problems").first("#unread-notes a");
    assert_eq!(call.attr("href"), Some(&*format!("{own}#staff-notes")));
    staff.get(&own);
    assert!(learner.get("/").has("#unread-notes") && !outsider.get("/").has("#unread-notes"));
    let result = learner.get(&own);
    assert_eq!(result.text_of(".staff-note h2"), "A note from assistant-1");
    assert_eq!(result.text_of(".staff-note .comment-text"), "Try <b>negative</b> numbers.");
    assert!(!result.has("#same-bug") && !learner.get("/").has("#unread-notes"));
    write_note(&assistant, &group, "Where does it start?", "false");
    assert!(learner.get("/").has("#unread-notes"));
    assert_eq!(notes(&first, &send_in(&first, "largest", "c", IN_C)), ["Where does it start?"]);
    assert_eq!(assistant.get("/account/data.json").json()["notes_written"][0]["text"], "Where does it start?");
    assert_eq!(learner.get("/account/data.json").json()["submissions"][1]["staff_notes"][0]["author"], "assistant-1");

    // An editor writes for everyone, until they edit no more.
    site.sql(
        "UPDATE problems SET owner_id = (SELECT id FROM users WHERE name = 'instructor-2'), revision = revision + 1",
    );
    write_note(&admin, &group_of(&admin, &other_bug), "Signs matter.", "true");
    assert_eq!(elsewhere.instructor.get(&group).first("[name=everyone][checked]").attr("value"), Some("true"));
    write_note(&elsewhere.instructor, &group, "Zero is not the least.", "true");
    assert_eq!(notes(&first, &own), ["Where does it start?", "Zero is not the least."]);
    site.sql("UPDATE problems SET owner_id = NULL, revision = revision + 1");
    assert_eq!(notes(&first, &own), ["Where does it start?"]);
    assert_eq!(notes(&third, &outside), ["Zero is not the least."]);

    // Staff who are learners at the problem see none of this.
    elsewhere.admit(&assistant);
    elsewhere.assign(&[("points.largest.code", "10")]);
    assert!(assistant.get(BUGS).expect(403).text.contains("locked"));
    assert!(!assistant.get(&format!("/assignments/{assignment}/insight")).expect(200).has(".bug-group"));

    // A note outlives the programs that it was written on, but not its writer.
    learner.get(&own);
    erase(&admin, "learner-3", "learner-3").expect(303);
    erase(&admin, "assistant-1", "assistant-1").expect(303);
    assert!(notes(&first, &own).is_empty() && !files_hold(&site, "Where does it start?"));
    let removal = elsewhere.instructor.get(BUGS).first("#stranded form");
    elsewhere.instructor.post(removal.attr("action").unwrap(), &[]).expect(303);
    assert_eq!(site.sql("SELECT text FROM bug_notes"), ["Signs matter."]);

    // Work from before the upgrade is grouped at the next start.
    let groups = "SELECT submission_id || bug FROM bug_members ORDER BY submission_id";
    let before = site.sql(groups);
    site.sql("DELETE FROM bug_members");
    site.restart();
    wait_until("it is grouped as before", || site.sql(groups) == before);
}

#[test]
fn a_groups_input_becomes_a_test_once_and_its_note_outlasts_the_rejudge() {
    let site = Site::builder().args(&["--submissions-per-minute", "0"]).start();
    import_largest(&site, &[]);
    let admin = site.admin("admin-1");
    let api = site.api("learner-1");
    let one_value = "def stoneGame(piles):\n    return piles[len(piles) == 2 and 2]\n";
    for (problem, source) in [("largest", SMALLEST), ("stone-game", one_value)] {
        let sent = send_in(&api, problem, "python", source);
        let group = group_of(&admin, &sent);
        write_note(&admin, &group, "Look again.", "true");
        let versions = || site.sql("SELECT 'version' FROM problem_versions").len();
        let before = versions();
        let example = admin.get(&group).field("example");
        let click = || admin.post(&format!("{group}/test"), &[("example", &example)]).expect(303).follow();
        assert!(click().text_of(".notice").starts_with("The input is now a hidden test."));
        let again = click();
        assert!(again.text_of(".notice").starts_with("This input is already the test"));
        assert!(again.has(".test-state a[href^='/admin/rejudges']") && !again.has("[name=example]"));
        assert_eq!(versions(), before + 1);

        // As if the first search had ended on another input.
        site.sql("UPDATE bug_members SET signs = bug || 0, bug = bug || 0; UPDATE bug_notes SET bug = bug || 0");
        rejudge(&site, &admin, problem);
        assert_eq!(notes(&api, &sent), ["Look again."]);
        assert_eq!(notes(&api, &send_in(&api, problem, "python", &format!("# Another\n{source}"))), ["Look again."]);
    }

    // A program that a rejudge accepts has no bug.
    let tests = "/admin/problems/stone-game/tests";
    let sent = send_in(&api, "stone-game", "python", ALWAYS_TRUE);
    let group = group_of(&admin, &sent);
    write_note(&admin, &group, "Not always.", "true");
    assert_eq!(admin.get(&group).text_of("h1"), "Always true");
    admin.post(tests, &[("row", "[713]")]).expect(303);
    for test in admin.get(tests).select("#tests input[name=name]").iter().rev().skip(1) {
        admin.post(&format!("{tests}/remove"), &[("name", test.attr("value").unwrap())]).expect(303);
    }
    rejudge(&site, &admin, "stone-game");
    assert_eq!(judged(&api, &sent)["verdict"], "accepted");
    assert!(notes(&api, &sent).is_empty());
    admin.get(&group).expect(404);
}

#[test]
fn programs_that_fail_alike_part_by_what_mends_them() {
    let site = Site::builder().repairing().start();
    import_largest(&site, &[("data/secret/2.in", "3 1 2\n"), ("data/secret/2.ans", "3\n")]);
    let admin = site.admin("admin-1");
    let api = site.api("learner-1");
    let [takes_least, renamed, stops_early] = [
        "a = list(map(int, input().split()))\nbest = a[0]\nfor x in a:\n    if x < best:\n        best = x\nprint(best)",
        "# Largest\nv = [int(w) for w in input().split()]\nm = v[0]\nfor k in v:\n    if m > k:\n        m = k\nprint(m)",
        "v = list(map(int, input().split()))\nm = v[0]\nfor k in range(1, len(v) - 1):\n    m = max(m, v[k])\nprint(m)",
    ]
    .map(|source| group_of(&admin, &send(&api, source)));
    assert_eq!(takes_least, renamed);
    assert_ne!(takes_least, stops_early);
    let page = admin.get(&takes_least);
    assert_eq!(page.text_of("h1"), admin.get(&stops_early).text_of("h1"));
    assert!(page.text_of(".bug-words").ends_with("and its hint is “look at when this condition holds”."));
    assert_eq!(page.text_of(".bug-example .suspect samp"), "if x < best:");
    assert!(!page.has(".caution"));
}
