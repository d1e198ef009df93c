//! The home page, a learner's misconceptions and the leaderboard.

use serde_json::{Value, json};

use crate::answers::{answer, deal, greedy_margin, stones_margin};
use crate::code::judged;
use crate::support::{Api, Client, Site};

/// Deals take the misconceptions in turn, so this is several rounds of them all.
const MAX_DEALS: usize = 50;

/// Answers greedily until the mistake is named, and returns the row that showed it.
fn slip_greedily(api: &Api) -> Vec<i64> {
    let slip = |_| {
        let (question, row) = deal(api);
        (answer(api, &question, greedy_margin(&row)).json()["diagnosis"]["id"] == "greedy").then_some(row)
    };
    (0..MAX_DEALS).find_map(slip).expect("greedy answers are diagnosed")
}

fn answer_rightly(api: &Api, times: usize) {
    for _ in 0..times {
        let (question, row) = deal(api);
        answer(api, &question, stones_margin(&row)).expect(201);
    }
}

fn greedy(api: &Api) -> Value {
    let list = api.get("/misconceptions").expect(200).json();
    assert_eq!(list["items"][0]["id"], "greedy");
    list["items"][0].clone()
}

fn board(client: &Client) -> Vec<String> {
    let cells = client.get("/leaderboard").expect(200).select(".leaderboard tbody :is(td, bdi)");
    cells.chunks(4).map(|row| row.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn the_home_page_goes_from_a_first_step_to_a_streak_and_counts_the_activity() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let api = site.api("learner-1");
    let home = learner.get("/").expect(200);
    assert!(home.text_of(".next-steps p").contains("not tried"));
    assert!(!home.has(".activity") && !home.has(".mistakes"));

    answer(&api, &deal(&api).0, 1000).expect(201);
    answer_rightly(&api, 2);
    let home = learner.get("/");
    assert!(home.text_of(".next-steps p").starts_with("1 more right in a row"));
    assert_eq!(home.first(".next-steps a").attr("href"), Some("/problems/stone-game?kind=answer"));
    let summary = home.text_of("#activity-summary");
    assert!(summary.starts_with("3 submissions") && summary.contains(", 2 accepted"), "{summary}");
}

#[test]
fn a_misconception_stays_open_until_a_row_dealt_against_it_is_answered_rightly() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let api = site.api("learner-1");
    let row = slip_greedily(&api);
    assert_eq!((&greedy(&api)["row"], &greedy(&api)["overcome_by"]), (&json!(row), &Value::Null));
    let home = learner.get("/");
    assert!(home.text_of(".next-steps").contains("Greedy"));
    assert_eq!(
        (home.text_of(".mistakes .verdict").as_str(), home.select(".mistakes .coin").len()),
        ("Open", row.len())
    );
    assert_eq!(site.api("learner-2").get("/misconceptions").json()["items"], json!([]));

    // In turn it would be a whole round away.
    answer_rightly(&api, 3);
    let proof = api.get(&format!("/submissions/{}", greedy(&api)["overcome_by"].as_str().unwrap()));
    assert_eq!(proof.json()["verdict"], "accepted");
    assert_eq!(learner.get("/").text_of(".mistakes .verdict"), "Overcome");
}

#[test]
fn accepted_code_overcomes_a_misconception_and_a_hidden_problem_shows_none() {
    const SOURCE: &str = "#include <vector>\n#include <algorithm>
        bool stoneGame(std::vector<int>& p) {
            std::vector<int> d = p;
            for (int i = (int)p.size() - 2; i >= 0; i--)
                for (int j = i + 1; j < (int)p.size(); j++) d[j] = std::max(p[i] - d[j], p[j] - d[j - 1]);
            return d.back() > 0;
        }";
    let site = Site::start();
    let api = site.api("learner-1");
    slip_greedily(&api);
    let body = json!({"problem": "stone-game", "kind": "code", "language": "cpp", "source": SOURCE});
    let id = api.post("/submissions", body).expect(201).json()["id"].clone();
    assert_eq!(judged(&api, &format!("/submissions/{}", id.as_str().unwrap()))["verdict"], "accepted");
    assert_eq!(greedy(&api)["overcome_by"], id);

    site.admin("admin-1").post("/admin/problems/stone-game/published", &[("published", "false")]).expect(303);
    assert_eq!(api.get("/misconceptions").json()["items"], json!([]));
}

#[test]
fn the_leaderboard_ranks_learners_on_published_problems_and_ties_share_a_rank() {
    let site = Site::start();
    let instructor = site.instructor("instructor-1");
    answer_rightly(&site.api("instructor-1"), 3);
    let learners = ["learner-1", "learner-2", "learner-3"].map(|name| site.api(name));
    site.sql("UPDATE users SET on_leaderboard = 1");
    answer_rightly(&learners[0], 2);
    assert!(board(&instructor).is_empty());

    learners.iter().for_each(|api| answer_rightly(api, 3));
    learners[1..].iter().for_each(solve_margin_problem);
    assert_eq!(board(&instructor), ["1 learner-2 2 2", "1 learner-3 2 2", "3 learner-1 1 1"]);

    site.admin("admin-1").post("/admin/problems/stone-game/published", &[("published", "false")]).expect(303);
    assert_eq!(board(&instructor), ["1 learner-2 1 1", "1 learner-3 1 1"]);
}

