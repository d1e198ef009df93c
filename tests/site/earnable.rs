//! An assignment gives no points that nobody can earn, and released data is brought into line.

use std::path::Path;

use crate::general::import_largest;
use crate::support::{Class, Site, assignment_form};
use crate::upgrade::site_from;

const TESTS: (&str, &str) = ("points.largest.tests", "5");
const CODE: (&str, &str) = ("points.largest.code", "10");

#[test]
fn test_cases_with_nothing_to_catch_cannot_be_given_points() {
    let site = Site::start();
    import_largest(&site, &[]);
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let form = class.path("/assignments/new");
    assert!(!class.instructor.get(&form).has("[name='points.largest.tests']"));
    let refused = class.instructor.post(&form, &assignment_form(&[TESTS, CODE])).expect(422);
    assert!(refused.alert().contains("can only score 0"));
    assert_eq!([refused.field(TESTS.0), refused.field(CODE.0)], ["5", "10"]);
}

#[test]
fn a_problem_keeps_its_last_wrong_solution_until_the_cut_off_and_a_new_term_drops_the_points() {
    let site = Site::start();
    site.set_clock("2027-03-01T09:00:00Z");
    import_largest(&site, &[("submissions/wrong_answer/last.py", "print(input().split()[-1])")]);
    let admin = site.admin("admin-1");
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let terms = [TESTS, CODE, ("opens_at", "2027-03-01T00:00"), ("due_at", "2027-03-02T12:00")];
    let id = class.assign(&terms);
    let programs = admin.get("/admin/problems/largest/programs");
    let seen = programs.first("[name=role][value=wrong] + [name=seen]");
    let fields = [("role", "wrong"), ("seen", seen.attr("value").unwrap())];
    let remove = || admin.post("/admin/problems/largest/programs/remove", &fields);
    assert!(remove().expect(409).alert().contains("“Week 1” gives points for test cases"));

    site.set_clock("2027-03-03T00:00:00Z");
    remove().expect(303);
    let edit = format!("/assignments/{id}/edit");
    class.instructor.post(&edit, &assignment_form(&terms)).expect(303);
    class.instructor.post(&edit, &assignment_form(&[TESTS, CODE])).expect(422);
    class.instructor.post(&class.path("/copy"), &[("name", "Next term"), ("first_day", "2027-09-06")]).expect(303);
    let points = "SELECT CAST(points AS TEXT) FROM assignment_parts WHERE kind = 'tests' ORDER BY assignment_id";
    assert_eq!(site.sql(points), ["500", "0"]);
}

#[test]
fn released_deadlines_take_in_their_minute_and_points_that_nobody_can_earn_come_off() {
    let mut site = site_from(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-0008")));
    let solution = |folder: &str, permitted: &str, required: &str| {
        format!(
            "json_set(spec -> '$.solutions[0]', '$.folder', '{folder}', '$.permitted', json('{permitted}'), '$.required', json('{required}'))"
        )
    };
    let right = solution("accepted", r#"["accepted"]"#, "[]");
    let wrong = solution("wrong_answer", r#"["accepted","wrong_answer"]"#, r#"["wrong_answer"]"#);
    for (id, solutions) in [(901, right.clone()), (902, format!("{right}, {wrong}"))] {
        site.sql(&format!(
            "INSERT INTO problems (id, slug, title, statement, editorial, published, created_at)
             VALUES ({id}, 'general-{id}', 'General', 'Solve it.', '', 1, 0);
             INSERT INTO problem_versions (problem_id, number, spec, created_at)
             SELECT {id}, 1, json_object('validators', json_array(spec -> '$.solutions[0].sources'),
                                         'solutions', json_array({solutions})), 0
             FROM problem_versions WHERE json_array_length(spec, '$.solutions') > 0 LIMIT 1"
        ));
    }
    // The upgrade goes by the real clock, so these close long before it or long after.
    site.sql(
        "INSERT INTO classes (id, public_id, name, time_zone, archived, created_at)
         VALUES (900, '00000000-0000-4000-8000-000000000900', 'Archived', 'UTC', 1, 0);
         INSERT INTO assignments (id, public_id, class_id, title, opens_at, due_at, closes_at, late_percent_per_day,
                                  counting, feedback, editorials, hints, explorer, created_at)
         SELECT column1, '00000000-0000-4000-8000-000000000' || column1, column2, column3, 0,
                unixepoch(column4) * 1000, unixepoch(column4) * 1000, 0, 'best', 'full', 0, 0, 0, 0
         FROM (VALUES (911, 1, 'Open', '2999-01-01'), (912, 1, 'Extended', '2020-01-01'), (913, 1, 'Closed', '2020-01-01'),
                      (914, 1, 'Overridden', '2999-01-01'), (915, 900, 'Archived', '2999-01-01'));
         INSERT INTO extensions (assignment_id, section, due_at) VALUES (912, 'A', unixepoch('2999-01-01') * 1000);
         INSERT INTO grade_overrides VALUES (914, 7, 250, 'Nothing to catch', 0);
         INSERT INTO assignment_parts SELECT id, 901, 'tests', 0, 250 FROM assignments WHERE id > 900;
         INSERT INTO assignment_parts VALUES (911, 902, 'tests', 1, 250), (911, 1, 'tests', 2, 250)",
    );
    let overlooked = "UPDATE submissions SET created_at = (SELECT due_at + 30000 FROM assignments WHERE id = 1)
        WHERE assignment_id = 1";
    site.sql(overlooked);
    site.restart();

    let cleared = "SELECT title || ' ' || problem_id FROM assignment_parts JOIN assignments ON id = assignment_id
        WHERE points = 0 ORDER BY id";
    assert_eq!(site.sql(cleared), ["Open 901", "Extended 901"]);
    let deadlines = "SELECT DISTINCT CAST(time % 60000 AS TEXT) FROM (SELECT due_at AS time FROM assignments
        UNION SELECT closes_at FROM assignments UNION SELECT due_at FROM extensions)";
    assert_eq!(site.sql(deadlines), ["59999"]);
    let admin = site.sign_in("demo-admin");
    let class = format!("/classes/{}", site.sql("SELECT public_id FROM classes WHERE id = 1")[0]);
    assert!(admin.get(&format!("{class}/audit")).text_of("main").contains("General (Test cases) from 2.5 to 0 points"));
    // Its column follows those of the two that were due in 2020.
    let first_week = admin.get(&format!("{class}/gradebook")).select("#gradebook tbody td:nth-of-type(3)");
    assert!(first_week.len() > 3 && first_week.iter().all(|cell| !cell.text.contains('L')), "{first_week:?}");
    let edit = format!("/assignments/{}/edit", site.sql("SELECT public_id FROM assignments WHERE id = 1")[0]);
    assert!(admin.get(&edit).field("due_at").ends_with("T23:59"));
}
