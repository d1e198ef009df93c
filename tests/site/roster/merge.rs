//! Merging a learner's two accounts.

use super::{apply, grades, import, new_class, preview, records, remove, set_grade, user_id};
use crate::answers::stones_margin;
use crate::personal_data::erase;
use crate::support::{Class, Client, Reply, Site, texts};

const PROBLEM: &str = "/problems/stone-game";
const ANSWER: (&str, &str) = ("points.stone-game.answer", "10");
const OTHER_PART: (&str, &str) = ("points.take-three.tests", "10");

/// A merge deals with what these hold of the class, in `course/edit_class/merge.rs`.
const MERGED: &[&str] = &[
    "extensions.user_id",
    "former_members.user_id",
    "games.user_id",
    "grade_overrides.user_id",
    "hacks.user_id",
    "leaderboard_points.user_id",
    "members.user_id",
    "merged_accounts.into_id",
    "merged_accounts.user_id",
    "notices.user_id",
    "questions.user_id",
    "submissions.user_id",
    "window_starts.user_id",
];
/// These belong to an account and not to a class, or say who did something.
const LEFT_ALONE: &[&str] = &[
    "bug_note_reads.user_id",
    "bug_notes.author_id",
    "api_tokens.user_id",
    "audit_log.actor_id",
    "audit_log.subject_id",
    "clarifications.asker_id",
    "comments.author_id",
    "contest_invitations.user_id",
    "editorial_openings.user_id",
    "hint_openings.user_id",
    "jobs.user_id",
    "jurors.user_id",
    "passwords.user_id",
    "problem_shares.user_id",
    "problems.owner_id",
    "rejudges.user_id",
    "reset_links.maker_id",
    "reset_links.user_id",
    "roster_layouts.user_id",
    "sessions.user_id",
    "team_members.user_id",
    "traces.user_id",
    "tracks.owner_id",
    "trials.user_id",
];

fn merge(site: &Site, class: &Class, stays: &str, leaves: &str) -> Reply {
    merge_with(site, class, stays, leaves, &[])
}

fn merge_page(site: &Site, class: &Class, stays: &str, leaves: &str) -> Reply {
    let path = format!("/people/{}/merge?other={}", user_id(site, stays), user_id(site, leaves));
    class.instructor.get(&class.path(&path)).expect(200)
}

/// The field of each question about a grade.
fn questions(page: &Reply) -> Vec<String> {
    page.select("#grades [value=attempts]").iter().map(|input| input.attr("name").unwrap().to_owned()).collect()
}

fn merge_with(site: &Site, class: &Class, stays: &str, leaves: &str, answers: &[(&str, &str)]) -> Reply {
    let stays = user_id(site, stays);
    let leaves = user_id(site, leaves);
    let fields = [("other", &*leaves), ("stays", &*stays), ("record", &*leaves)];
    class.instructor.post(&class.path(&format!("/people/{stays}/merge")), &[&fields, answers].concat())
}

/// Returns the address of the submission.
fn answer(learner: &Client, is_right: bool) -> String {
    let page = learner.get(&format!("{PROBLEM}?kind=answer")).expect(200);
    let row: Vec<i64> = page.select("#dealt .coin").iter().map(|coin| coin.text.parse().unwrap()).collect();
    let margin = stones_margin(&row) + i64::from(!is_right);
    let fields = [
        ("question", page.field("question")),
        ("first_wins", (margin > 0).to_string()),
        ("margin", margin.to_string()),
    ];
    let fields: Vec<_> = fields.iter().map(|(name, value)| (*name, value.as_str())).collect();
    learner.post(&format!("{PROBLEM}/answer"), &fields).expect(303).location().into()
}

#[test]
fn a_merge_has_a_rule_for_everything_that_refers_to_a_user() {
    let mut expected = [MERGED, LEFT_ALONE].concat();
    expected.sort_unstable();
    let found = Site::start().sql(
        "SELECT t.name || '.' || k.\"from\" FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
         WHERE t.type = 'table' AND k.\"table\" = 'users' ORDER BY 1",
    );
    assert_eq!(found, expected, "decide what a merge does with a new reference, and list it above");
}

