//! Tracks: problems in an order in which to learn them. The built-in ones are in the binary, and instructors' are stored.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Deserialize;
use sqlx::types::Json;

use super::{Catalog, StoredProblem};
use crate::db::Scope;
use crate::error::Result;
use crate::problem::builtin;

#[derive(Clone)]
pub struct Track {
    /// A word for a built-in track, and a public id for an instructor's.
    pub id: String,
    pub title: String,
    /// One line of plain text.
    pub description: String,
    pub is_builtin: bool,
    /// None for a built-in track, and for one that belongs to the admins.
    pub owner_id: Option<i64>,
    pub audience: Audience,
    /// As the catalog gives it, hidden ones too. The policy leaves only those that a reader may see.
    pub problems: Vec<Arc<StoredProblem>>,
}

/// Who sees a track, beside its owner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum Audience {
    Owner,
    /// Everyone in a class that its owner is an instructor of, until that is archived.
    #[default]
    Classes,
    Everyone,
}

impl Track {
    pub fn path(&self) -> String {
        format!("/tracks/{}", self.id)
    }

    /// Counted from 0.
    pub fn place_of(&self, problem_id: i64) -> Option<usize> {
        self.problems.iter().position(|problem| problem.id == problem_id)
    }
}

/// Every built-in track, with those of `problems` that are in it.
pub fn builtin_tracks(problems: &[Arc<StoredProblem>]) -> Vec<Track> {
    let installed: HashMap<_, _> = problems.iter().filter_map(|it| Some((it.builtin.as_deref()?, it))).collect();
    let tracks = builtin::tracks().iter().map(|track| Track {
        id: track.id.clone(),
        title: track.title.clone(),
        description: track.description.clone(),
        is_builtin: true,
        owner_id: None,
        audience: Audience::Everyone,
        problems: track.slugs().filter_map(|name| installed.get(name).copied().cloned()).collect(),
    });
    tracks.collect()
}

impl Catalog {
    /// The built-in ones, then those for some readers, then those for everyone; the oldest first in each.
    pub async fn tracks(&self) -> Result<Arc<Vec<Track>>> {
        let read = async {
            let query = sqlx::query!(
                r#"SELECT public_id, owner_id, title, description, audience AS "audience: Audience",
                          (SELECT json_group_array(problem_id ORDER BY position) FROM track_problems
                           WHERE track_id = tracks.id) AS "problem_ids!: Json<Vec<i64>>"
                   FROM tracks ORDER BY audience = 'everyone', id"#
            );
            let rows = query.fetch_all(self.db.read()).await?;
            let problems = self.list().await?;
            let by_id: HashMap<_, _> = problems.iter().map(|problem| (problem.id, problem)).collect();
            let mut tracks = builtin_tracks(&problems);
            tracks.extend(rows.into_iter().map(|row| Track {
                id: row.public_id,
                title: row.title,
                description: row.description,
                is_builtin: false,
                owner_id: row.owner_id,
                audience: row.audience,
                problems: row.problem_ids.iter().filter_map(|id| by_id.get(id).copied().cloned()).collect(),
            }));
            Ok(Arc::new(tracks))
        };
        self.db.cached("tracks", Scope::Site, (), read).await
    }
}
