//! Solving a problem by writing its recurrence: verdicts, and what a wrong one is told.

mod commands;
mod form;
mod policy;

use serde_json::{Value, json};

use crate::support::{Api, Reply, Site};

/// From the right, where the problem's own goes from the left.
pub const ROBBER: &str = "most(i) = 0 if i >= len(nums)\n = max(most(i+1), nums[i] + most(i+2))\nanswer = most(0)";
const EVERY_OTHER: &str = "run(i) = 0 if i >= len(nums)\n = nums[i] + run(i+2)\nanswer = max(run(0), run(1))";
const STONES: &str = "d(i, j) = piles[i] if i == j\n = max(piles[i] - d(i+1, j), piles[j] - d(i, j-1))
answer = d(0, len(piles) - 1) > 0";

pub fn send(api: &Api, slug: &str, source: &str) -> Reply {
    api.post("/submissions", json!({"problem": slug, "kind": "recurrence", "source": source}))
}

pub fn judged(api: &Api, slug: &str, source: &str) -> Value {
    let sent = send(api, slug, source).expect(201);
    api.get(&format!("{}?wait=300", sent.location())).expect(200).json()
}

fn page_of(submission: &Value) -> String {
    format!("/submissions/{}", submission["id"].as_str().unwrap())
}

fn numbers(text: &Value) -> Vec<i64> {
    text.as_str().unwrap().split_whitespace().map(|token| token.parse().unwrap()).collect()
}

/// The houses of a failing input, which starts with the number of calls and their length.
fn houses(submission: &Value) -> Vec<i64> {
    numbers(&submission["failing_input"]["input"])[2..].to_vec()
}

fn most_robbed(houses: &[i64]) -> i64 {
    houses.iter().fold((0, 0), |(before, last), house| (last, i64::max(last, before + house))).1
}

#[test]
fn any_formulation_with_the_right_answers_is_accepted_and_told_its_cost() {
    let site = Site::start();
    let api = site.api("learner-1");
    let two_tables = "took(i) = nums[i] + left(i-1)\nleft(i) = 0 if i <= 0\n = max(took(i-1), left(i-1))
answer = left(len(nums))";
    let by_last_house =
        "ends(i) = nums[i] + max(0, ends(j) for j in 0..<i-1)\nanswer = max(ends(i) for i in 0..<len(nums))";
    let by_kind_of_coin = "f(i, a) = 0 if a == 0\n = inf if i == len(coins) or a < 0
 = min(f(i+1, a), 1 + f(i, a - coins[i]))\nanswer = -1 if f(0, amount) == inf else f(0, amount)";
    for (slug, source) in
        [("house-robber", two_tables), ("house-robber", by_last_house), ("coin-change", by_kind_of_coin)]
    {
        let result = judged(&api, slug, source);
        assert_eq!((&result["verdict"], &result["score"]), (&json!("accepted"), &json!(100)), "{result}");
    }

    let result = judged(&api, "house-robber", ROBBER);
    assert_eq!(result["work"], json!({"kind": "recurrence", "source": ROBBER}));
    // A hundred houses, and two cells past the end.
    let cost = &result["recurrence"]["cost"];
    assert_eq!((&cost["states"], &cost["fits"]), (&json!(102), &json!(true)), "{result}");
    assert!(result["recurrence"]["tests"].as_array().unwrap().iter().all(|test| test["verdict"] == "accepted"));
    let page = site.sign_in("learner-1").get(&page_of(&result)).expect(200);
    assert!(page.text_of("#cost").contains("102 states") && page.text_of("#cost").contains("That fits"));
    assert!(page.has(".own-maths math"));
    let progress = api.get("/progress").json();
    let is_this = |row: &&Value| row["problem"] == "house-robber" && row["kind"] == "recurrence";
    assert_eq!(progress["items"].as_array().unwrap().iter().find(is_this).unwrap()["solved"], true);
    assert_ne!(site.sql("SELECT CAST(sum(stored_bytes) AS TEXT) FROM users"), ["0"]);
}

