//! The misconceptions that a learner was diagnosed with, and whether they have shown since that each is gone.
//!
//! One is overcome by a later right answer or table on an input that was dealt against it, or by an accepted program or
//! recurrence on the problem where it last showed, if that problem's question can catch it. Another diagnosis opens it
//! again.

use sqlx::types::Json;

use crate::db::{Db, PublicId};
use crate::error::Result;
use crate::problem::Spec;
use crate::problem::abilities::{Example, MAX_EXAMPLE_LEN};
use crate::problem::oracle::Mistake;
use crate::submission::Kind;

/// A program's longer failing input is no example to learn from.
const MAX_INPUT_CHARS: i64 = 100;

#[derive(Clone, Debug)]
pub struct MadeMistake {
    pub misconception: Mistake,
    pub times: u32,
    pub latest: Occurrence,
    /// The one on the smallest input.
    pub smallest: Occurrence,
    /// The submission that showed it to be gone.
    pub overcome_by: Option<PublicId>,
}

/// A submission that was diagnosed.
#[derive(Clone, Debug)]
pub struct Occurrence {
    pub submission: PublicId,
    pub problem_slug: String,
    pub kind: Kind,
    /// Where it went wrong, if that is small enough to learn from.
    pub example: Option<Example>,
}

impl MadeMistake {
    pub fn is_open(&self) -> bool {
        self.overcome_by.is_none()
    }

    /// Whether its id means the same on that problem. Two authors may mean different things by one name.
    pub fn bears_on(&self, slug: &str) -> bool {
        !self.misconception.is_authors() || self.latest.problem_slug == slug
    }

    fn is(&self, id: &str, slug: &str) -> bool {
        self.misconception.id == id && self.bears_on(slug)
    }
}

/// The most recently met first.
#[derive(Default)]
struct Record(Vec<MadeMistake>);

impl Record {
    fn add(&mut self, misconception: Mistake, latest: Occurrence) {
        let is_same = |made: &MadeMistake| made.is(&misconception.id, &latest.problem_slug);
        let known = self.0.iter().position(is_same).map(|i| self.0.remove(i));
        let times = known.as_ref().map_or(1, |made| made.times + 1);
        let length = |occurrence: &Occurrence| occurrence.example.as_ref().map_or(usize::MAX, Example::size);
        let shorter = known.map(|made| made.smallest).filter(|earlier| length(earlier) < length(&latest));
        let smallest = shorter.unwrap_or_else(|| latest.clone());
        self.0.insert(0, MadeMistake { misconception, times, latest, smallest, overcome_by: None });
    }

    fn overcome(&mut self, submission: PublicId, is_disproved: &dyn Fn(&MadeMistake) -> bool) {
        for made in self.0.iter_mut().filter(|made| made.is_open() && is_disproved(made)) {
            made.overcome_by = Some(submission);
        }
    }

    fn accept_answer(&mut self, submission: PublicId, slug: &str, target: &str) {
        self.overcome(submission, &|made| made.is(target, slug));
    }

    fn accept_code(&mut self, submission: PublicId, slug: &str, spec: &Spec) -> Result<()> {
        // Finding a recurrence's wrong solutions takes a moment, and its mistakes are all its author's.
        let oracle = spec.local_oracle().filter(|_| spec.recurrence.is_none());
        let solutions = oracle.map(|oracle| oracle.wrong_solutions()).transpose()?.unwrap_or_default();
        let caught: Vec<_> =
            solutions.into_iter().filter(|wrong| wrong.is_catchable).filter_map(|wrong| wrong.mistake).collect();
        let is_caught = |mistake: &Mistake| mistake.is_authors() || caught.contains(mistake);
        self.overcome(submission, &|made| made.latest.problem_slug == slug && is_caught(&made.misconception));
        Ok(())
    }
}

