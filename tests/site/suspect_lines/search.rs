//! From a wrong program, through the real search, to each place that shows its lines.

use serde_json::{Value, json};

use super::{SLIP, send};
use crate::code::{RIGHT, judged, submit};
use crate::support::{Api, Site, counterplay, run, wait_for};

/// Once nothing more is to come, which on a busy machine may take more than one wait.
pub fn complete(api: &Api, path: &str) -> Value {
    wait_for("the report is complete", || Some(judged(api, path)).filter(|it| it["explaining"] == false))
}

#[test]
fn a_slip_gets_its_line_and_after_solving_an_edit_that_passes() {
    let site = Site::builder().repairing().start();
    let learner = site.learner("learner-1");
    let api = site.api("learner-1");
    let path = send(&api, &SLIP.replace('\n', "\r\n"));
    let suspect = complete(&api, &path)["suspect"].take();
    assert_eq!(json!([suspect["lines"], suspect["edit"]]), json!([[7], null]));
    let page = learner.get(&path);
    assert_eq!(page.text_of("#suspect .message"), suspect["hint"]);
    assert!(page.has("#line-7") && !page.has("#edit, #explaining"));
    let stored = "SELECT octet_length(work) + octet_length(report) FROM submissions, judgings";
    assert_eq!(site.sql("SELECT max(stored_bytes) FROM users"), site.sql(stored));

    complete(&api, submit(&api, "c", RIGHT).expect(201).location());
    let edit = api.get(&path).json()["suspect"]["edit"].take();
    let mended = SLIP.replace(SLIP.lines().last().unwrap(), edit[0]["text"].as_str().unwrap());
    assert_eq!(complete(&api, &send(&api, &mended))["verdict"], "accepted");
    assert!(site.sql("SELECT id FROM jobs").is_empty());
}

/// Slow on every input, and beyond any small edit, so that its search takes all the time that it is given.
pub const HOPELESS: &str = "import time
def stoneGame(piles):
    start = time.process_time()
    while time.process_time() - start < 0.05:
        pass
    a, b, c = len(piles) + 1, sum(piles) - 2, max(piles) * 3
    return (a * 7 + b * 5 - c + 11) % 13 + (a - b + c * 2) % 3 > 20 + a - 1 + b + 2
";

/// Another learner's verdict and failing input must arrive while the first search is still running.
pub fn assert_nothing_waits_for_a_search(site: &Site) {
    let [first, second] = ["learner-1", "learner-2"].map(|name| site.api(name));
    send(&first, HOPELESS);
    let running = || site.sql("SELECT lease FROM jobs WHERE is_side AND lease IS NOT NULL");
    let search = wait_for("the search begins", || running().pop());
    let path = send(&second, SLIP);
    wait_for("it is explained", || second.get(&path).json()["failing_input"].as_object().map(drop));
    assert_eq!(running(), [search]);
}

#[test]
fn with_one_slot_or_two_neither_a_verdict_nor_a_failing_input_waits_for_a_search() {
    for slots in ["1", "2"] {
        assert_nothing_waits_for_a_search(&Site::builder().repairing().args(&["--slots", slots]).start());
    }
}

#[test]
fn the_commands_print_the_lines_and_the_hint_and_only_local_json_has_the_edit() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("slip.py");
    std::fs::write(&file, SLIP).unwrap();
    let judge = |flags: &[&str]| {
        run(counterplay().args(["judge", "stone-game", "--repair-seconds", "60"]).arg(&file).args(flags), "").stdout
    };
    let suspect = serde_json::from_str::<Value>(&judge(&["--json"])).unwrap()["suspect"].take();
    let edit = suspect["edit"][0]["text"].as_str().unwrap().trim();

    let site = Site::builder().repairing().start();
    site.add_user("learner-1", "learner");
    let token = site.command(&["token", "create", "learner-1"]).success();
    let sent = crate::submit::submit(&site.url(""), &token, "stone-game", SLIP, &[]).stdout;
    for text in [judge(&[]), sent] {
        assert!(text.contains(&format!("Suspect line 7. {}\n", suspect["hint"].as_str().unwrap())), "{text}");
        assert!(text.contains(">    7 | return gap[n - 1] >= 0\n") && !text.contains(edit), "{text}");
    }
}

#[test]
fn an_edit_may_be_borrowed_from_another_learner_and_is_then_not_kept() {
    let right = "def firstWillWin(coins):
    near = far = last = 0
    for coin in reversed(coins):
        near, far = max(coin - near, coin + last - far), near
        last = coin
    return near > 0
";
    let wrong = "def firstWillWin(v):
    a = b = previous = 0
    for x in reversed(v):
        a, b = x, x
        previous = x
    return a > 0
";
    let site = Site::builder().repairing().start();
    let admin = site.admin("admin-1");
    let [lender, borrower] = ["learner-1", "learner-2"].map(|name| site.api(name));
    let send = |api: &Api, source: &str| {
        let body = json!({"problem": "coins-in-a-line-ii", "kind": "code", "language": "python", "source": source});
        complete(api, api.post("/submissions", body).expect(201).location())
    };
    assert_eq!(send(&lender, right)["verdict"], "accepted");
    let sent = send(&borrower, wrong);
    assert_eq!(sent["suspect"]["lines"], json!([4]));
    let stored = "SELECT count(*) FROM judgings WHERE report ->> '$.suspect.borrowed' AND report NOT LIKE '%max(%'";
    assert_eq!(site.sql(stored), ["1"]);
    assert!(admin.get(&format!("/submissions/{}", sent["id"].as_str().unwrap())).has("#not-kept"));
}