#[test]
fn a_wrong_one_gets_the_smallest_failing_input_its_own_table_and_the_name_of_its_mistake() {
    let site = Site::start();
    let api = site.api("learner-1");
    let result = judged(&api, "house-robber", EVERY_OTHER);
    assert_eq!(result["verdict"], "wrong_answer");
    let failing = &result["failing_input"];
    assert_eq!((houses(&result), &failing["minimal"]), (vec![1, 0, 0, 1], &json!(true)), "{result}");
    assert_eq!((numbers(&failing["expected"]), numbers(&failing["actual"])), (vec![2], vec![1]));
    assert!(result["diagnosis"]["name"].as_str().unwrap().contains("other house"), "{result}");
    let details = &result["recurrence"];
    assert!(details["table"].as_array().unwrap().contains(&json!({"cell": "run(1)", "value": "1"})), "{details}");
    assert_eq!(details["cost"]["fits"], true);

    let page = site.sign_in("learner-1").get(&page_of(&result)).expect(200);
    assert_eq!(page.text_of("#failing-input .input pre").trim(), "nums = [1, 0, 0, 1]");
    assert_eq!((page.text_of(".own-table caption"), page.text_of(".own-answer")), ("run(i)".into(), "1".into()));

    // A slip that is no named mistake gets no name.
    let slip = judged(&api, "house-robber", &ROBBER.replace("i+2", "i+3"));
    assert_eq!((&slip["verdict"], &slip["diagnosis"]), (&json!("wrong_answer"), &Value::Null));
    assert_eq!(numbers(&slip["failing_input"]["expected"]), [most_robbed(&houses(&slip))]);
}

#[test]
fn a_fault_is_told_at_its_cell_on_the_smallest_input_that_shows_it() {
    let site = Site::start();
    let api = site.api("learner-1");
    let learner = site.sign_in("learner-1");
    for (source, cause, cell, size) in [
        ("f(i) = nums[0] if i == 0\n = max(f(i-1), f(i))\nanswer = f(len(nums) - 1)", "circular", "f(1)", 2),
        ("f(i) = 0 if i > len(nums)\n = max(f(i+1), nums[i] + f(i+2))\nanswer = f(0)", "outside", "f(1)", 1),
        ("f(i) = 1 + f(i-1)\nanswer = f(len(nums))", "no_base_case", "f(−1)", 1),
    ] {
        let result = judged(&api, "house-robber", source);
        let fault = &result["recurrence"]["fault"];
        assert_eq!((&result["verdict"], &fault["cause"]), (&json!("runtime_error"), &json!(cause)), "{result}");
        assert_eq!((&fault["cell"], houses(&result).len()), (&json!(cell), size), "{result}");
        assert!(result["failing_input"]["actual"].is_null() && result["recurrence"]["cost"]["fits"].is_null());
        let page = learner.get(&page_of(&result)).expect(200);
        assert!(page.text_of("#recurrence-fault").contains(cell));
        assert_eq!(page.has(".own-table td"), cause != "no_base_case", "{cause}");
    }
}

#[test]
fn what_only_larger_inputs_show_is_found_anew_and_no_hidden_test_is_quoted() {
    let site = Site::start();
    let api = site.api("learner-1");
    let capped = judged(&api, "house-robber", &ROBBER.replace("most(0)", "min(most(0), 999)"));
    assert_eq!(capped["verdict"], "wrong_answer");
    assert_eq!(most_robbed(&houses(&capped)), 1_000, "{capped}");

    let rare = ROBBER.replace("most(0)", "nums[sum(nums)] if most(0) == 20000 else most(0)");
    let result = judged(&api, "house-robber", &rare);
    assert_eq!((&result["verdict"], &result["failing_input"]), (&json!("runtime_error"), &Value::Null), "{result}");
    assert!(result["recurrence"]["notes"][0].as_str().unwrap().contains("reads outside the input"));
    assert!(result["recurrence"]["fault"].is_null() && !result.to_string().contains("40000"), "{result}");
}

