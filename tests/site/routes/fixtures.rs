//! The values behind `$name` in the tables. Each is made afresh, so that no request depends on an earlier one.

mod assignments;
mod bugs;
mod ccs;
mod clarifications;
mod classes;
mod contests;
mod gradebook;
mod hacks;
mod play;
mod rejudges;
mod table;
mod traces;

use std::sync::atomic::{AtomicUsize, Ordering};

use super::table::Actor;
use super::world::{World, account};
use crate::support::{PASSWORD, Reply};

const PROBLEM: &str = "stone-game";
const OWN_PROBLEM: &str = "stone-game-copy";
const HIDDEN_PROBLEM: &str = "stone-game-margin";

pub fn make(world: &World, fixture: &str) -> String {
    let owner = world.browser(Actor::Owner);
    let admin = world.browser(Actor::Admin);
    match fixture {
        "hidden" => {
            admin.post(&format!("/admin/problems/{HIDDEN_PROBLEM}/published"), &[("published", "false")]).expect(303);
            HIDDEN_PROBLEM.into()
        }
        "hidden_draft" => {
            let name = make(world, "new_name");
            admin
                .post("/admin/problems/new", &[("general", "true"), ("title", &name), ("statement", "Add.")])
                .expect(303);
            name
        }
        // The instructor's, and published. It is made once, since no row uses it up.
        "own" => {
            let instructor = world.browser(Actor::Instructor);
            if instructor.get(&format!("/admin/problems/{OWN_PROBLEM}/sharing")).status == 404 {
                instructor.post(&format!("/admin/problems/{PROBLEM}/copy"), &[]).expect(303);
                instructor
                    .post(&format!("/admin/problems/{OWN_PROBLEM}/published"), &[("published", "true")])
                    .expect(303);
            }
            OWN_PROBLEM.into()
        }
        "question" => owner.get(&format!("/problems/{PROBLEM}")).field("question"),
        "submission" => {
            last_segment(owner.post(&format!("/problems/{PROBLEM}/tests"), &[("cases", "[1] => true")]).location())
        }
        "trial" => {
            let fields = [("language", "python"), ("source", "("), ("input", "1")];
            let started = owner.post(&format!("/problems/{PROBLEM}/trials"), &fields);
            started.location().rsplit('=').next().unwrap().trim_end_matches("#trial").into()
        }
        "revision" => admin.get(&format!("/admin/problems/{}", make(world, "own"))).field("revision"),
        "function" => "int same(int n)".into(),
        "new_row" => format!("[{}]", unique_number()),
        "test" => {
            let path = format!("/admin/problems/{}/tests", make(world, "own"));
            let tests = admin.post(&path, &[("row", &make(world, "new_row"))]).follow();
            last_attribute(&tests, "#tests input[name=name]", "value")
        }
        "class" => world.class.id.clone(),
        // On a problem of a game of its own, so that its locks touch no other row.
        "assignment" => world.class.assign(&[("points.take-three.code", "10"), ("points.take-three.tests", "5")]),
        "track" => {
            let fields = [("title", "Ours"), ("step.take-three", "1")];
            last_segment(world.browser(Actor::Instructor).post("/admin/tracks/new", &fields).location())
        }
        "password" => PASSWORD.into(),
        "new_name" => format!("newcomer-{}", unique_number()),
        "owner" => user_id(world, account(Actor::Owner).unwrap().0),
        "instructor" => user_id(world, account(Actor::Instructor).unwrap().0),
        "token" => {
            let label = format!("token-{}", unique_number());
            owner.post("/account/tokens", &[("label", &label)]).expect(200);
            let form = format!("form:has([aria-label='Revoke {label}'])");
            last_segment(last_attribute(&owner.get("/account"), &form, "action").trim_end_matches("/revoke"))
        }
        // For a newcomer, since using the link ends that learner's sessions and tokens.
        "reset_link" => {
            let name = make(world, "new_name");
            world.site.add_user(&name, "learner");
            last_segment(&admin.post(&format!("/admin/users/{}/reset", user_id(world, &name)), &[]).field("link"))
        }
        "outdated_setup_link" => last_segment(&world.site.setup_path().unwrap()),
        _ => [
            assignments::make,
            bugs::make,
            ccs::make,
            clarifications::make,
            classes::make,
            contests::make,
            hacks::make,
            gradebook::make,
            play::make,
            rejudges::make,
            table::make,
            traces::make,
        ]
        .iter()
        .find_map(|make| make(world, fixture))
        .expect(fixture),
    }
}

fn user_id(world: &World, name: &str) -> String {
    let found = world.browser(Actor::Admin).get(&format!("/admin/users?search={name}"));
    let link = found.select("tbody a").into_iter().find(|link| link.text == name).unwrap();
    last_segment(link.attr("href").unwrap())
}

fn last_attribute(page: &Reply, css: &str, attribute: &str) -> String {
    page.select(css).last().and_then(|element| element.attr(attribute)).unwrap().into()
}

fn last_segment(url: &str) -> String {
    url.rsplit('/').next().unwrap().into()
}

fn unique_number() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
