//! A server whose database is filled in bulk, for sizes that its forms would take too long to reach.

use anyhow::Context;
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};

use crate::support::Site;

/// An SQL expression for a new public id.
pub const NEW_ID: &str = "lower(printf('%s-%s-%s-%s-%s', hex(randomblob(4)), hex(randomblob(2)), hex(randomblob(2)),
                                       hex(randomblob(2)), hex(randomblob(6))))";

/// An SQL table of the numbers from 1 to `last`, in a column named `number`.
pub fn numbers(last: usize) -> String {
    format!(
        "(WITH RECURSIVE counted (number) AS (SELECT 1 UNION ALL SELECT number + 1 FROM counted WHERE number < {last})
          SELECT number FROM counted)"
    )
}

/// Runs `script` in one transaction while the server is stopped. Clients stay signed in.
pub fn seed(site: &mut Site, script: &str) -> anyhow::Result<()> {
    site.stop();
    tokio::runtime::Runtime::new()?.block_on(async {
        let mut database = SqliteConnection::connect(&address(site)).await?;
        sqlx::raw_sql(AssertSqlSafe(format!("BEGIN; {script}; COMMIT"))).execute(&mut database).await?;
        database.close().await
    })?;
    site.restart();
    Ok(())
}

/// How many rows `from` gives, while the server runs.
pub fn count(site: &Site, from: &str) -> anyhow::Result<usize> {
    tokio::runtime::Runtime::new()?.block_on(async {
        let mut database = SqliteConnection::connect(&address(site)).await?;
        let query = sqlx::query_scalar::<_, i64>(AssertSqlSafe(format!("SELECT count(*) FROM {from}")));
        Ok(query.fetch_one(&mut database).await?.try_into()?)
    })
}

/// A figure from the server's `/proc/PID/status`, such as `VmHWM:`.
pub fn memory_kib(site: &Site, field: &str) -> anyhow::Result<u64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", site.process_id()))?;
    let line = status.lines().find_map(|line| line.strip_prefix(field)).context("the kernel gave no such figure")?;
    Ok(line.trim_end_matches("kB").trim().parse()?)
}

fn address(site: &Site) -> String {
    format!("sqlite://{}", site.data_dir().join("counterplay.db").display())
}
