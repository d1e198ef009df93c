//! Making and changing a class.

pub mod copy;
pub mod former;
pub mod joining;
pub mod merge;
pub mod merged;
pub mod people;

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::{ChangeClass, Class, OverseeClass, stale};
use crate::account::Teach;
use crate::account::audit::Topic;
use crate::account::name::tidy_line;
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

const MAX_NAME: usize = 100;

/// A class's name and zone.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub name: String,
    pub time_zone: String,
}

impl Settings {
    pub fn of(class: &Class) -> Self {
        Self { name: class.name.clone(), time_zone: class.time_zone.clone() }
    }

    fn checked(&self) -> Result<Self> {
        let name = tidy_line(&self.name, "A class's name", MAX_NAME)?;
        if name.is_empty() {
            return Err(Error::invalid("Give the class a name."));
        }
        Ok(Self { name, time_zone: zone_named(&self.time_zone)? })
    }
}

/// The zones to offer: UTC and those named after a place.
pub fn zone_names() -> Vec<String> {
    const AREAS: [&str; 10] =
        ["Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific"];
    let is_place = |name: &String| name.split_once('/').is_some_and(|(area, _)| AREAS.contains(&area));
    let mut names: Vec<String> = jiff::tz::db().available().map(|name| name.to_string()).filter(is_place).collect();
    names.sort();
    names.insert(0, "UTC".into());
    names
}

/// Takes any letter case, spaces for underscores, and a city alone. Refuses `EST` and the like: they are zones too,
/// but ones whose clocks never change, which is seldom what is meant.
pub fn zone_named(typed: &str) -> Result<String> {
    let typed = tidy_line(typed, "A time zone", MAX_NAME)?;
    let wanted = typed.replace(' ', "_");
    let is_wanted = |name: &str| name.eq_ignore_ascii_case(&wanted);
    let offered = zone_names();
    let whole = offered.iter().find(|name| is_wanted(name));
    let by_city: Vec<&String> = offered.iter().filter(|name| name.rsplit('/').next().is_some_and(is_wanted)).collect();
    let clock = |name: &str| TimeZone::get(name).ok().map(|zone| zone.to_offset(Time::now().0));
    let city = by_city.first().copied().filter(|first| by_city.iter().all(|other| clock(other) == clock(first)));
    whole.or(city).cloned().ok_or_else(|| {
        Error::Invalid(format!(
            "“{typed}” is not a time zone here. Name a place from the list, such as Europe/Berlin or America/New_York."
        ))
    })
}

/// The maker becomes its first instructor, and joining is open.
pub async fn create(db: &Db, permit: &Permit<Teach>, settings: &Settings) -> Result<Class> {
    let maker = &permit.0;
    let settings = settings.checked()?;
    let mut tx = db.write().await?;
    let class = insert(&mut tx, settings).await?;
    sqlx::query!(
        "INSERT INTO members (class_id, user_id, role, created_at) VALUES (?, ?, 'instructor', ?)",
        class.id,
        maker.id,
        Time::now(),
    )
    .execute(&mut *tx)
    .await?;
    class.log(&mut tx, maker, Topic::Roles, None, "Made the class, as its instructor.").await?;
    tx.commit().await?;
    Ok(class)
}

async fn insert(tx: &mut Transaction, Settings { name, time_zone }: Settings) -> Result<Class> {
    let public_id = PublicId::random();
    let code = joining::random_code();
    let inserted = sqlx::query!(
        "INSERT INTO classes (public_id, name, time_zone, join_code, created_at) VALUES (?, ?, ?, ?, ?)",
        public_id,
        name,
        time_zone,
        code,
        Time::now(),
    );
    let id = inserted.execute(&mut **tx).await?.last_insert_rowid();
    Ok(Class { id, public_id, name, time_zone, join_code: Some(code), archived: false, allows_hacks: false })
}

/// Deadlines keep their instants under a new zone.
pub async fn update(db: &Db, permit: &Permit<ChangeClass>, settings: &Settings, seen: &str) -> Result<()> {
    let mut tx = db.write().await?;
    let stored = sqlx::query_as!(Settings, "SELECT name, time_zone FROM classes WHERE id = ?", permit.class.id);
    stale::check_fields(seen, &stored.fetch_one(&mut *tx).await?, settings, "This class")?;
    let Settings { name, time_zone } = settings.checked()?;
    sqlx::query!("UPDATE classes SET name = ?, time_zone = ? WHERE id = ?", name, time_zone, permit.class.id)
        .execute(&mut *tx)
        .await?;
    if time_zone != permit.class.time_zone {
        let text = format!("Changed the time zone from {} to {time_zone}.", permit.class.time_zone);
        permit.log(&mut tx, Topic::Deadlines, None, &text).await?;
    }
    Ok(tx.commit().await?)
}

pub async fn set_archived(db: &Db, permit: &Permit<OverseeClass>, archived: bool) -> Result<()> {
    let mut tx = db.write().await?;
    let updated =
        sqlx::query!("UPDATE classes SET archived = ?1 WHERE id = ?2 AND archived != ?1", archived, permit.class.id);
    if updated.execute(&mut *tx).await?.rows_affected() > 0 {
        let text = if archived { "Archived the class, which takes no more work." } else { "Reopened the class." };
        permit.log(&mut tx, Topic::Deadlines, None, text).await?;
    }
    Ok(tx.commit().await?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zone_is_found_as_people_type_it() {
        for typed in ["America/New_York", " america/new york ", "New York"] {
            assert_eq!(zone_named(typed).unwrap(), "America/New_York");
        }
        assert_eq!(zone_named("utc").unwrap(), "UTC");
        for typed in ["", "EST", "Europe", "Europe/Nowhere", "+02:00"] {
            assert!(zone_named(typed).is_err(), "{typed}");
        }
    }
}
