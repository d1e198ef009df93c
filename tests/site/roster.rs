//! Importing a roster into a class, and the first sign-in.

mod columns;
mod exports;
mod identity;
mod merge;
mod upgrade;

use serde_json::json;

use crate::support::{Class, PASSWORD, Reply, Site, counterplay, run, texts};

const ROSTER: &str = "Algorithms\n\nNAME;E-mail;Student ID;Section\nOne, Learner;learner-1@example.edu;007;A\n\
                      =学生二;;008;B\n;;;\nAgain;;007;A\nLearner Three;;;\n";

pub fn preview(class: &Class, file: &str) -> Reply {
    class.instructor.upload(&class.path("/roster"), &[], &[("roster", "roster.csv", file.as_bytes())])
}

pub fn apply(class: &Class, preview: &Reply) -> Reply {
    apply_with(class, preview, &[])
}

fn apply_with(class: &Class, preview: &Reply, answers: &[(&str, &str)]) -> Reply {
    let file = preview.field("file");
    let fingerprint = preview.field("fingerprint");
    let fields = [&[("file", &*file), ("fingerprint", &*fingerprint)], answers].concat();
    class.instructor.upload(&class.path("/roster/apply"), &fields, &[])
}

fn new_class(site: &Site) -> Class {
    Class::new(site.instructor("instructor-1"), "UTC")
}

fn user_id(site: &Site, name: &str) -> String {
    site.sql(&format!("SELECT public_id FROM users WHERE name = '{name}'")).remove(0)
}

/// Each learner's user name, full name, email and student ID.
fn records(site: &Site) -> Vec<String> {
    site.sql(
        "SELECT concat_ws('|', name, full_name, email, student_id) FROM members JOIN users ON id = user_id
         WHERE members.role = 'learner' ORDER BY class_id, name",
    )
}

fn remove(site: &Site, class: &Class, name: &str) {
    class.instructor.post(&class.path(&format!("/people/{}/remove", user_id(site, name))), &[]).expect(303);
}

fn set_grade(site: &Site, class: &Class, assignment: &str, name: &str, points: &str) {
    let path = format!("/assignments/{assignment}/grades/{}", user_id(site, name));
    class.instructor.post(&path, &[("points", points), ("reason", "On paper")]).expect(303);
}

fn grades(class: &Class) -> Vec<String> {
    texts(&class.instructor.get(&class.path("/gradebook")), "#gradebook td:not(:last-child)")
}

fn import(class: &Class, file: &str) -> Reply {
    apply(class, &preview(class, file))
}

fn link_paths(page: &Reply) -> Vec<String> {
    texts(page, ".slips code").iter().map(|link| link[link.find("/reset/").unwrap()..].to_owned()).collect()
}

