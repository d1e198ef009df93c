//! A change that would fail a right program waits for its author's word.

use super::{DOUBLES, add_program, at, draft, import, notice, set_limits, submit, tests, upload};
use crate::support::{Class, Client, Reply, Site};

fn choices(page: &Reply, form: &str) -> Vec<String> {
    page.select(&format!("{form} [name=choice]")).iter().map(|button| button.attr("value").unwrap().into()).collect()
}

fn edit(author: &Client, input: &str, answer: &str, choice: &str) -> Reply {
    let seen = author.get(&at("tests/edit?test=1")).field("seen");
    let texts = [("input", input), ("answer", answer), ("choice", choice)];
    author.post(&at("tests/edit"), &[[("test", "1"), ("name", "1"), ("seen", &seen)], texts].concat())
}

#[test]
fn an_edited_input_gets_a_new_answer_and_a_wrong_answer_is_asked_about() {
    let (_site, author) = draft();
    upload(&author, "tests", &[], &[("1.in", "20"), ("1.ans", "42")]).expect(303);
    assert_eq!(choices(&edit(&author, "21", "42", "ask").expect(409), "#test"), ["save_anyway"]);
    edit(&author, "21", "42", "save_anyway").expect(303);
    add_program(&author, "reference", "a.py", DOUBLES).expect(303);
    assert!(notice(edit(&author, "30", "42", "ask")).contains("made its answer"));

    let asked = edit(&author, "31", "61", "ask").expect(409);
    assert!(asked.alert().contains("Expected: 61") && asked.alert().contains("Printed: 62"));
    assert_eq!(["input", "answer"].map(|field| asked.field(field)), ["31", "61"]);
    assert_eq!(tests(&author), ["1 30 60"]);
    edit(&author, "31", "61", "take_answers").expect(303);
    assert_eq!(tests(&author), ["1 31 62"]);
}

#[test]
fn new_tests_and_a_checker_are_held_to_the_reference_solution() {
    let (site, author) = draft();
    add_program(&author, "reference", "a.py", DOUBLES).expect(303);
    let files = [("2.in", "2"), ("2.ans", "4"), ("3.in", "3"), ("3.ans", "7"), ("4.in", "4"), ("4.ans", "9")];
    let asked = upload(&author, "tests", &[], &files).expect(409);
    assert!(asked.alert().contains("on the test 3.") && asked.alert().contains("the answers of 4."));
    assert_eq!(choices(&asked, "#upload"), ["take_answers", "save_anyway"]);
    assert!(asked.has("#tests .empty"));
    upload(&author, "tests", &[("choice", "take_answers")], &files).expect(303);
    assert_eq!(tests(&author), ["2 2 4", "3 3 6", "4 4 8"]);
    let crash = author.post(&at("tests"), &[("input", "x"), ("answer", "0")]).expect(409);
    assert_eq!(choices(&crash, "form"), ["save_anyway"]);

    let asked = upload(&author, "programs", &[("role", "checker")], &[("zero.py", "exit(0)")]).expect(409);
    assert!(asked.alert().contains("must exit with 42 or 43"));
    assert_eq!(asked.field("source"), "exit(0)");
    assert_eq!(choices(&asked, "form"), ["save_anyway"]);
    assert_eq!(submit(&site, DOUBLES)["verdict"], "accepted");
    let fields = [("role", "checker"), ("name", "no.py"), ("source", "exit(43)"), ("choice", "save_anyway")];
    author.post(&at("programs"), &fields[..3]).expect(409);
    author.post(&at("programs"), &fields).expect(303);
    assert_eq!(submit(&site, DOUBLES)["verdict"], "wrong_answer");
}

#[test]
fn so_are_stricter_settings_and_the_removal_of_a_checker() {
    let (_site, author) = draft();
    add_program(&author, "reference", "a.py", DOUBLES).expect(303);
    set_limits(&author, "2", &[("checker_flags", "float_tolerance 0.1")]).expect(303);
    author.post(&at("tests"), &[("input", "3"), ("answer", "6.01")]).expect(303);
    let asked = set_limits(&author, "2", &[]).expect(409);
    assert!(asked.has("[value=save_anyway]") && asked.text_of("#saved").contains("float_tolerance"));
    set_limits(&author, "2", &[("choice", "save_anyway")]).expect(303);

    add_program(&author, "checker", "any.py", "exit(42)").expect(303);
    let seen = author.get(&at("programs?role=checker&name=any.py")).field("seen");
    let remove = |choice| author.post(&at("programs/remove"), &[("seen", &seen), ("choice", choice)]);
    assert_eq!(choices(&remove("ask").expect(409), "#programs"), ["save_anyway"]);
    remove("save_anyway").expect(303);
}

#[test]
fn a_new_version_of_a_problem_that_learners_have_is_verified() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let wrong = [("data/secret/1.ans", "7\n")];
    import(&site, &[], &["--replace", "--publish"]).success();
    assert!(import(&site, &wrong, &["--replace"]).failure().contains("a right program could be failed"));
    admin.post(&at("published"), &[("published", "false")]).expect(303);
    Class::new(admin.clone(), "UTC").assign(&[("points.double.code", "10")]);
    let sent =
        admin.upload("/admin/import", &[("replace", "true")], &[("package", "double.zip", &super::archive(&wrong))]);
    assert!(sent.expect(422).alert().starts_with("Nothing was imported"));

    let flags = ["--replace", "--sandbox", "none", "--unverified"];
    assert!(import(&site, &wrong, &flags[..3]).failure().contains("cannot be verified"));
    assert_eq!(tests(&admin)[1], "secret/1 3 6");
    import(&site, &wrong, &flags).success();
    assert_eq!(tests(&admin)[1], "secret/1 3 7");
}
