//! Which problems count as the same one, and what follows from that.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::code::RIGHT;
use crate::contest_secrets::freeze::readable_routes;
use crate::hacks::solve;
use crate::support::{BEFORE_START, Class, Client, Contest, Site, at_minute, stone_game_contest};
use crate::upgrade::site_from;

const COINS: &str = "coins-in-a-line-ii coins-margin";
const STONES: &str = "stone-game stone-game-margin stone-game-linear beat-the-engine";

/// Each family as its slugs. A built-in problem that is alone in its family is left out, unless it is a row game.
fn families(site: &Site) -> Vec<String> {
    site.sql(
        "SELECT group_concat(slug, ' ' ORDER BY id) FROM problems GROUP BY family
         HAVING count(*) > 1 OR min(id) <= 8 OR count(builtin) = 0 ORDER BY min(id)",
    )
}

/// Imports and publishes a problem that is no game, and has one test.
pub fn import(site: &Site, slug: &str, statement: &str, input: &str) {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("echo");
    for (name, text) in [
        ("problem.yaml", "problem_format_version: 2025-09\nname: Echo\nlimits: {time_limit: 2}\n"),
        ("statement/problem.en.md", statement),
        ("data/secret/1.in", input),
        ("data/secret/1.ans", input),
    ] {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    }
    site.command(&["problem", "import", root.to_str().unwrap(), "--publish", "--replace", "--slug", slug]).success();
}

fn reword(editor: &Client, slug: &str, statement: &str) {
    let form = [("title", "Echo"), ("statement", statement), ("editorial", "Print it."), ("revision", "999")];
    editor.post(&format!("/admin/problems/{slug}"), &form).expect(303);
}

#[test]
fn copies_imports_of_one_problem_and_problems_of_one_game_share_a_family_however_they_are_reworded() {
    let site = Site::start();
    assert_eq!(families(&site), [COINS, STONES, "take-three", "two-ends"]);
    let admin = site.admin("admin-1");
    for (slug, counts) in [("three", "1, 2, 3"), ("four", "1, 4")] {
        admin.post("/admin/problems/new", &[("title", slug), ("ends", "left"), ("counts", counts)]).expect(303);
    }
    for title in ["one", "two"] {
        admin.post("/admin/problems/new", &[("general", "true"), ("title", title), ("statement", "To do")]).expect(303);
    }
    import(&site, "echo", "Print the line.", "1\n");
    import(&site, "retested", "Print the line.", "2\n");
    import(&site, "mended", "Print that line.", "1\n");
    import(&site, "other", "Print another.", "3\n");
    admin.post("/admin/problems/echo/copy", &[]).expect(303);
    reword(&admin, "echo-copy", "Print another.");
    import(&site, "echo", "Print it again.", "4\n");
    let expected = ["take-three three", "two-ends", "four", "one", "two", "echo retested mended echo-copy", "other"];
    assert_eq!(families(&site)[2..], expected);
}

#[test]
fn released_data_gets_its_families_even_where_a_copy_was_reworded() {
    let mut site = site_from(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-0008"));
    let stored = [(21, "echo", "A", 1), (22, "reworded", "B", 1), (23, "retested", "A", 2), (24, "other", "C", 3)];
    for (id, slug, statement, input) in stored {
        site.sql(&format!(
            "INSERT INTO problems (id, slug, title, statement, editorial, published, created_at)
             VALUES ({id}, '{slug}', 'Echo', '{statement}', '', 1, 0);
             INSERT INTO problem_versions (problem_id, number, spec, created_at)
             SELECT {id}, 1, json_set(spec, '$.tests[0].name', '{input}'), 0 FROM problem_versions WHERE problem_id = 8
             ORDER BY number DESC LIMIT 1"
        ));
    }
    site.restart();
    let coins = format!("{COINS} coins-in-a-line-ii-6f7f7f coins-margin-eeba5b");
    assert_eq!(families(&site), [&coins, STONES, "take-three", "two-ends", "echo reworded retested", "other"]);
}

#[test]
fn a_contests_copy_locks_its_public_original_from_the_start_even_after_a_typo_is_mended() {
    let site = Site::start();
    site.set_clock(BEFORE_START);
    import(&site, "echo", "Prnit the line.", "1\n");
    let contest = Contest::new(site.admin("admin-1"), &[]);
    reword(&contest.juror, "echo", "Prnit the line.");
    let added = contest.juror.post(&contest.path("/problems"), &[("problem", "echo")]);
    assert!(added.follow().text_of(".notice").contains("“Echo” gives it away and stays public"));
    reword(&contest.juror, &site.sql("SELECT slug FROM problems ORDER BY id DESC")[0], "Print the line.");
    contest.contestant(&site, "learner-1");
    let api = site.api("learner-1");
    let statuses = [0, 120].map(|minute| {
        at_minute(&site, minute);
        api.post("/problems/echo/editorial", json!({})).status
    });
    assert_eq!(statuses, [403, 200]);
}

#[test]
fn before_the_start_no_route_shows_which_problem_a_contest_has_copied() {
    let site = Site::start();
    site.set_clock(BEFORE_START);
    let contest = Contest::new(site.instructor("juror-1"), &[]);
    let entrant = contest.contestant(&site, "learner-1");
    let api = site.api("learner-1");
    let visitor = site.visitor();
    let routes = readable_routes();
    let everything = || {
        let paths = routes.iter().map(|route| route.replace("{slug}", "stone-game").replace("{id}", &contest.id));
        let replies = paths.flat_map(|path| {
            let learner = if path.starts_with("/api/") { api.client() } else { &entrant };
            [learner.get(&path), visitor.get(&path)]
        });
        replies
            .map(|reply| (reply.path, reply.status, reply.text.to_lowercase().matches("stone").count()))
            .collect::<Vec<_>>()
    };
    let locks = || api.get("/problems/stone-game").json()["locks"].clone();
    // The first visit deals a row.
    entrant.get("/problems/stone-game");
    let before = (everything(), locks());
    contest.add_problem("stone-game");
    assert_eq!((everything(), locks()), before);
    at_minute(&site, 0);
    assert!(everything() != before.0 && locks() != before.1);
}

#[test]
fn a_hacking_phase_is_held_up_only_for_whoever_is_still_at_work_on_the_family() {
    let (site, contest, slug) = stone_game_contest(&[("hack_minutes", "30")]);
    let longer = Contest::new(site.instructor("juror-2"), &[("minutes", "300")]);
    longer.add_problem("beat-the-engine");
    let class = Class::new(longer.juror.clone(), "UTC");
    class.assign(&[("points.stone-game-margin.code", "10")]);
    let [author, hacker] = ["learner-1", "learner-2"].map(|name| contest.contestant(&site, name));
    at_minute(&site, 10);
    let targets =
        [&hacker, &author].map(|solver| contest.path(&format!("/hacks/{}", solve(solver, &slug, "c", RIGHT))));
    at_minute(&site, 120);
    let statuses = || [author.get(&targets[0]).status, hacker.get(&targets[1]).status];
    assert_eq!(statuses(), [200, 200]);
    class.admit(&author);
    assert_eq!(statuses(), [404, 200]);
    hacker.post(&longer.path("/enter"), &[]).expect(303);
    assert_eq!(statuses(), [404, 404]);
}
