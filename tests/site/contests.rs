//! Making a contest, entering it, and what its jury does.

use serde_json::json;

use crate::code::{RIGHT, judged};
use crate::support::{BEFORE_START, Class, Client, Contest, Reply, Site, at_minute, texts};

fn site_with_contest(fields: &[(&str, &str)]) -> (Site, Contest) {
    let site = Site::start();
    site.set_clock(BEFORE_START);
    let contest = Contest::new(site.instructor("instructor-1"), fields);
    (site, contest)
}

fn send(contest: &Contest, client: &Client, page: &str, fields: &[(&str, &str)]) -> Reply {
    client.post(&contest.path(page), fields)
}

#[test]
fn wrong_terms_come_back_filled_in_and_right_ones_are_read_on_the_named_clock() {
    let (site, contest) = site_with_contest(&[("time_zone", "berlin"), ("starts_at", "2027-03-01 11:00")]);
    let others = Class::new(site.instructor("instructor-2"), "UTC");
    for (field, value, complaint) in [
        ("minutes", "0", "from 1 to 43200"),
        ("freeze_minutes", "121", "longer than the contest's 120"),
        ("team_size", "11", "from 1 to 10"),
        ("starts_at", "2026-03-01T10:00", "over already"),
        ("time_zone", "Mars", "not a time zone"),
        ("entry", "class", "classes that you teach"),
    ] {
        let mut form = vec![("title", "<b>Cup</b>"), ("starts_at", "2027-03-01T10:00"), ("class", &others.id)];
        form.retain(|(name, _)| *name != field);
        form.push((field, value));
        for path in ["/contests/new".into(), contest.path("/settings")] {
            let refused = contest.juror.post(&path, &form).expect(422);
            assert!(refused.alert().contains(complaint), "{}", refused.alert());
            assert_eq!(refused.field("title"), "<b>Cup</b>");
        }
    }
    assert_eq!(contest.juror.get(&contest.path("/settings")).field("starts_at"), "2027-03-01T11:00");
    assert_eq!(site.anonymous_api().get("/contests").json()["items"][0]["starts_at"], "2027-03-01T10:00:00Z");
}

#[test]
fn problems_are_copied_unless_they_are_free_and_keep_their_order_from_the_start() {
    let (site, contest) = site_with_contest(&[]);
    let juror = &contest.juror;
    juror.post("/admin/problems/take-three/copy", &[]).expect(303);
    let copied = contest.add_problem("stone-game");
    assert!(copied.starts_with("stone-game-"));
    let elsewhere = Contest::new(juror.clone(), &[]).add_problem("stone-game");
    for same in ["stone-game", &copied, &elsewhere] {
        assert!(send(&contest, juror, "/problems", &[("problem", same)]).expect(409).alert().contains("already"));
    }
    assert_eq!(contest.add_problem("take-three-copy"), "take-three-copy");
    send(&contest, juror, "/problems", &[("problem", "take-three-copy")]).expect(409);
    assert_ne!(Contest::new(juror.clone(), &[]).add_problem("take-three-copy"), "take-three-copy");
    let dropped = contest.add_problem("two-ends");
    send(&contest, juror, "/problems/remove", &[("problem", &dropped)]).expect(303);
    send(&contest, juror, "/problems/up", &[("problem", "take-three-copy")]).expect(303);

    let learner = contest.contestant(&site, "learner-1");
    assert!(!learner.get(&contest.path("")).has("#problems td"));
    at_minute(&site, 0);
    let links = learner.get(&contest.path("")).select("#problems a");
    let addresses: Vec<_> = links.iter().map(|link| link.attr("href").unwrap()).collect();
    assert_eq!(addresses, ["/problems/take-three-copy", &format!("/problems/{copied}")]);
    assert!(!site.visitor().get(&contest.path("")).has("#problems a"));
    send(&contest, juror, "/problems/remove", &[("problem", &copied)]).expect(409);
}

#[test]
fn a_team_fills_by_its_code_and_can_be_left_until_the_start() {
    let (site, contest) = site_with_contest(&[("team_size", "2")]);
    let [first, second, third] = ["learner-1", "learner-2", "learner-3"].map(|name| site.learner(name));
    let code = send(&contest, &first, "/enter", &[("team_name", "Greedy")]).follow().text_of("#team-code");
    for taken in ["GREEDY", "learner-3"] {
        assert_eq!(send(&contest, &second, "/enter", &[("team_name", taken)]).expect(409).field("team_name"), taken);
    }
    send(&contest, &second, "/enter", &[("code", "00000-00000")]).expect(422);
    send(&contest, &second, "/enter", &[("code", &format!(" {} ", code.to_lowercase()))]).expect(303);
    assert!(send(&contest, &third, "/enter", &[("code", &code)]).expect(409).alert().contains("full"));
    assert!(!third.get(&contest.path("")).text.contains(&code));
    let alone = [("title", "Cup"), ("starts_at", "2027-03-01T10:00"), ("team_size", "1")];
    send(&contest, &contest.juror, "/settings", &alone).expect(409);

    send(&contest, &first, "/leave", &[]).expect(303);
    let entry = site.api("learner-3").post(&contest.path("/entries"), json!({"code": code})).expect(200).json();
    assert_eq!(entry["team"]["members"], json!(["learner-2", "learner-3"]));
    send(&contest, &first, "/enter", &[]).expect(303);
    send(&contest, &first, "/leave", &[]).expect(303);
    assert_eq!(texts(&contest.juror.get(&contest.path("/teams")), "tbody th"), ["Greedy"]);
    at_minute(&site, 0);
    send(&contest, &second, "/leave", &[]).expect(409);
}

