//! An admin edits, publishes and hides problems, and adds tests.

use crate::support::{Client, Reply, Site};

const EDITOR: &str = "/admin/problems/stone-game";
const TESTS: &str = "/admin/problems/stone-game/tests";
const STATEMENT: &str = "/problems/stone-game";

/// Sends the editor's form as it stands on `page`, with some fields changed.
fn send(client: &Client, page: &Reply, changes: &[(&str, &str)]) -> Reply {
    let held = ["title", "statement", "editorial", "revision"].map(|name| (name, page.field(name)));
    let unchanged = held.iter().filter(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
    let fields: Vec<_> = unchanged.map(|(name, value)| (*name, value.as_str())).chain(changes.to_vec()).collect();
    client.post(EDITOR, &fields)
}

#[test]
fn an_edit_reaches_visitors_and_survives_a_restart() {
    let mut site = Site::start();
    let admin = site.admin("admin-1");
    let changes = [("title", "Piles <b>"), ("statement", "Take $p_i$ pebbles.\r\n\r\n</textarea><script>x</script>")];
    let saved = send(&admin, &admin.get(EDITOR), &changes).expect(303).follow();
    assert_eq!(saved.field("statement"), "Take $p_i$ pebbles.\n\n</textarea><script>x</script>");

    site.restart();
    let page = site.visitor().get(STATEMENT).expect(200);
    assert_eq!(page.text_of("h1"), "Piles <b>");
    assert!(page.text_of("main").contains("pebbles. </textarea><script>x</script>"));
    assert!(page.has("main math msub"));
}

#[test]
fn a_preview_shows_the_draft_and_saves_nothing() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let opened = admin.get(EDITOR);
    let changes = [("statement", "*Draft*"), ("editorial", "$$x^2$$"), ("preview", "true")];
    let preview = send(&admin, &opened, &changes).expect(200);
    assert_eq!(preview.text_of("#preview em"), "Draft");
    assert!(preview.has("#preview math msup"));
    assert_eq!(preview.field("statement"), "*Draft*");
    assert_eq!(admin.get(EDITOR).field("statement"), opened.field("statement"));
}

#[test]
fn a_stale_save_is_refused_with_both_texts_even_after_a_preview() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let opened = admin.get(EDITOR);
    for _double_click in 0..2 {
        send(&admin, &opened, &[("statement", "Sooner")]).expect(303);
    }
    let preview = send(&admin, &opened, &[("statement", "Later"), ("preview", "true")]);
    let refusal = send(&admin, &preview, &[]).expect(409);
    assert!(refusal.alert().contains("changed after you opened it"));
    assert_eq!(refusal.field("statement"), "Later");
    assert_eq!(refusal.text_of("#preview textarea"), "Sooner");
    assert_eq!(admin.get(EDITOR).field("statement"), "Sooner");

    assert_eq!(send(&admin, &refusal, &[]).expect(303).follow().field("statement"), "Later");
}

#[test]
fn changing_the_tests_does_not_make_an_open_editor_stale() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let opened = admin.get(EDITOR);
    admin.post(TESTS, &[("row", "7")]).expect(303);
    assert_eq!(send(&admin, &opened, &[("title", "Piles")]).expect(303).follow().text_of("h1"), "Piles");
}

#[test]
fn refused_text_comes_back_with_the_cause() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let opened = admin.get(EDITOR);
    let long_title = "t".repeat(121);
    let long_text = "e".repeat(256 * 1024 + 1);
    for (field, value, status, cause) in [
        ("title", "", 422, "title is empty"),
        ("statement", "", 422, "statement is empty"),
        ("title", long_title.as_str(), 413, "120 characters"),
        ("editorial", long_text.as_str(), 413, "256 KiB"),
    ] {
        let refusal = send(&admin, &opened, &[(field, value)]).expect(status);
        assert!(refusal.alert().contains(cause), "{refusal:?}");
        assert_eq!(refusal.field(field), value);
    }
    assert_eq!(admin.get(EDITOR).field("revision"), opened.field("revision"));
}