#[test]
fn one_past_the_limits_is_told_whether_it_was_right_on_small_inputs() {
    let site = Site::start();
    let api = site.api("learner-1");
    let waiting = |depth: &str| {
        format!(
            "wait(k) = 0 if k == 0\n = wait(k-1)\n{}",
            ROBBER.replace("most(0)", &format!("most(0) + wait({depth})"))
        )
    };
    for (depth, words) in
        [("300000 if len(nums) > 50 else 0", "is right on the small inputs"), ("300000", "no telling")]
    {
        let result = judged(&api, "house-robber", &waiting(depth));
        let details = &result["recurrence"];
        assert_eq!((&result["verdict"], &details["cost"]["fits"]), (&json!("time_limit"), &json!(false)), "{result}");
        let note = details["notes"][0].as_str().unwrap();
        assert!(note.contains("120,000 cells") && note.contains(words), "{note}");
    }
}

#[test]
fn text_that_is_no_recurrence_is_refused_and_not_stored() {
    let site = Site::start();
    let api = site.api("learner-1");
    for (slug, source, cause) in [
        ("house-robber", "f(i) = 1\nanswer = f(0", "Line 2"),
        ("house-robber", "answer = piles[0]", "piles"),
        ("house-robber", " \n", "empty"),
        ("house-robber", &format!("{ROBBER}\n#{}", "x".repeat(9_000)), "8 KiB"),
        ("take-three", "answer = 0", "takes no recurrence"),
        ("stone-game-linear", "answer = 0", "takes no recurrence"),
        ("beat-the-engine", "answer = 0", "takes no recurrence"),
    ] {
        let refusal = send(&api, slug, source).expect(422).text;
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(
        api.post("/submissions", json!({"problem": "house-robber", "kind": "recurrence"})).text.contains("`source`")
    );
    assert_eq!(api.get("/submissions").json()["items"], json!([]));
}

#[test]
fn a_row_game_takes_one_and_cuts_rows_that_no_recurrence_could_finish() {
    let site = Site::start();
    let api = site.api("learner-1");
    assert_eq!(judged(&api, "stone-game", STONES)["verdict"], "accepted");
    let coins = "n = len(values)\nf(i) = 0 if i >= n\n = values[i] if i == n - 1
 = max(values[i] - f(i+1), values[i] + values[i+1] - f(i+2))\nanswer = f(0)";
    let right = judged(&api, "coins-margin", coins);
    assert_eq!((&right["verdict"], &right["recurrence"]["cost"]["states"]), (&json!("accepted"), &json!(30_001)));
    assert!(right["recurrence"]["notes"][0].as_str().unwrap().contains("cut to 30,000 values"));

    let tie_wins = judged(&api, "coins-in-a-line-ii", &coins.replace("= f(0)", "= f(0) >= 0"));
    assert_eq!(tie_wins["counterexample"], json!({"row": [1, 1, 2], "expected": "false", "actual": "true"}));
    assert!(tie_wins["diagnosis"]["name"].as_str().unwrap().to_lowercase().contains("tie"), "{tie_wins}");
    assert!(site.sign_in("learner-1").get(&page_of(&tie_wins)).expect(200).has(".own-table td"));
    assert!(judged(&api, "coins-in-a-line-ii", "answer = true")["diagnosis"].is_null());
}

#[test]
fn a_server_with_no_sandbox_judges_it_too() {
    let site = Site::builder().args(&["--sandbox", "none"]).start();
    let api = site.api("learner-1");
    assert_eq!(judged(&api, "house-robber", ROBBER)["verdict"], "accepted");
    assert_eq!(houses(&judged(&api, "house-robber", EVERY_OTHER)), [1, 0, 0, 1]);
}
