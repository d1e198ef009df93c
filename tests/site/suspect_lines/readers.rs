//! Who is shown the lines, and who the edit.

use serde_json::{Value, json};

use super::{CODE_PART, EDIT, HINT, SLIP, on_line_7, send, send_with_suspect, store};
use crate::code::{RIGHT, judged, submit};
use crate::support::{Api, Class, Client, Site, assignment_form, at_minute, stone_game_contest};

#[derive(Debug, PartialEq)]
enum Shown {
    Nothing,
    Lines,
    Edit,
    BorrowedEdit,
}

struct Reader {
    browser: Client,
    api: Api,
}

impl Reader {
    fn new(site: &Site, name: &str) -> Self {
        Self { browser: site.sign_in(name), api: site.api(name) }
    }

    /// The API and the page must agree, and so must the list and the download of one's own data.
    #[track_caller]
    fn shown(&self, path: &str) -> Shown {
        let submission = self.api.get(path).expect(200).json();
        let suspect = &submission["suspect"];
        let edit = json!([{"line": 7, "text": EDIT}]);
        let shown = match suspect {
            Value::Null => Shown::Nothing,
            _ if *suspect == json!({"lines": [7], "hint": HINT, "edit": null}) => Shown::Lines,
            _ if *suspect == json!({"lines": [7], "hint": HINT, "edit": edit}) => Shown::Edit,
            _ if *suspect == on_line_7(true) => Shown::BorrowedEdit,
            _ => panic!("{suspect}"),
        };
        let page = self.browser.get(path).expect(200);
        assert_eq!([page.has("#suspect"), page.has("#line-7")], [shown != Shown::Nothing; 2]);
        assert_eq!(page.text.contains("mended"), suspect["edit"].is_array());
        assert_eq!(page.text.contains("borrowed"), shown == Shown::BorrowedEdit);
        let own = |list: &Value| list.as_array().unwrap().iter().find(|it| it["id"] == submission["id"]).cloned();
        let listed = own(&self.api.get("/submissions").json()["items"]);
        let downloaded = own(&self.browser.get("/account/data.json").json()["submissions"]);
        assert!(listed.is_none_or(|listed| listed["suspect"] == *suspect));
        assert!(downloaded.is_none_or(|downloaded| downloaded["report"]["suspect"] == *suspect));
        shown
    }

    fn solve(&self) {
        assert_eq!(judged(&self.api, submit(&self.api, "c", RIGHT).expect(201).location())["verdict"], "accepted");
    }
}

fn class_with_learner(site: &Site) -> (Class, Reader) {
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    class.learner(site, "learner-1");
    (class, Reader::new(site, "learner-1"))
}

#[test]
fn a_learner_sees_the_edit_once_their_code_has_passed_and_never_a_borrowed_one() {
    let site = Site::start();
    let (_class, learner) = class_with_learner(&site);
    let paths = [false, true].map(|borrowed| send_with_suspect(&site, &learner.api, borrowed));
    let seen_by = |reader: &Reader| paths.each_ref().map(|path| reader.shown(path));
    assert_eq!(seen_by(&learner), [Shown::Lines, Shown::Lines]);
    assert_eq!(seen_by(&Reader::new(&site, "instructor-1")), [Shown::Edit, Shown::BorrowedEdit]);
    learner.solve();
    assert_eq!(seen_by(&learner), [Shown::Edit, Shown::Lines]);
}

#[test]
fn solving_in_another_way_does_not_show_the_edit() {
    let site = Site::start();
    let (_class, learner) = class_with_learner(&site);
    let path = send_with_suspect(&site, &learner.api, false);
    for _ in 0..3 {
        let question = learner.api.post("/problems/stone-game/questions", json!({})).json();
        let margin =
            crate::answers::stones_margin(&serde_json::from_value::<Vec<i64>>(question["row"].clone()).unwrap());
        let answer = json!({"problem": "stone-game", "kind": "answer", "question": question["id"],
            "first_wins": margin > 0, "margin": margin});
        assert_eq!(learner.api.post("/submissions", answer).expect(201).json()["verdict"], "accepted");
    }
    assert_eq!(learner.shown(&path), Shown::Lines);
}

