//! A competitor's code counts in the contest or is refused: it never becomes practice unasked.

mod edges;

use serde_json::{Value, json};

use crate::deadlines::{WRONG_PROGRAM, detail};
use crate::support::{Api, BEFORE_START, Client, Contest, Reply, Site, at_minute};

fn contest_with_copy() -> (Site, Contest, String) {
    let site = Site::start();
    site.set_clock(BEFORE_START);
    let contest = Contest::new(site.instructor("juror-1"), &[]);
    let copy = contest.add_problem("stone-game");
    (site, contest, copy)
}

/// Sends code by the form on `page`, with the contest that it names.
fn send_form(client: &Client, page: &Reply) -> Reply {
    let contest = page.select("input[name=contest]").pop().map(|field| field.attr("value").unwrap().to_owned());
    let mut fields = vec![("language", "python"), ("source", WRONG_PROGRAM)];
    fields.extend(contest.as_deref().map(|id| ("contest", id)));
    client.post(page.first("#code-form").attr("action").unwrap(), &fields)
}

fn send(api: &Api, problem: &str, contest: Option<&str>) -> Reply {
    let body =
        json!({"problem": problem, "kind": "code", "language": "python", "source": WRONG_PROGRAM, "contest": contest});
    api.post("/submissions", body)
}

#[test]
fn a_form_opened_before_the_end_and_sent_after_it_comes_back_refused() {
    let (site, contest, copy) = contest_with_copy();
    let competitor = contest.contestant(&site, "learner-1");
    let latecomer = site.learner("learner-2");
    let api = site.api("learner-1");
    let address = format!("/problems/{copy}?kind=code");
    at_minute(&site, 119);
    let form = competitor.get(&address);
    assert_eq!(send(&api, &copy, Some(&contest.id)).expect(201).json()["contest"], json!(contest.id));

    at_minute(&site, 120);
    let refused = send_form(&competitor, &form).expect(409);
    assert!(refused.alert().starts_with("“Spring round” ended on Mon 1 Mar 2027, 12:00:00 UTC"), "{refused:?}");
    assert_eq!(refused.field("source").trim(), WRONG_PROGRAM.trim());
    assert!(detail(send(&api, &copy, Some(&contest.id)), 409).contains("ended on"));
    assert!(detail(send(&site.api("learner-2"), &copy, Some(&contest.id)), 409).contains("not entered"));
    assert_eq!(site.sql("SELECT count(*) FROM submissions"), ["1"]);
    assert!(!send_form(&competitor, &refused).expect(303).follow().has("#contest"));

    latecomer.post(&contest.path("/virtual"), &[]).expect(303);
    let form = latecomer.get(&address);
    send(&site.api("learner-2"), "stone-game", None).expect(409);
    at_minute(&site, 240);
    assert!(send_form(&latecomer, &form).expect(409).alert().starts_with("Your virtual run of “Spring round” ended"));
}

#[test]
fn the_original_points_a_competitor_to_the_copy_from_the_start_and_only_one_of_them_is_listed() {
    let (site, contest, copy) = contest_with_copy();
    let competitor = contest.contestant(&site, "learner-1");
    let api = site.api("learner-1");
    let listed = |client: &Client| {
        let links = client.get("/problems").select(".problem-list li > a");
        let namesakes = links.iter().filter(|link| link.text == "Stone Game");
        namesakes.map(|link| link.attr("href").unwrap().replace("/problems/", "")).collect::<Vec<_>>()
    };
    let early = competitor.get("/problems/stone-game?kind=code");
    assert!(!early.text.contains(&copy) && !early.text.contains("Spring round"));
    assert_eq!(send(&api, "stone-game", None).expect(201).json()["contest"], Value::Null);
    assert_eq!([listed(&competitor), listed(&contest.juror)], [["stone-game"], ["stone-game"]]);

    at_minute(&site, 1);
    assert_eq!(listed(&competitor), [copy.as_str()]);
    assert!(!api.get("/problems").text.contains("\"stone-game\""));
    assert!(detail(send(&api, "stone-game", None), 409).contains(&copy));
    send(&api, "stone-game-margin", None).expect(409);
    send(&api, "take-three", None).expect(201);
    send(&site.api("learner-2"), "stone-game", None).expect(201);

    let refused = send_form(&competitor, &early).expect(409);
    assert_eq!(refused.field("source").trim(), WRONG_PROGRAM.trim());
    let onward = refused.first("#counterpart [formaction]");
    let fields = [("language", "python"), ("source", WRONG_PROGRAM), ("contest", onward.attr("value").unwrap())];
    assert!(competitor.post(onward.attr("formaction").unwrap(), &fields).expect(303).follow().has("#contest"));

    at_minute(&site, 120);
    assert_eq!(listed(&competitor), ["stone-game"]);
    send(&api, "stone-game", None).expect(201);
}