#[test]
fn a_hidden_problem_is_for_staff_until_it_is_published() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let learner = site.learner("learner-1");
    let switch = "/admin/problems/stone-game/published";
    let link = format!("a[href='{STATEMENT}']");
    learner.post(switch, &[("published", "false")]).expect(403);

    let list = admin.post(switch, &[("published", "false")]).follow();
    assert_eq!(list.first(&format!("form[action='{switch}'] [name=published]")).attr("value"), Some("true"));
    learner.get(STATEMENT).expect(404);
    assert!(!learner.get("/problems").has(&link));
    admin.get(STATEMENT).expect(200);

    admin.post(switch, &[("published", "true")]).expect(303);
    learner.get(STATEMENT).expect(200);
    assert!(learner.get("/problems").has(&link));
}

#[test]
fn added_tests_are_answered_by_the_solver_and_only_samples_are_public() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let public = || site.visitor().get(STATEMENT).expect(200).text;
    let page = admin.post(TESTS, &[("row", "piles = [1, 7771, 2]"), ("explanation", "Staff note")]).follow();
    assert!(page.text_of(".notice").ends_with("answer is false."));
    let sample = [("row", "8881 2"), ("sample", "true"), ("explanation", "Take the *big* pile. ![Piles](piles.png)")];
    let page = admin.post(TESTS, &sample).follow();
    assert!(page.text_of("#tests").contains("[8881, 2] has the answer true"));
    assert!(page.text_of("#tests").contains("Generated. The longest rows"));
    assert!(page.text_of(".eyebrow").starts_with("Version 3"));
    assert!(public().contains("<em>big</em>") && public().contains("/files/piles.png"));
    assert!(page.has("#tests img[src$='/files/piles.png']") && page.text_of("#tests").contains("sample-"));
    assert!(!public().contains("Staff note") && !public().contains("[1, 7771"));

    let name = page.first("#tests form:has(img) [name=name]").attr("value").unwrap().to_owned();
    for _double_click in 0..2 {
        let page = admin.post(&format!("{TESTS}/remove"), &[("name", &name)]).follow();
        assert!(page.text_of(".eyebrow").starts_with("Version 4"));
        assert!(page.text_of("#tests").contains("[1, 7771, 2]"));
    }
    assert!(!public().contains("<em>big</em>"));
}

#[test]
fn a_refused_test_comes_back_with_the_cause() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let long_row = "1 ".repeat(51);
    for (row, status, cause) in [
        ("1 1.5", 422, "1.5"),
        ("4 0", 422, "value 2 is 0, but each value must be from 1 to 10,000"),
        ("5 3 4 5", 409, "already"),
        (long_row.as_str(), 413, "at most 50 values"),
    ] {
        let refusal = admin.post(TESTS, &[("row", row), ("sample", "true"), ("explanation", "Why")]).expect(status);
        assert!(refusal.alert().contains(cause), "{refusal:?}");
        assert_eq!((refusal.field("row"), refusal.field("explanation")), (row.into(), "Why".into()));
        assert!(refusal.has("[name=sample][value=true][checked]"));
    }
    assert!(admin.get(TESTS).text_of(".eyebrow").starts_with("Version 1"));
}

#[test]
fn a_limit_above_the_forms_own_may_stay_but_not_rise() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let path = format!("{EDITOR}/limits");
    // As a package may set it.
    site.sql(
        "UPDATE problem_versions SET spec = json_set(spec, '$.limits.time_ms', 120000);
         UPDATE problems SET revision = revision + 1",
    );
    let save = |seconds| {
        let page = admin.get(&path);
        let seen = page.field("seen");
        let signature = page.field("signature");
        let limits = [("seconds", seconds), ("memory_mib", "256"), ("output_mib", "8")];
        admin.post(&path, &[&limits[..], &[("seen", &seen), ("signature", &signature)]].concat())
    };
    assert!(save("121").expect(422).alert().contains("from 0.1 to 120 seconds"));
    save("120").expect(303);
}
