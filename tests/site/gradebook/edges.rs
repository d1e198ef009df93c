//! Grades at the edges: ties, archived classes, and learners of whom the class knows little.

use super::{PART, answer, cells, download, first_grade, site_and_class};

#[test]
fn the_first_of_equal_attempts_counts_so_a_late_repeat_marks_nobody_late() {
    let (site, class) = site_and_class();
    let learner = class.learner(&site, "learner-1");
    class.assign(&[PART, ("due_at", "2027-03-02T12:00"), ("closes_at", "2027-03-05T12:00")]);
    let first = answer(&learner, false);
    site.set_clock("2027-03-03T09:00:00Z");
    answer(&learner, false);
    let grade = learner.get(&first_grade(&class));
    assert_eq!(grade.select("a[href^='/submissions/']").len(), 2);
    assert_eq!(grade.first(".counted a").attr("href"), Some(&*first));
    assert_eq!(cells(&class, ""), ["0"]);
}

#[test]
fn an_instructors_own_list_holds_none_of_the_work_that_they_grade() {
    let (site, class) = site_and_class();
    let learner = class.learner(&site, "learner-1");
    class.assign(&[PART]);
    let link = format!("a[href='{}']", answer(&learner, false));
    assert_eq!([&learner, &class.instructor].map(|reader| reader.get("/submissions").has(&link)), [true, false]);
    assert_eq!(site.api("instructor-1").get("/submissions").json()["items"], serde_json::json!([]));
}

#[test]
fn an_archived_class_takes_no_comments() {
    let (site, class) = site_and_class();
    let learner = class.learner(&site, "learner-1");
    class.assign(&[PART]);
    let form = format!("{}/comments", answer(&learner, false));
    class.instructor.post(&form, &[("text", "In time")]).expect(303);
    class.instructor.post(&class.path("/archived"), &[("archived", "true")]).expect(303);
    class.instructor.post(&form, &[("text", "Too late")]).expect(403);
}

#[test]
fn each_download_finds_a_learner_by_the_best_that_the_class_knows() {
    let (site, class) = site_and_class();
    for name in ["learner-1", "learner-2", "learner-3"] {
        class.learner(&site, name);
    }
    let set = |name: &str, record: &str| {
        site.sql(&format!("UPDATE members SET {record} WHERE user_id = (SELECT id FROM users WHERE name = '{name}')"));
    };
    assert_eq!(download(&class, "format=moodle")[..2], ["Username|Full name", "learner-1|learner-1"]);
    set("learner-2", "full_name = 'Bo'");
    set("learner-3", "full_name = 'Bo'");
    assert_eq!(download(&class, "format=plain")[1..3], ["Bo (learner-2)||||0", "Bo (learner-3)||||0"]);
    set("learner-1", "full_name = 'Ada', login = 'ada1'");
    assert_eq!(download(&class, "format=moodle"), ["Username|Full name", "ada1|Ada"]);
    assert_eq!(download(&class, "format=canvas")[2], "Ada|||ada1|");

    set("learner-1", "email = 'ada@example.org'");
    set("learner-2", "full_name = 'Bo', student_id = '2'");
    assert_eq!(download(&class, "format=moodle")[1..], ["ada@example.org|learner-1|Ada"], "emails win a tie");
    set("learner-3", "full_name = 'Bo', student_id = '3'");
    assert_eq!(download(&class, "format=canvas")[2], "Ada|||ada@example.org|");
    assert_eq!(download(&class, "format=plain")[2..], ["Bo||2||0", "Bo||3||0"]);
    let moodle = download(&class, "format=moodle");
    assert_eq!((moodle[0].as_str(), moodle.len()), ("ID number|Username|Full name", 3));
}

#[test]
fn the_gradebook_adds_up_its_assignments_and_names_its_download() {
    let (site, class) = site_and_class();
    let learner = class.learner(&site, "learner-1");
    class.assign(&[PART]);
    class.assign(&[("points.stone-game.answer", "2.5")]);
    answer(&learner, true);
    answer(&learner, true);
    let page = class.instructor.get(&class.path("/gradebook"));
    assert_eq!(page.text_of("#gradebook thead th:last-child"), "Total of 12.5");
    assert_eq!(page.text_of("#gradebook td:last-child"), "12.5");
    let file = class.instructor.get(&class.path("/gradebook.csv?format=canvas"));
    assert!(file.header("content-disposition").unwrap().contains("gradebook-canvas.csv"));
}

#[test]
fn grading_one_answer_allows_no_rejudge_of_it_and_no_comment_on_an_outsiders() {
    let (site, class) = site_and_class();
    let learner = class.learner(&site, "learner-1");
    class.assign(&[PART]);
    assert!(!class.instructor.get(&answer(&learner, false)).expect(200).has("input[name=submission]"));
    let outsiders = answer(&site.learner("learner-2"), false);
    class.instructor.post(&format!("{outsiders}/comments"), &[("text", "Unseen")]).expect(404);
    assert_eq!(site.sql("SELECT count(*) FROM comments"), ["0"]);
}
