//! Correcting, reading, editing and removing tests.

use std::fs;

use super::{DOUBLES, add_program, at, draft, notice, set_limits, stored_path, submit, tests, upload};
use crate::support::{Class, Site, assignment_form};

#[test]
fn uploads_keep_their_names_in_natural_order_and_a_corrected_file_replaces_the_wrong_one() {
    let (site, author) = draft();
    let first = [("10.in", "10"), ("10.ans", "20"), ("1.in", "1"), ("1.ans", "3"), ("9.in", "9"), ("9.ans", "18")];
    upload(&author, "tests", &[], &first).expect(303);
    let second = [("2.in", "2\r"), ("2.out", "\u{feff}4\r\n"), ("1.in", "1"), ("1.ans", "2"), ("9.ans", "18")];
    assert_eq!(notice(upload(&author, "tests", &[], &second)), "Added: 2. Replaced: 1. There already: 9.");
    upload(&author, "tests", &[], &[("9.in", "8"), ("9.ans", "16")]).expect(303);
    upload(&author, "tests", &[("sample", "true")], &[("1.in", "7"), ("1.ans", "15")]).expect(303);
    assert_eq!(notice(author.post(&at("tests"), &[("input", "7"), ("answer", "14")])), "Replaced: sample/1.");
    author.post(&at("tests"), &[("input", "0"), ("answer", "0")]).expect(303);
    let expected = ["sample/1 7 14", "1 1 2", "2 2 4", "9 8 16", "10 10 20", "test-5 0 0"];
    assert_eq!(tests(&author), expected);
    let report = submit(&site, DOUBLES);
    assert_eq!(report["verdict"], "accepted");
    assert_eq!(report["code"]["tests"][4]["name"], "10");

    for (files, cause) in [
        (&[("11.ans", "22")][..], "no test of that name"),
        (&[("tests.zip", "PK")], "Unpack it"),
        (&[("9.in", "6")], "9.in has no answer"),
        (&[("a.in", "5"), ("a.ans", "10"), ("b.in", "5"), ("b.ans", "11")], "different answer for the test a"),
    ] {
        assert!(upload(&author, "tests", &[], files).expect(422).alert().contains(cause), "{cause}");
    }
    assert_eq!(tests(&author), expected);
    assert!(!stored_path(&site, "11\n").exists());

    fs::write(stored_path(&site, "20\n"), "").unwrap();
    fs::remove_file(stored_path(&site, "10\n")).unwrap();
    assert!(tests(&author)[4].contains("missing or damaged"));
    assert_eq!(notice(upload(&author, "tests", &[], &first[..2])), "Damaged copy mended: 10.");
    fs::write(stored_path(&site, "10\n"), "").unwrap();
    assert_eq!(notice(author.post(&at("tests"), &[("input", "10")])), "Damaged copy mended: 10.");
    author.post(&at("tests"), &[("input", "10")]).expect(409);
    assert_eq!(tests(&author), expected);
}

#[test]
fn a_test_is_read_whole_downloaded_and_edited_but_not_from_a_stale_form() {
    let (_site, author) = draft();
    add_program(&author, "reference", "a.py", DOUBLES).expect(303);
    let long = format!("3\n{}", "padding\n".repeat(40_000));
    upload(&author, "tests", &[], &[("long.in", &long), ("short.in", &long[..802])]).expect(303);
    assert_eq!(author.get(&at("tests/download?test=long&part=input")).text, long);
    assert!(!author.get(&at("tests/edit?test=long")).has("textarea[name=input]"));
    let form = author.get(&at("tests/edit?test=short"));
    assert_eq!(form.field("input").trim(), long[..802].trim());

    let seen = form.field("seen");
    let save = |input, seen: &str| {
        let fields = [("test", "short"), ("name", "short"), ("seen", seen), ("input", input), ("answer", "6")];
        author.post(&at("tests/edit"), &fields)
    };
    save("4", &seen).expect(303);
    assert_eq!(tests(&author)[1], "short 4 8");
    let stale = save("5", &seen).expect(409);
    assert_eq!(stale.field("input"), "5");
    author.post(&at("tests/remove"), &[("name", "short"), ("seen", &seen)]).expect(409);

    let fields = [("test", "short"), ("name", "first one"), ("seen", &stale.field("seen")), ("sample", "true")];
    let send =
        |fields: &[(&str, &str)]| author.upload(&at("tests/edit"), fields, &[("answer_file", "any.txt", b"8.0")]);
    assert!(send(&fields).expect(409).has("[name=answer_file][required]"));
    send(&[&fields[..], &[("choice", "save_anyway")]].concat()).expect(303);
    assert_eq!(tests(&author)[0], "first-one 4 8.0");
}

#[test]
fn a_games_row_is_edited_and_any_of_its_tests_downloaded() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let path = "/admin/problems/coins-margin/tests";
    let listed = admin.post(path, &[("row", "11 12 14")]).follow();
    let name = listed.first("#tests form:last-child [name=name]").attr("value").unwrap().to_owned();
    let seen = admin.get(&format!("{path}/edit?test={name}")).field("seen");
    let save = |row| {
        admin.post(&format!("{path}/edit"), &[("test", &name), ("name", "mine"), ("seen", &seen), ("input", row)])
    };
    assert!(save("1 x").expect(422).has("textarea[name=input]"));
    save("7 7").expect(303);
    assert_eq!(admin.get(&format!("{path}/download?test=mine&part=answer")).text, "14\n");
    assert!(admin.get(&format!("{path}/download?test=medium-rows&part=input")).text.len() > 200);
}

#[test]
fn the_checkers_flags_outlive_the_last_test_which_an_assignment_keeps() {
    let (site, author) = draft();
    set_limits(&author, "2", &[("checker_flags", "float_tolerance 0.1")]).expect(303);
    let add = || author.post(&at("tests"), &[("input", "3"), ("answer", "6.01")]).expect(303);
    let remove = || author.post(&at("tests/remove"), &[("name", "test-1")]);
    add();
    remove().expect(303);
    assert_eq!(author.get(&at("limits")).field("checker_flags"), "float_tolerance 0.1");

    let class = Class::new(author.clone(), "UTC");
    let points = [("points.double.code", "10")];
    let empty = author.post(&class.path("/assignments/new"), &assignment_form(&points));
    assert!(empty.expect(422).alert().contains("has no tests"));
    add();
    class.assign(&points);
    assert!(remove().expect(422).alert().contains("“Week 1” uses this problem"));
    assert_eq!(submit(&site, DOUBLES)["verdict"], "accepted");
}
