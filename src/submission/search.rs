//! Lists of submissions, newest first. Work and reports may run to megabytes, so they are read only on request.

use std::collections::HashMap;
use std::sync::Arc;

use sqlx::sqlite::SqliteRow;
use sqlx::{QueryBuilder, Row, Sqlite};

use super::bug::Bug;
use super::{AssignmentName, ContestName, Judging, Kind, Submission, Summary, Work};
use crate::budget::{FairSemaphore, Turn};
use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};
use crate::judge::code::Code;
use crate::judge::{Report, Verdict};
use crate::language::Language;
use crate::policy::permit::{Permit, Unredacted};
use crate::problem::oracle::Mistake;

/// To read more stored text than this at once takes a turn.
const LARGE_BYTES: usize = 512 << 10;
/// A page with whole reports ends early rather than hold more, unless it has only one.
const REPORT_BYTES_ON_A_PAGE: usize = 2 << 20;
const ANY_SIZE: usize = u32::MAX as usize;
const READING_BYTES: u32 = 64 << 20;
/// Stored text is copied as it is fetched, parsed and shown.
const COPIES_IN_READING: usize = 5;

const IN_CONTEST: &str =
    "s.team_id IN (SELECT teams.id FROM teams JOIN contests ON contests.id = contest_id WHERE contests.public_id = ?)";

/// A rule of the policy's. Its SQL has one `?`, for the user. It may name the submission `s`, its assignment `a`, its
/// team `t` and that team's contest `c`.
#[derive(Clone, Copy, Debug)]
pub struct Restriction {
    pub condition: &'static str,
    pub user_id: i64,
}

/// Reading the submissions that a rule lets its user see. One that it leaves out is not found.
pub struct ReadSubmissions(pub Restriction);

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
    pub bug: Option<Bug>,
    pub from: Option<Time>,
    pub until: Option<Time>,
}

impl Filter {
    pub fn only(id: PublicId) -> Self {
        Self { id: Some(id), ..Self::default() }
    }

    fn within(mut self, permit: &Permit<ReadSubmissions>) -> Self {
        let &ReadSubmissions(rule) = &**permit;
        self.restrictions.push(rule);
        self
    }
}

#[derive(Default)]
pub struct Page {
    pub items: Vec<Summary>,
    /// Where the next page starts, if there is one.
    pub next: Option<PublicId>,
    /// As [`Submission::turn`].
    pub turn: Option<Arc<Turn>>,
}

/// Bounds the memory that large submissions take while they are shown. Each user reads one at a time.
pub struct Readers(FairSemaphore<i64>);

impl Default for Readers {
    fn default() -> Self {
        Self(FairSemaphore::new(1, READING_BYTES))
    }
}

/// Up to `size` submissions that are older than `before`, without their whole reports.
pub async fn list(
    db: &Db,
    permit: &Permit<ReadSubmissions>,
    filter: Filter,
    before: Option<PublicId>,
    size: usize,
) -> Result<Unredacted<Page>> {
    page(db, &filter.within(permit), before, size).await.map(Unredacted::new)
}

pub(super) async fn page(db: &Db, filter: &Filter, before: Option<PublicId>, size: usize) -> Result<Page> {
    paged(&select(db, filter, before, size + 1, None).await?, size, &HashMap::new())
}

impl Readers {
    /// One submission with its work and its whole report.
    pub async fn read(
        &self,
        db: &Db,
        permit: &Permit<ReadSubmissions>,
        id: PublicId,
    ) -> Result<Unredacted<Submission>> {
        let filter = Filter::only(id).within(permit);
        let row = select_one(db, &filter, LARGE_BYTES).await?;
        let bytes = stored_bytes(&row)?;
        let turn = self.turn_for(permit, bytes).await;
        let row = if bytes <= LARGE_BYTES { row } else { select_one(db, &filter, ANY_SIZE).await? };
        whole(row, turn).await.map(Unredacted::new)
    }

