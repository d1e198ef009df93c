//! A form takes effect once, and what cannot be taken is handed back. `routes/repeats.rs` sends every form twice.

use std::io::Write;
use std::net::TcpStream;
use std::thread;

use crate::support::{Class, Client, PASSWORD, Reply, Site, wait_until};

const SUITE: &str = "/problems/stone-game/tests";
const CASES: (&str, &str) = ("cases", "[1, 2] => true");

/// A form as one page showed it, which can be sent any number of times.
#[derive(Clone)]
struct OpenForm {
    browser: Client,
    action: String,
    hidden: Vec<(String, String)>,
}

impl OpenForm {
    fn at(browser: &Client, action: &str) -> Self {
        Self { browser: browser.clone(), action: action.into(), hidden: browser.form_fields() }
    }

    fn on(browser: &Client, page: &Reply, css: &str) -> Self {
        let inputs = page.select(&format!("{css} input[type=hidden][value]"));
        let hidden =
            inputs.iter().map(|input| (input.attr("name").unwrap().into(), input.attr("value").unwrap().into()));
        Self {
            browser: browser.clone(),
            action: page.first(css).attr("action").unwrap().into(),
            hidden: hidden.collect(),
        }
    }

    fn with<'a>(&'a self, typed: &[(&'a str, &'a str)]) -> Vec<(&'a str, &'a str)> {
        self.hidden.iter().map(|(name, value)| (name.as_str(), value.as_str())).chain(typed.iter().copied()).collect()
    }

    fn send(&self, typed: &[(&str, &str)]) -> Reply {
        self.browser.post_raw(&self.action, &self.with(typed))
    }

    fn send_at_once(&self, typed: &[(&str, &str)]) -> Vec<Reply> {
        thread::scope(|scope| {
            let clicks: Vec<_> = (0..4).map(|_| scope.spawn(|| self.send(typed))).collect();
            clicks.into_iter().map(|click| click.join().unwrap()).collect()
        })
    }
}

fn count(site: &Site, table: &str) -> usize {
    site.sql(&format!("SELECT 'row' FROM {table}")).len()
}

/// A browser names the page that a form was sent from.
fn on_a_page(site: &Site, browser: &Client) -> Client {
    browser.with_header("referer", &site.url("/problems/stone-game?kind=table"))
}

#[test]
fn clicks_that_arrive_together_use_one_attempt() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = site.learner("learner-1");
    class.admit(&learner);
    class.assign(&[("points.stone-game.tests", "5"), ("attempt_limit", "3")]);

    let replies = OpenForm::at(&learner, SUITE).send_at_once(&[CASES]);
    assert!(replies.iter().all(|reply| reply.location() == replies[0].location()));
    assert_eq!(learner.get("/problems/stone-game?kind=tests").text_of("#attempts-left"), "2");
}

#[test]
fn a_changed_form_or_a_fresh_one_is_no_repeat_and_a_refusal_is_not_remembered() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let form = OpenForm::at(&learner, SUITE);
    form.send(&[("cases", "nonsense")]).expect(422);
    for cases in ["[1] => true", "[2] => true", "[1] => true"] {
        form.send(&[("cases", cases)]).expect(303);
    }
    OpenForm::at(&learner, SUITE).send(&[("cases", "[1] => true")]).expect(303);
    assert_eq!(count(&site, "submissions"), 4);

    for file in ["[3] => true", "[3] => true", "[4] => true"] {
        learner.upload_raw(SUITE, &form.with(&[]), &[("file", "cases.txt", file.as_bytes())]).expect(303);
    }
    assert_eq!(count(&site, "submissions"), 6);
}

