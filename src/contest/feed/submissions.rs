//! Submissions and their judgements.

use std::io::{Cursor, Write};

use anyhow::Context;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use sqlx::types::Json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Feed;
use super::clock::{absolute, between};
use super::scores::{self, Cells};
use super::setup::{extensions, judgement_type_id, language_id};
use crate::contest::board::View;
use crate::contest::standings::{self, counts, points};
use crate::contest::{ManageContest, Scoring};
use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};
use crate::judge::Verdict;
use crate::language::Language;
use crate::policy::permit::Permit;
use crate::submission::Work;

pub(super) struct Submission {
    id: PublicId,
    pub team: PublicId,
    pub problem: char,
    language: Language,
    pub received_at: Time,
    /// The verdict and its time. None while it is queued, or hidden from this reader.
    judging: Option<(Verdict, Time)>,
    /// Of that judging, under IOI scoring; see [`scores`].
    pub score: f64,
    is_rejudged: bool,
}

impl Feed<'_> {
    /// The work of all but virtual teams, oldest first.
    pub(super) async fn submissions(&self) -> Result<Vec<Submission>> {
        let contest = &self.access.contest;
        let hidden_from = self.view().hidden_from(contest);
        let is_scored = contest.scoring == Scoring::Ioi;
        let query = sqlx::query!(
            r#"SELECT s.id AS "row_id!", s.public_id AS "id!: PublicId", t.public_id AS "team!: PublicId",
                      s.problem_id AS "problem_id!", s.language, s.created_at AS "received_at!: Time",
                      j.verdict AS "verdict?: String", j.created_at AS "judged_at?: Time", j.version_id AS "version_id?",
                      CASE WHEN ?3 THEN json_extract(j.report, '$.code.groups') END AS "groups?: String",
                      EXISTS (SELECT 1 FROM judgings old WHERE old.submission_id = s.id AND NOT old.current)
                          AS "is_rejudged!: bool"
               FROM teams t JOIN submissions s ON s.team_id = t.id
               LEFT JOIN judgings j ON j.submission_id = s.id AND j.current AND (?2 IS NULL OR s.created_at < ?2)
               WHERE t.contest_id = ?1 AND t.virtual_start IS NULL
               ORDER BY s.created_at, s.id"#,
            contest.id,
            hidden_from,
            is_scored,
        );
        let problems = self.access.known_problems(self.db).await?;
        let rows = query.fetch_all(self.db.read()).await?;
        let mut cells = Cells::new();
        for row in rows.iter().filter(|_| is_scored) {
            let verdict = row.verdict.as_deref().and_then(Verdict::from_id);
            if verdict.is_some_and(counts) {
                cells.entry((row.problem_id, row.team)).or_default().push(standings::Submission {
                    id: row.row_id,
                    elapsed: row.received_at.0.duration_since(contest.starts_at.0),
                    verdict,
                    version_id: row.version_id.unwrap_or_default(),
                    groups: points::groups_of(row.groups.as_deref(), verdict)?,
                });
            }
        }
        let scores = scores::of(self.db, &cells).await?;
        let submissions = rows.into_iter().filter_map(|row| {
            Some(Submission {
                id: row.id,
                team: row.team,
                problem: problems.iter().find(|problem| problem.id == row.problem_id)?.label,
                language: Language::from_id(row.language.as_deref()?)?,
                received_at: row.received_at,
                judging: row.verdict.as_deref().and_then(Verdict::from_id).zip(row.judged_at),
                score: scores.get(&row.row_id).copied().unwrap_or_default(),
                is_rejudged: row.is_rejudged,
            })
        });
        Ok(submissions.collect())
    }

    pub(super) fn submission_object(&self, submission: &Submission) -> Value {
        let archive = (self.view() == View::Jury).then(|| {
            let href = format!("contests/{}/submissions/{}/files", self.access.contest.public_id, submission.id);
            json!({"href": href, "filename": "files.zip", "mime": "application/zip"})
        });
        json!({
            "id": submission.id,
            "language_id": language_id(submission.language),
            "problem_id": submission.problem,
            "team_id": submission.team,
            "time": absolute(submission.received_at),
            "contest_time": between(self.access.contest.starts_at, submission.received_at),
            "entry_point": null,
            "files": archive.as_slice(),
        })
    }

    pub(super) fn judgement_object(&self, submission: &Submission) -> Option<Value> {
        let (verdict, at) = submission.judging?;
        let score = submission.score;
        // Row numbers would count the hidden judgings.
        let digest = Sha256::digest(format!("{} {at} {} {score}", submission.id, verdict.id()));
        // The resolver counts a score only if its type is a solved one.
        let kind = if score > 0.0 { Verdict::Accepted } else { verdict };
        // Where live-v3 has missed the old judgement's deletion, it goes by the later start.
        let start = if submission.is_rejudged { at } else { submission.received_at };
        let mut object = json!({
            "id": hex::encode(&digest[..16]),
            "submission_id": submission.id,
            "judgement_type_id": judgement_type_id(kind),
            "start_time": absolute(start),
            "start_contest_time": between(self.access.contest.starts_at, start),
            "end_time": absolute(at),
            "end_contest_time": between(self.access.contest.starts_at, at),
        });
        if self.access.contest.scoring == Scoring::Ioi {
            object["score"] = score.into();
        }
        Some(object)
    }
}

/// A zip that holds the source of one of the contest's submissions.
pub async fn source_archive(db: &Db, permit: &Permit<ManageContest>, id: PublicId) -> Result<Vec<u8>> {
    let query = sqlx::query_scalar!(
        r#"SELECT s.work AS "work: Json<Work>" FROM submissions s JOIN teams t ON t.id = s.team_id
           WHERE s.public_id = ? AND t.contest_id = ? AND NOT s.erased"#,
        id,
        permit.contest.id,
    );
    let Some(Json(Work::Code(code))) = query.fetch_optional(db.read()).await? else {
        return Err(Error::NotFound("submission"));
    };
    let name = format!("solution.{}", extensions(code.language).next().unwrap_or("txt"));
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file(name, SimpleFileOptions::default()).context("starting a source's archive")?;
    archive.write_all(code.source.as_bytes())?;
    Ok(archive.finish().context("finishing a source's archive")?.into_inner())
}
