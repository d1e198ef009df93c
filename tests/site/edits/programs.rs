//! Replacing programs, and the answers that follow the reference solution.

use super::{DOUBLES, SQUARES, add_program, at, draft, notice, submit, tests, upload};
use crate::support::{Client, Reply};

/// Opens a program, and sends its form as it is shown but for `changes`.
fn edit(author: &Client, [role, name]: [&str; 2], changes: &[(&str, &str)], files: &[(&str, &str)]) -> Reply {
    let form = author.get(&at(&format!("programs?role={role}&name={name}")));
    let source = form.field("source");
    let seen = form.field("seen");
    let mut fields = vec![("role", role), ("name", name), ("source", &source), ("seen", &seen)];
    fields.retain(|(field, _)| changes.iter().all(|(changed, _)| changed != field));
    upload(author, "programs", &[&fields, changes].concat(), files)
}

fn listed(author: &Client) -> Vec<String> {
    let page = author.get(&at("programs"));
    let roles = page.select("#programs input[name=role]");
    let names = page.select("#programs strong");
    roles.iter().zip(names).map(|(role, name)| format!("{} {}", role.attr("value").unwrap(), name.text)).collect()
}

#[test]
fn a_program_that_is_uploaded_renamed_or_given_another_role_leaves_nothing_of_the_old_one() {
    let (site, author) = draft();
    author.post(&at("tests"), &[("input", "3"), ("answer", "6")]).expect(303);
    add_program(&author, "checker", "check.py", "exit(43)").expect(303);
    let both = edit(&author, ["checker", "check.py"], &[("source", "exit(1)")], &[("fixed.py", "exit(42)")]);
    assert!(both.expect(422).alert().contains("both a source in the box and fixed.py"));
    assert!(edit(&author, ["checker", "check.py"], &[], &[("fixed.py", "")]).expect(422).alert().contains("is empty"));
    edit(&author, ["checker", "check.py"], &[], &[("fixed (1).py", "exit(42)")]).expect(303);
    assert_eq!(listed(&author), ["checker fixed-1.py"]);
    assert_eq!(submit(&site, SQUARES)["verdict"], "accepted");

    edit(&author, ["checker", "fixed-1.py"], &[("role", "validator")], &[]).expect(303);
    assert_eq!(submit(&site, SQUARES)["verdict"], "wrong_answer");
    edit(&author, ["validator", "fixed-1.py"], &[("name", "none.py"), ("source", "exit('no')")], &[]).expect(303);
    let asked = add_program(&author, "validator", "all.py", "exit(42)").expect(409);
    assert!(asked.text_of("#replaces").contains("none.py") && asked.has("[value=add_beside]"));
    let seen = asked.field("seen");
    let beside = [("role", "validator"), ("name", "all.py"), ("source", "exit(42)"), ("choice", "add_beside")];
    author.post(&at("programs"), &[&beside[..], &[("seen", &seen)]].concat()).expect(303);
    assert_eq!(listed(&author), ["validator none.py", "validator all.py"]);
    let taken = edit(&author, ["validator", "none.py"], &[("name", "all.py")], &[]);
    assert!(taken.expect(422).alert().contains("all.py is in the way"));
}

#[test]
fn a_checktestdata_script_is_saved_as_a_validator_and_guards_trials() {
    let (site, author) = draft();
    author.post(&at("tests"), &[("input", "3"), ("answer", "6")]).expect(303);
    add_program(&author, "reference", "doubles.py", DOUBLES).expect(303);
    assert!(add_program(&author, "validator", "digit.ctd", "INT(1 9)").expect(422).alert().contains("expected `,`"));
    add_program(&author, "validator", "digit.ctd", "INT(1, 9) NEWLINE").expect(303);
    let api = site.api("admin-1");
    let trial = |input| {
        let body = serde_json::json!({"language": "python", "source": SQUARES, "input": input});
        let id = api.post("/problems/double/trials", body).expect(201).json()["id"].clone();
        api.get(&format!("/trials/{}?wait=120", id.as_str().unwrap())).json()["report"].clone()
    };
    assert_eq!(trial("4")["expected"], "8");
    let illegal = trial("10");
    assert!(
        illegal["expected"].is_null() && illegal["notes"].to_string().contains("10 is not from 1 to 9"),
        "{illegal}"
    );
}

#[test]
fn the_answers_that_a_reference_solution_made_change_with_it_and_given_ones_stay() {
    let (site, author) = draft();
    add_program(&author, "reference", "squares.py", SQUARES).expect(303);
    author.post(&at("tests"), &[("input", "3")]).expect(303);
    author.post(&at("tests"), &[("input", "5"), ("answer", "25")]).expect(303);
    let crashing = edit(&author, ["reference", "squares.py"], &[("source", "exit(1)")], &[]);
    assert!(crashing.expect(422).alert().contains("test-1 would have no answer"));

    let asked = upload(&author, "programs", &[("role", "reference")], &[("doubles.py", DOUBLES)]).expect(409);
    assert!(asked.alert().contains("doubles.py disagrees with squares.py"));
    let again = ["name", "source", "seen"].map(|field| asked.field(field));
    let said = notice(author.post(&at("programs"), &[("name", &again[0]), ("source", &again[1]), ("seen", &again[2])]));
    assert!(said.contains("One answer changed") && said.contains("given for the test test-2"), "{said}");
    assert_eq!(listed(&author), ["reference doubles.py"]);
    assert_eq!(tests(&author), ["test-1 3 6", "test-2 5 25"]);
    upload(&author, "tests", &[], &[("test-2.ans", "10")]).expect(303);
    assert_eq!(submit(&site, DOUBLES)["verdict"], "accepted");

    // Whichever is first gives the answers.
    add_program(&author, "wrong", "squares.py", SQUARES).expect(303);
    edit(&author, ["wrong", "squares.py"], &[("role", "reference")], &[]).expect(303);
    edit(&author, ["reference", "doubles.py"], &[("role", "slow")], &[]).expect(303);
    assert_eq!(listed(&author), ["reference squares.py", "slow doubles.py"]);
    assert_eq!(tests(&author), ["test-1 3 9", "test-2 5 10"]);
}

#[test]
fn released_tests_follow_the_solution_that_made_them_and_lose_their_digests_for_learners() {
    let (site, author) = draft();
    add_program(&author, "reference", "a.py", SQUARES).expect(303);
    author.post(&at("tests"), &[("input", "3"), ("answer", "9")]).expect(303);
    author.post(&at("tests"), &[("input", "4"), ("answer", "7"), ("choice", "save_anyway")]).expect(303);
    site.sql(
        "UPDATE problem_versions SET spec = json_set(spec, '$.tests[0].name', 'added-fd63e651', '$.tests[1].name', '1-0a1b2c3d')
         WHERE id = (SELECT max(id) FROM problem_versions);
         UPDATE problems SET revision = revision + 1",
    );
    edit(&author, ["reference", "a.py"], &[("source", DOUBLES)], &[]).expect(303);
    assert_eq!(tests(&author), ["added-fd63e651 3 6", "1-0a1b2c3d 4 7"]);
    upload(&author, "tests", &[], &[("1.ans", "8")]).expect(303);
    let accepted = submit(&site, DOUBLES);
    assert_eq!(accepted["verdict"], "accepted");
    let page = author.get(&format!("/submissions/{}", accepted["id"].as_str().unwrap()));
    assert_eq!(page.select("#tests tbody th").iter().map(|cell| &cell.text).collect::<Vec<_>>(), ["test-1", "1"]);
}
