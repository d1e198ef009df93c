//! Code above `problem/` asks what a problem can do, never whether it is a row game; and the built-in problems are
//! packages like any other.

use std::fs;
use std::path::Path;

use crate::routes::source::files_under;
use crate::support::Site;
use crate::upgrade::site_from;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Where a game is defined and played.
const HOMES: [&str; 6] = ["src/problem", "src/game", "src/play", "src/web/play", "templates/play", "templates/export"];

/// Whoever would join these should ask for an ability in `problem/abilities.rs` instead.
const KNOWING: [&str; 8] = [
    // Authoring a game.
    "src/catalog/author/game.rs",
    // `counterplay solve` is a command about games.
    "src/cli/solve.rs",
    // The stored report holds the game that an interactive program lost.
    "src/judge/report.rs",
    // A game that was played is stored with its moves.
    "src/submission/model.rs",
    // The API's `game` field.
    "src/web/api/problems.rs",
    "templates/teach/game_editorial.md",
    "templates/teach/game_statement.md",
    "templates/teach/problem_new.html",
];

/// The ways to a game that the compiler leaves open: its module, `Spec::row_game`, and a stored spec's JSON.
fn knows_games(code: &str) -> bool {
    let in_grouped_import = |import: &str| import.split(';').next().is_some_and(|names| names.contains("game"));
    ["crate::game", "super::super::game", "row_game", "$.game", "Ends::"].iter().any(|route| code.contains(route))
        || code.split("use crate::{").skip(1).any(in_grouped_import)
}

#[test]
fn only_a_handful_of_files_know_what_a_game_is() {
    let mut knowing = Vec::new();
    for file in [files_under("src"), files_under("templates")].concat() {
        let path = file.strip_prefix(ROOT).unwrap();
        let module = path.with_extension("");
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        if !HOMES.iter().any(|home| module.starts_with(home)) && !module.ends_with("tests") && knows_games(code) {
            knowing.push(path.display().to_string());
        }
    }
    knowing.sort();
    assert_eq!(knowing, KNOWING);
}

#[test]
fn an_upgrade_makes_no_new_version_and_knows_the_released_games_by_their_rules() {
    const VERSIONS: &str = "SELECT id || ' ' || spec FROM problem_versions WHERE problem_id <= 10 ORDER BY id";
    const KEYS: &str = "SELECT DISTINCT slug || ' ' || coalesce(family_key, '') || ' ' || guide
        FROM problems JOIN problem_versions ON problem_id = problems.id WHERE problems.id <= 8 ORDER BY problems.id";
    let mut site = site_from(&Path::new(ROOT).join("tests/fixtures/format-0008"));
    let released = site.sql(VERSIONS);
    site.restart();
    assert_eq!(site.sql(VERSIONS), released);
    assert_eq!(site.sql(KEYS), Site::start().sql(KEYS));
}

#[test]
fn a_built_in_problems_folder_is_imported_as_a_package_and_a_bad_one_is_refused() {
    let site = Site::start();
    let import = |folder: &Path| site.command(&["problem", "import", folder.to_str().unwrap(), "--slug", "ours"]);
    let original = Path::new(ROOT).join("problems/take-three");
    let manifest = fs::read_to_string(original.join("problem.toml")).unwrap();
    let edited = tempfile::tempdir().unwrap();
    for (right, wrong, refusal) in [
        ("row = [-2]", "row = [-20_000]", "in no-passing, value 1 is -20000"),
        ("name = \"tie\"", "name = \"no-passing\"", "each test needs its own name"),
        ("time_ms = 2_000", "time_ms = 0", "`time_ms` must be from 1"),
        ("max_len = 50_000", "max_len = 5_000_000", "longest row"),
        ("\"takeThree\"", "\"take three\"", "“take three” cannot be a name"),
        ("\"values\"", "\"class\"", "“class” is a reserved word"),
        ("tags =", "tag =", "unknown field `tag`"),
    ] {
        fs::write(edited.path().join("problem.toml"), manifest.replace(right, wrong)).unwrap();
        let message = import(edited.path()).failure();
        assert!(message.contains(refusal), "{message}");
    }
    import(&original).success();
    let kinds = site.sql(
        "SELECT count(*) FROM problems JOIN problem_versions ON problem_id = problems.id
         WHERE slug IN ('take-three', 'ours') GROUP BY family, title, statement, editorial, guide, spec",
    );
    assert_eq!(kinds, ["2"]);
}