#[test]
fn registering_twice_succeeds_whether_or_not_the_first_reply_arrived() {
    let site = Site::start();
    site.admin("admin-1").post("/admin/users/registration", &[("open", "true")]).expect(303);
    let browser = site.visitor();
    let page = browser.get("/register");
    let cookie = page.cookies()[0].split(';').next().unwrap().to_owned();
    let form = OpenForm::on(&browser, &page, "main form");
    let typed = [("name", "learner-1"), ("password", PASSWORD)];

    // A second click drops the first one's connection.
    let body = serde_urlencoded::to_string(form.with(&typed)).unwrap();
    let mut connection = TcpStream::connect(site.url("").trim_start_matches("http://")).unwrap();
    let head = format!("POST /register HTTP/1.1\r\nhost: site\r\ncookie: {cookie}\r\ncontent-length: {}", body.len());
    connection.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
    drop(connection);
    wait_until("the first click registers", || count(&site, "users") == 2);

    for _ in 0..2 {
        assert_eq!(form.send(&typed).expect(303).follow().text_of(".notice"), "Welcome, learner-1.");
    }
    browser.get("/account").expect(200);
    // The form alone gives nobody else the session.
    site.visitor().post_raw("/register", &form.with(&typed)).expect(403);
    browser.post("/logout", &[]).expect(303);
    form.send(&typed).expect(403);
}

#[test]
fn a_secret_is_shown_again_only_briefly_and_to_the_same_sign_in_and_is_never_made_again() {
    let mut site = Site::start();
    site.set_clock("2027-03-01T10:00:00Z");
    let learner = site.learner("learner-1");
    let form = OpenForm::at(&learner, "/account/tokens");
    let label = [("label", "laptop")];
    let first = form.send(&label).expect(200);
    let token = first.field("token");
    assert_eq!(form.send(&label).text, first.text);

    let in_a_browser = OpenForm { browser: learner.with_header("accept", "text/html"), ..form.clone() }.send(&label);
    assert_eq!(in_a_browser.follow().text, first.text);

    let elsewhere = site.sign_in("learner-1");
    assert_eq!(elsewhere.get(in_a_browser.location()).text_of("h1"), "Already done");
    let repeated = elsewhere.post(&form.action, &[("once", &form.hidden[1].1), label[0]]);
    assert_eq!(repeated.text_of("h1"), "Already done");

    site.set_clock("2027-03-01T10:10:00Z");
    assert_eq!(in_a_browser.follow().text_of("h1"), "Already done");
    assert_eq!(form.send(&label).expect(200).text_of("h1"), "Already done");
    let suite = OpenForm::at(&learner, SUITE);
    let result = suite.send(&[CASES]).location().to_owned();
    site.restart();
    assert_eq!(form.send(&label).expect(200).text_of("h1"), "Already done");
    assert_eq!(suite.send(&[CASES]).location(), result);
    assert_eq!((count(&site, "api_tokens"), count(&site, "submissions")), (1, 1));

    site.stop();
    let stored = std::fs::read(site.data_dir().join("counterplay.db")).unwrap();
    assert!(!String::from_utf8_lossy(&stored).contains(&token));
}

#[test]
fn a_table_sent_after_its_session_ended_is_held_through_signing_in() {
    let site = Site::start();
    let learner = on_a_page(&site, &site.learner("learner-1"));
    let page = learner.get("/problems/stone-game?kind=table");
    let cells = vec![("cell", "7"); page.select("input[name=cell]").len()];
    let mut table = OpenForm::on(&learner, &page, "#solve form[method=post]");
    table.action = "/problems/stone-game/table".into();
    site.sql("DELETE FROM sessions");

    let ended = table.send(&cells).expect(401);
    assert_eq!(ended.text_of("textarea"), vec!["7"; cells.len()].join(" "));
    let mistyped = OpenForm::on(&learner, &ended, "#resume").send(&[("name", "learner-1"), ("password", "mistyped")]);
    let back = OpenForm::on(&learner, &mistyped, "#resume").send(&[("name", "learner-1"), ("password", PASSWORD)]);
    let result = OpenForm::on(&learner, &back, "#resend").send(&[]).expect(303).follow();
    assert_eq!(result.select(".cell-mark b").iter().filter(|cell| cell.text == "7").count(), cells.len());

    // The tab that the table was typed in has the old session's token.
    let stale = table.send(&cells).expect(403);
    assert_eq!(OpenForm::on(&learner, &stale, "#resend").send(&[]).location(), result.path);
    assert_eq!(count(&site, "submissions"), 1);
}

