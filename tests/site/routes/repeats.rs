//! Sends every form twice.

use std::collections::BTreeSet;

use reqwest::Method;

use super::source::registered_routes;
use super::table::{Actor, Outcome, rows};
use super::world::World;
use crate::crashes::wait_until;
use crate::support::{Reply, Site};

/// How many rows each table has, once the queue is still.
fn row_counts(site: &Site) -> Vec<String> {
    wait_until("the queue empties", || site.sql("SELECT 'job' FROM jobs").is_empty());
    let counts = site
        .sql("SELECT 'SELECT ''' || name || ' '' || count(*) FROM ' || name FROM sqlite_schema WHERE type = 'table'");
    site.sql(&counts.join(";"))
}

fn as_seen(reply: &Reply) -> (u16, Option<&str>, Vec<&str>, &str) {
    (reply.status, reply.header("location"), reply.cookies(), &reply.text)
}

#[test]
fn every_form_sent_twice_takes_effect_once_and_gives_the_same_reply() {
    let mut world = World::new();
    let mut untried: BTreeSet<_> =
        registered_routes().into_iter().filter(|route| route.method == "POST" && !route.is_api()).collect();
    let mut faults = Vec::new();
    for row in rows() {
        let is_taken = |outcome: &Outcome| matches!(outcome, Outcome::Status(200 | 303)) || row.route.path == "/logout";
        let taker = Actor::ALL.into_iter().zip(&row.outcomes).filter(|(_, outcome)| is_taken(outcome)).last();
        let Some((actor, _)) = taker.filter(|_| untried.remove(&row.route)) else { continue };

        let (path, mut fields) = world.fill_in(&row);
        let browser = world.browser(actor).clone();
        fields.extend(browser.form_fields());
        let send = || browser.send(browser.request(Method::POST, &path).form(&fields));
        let first = send();
        assert!(first.status < 400, "{}: {first:?}", row.place);
        let before = row_counts(&world.site);
        let second = send();
        let changed: Vec<_> = row_counts(&world.site).into_iter().filter(|count| !before.contains(count)).collect();
        if !changed.is_empty() || as_seen(&first) != as_seen(&second) && first.cookies().iter().any(is_sent_mark) {
            faults.push(format!("{}: changed {changed:?}, and gave {first:?} and then {second:?}", row.route));
        }
        if !first.cookies().iter().any(is_sent_mark) && !CHANGE_NOTHING.contains(&row.route.path.as_str()) {
            faults.push(format!("{} is not remembered", row.route));
        }
        world.sign_in_again_after(&first, actor);
    }
    let untried = untried.into_iter().filter(|route| !SENT_TWICE_IN_FORMS_RS.contains(&route.path.as_str()));
    faults.extend(untried.map(|route| format!("{route} needs a row in which someone's form is taken")));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn is_sent_mark(cookie: &&str) -> bool {
    cookie.starts_with("counterplay_sent=")
}

/// These are worked out afresh each time.
const CHANGE_NOTHING: [&str; 0] = [];

/// These need a file or a site of their own, which a table cannot give.
const SENT_TWICE_IN_FORMS_RS: [&str; 0] = [];
