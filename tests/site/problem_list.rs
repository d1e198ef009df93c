//! Searching and filtering the problems, on the page and through the API.

use serde_json::{Value, json};

use crate::support::{Site, counterplay, run};

/// The slugs that the page lists, which the API must list too.
fn found(site: &Site, query: &str) -> Vec<String> {
    let links = site.visitor().get(&format!("/problems?{query}")).expect(200).select(".problem-list li > a");
    let slugs: Vec<_> = links.iter().map(|link| link.attr("href").unwrap().replace("/problems/", "")).collect();
    let listed = site.anonymous_api().get(&format!("/api/v1/problems?{query}")).expect(200).json();
    let from_api: Vec<_> =
        listed["items"].as_array().unwrap().iter().map(|item| item["slug"].as_str().unwrap()).collect();
    assert_eq!(slugs, from_api, "{query}");
    slugs
}

#[test]
fn words_a_tag_and_a_difficulty_all_narrow_the_list() {
    let site = Site::start();
    assert_eq!(found(&site, "search=&tag=&difficulty="), site.sql("SELECT slug FROM problems ORDER BY id"));
    assert_eq!(found(&site, "search=+LINEAR%C2%A0stone"), ["stone-game-linear"]);
    assert_eq!(found(&site, "tag=stack"), ["stone-game-linear"]);
    assert_eq!(found(&site, "search=stone-game&tag=Negative+values&difficulty=medium"), ["stone-game-margin"]);
    for query in ["search=%25%25", "tag=stac", "tag=stack&difficulty=easy"] {
        assert!(found(&site, query).is_empty(), "{query}");
    }
    assert!(found(&site, "search=intuition").is_empty(), "editorials are not searched");
}

#[test]
fn the_form_keeps_what_was_asked_even_when_it_is_refused() {
    let site = Site::start();
    let page = site.visitor().get("/problems?search=%22%3E%3Cb%3E&tag=stack&difficulty=hard").expect(200);
    assert_eq!(page.field("search"), "\"><b>");
    assert!(page.has("option[value=stack][selected]") && page.has("option[value=hard][selected]"));
    assert!(page.has(".empty a[href='/problems']"));

    let refusal = site.visitor().get("/problems?search=coins&difficulty=tough").expect(422);
    assert!(refusal.alert().contains("easy, medium or hard"));
    assert_eq!(refusal.field("search"), "coins");
    let too_long = format!("/api/v1/problems?search={}", "a".repeat(201));
    assert!(site.anonymous_api().get(&too_long).expect(422).text.contains("200 characters"));
}

#[test]
fn a_hidden_problem_shows_in_neither_the_search_nor_the_tags() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    admin.post("/admin/problems/stone-game-linear/published", &[("published", "false")]).expect(303);
    assert!(found(&site, "tag=stack").is_empty());
    assert!(!site.visitor().get("/problems").has("option[value=stack]"));
    assert!(admin.get("/problems?tag=stack").text_of(".problem-list li").contains("Hidden"));
}

#[test]
fn a_problem_is_marked_tried_and_then_solved() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let api = site.api("learner-1");
    let answer = |error: i64| {
        let question = api.post("/api/v1/problems/coins-margin/questions", json!({})).json();
        let printed =
            run(counterplay().args(["solve", "coins-margin", "--json"]), question["row"].to_string()).success();
        let solved: Value = serde_json::from_str(&printed).unwrap();
        let margin = solved["margin"].as_i64().unwrap() + error;
        let body = json!({"problem": "coins-margin", "kind": "answer", "question": question["id"],
            "first_wins": margin > 0, "margin": margin});
        api.post("/api/v1/submissions", body).expect(201);
    };
    assert!(!learner.get("/problems").has(".problem-list .verdict"));
    answer(1);
    assert_eq!(learner.get("/problems").text_of(".problem-list li:nth-child(3) .verdict"), "Tried");
    (0..3).for_each(|_| answer(0));
    let page = learner.get("/problems");
    assert_eq!(page.text_of(".problem-list li:nth-child(3) .verdict"), "Solved");
    assert_eq!(site.sql("SELECT 'You have solved 1 of ' || count(*) || '.' FROM problems"), [page.text_of("#count")]);
}

#[test]
fn signing_in_from_a_problem_leads_back_to_the_same_way_of_solving() {
    let site = Site::start();
    let page = site.visitor().get("/problems/stone-game?kind=play");
    for link in ["#solve a[href^='/login']", "#solve a[href^='/register']", "#hints a"] {
        let address = page.first(link).attr("href").unwrap().to_owned();
        assert!(address.ends_with("?next=%2Fproblems%2Fstone-game%3Fkind%3Dplay"), "{address}");
    }
}
