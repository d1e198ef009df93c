//! A person stays one person, whichever way they come and go.

use super::{apply, apply_with, grades, import, new_class, preview, records, remove, set_grade, user_id};
use crate::support::{Class, Site, texts};

const TWO: &str = "Name,Email,Student ID\nLearner One,one@example.edu,001\nLearner Two,two@example.edu,002\n";
const PART: (&str, &str) = ("points.stone-game.tests", "10");

fn join_as(site: &Site, class: &Class, user_name: &str, full_name: &str) {
    let code = class.instructor.get(&class.path("/people")).text_of("#join-code");
    site.learner(user_name).post("/join", &[("code", &code), ("full_name", full_name)]).expect(303);
}

fn question(site: &Site, name: &str) -> String {
    format!("who.{}", user_id(site, name))
}

#[test]
fn whoever_joined_by_code_is_asked_about_and_never_taken_by_name() {
    let site = Site::start();
    let class = new_class(&site);
    join_as(&site, &class, "first", "one, learner");
    join_as(&site, &class, "nickname", "");
    let shown = preview(&class, TWO);
    assert_eq!(shown.text_of("#summary"), "1 to add, 0 to change, 0 unchanged, 0 skipped, 1 to decide.");
    assert_eq!(texts(&shown, "optgroup[label=Alike] option"), ["Learner One, 001 (line 2)"]);
    assert!(!shown.has("option[selected]") && shown.has("[name=accept_likely]"));

    let [first, nickname] = ["first", "nickname"].map(|name| question(&site, name));
    let refused = apply_with(&class, &shown, &[(&first, "3"), (&nickname, "3")]).expect(422);
    assert!(refused.alert().contains("Line 3 can be only one person"));
    assert_eq!(refused.select("option[selected]").len(), 2);
    let partly = apply_with(&class, &shown, &[(&nickname, "3")]).expect(303);
    assert!(partly.follow().text_of(".notice").contains("until you say who they are: 1"));
    assert_eq!(records(&site), ["first|one, learner||", "nickname|Learner Two|two@example.edu|002"]);

    apply_with(&class, &preview(&class, TWO), &[("accept_likely", "true")]).expect(303);
    assert_eq!(records(&site)[0], "first|Learner One|one@example.edu|001");
    assert_eq!(preview(&class, TWO).text_of("#summary"), "0 to add, 0 to change, 2 unchanged, 0 skipped.");
    let next_term = Class::new(class.instructor.clone(), "UTC");
    assert_eq!(texts(&preview(&next_term, TWO), "#added td:last-child"), ["first", "nickname"]);
}

#[test]
fn two_who_look_like_one_row_are_not_settled_in_bulk_and_a_namesake_gets_an_account() {
    let site = Site::start();
    let class = new_class(&site);
    join_as(&site, &class, "first", "Learner One");
    join_as(&site, &class, "second", "Learner One");
    let file = "Name\nLearner One";
    let shown = preview(&class, file);
    assert!(!shown.has("[name=accept_likely]"));
    apply_with(&class, &shown, &[("accept_likely", "true")]).expect(422);
    assert_eq!(site.sql("SELECT count(*) FROM members WHERE listed"), ["0"]);
    let [first, second] = ["first", "second"].map(|name| question(&site, name));
    apply_with(&class, &shown, &[(&first, "none"), (&second, "none")]).expect(200);
    assert_eq!(preview(&class, file).text_of("#summary"), "0 to add, 0 to change, 1 unchanged, 0 skipped.");

    let assignment = class.assign(&[PART]);
    let names = ["Learner One (first)", "Learner One (second)", "Learner One (Learner One)"];
    for page in [class.path("/people"), class.path("/gradebook"), format!("/assignments/{assignment}/extensions")] {
        let text = class.instructor.get(&page).text_of("main");
        assert!(names.iter().all(|name| text.contains(name)), "{text}");
    }
    let grade = class.instructor.get(&format!("/assignments/{assignment}/grades/{}", user_id(&site, "second")));
    assert!(grade.text_of("main").contains(names[1]));
    assert!(class.instructor.get(&class.path("/gradebook.csv")).text.contains(names[1]));
}

