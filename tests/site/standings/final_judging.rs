//! From the hacking phase to the final standings.

use super::{decide, table};
use crate::code::RIGHT;
use crate::hacks::{flawed, hack, solve};
use crate::personal_data::{erase, files_hold};
use crate::rejudge::finished;
use crate::support::{Client, Contest, Site, at_minute, stone_game_contest};

/// In its hacking phase. The first contestant's program, at the address given, can be hacked by the others.
fn round<const N: usize>(names: [&str; N]) -> (Site, Contest, [Client; N], String) {
    let (site, contest, slug) = stone_game_contest(&[("hack_minutes", "30")]);
    let contestants = names.map(|name| contest.contestant(&site, name));
    at_minute(&site, 10);
    let source = format!("#warning source-to-forget\n{}", flawed());
    let target = contest.path(&format!("/hacks/{}", solve(&contestants[0], &slug, "c", &source)));
    at_minute(&site, 30);
    for hacker in &contestants[1..] {
        solve(hacker, &slug, "c", RIGHT);
    }
    at_minute(&site, 120);
    (site, contest, contestants, target)
}

fn apply(contest: &Contest, rejudge: &str) {
    finished(&contest.juror, rejudge);
    contest.juror.post(&format!("{rejudge}/apply"), &[]).expect(303);
}

#[test]
fn the_standings_wait_for_one_final_judging_on_every_hack() {
    let (site, contest, [_, hacker], target) = round(["author-1", "hacker-1"]);
    hack(&hacker, &target, "713 713");
    // Earlier successes, as against other teams, fill the problem past its limit on typed tests.
    site.sql(
        "UPDATE hacks SET id = 1000;
         WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 200)
         INSERT INTO hacks (id, public_id, user_id, team_id, target_id, outcome, created_at, report, input)
         SELECT n, printf('00000000-0000-4000-8000-%012d', n), user_id, team_id, target_id, outcome, created_at, report,
                printf('[%d, 977, 3]', n)
         FROM numbers, hacks",
    );
    at_minute(&site, 150);
    let juror = &contest.juror;
    let finalize = || juror.post(&contest.path("/finalize"), &[]);
    let path = contest.path("/final-judging");
    let start = || juror.post(&path, &[]).expect(303).location().to_owned();
    assert!(finalize().expect(409).alert().contains("final judging"));
    juror.post(&format!("{}/discard", start()), &[]).expect(303);
    assert!(finalize().expect(409).alert().contains("final judging"));

    let other_tab = site.sign_in("juror-1");
    let (rejudge, other) = std::thread::scope(|scope| {
        let other = scope.spawn(|| other_tab.post(&path, &[]).expect(303).location().to_owned());
        (start(), other.join().unwrap())
    });
    assert_eq!(rejudge, other);
    finalize().expect(409);
    apply(&contest, &rejudge);
    assert_eq!(start(), rejudge);
    assert_eq!(site.sql("SELECT state FROM rejudges ORDER BY id"), ["discarded", "applied"]);
    finalize().expect(303);
    assert_eq!(table(juror, &contest.path(""))[1], "2,author-1,0,0,0,,1,0");
}

#[test]
fn a_disqualified_teams_hack_makes_no_other_a_duplicate() {
    let (_site, contest, [_, first, second], target) = round(["author-1", "first-1", "second-1"]);
    let (void, _) = hack(&first, &target, "713 713");
    assert!(!first.get(&void).has("#disqualified"));
    decide(&contest, "first-1", "disqualify");
    assert!(first.get(&void).has("#disqualified"));
    assert_eq!(contest.juror.get(&contest.path("/hacks")).text_of("#hacks td"), "Successful Team disqualified");
    assert_eq!(second.get(&contest.path("/hacks")).text_of(".solved-problems a"), "A. Stone Game");
    assert_eq!(second.get(&contest.path("/hacks")).text_of("#targets tbody td:last-child"), "Standing");
    let (later, page) = hack(&second, &target, "713 713 1");
    assert_eq!(page.text_of("h1"), "Successful");
    for (action, outcome, row) in [
        ("reinstate", "Duplicate", "3,second-1,1,30,0,30,1,0"),
        ("disqualify", "Successful", "2,second-1,1,20,1,30,1,0"),
    ] {
        decide(&contest, "first-1", action);
        assert_eq!(second.get(&later).text_of("h1"), outcome);
        assert_eq!(table(&second, &contest.path("")).pop().unwrap(), row);
    }
}

#[test]
fn a_hack_whose_case_was_erased_has_no_heading_for_it() {
    let (site, contest, [_, hacker], target) = round(["author-1", "hacker-1"]);
    let (address, _) = hack(&hacker, &target, "713 713");
    at_minute(&site, 150);
    apply(&contest, contest.juror.post(&contest.path("/final-judging"), &[]).expect(303).location());
    contest.juror.post(&contest.path("/finalize"), &[]).expect(303);
    assert!(contest.juror.get(&address).has("#case"));
    erase(&site.admin("admin-1"), "hacker-1", "hacker-1").expect(303);
    assert!(!contest.juror.get(&address).expect(200).has("#case"));
}

#[test]
fn erasing_contestants_changes_only_their_names_in_finished_standings() {
    let (site, contest, [_, hacker, late], target) = round(["author-to-forget", "hacker-to-forget", "learner-3"]);
    hack(&hacker, &target, "713 713");
    hack(&late, &target, "713 713 1");
    at_minute(&site, 150);
    let admin = site.admin("admin-1");
    let figures = || {
        let without_name =
            |line: &String| line.split(',').take(1).chain(line.split(',').skip(2)).collect::<Vec<_>>().join(",");
        table(&admin, &contest.path("")).iter().map(without_name).collect::<Vec<_>>()
    };
    let before = figures();
    assert_eq!(before, ["1,1,10,0,10,1,0", "2,1,20,1,30,1,0", "3,1,30,0,30,1,0"]);
    // With no source, the hacked program would stay accepted.
    assert!(erase(&admin, "author-to-forget", "author-to-forget").expect(409).alert().contains("final judging"));
    assert_eq!(figures(), before);

    apply(&contest, contest.juror.post(&contest.path("/final-judging"), &[]).expect(303).location());
    erase(&admin, "hacker-to-forget", "hacker-to-forget").expect(303);
    contest.juror.post(&contest.path("/finalize"), &[]).expect(303);
    let last = figures();
    assert_eq!(last, ["1,1,20,1,30,1,0", "2,1,30,0,30,1,0", "3,0,0,0,,1,0"]);
    assert!(files_hold(&site, "source-to-forget"));
    erase(&admin, "author-to-forget", "author-to-forget").expect(303);
    assert_eq!(figures(), last);
    assert!(!files_hold(&site, "to-forget"));
    let pages = "SELECT '/submissions/' || public_id FROM submissions; SELECT '/hacks/' || public_id FROM hacks";
    for page in site.sql(pages).into_iter().chain(["/teams", "/hacks", "/submissions"].map(|page| contest.path(page))) {
        admin.get(&page).expect(200);
    }
}

#[test]
fn the_final_judging_covers_no_work_outside_its_contest() {
    let (site, contest, [_, hacker], target) = round(["author-1", "hacker-1"]);
    hack(&hacker, &target, "713 713");
    contest.juror.post("/problems/stone-game/tests", &[("cases", "[1] => true")]).expect(303);
    at_minute(&site, 150);
    contest.juror.post(&contest.path("/final-judging"), &[]).expect(303);
    assert_eq!(contest.juror.get("/admin/rejudges").select("#rejudges a").len(), 1);
}