#[test]
fn an_assignment_says_how_far_feedback_goes_and_the_strictest_in_the_family_wins() {
    let site = Site::start();
    site.set_clock("2027-03-01T00:00:00Z");
    let (class, learner) = class_with_learner(&site);
    let form = format!("/assignments/{}/edit", class.assign(&[CODE_PART]));
    let paths = [false, true].map(|borrowed| send_with_suspect(&site, &learner.api, borrowed));
    let seen = || paths.each_ref().map(|path| learner.shown(path));
    let due = ("due_at", "2027-03-02T00:00");
    for (feedback, lines, expected) in [
        ("full", "none", [Shown::Nothing, Shown::Nothing]),
        ("samples", "edit", [Shown::Nothing, Shown::Nothing]),
        ("full", "lines", [Shown::Lines, Shown::Lines]),
        ("full", "edit", [Shown::Edit, Shown::Lines]),
    ] {
        let fields = assignment_form(&[CODE_PART, due, ("feedback", feedback), ("suspect_lines", lines)]);
        class.instructor.post(&form, &fields).expect(303);
        assert_eq!(seen(), expected, "{feedback}, {lines}");
        let locks = learner.api.get("/problems/stone-game").json()["locks"].take();
        assert_eq!(locks["suspect_lines"].is_string(), expected[0] == Shown::Nothing, "{locks}");
        assert_eq!(Reader::new(&site, "instructor-1").shown(&paths[0]), Shown::Edit);
    }
    class.assign(&[("points.stone-game-margin.code", "10"), due]);
    assert_eq!(seen(), [Shown::Lines, Shown::Lines]);
    class.assign(&[("points.stone-game-margin.code", "10"), due, ("suspect_lines", "none")]);
    assert_eq!(seen(), [Shown::Nothing, Shown::Nothing]);
    assert!(learner.api.get(&paths[0]).json()["failing_input"].is_object());
    site.set_clock("2027-03-02T01:00:00Z");
    assert_eq!(seen(), [Shown::Edit, Shown::Lines]);
}

#[test]
fn staff_see_a_borrowed_edit_only_if_they_may_see_the_hidden_tests() {
    let site = Site::start();
    let (class, learner) = class_with_learner(&site);
    site.add_user("assistant-1", "learner");
    class.add_staff("assistant-1", "assistant");
    site.add_user("author-1", "instructor");
    class.assign(&[CODE_PART]);
    let paths = [false, true].map(|borrowed| send_with_suspect(&site, &learner.api, borrowed));
    let seen_by = |name: &str| paths.each_ref().map(|path| Reader::new(&site, name).shown(path));
    assert_eq!(seen_by("assistant-1"), [Shown::Edit, Shown::Lines]);
    assert_eq!(seen_by("instructor-1"), [Shown::Edit, Shown::BorrowedEdit]);
    site.sql("UPDATE problems SET owner_id = (SELECT id FROM users WHERE name = 'author-1'), revision = revision + 1");
    assert_eq!(seen_by("instructor-1"), [Shown::Edit, Shown::Lines]);
}

#[test]
fn a_contest_withholds_the_lines_and_a_teammate_never_sees_the_edit() {
    let (site, contest, slug) = stone_game_contest(&[("team_size", "2")]);
    let entered = site.learner("learner-1").post(&contest.path("/enter"), &[("team_name", "Greedy")]).follow();
    site.learner("learner-2").post(&contest.path("/enter"), &[("code", &entered.text_of("#team-code"))]).expect(303);
    let readers = ["learner-1", "learner-2", "juror-1"].map(|name| Reader::new(&site, name));
    at_minute(&site, 1);
    let send = |reader: &Reader, language: &str, source: &str| {
        let body = json!({"problem": slug, "kind": "code", "language": language, "source": source});
        judged(&reader.api, reader.api.post("/submissions", body).expect(201).location())
    };
    let path = format!("/submissions/{}", send(&readers[0], "python", SLIP)["id"].as_str().unwrap());
    store(&site, &path, &on_line_7(false));
    let seen = || readers.each_ref().map(|reader| reader.shown(&path));
    assert_eq!(seen(), [Shown::Nothing, Shown::Nothing, Shown::Edit]);
    assert_eq!(send(&readers[1], "c", RIGHT)["verdict"], "accepted");
    at_minute(&site, 121);
    assert_eq!(seen(), [Shown::Lines, Shown::Lines, Shown::Edit]);
}

#[test]
fn a_report_with_the_search_off_has_a_null_suspect_and_no_third_job() {
    let site = Site::start();
    let (_class, learner) = class_with_learner(&site);
    let path = send(&learner.api, SLIP);
    assert_eq!(judged(&learner.api, &path).get("suspect"), Some(&Value::Null));
    assert_eq!(site.sql("SELECT seq FROM sqlite_sequence WHERE name = 'jobs'"), ["2"]);
}