/// The open ones first, and then the most recently met.
pub async fn misconceptions(db: &Db, user_id: i64, only_problems: Option<&[i64]>) -> Result<Vec<MadeMistake>> {
    // Only a short row is of use, and a suite's report is large only for a long one.
    let query = sqlx::query!(
        r#"SELECT s.public_id AS "id: PublicId", s.kind AS "kind: Kind", p.slug, j.misconception, q.target AS "target?",
                  CASE WHEN j.misconception IS NULL OR s.kind = 'tests' AND octet_length(j.report) > 65536 THEN NULL
                       WHEN json_array_length(j.report, '$.counterexample.row') <= ?3
                       THEN j.report ->> '$.counterexample.row'
                       ELSE q.row
                  END AS "example?: String",
                  CASE WHEN j.misconception IS NOT NULL AND length(j.report ->> '$.failing_input.input') <= ?4
                       THEN j.report ->> '$.failing_input.input'
                  END AS "failing_input?: String",
                  j.version_id
           FROM submissions s
           JOIN judgings j ON j.submission_id = s.id AND j.current
           JOIN problems p ON p.id = s.problem_id
           LEFT JOIN questions q ON q.id = s.question_id
           WHERE s.user_id = ?1 AND (?2 IS NULL OR p.id IN (SELECT value FROM json_each(?2)))
             AND (j.verdict = 'accepted' OR j.misconception IS NOT NULL)
           ORDER BY s.id"#,
        user_id,
        only_problems.map(Json),
        MAX_EXAMPLE_LEN as i64,
        MAX_INPUT_CHARS,
    );
    let mut record = Record::default();
    for judged in query.fetch_all(db.read()).await? {
        if let Some(id) = judged.misconception {
            let Some(mut misconception) = Mistake::find(&id) else { continue };
            let mut example = judged.example.map(Example::from);
            if misconception.is_authors() {
                let spec = spec(db, judged.version_id).await?;
                misconception = spec.mistake(&id).unwrap_or(misconception);
                example = example.or_else(|| spec.read_example(&judged.failing_input?));
            }
            let occurrence =
                Occurrence { submission: judged.id, problem_slug: judged.slug, kind: judged.kind, example };
            record.add(misconception, occurrence);
        } else if let Some(target) = judged.target {
            record.accept_answer(judged.id, &judged.slug, &target);
        } else if matches!(judged.kind, Kind::Code | Kind::Recurrence)
            && record.0.iter().any(|made| made.is_open() && made.latest.problem_slug == judged.slug)
        {
            record.accept_code(judged.id, &judged.slug, &spec(db, judged.version_id).await?)?;
        }
    }
    record.0.sort_by_key(|made| !made.is_open());
    Ok(record.0)
}

async fn spec(db: &Db, version_id: i64) -> Result<Spec> {
    let query = sqlx::query_scalar!("SELECT spec FROM problem_versions WHERE id = ?", version_id);
    Ok(serde_json::from_str(&query.fetch_one(db.read()).await?)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::builtin;

    fn add(record: &mut Record, id: &str, slug: &str, row: &[i64]) {
        let submission = PublicId::random();
        let example = Some(Example::Row(row.to_vec()));
        let occurrence = Occurrence { submission, problem_slug: slug.into(), kind: Kind::Answer, example };
        record.add(Mistake::find(id).unwrap(), occurrence);
    }

    fn accept_code(record: &mut Record, slug: &str) {
        record.accept_code(PublicId::random(), slug, &builtin::find(slug).unwrap().spec).unwrap();
    }

    #[test]
    fn only_a_row_dealt_against_it_overcomes_it_and_a_relapse_opens_it_again() {
        let mut record = Record::default();
        add(&mut record, "greedy", "stone-game", &[1, 2, 9, 3]);
        record.accept_answer(PublicId::random(), "stone-game", "parity-sums");
        assert!(record.0[0].is_open());
        record.accept_answer(PublicId::random(), "stone-game", "greedy");
        assert!(!record.0[0].is_open());
        add(&mut record, "greedy", "stone-game", &[1, 2, 9, 3, 1]);
        let [made] = &record.0[..] else { panic!("{:?}", record.0) };
        assert_eq!(
            (made.is_open(), made.times, made.smallest.example.as_ref().and_then(Example::row)),
            (true, 2, Some(&[1, 2, 9, 3][..]))
        );
    }

    #[test]
    fn an_authors_mistake_is_overcome_only_on_its_own_problem() {
        let mut record = Record::default();
        add(&mut record, "author:Greedy", "coins", &[1]);
        add(&mut record, "author:Greedy", "paths", &[1]);
        record.accept_answer(PublicId::random(), "coins", "author:Greedy");
        assert_eq!(record.0.iter().map(MadeMistake::is_open).collect::<Vec<_>>(), [true, false]);
    }

    #[test]
    fn code_overcomes_only_what_its_problem_showed_and_can_catch() {
        let mut record = Record::default();
        add(&mut record, "overflow", "stone-game", &[1]);
        add(&mut record, "greedy", "stone-game", &[1, 2, 9, 3]);
        accept_code(&mut record, "stone-game-margin");
        assert!(record.0.iter().all(MadeMistake::is_open));
        accept_code(&mut record, "stone-game");
        assert_eq!(record.0.iter().map(MadeMistake::is_open).collect::<Vec<_>>(), [false, true]);
    }
}
