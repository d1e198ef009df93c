//! `problem stress`.

use serde_json::Value;

use super::{Package, REFERENCE, largest_but};
use crate::support::{Finished, counterplay, run};

fn stress(package: &Package, flags: &[&str]) -> Finished {
    run(counterplay().args(["problem", "stress", "--seconds", "1"]).arg(package.path()).args(flags), "")
}

#[test]
fn each_solution_gets_its_finding() {
    let finished = stress(
        &Package::with(&[
            ("submissions/accepted/no_singles.c", &largest_but("if (n == 1) best = 0")),
            ("submissions/accepted/same.c", &largest_but("n = 0")),
            ("submissions/wrong_answer/a_floor.c", &largest_but("if (best < 0) best = 0")),
            ("submissions/wrong_answer/b_fours.c", &largest_but("if (n == 4) best++")),
            ("submissions/wrong_answer/c_rare.c", &largest_but("if (v[0] == -817263540) best++")),
            ("submissions/wrong_answer/d_right.c", &largest_but("n = 1")),
        ]),
        &["--json"],
    );
    let report: Value = serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{finished:?}"));
    let solutions = report["solutions"].as_array().unwrap().iter();
    let findings: Vec<_> =
        solutions.map(|it| (it["finding"].as_str().unwrap(), it["failing_input"]["input"].as_str())).collect();
    let expected = [
        ("disagrees", Some("1\n1\n")),
        ("agrees", None),
        ("caught", Some("1\n-1\n")),
        ("missed_by_tests", Some("4\n0 0 0 0\n")),
        ("survives_search", None),
        ("survives", None),
    ];
    assert_eq!((&findings[..], finished.status.code()), (&expected[..], Some(1)));
}

#[test]
fn a_sound_package_passes_and_one_with_no_reference_is_refused() {
    let wrong = largest_but("if (best < 0) best = 0");
    let finished = stress(&Package::with(&[("submissions/wrong_answer/floor.c", &wrong)]), &[]);
    assert!(finished.status.success(), "{finished:?}");
    assert!(
        finished.stdout.contains("floor.c: caught by the tests, and by this input.\n  Input:\n    1\n    -1\n"),
        "{finished:?}"
    );
    assert!(stress(&Package::with(&[(REFERENCE, "")]), &[]).failure().contains("submissions/accepted"));
}