    /// As [`list`], with whole reports, and so with fewer items where those are large.
    pub async fn list_with_reports(
        &self,
        db: &Db,
        permit: &Permit<ReadSubmissions>,
        filter: Filter,
        before: Option<PublicId>,
        size: usize,
    ) -> Result<Unredacted<Page>> {
        let rows = select(db, &filter.within(permit), before, size + 1, None).await?;
        let mut bytes = 0;
        let mut judging_ids: Vec<Option<i64>> = Vec::new();
        for row in rows.iter().take(size) {
            let report_bytes = row.try_get::<u32, _>("report_bytes")? as usize;
            if bytes > 0 && bytes + report_bytes > REPORT_BYTES_ON_A_PAGE {
                break;
            }
            bytes += report_bytes;
            judging_ids.push(row.try_get("judging_id")?);
        }
        let turn = self.turn_for(permit, bytes).await;
        let wanted = serde_json::to_string(&judging_ids)?;
        let query =
            sqlx::query!("SELECT id, report FROM judgings WHERE id IN (SELECT value FROM json_each(?))", wanted);
        let found = query.fetch_all(db.read()).await?;
        let reports = found.into_iter().map(|judging| (judging.id, judging.report)).collect();
        let read = move || Ok(Page { turn, ..paged(&rows, judging_ids.len(), &reports)? });
        parse(bytes, read).await.map(Unredacted::new)
    }

    async fn turn_for(&self, ReadSubmissions(rule): &ReadSubmissions, bytes: usize) -> Option<Arc<Turn>> {
        if bytes <= LARGE_BYTES {
            return None;
        }
        Some(Arc::new(self.0.take(rule.user_id, COPIES_IN_READING * bytes).await))
    }
}

/// `reports` are those that were read, by their judgings' ids.
fn paged(rows: &[SqliteRow], size: usize, reports: &HashMap<i64, String>) -> Result<Page> {
    let mut items = Vec::new();
    for row in rows.iter().take(size) {
        let report = row.try_get::<Option<i64>, _>("judging_id")?.and_then(|id| reports.get(&id));
        items.push(summary(row, report.map(String::as_str))?);
    }
    Ok(Page { next: items.last().filter(|_| rows.len() > size).map(|last| last.id), items, turn: None })
}

/// However large it is, so it is for the queue's workers, whose number is bounded.
pub(super) async fn find(db: &Db, id: PublicId) -> Result<Submission> {
    whole(select_one(db, &Filter::only(id), ANY_SIZE).await?, None).await
}

/// Anyone's program, with its problem's id. Source is small, so this takes no turn.
pub async fn code(db: &Db, id: PublicId) -> Result<Option<Unredacted<(i64, Code)>>> {
    let query = sqlx::query!("SELECT problem_id, work FROM submissions WHERE public_id = ? AND kind = 'code'", id);
    let Some(row) = query.fetch_optional(db.read()).await? else { return Ok(None) };
    let Work::Code(code) = serde_json::from_str(&row.work)? else { return Ok(None) };
    Ok(Some(Unredacted::new((row.problem_id, code))))
}

async fn select_one(db: &Db, filter: &Filter, whole_up_to: usize) -> Result<SqliteRow> {
    select(db, filter, None, 1, Some(whole_up_to)).await?.pop().ok_or(Error::NotFound("submission"))
}

/// Megabytes of JSON would hold up every other request on this thread.
async fn parse<T: Send + 'static>(bytes: usize, read: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    if bytes > LARGE_BYTES { tokio::task::spawn_blocking(read).await? } else { read() }
}

