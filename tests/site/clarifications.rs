//! Questions, answers and announcements, and the stream that keeps a contest's pages current.

use reqwest::Method;
use serde_json::Value;

use crate::code::ALWAYS_TRUE;
use crate::scoreboard::{judge, send};
use crate::support::{Client, Contest, Reply, at_minute, stone_game_contest, stream_lines};

fn ask(contest: &Contest, team: &Client, text: &str) -> Reply {
    team.post(&contest.path("/clarifications"), &[("text", text)])
}

fn announce(contest: &Contest, problem: &str, text: &str) {
    contest.juror.post(&contest.path("/announcements"), &[("problem", problem), ("text", text)]).expect(303);
}

/// Where the answer to the question that has waited longest is posted, and the serial that its form holds.
fn answer_form(contest: &Contest) -> (String, String) {
    let page = contest.juror.get(&contest.path("/clarifications"));
    let attribute = |css, name| page.first(css).attr(name).unwrap().to_owned();
    (attribute("#clarifications form", "action"), attribute("#clarifications [name=seen]", "value"))
}

fn shown(contest: &Contest, reader: &Client) -> Vec<String> {
    let page = reader.get(&contest.path("/clarifications")).expect(200);
    page.select(".question, .jury-words").into_iter().map(|element| element.text).collect()
}

struct Events(Box<dyn Iterator<Item = String>>);

impl Events {
    /// Also returns the opening `ready` event.
    fn open(contest: &Contest, reader: &Client) -> (Self, Value) {
        let response = reader.request(Method::GET, &contest.path("/events")).send().unwrap();
        assert_eq!(response.headers()["x-accel-buffering"], "no");
        let mut events = Self(stream_lines(response));
        let (name, ready) = events.next_change();
        assert_eq!(name, "ready");
        (events, serde_json::from_str(&ready).unwrap())
    }

    fn next_event(&mut self) -> Option<(String, String)> {
        let name = self.0.find_map(|line| Some(line.strip_prefix("event: ")?.to_owned()))?;
        Some((name, self.0.next()?.strip_prefix("data: ")?.to_owned()))
    }

    /// Clocks also come as keep-alives, so only a few are passed over.
    fn next_change(&mut self) -> (String, String) {
        std::iter::from_fn(|| self.next_event()).take(6).find(|(name, _)| name != "clock").expect("a change")
    }

    fn next_notice(&mut self) -> Value {
        let (name, data) = self.next_change();
        assert_eq!(name, "news");
        serde_json::from_str::<Value>(&data).unwrap()["notice"].clone()
    }
}

#[test]
fn an_answer_reaches_only_the_asker_until_the_jury_shows_it_to_all() {
    let (site, contest, _) = stone_game_contest(&[]);
    let asker = contest.contestant(&site, "learner-1");
    let rival = contest.contestant(&site, "learner-2");
    at_minute(&site, 5);
    for _ in 0..2 {
        ask(&contest, &asker, "Is <b>0</b> a win?").expect(303);
    }
    let (form, seen) = answer_form(&contest);
    rival.post(&form, &[("text", "Yes")]).expect(403);
    contest.juror.post(&form, &[("text", "No."), ("seen", &seen)]).expect(303);
    assert_eq!(shown(&contest, &asker), ["Is <b>0</b> a win?", "No."]);
    assert!(shown(&contest, &rival).is_empty() && shown(&contest, &site.visitor()).is_empty());

    let correction = [("text", "A tie."), ("public", "true"), ("seen", &seen)];
    let overtaken = contest.juror.post(&form, &correction).expect(409);
    assert_eq!(overtaken.text_of("details[open] textarea"), "A tie.");
    contest.juror.post(&form, &[correction[0], correction[1], ("seen", &overtaken.field("seen"))]).expect(303);
    assert_eq!(shown(&contest, &rival), ["Is <b>0</b> a win?", "A tie."]);
    assert!(!rival.get(&contest.path("/clarifications")).text.contains("learner-1"));

    let other = Contest::new(contest.juror.clone(), &[]);
    contest.juror.post(&form.replace(&contest.id, &other.id), &[("text", "Yes")]).expect(404);
}

