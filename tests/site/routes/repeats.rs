//! Sends every form twice. A route is sent as a row of the tables has it, or else in `stories.rs`.

mod stories;

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::source::{Route, registered_routes};
use super::table::{Actor, Outcome, rows};
use super::world::World;
use crate::support::{Client, Reply, Site, wait_until};

/// These are worked out afresh each time.
const CHANGE_NOTHING: [&str; 6] = [
    "/file-text",
    "/classes/{id}/roster",
    "/classes/{id}/roster/columns",
    "/classes/{id}/roster/links.csv",
    "/problems/{slug}/explore",
    "/problems/{slug}/recurrence/preview",
];

/// The forms that are still to be sent twice.
struct Untried(RefCell<BTreeSet<Route>>);

impl Untried {
    #[track_caller]
    fn post(&self, site: &Site, browser: &Client, path: &str, fields: &[(&str, &str)]) -> Reply {
        self.upload(site, browser, path, fields, &[])
    }

    /// Checks that the form is taken, and that its repeat adds or removes no row and gets the same reply.
    #[track_caller]
    fn upload(
        &self,
        site: &Site,
        browser: &Client,
        path: &str,
        typed: &[(&str, &str)],
        files: &[(&str, &str, &[u8])],
    ) -> Reply {
        let hidden = browser.form_fields();
        let fields: Vec<_> = hidden.iter().map(|(name, value)| (&**name, &**value)).chain(typed.to_vec()).collect();
        let send = || {
            if files.is_empty() { browser.post_raw(path, &fields) } else { browser.upload_raw(path, &fields, files) }
        };
        let first = send();
        assert!(first.status < 400, "{first:?}");
        let before = row_counts(site);
        let second = send();
        assert_eq!(row_counts(site), before, "{path}");
        assert_eq!(as_seen(&second), as_seen(&first), "{path}");

        let route = route_of(path);
        let is_remembered = first.cookies().iter().any(|cookie| cookie.starts_with("counterplay_sent="));
        assert_eq!(is_remembered, !CHANGE_NOTHING.contains(&route.path.as_str()), "{route}");
        self.0.borrow_mut().remove(&route);
        first
    }
}

fn forms() -> impl Iterator<Item = Route> {
    registered_routes().into_iter().filter(|route| route.method == "POST" && !route.is_api())
}

fn route_of(path: &str) -> Route {
    let fits = |route: &Route| {
        route.path.matches('/').count() == path.matches('/').count()
            && route
                .path
                .split('/')
                .zip(path.split('/'))
                .all(|(wanted, part)| wanted == part || wanted.starts_with('{'))
    };
    forms().filter(fits).min_by_key(|route| route.path.matches('{').count()).expect(path)
}

/// How many rows each table has, once the queue is still.
fn row_counts(site: &Site) -> Vec<String> {
    wait_until("the queue empties", || site.sql("SELECT 'job' FROM jobs").is_empty());
    let counts = site
        .sql("SELECT 'SELECT ''' || name || ' '' || count(*) FROM ' || name FROM sqlite_schema WHERE type = 'table'");
    site.sql(&counts.join(";"))
}

fn as_seen(reply: &Reply) -> (u16, Option<&str>, BTreeSet<&str>, String) {
    (reply.status, reply.header("location"), reply.cookies().into_iter().collect(), reply.steady_text())
}

#[test]
fn every_form_sent_twice_takes_effect_once_and_gives_the_same_reply() {
    let untried = Untried(RefCell::new(forms().collect()));
    stories::tell_all(&untried);

    let mut world = World::new();
    for row in rows() {
        let is_taken = |outcome: &Outcome| matches!(outcome, Outcome::Status(200 | 303));
        let taker = Actor::ALL.into_iter().zip(&row.outcomes).rfind(|(_, outcome)| is_taken(outcome));
        let Some((actor, _)) = taker.filter(|_| untried.0.borrow().contains(&row.route)) else { continue };
        let (path, fields) = world.fill_in(&row);
        let fields: Vec<_> = fields.iter().map(|(name, value)| (&**name, &**value)).collect();
        let reply = untried.post(&world.site, world.browser(actor), &path, &fields);
        world.sign_in_again_after(&reply, actor);
    }
    let left: Vec<_> = untried.0.borrow().iter().map(Route::to_string).collect();
    assert!(left.is_empty(), "These need a row in which someone's form is taken, or a story:\n{}", left.join("\n"));
}