/// Ranks everyone from their points alone, and keeps what learner-1 should see.
const PLAIN_RANKING: &str = "
    SELECT line FROM (
        SELECT u.name, row_number() OVER (ORDER BY sum(ways) DESC, u.name_key) AS position,
               format('%d %s %d %d', rank() OVER (ORDER BY sum(ways) DESC), u.name, count(*), sum(ways)) AS line
        FROM leaderboard_points l JOIN users u ON u.id = l.user_id JOIN problems p ON p.id = l.problem_id
        WHERE p.published AND u.role = 'learner' AND NOT u.disabled
          AND u.on_leaderboard
        GROUP BY u.id)
    WHERE position <= 50 OR name = 'learner-1' ORDER BY position";

#[test]
fn a_long_leaderboard_shows_its_top_and_ones_own_place_and_follows_every_change_at_once() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let admin = site.admin("admin-1");
    answer_rightly(&site.api("learner-1"), 3);
    site.sql(
        "WITH RECURSIVE numbers (id) AS (SELECT 101 UNION ALL SELECT id + 1 FROM numbers WHERE id < 170)
         INSERT INTO users (id, public_id, name, name_key, role, created_at)
         SELECT id, '00000000-0000-4000-8000-000000000' || id, 'crowd-' || id, 'crowd-' || id, 'learner', 0 FROM numbers;
         UPDATE users SET on_leaderboard = 1;
         INSERT INTO leaderboard_points (user_id, problem_id, ways)
         SELECT u.id, p.id, 1 + u.id * p.id % 3 FROM users u, problems p WHERE u.id > 100 AND p.id <= 2 + u.id % 2",
    );
    let mut before = board(&learner);
    assert_eq!(before.last().unwrap(), "71 learner-1 1 1");
    let mut assert_follows = |ranked: usize| {
        let now = board(&learner);
        assert_eq!(now, site.sql(PLAIN_RANKING));
        assert_ne!(now, before);
        assert!(learner.get("/leaderboard").text_of("caption").ends_with(&format!("of {ranked} learners")));
        before = now;
    };
    for (change, ranked) in [
        ("UPDATE users SET disabled = 1 WHERE id = 101", 70),
        ("UPDATE users SET role = 'instructor' WHERE id = 103", 69),
        ("UPDATE users SET on_leaderboard = 0 WHERE id = 105", 68),
        ("UPDATE users SET name = 'Abacus', name_key = 'abacus' WHERE id = 169", 68),
        ("UPDATE problems SET published = 0 WHERE slug = 'stone-game'", 67),
        ("UPDATE users SET disabled = 0, role = 'learner' WHERE id IN (101, 103)", 69),
        ("UPDATE problems SET published = 1 WHERE slug = 'stone-game'", 70),
        ("UPDATE users SET on_leaderboard = 1", 71),
    ] {
        site.sql(change);
        assert_follows(ranked);
    }
    admin.post("/admin/users/00000000-0000-4000-8000-000000000107/erase", &[("name", "crowd-107")]).expect(303);
    assert_follows(70);
    solve_margin_problem(&site.api("learner-1"));
    assert_follows(70);
}

fn solve_margin_problem(api: &Api) {
    for _ in 0..3 {
        let question = api.post("/problems/stone-game-margin/questions", json!({})).json();
        let margin = stones_margin(&serde_json::from_value::<Vec<i64>>(question["row"].clone()).unwrap());
        let body = json!({
            "problem": "stone-game-margin", "kind": "answer", "question": question["id"],
            "first_wins": margin > 0, "margin": margin,
        });
        api.post("/submissions", body).expect(201);
    }
}

#[test]
fn a_learner_is_listed_only_by_choice_and_an_admin_can_turn_the_leaderboard_off() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let admin = site.admin("admin-1");
    answer_rightly(&site.api("learner-1"), 3);
    assert!(board(&admin).is_empty());
    learner.post("/leaderboard/listed", &[("on", "true")]).expect(303);
    assert_eq!(board(&admin), ["1 learner-1 1 1"]);
    learner.post("/leaderboard/listed", &[("on", "false")]).expect(303);
    assert!(board(&admin).is_empty());

    for (on, status) in [("false", 404), ("true", 200)] {
        admin.post("/leaderboard/enabled", &[("on", on)]).follow().expect(200);
        learner.get("/leaderboard").expect(status);
        assert_eq!(learner.get("/").has("a[href='/leaderboard']"), status == 200);
    }
}
