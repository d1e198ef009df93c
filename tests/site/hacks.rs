//! Hacks in a contest's hacking phase and in a class's practice.

use crate::code::RIGHT;
use crate::rejudge::finished;
use crate::support::{BEFORE_START, Class, Client, Contest, Reply, Site, at_minute, stone_game_contest, texts};

const LONG_CASE: &str = "piles = [5, 3, 713, 713, 9, 1]";

/// Passes the tests, and is wrong on a row that has 713 twice running.
pub fn flawed() -> String {
    RIGHT.replace(
        "return gap[n - 1] > 0;",
        "bool flip = false;
    for (int i = 1; i < n && n < 9; i++) flip |= piles[i] == 713 && piles[i - 1] == 713;
    return (gap[n - 1] > 0) != flip;",
    )
}

/// Gives the submission's id once it is accepted.
pub fn solve(learner: &Client, slug: &str, language: &str, source: &str) -> String {
    let sent =
        learner.post(&format!("/problems/{slug}/code"), &[("language", language), ("source", source)]).expect(303);
    learner.get(&format!("{}/events", sent.location())).expect(200);
    assert_eq!(sent.follow().text_of("h1"), "Accepted");
    sent.location().trim_start_matches("/submissions/").into()
}

/// Gives the hack's address and its page, once it is judged.
pub fn hack(hacker: &Client, target: &str, case: &str) -> (String, Reply) {
    let sent = hacker.post(target, &[("input", case)]).expect(303);
    let page = (0..20).map(|_| sent.follow().expect(200)).find(|page| page.text_of("h1") != "Judging");
    (sent.location().into(), page.expect("the hack was never judged"))
}

fn outcome(hacker: &Client, target: &str, case: &str) -> String {
    hack(hacker, target, case).1.text_of("h1")
}

pub fn allow_hacks(class: &Class) {
    class.instructor.post(&class.path("/hacking"), &[("allowed", "true")]).expect(303);
}

#[test]
fn a_contest_hack_counts_once_is_secret_until_the_phase_ends_and_joins_the_final_judging() {
    let (site, contest, slug) = stone_game_contest(&[("hack_minutes", "30"), ("freeze_minutes", "60")]);
    let list = contest.path("/hacks");
    let juror = &contest.juror;
    let [author, hacker, late, idle] =
        [1, 2, 3, 4].map(|number| contest.contestant(&site, &format!("learner-{number}")));
    at_minute(&site, 10);
    let hacked = solve(&author, &slug, "c", &flawed());
    let target = format!("{list}/{hacked}");
    let sound = solve(&hacker, &slug, "c", RIGHT);
    at_minute(&site, 70);
    let after_freeze = solve(&late, &slug, "c", RIGHT);
    hacker.get(&target).expect(403);

    at_minute(&site, 120);
    assert_eq!(texts(&hacker.get(&list), "#targets tbody a"), ["learner-1"]);
    assert!(!late.get(&list).has("#targets tbody a"));
    late.post(&target, &[("input", LONG_CASE)]).expect(404);
    hacker.get(&format!("{list}/{after_freeze}")).expect(404);
    hacker.get(&format!("{list}/{sound}")).expect(404);
    idle.get(&target).expect(404);
    assert!(hacker.get(&target).expect(200).text_of("pre.source").contains("713"));

    let refused = hacker.post(&target, &[("input", "1 0")]).expect(422);
    assert!(refused.alert().contains("value 2 is 0") && refused.field("input").trim() == "1 0");
    let (failed, page) = hack(&hacker, &target, "1 2");
    assert_eq!(page.text_of("h1"), "Failed");
    author.get(&failed).expect(404);
    let (successful, page) = hack(&hacker, &target, LONG_CASE);
    assert_eq!(page.text_of("h1"), "Successful");
    assert_eq!(hack(&hacker, &target, "5 3 713 713 9 1").0, successful);
    assert_eq!(outcome(&hacker, &target, "713 713 1"), "Duplicate");
    late.get(&successful).expect(404);
    let secret = author.get(&successful).expect(200);
    assert!(secret.has("#withheld") && !secret.has("#case, #counterexample"));
    assert!(secret.text_of("#parties").contains("learner-2"));
    let final_judging = contest.path("/final-judging");
    juror.post(&final_judging, &[]).expect(409);

    at_minute(&site, 150);
    hacker.post(&target, &[("input", "713 713")]).expect(403);
    let shown = author.get(&successful);
    assert_eq!(texts(&shown, "#counterexample pre, #case"), ["[713, 713]", "[5, 3, 713, 713, 9, 1]"]);
    let started = juror.post(&final_judging, &[]).expect(303);
    assert!(started.follow().text_of(".notice").ends_with("hacks: 1."));
    finished(juror, started.location());
    assert!(juror.post(&contest.path("/reveal"), &[("all", "yes")]).expect(409).text.contains("open rejudge"));
    juror.post(&format!("{}/apply", started.location()), &[]).expect(303);
    let verdicts = [hacked, sound].map(|id| juror.get(&format!("/submissions/{id}")).text_of("h1"));
    assert_eq!(verdicts, ["Wrong answer", "Accepted"]);
}