#[test]
fn a_closed_contest_exists_only_for_its_class_its_guests_and_its_jury() {
    let (site, by_name) = site_with_contest(&[("entry", "invitation"), ("title", "By name")]);
    let class = Class::new(by_name.juror.clone(), "UTC");
    let by_class = Contest::new(by_name.juror.clone(), &[("entry", "class"), ("class", &class.id), ("title", "Class")]);
    let member = class.learner(&site, "learner-1");
    let guest = site.learner("learner-2");
    let refused = send(&by_name, &by_name.juror, "/invitations", &[("names", "learner-2\nnobody")]).expect(422);
    assert!(refused.alert().contains("“nobody”") && refused.field("names").contains("learner-2"));
    send(&by_name, &guest, "/enter", &[]).expect(404);
    send(&by_name, &by_name.juror, "/invitations", &[("names", "\u{feff}Learner-2,\r\n")]).expect(303);

    for (client, own, title, other) in
        [(&member, &by_class, "Class", &by_name), (&guest, &by_name, "By name", &by_class)]
    {
        assert_eq!(texts(&client.get("/contests"), "tbody a"), [title]);
        send(own, client, "/enter", &[]).expect(303);
        send(other, client, "/enter", &[]).expect(404);
    }
    assert_eq!(site.anonymous_api().get("/contests").json()["items"], json!([]));

    let colleague = site.instructor("instructor-2");
    colleague.get(&by_name.path("/settings")).expect(404);
    send(&by_name, &by_name.juror, "/jurors", &[("name", "learner-1")]).expect(422);
    send(&by_name, &by_name.juror, "/jurors", &[("name", "instructor-2")]).expect(303);
    send(&by_name, &colleague, "/enter", &[]).expect(409);
    send(&by_name, &colleague, "/delete", &[]).expect(303);
    guest.get(&by_name.path("")).expect(404);
}

#[test]
fn an_extension_counts_once_and_moves_only_a_freeze_that_is_still_to_come() {
    let (site, contest) = site_with_contest(&[("freeze_minutes", "30")]);
    let times = || {
        let listed = site.anonymous_api().get("/contests").json();
        ["freezes_at", "ends_at"].map(|field| listed["items"][0][field].as_str().unwrap()[11..16].to_owned())
    };
    at_minute(&site, 10);
    let seen = contest.juror.get(&contest.path("/settings")).field("seen_end");
    for status in [303, 409] {
        send(&contest, &contest.juror, "/extend", &[("minutes", "10"), ("seen_end", &seen)]).expect(status);
    }
    assert_eq!(times(), ["11:40", "12:10"]);
    at_minute(&site, 100);
    send(&contest, &contest.juror, "/extend", &[("minutes", "5")]).expect(303);
    assert_eq!(times(), ["11:40", "12:15"]);
    at_minute(&site, 135);
    send(&contest, &contest.juror, "/extend", &[("minutes", "5")]).expect(409);

    let latecomer = site.learner("learner-1");
    send(&contest, &latecomer, "/enter", &[]).expect(409);
    assert!(send(&contest, &latecomer, "/virtual", &[]).expect(409).alert().contains("revealed"));
    send(&contest, &contest.juror, "/finalize", &[]).expect(303);
    assert!(send(&contest, &latecomer, "/virtual", &[]).expect(409).alert().contains("revealed"));
}

#[test]
fn work_shows_to_its_team_and_the_jury_and_outlasts_a_disqualification() {
    let (site, contest) = site_with_contest(&[]);
    let slug = contest.add_problem("stone-game");
    let juror = &contest.juror;
    let solver = contest.contestant(&site, "learner-1");
    let rival = contest.contestant(&site, "learner-2");
    at_minute(&site, 5);
    let api = site.api("learner-1");
    let sent = api.post("/submissions", json!({"problem": slug, "kind": "code", "language": "c", "source": RIGHT}));
    judged(&api, sent.expect(201).location().trim_start_matches("/api/v1"));
    assert_eq!(solver.get(&contest.path("")).text_of("#problems td:last-child"), "Solved");
    assert_eq!(rival.get(&contest.path("")).text_of("#problems td:last-child"), "Not tried");
    let listed = |client: &Client| client.get(&contest.path("/submissions")).expect(200).select("tbody tr").len();
    assert_eq!([&solver, &rival, juror].map(listed), [1, 0, 1]);

    let teams = juror.get(&contest.path("/teams")).select("input[name=team]");
    let decide = |index: usize, action: &str| {
        send(&contest, juror, "/teams", &[("team", teams[index].attr("value").unwrap()), ("action", action)])
    };
    decide(0, "remove").expect(409);
    send(&contest, juror, "/delete", &[]).expect(409);
    decide(0, "disqualify").expect(303);
    assert!(solver.get(&contest.path("")).text_of("#entry").contains("disqualified"));
    decide(0, "reinstate").expect(303);
    decide(1, "remove").expect(303);
    send(&contest, juror, "/finalize", &[]).expect(409);
    at_minute(&site, 120);
    send(&contest, juror, "/finalize", &[]).expect(303);
    decide(0, "disqualify").expect(409);
    assert!(!juror.get(&contest.path("/teams")).has("tbody button"));

    send(&contest, &solver, "/virtual", &[]).expect(409);
    let run = send(&contest, &rival, "/virtual", &[]).follow();
    assert_eq!(run.first("#entry time").attr("datetime"), Some("2027-03-01T14:00:00Z"));
}
