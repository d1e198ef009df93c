//! A contest that the first release stored.

use std::path::Path;

use serde_json::{Value, json};

use super::table;
use crate::upgrade::site_from;

/// Groups of 60 and 40 beside an ungrouped sample, as the Groups form makes them.
fn spec() -> Value {
    let test = |name: &str, group: &str| json!({"name": name, "sample": group.is_empty(), "explanation": "", "data": {"rows": [[1]]}, "group": group});
    let group = |name: &str, points: u32| {
        json!({"name": name, "max_points": points, "test_points": points, "combine": "min", "passes": "all",
               "stop_at_failure": true, "requires": [], "counts": true, "groups": []})
    };
    let root = json!({"name": "", "max_points": 100, "test_points": 0, "combine": "sum", "passes": "always",
                      "stop_at_failure": false, "requires": [], "counts": true,
                      "groups": [group("small", 60), group("large", 40)]});
    json!({"tests": [test("1", ""), test("2", "small"), test("3", "large")], "scoring": root})
}

/// It lists the root beside its groups, since the root holds the sample.
fn report() -> Value {
    let test = |name: &str, verdict: &str| json!({"name": name, "sample": false, "verdict": verdict, "time_ms": 1, "memory_kib": 1});
    let group = |name: &str, points: u32, most: u32| json!({"name": name, "points": points, "max_points": most});
    json!({"verdict": "partial", "score": 60, "counterexample": null, "diagnosis": null, "code": {
        "compiler_output": "", "time_limit_ms": 1000, "memory_limit_kib": 1024, "notes": [], "error_output": "",
        "growth": null, "tests": [test("1", "accepted"), test("2", "accepted"), test("3", "wrong_answer")],
        "groups": [group("small", 60, 60), group("large", 0, 40), group("", 60, 100)]}})
}

#[test]
fn its_points_and_hacks_are_mended_and_its_reveal_carries_on() {
    let mut site = site_from(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-0008")));
    let spec = spec();
    let report = report();
    site.sql(&format!(
        "UPDATE contests SET scoring = 'ioi', freezes_at = starts_at, revealed = 1;
         INSERT INTO problem_versions (id, problem_id, number, spec, created_at) VALUES (1000, 9, 0, '{spec}', 0);
         UPDATE judgings SET version_id = 1000, verdict = 'partial', score = 60, report = '{report}'
         WHERE submission_id IN (SELECT id FROM submissions WHERE team_id IS NOT NULL);
         UPDATE teams SET disqualified = 1 WHERE name = 'learner-02';
         INSERT INTO hacks (public_id, user_id, team_id, target_id, outcome, created_at, input)
         SELECT printf('00000000-0000-4000-8000-%012d', t.id), m.user_id, t.id,
                (SELECT max(id) FROM submissions WHERE team_id IS NOT NULL),
                iif(t.disqualified, 'successful', 'duplicate'), 0, '[1]'
         FROM teams t JOIN team_members m ON m.team_id = t.id WHERE t.name != 'learner-04' ORDER BY t.id"
    ));
    site.set_clock("2027-01-01T00:00:00Z");
    site.restart();
    site.restart();

    let admin = site.sign_in("demo-admin");
    let home = site.sql("SELECT '/contests/' || public_id FROM contests").remove(0);
    let whole = ["1,learner-03,70,1,60,2,0,0,0,0", "2,learner-04,60,0,0,0,0,60,1,0"];
    assert_eq!(table(&admin, &home), whole);
    let result = site.sql("SELECT '/submissions/' || public_id FROM submissions WHERE team_id IS NOT NULL").remove(0);
    assert_eq!(admin.get(&result).select("#groups tbody tr").len(), 2);

    assert_eq!(table(&site.visitor(), &home), ["1,learner-04,60,0,0,0,0,60,1,0", "2,learner-03,10,1,0,0,2,0,0,0"]);
    admin.post(&format!("{home}/reveal"), &[("step", "1")]).expect(303);
    assert_eq!(table(&site.visitor(), &home), whole);

    let originals = "SELECT slug FROM contest_problems JOIN problems ON problems.id = original_id ORDER BY position";
    let copies =
        site.sql("SELECT slug FROM contest_problems JOIN problems ON problems.id = problem_id ORDER BY position");
    assert_eq!(site.sql(originals), copies.iter().map(|slug| slug.rsplit_once('-').unwrap().0).collect::<Vec<_>>());
}