#[test]
fn a_merge_moves_the_classs_work_and_nothing_else() {
    let site = Site::start();
    let class = new_class(&site);
    let stays = class.learner(&site, "stays");
    let leaves = class.learner(&site, "leaves");
    let foreign = Class::new(site.instructor("instructor-2"), "UTC");
    foreign.admit(&leaves);
    let practice = answer(&leaves, true);
    foreign.assign(&[OTHER_PART]);
    let elsewhere = leaves.post("/problems/take-three/tests", &[("cases", "[1] => first")]).expect(303);
    let week = class.assign(&[ANSWER]);
    answer(&stays, false);
    let right = answer(&leaves, true);
    class.instructor.post(&format!("{right}/comments"), &[("text", "Well done")]).expect(303);
    // Given to the account that seemed to have done nothing.
    set_grade(&site, &class, &week, "stays", "0");
    for (name, due_at) in [("leaves", "2099-03-01T00:00"), ("stays", "2099-02-01T00:00")] {
        let extension = [("learner", name), ("due_at", due_at)];
        class.instructor.post(&format!("/assignments/{week}/extensions"), &extension).expect(303);
    }

    let asked = questions(&merge_page(&site, &class, "stays", "leaves"));
    merge_with(&site, &class, "stays", "leaves", &[(&asked[0], "attempts")]).expect(303);
    assert_eq!(grades(&class), ["10 X"]);
    assert_eq!(site.sql("SELECT date(due_at / 1000, 'unixepoch') FROM extensions"), ["2099-03-01"]);
    assert!(stays.get(&right).expect(200).text_of("#comments").contains("Well done"));
    leaves.get(&class.path("")).expect(404);
    for outside in [&practice, elsewhere.location()] {
        assert_eq!([&leaves, &stays, &class.instructor].map(|client| client.get(outside).status), [200, 404, 404]);
    }
    leaves.get(&foreign.path("")).expect(200);
    class.instructor.post(&format!("/admin/users/{}/reset", user_id(&site, "leaves")), &[]).expect(404);
    let audit = class.instructor.get(&class.path("/audit")).text_of("#audit");
    assert!(
        audit.contains("Merged another account into this one") && audit.contains("ended the override of 0"),
        "{audit}"
    );

    // Nothing that moved still hangs on the account that left.
    let admin = site.admin("admin-1");
    let warning = admin.get(&format!("/admin/users/{}/erase", user_id(&site, "stays"))).text_of(".merged");
    assert!(warning.contains("leaves") && warning.contains("it stays"), "{warning}");
    erase(&admin, "leaves", "leaves").expect(303);
    assert_eq!(grades(&class), ["10 X"]);
}

#[test]
fn the_better_grade_holds_even_where_the_attempts_together_earn_less() {
    let site = Site::start();
    let class = new_class(&site);
    let stays = class.learner(&site, "stays");
    let leaves = class.learner(&site, "leaves");
    class.assign(&[ANSWER, ("attempt_limit", "1")]);
    let on_paper = class.assign(&[("title", "Week 2"), ("due_at", "2099-02-01T00:00"), OTHER_PART]);
    answer(&stays, false);
    answer(&leaves, true);
    set_grade(&site, &class, &on_paper, "leaves", "6");
    remove(&site, &class, "leaves");

    assert!(merge(&site, &class, "leaves", "stays").expect(422).alert().contains("must be in the class"));
    assert!(merge(&site, &class, "stays", "leaves").expect(303).follow().text_of(".notice").contains("an override"));
    assert_eq!(grades(&class), ["10 O", "6 O"]);
    assert_eq!(site.sql("SELECT count(*) FROM grade_overrides WHERE reason = 'On paper'"), ["1"]);
}

#[test]
fn the_account_in_use_takes_the_rosters_record_and_outsiders_cannot_be_merged() {
    let site = Site::start();
    let class = new_class(&site);
    let file = "Name,Email,Student ID\nLearner One,one@example.edu,001\n";
    import(&class, file).expect(200);
    class.learner(&site, "nickname");
    site.add_user("outsider", "learner");
    for other in ["outsider", "instructor-1"] {
        merge(&site, &class, "nickname", other).expect(404);
        merge(&site, &class, other, "nickname").expect(404);
    }

    let path = class.path(&format!("/people/{}/merge", user_id(&site, "one")));
    assert_eq!(texts(&class.instructor.get(&path), "option"), ["Choose", "nickname"]);
    let page = class.instructor.get(&format!("{path}?other={}", user_id(&site, "nickname")));
    let chosen = |name: &str| page.first(&format!("[name={name}][checked]")).attr("value").unwrap().to_owned();
    let fields = [("other", &*page.field("other")), ("stays", &*chosen("stays")), ("record", &*chosen("record"))];
    class.instructor.post(&path, &fields).expect(303);
    assert_eq!(records(&site), ["nickname|Learner One|one@example.edu|001"]);
    assert_eq!(preview(&class, file).text_of("#summary"), "0 to add, 0 to change, 1 unchanged, 0 skipped.");
}

