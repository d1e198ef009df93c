//! Other systems' files, and the page that asks which column is which.

use serde_json::{Value, json};

use super::{apply, new_class, preview, records};
use crate::support::{Class, Finished, Reply, Site, counterplay, run, texts};

const PORTUGUESE: &str = include_str!("files/moodle_portuguese.csv");

fn check(file: &str, flags: &[&str]) -> Finished {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/site/roster/files");
    run(counterplay().current_dir(folder).args(["roster", "check", file, "--json"]).args(flags), "")
}

fn checked(file: &str, flags: &[&str]) -> Value {
    serde_json::from_str(&check(file, flags).success()).unwrap()
}

fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

fn answer(class: &Class, page: &Reply, columns: &[(&str, &str)]) -> Reply {
    let file = page.field("file");
    class.instructor.upload(&class.path("/roster/columns"), &[&[("file", &*file)], columns].concat(), &[])
}

#[test]
fn the_command_reads_each_systems_identifiers() {
    let canvas = checked("canvas_namesakes.csv", &[]);
    assert_eq!(each(&canvas["learners"], "canvas_id"), json!(["5001", "5002"]));
    assert_eq!(each(&canvas["learners"], "login"), json!(["learner1a", "learner1b"]));
    assert_eq!(each(&canvas["skipped"], "line"), json!([2, 5]));
    assert_eq!(each(&checked("brightspace.csv", &[])["learners"], "student_id"), json!(["00123", "00456"]));
    assert_eq!(each(&checked("row_numbers.csv", &[])["learners"], "student_id"), json!([null, null, null]));
}

#[test]
fn the_command_says_what_is_ambiguous_and_takes_the_answer() {
    let message = check("moodle_portuguese.csv", &[]).failure();
    assert!(message.contains("Column 4 (“Endereço de e-mail”) may hold emails."), "{message}");
    let flags = message[message.find("--column").unwrap()..].replace("N=name", "1=first-name --column 2=last-name");
    let flags: Vec<_> = flags.split_whitespace().collect();
    let learners = &checked("moodle_portuguese.csv", &flags)["learners"];
    assert_eq!(each(learners, "name"), json!(["Learner One", "Learner Two"]));
    assert_eq!(each(learners, "email"), json!(["learner-1@example.edu", "learner-2@example.edu"]));
    assert_eq!(each(learners, "student_id"), json!(["00123", "00456"]));
    assert!(check("moodle_portuguese.csv", &["--column", "9=name"]).failure().contains("no column 9"));
}

#[test]
fn unknown_headings_are_asked_about_once_for_each_instructor() {
    let site = Site::start();
    let class = new_class(&site);
    let asked = preview(&class, PORTUGUESE).expect(200);
    assert_eq!(texts(&asked, "option[selected]"), ["student ID", "email"]);

    let twice = answer(&class, &asked, &[("column.0", "name"), ("column.1", "name")]).expect(422);
    assert_eq!(twice.alert(), "Columns 1 and 2 cannot both hold the name. Choose one.");
    assert_eq!(texts(&twice, "option[selected]"), ["name", "name"]);
    answer(&class, &asked, &[("column.3", "email")]).expect(422);
    let columns = [
        ("column.0", "first-name"),
        ("column.1", "last-name"),
        ("column.2", "student-id"),
        ("column.3", "email"),
        ("column.4", "section"),
    ];
    let shown = answer(&class, &asked, &columns).expect(200);
    apply(&class, &shown).expect(200);
    assert_eq!(records(&site)[0], "learner-1|Learner One|learner-1@example.edu|00123");
    assert_eq!(texts(&answer(&class, &shown, &[]), "option[selected]").len(), 5, "the answer can be changed");

    let next_term = Class::new(class.instructor.clone(), "UTC");
    let with_grades = PORTUGUESE.replace("Grupos", "Grupos,Tarefa 1");
    for file in [PORTUGUESE, &with_grades] {
        assert!(preview(&next_term, file).text_of("#added").contains("00456"));
    }
    assert!(preview(&Class::new(site.instructor("instructor-2"), "UTC"), PORTUGUESE).has("#doubts"));
}

#[test]
fn what_is_only_a_guess_is_asked_about_and_not_filled_in() {
    let site = Site::start();
    let class = new_class(&site);
    for (file, filled_in) in [
        ("Nachname;Vorname\nGray;Gus\nHunt;Hal\n", &[][..]),
        ("学号,姓名,班级\n20270001,学生甲,一班\n20270002,学生乙,一班\n", &["student ID"][..]),
        ("ID,Name\n31,Gus Gray\n32,Hal Hunt\n33,Ida Ives\n", &["name"][..]),
    ] {
        let asked = preview(&class, file);
        assert!(asked.text_of("#doubts").contains("may hold"), "{file}");
        assert_eq!(texts(&asked, "option[selected]"), filled_in, "{file}");
    }
    let asked = preview(&class, "ID,Name\n31,Gus Gray\n32,Hal Hunt\n");
    assert!(
        answer(&class, &asked, &[("column.0", "student-id"), ("column.1", "name")]).text_of("#added").contains("31")
    );
    assert!(preview(&class, "ID,Name\n1,Gus Gray\n2,Hal Hunt\n").text_of("#notes").contains("only counts the rows"));
}
