//! Reads what the standings are computed from.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::contest::standings::points::{self, Carryover, Layout};
use crate::contest::standings::{CellId, Entrant, Record, Submission};
use crate::contest::{Contest, ContestProblem, Scoring, Team};
use crate::db::{Db, Scope, Time};
use crate::error::Result;
use crate::judge::Verdict;

pub async fn record(db: &Db, contest: &Contest, problems: Vec<ContestProblem>) -> Result<Record> {
    let entrant = |team| Entrant { team, submissions: problems.iter().map(|_| Vec::new()).collect(), hacks: 0 };
    let mut entrants: HashMap<_, _> =
        Team::all(db, contest).await?.into_iter().map(|team| (team.id, entrant(team))).collect();

    let needs_groups = contest.scoring == Scoring::Ioi;
    let query = sqlx::query!(
        r#"SELECT s.id AS "id!", t.id AS "team_id!", s.problem_id AS "problem_id!", s.created_at AS "created_at!: Time",
                  j.verdict AS "verdict?", j.version_id AS "version_id?",
                  CASE WHEN ?2 THEN json_extract(j.report, '$.code.groups') END AS "groups?: String"
           FROM teams t JOIN submissions s ON s.team_id = t.id
           LEFT JOIN judgings j ON j.submission_id = s.id AND j.current
               AND s.id NOT IN (SELECT submission_id FROM retried_submissions)
           WHERE t.contest_id = ?1"#,
        contest.id,
        needs_groups,
    );
    let mut versions = vec![BTreeSet::new(); problems.len()];
    for sent in query.fetch_all(db.read()).await? {
        let column = problems.iter().position(|problem| problem.id == sent.problem_id);
        let (Some(entrant), Some(column)) = (entrants.get_mut(&sent.team_id), column) else { continue };
        let verdict = sent.verdict.as_deref().and_then(Verdict::from_id);
        let mut groups = Vec::new();
        if needs_groups {
            versions[column].extend(sent.version_id);
            groups = points::groups_of(sent.groups.as_deref(), verdict)?;
        }
        entrant.submissions[column].push(Submission {
            id: sent.id,
            elapsed: sent.created_at.0.duration_since(entrant.team.starts_at(contest).0),
            verdict,
            version_id: sent.version_id.unwrap_or_default(),
            groups,
        });
    }
    for submissions in entrants.values_mut().flat_map(|entrant| &mut entrant.submissions) {
        submissions.sort_by_key(|submission| (submission.elapsed, submission.id));
    }

    let hackers = sqlx::query_scalar!(
        r#"SELECT t.id AS "id!" FROM teams t JOIN hacks h ON h.team_id = t.id
           WHERE t.contest_id = ? AND h.outcome = 'successful'"#,
        contest.id,
    );
    for team_id in hackers.fetch_all(db.read()).await? {
        entrants.entry(team_id).and_modify(|entrant| entrant.hacks += 1);
    }

    let revealed = sqlx::query_as!(
        CellId,
        r#"SELECT r.team_id AS "team_id!", r.problem_id AS "problem_id!" FROM teams t
           JOIN revealed_cells r ON r.team_id = t.id WHERE t.contest_id = ? AND r.step <= ? ORDER BY r.step"#,
        contest.id,
        contest.revealed,
    );
    Ok(Record {
        contest: contest.clone(),
        problems,
        entrants: entrants.into_values().collect(),
        carryover: carryover(db, &versions).await?,
        revealed: revealed.fetch_all(db.read()).await?,
    })
}

/// `versions` has, for each problem, those by which its submissions were judged.
pub async fn carryover(db: &Db, versions: &[BTreeSet<i64>]) -> Result<Carryover> {
    let mut carryover = Carryover::default();
    for ids in versions.iter().filter(|ids| ids.len() > 1) {
        let mut layouts = Vec::new();
        for &id in ids {
            layouts.push((id, layout(db, id).await?));
        }
        for (from_id, from) in &layouts {
            for (to_id, to) in layouts.iter().filter(|(id, _)| id != from_id) {
                carryover.link((*from_id, from), (*to_id, to));
            }
        }
    }
    Ok(carryover)
}

async fn layout(db: &Db, version_id: i64) -> Result<Arc<Layout>> {
    let read = async {
        let spec = sqlx::query_scalar!("SELECT spec FROM problem_versions WHERE id = ?", version_id);
        Ok(Arc::new(Layout::of(&serde_json::from_str(&spec.fetch_one(db.read()).await?)?)))
    };
    db.cached("layout of groups", Scope::Site, version_id, read).await
}
