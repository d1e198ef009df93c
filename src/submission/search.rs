//! Lists of submissions, newest first.

use sqlx::types::Json;
use sqlx::{QueryBuilder, Sqlite};

use super::{AssignmentName, ContestName, Judging, Kind, Submission, Summary, Work};
use crate::db::{Db, PublicId, Time};
use crate::error::Result;
use crate::judge::language::Language;
use crate::judge::{Report, Verdict};

const IN_CONTEST: &str =
    "s.team_id IN (SELECT teams.id FROM teams JOIN contests ON contests.id = contest_id WHERE contests.public_id = ?)";

/// A rule of the policy's. Its SQL has one `?`, for the user. It may name the submission `s`, its assignment `a`, its
/// team `t` and that team's contest `c`.
#[derive(Clone, Copy, Debug)]
pub struct Restriction {
    pub condition: &'static str,
    pub user_id: i64,
}

/// Each part that is set narrows the list.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub id: Option<PublicId>,
    pub user_id: Option<i64>,
    pub restrictions: Vec<Restriction>,
    /// A user's whole name, already folded as names are.
    pub name_key: Option<String>,
    pub problem_slug: Option<String>,
    pub assignment: Option<PublicId>,
    /// Keeps the work of this contest's teams.
    pub contest: Option<PublicId>,
    pub kind: Option<Kind>,
    pub verdict: Option<Verdict>,
    pub from: Option<Time>,
    pub until: Option<Time>,
}

pub struct Page {
    pub items: Vec<Summary>,
    /// Where the next page starts, if there is one.
    pub next: Option<PublicId>,
}

#[derive(sqlx::FromRow)]
struct Row {
    public_id: PublicId,
    user_id: i64,
    name: String,
    problem_id: i64,
    slug: String,
    title: String,
    kind: Kind,
    language: Option<String>,
    created_at: Time,
    assignment: Option<PublicId>,
    assignment_title: Option<String>,
    class_id: Option<i64>,
    contest: Option<PublicId>,
    contest_id: Option<i64>,
    contest_title: Option<String>,
    team_name: Option<String>,
    version_id: Option<i64>,
    report: Option<Json<Report>>,
    work: Option<Json<Work>>,
}

/// Up to `size` submissions that are older than `before`.
pub async fn page(db: &Db, filter: &Filter, before: Option<PublicId>, size: usize) -> Result<Page> {
    let rows = select(db, filter, before, size + 1).await?;
    let has_more = rows.len() > size;
    let items: Vec<Summary> = rows.into_iter().take(size).map(Summary::from).collect();
    Ok(Page { next: items.last().filter(|_| has_more).map(|last| last.id), items })
}

pub(super) async fn one(db: &Db, id: PublicId, restrictions: Vec<Restriction>) -> Result<Option<Submission>> {
    let found = select(db, &Filter { id: Some(id), restrictions, ..Filter::default() }, None, 1).await?.pop();
    Ok(found.and_then(|mut row| Some(Submission { work: row.work.take()?.0, summary: row.into() })))
}

/// Only a search by id reads the work, which may be large.
async fn select(db: &Db, filter: &Filter, before: Option<PublicId>, limit: usize) -> Result<Vec<Row>> {
    // Built at run time, since SQLite can use no index for a condition like `? IS NULL OR user_id = ?`.
    // CROSS JOIN keeps submissions outermost, so that they come in order without a sort.
    let mut query = QueryBuilder::<Sqlite>::new(if filter.id.is_some() { "SELECT s.work" } else { "SELECT NULL" });
    query.push(
        " AS work, s.public_id, s.user_id, u.name, s.problem_id, p.slug, p.title, s.kind, s.language, s.created_at,
                a.public_id AS assignment, a.title AS assignment_title, a.class_id, j.version_id, j.report,
                c.public_id AS contest, t.contest_id, c.title AS contest_title, t.name AS team_name
         FROM submissions s
         CROSS JOIN users u ON u.id = s.user_id
         CROSS JOIN problems p ON p.id = s.problem_id
         LEFT JOIN assignments a ON a.id = s.assignment_id
         LEFT JOIN teams t ON t.id = s.team_id
         LEFT JOIN contests c ON c.id = t.contest_id
         LEFT JOIN judgings j ON j.submission_id = s.id AND j.current
         WHERE TRUE",
    );
    narrow(&mut query, "s.public_id = ?", filter.id);
    for restriction in &filter.restrictions {
        narrow(&mut query, restriction.condition, Some(restriction.user_id));
    }
    narrow(&mut query, IN_CONTEST, filter.contest);
    narrow(&mut query, "s.user_id = ?", filter.user_id);
    narrow(&mut query, "u.name_key = ?", filter.name_key.as_deref());
    narrow(&mut query, "p.slug = ?", filter.problem_slug.as_deref());
    narrow(&mut query, "s.assignment_id = (SELECT id FROM assignments WHERE public_id = ?)", filter.assignment);
    narrow(&mut query, "s.kind = ?", filter.kind);
    narrow(&mut query, "j.verdict = ?", filter.verdict.map(Verdict::id));
    narrow(&mut query, "s.created_at >= ?", filter.from);
    narrow(&mut query, "s.created_at < ?", filter.until);
    narrow(&mut query, "s.id < (SELECT id FROM submissions WHERE public_id = ?)", before);
    // SQLite plans a query again for each value that is bound as its limit.
    query.push(" ORDER BY s.id DESC LIMIT ").push(limit);
    Ok(query.build_query_as().fetch_all(db.read()).await?)
}

/// Adds `condition`, with `value` bound in place of its `?`, if there is a value.
fn narrow<'v, T>(query: &mut QueryBuilder<Sqlite>, condition: &'static str, value: Option<T>)
where
    T: sqlx::Encode<'v, Sqlite> + sqlx::Type<Sqlite>,
{
    if let (Some(value), Some((before, after))) = (value, condition.split_once('?')) {
        query.push(" AND ").push(before).push_bind(value).push(after);
    }
}

impl From<Row> for Summary {
    fn from(row: Row) -> Self {
        Self {
            id: row.public_id,
            user_id: row.user_id,
            user_name: row.name,
            problem_id: row.problem_id,
            problem_slug: row.slug,
            problem_title: row.title,
            kind: row.kind,
            language: row.language.as_deref().and_then(Language::from_id),
            created_at: row.created_at,
            withheld: None,
            assignment: (row.assignment.zip(row.assignment_title).zip(row.class_id))
                .map(|((id, title), class_id)| AssignmentName { id, title, class_id }),
            contest: (row.contest.zip(row.contest_id).zip(row.contest_title.zip(row.team_name)))
                .map(|((id, row_id), (title, team_name))| ContestName { id, row_id, title, team_name }),
            judging: row
                .version_id
                .zip(row.report)
                .map(|(version_id, report)| Judging { version_id, report: report.0 }),
        }
    }
}