#[test]
fn an_override_ends_only_if_the_instructor_who_saw_it_says_so() {
    let site = Site::start();
    let class = new_class(&site);
    let stays = class.learner(&site, "stays");
    let leaves = class.learner(&site, "leaves");
    let first = class.assign(&[ANSWER]);
    let second = class.assign(&[("title", "Week 2"), ("due_at", "2099-02-01T00:00"), OTHER_PART]);
    let third = class.assign(&[("title", "Week 3"), ("due_at", "2099-03-01T00:00"), ("points.stone-game.code", "10")]);
    answer(&stays, true);
    answer(&leaves, true);
    for (assignment, name, points) in [(&first, "leaves", "0"), (&second, "leaves", "3"), (&third, "leaves", "0")] {
        set_grade(&site, &class, assignment, name, points);
    }
    set_grade(&site, &class, &second, "stays", "8");

    let page = merge_page(&site, &class, "stays", "leaves");
    assert_eq!(texts(&page, "#grades dd")[..2], ["10 of 10", "0 of 10, overridden from 10: On paper"]);
    let asked = questions(&page);
    assert!(asked.len() == 2 && !page.has("#grades [checked]"));
    assert!(merge(&site, &class, "stays", "leaves").expect(422).alert().contains("Choose which grade holds"));

    set_grade(&site, &class, &second, "stays", "9");
    let refused = merge_with(&site, &class, "stays", "leaves", &[(&asked[0], "0"), (&asked[1], "3")]).expect(422);
    assert!(refused.alert().contains("Week 2") && refused.select("#grades [checked]").len() == 1);
    let asked = questions(&refused);
    merge_with(&site, &class, "stays", "leaves", &[(&asked[0], "0"), (&asked[1], "3")]).expect(303);
    assert_eq!(grades(&class), ["0 O", "3 O", "0 O"]);
}

#[test]
fn rosters_and_erasure_follow_a_merge() {
    let site = Site::start();
    let class = new_class(&site);
    let file = "Name,Email\nLearner One,one@example.edu\n";
    import(&class, file).expect(200);
    class.learner(&site, "between");
    let learner = class.learner(&site, "nickname");
    merge(&site, &class, "between", "one").expect(303);
    merge(&site, &class, "nickname", "between").expect(303);

    let foreign = Class::new(site.instructor("instructor-2"), "UTC");
    let shown = preview(&foreign, file);
    assert_eq!(texts(&shown, "#added td:last-child"), ["nickname, who must accept"]);
    apply(&foreign, &shown).expect(303);
    learner.get(&foreign.path("")).expect(404);
    learner.post(&foreign.path("/invitation"), &[("accept", "true")]).expect(303);
    learner.get(&foreign.path("")).expect(200);

    assert_eq!(learner.get("/account/data.json").json()["merges"]["accounts_merged_in"], 2);
    let admin = site.admin("admin-1");
    let named = texts(&admin.get(&format!("/admin/users/{}/erase", user_id(&site, "nickname"))), ".merged");
    assert!(named[0].contains("it stays") && named[1].contains("is erased too"), "{named:?}");
    erase(&admin, "nickname", "nickname").expect(303);
    assert_eq!(site.sql("SELECT name FROM users WHERE name IN ('one', 'between', 'nickname')"), ["between"]);
}

#[test]
fn merging_an_invitation_away_redirects_no_roster() {
    let site = Site::start();
    let file = "Name,Email\nLearner One,one@example.edu\n";
    import(&new_class(&site), file).expect(200);
    let foreign = Class::new(site.instructor("instructor-2"), "UTC");
    import(&foreign, file).expect(303);
    foreign.learner(&site, "nickname");
    merge(&site, &foreign, "nickname", "one").expect(303);
    let third = Class::new(site.instructor("instructor-3"), "UTC");
    assert_eq!(texts(&preview(&third, file), "#added td:last-child"), ["one, who must accept"]);
}
