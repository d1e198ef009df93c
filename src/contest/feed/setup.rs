//! The objects that stand before anything is submitted.

use jiff::SignedDuration;
use serde_json::{Value, json};

use super::Feed;
use super::clock::{absolute, between, relative};
use crate::contest::standings::counts;
use crate::contest::{Contest, Scoring, Team};
use crate::db::Time;
use crate::error::Result;
use crate::judge::Verdict;
use crate::language::Language;

/// Those in the spec's table of languages, of which each language lists the ones that the judge reads as its own.
const EXTENSIONS: [&str; 9] = ["c", "cpp", "cc", "cxx", "c++", "java", "js", "py", "rs"];

pub fn information() -> Value {
    json!({
        "version": "2023-06",
        "version_url": "https://ccs-specs.icpc.io/2023-06/contest_api",
        "provider": {"name": "Counterplay", "version": env!("CARGO_PKG_VERSION")},
    })
}

pub fn contest_object(contest: &Contest) -> Value {
    let mut object = json!({
        "id": contest.public_id,
        "name": contest.title,
        "formal_name": contest.title,
        "start_time": absolute(contest.starts_at),
        "duration": relative(contest.length()),
        "scoreboard_freeze_duration": contest.freezes_at.map(|freeze| between(freeze, contest.ends_at)),
        "scoreboard_type": if contest.scoring == Scoring::Icpc { "pass-fail" } else { "score" },
    });
    if contest.scoring == Scoring::Icpc {
        object["penalty_time"] = contest.penalty_minutes.into();
    }
    object
}

/// The spec asks for `penalty` only under pass-fail scoring, but live-v3 drops a type without it, and the resolver
/// takes a rejection without it for no attempt at all.
pub fn judgement_types() -> Vec<Value> {
    let describe = |verdict: Verdict| {
        let solved = verdict == Verdict::Accepted;
        let penalty = !solved && counts(verdict);
        json!({"id": judgement_type_id(verdict), "name": verdict.label(), "solved": solved, "penalty": penalty})
    };
    Verdict::ALL.iter().copied().map(describe).collect()
}

pub fn languages() -> Vec<Value> {
    let describe = |language: Language| {
        let extensions: Vec<_> = extensions(language).collect();
        json!({"id": language_id(language), "name": language.label(), "entry_point_required": false, "extensions": extensions})
    };
    Language::ALL.map(describe).into()
}

pub fn extensions(language: Language) -> impl Iterator<Item = &'static str> {
    EXTENSIONS.into_iter().filter(move |extension| Language::from_extension(extension) == Some(language))
}

pub fn language_id(language: Language) -> &'static str {
    if language == Language::Python { "python3" } else { language.id() }
}

pub fn judgement_type_id(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "AC",
        // Under pass-fail scoring, part of the points is only "rejected".
        Verdict::Partial => "RE",
        Verdict::WrongAnswer => "WA",
        Verdict::TimeLimit => "TLE",
        Verdict::MemoryLimit => "MLE",
        Verdict::OutputLimit => "OLE",
        Verdict::RuntimeError => "RTE",
        Verdict::CompileError => "CE",
        Verdict::JudgeError => "JE",
    }
}

impl Feed<'_> {
    pub fn state(&self) -> Value {
        let contest = &self.access.contest;
        let once_past = |time| (time <= self.access.now).then(|| absolute(time));
        // The spec orders these times strictly.
        let just_after = |time: Time| time.plus(SignedDuration::from_millis(1));
        let frozen = contest.freezes_at.map(|freeze| freeze.max(just_after(contest.starts_at))).and_then(once_past);
        let after_end = |time: Time| time.max(just_after(contest.ends_at));
        let thawed = frozen.as_ref().and(contest.thawed_at).map(after_end);
        let finalized = contest.finalized_at.map(after_end);
        // Standings may be final behind the freeze, and the thaw is then still to be told.
        let last_update = finalized.filter(|_| frozen.is_none() || thawed.is_some()).and(finalized.max(thawed));
        json!({
            "started": once_past(contest.starts_at),
            "frozen": frozen,
            "ended": once_past(contest.ends_at),
            "thawed": thawed.map(absolute),
            "finalized": finalized.map(absolute),
            "end_of_updates": last_update.map(just_after).map(absolute),
        })
    }

    /// The letter serves as the id, since a slug may be longer than the spec allows.
    pub(super) async fn problems(&self) -> Result<Vec<Value>> {
        let mut objects = Vec::new();
        for (ordinal, problem) in self.access.known_problems(self.db).await?.into_iter().enumerate() {
            let stored = self.catalog.get(problem.id).await?;
            let mut object = json!({
                "id": problem.label,
                "label": problem.label,
                "name": problem.title,
                "ordinal": ordinal,
                "time_limit": stored.spec.limits.time_ms as f64 / 1000.0,
                "test_data_count": stored.spec.tests.len(),
            });
            if self.access.contest.scoring == Scoring::Ioi {
                object["max_score"] = stored.spec.scoring.as_ref().map_or(100.0, |root| root.max_points).into();
            }
            objects.push(object);
        }
        Ok(objects)
    }

    /// A disqualified team is hidden and not deleted, so that a tool which has met it hears of the change.
    pub(super) async fn teams(&self) -> Result<Vec<Value>> {
        let numbered = Team::all(self.db, &self.access.contest).await?.into_iter().zip(1_u32..);
        let describe = |(team, number): (Team, u32)| {
            json!({
                "id": team.public_id,
                "name": team.name,
                "label": number.to_string(),
                "organization_id": null,
                "group_ids": [],
                "hidden": team.disqualified,
            })
        };
        Ok(numbered.filter(|(team, _)| team.virtual_start.is_none()).map(describe).collect())
    }
}