#[test]
fn words_about_a_problem_are_as_secret_as_its_statement() {
    let (site, contest, slug) = stone_game_contest(&[]);
    let team = contest.contestant(&site, "learner-1");
    let visitor = site.visitor();
    announce(&contest, "", "Welcome.");
    announce(&contest, &slug, "Piles may tie.");
    assert_eq!(shown(&contest, &team), ["Welcome."]);
    assert!(!team.get(&contest.path("/clarifications")).text.contains("Stone Game"));
    let guess = |slug| team.post(&contest.path("/clarifications"), &[("problem", slug), ("text", "?")]).alert();
    assert_eq!(guess(slug.as_str()), guess("no-such-problem"));

    let (mut events, ready) = Events::open(&contest, &team);
    assert_eq!(ready["news"]["notice"], "Announcement: Welcome.");
    at_minute(&site, 0);
    let news = std::iter::from_fn(|| events.next_event()).take(6).find(|(name, _)| name == "news").unwrap();
    assert!(news.1.contains("Piles may tie."), "{news:?}");
    assert_eq!(shown(&contest, &visitor), ["Welcome."]);
    at_minute(&site, 120);
    assert_eq!(shown(&contest, &visitor), ["Piles may tie.", "Welcome."]);
}

#[test]
fn questions_are_bounded_and_paced_and_a_refused_one_comes_back() {
    let (site, contest, _) = stone_game_contest(&[]);
    let team = contest.contestant(&site, "learner-1");
    assert_eq!(ask(&contest, &team, " \n").expect(422).alert(), "The question is empty.");
    let long = "é".repeat(2001);
    let refused = ask(&contest, &team, &long).expect(422);
    assert!(refused.alert().contains("at most 2000 characters"));
    assert_eq!(refused.field("text").trim(), long);

    for (minute, status, limit) in [(1, 429, "5 questions a minute"), (2, 422, "10 unanswered questions")] {
        at_minute(&site, minute);
        for number in 0..5 {
            ask(&contest, &team, &format!("Question {minute}.{number}")).expect(303);
        }
        assert!(ask(&contest, &team, "One more").expect(status).alert().contains(limit));
    }
}

#[test]
fn a_stream_tells_its_reader_only_what_they_may_see_and_ends_with_the_server() {
    let (mut site, contest, _) = stone_game_contest(&[]);
    let asker = contest.contestant(&site, "learner-1");
    let rival = contest.contestant(&site, "learner-2");
    let [(mut jury, _), (mut asking, _), (mut rivals, before)] =
        [&contest.juror, &asker, &rival].map(|reader| Events::open(&contest, reader));
    ask(&contest, &asker, "May we print?").expect(303);
    assert_eq!(jury.next_notice(), "1 question is waiting for an answer.");
    assert_eq!(asking.next_notice(), Value::Null);
    contest.juror.post(&answer_form(&contest).0, &[("text", "Yes.\n\nevent: board")]).expect(303);
    assert_eq!(asking.next_notice(), "You asked “May we print?” The jury: Yes.\n\nevent: board");
    assert_eq!(Events::open(&contest, &rival).1, before);

    announce(&contest, "", "Lunch is here.");
    assert_eq!(rivals.next_notice(), "Announcement: Lunch is here.");
    assert_ne!(Events::open(&contest, &rival).1["news"]["version"], before["news"]["version"]);
    assert!(site.stop().success());
    assert_eq!(rivals.next_event().filter(|(name, _)| name != "clock"), None);
}

