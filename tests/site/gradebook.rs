//! Grades, overrides, comments and the gradebook's downloads.

mod edges;

use crate::answers::stones_margin;
use crate::support::{Class, Client, Site};

const PROBLEM: &str = "/problems/stone-game";
const PART: (&str, &str) = ("points.stone-game.answer", "10");

fn site_and_class() -> (Site, Class) {
    let site = Site::start();
    site.set_clock("2027-03-01T09:00:00Z");
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    (site, class)
}

/// Returns the address of the submission.
fn answer(learner: &Client, is_right: bool) -> String {
    let page = learner.get(PROBLEM).expect(200);
    let row: Vec<i64> = page.select("#dealt .coin").iter().map(|coin| coin.text.parse().unwrap()).collect();
    let margin = stones_margin(&row) + if is_right { 0 } else { 1 };
    let question = page.field("question");
    let wins = (margin > 0).to_string();
    let margin = margin.to_string();
    let fields = [("question", &*question), ("first_wins", &wins), ("margin", &margin)];
    learner.post(&format!("{PROBLEM}/answer"), &fields).expect(303).location().into()
}

fn cells(class: &Class, query: &str) -> Vec<String> {
    let page = class.instructor.get(&class.path(&format!("/gradebook{query}"))).expect(200);
    page.select("#gradebook td:not(:last-child)").into_iter().map(|cell| cell.text).collect()
}

fn first_grade(class: &Class) -> String {
    class.instructor.get(&class.path("/gradebook")).first("#gradebook td a").attr("href").unwrap().into()
}

/// Each row with its cells joined by bars.
fn download(class: &Class, query: &str) -> Vec<String> {
    let text = class.instructor.get(&class.path(&format!("/gradebook.csv?{query}"))).expect(200).text;
    assert_eq!(text.starts_with('\u{feff}'), query.contains("plain"), "only a spreadsheet wants the mark");
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.into_records().map(|row| row.unwrap().iter().collect::<Vec<_>>().join("|")).collect()
}

#[test]
fn a_late_grade_is_marked_and_explained_and_an_override_replaces_it_until_removed() {
    let (site, class) = site_and_class();
    let learner = class.learner(&site, "learner-1");
    let idle = class.learner(&site, "learner-2");
    learner.post(&format!("{PROBLEM}/editorial"), &[]).expect(303);
    let terms = [("due_at", "2027-03-02T12:00"), ("closes_at", "2027-03-05T12:00"), ("late_percent_per_day", "15")];
    class.assign(&[&terms[..], &[PART]].concat());
    answer(&learner, false);
    site.set_clock("2027-03-03T12:01:00Z");
    let counted = answer(&learner, true);
    site.set_clock("2027-03-06T00:00:00Z");
    idle.post(&format!("{PROBLEM}/editorial"), &[]).expect(303);
    assert_eq!(cells(&class, ""), ["7 L E", "–No grade"]);

    let grade = first_grade(&class);
    let page = learner.get(&grade).expect(200);
    assert_eq!(page.first(".counted a").attr("href"), Some(&*counted));
    let row = page.text_of(".counted");
    assert!(row.contains("2 days late") && row.contains("10 × 100% × 70% = 7"), "{row}");
    assert!(!page.has("[name=reason]"));

    let refused = class.instructor.post(&grade, &[("points", "9,5"), ("reason", " ")]).expect(422);
    assert!(refused.alert().contains("needs a reason"));
    assert_eq!(refused.field("points"), "9,5");
    class.instructor.post(&grade, &[("points", "9,5"), ("reason", "Was <ill>")]).expect(303);
    assert_eq!(cells(&class, "")[0], "9.5 L O E");
    assert!(learner.get(&grade).text_of("#override").contains("Was <ill>"));
    class.instructor.post(&format!("{grade}/restore"), &[]).expect(303);
    assert_eq!(learner.get(&grade).text_of("#grade"), "7");
    let audit = class.instructor.get(&class.path("/audit")).expect(200).text_of("main");
    assert!(audit.contains("from 7 to 9.5: Was <ill>") && audit.contains("from 9.5 to 7"), "{audit}");
}

#[test]
fn an_override_above_the_maximum_has_to_be_meant_and_insight_follows_it() {
    let (site, class) = site_and_class();
    let learner = class.learner(&site, "learner-1");
    let insight = format!("/assignments/{}/insight", class.assign(&[PART]));
    answer(&learner, true);
    let grade = first_grade(&class);
    let set = |points, extra_credit| {
        class.instructor.post(&grade, &[("points", points), ("extra_credit", extra_credit), ("reason", "Agreed")])
    };
    assert!(set("1e3", "true").expect(422).alert().contains("“1e3” is not"));
    assert!(set("100", "false").expect(422).alert().contains("more than the assignment's 10 points"));
    assert_eq!(cells(&class, ""), ["10"]);
    set("12", "true").expect(303);
    assert_eq!(cells(&class, ""), ["12 O"]);
    assert!(class.instructor.get(&insight).has("#finished a"));
    set("0", "false").expect(303);
    assert!(!class.instructor.get(&insight).has("#finished a"));
}

