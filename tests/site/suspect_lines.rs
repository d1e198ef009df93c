//! Suspect lines on their way from the search to people.

mod jobs;
mod readers;
pub mod search;

use serde_json::{Value, json};

use crate::code::{judged, submit};
use crate::support::{Api, Class, Site, assignment_form, texts};

/// Line 7 counts a tie as a win.
pub const SLIP: &str = "def stoneGame(piles):
    n = len(piles)
    gap = list(piles)
    for i in range(n - 2, -1, -1):
        for j in range(i + 1, n):
            gap[j] = max(piles[i] - gap[j], piles[j] - gap[j - 1])
    return gap[n - 1] >= 0
";
const CODE_PART: (&str, &str) = ("points.stone-game.code", "10");
const HINT: &str = "Look at this comparison.";
const EDIT: &str = "    return 0 < gap[n - 1] # <b>mended</b>";

/// The path of its page, which the API takes too.
fn send(api: &Api, source: &str) -> String {
    submit(api, "python", source).expect(201).location().trim_start_matches("/api/v1").to_owned()
}

/// Puts a suspect into a stored report, for tests that need one of their own wording.
pub fn store(site: &Site, id: &str, suspect: &Value) {
    site.sql(&format!(
        "UPDATE judgings SET report = json_set(report, '$.suspect', json('{suspect}'))
         WHERE submission_id = (SELECT id FROM submissions WHERE public_id = '{}')",
        id.trim_start_matches("/submissions/")
    ));
}

fn on_line_7(borrowed: bool) -> Value {
    json!({"lines": [7], "hint": HINT, "edit": [{"line": 7, "text": EDIT}], "borrowed": borrowed})
}

fn send_with_suspect(site: &Site, api: &Api, borrowed: bool) -> String {
    let path = send(api, SLIP);
    assert_eq!(judged(api, &path)["verdict"], "wrong_answer");
    store(site, &path, &on_line_7(borrowed));
    path
}

#[test]
fn the_page_marks_the_lines_and_keeps_source_and_edit_as_text() {
    let site = Site::start();
    let api = site.api("learner-1");
    let source = SLIP.replace("len(piles)", "len(piles) # <span class=\"line\"><i>").replace('\n', "\r\n");
    let path = send(&api, &format!("\u{feff}{source}"));
    judged(&api, &path);
    let edit = json!([{"line": 2, "text": ""}, {"line": 7, "text": EDIT}]);
    store(&site, &path, &json!({"lines": [2, 7], "hint": HINT, "edit": edit}));

    let page = site.admin("admin-1").get(&path);
    assert_eq!(page.text_of("#suspect h2"), "Look at lines 2 and 7");
    assert_eq!(page.text_of("#suspect .message"), HINT);
    assert!(page.text_of("#suspect .meaning").contains("pass every test. There may be other ways"));
    let marked = texts(&page, "#program .suspect");
    assert_eq!(marked[0], "Suspect line 2: n = len(piles) # <span class=\"line\"><i>");
    assert_eq!(marked[1..], ["Suspect line 7: return gap[n - 1] >= 0"]);
    assert_eq!(
        texts(&page, "#suspect .quoted .suspect"),
        marked.iter().map(|it| it.replacen(':', "", 1)).collect::<Vec<_>>()
    );
    assert_eq!(texts(&page, "#edit:not([open]) .after"), ["The line is taken out.", EDIT.trim()]);
    assert!(!page.has("#edit b, #suspect i, #program i, #borrowed"));
}

#[test]
fn the_hint_goes_with_the_code_to_the_editor_unless_it_is_locked() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, "learner-1");
    let path = send_with_suspect(&site, &site.api("learner-1"), false);
    assert!(learner.get(&path).has("#edit-later"));
    let editor = format!("/problems/stone-game?kind=code&from={}", path.trim_start_matches("/submissions/"));
    assert_eq!(
        learner.get(&editor).text_of("#suspect-hint"),
        format!("Suspect line 7 of the code as it was sent. {HINT}")
    );
    class.assign(&[CODE_PART, ("suspect_lines", "none")]);
    assert!(!learner.get(&editor).has("#suspect-hint"));
}

#[test]
fn a_new_assignment_marks_lines_and_a_form_without_the_field_or_a_copy_changes_nothing() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let staff = &class.instructor;
    let chosen = |form: &str| staff.get(form).first("[name=suspect_lines][checked]").attr("value").unwrap().to_owned();
    assert_eq!(chosen(&class.path("/assignments/new")), "lines");
    let form = format!("/assignments/{}/edit", class.assign(&[CODE_PART]));
    assert_eq!(chosen(&form), "lines");

    let saved = staff.post(&form, &assignment_form(&[CODE_PART, ("suspect_lines", "edit")])).expect(303);
    assert!(saved.follow().text_of("#suspect-lines").contains("the edit"));
    let log = staff.get(&class.path("/audit")).text_of("main");
    assert!(log.contains("suspect lines from lines and hint to lines, hint and edit"), "{log}");
    staff.post(&form, &assignment_form(&[CODE_PART])).expect(303);
    assert_eq!(chosen(&form), "edit");
    staff.post(&class.path("/copy"), &[("name", "Spring"), ("first_day", "2020-02-01")]).expect(303);
    assert_eq!(site.sql("SELECT suspect_lines FROM assignments"), ["edit", "edit"]);
}
