//! Tells the cache what a transaction has changed, so that no writer has to say so and none can forget.
//!
//! Temporary triggers on the writer's connection note a scope for each changed row. A table that is not listed
//! here, a new one too, is in [`Scope::Site`].

use sqlx::{AssertSqlSafe, SqliteConnection};

/// What a cached value is read from. Each scope also takes in all of [`Self::Site`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Site,
    /// One user's questions, submissions, judgings, games, trials, jobs, opened hints, bugs and the notes that they read.
    WorkOf(i64),
    /// The contests' revisions, which rise with each team's submission and judging.
    Standings,
    Sessions,
    Rejudges,
    Leaderboard,
}

impl Scope {
    /// Users' ids are positive.
    pub(super) fn id(self) -> i64 {
        match self {
            Self::WorkOf(user_id) => user_id,
            Self::Site => 0,
            Self::Standings => -1,
            Self::Sessions => -2,
            Self::Rejudges => -3,
            Self::Leaderboard => -4,
        }
    }
}

/// The id of the scope of a table that changes all the time, or of such a column, as SQL about its `ROW`.
fn narrow_scope(name: &str) -> Option<String> {
    Some(match name {
        "questions" | "submissions" | "games" | "trials" | "jobs" | "hint_openings" | "bug_note_reads" => {
            "ROW.user_id".into()
        }
        "judgings" | "bug_members" => "(SELECT user_id FROM submissions WHERE id = ROW.submission_id)".into(),
        "users.stored_bytes" => "ROW.id".into(),
        "contests.revision" => Scope::Standings.id().to_string(),
        "sessions" => Scope::Sessions.id().to_string(),
        "rejudge_results" => Scope::Rejudges.id().to_string(),
        "leaderboard" | "leaderboard_points" => Scope::Leaderboard.id().to_string(),
        _ => return None,
    })
}

pub(super) async fn start_noting(connection: &mut SqliteConnection) -> sqlx::Result<()> {
    // Nothing that is cached reads the tables that are left out.
    let tables = sqlx::query_as::<_, (String, String)>(
        "SELECT t.name, group_concat(c.name) FROM sqlite_schema t, pragma_table_info(t.name) c
         WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*'
           AND t.name NOT IN ('sent_forms', 'failing_inputs', 'disagreements', 'traces') GROUP BY t.name",
    );
    let mut script = String::from("CREATE TEMP TABLE changed (scope INTEGER PRIMARY KEY);");
    for (table, columns) in tables.fetch_all(&mut *connection).await? {
        let scope = narrow_scope(&table).unwrap_or_else(|| Scope::Site.id().to_string());
        let mut other_columns = Vec::new();
        for column in columns.split(',') {
            match narrow_scope(&format!("{table}.{column}")) {
                Some(scope) => script += &trigger(&table, &format!("UPDATE OF {column}"), &scope, &["new"]),
                None => other_columns.push(format!("`{column}`")),
            }
        }
        script += &trigger(&table, &format!("UPDATE OF {}", other_columns.join(",")), &scope, &["old", "new"]);
        script += &trigger(&table, "INSERT", &scope, &["new"]);
        script += &trigger(&table, "DELETE", &scope, &["old"]);
    }
    sqlx::raw_sql(AssertSqlSafe(script)).execute(connection).await.map(drop)
}

fn trigger(table: &str, event: &str, scope: &str, rows: &[&str]) -> String {
    let note = |row: &&str| {
        format!("INSERT INTO changed VALUES (coalesce({}, 0)) ON CONFLICT DO NOTHING;", scope.replace("ROW", row))
    };
    let notes: String = rows.iter().map(note).collect();
    format!("CREATE TEMP TRIGGER \"{table} {event}\" AFTER {event} ON main.`{table}` BEGIN {notes} END;")
}

/// The ids of the scopes that have changed since the last call.
pub(super) async fn take(connection: &mut SqliteConnection) -> sqlx::Result<Vec<i64>> {
    sqlx::query_scalar("DELETE FROM changed RETURNING scope").fetch_all(connection).await
}
