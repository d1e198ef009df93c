//! Which learners' programs for an assignment are alike. It ranks evidence, and decides nothing.

mod ranking;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use ranking::Corpus;
pub use ranking::MOST_PAIRS;
use sqlx::types::Json;

use super::{Assignment, Member, ReviewWork};
use crate::catalog::{Catalog, StoredProblem};
use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};
use crate::judge::code::Code;
use crate::language::Language;
use crate::policy::permit::Permit;
use crate::submission::Kind;

/// The one program of a learner's that is compared: their best, and the latest of those.
#[derive(Clone)]
pub struct Entry {
    pub learner: Member,
    pub submission: PublicId,
    pub received_at: Time,
    pub code: Arc<Code>,
}

pub struct Pair {
    /// In the order of receipt.
    pub entries: [Entry; 2],
    /// From 0 to 100.
    pub evidence: u8,
}

pub struct ProblemPairs {
    pub problem: Arc<StoredProblem>,
    pub programs: usize,
    /// The strongest first.
    pub pairs: Vec<Pair>,
}

pub struct Comparison {
    pub problem: Arc<StoredProblem>,
    pub pair: Pair,
    /// For each entry, the bytes of its source that count as shared, in order.
    pub shared: [Vec<Range<usize>>; 2],
}

/// One list for each problem that is set as code.
pub async fn report(db: &Db, catalog: &Catalog, permit: &Permit<ReviewWork>) -> Result<Vec<ProblemPairs>> {
    let learners = permit.learners(db).await?;
    let mut report = Vec::new();
    for part in permit.assignment.parts.iter().filter(|part| part.kind == Kind::Code) {
        let problem = catalog.get(part.problem_id).await?;
        let entries = entries(db, &permit.assignment, problem.id, &learners).await?;
        report.push(tokio::task::spawn_blocking(move || rank(problem, &entries)).await?);
    }
    Ok(report)
}

pub async fn compare(
    db: &Db,
    catalog: &Catalog,
    permit: &Permit<ReviewWork>,
    slug: &str,
    users: [PublicId; 2],
) -> Result<Comparison> {
    let part = permit.assignment.parts.iter().find(|part| part.kind == Kind::Code && part.problem_slug == slug);
    let problem = catalog.get(part.ok_or(Error::NotFound("problem"))?.problem_id).await?;
    let entries = entries(db, &permit.assignment, problem.id, &permit.learners(db).await?).await?;
    let compare = move || {
        let is_chosen = |entry: &Entry| users.contains(&entry.learner.public_id);
        let family = family(entries.iter().find(|entry| is_chosen(entry))?.code.language);
        let (peers, corpus) = corpus(&problem, &entries, family);
        let chosen: Vec<usize> = (0..peers.len()).filter(|&i| is_chosen(peers[i])).collect();
        let [first, second] = chosen[..] else { return None };
        let entries = [peers[first].clone(), peers[second].clone()];
        let pair = Pair { entries, evidence: corpus.evidence(first, second) };
        Some(Comparison { problem, pair, shared: [corpus.shared(first, second), corpus.shared(second, first)] })
    };
    tokio::task::spawn_blocking(compare).await?.ok_or(Error::NotFound("pair of programs"))
}

fn rank(problem: Arc<StoredProblem>, entries: &[Entry]) -> ProblemPairs {
    let mut pairs = Vec::new();
    for language in Language::ALL.into_iter().filter(|&language| family(language) == language) {
        let (peers, corpus) = corpus(&problem, entries, language);
        pairs.extend(corpus.ranked().into_iter().map(|found| Pair {
            entries: [peers[found.first].clone(), peers[found.second].clone()],
            evidence: found.evidence,
        }));
    }
    pairs.sort_by_key(|pair| Reverse(pair.evidence));
    pairs.truncate(MOST_PAIRS);
    ProblemPairs { problem, programs: entries.len(), pairs }
}

/// Rarity is measured within a family, or the idioms of a language that few chose would all look rare.
fn family(language: Language) -> Language {
    if language == Language::C { Language::Cpp } else { language }
}

fn corpus<'a>(problem: &StoredProblem, entries: &'a [Entry], of_family: Language) -> (Vec<&'a Entry>, Corpus) {
    let peers: Vec<_> = entries.iter().filter(|entry| family(entry.code.language) == of_family).collect();
    let mut given = Vec::new();
    for language in Language::ALL.into_iter().filter(|&language| family(language) == of_family) {
        let starters = [language.starter(None), language.starter(problem.spec.signature.as_ref())];
        let in_statement = problem.description.statement.split("```").skip(1).step_by(2).map(str::to_owned);
        given.extend(starters.into_iter().chain(in_statement).map(|source| Code { language, source }));
    }
    let corpus = Corpus::new(peers.iter().map(|entry| &*entry.code), &given, entries.len());
    (peers, corpus)
}

/// In the order of receipt.
async fn entries(db: &Db, assignment: &Assignment, problem_id: i64, learners: &[Member]) -> Result<Vec<Entry>> {
    let query = sqlx::query!(
        r#"SELECT public_id AS "id!: PublicId", user_id AS "user_id!", created_at AS "received_at!: Time",
                  work AS "code!: Json<Code>"
           FROM submissions WHERE id IN (
               SELECT first_value(s.id) OVER (
                   PARTITION BY s.user_id
                   ORDER BY coalesce(j.score, 0) DESC, j.verdict IS 'compile_error', s.id DESC)
               FROM submissions s LEFT JOIN judgings j ON j.submission_id = s.id AND j.current
               WHERE s.assignment_id = ? AND s.problem_id = ? AND s.kind = 'code')
           ORDER BY created_at, submissions.id"#,
        assignment.id,
        problem_id,
    );
    let by_id: HashMap<_, _> = learners.iter().map(|learner| (learner.user_id, learner)).collect();
    let entries = query.fetch_all(db.read()).await?.into_iter().filter_map(|row| {
        let learner = Member::clone(by_id.get(&row.user_id)?);
        Some(Entry { learner, submission: row.id, received_at: row.received_at, code: Arc::new(row.code.0) })
    });
    Ok(entries.collect())
}
