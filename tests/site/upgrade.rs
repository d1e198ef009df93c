//! Data folders of other releases.

use std::fs;
use std::path::Path;

use sqlx::migrate::Migrator;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode};
use sqlx::{ConnectOptions, Connection, SqliteConnection};
use tokio::runtime::Runtime;

use crate::backup::contents;
use crate::support::Site;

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
    let (mut site, runtime) = (Site::builder().stopped(), Runtime::new().unwrap());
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
