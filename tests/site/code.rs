//! Code through the site's forms and the API.

use serde_json::{Value, json};

use crate::support::{Api, Reply, Site, wait_for};

pub const ALWAYS_TRUE: &str = "def stoneGame(piles):\n    return True\n";
pub const RIGHT: &str = "#include <stdbool.h>
bool stoneGame(int *piles, int n) {
    int gap[1000];
    for (int i = n - 1; i >= 0; i--) {
        gap[i] = piles[i];
        for (int j = i + 1; j < n; j++) {
            int left = piles[i] - gap[j], right = piles[j] - gap[j - 1];
            gap[j] = left > right ? left : right;
        }
    }
    return gap[n - 1] > 0;
}";
const FORM: &str = "/problems/stone-game/code";

pub fn submit(api: &Api, language: &str, source: &str) -> Reply {
    api.post("/submissions", json!({"problem": "stone-game", "kind": "code", "language": language, "source": source}))
}

/// The submission at a page's or the API's address, once it is judged.
pub fn judged(api: &Api, location: &str) -> Value {
    wait_for(&format!("{location} has a verdict"), || {
        Some(api.get(&format!("{location}?wait=100")).expect(200).json()).filter(|sent| !sent["verdict"].is_null())
    })
}

#[test]
fn a_program_is_acknowledged_unjudged_and_wait_holds_until_its_verdict() {
    let site = Site::start();
    let api = site.api("learner-1");
    let created = submit(&api, "python", ALWAYS_TRUE).expect(201);
    assert_eq!(created.json()["verdict"], Value::Null);
    let submission = judged(&api, created.location());
    assert_eq!((&submission["verdict"], &submission["language"]), (&json!("wrong_answer"), &json!("python")));
    assert_eq!(submission["counterexample"], json!({"row": [1, 1], "expected": "false", "actual": "true"}));
    assert_eq!(submission["work"]["source"], ALWAYS_TRUE);
    api.get(&format!("{}?wait=-1", created.location())).expect(422);
}

#[test]
fn an_uploaded_file_is_judged_in_its_own_language_and_its_progress_is_streamed() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let file = format!("\u{feff}{}", RIGHT.replace('\n', "\r\n"));
    let sent = learner.upload(FORM, &[("language", "python"), ("source", "pass")], &[("file", "a.c", file.as_bytes())]);
    let events = learner.get(&format!("{}/events", sent.location())).expect(200).text;
    assert!(events.ends_with("event: done\ndata: Judged\n\n"), "{events}");

    let page = sent.follow();
    assert_eq!(page.text_of("h1"), "Accepted");
    assert_eq!(page.select("#tests tbody .accepted").len(), page.select("#tests tbody tr").len());
    assert!(page.text_of("pre.source").contains("return gap[n - 1] > 0;"));
    assert_eq!(learner.get("/problems/stone-game?kind=code").first("option[selected]").attr("value"), Some("c"));
}

#[test]
fn source_past_the_limit_is_refused_and_handed_back() {
    let site = Site::start();
    let source = format!("# </textarea>\n{}", "x".repeat(256 << 10));
    let refused = site.learner("learner-1").post(FORM, &[("language", "python"), ("source", &source)]).expect(413);
    assert!(refused.alert().contains("256 KiB"), "{}", refused.alert());
    assert!(refused.field("source") == source);
}

#[test]
fn a_trial_shows_both_results_and_is_no_submission() {
    let site = Site::start();
    let api = site.api("learner-1");
    let run = |input| {
        api.post("/problems/stone-game/trials", json!({"language": "python", "source": ALWAYS_TRUE, "input": input}))
    };
    let report = api.get(&format!("{}?wait=100", run("1 5 2").expect(201).location())).json()["report"].clone();
    assert_eq!(report["verdict"], "wrong_answer");
    assert_eq!([&report["output"], &report["expected"]].map(|text| text.as_str().unwrap().trim()), ["true", "false"]);
    assert!(run("[0]").expect(422).text.contains("from 1 to 10,000"));
    assert_eq!(api.get("/submissions").json()["items"], json!([]));
}

#[test]
fn without_a_sandbox_code_is_refused_with_the_reason_and_the_rest_works() {
    let site = Site::builder().args(&["--sandbox", "none"]).start();
    let api = site.api("learner-1");
    assert!(submit(&api, "python", ALWAYS_TRUE).expect(503).text.contains("Code judging is off"));
    crate::suites::submit(&api, "stone-game", &[("[1]", "true")]).expect(201);
    assert_eq!(api.get("/problems/stone-game/languages").json()["items"], json!([]));

    let learner = site.sign_in("learner-1");
    assert!(!learner.get("/problems/stone-game?kind=code").expect(200).has("#code-form"));
    let refused = learner.post(FORM, &[("language", "python"), ("source", ALWAYS_TRUE)]).expect(503);
    assert_eq!(refused.field("source"), ALWAYS_TRUE);
    assert!(site.admin("admin-1").get("/admin").text_of("#sandbox").contains("off"));
}
