//! The one-time links that make the first admin and reset a password.

use super::{NEW_PASSWORD, create_token, is_signed_in, race, reset_link, token_works, try_sign_in, user_path};
use crate::support::{PASSWORD, Site};

#[test]
fn the_setup_link_survives_being_opened_and_makes_one_admin() {
    let mut site = Site::start();
    let link = site.setup_path().unwrap();
    let browser = site.visitor();
    site.visitor().get(&link).expect(200);
    browser.post("/setup/made-up", &[("name", "admin-1"), ("password", PASSWORD)]).expect(404);
    assert_eq!(browser.post(&link, &[("name", "admin-1"), ("password", "short")]).expect(422).field("name"), "admin-1");
    browser.post(&link, &[("name", "admin-1"), ("password", PASSWORD)]).expect(303);
    assert_eq!(browser.get("/admin/users").text_of("tbody td:nth-child(2)"), "Admin");

    site.visitor().get(&link).expect(404);
    site.restart();
    assert_eq!(site.setup_path(), None);
}

#[test]
fn the_setup_page_closes_registration_unless_it_is_told_otherwise() {
    for (open, status) in [("false", 403), ("true", 303)] {
        let site = Site::start();
        let link = site.setup_path().unwrap();
        assert_eq!(site.visitor().get(&link).first("input[checked]").attr("value"), Some("false"));
        let set_up = |password| {
            site.visitor().post(&link, &[("name", "admin-1"), ("password", password), ("registration_open", open)])
        };
        assert_eq!(set_up("short").expect(422).first("input[checked]").attr("value"), Some(open));
        set_up(PASSWORD).expect(303);
        site.visitor().post("/register", &[("name", "learner-1"), ("password", PASSWORD)]).expect(status);
    }
}

#[test]
fn one_of_those_who_use_the_setup_link_at_once_becomes_admin() {
    let site = Site::start();
    let link = site.setup_path().unwrap();
    let set_up = |index| site.visitor().post(&link, &[("name", &format!("admin-{index}")), ("password", PASSWORD)]);
    assert_eq!(race(4, set_up), [303, 404, 404, 404]);
}

#[test]
fn a_setup_link_ends_with_a_restart_or_an_admin_made_in_the_shell() {
    let mut site = Site::start();
    let first = site.setup_path().unwrap();
    site.restart();
    let second = site.setup_path().unwrap();
    site.visitor().get(&first).expect(404);
    site.visitor().get(&second).expect(200);
    site.add_user("admin-1", "admin");
    site.visitor().post(&second, &[("name", "admin-2"), ("password", PASSWORD)]).expect(404);
}

#[test]
fn a_reset_link_sets_the_password_once_and_shuts_out_whoever_was_in() {
    let site = Site::start();
    let old_browser = site.learner("learner-1");
    let admin = site.admin("admin-1");
    let token = create_token(&site, "learner-1");
    let replaced = reset_link(&admin, "learner-1");
    let link = reset_link(&admin, "learner-1");
    assert!(link.starts_with(&site.url("/reset/")), "{link}");

    let browser = site.visitor();
    browser.get(&replaced).expect(404);
    assert!(browser.get(&link).text_of("main").contains("learner-1"));
    browser.post(&link, &[("password", "short")]).expect(422);
    assert!(is_signed_in(&old_browser) && token_works(&site, &token));

    assert_eq!(race(3, |_| site.visitor().post(&link, &[("password", NEW_PASSWORD)])), [303, 404, 404]);
    assert!(!is_signed_in(&old_browser) && !token_works(&site, &token));
    try_sign_in(&browser, "learner-1", PASSWORD).expect(422);
    try_sign_in(&browser, "learner-1", NEW_PASSWORD).expect(303);
}

#[test]
fn a_reset_link_lasts_a_day_and_a_newcomers_a_fortnight() {
    let site = Site::start();
    site.set_clock("2027-01-01T10:00:00Z");
    site.add_user("newcomer-1", "learner");
    site.sql("DELETE FROM passwords");
    site.add_user("learner-1", "learner");
    let admin = site.admin("admin-1");
    let links = [("learner-1", "2027-01-02"), ("newcomer-1", "2027-01-15")];
    for (link, last_day) in links.map(|(name, last_day)| (reset_link(&admin, name), last_day)) {
        site.set_clock(&format!("{last_day}T09:59:59Z"));
        site.visitor().get(&link).expect(200);
        site.set_clock(&format!("{last_day}T10:00:00Z"));
        site.visitor().post(&link, &[("password", NEW_PASSWORD)]).expect(404);
    }
}

#[test]
fn a_first_sign_in_tells_the_learner_their_name_and_leads_to_their_classes() {
    let site = Site::start();
    site.add_user("learner-1", "learner");
    site.sql("DELETE FROM passwords");
    let link = reset_link(&site.admin("admin-1"), "learner-1");
    let browser = site.visitor();
    assert!(browser.get(&link).text_of("main").contains("Your name here is learner-1"));
    assert_eq!(browser.post(&link, &[("password", "short")]).expect(422).text_of("h1"), "Choose a password");
    let done = browser.post(&link, &[("password", PASSWORD)]);
    assert_eq!(done.location(), "/classes");
    assert!(done.follow().text.contains("sign in as learner-1"));
}

#[test]
fn nobody_can_make_a_reset_link_for_staff() {
    let site = Site::start();
    let instructor = site.instructor("instructor-1");
    let admin = site.admin("admin-1");
    for name in ["instructor-1", "admin-1"] {
        let path = user_path(&admin, name);
        assert!(!admin.get(&path).expect(200).has("form[action$='/reset']"));
        admin.post(&format!("{path}/reset"), &[]).expect(403);
        instructor.post(&format!("{path}/reset"), &[]).expect(404);
    }
}

#[test]
fn a_reset_link_ends_for_good_when_its_learner_is_promoted_or_disabled() {
    let site = Site::start();
    site.add_user("learner-1", "learner");
    let admin = site.admin("admin-1");
    let path = user_path(&admin, "learner-1");
    for (setting, values) in [("role", ["instructor", "learner"]), ("disabled", ["true", "false"])] {
        let link = reset_link(&admin, "learner-1");
        for value in values {
            admin.post(&format!("{path}/{setting}"), &[(setting, value)]).expect(303);
            site.visitor().post(&link, &[("password", NEW_PASSWORD)]).expect(404);
        }
    }
}
