//! Importing a roster into a class, and the first sign-in.

use serde_json::json;

use crate::support::{Class, PASSWORD, Reply, Site, counterplay, run};

const ROSTER: &str = "Algorithms\n\nNAME;E-mail;Student ID;Section\nOne, Learner;learner-1@example.edu;007;A\n\
                      =学生二;;008;B\n;;;\nAgain;;007;A\nLearner Three;;;\n";

fn preview(class: &Class, file: &str) -> Reply {
    class.instructor.upload(&class.path("/roster"), &[], &[("roster", "roster.csv", file.as_bytes())])
}

fn apply(class: &Class, preview: &Reply) -> Reply {
    let (file, fingerprint) = (preview.field("file"), preview.field("fingerprint"));
    class.instructor.upload(&class.path("/roster/apply"), &[("file", &file), ("fingerprint", &fingerprint)], &[])
}

fn import(class: &Class, file: &str) -> Reply {
    apply(class, &preview(class, file))
}

fn texts(page: &Reply, css: &str) -> Vec<String> {
    page.select(css).into_iter().map(|element| element.text).collect()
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
    let repeated = apply(&class, &shown).expect(409);
    assert_eq!(repeated.text_of("#summary"), "0 to add, 0 to change, 3 unchanged, 1 skipped.");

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
    class.learner(&site, "learner-4");
    import(&class, ROSTER).expect(200);
    let later = "Name,Email,ID,Section\nLearner One,LEARNER-1@example.edu,7,a\nLearner Two,,008,C\nlearner-4,,010,\n";
    let shown = preview(&class, later);
    assert_eq!(shown.text_of("#summary"), "0 to add, 2 to change, 1 unchanged, 0 skipped.");
    assert!(shown.text_of("#changed tbody").contains("Section: from “B” to “C”"));
    apply(&class, &shown).expect(303);
    assert_eq!(preview(&class, later).text_of("#summary"), "0 to add, 0 to change, 3 unchanged, 0 skipped.");
    assert!(class.instructor.get(&class.path("/roster")).text_of("#newcomers").contains("Learner Three"));
    let namesake = preview(&class, "Name,ID\nLearner Two,011");
    assert_eq!(namesake.text_of("#summary"), "1 to add, 0 to change, 0 unchanged, 0 skipped.");
}

#[test]
fn listing_another_instructors_learner_gives_no_hold_on_the_account() {
    let site = Site::start();
    let (file, instructor) = ("Name,Email\nLearner One,learner-1@example.edu", site.instructor("instructor-1"));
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
