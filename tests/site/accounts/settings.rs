//! A user's own password and tokens.

use super::{NEW_PASSWORD, create_token, is_signed_in, token_works, try_sign_in};
use crate::support::{Client, PASSWORD, Reply, Site};

fn change_password(client: &Client, current: &str, new: &str) -> Reply {
    client.post("/account/password", &[("current_password", current), ("new_password", new)])
}

#[test]
fn changing_the_password_needs_the_old_one_and_ends_other_sessions_and_tokens() {
    let site = Site::start();
    let here = site.learner("learner-1");
    let elsewhere = site.sign_in("learner-1");
    let token = create_token(&site, "learner-1");
    assert!(change_password(&here, "a guess", NEW_PASSWORD).expect(422).alert().contains("current password"));
    assert!(change_password(&here, PASSWORD, "short").expect(422).alert().contains("at least 8"));
    assert!(is_signed_in(&elsewhere) && token_works(&site, &token));

    assert!(change_password(&here, PASSWORD, NEW_PASSWORD).follow().text_of(".notice").contains("tokens are revoked"));
    assert!(is_signed_in(&here) && !is_signed_in(&elsewhere) && !token_works(&site, &token));
    try_sign_in(&elsewhere, "learner-1", PASSWORD).expect(422);
    try_sign_in(&elsewhere, "learner-1", NEW_PASSWORD).expect(303);
}

#[test]
fn the_password_form_is_no_way_round_the_throttle() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    for _ in 0..10 {
        change_password(&learner, "a guess", NEW_PASSWORD).expect(422);
    }
    change_password(&learner, PASSWORD, NEW_PASSWORD).expect(429);
}

#[test]
fn a_token_is_shown_once_and_works_until_its_owner_revokes_it() {
    let site = Site::start();
    let owner = site.learner("learner-1");
    let other = site.learner("learner-2");
    let token = owner.post("/account/tokens", &[("label", "<i>laptop</i>")]).expect(200).field("token");
    let account = owner.get("/account");
    assert_eq!(account.text_of("tbody bdi"), "<i>laptop</i>");
    assert!(!account.text.contains(&token) && !other.get("/account").has("tbody td"));

    let revoke = account.first("tbody form").attr("action").unwrap().to_owned();
    other.post(&revoke, &[]).expect(404);
    assert!(token_works(&site, &token));
    owner.post(&revoke, &[]).expect(303);
    assert!(!token_works(&site, &token));
}

#[test]
fn token_limits_are_named_and_the_label_comes_back() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let csrf = learner.csrf();
    let create = |label: &str| learner.post_raw("/account/tokens", &[("csrf", &csrf), ("label", label)]);
    let label = "x".repeat(65);
    let refused = create(&label).expect(422);
    assert!(refused.alert().contains("at most 64") && refused.field("label") == label, "{refused:?}");
    for _ in 0..100 {
        create("").expect(200);
    }
    assert!(create("").expect(409).alert().contains("at most 100"));
}