#[test]
fn a_removed_learner_comes_back_with_their_grades_by_roster_or_by_code() {
    let site = Site::start();
    let class = new_class(&site);
    let joiner = class.learner(&site, "third");
    let file = "Name,Student ID\nLearner One,001\nLearner Two,\nLearner Three,003\n";
    apply_with(&class, &preview(&class, file), &[(&question(&site, "third"), "4")]).expect(200);
    let assignment = class.assign(&[PART]);
    let before = records(&site);
    for (name, points) in [("Learner One", "1"), ("Learner Two", "2"), ("third", "3")] {
        set_grade(&site, &class, &assignment, name, points);
        let page = class.instructor.get(&class.path(&format!("/people/{}", user_id(&site, name))));
        assert!(page.has("form[action$='/remove'] details button"), "removing asks first");
        remove(&site, &class, name);
    }
    assert_eq!(joiner.get("/account/data.json").json()["former_classes"][0]["student_id"], "003");
    class.admit(&joiner);

    let shown = preview(&class, file);
    assert_eq!(shown.text_of("#summary"), "1 to add, 0 to change, 1 unchanged, 0 skipped, 1 to decide.");
    apply_with(&class, &shown, &[(&question(&site, "Learner Two"), "3")]).expect(303);
    assert_eq!(records(&site), before);
    assert_eq!(grades(&class), ["1 O", "3 O", "2 O"]);

    remove(&site, &class, "third");
    let erase = format!("/admin/users/{}/erase", user_id(&site, "third"));
    site.admin("admin-1").post(&erase, &[("name", "third")]).expect(303);
    assert_eq!(site.sql("SELECT count(*) FROM former_members"), ["0"]);
}

#[test]
fn numbers_that_follow_the_order_of_a_list_turn_nobody_into_another() {
    let site = Site::start();
    let class = new_class(&site);
    import(&class, include_str!("files/row_numbers.csv")).expect(200);
    let sorted = "ID,Name,Email\n1,Learner Three,learner-3@example.edu\n2,Learner One,learner-1@example.edu\n";
    assert_eq!(preview(&class, sorted).text_of("#summary"), "0 to add, 0 to change, 2 unchanged, 0 skipped.");

    // Under this heading they are taken for IDs, and the emails still say who is who.
    import(&class, &include_str!("files/row_numbers.csv").replace("ID", "Student ID")).expect(303);
    import(&class, &sorted.replace("ID", "Student ID")).expect(303);
    assert_eq!(
        records(&site),
        [
            "learner-1|Learner One|learner-1@example.edu|2",
            "learner-2|Learner Two|learner-2@example.edu|",
            "learner-3|Learner Three|learner-3@example.edu|1",
        ]
    );
    let before = records(&site);
    let swapped = preview(&class, "Student ID,Name\n1,Learner One\n2,Learner Three\n");
    assert_eq!(swapped.text_of("#summary"), "0 to add, 0 to change, 0 unchanged, 0 skipped, 2 to decide.");
    assert_eq!(
        texts(&swapped, "optgroup[label=Alike] option:first-child"),
        ["Learner One, 1 (line 2)", "Learner Three, 2 (line 3)"]
    );
    assert!(!swapped.has("[name=accept_likely]"));
    assert!(apply(&class, &swapped).expect(422).has("#questions"));
    assert_eq!(records(&site), before);
}

#[test]
fn an_assistant_is_a_learner_again_at_once_only_if_they_once_agreed_to_be() {
    let site = Site::start();
    let class = new_class(&site);
    let former = class.learner(&site, "learner-1");
    let outsider = site.learner("learner-2");
    set_grade(&site, &class, &class.assign(&[PART]), "learner-1", "7");
    // A second round must not turn an invitation into consent.
    for role in ["assistant", "learner", "assistant", "learner"] {
        for name in ["learner-1", "learner-2"] {
            class.add_staff(name, role);
        }
    }
    former.get(&class.path("/gradebook")).expect(403);
    assert_eq!(grades(&class)[0], "7 O");
    outsider.get(&class.path("")).expect(404);
    class.instructor.post(&format!("/admin/users/{}/reset", user_id(&site, "learner-2")), &[]).expect(404);
    outsider.post(&class.path("/invitation"), &[("accept", "true")]).expect(303);
    outsider.get(&class.path("")).expect(200);
    class.instructor.post(&class.path("/staff"), &[("name", "instructor-1"), ("role", "learner")]).expect(409);
}

#[test]
fn an_id_alone_gives_nobody_the_account_of_someone_with_another_name() {
    let site = Site::start();
    let class = new_class(&site);
    import(&class, "Student ID,Name\n31,Gus Gray\n32,Hal Hunt\n33,Ida Ives\n").expect(200);
    let shown = preview(&class, "Student ID,Name\n31,Gus Green\n32,Kim King\n33,Jo Jones\n");
    assert_eq!(shown.text_of("#summary"), "0 to add, 1 to change, 0 unchanged, 0 skipped, 2 to decide.");
    assert!(!shown.has("[name=accept_likely]"));
    let [hal, ida] = ["Hal Hunt", "Ida Ives"].map(|name| question(&site, name));
    apply_with(&class, &shown, &[(&hal, "3"), (&ida, "none")]).expect(200);
    let expected = ["Gus Gray|Gus Green||31", "Hal Hunt|Kim King||32", "Ida Ives|Ida Ives||", "Jo Jones|Jo Jones||33"];
    assert_eq!(records(&site), expected);
}