#[test]
fn downloads_keep_to_what_canvas_and_moodle_read() {
    let (site, class) = site_and_class();
    let learner = class.learner(&site, "learner-1");
    site.sql(
        "UPDATE members SET full_name = '=Ünal, A', email = 'a@example.org', student_id = '007', section = 'A'
         WHERE role = 'learner';
         INSERT INTO users (id, public_id, name, name_key, role, disabled, created_at)
         VALUES (90, '00000000-0000-4000-8000-000000000090', 'learner-2', 'learner-2', 'learner', 0, 0);
         INSERT INTO members (class_id, user_id, role, full_name, created_at)
         SELECT id, 90, 'learner', 'Points Possible', 0 FROM classes",
    );
    class.assign(&[("title", "Final Score"), ("due_at", "2027-03-02T12:00"), PART]);
    class.assign(&[("title", "Final Score"), ("points.coins-margin.code", "2.5")]);
    answer(&learner, true);
    site.set_clock("2027-03-03T00:00:00Z");

    assert_eq!(
        download(&class, "format=plain"),
        [
            "Name|Email|Student ID|Section|Final Score|Final Score #2|Total",
            "'=Ünal, A|a@example.org|007|A|10|0|10",
            "Points Possible||||0|0|0",
        ]
    );
    assert_eq!(
        download(&class, "format=canvas"),
        [
            "Student|ID|SIS User ID|SIS Login ID|Section|final score",
            "Points Possible|||||10",
            "'=Ünal, A||007|a@example.org|A|10",
            "points possible|||||0",
        ]
    );
    assert_eq!(
        download(&class, "format=moodle"),
        ["Email address|ID number|Username|Full name|Final Score", "a@example.org|007|learner-1|'=Ünal, A|10"]
    );
    assert!(class.instructor.get(&class.path("/gradebook")).text_of("#left-out").contains("1 learner "));
    assert_eq!(download(&class, "format=plain&section=A").len(), 2);
}

#[test]
fn a_large_class_is_paged_searched_and_narrowed_to_a_section() {
    let (site, class) = site_and_class();
    class.assign(&[PART]);
    site.sql("WITH RECURSIVE ids (id) AS (SELECT 101 UNION ALL SELECT id + 1 FROM ids WHERE id < 330)
         INSERT INTO users (id, public_id, name, name_key, role, disabled, created_at)
         SELECT id, printf('00000000-0000-4000-8000-%012d', id), 'learner-' || id, 'learner-' || id, 'learner', 0, 0 FROM ids;
         INSERT INTO members (class_id, user_id, role, full_name, section, created_at)
         SELECT c.id, u.id, 'learner', 'Élève ' || u.id, iif(u.id % 2, 'A & B', 'C'), 0 FROM classes c, users u WHERE u.id > 100",
    );
    assert_eq!(
        ["", "?page=3", "?page=99", "?search=217,+%C3%89L%C3%88VE"].map(|query| cells(&class, query).len()),
        [100, 30, 30, 1]
    );
    let section = class.instructor.get(&class.path("/gradebook?section=A+%26+B"));
    let next = class.instructor.get(section.first("[rel=next]").attr("href").unwrap());
    assert_eq!(next.select("#gradebook tbody tr").len(), 15);
}

#[test]
fn a_learner_reads_a_comment_as_text_and_only_its_writer_deletes_it() {
    let (site, class) = site_and_class();
    let learner = class.learner(&site, "learner-1");
    let assistant = site.learner("assistant-1");
    class.add_staff("assistant-1", "assistant");
    class.assign(&[PART]);
    let submission = answer(&learner, false);
    let form = format!("{submission}/comments");
    let text = "  <b>Look</b>\nat the second move";
    let too_long = "x".repeat(10_001);
    let refused = class.instructor.post(&form, &[("text", &too_long)]).expect(422);
    assert!(refused.alert().contains("10000") && refused.field("text") == too_long);

    let written = class.instructor.post(&form, &[("text", text)]).expect(303).follow();
    let read = learner.get(&submission);
    assert_eq!(read.first(".comment-text").raw_text, text);
    assert!(!read.has("#comments form"));
    assert_eq!(learner.get(&first_grade(&class)).text_of("a.tag"), "1 comment");

    let delete = written.first(".staff-comment form").attr("action").unwrap().to_owned();
    assistant.post(&delete, &[]).expect(403);
    class.instructor.post(&delete, &[]).expect(303);
    assert!(!learner.get(&submission).has("#comments"));
}

#[test]
fn a_grade_page_names_the_problems_of_an_unstarted_window_only_after_the_cut_off() {
    let (site, class) = site_and_class();
    let learner = class.learner(&site, "learner-1");
    class.assign(&[PART, ("window_minutes", "30"), ("due_at", "2027-03-02T12:00")]);
    let grade = first_grade(&class);
    assert!(class.instructor.get(&grade).has("#part-1"));
    assert!(!learner.get(&grade).expect(200).has("#part-1"));
    site.set_clock("2027-03-02T12:01:00Z");
    assert!(learner.get(&grade).expect(200).has("#part-1"));
}
