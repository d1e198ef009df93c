//! Data folders of other releases.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::json;
use sqlx::migrate::Migrator;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode};
use sqlx::{ConnectOptions, Connection, SqliteConnection};
use tokio::runtime::Runtime;

use crate::backup::contents;
use crate::code::judged;
use crate::support::{Site, assignment_form};
use crate::suspect_lines;

const SERVE: [&str; 3] = ["serve", "--listen", "127.0.0.1:0"];
const MIGRATIONS_APPLIED: &str = "SELECT count(*) FROM _sqlx_migrations";

/// Makes a database with only the first four migrations and one user, and holds it open as its server would.
async fn older_server(site: &Site) -> SqliteConnection {
    fs::create_dir(site.data_dir()).unwrap();
    let options = SqliteConnectOptions::new().filename(site.data_dir().join("counterplay.db"));
    let mut connection = options.create_if_missing(true).journal_mode(SqliteJournalMode::Wal).connect().await.unwrap();
    let migrator = Migrator::new(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/migrations"))).await.unwrap();
    migrator.run_to(4, &mut connection).await.unwrap();
    let user = sqlx::query(
        "INSERT INTO users (public_id, name, name_key, role, created_at)
         VALUES ('00000000-0000-4000-8000-000000000001', 'learner-1', 'learner-1', 'learner', 0)",
    );
    user.execute(&mut connection).await.unwrap();
    connection
}

#[test]
fn an_older_database_is_upgraded_only_after_its_server_stops_and_a_backup_is_made() {
    let mut site = Site::builder().stopped();
    let runtime = Runtime::new().unwrap();
    let server = runtime.block_on(older_server(&site));
    assert!(site.command(&["token", "create", "learner-1"]).failure().contains("Stop the running server"));
    site.command(&["backup", site.data_dir().with_file_name("by hand.zip").to_str().unwrap()]).success();
    runtime.block_on(server.close()).unwrap();

    let backups = site.data_dir().join("backups");
    fs::write(&backups, "in the way").unwrap();
    assert!(site.command(&SERVE).failure().contains("backups"));
    assert_eq!(site.sql(MIGRATIONS_APPLIED), ["4"]);
    fs::remove_file(&backups).unwrap();

    site.restart();
    site.api("learner-1").get("/submissions").expect(200);
    site.restart();
    let made = Vec::from_iter(contents(&backups).into_keys());
    assert_eq!(made.len(), 1);
    let earlier = Site::builder().stopped();
    earlier.command(&["restore", made[0].to_str().unwrap()]).success();
    assert_eq!(earlier.sql(MIGRATIONS_APPLIED), ["4"]);
    assert_eq!(earlier.sql("SELECT name FROM users"), ["learner-1"]);
}

#[test]
fn a_newer_database_is_refused_untouched_after_a_stop_or_a_crash() {
    for crashed in [false, true] {
        let mut site = Site::start();
        assert!(!site.data_dir().join("backups").exists());
        site.sql("INSERT INTO _sqlx_migrations SELECT 9999, 'later', installed_on, 1, checksum, 0 FROM _sqlx_migrations LIMIT 1");
        if crashed {
            site.kill();
        } else {
            site.stop();
        }
        assert_eq!(site.data_dir().join("counterplay.db-wal").exists(), crashed);
        let before = contents(&site.data_dir());
        for command in [SERVE, ["token", "create", "learner-1"]] {
            let message = site.command(&command).failure();
            assert!(message.contains("newer release") && message.contains("9999"), "{message}");
            assert_eq!(contents(&site.data_dir()), before);
        }
    }
}

#[test]
fn a_database_whose_migration_differs_from_ours_is_refused_untouched() {
    let mut site = Site::start();
    site.sql("UPDATE _sqlx_migrations SET checksum = x'00' WHERE version = 2");
    site.stop();
    let before = contents(&site.data_dir());
    let message = site.command(&["token", "create", "learner-1"]).failure();
    assert!(message.contains("migration 2 differs"), "{message}");
    assert_eq!(contents(&site.data_dir()), before);
}

/// The pages that show the stored rows.
const PAGES: &str = "
    SELECT '/submissions/' || public_id FROM submissions;
    SELECT '/games/' || public_id FROM games;
    SELECT '/hacks/' || public_id FROM hacks;
    SELECT '/admin/rejudges/' || public_id FROM rejudges;
    SELECT '/admin/users/' || public_id FROM users;
    SELECT '/problems/' || slug || '?kind=code' FROM problems;
    SELECT '/problems/' || slug || '/files/' || key FROM problems, json_each(assets);
    SELECT '/assignments/' || public_id || value FROM assignments, json_each(json_array('', '/extensions', '/insight'));
    SELECT '/classes/' || public_id || value
        FROM classes, json_each(json_array('', '/people', '/gradebook', '/hacks', '/audit'));
    SELECT '/contests/' || public_id || value
        FROM contests, json_each(json_array('', '/scoreboard', '/clarifications', '/teams', '/settings'));
    VALUES ('/leaderboard'), ('/admin/audit'), ('/admin/results.csv')";
const RESULTS: &str = "SELECT public_id || ' ' || verdict || ' ' || score
    FROM submissions JOIN judgings ON submission_id = submissions.id AND current";

pub fn site_from(fixture: &Path) -> Site {
    let site = Site::builder().stopped();
    let files = site.data_dir().join("files");
    fs::create_dir_all(&files).unwrap();
    for file in fs::read_dir(fixture.join("files")).unwrap().flatten() {
        fs::copy(file.path(), files.join(file.file_name())).unwrap();
    }
    site.sql(&fs::read_to_string(fixture.join("counterplay.sql")).unwrap());
    site.set_clock(&site.sql("SELECT strftime('%FT%TZ', max(created_at) / 1000 + 1, 'unixepoch') FROM submissions")[0]);
    site
}

#[test]
fn the_data_folder_of_each_release_opens_and_reads_whole() {
    let folders = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures")).unwrap().flatten();
    let folders = folders.filter(|entry| entry.file_name().to_string_lossy().starts_with("format-"));
    let fixtures: BTreeSet<_> = folders.map(|entry| entry.path()).collect();
    assert!(!fixtures.is_empty());
    for fixture in fixtures {
        let mut site = site_from(&fixture);
        let results = site.sql(RESULTS);
        let unjudged =
            site.sql("SELECT public_id FROM submissions WHERE id NOT IN (SELECT submission_id FROM judgings)");
        site.restart();

        let admin = site.sign_in("demo-admin");
        let api = site.api("demo-admin");
        for page in site.sql(PAGES) {
            admin.get(&page).expect(200);
        }
        assert!(results.len() > 40);
        for result in results {
            let (id, stored) = result.split_once(' ').unwrap();
            let read = api.get(&format!("/submissions/{id}")).expect(200).json();
            assert_eq!(format!("{} {}", read["verdict"].as_str().unwrap(), read["score"]), stored);
        }
        let learner = site.sign_in("learner-01");
        let learners_api = site.api("learner-01");
        for page in ["/", "/account", "/account/data.json", "/problems/stone-game"] {
            learner.get(page).expect(200);
        }
        let trial = &site.sql("SELECT public_id FROM trials")[0];
        assert_eq!(learners_api.get(&format!("/trials/{trial}")).expect(200).json()["report"]["expected"], "false");
        assert_eq!(learner.get(&format!("/problems/stone-game?kind=code&trial={trial}")).field("input"), "1 1");
        assert_eq!(judged(&learners_api, &format!("/submissions/{}", unjudged[0]))["verdict"], "wrong_answer");
        assert!(!learner.get("/problems/stone-game").text.contains("An earlier statement"));
        assert_eq!(site.sql("PRAGMA integrity_check; PRAGMA foreign_key_check"), ["ok"]);
    }
}

#[test]
fn an_assignment_set_before_suspect_lines_marks_none_until_its_instructor_says_so() {
    let mut site = site_from(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-0008")));
    site.restart();
    assert_eq!(site.sql("SELECT DISTINCT suspect_lines FROM assignments"), ["none"]);
    let api = site.api("learner-01");
    let slug =
        &site.sql("SELECT slug FROM assignment_parts JOIN problems p ON p.id = problem_id WHERE assignment_id = 3")[0];
    let body = json!({"problem": slug, "kind": "code", "language": "python", "source": "print(0)"});
    let id = site.sql("SELECT public_id FROM assignments WHERE id = 3").remove(0);
    api.post(&format!("/assignments/{id}/start"), json!({}));
    let sent = judged(&api, api.post("/submissions", body).expect(201).location());
    let path = format!("/submissions/{}", sent["id"].as_str().unwrap());
    suspect_lines::store(&site, &path, &json!({"lines": [1], "hint": "Look here.", "edit": null}));
    let read = api.get(&path).json();
    assert!(read["suspect"].is_null() && read["failing_input"].is_object(), "{read}");

    let admin = site.sign_in("demo-admin");
    let form = format!("/assignments/{id}/edit");
    assert!(admin.get(&form).has("[name=suspect_lines][value=none][checked]"));
    let part = format!("points.{slug}.code");
    admin.post(&form, &assignment_form(&[(&part, "10")])).expect(303);
    assert!(api.get(&path).json()["suspect"].is_null());
    admin.post(&form, &assignment_form(&[(&part, "10"), ("suspect_lines", "lines")])).expect(303);
    assert_eq!(api.get(&path).json()["suspect"]["lines"], json!([1]));
}
