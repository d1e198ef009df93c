//! Whose work a rejudge covers, who decides on it, and what its starter may learn.

use super::{MISSED_ROW, REJUDGES, act, finished, nearly_right, start, verdicts};
use crate::hacks::solve;
use crate::support::{Class, Client, Reply, Site, at_minute, stone_game_contest};

/// A published copy of Stone Game that belongs to `owner`. Gives its slug.
fn own_problem(site: &Site, owner: &Client) -> String {
    owner.post("/admin/problems/stone-game/copy", &[]).expect(303);
    site.sql("UPDATE problems SET published = 1, revision = revision + 1 WHERE owner_id IS NOT NULL RETURNING slug")
        .remove(0)
}

fn cells(page: &Reply, table: &str) -> Vec<String> {
    page.select(&format!("{table} td")).into_iter().map(|cell| cell.text).collect()
}

fn waiting_for(staff: &Client) -> String {
    let rejudge = newest_of(staff);
    assert!(staff.get("/problems").has("#waiting-rejudges"));
    rejudge
}

/// Waits for it to finish.
fn newest_of(staff: &Client) -> String {
    let rejudge = staff.get(REJUDGES).first("#rejudges a").attr("href").unwrap().to_owned();
    finished(staff, &rejudge);
    rejudge
}

#[test]
fn an_owner_rejudges_all_practice_unseen_and_another_class_decides_on_its_grades() {
    let site = Site::start();
    let owner = site.instructor("owner-1");
    let slug = own_problem(&site, &owner);
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let enrolled = class.learner(&site, "learner-1");
    class.assign(&[(&format!("points.{slug}.code"), "10")]);
    let practising = site.learner("learner-2");
    let graded = solve(&enrolled, &slug, "c", &nearly_right());
    let practice = solve(&practising, &slug, "c", &nearly_right());
    owner.post(&format!("/admin/problems/{slug}/tests"), &[("row", MISSED_ROW)]).expect(303);

    // Naming a user would tell of that user's results.
    let named = owner.post(REJUDGES, &[("problem", &slug), ("user", "learner-2"), ("reason", "Why")]).expect(422);
    assert!(named.alert().contains("only work that you may see"));
    assert_eq!(named.field("reason"), "Why");

    let rejudge = start(&owner, &[("problem", &slug), ("reason", "A test was missing.")]);
    let preview = finished(&owner, &rejudge);
    assert!(preview.text_of("#remarks").contains("their instructors"));
    let tally = cells(&preview, "#tallies");
    assert_eq!([&tally[0], &tally[2], &tally[3]], ["1", "Accepted", "Wrong answer"]);
    act(&owner, &rejudge, "apply").expect(303);
    let result = practising.get(&format!("/submissions/{practice}"));
    assert_eq!(result.text_of("h1"), "Wrong answer");
    assert_eq!(result.text_of("#tests tr:has(.wrong_answer) th"), tally[4]);
    assert!(owner.get("/admin/audit").text_of("main").contains("Applied a rejudge of practice"));

    let theirs = waiting_for(&class.instructor);
    for page in [preview, owner.get(&rejudge), owner.get(REJUDGES), owner.get("/admin/audit")] {
        for secret in ["learner-", "Algorithms", &graded, &practice] {
            assert!(!page.text.contains(secret), "{secret}");
        }
    }
    owner.get(&theirs).expect(404);
    for action in ["apply", "discard"] {
        act(&owner, &theirs, action).expect(404);
    }
    let preview = finished(&class.instructor, &theirs);
    assert_eq!(cells(&preview, "#grades"), ["learner-1", "Week 1", "10", "0"]);
    assert_eq!(preview.text_of("#changes .failed-test"), tally[4]);
    assert_eq!(preview.field("reason"), "A test was missing.");
    assert!(owner.get(REJUDGES).text_of("#handed-over").contains("Left to them"));
    act(&class.instructor, &theirs, "discard").expect(303);
    assert!(owner.get(REJUDGES).text_of("#handed-over").contains("Discarded"));
    assert!(!class.instructor.get("/problems").has("#waiting-rejudges"));
    let result = enrolled.get(&format!("/submissions/{graded}"));
    assert!(result.text_of("h1") == "Accepted" && !result.has("#unread-notices"));

    // Using a problem gives no reach over other people's learners.
    let own_class = start(&class.instructor, &[("problem", &slug)]);
    let preview = finished(&class.instructor, &own_class);
    assert!(preview.text_of("#tally").starts_with("1 of 1") && preview.text_of("#remarks").contains("cannot edit"));
}

#[test]
fn a_contests_jury_decides_and_its_freeze_holds_against_the_problems_editor() {
    let (site, contest, slug) = stone_game_contest(&[("freeze_minutes", "60"), ("team_size", "2")]);
    let editor = site.instructor("editor-1");
    contest.juror.post(&format!("/admin/problems/{slug}/sharing"), &[("name", "editor-1")]).expect(303);
    let author = site.learner("learner-1");
    author.post(&contest.path("/enter"), &[("name", "Pair")]).expect(303);
    let teammate = site.learner("learner-2");
    site.sql(
        "INSERT INTO team_members SELECT u.id, t.contest_id, t.id FROM users u, teams t WHERE u.name = 'learner-2'",
    );
    let onlooker = site.learner("learner-3");
    at_minute(&site, 70);
    solve(&author, &slug, "c", &nearly_right());
    editor.post(&format!("/admin/problems/{slug}/tests"), &[("row", MISSED_ROW)]).expect(303);
    let board = || onlooker.get(&contest.path("/standings.csv")).expect(200).text;
    let frozen = board();

    let [hit, miss] = ["accepted", "wrong_answer"]
        .map(|verdict| editor.post(REJUDGES, &[("problem", &slug), ("verdict", verdict)]).expect(422).alert());
    assert!(hit == miss && hit.contains("frozen contests"), "{hit}");
    let list = editor.post(REJUDGES, &[("problem", &slug)]).follow();
    assert!(list.text_of(".notice").contains("their juries") && !list.has("#rejudges"));

    let rejudge = waiting_for(&contest.juror);
    assert_eq!(verdicts(&finished(&contest.juror, &rejudge), "#changes"), ["Accepted", "Wrong answer"]);
    act(&contest.juror, &rejudge, "apply").expect(303);
    for member in [&author, &teammate] {
        let notices = member.get("/notices");
        assert_eq!(verdicts(&notices, ".change"), ["Accepted", "Wrong answer"]);
        assert!(!notices.text_of(".cause").contains("fails on"));
    }
    assert!(!onlooker.get("/notices").has(".change"));
    assert_eq!(board(), frozen);

    // One that changes nothing asks nothing of the jury.
    editor.post(REJUDGES, &[("problem", &slug)]).expect(303);
    newest_of(&contest.juror);
    at_minute(&site, 121);
    assert!(!contest.juror.get("/problems").has("#waiting-rejudges"));
    let settings = contest.juror.post(&contest.path("/finalize"), &[]).expect(303).follow();
    assert!(settings.text_of("#contest-stage").contains("final") && settings.has("#contest-frozen:not([hidden])"));
    assert!(contest.juror.get(&contest.path("/settings")).has("#reveal-reminder"));
    assert!(editor.post(REJUDGES, &[("problem", &slug)]).expect(422).alert().contains("standings are final"));
}
