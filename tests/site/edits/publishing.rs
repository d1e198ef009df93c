//! Publishing verifies first.

use std::fs;

use super::{DOUBLES, SQUARES, at, import, stored_path, upload};
use crate::support::{Client, Reply, Site, wait_until};

const WRONG_ANSWER: (&str, &str) = ("data/secret/1.ans", "7\n");

fn publish(author: &Client) -> Reply {
    author.post(&at("published"), &[("published", "true")])
}

fn report(author: &Client, slug: &str) -> Reply {
    let path = format!("/admin/problems/{slug}/verify");
    author.post(&path, &[]).expect(303);
    wait_until("it is verified", || !author.get(&path).has("#running"));
    author.get(&path)
}

#[test]
fn import_publishes_unless_a_right_program_could_be_failed() {
    let site = Site::start();
    let no_solution = ("submissions/accepted/doubles.py", "#!/usr/bin/python2\n");
    for (changes, cause) in [
        (
            &[WRONG_ANSWER][..],
            "doubles.py gets “Wrong answer” on the test secret/1, but a reference solution must pass",
        ),
        (&[("input_validators/even.py", "exit(43 if int(input()) % 2 else 42)")], "secret/1 is refused by even.py"),
        (&[("output_validator/check.py", "exit(0)")], "must exit with 42 or 43"),
        (&[("input_validators/none.py", "exit('no')")], "none.py: no. Verifying found 1 more"),
        (&[no_solution, ("data/secret/2.in", "3\n"), ("data/secret/2.ans", "7\n")], "one input and different answers"),
    ] {
        let refusal = import(&site, changes, &["--publish"]).failure();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!(fs::read_dir(site.data_dir().join("files")).unwrap().count(), 0);

    let weak = [("submissions/wrong_answer/right.py", DOUBLES), ("submissions/time_limit_exceeded/quick.py", SQUARES)];
    import(&site, &weak, &["--publish"]).success();
    import(&site, &[WRONG_ANSWER], &["--replace", "--publish"]).failure();
    assert!(site.admin("admin-1").get(&at("tests")).text_of(".eyebrow").starts_with("Version 1 · Published"));
}

#[test]
fn a_machine_with_no_sandbox_publishes_only_on_the_operators_word() {
    let site = Site::builder().stopped();
    let flags = ["--sandbox", "none", "--publish", "--unverified"];
    assert!(import(&site, &[], &flags[..3]).failure().contains("cannot be verified"));
    import(&site, &[], &flags).success();
    assert_eq!(site.sql("SELECT published FROM problems WHERE slug = 'double'"), ["1"]);
}

#[test]
fn each_page_that_publishes_verifies_first_and_what_is_published_stays_so() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    import(&site, &[WRONG_ANSWER], &[]).success();
    let text = [("title", "Twice"), ("statement", "Double."), ("editorial", ""), ("revision", "999"), ("publish", "1")];
    for refused in [publish(&admin), admin.post("/admin/problems/double", &text)] {
        assert!(refused.alert().contains("a right program could be failed") && refused.has("#findings .tag"));
        assert_eq!(refused.text_of("[aria-label='This problem'] [aria-current]"), "Verify");
    }
    site.visitor().get("/problems/double").expect(404);

    upload(&admin, "tests", &[], &[("1.ans", "6")]).expect(303);
    fs::remove_file(stored_path(&site, "3\n")).unwrap();
    let broken = publish(&admin).expect(503);
    assert!(broken.alert().contains("fault of this machine") && !broken.has("#findings"));
    assert!(admin.get(&at("verify")).has("#interrupted"));
    fs::write(stored_path(&site, "3\n"), "3\n").unwrap();
    publish(&admin).expect(303);
    assert_eq!(site.visitor().get("/problems/double").text_of("h1"), "Twice");

    upload(&admin, "tests", &[("choice", "save_anyway")], &[("1.ans", "7")]).expect(303);
    assert!(report(&admin, "double").text_of("#unfair").contains("stays published"));
    publish(&admin).expect(303);
    site.visitor().get("/problems/double").expect(200);
}

#[test]
fn verifying_a_game_runs_a_validator_and_a_right_and_a_wrong_program_on_its_tests() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let page = report(&admin, "coins-margin");
    assert!(page.text_of("#summary").starts_with("Verified") && page.text.contains("inputs pass validation"));
    let verdicts: Vec<_> = page.select("#solutions .verdict").into_iter().map(|verdict| verdict.text).collect();
    assert_eq!(verdicts, ["Accepted", "Wrong answer"]);
}