#[test]
fn the_command_prints_learners_and_skipped_rows_and_stores_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("roster.csv"), ROSTER).unwrap();
    let check = |file| run(counterplay().current_dir(folder.path()).args(["roster", "check", file, "--json"]), "");
    let printed: serde_json::Value = serde_json::from_str(&check("roster.csv").success()).unwrap();
    let first = json!({"name": "Learner One", "email": "learner-1@example.edu", "student_id": "007", "section": "A"});
    assert_eq!((&printed["learners"][0], &printed["learners"][1]["email"]), (&first, &json!(null)));
    assert_eq!(printed["skipped"][0]["line"], 7);
    assert!(check("missing.csv").failure().contains("missing.csv"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_roster_is_previewed_then_applied_once_and_its_links_sign_learners_in() {
    let site = Site::start();
    site.add_user("learner-1", "learner");
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    assert!(preview(&class, "no header").expect(422).alert().contains("No header"));
    let shown = preview(&class, ROSTER).expect(200);
    assert_eq!(shown.text_of("#summary"), "3 to add, 0 to change, 0 unchanged, 1 skipped.");
    assert!(shown.text_of("#skipped tbody").contains("same student ID as line 4"));
    assert!(!class.instructor.get(&class.path("/roster")).has("#newcomers"));

    let slips = apply(&class, &shown).expect(200);
    assert_eq!(texts(&slips, ".user-name"), ["learner-1-2", "=学生二", "Learner Three"]);
    assert_eq!(preview(&class, ROSTER).text_of("#summary"), "0 to add, 0 to change, 3 unchanged, 1 skipped.");

    let links = link_paths(&slips);
    let download = class.instructor.post(&class.path("/roster/links.csv"), &[("secrets", &slips.field("secrets"))]);
    assert!(download.text.contains("\"'=学生二\"") && links.iter().all(|link| download.text.contains(link)));
    site.visitor().post(&links[0], &[("password", PASSWORD)]).expect(303);
    site.visitor().get(&links[0]).expect(404);
    site.sign_in("learner-1-2").get(&class.path("/roster")).expect(403);

    let waiting = class.instructor.get(&class.path("/roster")).select("#newcomers button");
    assert_eq!(waiting.len(), 2);
    class.instructor.post(&class.path("/roster/links"), &[("learner", waiting[0].attr("value").unwrap())]).expect(200);
    assert_eq!([1, 2].map(|index| site.visitor().get(&links[index]).status), [200, 404]);
    assert_eq!(link_paths(&class.instructor.post(&class.path("/roster/links"), &[])).len(), 2);
    site.visitor().get(&links[1]).expect(404);
}

#[test]
fn a_form_sent_again_after_a_restart_ends_no_link_and_is_no_failure() {
    let mut site = Site::start();
    let class = new_class(&site);
    let shown = preview(&class, ROSTER);
    let stale = preview(&class, "Name,Student ID\nLearner One,007");
    let printed = link_paths(&apply(&class, &shown));
    site.restart();
    assert!(apply(&class, &shown).expect(303).follow().text_of(".notice").contains("imported already"));
    assert!(apply(&class, &stale).expect(409).alert().contains("has changed"));
    site.visitor().get(&printed[0]).expect(200);

    let page = class.instructor.get(&class.path("/roster"));
    assert!(!page.has("form[action$='/links'] button:not(details button)"), "each button asks first");
    let seen = page.field("seen");
    let renew = || class.instructor.post(&class.path("/roster/links"), &[("seen", &seen)]);
    let reprinted = link_paths(&renew());
    site.restart();
    assert!(renew().expect(303).follow().text_of(".notice").contains("still work"));
    assert_eq!([&printed[0], &reprinted[0]].map(|link| site.visitor().get(link).status), [404, 200]);
}

#[test]
fn no_link_is_made_for_an_account_with_a_grade_in_someone_elses_class() {
    let site = Site::start();
    let own = new_class(&site);
    let shared = Class::new(site.instructor("instructor-2"), "UTC");
    shared.add_staff("instructor-1", "instructor");
    let file = "Name,Email\nLearner One,learner-1@example.edu";
    import(&own, file).expect(200);
    import(&Class { id: shared.id.clone(), instructor: own.instructor.clone() }, file).expect(303);
    let offered = || shared.instructor.get(&shared.path("/roster")).has("#newcomers");
    assert!(offered());
    set_grade(&site, &own, &own.assign(&[("points.stone-game.tests", "10")]), "learner-1", "7");
    assert!(!offered());
    shared.instructor.post(&shared.path("/roster/links"), &[]).expect(409);
}

#[test]
fn a_link_lasts_fourteen_days() {
    let site = Site::start();
    site.set_clock("2027-03-01T00:00:00Z");
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let link = link_paths(&import(&class, ROSTER)).remove(0);
    site.set_clock("2027-03-14T23:59:59Z");
    site.visitor().get(&link).expect(200);
    site.set_clock("2027-03-15T00:00:00Z");
    site.visitor().get(&link).expect(404);
}

#[test]
fn a_later_roster_changes_those_it_finds_and_erases_nothing() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    import(&class, ROSTER).expect(200);
    let later = "Name,Email,ID,Section\nLearner One,LEARNER-1@example.edu,7,a\nLearner Two,,008,C\n";
    let shown = preview(&class, later);
    assert_eq!(shown.text_of("#summary"), "0 to add, 0 to change, 1 unchanged, 0 skipped, 1 to decide.");
    let same_name = preview(&class, &later.replace("Learner Two", "=学生二"));
    assert!(same_name.text_of("#changed tbody").contains("Section: from “B” to “C”"));
    apply_with(&class, &shown, &[(&format!("who.{}", user_id(&site, "=学生二")), "3")]).expect(303);
    assert_eq!(preview(&class, later).text_of("#summary"), "0 to add, 0 to change, 2 unchanged, 0 skipped.");
    assert!(class.instructor.get(&class.path("/roster")).text_of("#newcomers").contains("Learner Three"));
    let namesake = preview(&class, "Name,ID\nLearner Two,011");
    assert_eq!(namesake.text_of("#summary"), "1 to add, 0 to change, 0 unchanged, 0 skipped.");
}

#[test]
fn listing_another_instructors_learner_gives_no_hold_on_the_account() {
    let site = Site::start();
    let file = "Name,Email\nLearner One,learner-1@example.edu";
    let instructor = site.instructor("instructor-1");
    let slips = import(&Class::new(instructor.clone(), "UTC"), file);

    let foreign = Class::new(site.instructor("instructor-2"), "UTC");
    let shown = preview(&foreign, file);
    assert!(shown.text_of("#added tbody").contains("learner-1, who must accept"));
    apply(&foreign, &shown).expect(303);
    foreign.instructor.post(&foreign.path("/roster/links"), &[]).expect(409);
    foreign.instructor.post(&foreign.path("/roster/links.csv"), &[("secrets", &slips.field("secrets"))]).expect(409);

    let next_term = Class::new(instructor, "UTC");
    import(&next_term, file).expect(303);
    let renewed = next_term.instructor.post(&next_term.path("/roster/links"), &[]);
    assert_eq!(texts(&renewed, ".user-name"), ["learner-1"]);
}
