//! Lists of submissions, newest first. Work and reports may run to megabytes, so they are read only on request.

use std::collections::HashMap;
use std::sync::Arc;

use sqlx::{QueryBuilder, Sqlite};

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
    judging_id: Option<i64>,
    verdict: Option<String>,
    score: Option<u8>,
    misconception: Option<String>,
    explaining: bool,
    report_bytes: u32,
    #[sqlx(default)]
    work_bytes: u32,
    #[sqlx(default)]
    report: Option<String>,
    #[sqlx(default)]
    work: Option<String>,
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
    paged(select(db, filter, before, size + 1, None).await?, size, None)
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
        let turn = self.turn_for(permit, row.bytes()).await;
        let row = if row.work.is_some() { row } else { select_one(db, &filter, ANY_SIZE).await? };
        parse(row.bytes(), move || row.into_submission(turn)).await.map(Unredacted::new)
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
        let mut rows = select(db, &filter.within(permit), before, size + 1, None).await?;
        let mut bytes = 0;
        let mut judging_ids = Vec::new();
        for row in rows.iter().take(size) {
            if bytes > 0 && bytes + row.report_bytes as usize > REPORT_BYTES_ON_A_PAGE {
                break;
            }
            bytes += row.report_bytes as usize;
            judging_ids.push(row.judging_id);
        }
        let turn = self.turn_for(permit, bytes).await;
        let wanted = serde_json::to_string(&judging_ids)?;
        let query =
            sqlx::query!("SELECT id, report FROM judgings WHERE id IN (SELECT value FROM json_each(?))", wanted);
        let found = query.fetch_all(db.read()).await?;
        let mut reports: HashMap<i64, String> = found.into_iter().map(|judging| (judging.id, judging.report)).collect();
        for row in &mut rows {
            row.report = row.judging_id.and_then(|id| reports.remove(&id));
        }
        parse(bytes, move || paged(rows, judging_ids.len(), turn)).await.map(Unredacted::new)
    }

    async fn turn_for(&self, ReadSubmissions(rule): &ReadSubmissions, bytes: usize) -> Option<Arc<Turn>> {
        if bytes <= LARGE_BYTES {
            return None;
        }
        Some(Arc::new(self.0.take(rule.user_id, COPIES_IN_READING * bytes).await))
    }
}

fn paged(rows: Vec<Row>, size: usize, turn: Option<Arc<Turn>>) -> Result<Page> {
    let has_more = rows.len() > size;
    let items = rows.into_iter().take(size).map(Summary::try_from).collect::<Result<Vec<_>>>()?;
    Ok(Page { next: items.last().filter(|_| has_more).map(|last| last.id), items, turn })
}

/// However large it is, so it is for the queue's workers, whose number is bounded.
pub(super) async fn find(db: &Db, id: PublicId) -> Result<Submission> {
    let row = select_one(db, &Filter::only(id), ANY_SIZE).await?;
    parse(row.bytes(), move || row.into_submission(None)).await
}

/// Anyone's program, with its problem's id. Source is small, so this takes no turn.
pub async fn code(db: &Db, id: PublicId) -> Result<Option<Unredacted<(i64, Code)>>> {
    let query = sqlx::query!("SELECT problem_id, work FROM submissions WHERE public_id = ? AND kind = 'code'", id);
    let Some(row) = query.fetch_optional(db.read()).await? else { return Ok(None) };
    let Work::Code(code) = serde_json::from_str(&row.work)? else { return Ok(None) };
    Ok(Some(Unredacted::new((row.problem_id, code))))
}

async fn select_one(db: &Db, filter: &Filter, whole_up_to: usize) -> Result<Row> {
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
) -> Result<Vec<Row>> {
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

impl Row {
    fn bytes(&self) -> usize {
        self.work_bytes as usize + self.report_bytes as usize
    }

    fn into_submission(mut self, turn: Option<Arc<Turn>>) -> Result<Submission> {
        let work = serde_json::from_str(&self.work.take().unwrap_or_default())?;
        Ok(Submission { work, summary: self.try_into()?, turn })
    }

    /// Its whole report if that was read, and else as much as the columns tell.
    fn judging(&self) -> Result<Option<Judging>> {
        let Some(version_id) = self.version_id else { return Ok(None) };
        let verdict = self.verdict.as_deref().and_then(Verdict::from_id).unwrap_or(Verdict::JudgeError);
        let report = match &self.report {
            Some(json) => serde_json::from_str(json)?,
            None => Report {
                diagnosis: self.misconception.as_deref().and_then(Mistake::find).map(Into::into),
                ..Report::new(verdict, self.score.unwrap_or_default())
            },
        };
        Ok(Some(Judging { version_id, report: Report { explaining: self.explaining, ..report } }))
    }
}

impl TryFrom<Row> for Summary {
    type Error = Error;

    fn try_from(row: Row) -> Result<Self> {
        Ok(Self {
            judging: row.judging()?,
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
        })
    }
}
