//! A contest as the ICPC Contest API describes it, in the spec's version 2023-06.

mod clock;
mod log;
mod scoreboard;
mod scores;
mod setup;
mod submissions;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use strum::{EnumIter, IntoEnumIterator};

pub use log::{Log, Logs, Position, SharedLog};
pub use setup::{contest_object, information};
pub use submissions::source_archive;

use super::board::View;
use super::{ContestAccess, Scoring};
use crate::catalog::Catalog;
use crate::db::Db;
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

/// What one reader may see of a contest at one instant.
pub struct Feed<'a> {
    pub db: &'a Db,
    pub catalog: &'a Catalog,
    pub access: Permit<ContestAccess>,
}

/// Each refers only to those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, EnumIter)]
#[serde(rename_all = "kebab-case")]
pub enum Collection {
    JudgementTypes,
    Languages,
    Problems,
    Groups,
    Organizations,
    Teams,
    Submissions,
    Judgements,
}

impl Collection {
    fn properties(self, scoring: Scoring) -> Vec<&'static str> {
        let names = match (self, scoring) {
            (Self::JudgementTypes, _) => "id name solved penalty",
            (Self::Languages, _) => "id name entry_point_required extensions",
            (Self::Problems, Scoring::Icpc) => "id label name ordinal time_limit test_data_count",
            (Self::Problems, Scoring::Ioi) => "id label name ordinal time_limit test_data_count max_score",
            (Self::Groups | Self::Organizations, _) => "id name",
            (Self::Teams, _) => "id name label organization_id group_ids hidden",
            (Self::Submissions, _) => "id language_id problem_id team_id time contest_time entry_point files",
            (Self::Judgements, Scoring::Icpc) => {
                "id submission_id judgement_type_id start_time start_contest_time end_time end_contest_time"
            }
            (Self::Judgements, Scoring::Ioi) => {
                "id submission_id judgement_type_id start_time start_contest_time end_time end_contest_time score"
            }
        };
        names.split(' ').collect()
    }
}

impl Feed<'_> {
    pub fn view(&self) -> View {
        View::of(&self.access)
    }

    /// The objects that pass every filter. As the spec has it, an empty value asks for null.
    pub async fn list(&self, collection: Collection, filters: &[(String, String)]) -> Result<Vec<Value>> {
        let properties = collection.properties(self.access.contest.scoring);
        let filters: Vec<_> = filters.iter().filter(|(name, _)| name.ends_with("_id")).collect();
        if let Some((name, _)) = filters.iter().find(|(name, _)| !properties.contains(&name.as_str())) {
            return Err(Error::invalid(format!("These objects have no `{name}` to filter by.")));
        }
        let mut objects = self.objects(collection).await?;
        objects.retain(|object| filters.iter().all(|(name, id)| object[name].as_str().unwrap_or_default() == id));
        Ok(objects)
    }

    pub async fn item(&self, collection: Collection, id: &str) -> Result<Value> {
        self.objects(collection).await?.into_iter().find(|object| object["id"] == id).ok_or(Error::NotFound("object"))
    }

    pub fn endpoints(&self) -> Value {
        let names = |object: Value| object.as_object().map(|object| object.keys().cloned().collect::<Vec<_>>());
        let mut endpoints = vec![
            json!({"type": "contest", "properties": names(contest_object(&self.access.contest))}),
            json!({"type": "state", "properties": names(self.state())}),
            json!({"type": "scoreboard", "properties": ["time", "contest_time", "state", "rows"]}),
            json!({"type": "event-feed", "properties": ["type", "id", "data", "token"]}),
        ];
        let scoring = self.access.contest.scoring;
        endpoints.extend(Collection::iter().map(|kind| json!({"type": kind, "properties": kind.properties(scoring)})));
        json!({"capabilities": [], "endpoints": endpoints})
    }

    async fn objects(&self, collection: Collection) -> Result<Vec<Value>> {
        Ok(match collection {
            Collection::JudgementTypes => setup::judgement_types(),
            Collection::Languages => setup::languages(),
            Collection::Problems => self.problems().await?,
            Collection::Groups | Collection::Organizations => Vec::new(),
            Collection::Teams => self.teams().await?,
            Collection::Submissions => {
                self.submissions().await?.iter().map(|submission| self.submission_object(submission)).collect()
            }
            Collection::Judgements => {
                self.submissions().await?.iter().filter_map(|submission| self.judgement_object(submission)).collect()
            }
        })
    }
}
