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
use super::setup::{extensions, judgement_type_id, language_id};
use crate::contest::board::View;
use crate::contest::{Contest, Scoring};
use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};
use crate::judge::Verdict;
use crate::judge::code::scoring::rounded;
use crate::judge::language::Language;
use crate::submission::Work;

pub(super) struct Submission {
    id: PublicId,
    pub team: PublicId,
    pub problem: char,
    language: Language,
    pub received_at: Time,
    /// None while it is queued, or hidden from this reader.
    judging: Option<Judging>,
}

impl Submission {
    pub fn points(&self) -> f64 {
        self.judging.as_ref().map_or(0.0, |judging| judging.points)
    }
}

struct Judging {
    verdict: Verdict,
    points: f64,
    at: Time,
}

impl Feed<'_> {
    /// The ranked teams' work, oldest first.
    pub(super) async fn submissions(&self) -> Result<Vec<Submission>> {
        let contest = &self.contest;
        let hidden_from = self.view.hidden_from(contest);
        let wants_points = contest.scoring == Scoring::Ioi;
        let query = sqlx::query!(
            r#"SELECT s.public_id AS "id!: PublicId", t.public_id AS "team!: PublicId", s.problem_id AS "problem_id!",
                      s.language, s.created_at AS "received_at!: Time", j.verdict AS "verdict?: String",
                      j.created_at AS "judged_at?: Time",
                      CAST(CASE WHEN ?3 THEN coalesce(
                          (SELECT sum(json_extract(value, '$.points')) FROM json_each(j.report, '$.code.groups')), j.score
                      ) END AS REAL) AS "points?: f64"
               FROM teams t JOIN submissions s ON s.team_id = t.id
               LEFT JOIN judgings j ON j.submission_id = s.id AND j.current AND (?2 IS NULL OR s.created_at < ?2)
               WHERE t.contest_id = ?1 AND NOT t.disqualified AND t.virtual_start IS NULL
               ORDER BY s.created_at, s.id"#,
            contest.id,
            hidden_from,
            wants_points,
        );
        let problems = self.known_problems().await?;
        let submissions = query.fetch_all(self.db.read()).await?.into_iter().filter_map(|row| {
            let verdict = row.verdict.as_deref().and_then(Verdict::from_id);
            let points = rounded(row.points.unwrap_or_default());
            Some(Submission {
                id: row.id,
                team: row.team,
                problem: problems.iter().find(|problem| problem.id == row.problem_id)?.label,
                language: Language::from_id(row.language.as_deref()?)?,
                received_at: row.received_at,
                judging: verdict.zip(row.judged_at).map(|(verdict, at)| Judging { verdict, points, at }),
            })
        });
        Ok(submissions.collect())
    }

    pub(super) fn submission_object(&self, submission: &Submission) -> Value {
        let archive = (self.view == View::Jury).then(|| {
            let href = format!("contests/{}/submissions/{}/files", self.contest.public_id, submission.id);
            json!({"href": href, "filename": "files.zip", "mime": "application/zip"})
        });
        json!({
            "id": submission.id,
            "language_id": language_id(submission.language),
            "problem_id": submission.problem,
            "team_id": submission.team,
            "time": absolute(submission.received_at),
            "contest_time": between(self.contest.starts_at, submission.received_at),
            "entry_point": null,
            "files": archive.as_slice(),
        })
    }

    pub(super) fn judgement_object(&self, submission: &Submission) -> Option<Value> {
        let Judging { verdict, points, at } = *submission.judging.as_ref()?;
        // Row numbers would count the hidden judgings.
        let digest = Sha256::digest(format!("{} {at} {} {points}", submission.id, verdict.id()));
        let mut object = json!({
            "id": hex::encode(&digest[..16]),
            "submission_id": submission.id,
            "judgement_type_id": judgement_type_id(verdict),
            "start_time": absolute(submission.received_at),
            "start_contest_time": between(self.contest.starts_at, submission.received_at),
            "end_time": absolute(at),
            "end_contest_time": between(self.contest.starts_at, at),
        });
        if self.contest.scoring == Scoring::Ioi {
            object["score"] = points.into();
        }
        Some(object)
    }
}

/// A zip that holds the source of one of the contest's submissions.
pub async fn source_archive(db: &Db, contest: &Contest, id: PublicId) -> Result<Vec<u8>> {
    let query = sqlx::query_scalar!(
        r#"SELECT s.work AS "work: Json<Work>" FROM submissions s JOIN teams t ON t.id = s.team_id
           WHERE s.public_id = ? AND t.contest_id = ? AND NOT s.erased"#,
        id,
        contest.id,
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
