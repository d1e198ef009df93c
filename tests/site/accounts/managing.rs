//! What staff do on the users' pages.

use super::{create_token, is_signed_in, race, reset_link, token_works, try_sign_in, user_path};
use crate::support::{Contest, PASSWORD, Reply, Site};

#[test]
fn only_an_admin_sets_roles_and_a_change_applies_at_once() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let instructor = site.instructor("instructor-1");
    let admin = site.admin("admin-1");
    let path = user_path(&admin, "learner-1");
    let set_role = format!("{path}/role");
    instructor.post(&set_role, &[("role", "admin")]).expect(403);
    instructor.post(&format!("{path}/disabled"), &[("disabled", "true")]).expect(403);
    instructor.post("/admin/users/registration", &[("open", "false")]).expect(403);
    admin.post(&set_role, &[("role", "owner")]).expect(422);
    learner.get("/admin/users").expect(403);

    assert_eq!(admin.post(&set_role, &[("role", "instructor")]).follow().text_of("option[selected]"), "Instructor");
    learner.get("/admin/users").expect(200);
}

#[test]
fn a_disabled_user_is_shut_out_until_enabled() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let admin = site.admin("admin-1");
    let token = create_token(&site, "learner-1");
    let set_disabled = format!("{}/disabled", user_path(&admin, "learner-1"));
    admin.post(&set_disabled, &[("disabled", "true")]).expect(303);
    assert!(!is_signed_in(&learner) && !token_works(&site, &token));
    assert!(try_sign_in(&learner, "learner-1", PASSWORD).expect(422).alert().contains("disabled"));
    assert!(!try_sign_in(&learner, "learner-1", "a guess").alert().contains("disabled"));
    assert!(site.command(&["token", "create", "learner-1"]).failure().contains("disabled"));

    admin.post(&set_disabled, &[("disabled", "false")]).expect(303);
    assert!(!is_signed_in(&learner) && token_works(&site, &token));
    try_sign_in(&learner, "learner-1", PASSWORD).expect(303);
}

#[test]
fn the_last_admin_cannot_be_lost() {
    let site = Site::start();
    let first = site.admin("admin-1");
    let own = user_path(&first, "admin-1");
    for (setting, value) in [("role", "instructor"), ("disabled", "true")] {
        assert!(
            first.post(&format!("{own}/{setting}"), &[(setting, value)]).expect(409).alert().contains("last admin")
        );
    }

    let second = site.admin("admin-2");
    let admins = [(&first, own), (&second, user_path(&second, "admin-2"))];
    let step_down = |index: usize| admins[index].0.post(&format!("{}/role", admins[index].1), &[("role", "learner")]);
    assert_eq!(race(2, step_down), [303, 409]);
}

#[test]
fn closed_registration_lasts_over_a_restart_and_spares_the_shell() {
    let mut site = Site::start();
    let admin = site.admin("admin-1");
    let visitor = site.visitor();
    let register = || visitor.post("/register", &[("name", "learner-1"), ("password", PASSWORD)]);
    admin.post("/admin/users/registration", &[("open", "false")]).expect(303);
    site.restart();
    assert!(visitor.get("/register").text_of("main").contains("Registration is closed"));
    register().expect(403);
    assert!(admin.get("/admin/audit").text_of("#audit").contains("Closed registration."));
    assert!(is_signed_in(&site.learner("learner-2")));

    admin.post("/admin/users/registration", &[("open", &admin.get("/admin/users").field("open"))]).expect(303);
    register().expect(303);
}

#[test]
fn no_page_offers_registration_while_it_is_closed() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let contest = Contest::new(admin.clone(), &[]).path("");
    let pages = ["/", "/login", "/problems", "/problems/stone-game", "/contests", &contest, "/no-such-page"];
    for open in [false, true] {
        admin.post("/admin/users/registration", &[("open", &open.to_string())]).expect(303);
        for page in pages {
            assert_eq!(site.visitor().get(page).has("a[href^='/register']"), open, "{page}");
        }
    }
}

#[test]
fn an_admin_adds_a_user_who_chooses_their_own_password() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    admin.post("/admin/users/registration", &[("open", "false")]).expect(303);
    let add = |name| admin.post("/admin/users", &[("name", name), ("role", "instructor")]);
    let taken = add("Admin-1").expect(409);
    assert!(taken.alert().contains("taken") && taken.field("name") == "Admin-1", "{taken:?}");
    assert_eq!(taken.text_of("option[selected]"), "Instructor");

    let lost = add("instructor-1").expect(200).field("link");
    let link = reset_link(&admin, "instructor-1");
    let browser = site.visitor();
    browser.get(&lost).expect(404);
    browser.post(&link, &[("password", PASSWORD)]).expect(303);
    browser.get("/admin").expect(200);
    site.visitor().get(&link).expect(404);
    admin.post(&format!("{}/reset", user_path(&admin, "instructor-1")), &[]).expect(403);
}

#[test]
fn users_are_searched_as_plain_text_and_paged() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let learners: Vec<String> = (0..51).map(|index| format!("r&d-{index:02}")).collect();
    site.sql(&format!(
        "INSERT INTO users (public_id, name, name_key, role, created_at)
         SELECT format('00000000-0000-4000-8000-%012d', key), value, value, 'learner', 0 FROM json_each('{learners:?}')"
    ));
    site.add_user("100% É", "learner");
    let names = |page: &Reply| page.select("tbody a").into_iter().map(|link| link.text).collect::<Vec<_>>();
    let first = admin.get("/admin/users?search=R%26D");
    let second = admin.get(first.first("a[rel=next]").attr("href").unwrap());
    assert_eq!([names(&first), names(&second)], [&learners[..50], &learners[50..]]);
    assert!(!first.has("a[rel=prev]") && !second.has("a[rel=next]"));

    assert_eq!(names(&admin.get("/admin/users?search=%25")), ["100% É"]);
    assert_eq!(names(&admin.get("/admin/users?search=%C3%A9&page=9223372036854775807")), ["100% É"]);
    assert!(admin.get("/admin/users?search=_").text_of("main").contains("No name contains"));
}
