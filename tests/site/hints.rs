//! Learners open hints one at a time, and instructors edit them with the tags.

use serde_json::json;

use crate::support::{Client, Reply, Site};

const PROBLEM: &str = "/problems/stone-game";
const EDITOR: &str = "/admin/problems/stone-game/hints";

fn open(client: &Client, number: usize) -> Reply {
    client.post(&format!("{PROBLEM}/hints/{number}"), &[("kind", "tests")])
}

fn shown(client: &Client) -> Vec<String> {
    client.get(PROBLEM).expect(200).select(".opened-hint .prose").into_iter().map(|hint| hint.text).collect()
}

/// Sends the form on `page`, with these tags and hints.
fn save(admin: &Client, page: &Reply, tags: &str, hints: &[&str]) -> Reply {
    let revision = page.field("revision");
    let fields = [("summary", "Piles <b>"), ("difficulty", "hard"), ("tags", tags), ("revision", &revision)];
    let hints = hints.iter().map(|hint| ("hint", *hint));
    admin.post(EDITOR, &fields.into_iter().chain(hints).collect::<Vec<_>>())
}

#[test]
fn hints_open_in_order_once_each_and_for_their_learner_alone() {
    let mut site = Site::start();
    let learner = site.learner("learner-1");
    assert!(shown(&learner).is_empty());
    open(&learner, 2).expect(409);
    for _double_click in 0..2 {
        assert_eq!(open(&learner, 1).expect(303).location(), "/problems/stone-game?kind=tests#hint-1");
    }
    site.restart();
    assert_eq!(shown(&learner).len(), 1);
    let page = learner.get(PROBLEM);
    assert_eq!(page.text_of("#hints button"), "Open hint 2 of 4");
    assert!(!page.text.contains("unbroken stretch"));
    assert!(shown(&site.learner("learner-2")).is_empty() && shown(&site.visitor()).is_empty());

    for (number, status) in [(0, 404), (2, 303), (3, 303), (4, 303), (5, 404)] {
        open(&learner, number).expect(status);
    }
    let page = learner.get(PROBLEM);
    assert!(page.text_of("#hint-2").contains("unbroken stretch"));
    assert!(page.has("#hint-4 math") && !page.has("#hints form"));
}

#[test]
fn the_api_and_the_page_share_the_hints_that_are_open() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let api = site.api("learner-1");
    let hints = "/api/v1/problems/stone-game/hints";
    assert_eq!(api.get(hints).json(), json!({"opened": [], "total": 4}));
    assert!(api.post(&format!("{hints}/2"), json!({})).expect(409).text.contains("Open hint 1 first"));
    open(&learner, 1).expect(303);
    let reply = api.post(&format!("{hints}/2"), json!({})).expect(200).json();
    assert!(reply["opened"][1].as_str().unwrap().contains("unbroken stretch"));
    assert_eq!((api.get(hints).json(), shown(&learner).len()), (reply, 2));
    assert!(!api.get("/api/v1/problems/stone-game").text.contains("unbroken stretch"));
}

#[test]
fn an_edit_reaches_the_list_and_a_learner_who_had_opened_more_hints_than_remain() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let learner = site.learner("learner-1");
    for (client, number) in [(&learner, 1), (&learner, 2), (&admin, 1)] {
        open(client, number).expect(303);
    }
    let tags = " Week  3, C++ & co;week 3,";
    let saved = save(&admin, &admin.get(EDITOR), tags, &["", "*Look* <b>", " "]).expect(303).follow();
    assert_eq!(saved.field("tags"), "week 3, c++ & co");
    assert_eq!(saved.text_of("#saved h3"), "Hint 1 · opened by 1 learner");
    assert_eq!(saved.text_of("[aria-label='This problem'] [aria-current]"), "Hints and tags");
    assert_eq!(shown(&learner), ["Look <b>"]);

    let tagged = learner.get("/problems?tag=week+3").first("a.tag:last-child");
    let list = learner.get(tagged.attr("href").unwrap());
    assert_eq!((list.text_of(".summary"), list.text_of(".difficulty")), ("Piles <b>".into(), "Hard".into()));

    save(&admin, &saved, "", &[]).expect(303);
    assert!(!learner.get(PROBLEM).has("#hints"));
}

#[test]
fn a_stale_or_oversized_edit_comes_back_filled_in() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let opened = admin.get(EDITOR);
    let long_tag = "t".repeat(31);
    let long_hint = "h".repeat(4097);
    for (tags, hints, cause) in [
        (long_tag.as_str(), &["One"][..], "30 characters"),
        ("a, b, c, d, e, f, g, h, i, j, k", &["One"], "10 tags"),
        ("a", &[long_hint.as_str()], "Hint 1 is too long: the limit is 4 KiB"),
        ("a", &["One"; 9], "8 hints"),
    ] {
        let refusal = save(&admin, &opened, tags, hints).expect(413);
        assert!(refusal.alert().contains(cause), "{refusal:?}");
        assert_eq!(refusal.field("tags"), tags);
        assert_eq!(refusal.first("[name=hint]").text, hints[0]);
    }
    for _double_click in 0..2 {
        save(&admin, &opened, "sooner", &[]).expect(303);
    }
    let refusal = save(&admin, &opened, "later", &[]).expect(409);
    assert_eq!((refusal.field("tags"), refusal.text_of("#saved .tag")), ("later".into(), "sooner".into()));
    assert_eq!(save(&admin, &refusal, "later", &[]).expect(303).follow().field("tags"), "later");
}