#[test]
fn a_second_announcement_with_the_same_words_is_news() {
    let (site, contest, _) = stone_game_contest(&[]);
    announce(&contest, "", "Please be quiet.");
    let (mut events, ready) = Events::open(&contest, &site.visitor());
    announce(&contest, "", "Please be quiet.");
    let news: Value = serde_json::from_str(&events.next_change().1).unwrap();
    assert_ne!(news["notice_id"], ready["news"]["notice_id"]);
    assert_eq!(shown(&contest, &site.visitor()), ["Please be quiet."; 2]);
}

#[test]
fn a_stream_ends_with_its_session_or_its_readers_role() {
    let (site, contest, _) = stone_game_contest(&[]);
    let asker = contest.contestant(&site, "learner-1");
    let admin = site.admin("admin-1");
    ask(&contest, &asker, "May we print?").expect(303);
    let streams = [&asker, &admin].map(|reader| Events::open(&contest, reader).0);
    asker.post("/logout", &[]).expect(303);
    site.sql("UPDATE users SET role = 'instructor' WHERE name = 'admin-1'");
    contest.juror.post(&answer_form(&contest).0, &[("text", "Only you may.")]).expect(303);
    for mut events in streams {
        assert_eq!(events.next_event(), None);
    }
}

#[test]
fn a_results_stream_ends_with_its_session() {
    let (site, contest, slug) = stone_game_contest(&[]);
    let learner = contest.contestant(&site, "learner-1");
    at_minute(&site, 5);
    // The program never ends, so its verdict is still to come when the reader signs out.
    let source = format!("import time\ntime.sleep(600)\n{ALWAYS_TRUE}");
    let sent = learner.post(&format!("/problems/{slug}/code"), &[("language", "python"), ("source", &source)]);
    let response = learner.request(Method::GET, &format!("{}/events", sent.location())).send().unwrap();
    let mut events = Events(stream_lines(response));
    assert_eq!(events.next_event().unwrap().0, "stage");
    site.sql("DELETE FROM sessions");
    assert!(std::iter::from_fn(|| events.next_event()).all(|(name, _)| name == "stage"));
}

#[test]
fn a_verdict_behind_the_freeze_changes_only_the_jurys_stream() {
    let (site, contest, _) = stone_game_contest(&[("freeze_minutes", "60")]);
    contest.contestant(&site, "learner-1");
    at_minute(&site, 70);
    let (mut public, _) = Events::open(&contest, &site.visitor());
    let (mut jury, _) = Events::open(&contest, &contest.juror);
    send(&site, "learner-1", 70);
    let (name, pending) = public.next_change();
    assert_eq!(name, "board");
    judge(&site, "accepted", &[]);
    // The jury's version covers both boards: its own, and then the public one.
    let has_verdict = |version: &str| version.ends_with(&pending) && !version.starts_with(&pending);
    while !has_verdict(&jury.next_change().1) {}

    // The announcement is a marker: an event about the verdict would come before it.
    announce(&contest, "", "Ten minutes left.");
    assert_eq!(public.next_notice(), "Announcement: Ten minutes left.");
    assert_eq!(Events::open(&contest, &site.visitor()).1["board"], pending);
}

#[test]
fn the_bar_counts_down_each_stage_without_scripts() {
    let (site, contest, _) = stone_game_contest(&[("freeze_minutes", "60"), ("hack_minutes", "30")]);
    for (instant, label, countdown, frozen) in [
        ("2027-02-27T08:59:58.500Z", "Starts in", "2 d 1:00:02", false),
        ("2027-03-01T10:00:00Z", "Running, ends in", "2:00:00", false),
        ("2027-03-01T11:59:59.999Z", "Running, ends in", "0:00:01", true),
        ("2027-03-01T12:00:00Z", "Hacking phase, ends in", "0:30:00", true),
        ("2027-03-01T12:30:00Z", "Over", "", true),
    ] {
        site.set_clock(instant);
        let page = site.visitor().get(&contest.path("/clarifications"));
        assert_eq!([page.text_of("#contest-stage"), page.text_of("#contest-countdown")], [label, countdown]);
        assert_eq!(page.has("#contest-frozen:not([hidden])"), frozen, "at {instant}");
    }
}