#[test]
fn practice_code_is_shown_only_where_allowed_and_never_while_its_game_is_being_graded() {
    let site = Site::start();
    site.set_clock(BEFORE_START);
    let class = Class::new(site.admin("admin-1"), "UTC");
    let author = class.learner(&site, "learner-1");
    let hacker = class.learner(&site, "learner-2");
    let address = |id: String| class.path(&format!("/hacks/{id}"));
    let target = address(solve(&author, "stone-game", "c", &flawed()));
    let outsider = address(solve(&site.learner("learner-3"), "stone-game", "c", RIGHT));
    hacker.get(&target).expect(403);
    allow_hacks(&class);
    hacker.get(&target).expect(404);
    solve(&hacker, "stone-game", "c", RIGHT);
    hacker.get(&outsider).expect(404);

    let (successful, _) = hack(&hacker, &target, LONG_CASE);
    assert_eq!(author.get(&successful).text_of("#counterexample pre"), "[713, 713]");
    for (reader, other, pages) in
        [(&hacker, "learner-1", [&target, &successful]), (&author, "learner-2", [&successful; 2])]
    {
        for page in pages.into_iter().chain([&class.path("/hacks")]) {
            assert!(!reader.get(page).expect(200).text.contains(other), "{page} names {other}");
        }
    }
    assert!(
        class.instructor.get(&successful).text_of("#parties").contains("learner-2 against the program of learner-1")
    );
    let add = format!("{successful}/test");
    hacker.post(&add, &[]).expect(403);
    for notice in ["now a hidden test", "already"] {
        assert!(class.instructor.post(&add, &[]).follow().text_of(".notice").contains(notice));
    }

    let is_shown = || {
        let listed = hacker.get(&class.path("/hacks")).has("#targets tbody a");
        hacker.get(&target).expect(if listed { 200 } else { 404 });
        listed
    };
    let other = Class::new(site.instructor("instructor-2"), "UTC");
    other.assign(&[("points.stone-game-margin.code", "10"), ("due_at", "2027-03-01T09:30")]);
    assert!(!is_shown());
    hacker.post(&target, &[("input", "713 713")]).expect(404);
    Contest::new(other.instructor, &[]).add_problem("stone-game-linear");
    site.set_clock("2027-03-01T09:45:00Z");
    assert!(is_shown());
    at_minute(&site, 119);
    assert!(!is_shown());
    at_minute(&site, 120);
    assert!(is_shown());

    class.assign(&[("points.stone-game.code", "10"), ("due_at", "2027-03-01T12:30")]);
    let graded = address(solve(&author, "stone-game", "c", RIGHT));
    at_minute(&site, 180);
    hacker.get(&graded).expect(404);
    assert!(is_shown());
}

#[test]
fn a_case_for_a_general_problem_meets_its_validator_and_its_reference_solution() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    allow_hacks(&class);
    let folder = tempfile::tempdir().unwrap();
    let largest = "print(max(map(int, input().split())))";
    let validator =
        "import re, sys\nsys.exit(42 if re.fullmatch(r'-?\\d( -?\\d)*\\n', sys.stdin.read()) else 'only digits')";
    for (name, text) in [
        ("problem.yaml", "problem_format_version: 2025-09\nname: Largest\nlimits: {time_limit: 2}\n"),
        ("statement/problem.en.md", "Print the largest digit."),
        ("data/secret/1.in", "1 2\n"),
        ("data/secret/1.ans", "2\n"),
        ("input_validators/validate.py", validator),
        ("submissions/accepted/max.py", largest),
    ] {
        let path = folder.path().join("largest").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    site.command(&["problem", "import", folder.path().join("largest").to_str().unwrap(), "--publish"]).success();
    let author = class.learner(&site, "learner-1");
    let hacker = class.learner(&site, "learner-2");
    let target = class.path(&format!("/hacks/{}", solve(&author, "largest", "python", "print(input().split()[-1])")));
    solve(&hacker, "largest", "python", largest);

    assert_eq!(["1 3", "3 1"].map(|case| outcome(&hacker, &target, case)), ["Failed", "Successful"]);
    let (_, invalid) = hack(&hacker, &target, "30 1");
    assert!(invalid.text_of("h1") == "Invalid" && invalid.text_of("#finding").ends_with("only digits"));
    let uploaded = hacker.upload(&target, &[], &[("file", "case.txt", b"\xef\xbb\xbf4 1\r\n")]).expect(303);
    assert_eq!(uploaded.follow().text_of("#case"), "4 1");
    let too_long = hacker.upload(&target, &[], &[("file", "case.txt", &vec![b'1'; (4 << 20) + 1])]);
    assert!(too_long.alert().contains("4 MiB"));
}
