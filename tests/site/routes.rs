//! Walks every route as every kind of user. `docs/testing.md` says how to add a route to the tables.

mod fixtures;
mod repeats;
pub mod source;
mod table;
mod world;

use std::collections::BTreeSet;

use source::{Route, registered_routes};
use table::{Actor, Outcome, rows};
use world::{Proof, World};

use crate::support::Site;

#[test]
fn the_tables_know_every_route_and_no_other() {
    let known = rows().into_iter().map(|row| row.route).collect();
    assert_same_routes(&known, "tests/site/routes/tables");
}

#[test]
fn every_route_gives_each_kind_of_user_what_its_table_says() {
    let mut world = World::new();
    let mut faults = Vec::new();
    for row in rows() {
        let mut unspent = None;
        for (actor, &expected) in Actor::ALL.into_iter().zip(&row.outcomes) {
            let filled = unspent.take().unwrap_or_else(|| world.fill_in(&row));
            let reply = world.send(&row, filled.clone(), actor, Proof::Right);
            // Only a form that was taken can use a fixture up.
            unspent = (row.route.method == "GET" || reply.status >= 400).then_some(filled);
            if Outcome::of(&reply) != expected {
                faults.push(format!("{}: {} as {actor:?}: expected {expected}, got {reply:?}", row.place, row.route));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_form_refuses_a_missing_or_foreign_csrf_token() {
    let mut world = World::new();
    for row in rows().iter().filter(|row| row.route.method == "POST" && !row.route.is_api()) {
        // A refused request uses no fixture up.
        let filled = world.fill_in(row);
        // Everyone, since a 403 to one role alone may be about the role.
        for actor in Actor::ALL {
            for proof in [Proof::CookieOnly, Proof::ForeignCsrfToken] {
                let reply = world.send(row, filled.clone(), actor, proof);
                assert!(reply.status == 403, "{} as {actor:?} with {proof:?}: {reply:?}", row.route);
            }
        }
    }
}

/// The API has no CSRF check, which is safe only while it ignores cookies.
#[test]
fn the_api_treats_a_session_cookie_as_no_sign_in() {
    let mut world = World::new();
    for row in rows().iter().filter(|row| row.route.is_api()) {
        let reply = world.request(row, Actor::Admin, Proof::CookieOnly);
        let as_visitor = row.outcomes[Actor::Visitor as usize];
        assert!(Outcome::of(&reply) == as_visitor, "{}: expected {as_visitor}, got {reply:?}", row.route);
    }
}

#[test]
fn the_openapi_document_describes_every_api_route_and_no_other() {
    let document = Site::start().anonymous_api().get("/openapi.json").expect(200).json();
    let root = document["servers"][0]["url"].as_str().unwrap_or_default();
    let mut described: BTreeSet<_> = registered_routes().into_iter().filter(|route| !route.is_own_api()).collect();
    for (path, operations) in document["paths"].as_object().unwrap() {
        let methods = operations.as_object().unwrap().keys();
        described.extend(methods.map(|method| Route::new(method, &format!("{root}{path}"))));
    }
    described.insert(Route::new("GET", "/api/v1/openapi.json"));
    assert_same_routes(&described, "the OpenAPI document");
}

#[track_caller]
fn assert_same_routes(listed: &BTreeSet<Route>, list: &str) {
    let registered = registered_routes();
    let missing = registered.difference(listed).map(|route| format!("{route} is missing from {list}"));
    let extra = listed.difference(&registered).map(|route| format!("{route} is in {list}, but is not a route"));
    let faults: Vec<_> = missing.chain(extra).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
