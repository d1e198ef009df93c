//! The misconceptions that a learner was diagnosed with, and whether they have shown since that each is gone.
//!
//! One is overcome by a later right answer or table on a row that was dealt against it, or by later accepted code on
//! the problem where it last showed, if that problem's question can catch it. Another diagnosis opens it again.

use sqlx::types::Json;

use crate::db::{Db, PublicId};
use crate::error::Result;
use crate::game::Task;
use crate::game::misconception::{self, MAX_CATCHING_LEN, Misconception};
use crate::submission::Kind;

#[derive(Clone, Debug)]
pub struct Met {
    pub misconception: &'static Misconception,
    pub times: u32,
    pub latest: Sighting,
    /// The one on the shortest row.
    pub smallest: Sighting,
    /// The submission that showed it to be gone.
    pub overcome_by: Option<PublicId>,
}

/// A submission that was diagnosed.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub submission: PublicId,
    pub problem_slug: String,
    pub kind: Kind,
    /// Where it went wrong, if that row is short enough to learn from.
    pub row: Option<Vec<i64>>,
}

/// What an accepted submission is evidence against.
enum Proof {
    Row { target: String },
    Code { problem_slug: String, task: Task },
}

impl Met {
    pub fn is_open(&self) -> bool {
        self.overcome_by.is_none()
    }

    fn is_refuted_by(&self, proof: &Proof) -> bool {
        match proof {
            Proof::Row { target } => target == self.misconception.id,
            Proof::Code { problem_slug, task } => {
                *problem_slug == self.latest.problem_slug
                    && misconception::catchable(task).contains(&self.misconception)
            }
        }
    }
}

/// The most recently met first.
#[derive(Default)]
struct Record(Vec<Met>);

impl Record {
    fn slip(&mut self, misconception: &'static Misconception, latest: Sighting) {
        let known = self.0.iter().position(|met| met.misconception == misconception).map(|i| self.0.remove(i));
        let times = known.as_ref().map_or(1, |met| met.times + 1);
        let length = |sighting: &Sighting| sighting.row.as_ref().map_or(usize::MAX, Vec::len);
        let shorter = known.map(|met| met.smallest).filter(|earlier| length(earlier) < length(&latest));
        let smallest = shorter.unwrap_or_else(|| latest.clone());
        self.0.insert(0, Met { misconception, times, latest, smallest, overcome_by: None });
    }

    fn prove(&mut self, submission: PublicId, proof: &Proof) {
        for met in self.0.iter_mut().filter(|met| met.is_open() && met.is_refuted_by(proof)) {
            met.overcome_by = Some(submission);
        }
    }
}

/// The open ones first, and then the most recently met.
pub async fn misconceptions(db: &Db, user_id: i64, only_problems: Option<&[i64]>) -> Result<Vec<Met>> {
    let only_problems = only_problems.map(serde_json::to_string).transpose()?;
    // Only a short row is of use, and a suite's report is large only for a long one.
    let longest_row = MAX_CATCHING_LEN as i64;
    let query = sqlx::query!(
        r#"SELECT s.public_id AS "id: PublicId", s.kind AS "kind: Kind", p.slug, j.misconception, q.target AS "target?",
                  CASE WHEN j.misconception IS NULL OR s.kind = 'tests' AND octet_length(j.report) > 65536 THEN NULL
                       WHEN json_array_length(j.report, '$.counterexample.row') <= ?3
                       THEN j.report ->> '$.counterexample.row'
                  END AS "row?: Json<Vec<i64>>",
                  CASE WHEN s.kind = 'code' AND j.verdict = 'accepted' THEN v.spec ->> '$.game' END
                      AS "task?: Json<Task>"
           FROM submissions s
           JOIN judgings j ON j.submission_id = s.id AND j.current
           JOIN problems p ON p.id = s.problem_id
           JOIN problem_versions v ON v.id = j.version_id
           LEFT JOIN questions q ON q.id = s.question_id
           WHERE s.user_id = ?1 AND (?2 IS NULL OR p.id IN (SELECT value FROM json_each(?2)))
             AND (j.verdict = 'accepted' OR j.misconception IS NOT NULL)
           ORDER BY s.id"#,
        user_id,
        only_problems,
        longest_row,
    );
    let mut record = Record::default();
    for judged in query.fetch_all(db.read()).await? {
        if let Some(id) = judged.misconception {
            let Some(misconception) = misconception::find(&id) else { continue };
            let row = judged.row.map(|row| row.0);
            let sighting = Sighting { submission: judged.id, problem_slug: judged.slug, kind: judged.kind, row };
            record.slip(misconception, sighting);
        } else if let Some(target) = judged.target {
            record.prove(judged.id, &Proof::Row { target });
        } else if let Some(Json(task)) = judged.task {
            record.prove(judged.id, &Proof::Code { problem_slug: judged.slug, task });
        }
    }
    record.0.sort_by_key(|met| !met.is_open());
    Ok(record.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::misconception::testing::builtin_task;

    fn slip(record: &mut Record, id: &str, slug: &str, row: &[i64]) {
        let submission = PublicId::random();
        let row = Some(row.to_vec());
        let sighting = Sighting { submission, problem_slug: slug.into(), kind: Kind::Answer, row };
        record.slip(misconception::find(id).unwrap(), sighting);
    }

    fn accept_code(record: &mut Record, slug: &str) {
        record.prove(PublicId::random(), &Proof::Code { problem_slug: slug.into(), task: builtin_task(slug) });
    }

    #[test]
    fn only_a_row_dealt_against_it_overcomes_it_and_a_relapse_opens_it_again() {
        let mut record = Record::default();
        slip(&mut record, "greedy", "stone-game", &[1, 2, 9, 3]);
        record.prove(PublicId::random(), &Proof::Row { target: "parity-sums".into() });
        assert!(record.0[0].is_open());
        record.prove(PublicId::random(), &Proof::Row { target: "greedy".into() });
        assert!(!record.0[0].is_open());
        slip(&mut record, "greedy", "stone-game", &[1, 2, 9, 3, 1]);
        let [met] = &record.0[..] else { panic!("{:?}", record.0) };
        assert_eq!((met.is_open(), met.times, met.smallest.row.as_deref()), (true, 2, Some(&[1, 2, 9, 3][..])));
    }

    #[test]
    fn code_overcomes_only_what_its_problem_showed_and_can_catch() {
        let mut record = Record::default();
        slip(&mut record, "overflow", "stone-game", &[1]);
        slip(&mut record, "greedy", "stone-game", &[1, 2, 9, 3]);
        accept_code(&mut record, "stone-game-margin");
        assert!(record.0.iter().all(Met::is_open));
        accept_code(&mut record, "stone-game");
        assert_eq!(record.0.iter().map(Met::is_open).collect::<Vec<_>>(), [false, true]);
    }
}
