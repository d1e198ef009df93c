//! Making, changing and deleting an instructor's own track.

use std::fmt::Debug;
use std::sync::Arc;

use super::stale;
use crate::account::User;
use crate::account::audit::{Change, Topic};
use crate::catalog::{Audience, Catalog, StoredProblem, Track};
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::text::is_invisible;

pub const MAX_TITLE_CHARACTERS: usize = 100;
pub const MAX_DESCRIPTION_CHARACTERS: usize = 300;
pub const MAX_PROBLEMS: usize = 100;

/// To make a track of any of these problems.
pub struct MakeTrack {
    pub user: User,
    pub problems: Vec<Arc<StoredProblem>>,
}

/// To change or delete one. `track` is whole, so it may hold problems that the user can no longer read.
pub struct ChangeTrack {
    pub maker: MakeTrack,
    pub track: Track,
}

pub struct Settings {
    pub title: String,
    pub description: String,
    pub audience: Audience,
    pub slugs: Vec<String>,
}

impl Settings {
    /// Also gives the problems' ids.
    fn checked(self, maker: &MakeTrack) -> Result<(Self, Vec<i64>)> {
        let title = one_line("title", &self.title, MAX_TITLE_CHARACTERS)?;
        let description = one_line("description", &self.description, MAX_DESCRIPTION_CHARACTERS)?;
        if title.chars().all(is_invisible) {
            return Err(Error::invalid("The title is empty. Give the track a name."));
        }
        if self.slugs.is_empty() {
            return Err(Error::invalid("Give a number to at least one problem."));
        }
        if self.slugs.len() > MAX_PROBLEMS {
            return Err(Error::Invalid(format!("A track may have at most {MAX_PROBLEMS} problems.")));
        }
        let id_of = |slug: &String| {
            let problem = maker.problems.iter().find(|problem| problem.slug == *slug);
            problem.map(|it| it.id).ok_or_else(|| Error::Invalid(format!("There is no problem “{slug}” to add.")))
        };
        let ids = self.slugs.iter().map(id_of).collect::<Result<_>>()?;
        Ok((Self { title, description, ..self }, ids))
    }
}

fn one_line(part: &str, typed: &str, most: usize) -> Result<String> {
    let line = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.chars().count() > most || line.contains(char::is_control) {
        return Err(Error::Invalid(format!("The {part} may have at most {most} characters, all of them printable.")));
    }
    Ok(line)
}

/// Gives its id.
pub async fn create(db: &Db, permit: &Permit<MakeTrack>, settings: Settings) -> Result<String> {
    let (settings, problem_ids) = settings.checked(permit)?;
    let id = PublicId::random().to_string();
    let mut tx = db.write().await?;
    store(&mut tx, &id, &permit.user, &settings, &problem_ids).await?;
    log(tx, &permit.user, "Made", &settings.title).await?;
    Ok(id)
}

pub async fn update(
    db: &Db,
    catalog: &Catalog,
    permit: &Permit<ChangeTrack>,
    settings: Settings,
    seen: &str,
) -> Result<()> {
    let maker = &permit.maker;
    let (settings, mut problem_ids) = settings.checked(maker)?;
    let mut tx = db.write().await?;
    // Read while no one else can write.
    let tracks = catalog.tracks().await?;
    let before = tracks.iter().find(|track| track.id == permit.track.id).ok_or(Error::NotFound("track"))?;
    stale::check(seen, &shown(before), "This track")?;
    // The form had no field for a problem that is hidden from its sender, so that one keeps its place.
    for (place, problem) in before.problems.iter().enumerate() {
        if maker.problems.iter().all(|readable| readable.id != problem.id) {
            problem_ids.insert(place.min(problem_ids.len()), problem.id);
        }
    }
    store(&mut tx, &before.id, &maker.user, &settings, &problem_ids).await?;
    log(tx, &maker.user, "Changed", &settings.title).await
}

/// Assignments that were set from it stay as they are.
pub async fn delete(db: &Db, permit: &Permit<ChangeTrack>) -> Result<()> {
    let track = &permit.track;
    let mut tx = db.write().await?;
    empty(&mut tx, &track.id).await?;
    sqlx::query!("DELETE FROM tracks WHERE public_id = ?", track.id).execute(&mut *tx).await?;
    log(tx, &permit.maker.user, "Deleted", &track.title).await
}

/// What [`update`] compares with the fingerprint that was seen.
pub fn shown(track: &Track) -> impl Debug {
    let problem_ids: Vec<_> = track.problems.iter().map(|problem| problem.id).collect();
    (&track.title, &track.description, track.audience, problem_ids)
}

/// A track that is stored already keeps its owner.
async fn store(tx: &mut Transaction, id: &str, user: &User, settings: &Settings, problem_ids: &[i64]) -> Result<()> {
    let upsert = sqlx::query_scalar!(
        r#"INSERT INTO tracks (public_id, owner_id, title, description, audience, created_at)
           VALUES (?1, ?2, ?3, ?4, ?5, ?6)
           ON CONFLICT (public_id) DO UPDATE SET title = ?3, description = ?4, audience = ?5 RETURNING id AS "id!""#,
        id,
        user.id,
        settings.title,
        settings.description,
        settings.audience,
        Time::now(),
    );
    let row_id = upsert.fetch_one(&mut **tx).await?;
    empty(tx, id).await?;
    for (position, problem_id) in (0_i64..).zip(problem_ids) {
        let insert = sqlx::query!("INSERT INTO track_problems VALUES (?, ?, ?)", row_id, problem_id, position);
        insert.execute(&mut **tx).await?;
    }
    Ok(())
}

async fn empty(tx: &mut Transaction, id: &str) -> Result<()> {
    let query =
        sqlx::query!("DELETE FROM track_problems WHERE track_id = (SELECT id FROM tracks WHERE public_id = ?)", id);
    query.execute(&mut **tx).await?;
    Ok(())
}

/// Ends the transaction.
async fn log(mut tx: Transaction, user: &User, verb: &str, title: &str) -> Result<()> {
    Change::by(user, Topic::Problems, &format!("{verb} the track “{title}”.")).record(&mut tx).await?;
    Ok(tx.commit().await?)
}