#[test]
fn a_form_is_never_shown_to_or_sent_by_the_browsers_next_user_or_for_another_site() {
    let site = Site::start();
    site.add_user("learner-2", "learner");
    let plain = site.learner("learner-1");
    let browser = on_a_page(&site, &plain);
    let form = OpenForm::at(&browser, SUITE);
    browser.post("/logout", &[]).expect(303);

    let signed_out = form.send(&[CASES]).expect(403);
    assert!(!signed_out.text_of("main").contains(CASES.1));
    let foreign = plain.with_header("referer", "http://elsewhere.example/").post_raw(SUITE, &form.with(&[CASES]));
    assert!(!foreign.expect(403).has("main form"));

    let other = OpenForm::on(&browser, &signed_out, "#resume").send(&[("name", "learner-2"), ("password", PASSWORD)]);
    assert!(other.expect(303).follow().text_of(".notice").contains("another account"));
    assert!(!form.send(&[CASES]).expect(403).text.contains("1, 2"));
    assert_eq!(count(&site, "submissions"), 0);
}

#[test]
fn a_suite_comes_back_with_its_comments_and_a_refusal_names_its_line() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let typed = "# ties\n[1, 1] => false  # the smallest\n\n[1, 2] => true\n";
    let result = learner.post(SUITE, &[("cases", typed)]).follow();
    let edit = result.select("a.button").into_iter().find(|link| link.text == "Edit these cases").unwrap();
    assert_eq!(learner.get(edit.attr("href").unwrap()).field("cases"), typed);

    for fault in ["[1, x] => true", "[0] => true", "[1] => perhaps"] {
        let refusal = learner.post(SUITE, &[("cases", &format!("{typed}{fault}"))]).expect(422).alert();
        assert!(refusal.starts_with("Case 3 (line 5): "), "{refusal}");
    }
}

#[test]
fn a_bad_value_in_an_address_or_a_form_is_named() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let refusal = |query: &str| learner.get(&format!("/problems/stone-game?{query}")).expect(422).alert();
    assert_eq!(
        refusal("x=1&kind=essay&from=2"),
        "In the address, “kind” is “essay”, but it must be one of answer, table, tests, recurrence, code, play."
    );
    assert_eq!(
        refusal("kind=code&from=2"),
        "In the address, “from” is “2”, but it must be an id from one of this site's links."
    );
    assert_eq!(refusal("kind=code&kind=play"), "The address gives “kind” more than once.");
    let unasked = learner.post("/problems/stone-game/table", &[]).expect(422);
    assert_eq!(unasked.alert(), "The form has no “question”, which is needed.");
    let api = site.api("learner-1").get("/submissions?limit=many").expect(422).json();
    assert_eq!(api["detail"], "In the address, “limit” is “many”, but it must be a whole number in its range.");
}

#[test]
fn publishing_from_the_text_form_publishes_what_it_holds() {
    let site = Site::start();
    let author = site.instructor("instructor-1");
    let editor = author.post("/admin/problems/stone-game/copy", &[]).follow();
    assert_eq!(editor.text_of("button[form=text][name=publish]"), "Save and publish");
    let typed = [("title", "Piles"), ("statement", "Mind the gap."), ("editorial", ""), ("publish", "true")];
    OpenForm::on(&author, &editor, "#text").send(&typed).expect(303);
    assert!(site.visitor().get("/problems/stone-game-copy").expect(200).text_of(".prose").starts_with("Mind the gap."));
}