/// Reads a row's work and report only if together they have at most `whole_up_to` bytes.
async fn select(
    db: &Db,
    filter: &Filter,
    before: Option<PublicId>,
    limit: usize,
    whole_up_to: Option<usize>,
) -> Result<Vec<SqliteRow>> {
    // Built at run time, since SQLite can use no index for a condition like `? IS NULL OR user_id = ?`.
    // CROSS JOIN keeps submissions outermost, so that they come in order without a sort.
    // `octet_length` of a column does not read the column.
    let mut query = QueryBuilder::<Sqlite>::new("SELECT ");
    if let Some(bytes) = whole_up_to {
        let fits = format!("octet_length(s.work) + coalesce(octet_length(j.report), 0) <= {bytes}");
        query.push(format_args!(
            "octet_length(s.work) AS work_bytes,
             CASE WHEN {fits} THEN s.work END AS work, CASE WHEN {fits} THEN j.report END AS report, "
        ));
    }
    query.push(
        "s.public_id, s.user_id, u.name, s.problem_id, p.slug, p.title, s.kind, s.language, s.created_at,
                a.public_id AS assignment, a.title AS assignment_title, a.class_id, j.version_id, j.id AS judging_id,
                j.verdict, j.score, j.misconception, coalesce(octet_length(j.report), 0) AS report_bytes,
                EXISTS (SELECT 1 FROM jobs WHERE explained_judging = j.id) AS explaining,
                EXISTS (SELECT 1 FROM jobs WHERE repaired_judging = j.id) AS repairing,
                a.feedback = 'full' AND a.suspect_lines = 'edit' AS shows_edits,
                (SELECT bug FROM bug_members WHERE submission_id = s.id) AS bug,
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
    narrow(&mut query, "s.id IN (SELECT submission_id FROM bug_members WHERE bug = ?)", filter.bug.as_ref());
    narrow(&mut query, "s.created_at >= ?", filter.from);
    narrow(&mut query, "s.created_at < ?", filter.until);
    narrow(&mut query, "s.id < (SELECT id FROM submissions WHERE public_id = ?)", before);
    // SQLite plans a query again for each value that is bound as its limit.
    query.push(" ORDER BY s.id DESC LIMIT ").push(limit);
    Ok(query.build().fetch_all(db.read()).await?)
}

/// Adds `condition`, with `value` bound in place of its `?`, if there is a value.
pub(super) fn narrow<'v, T>(query: &mut QueryBuilder<Sqlite>, condition: &'static str, value: Option<T>)
where
    T: sqlx::Encode<'v, Sqlite> + sqlx::Type<Sqlite>,
{
    if let (Some(value), Some((before, after))) = (value, condition.split_once('?')) {
        query.push(" AND ").push(before).push_bind(value).push(after);
    }
}

fn stored_bytes(row: &SqliteRow) -> Result<usize> {
    Ok(row.try_get::<u32, _>("work_bytes")? as usize + row.try_get::<u32, _>("report_bytes")? as usize)
}

async fn whole(row: SqliteRow, turn: Option<Arc<Turn>>) -> Result<Submission> {
    parse(stored_bytes(&row)?, move || {
        let work = serde_json::from_str(row.try_get("work")?)?;
        Ok(Submission { work, summary: summary(&row, row.try_get("report")?)?, turn })
    })
    .await
}

fn summary(row: &SqliteRow, report: Option<&str>) -> Result<Summary> {
    let assignment = match row.try_get("assignment")? {
        Some(id) => Some(AssignmentName {
            id,
            title: row.try_get("assignment_title")?,
            class_id: row.try_get("class_id")?,
            shows_edits: row.try_get("shows_edits")?,
        }),
        None => None,
    };
    let contest = match row.try_get("contest")? {
        Some(id) => Some(ContestName {
            id,
            row_id: row.try_get("contest_id")?,
            title: row.try_get("contest_title")?,
            team_name: row.try_get("team_name")?,
        }),
        None => None,
    };
    Ok(Summary {
        id: row.try_get("public_id")?,
        user_id: row.try_get("user_id")?,
        user_name: row.try_get("name")?,
        problem_id: row.try_get("problem_id")?,
        problem_slug: row.try_get("slug")?,
        problem_title: row.try_get("title")?,
        kind: row.try_get("kind")?,
        language: row.try_get::<Option<&str>, _>("language")?.and_then(Language::from_id),
        created_at: row.try_get("created_at")?,
        assignment,
        contest,
        judging: judging(row, report)?,
        withheld: None,
        bug: row.try_get("bug")?,
        staff_notes: Vec::new(),
    })
}

/// With its whole report if that was read, and else with as much as the columns tell.
fn judging(row: &SqliteRow, report: Option<&str>) -> Result<Option<Judging>> {
    let Some(version_id) = row.try_get("version_id")? else { return Ok(None) };
    let report = match report {
        Some(json) => serde_json::from_str(json)?,
        None => Report {
            diagnosis: row.try_get::<Option<&str>, _>("misconception")?.and_then(Mistake::find),
            ..Report::new(row.try_get::<String, _>("verdict")?.into(), row.try_get("score")?)
        },
    };
    let is_repairing = row.try_get("repairing")?;
    let explaining = is_repairing || row.try_get("explaining")?;
    Ok(Some(Judging { version_id, report: Report { explaining, ..report }, is_repairing }))
}
