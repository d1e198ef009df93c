//! The stored files that a database names. A backup must hold them all, and no others are kept.

use sqlx::SqliteExecutor;

/// Each file's id, with the slugs of its problems joined by commas. Not `query!`: a backup may have any released format.
pub(super) async fn files(database: impl SqliteExecutor<'_>) -> sqlx::Result<Vec<(String, String)>> {
    let query = sqlx::query_as(
        r#"SELECT node.atom, group_concat(DISTINCT slug)
           FROM (SELECT slug, assets AS json FROM problems
                 UNION ALL SELECT slug, spec FROM problem_versions JOIN problems ON problems.id = problem_id
                           WHERE instr(spec, '"stored"')) AS holder,
                json_tree(holder.json) AS node
           WHERE node.key = 'stored' AND node.type = 'text' GROUP BY node.atom ORDER BY 2, 1"#,
    );
    query.fetch_all(database).await
}
