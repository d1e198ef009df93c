//! Editing groups whose points come from the checker.

use super::{DOUBLES, at, import, submit};
use crate::standings::groups::save;
use crate::support::Site;

/// Gives a right output 50 points, and one that is off by one 25.
const CHECKER: &str = "import sys
miss = abs(int(input()) - int(open(sys.argv[2]).read()))
open(sys.argv[3] + 'score.txt', 'w').write('25' if miss else '50')
exit(42)";

#[test]
fn the_checkers_scores_follow_a_groups_new_points_and_its_new_tests() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let package = [
        ("problem.yaml", "problem_format_version: 2025-09\nname: Double\ntype: scoring\nlimits: {time_limit: 2}\n"),
        ("data/secret/2.in", "4\n"),
        ("data/secret/2.ans", "8\n"),
        ("output_validator/check.py", CHECKER),
    ];
    import(&site, &package, &[]).success();
    let scores = || [DOUBLES, "print(2 * int(input()) + 1)"].map(|source| submit(&site, source)["score"].clone());
    for points in ["10", "300"] {
        save(&admin, "double", &[("points", 0, points)]).expect(303);
        assert_eq!(scores(), [100, 50], "{points}");
    }
    admin.post(&at("tests"), &[("input", "5")]).expect(303);
    assert_eq!(scores(), [100, 50]);

    let file = site.data_dir().join("double.zip");
    site.command(&["problem", "export", "double", file.to_str().unwrap()]).success();
    site.command(&["problem", "import", file.to_str().unwrap(), "--replace", "--overwrite", "--publish"]).success();
    assert_eq!(scores(), [100, 50]);

    let seen = admin.get(&at("groups")).field("seen");
    admin.post(&at("groups"), &[("seen", &seen), ("flatten", "yes")]).expect(303);
    assert_eq!(scores(), [100, 100]);
}
