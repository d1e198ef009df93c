//! Registering, signing in, and looking after accounts.

mod commands;
mod erased;
mod links;
mod managing;
mod reach;
pub mod released;
mod settings;
mod sign_in;

use crate::support::{Client, Reply, Site};

const NEW_PASSWORD: &str = "another password entirely";

fn try_sign_in(client: &Client, name: &str, password: &str) -> Reply {
    client.post("/login", &[("name", name), ("password", password)])
}

fn is_signed_in(client: &Client) -> bool {
    let reply = client.get("/account");
    assert!(matches!(reply.status, 200 | 303), "{reply:?}");
    reply.status == 200
}

fn token_works(site: &Site, token: &str) -> bool {
    let reply = site.api_with_token(token).get("/submissions");
    assert!(matches!(reply.status, 200 | 401), "{reply:?}");
    reply.status == 200
}

fn create_token(site: &Site, name: &str) -> String {
    site.command(&["token", "create", name]).success().trim().to_owned()
}

/// The path of a user's page, found as staff would find it.
pub fn user_path(staff: &Client, name: &str) -> String {
    staff.get(&format!("/admin/users?search={name}")).first("tbody a").attr("href").unwrap().to_owned()
}

fn reset_link(staff: &Client, name: &str) -> String {
    staff.post(&format!("{}/reset", user_path(staff, name)), &[]).expect(200).field("link")
}

/// The statuses, in rising order, of requests that are all under way together.
fn race(count: usize, request: impl Fn(usize) -> Reply + Sync) -> Vec<u16> {
    let request = &request;
    let start = &std::sync::Barrier::new(count);
    let mut statuses: Vec<u16> = std::thread::scope(|scope| {
        let run = |index| {
            scope.spawn(move || {
                start.wait();
                request(index).status
            })
        };
        let threads: Vec<_> = (0..count).map(run).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    statuses.sort_unstable();
    statuses
}
