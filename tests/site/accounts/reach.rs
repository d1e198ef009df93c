//! An instructor's link opens nothing that the instructor does not run.

use super::{NEW_PASSWORD, is_signed_in, reset_link, token_works, user_path};
use crate::support::{BEFORE_START, Class, Client, Contest, Site};

#[test]
fn a_link_ends_and_no_other_is_made_once_the_account_reaches_beyond_its_maker() {
    let site = Site::start();
    site.set_clock(BEFORE_START);
    let admin = site.admin("admin-1");
    let own = Class::new(site.instructor("instructor-1"), "UTC");
    let other = Class::new(site.instructor("instructor-2"), "UTC");
    let own_contest = Contest::new(own.instructor.clone(), &[]);
    let other_contest = Contest::new(other.instructor.clone(), &[]);
    other.assign(&[("points.stone-game.tests", "5")]);
    let remove = |class: &Class, name: &str| {
        let person = user_path(&admin, name).replace("/admin/users", "/people");
        class.instructor.post(&class.path(&format!("{person}/remove")), &[]).expect(303);
    };

    for name in ["joins", "assists", "competes", "worked-and-left", "is-removed"] {
        let learner = own.learner(&site, name);
        learner.post(&own_contest.path("/enter"), &[]).expect(303);
        let link = reset_link(&own.instructor, name);
        site.visitor().get(&link).expect(200);
        match name {
            "joins" => other.admit(&learner),
            "assists" => other.add_staff(name, "assistant"),
            "competes" => drop(learner.post(&other_contest.path("/enter"), &[]).expect(303)),
            "worked-and-left" => {
                other.admit(&learner);
                learner.post("/problems/stone-game/tests", &[("cases", "[1, 2] => true")]).expect(303);
                remove(&other, name);
            }
            _ => remove(&own, name),
        }
        site.visitor().post(&link, &[("password", NEW_PASSWORD)]).expect(404);
        let path = user_path(&admin, name);
        if name != "is-removed" {
            assert!(own.instructor.get(&path).text_of("#ask-an-admin").contains("admin-1"), "{name}");
            own.instructor.post(&format!("{path}/reset"), &[]).expect(403);
        }
        site.visitor().post(&reset_link(&admin, name), &[("password", NEW_PASSWORD)]).expect(303);
    }
}

#[test]
fn a_link_ends_with_its_makers_role() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    class.learner(&site, "learner-1");
    let link = reset_link(&class.instructor, "learner-1");
    admin.post(&format!("{}/role", user_path(&admin, "instructor-1")), &[("role", "learner")]).expect(303);
    site.visitor().get(&link).expect(404);
}

#[test]
fn whoever_took_an_account_over_keeps_nothing_once_its_learner_is_back() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, "learner-1");
    let take = |browser: &Client, maker: &Client| {
        browser.post(&reset_link(maker, "learner-1"), &[("password", NEW_PASSWORD)]).expect(303);
    };
    let taker = site.visitor();
    take(&taker, &class.instructor);
    let token = taker.post("/account/tokens", &[]).expect(200).field("token");
    assert!(!is_signed_in(&learner));
    assert!(admin.get("/admin/audit").text_of("#audit").contains("Set the password with a link."));

    take(&learner, &admin);
    assert!(is_signed_in(&learner) && !is_signed_in(&taker) && !token_works(&site, &token));
}
