//! What the jury settles before a contest starts.

use jiff::SignedDuration;

use crate::account::name::tidy_line;
use crate::contest::{Contest, Entry, Scoring};
use crate::course::Class;
use crate::course::bounds::{Bounds, MAX_MINUTES};
use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};

const MAX_TITLE_CHARACTERS: usize = 100;
pub const TEAM_SIZE: Bounds = Bounds("team size", 1..=10);
pub const PENALTY_MINUTES: Bounds = Bounds("penalty in minutes", 0..=1000);
pub const MINUTES: Bounds = Bounds("length in minutes", 1..=MAX_MINUTES);
pub const FREEZE_MINUTES: Bounds = Bounds("freeze in minutes", 0..=MAX_MINUTES);
pub const HACK_MINUTES: Bounds = Bounds("hacking phase in minutes", 0..=MAX_MINUTES);
pub const HACK_POINTS: Bounds = Bounds("reward for a hack", 0..=1000);
pub const EXTENSION_MINUTES: Bounds = Bounds("extension in minutes", 1..=MAX_MINUTES);

#[derive(Debug)]
pub struct Rules {
    pub title: String,
    pub entry: Entry,
    /// It counts only where the entry is by class.
    pub class: Option<PublicId>,
    pub team_size: u32,
    pub scoring: Scoring,
    pub penalty_minutes: u32,
    pub starts_at: Time,
    /// On whose clock the jury is shown the start.
    pub time_zone: String,
    pub minutes: u32,
    /// Counted back from the end.
    pub freeze_minutes: u32,
    pub hack_minutes: u32,
    pub hack_points: u32,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            title: String::new(),
            entry: Entry::Open,
            class: None,
            team_size: 1,
            scoring: Scoring::Icpc,
            penalty_minutes: 20,
            starts_at: Time::now(),
            time_zone: "UTC".into(),
            minutes: 120,
            freeze_minutes: 0,
            hack_minutes: 0,
            hack_points: 10,
        }
    }
}

impl Rules {
    pub async fn of(db: &Db, contest: &Contest) -> Result<Self> {
        let query = sqlx::query_as!(
            Rules,
            r#"SELECT c.title, c.entry AS "entry: _", class.public_id AS "class?: PublicId", c.team_size AS "team_size: u32",
                      c.scoring AS "scoring: _", c.penalty_minutes AS "penalty_minutes: u32", c.starts_at AS "starts_at: _",
                      c.time_zone, (c.ends_at - c.starts_at) / 60000 AS "minutes!: u32",
                      coalesce((c.ends_at - c.freezes_at) / 60000, 0) AS "freeze_minutes!: u32",
                      c.hack_minutes AS "hack_minutes: u32", c.hack_points AS "hack_points: u32"
               FROM contests c LEFT JOIN classes class ON class.id = c.class_id WHERE c.id = ?"#,
            contest.id,
        );
        query.fetch_optional(db.read()).await?.ok_or(Error::NotFound("contest"))
    }

    pub(super) fn ends_at(&self) -> Time {
        self.starts_at.plus(SignedDuration::from_mins(self.minutes.into()))
    }

    pub(super) fn freezes_at(&self) -> Option<Time> {
        let frozen_for = SignedDuration::from_mins(self.freeze_minutes.into());
        (self.freeze_minutes > 0).then(|| self.ends_at().plus(-frozen_for))
    }

    /// Tidies the title, and gives the row id of the class. `classes` are those that the juror may hold a contest for.
    pub(super) fn check(&mut self, classes: &[Class]) -> Result<Option<i64>> {
        self.title = checked_title(&self.title)?;
        let class = classes.iter().find(|class| self.entry == Entry::Class && self.class == Some(class.public_id));
        if self.entry == Entry::Class && class.is_none() {
            return Err(Error::invalid("Choose one of the classes that you teach, or let others enter."));
        }
        let minutes = MINUTES.check(self.minutes)?;
        if self.ends_at() <= Time::now() {
            return Err(Error::invalid("The contest would be over already. Check its start and its time zone."));
        }
        if self.freeze_minutes > minutes {
            return Err(Error::Invalid(format!("The freeze cannot be longer than the contest's {minutes} minutes.")));
        }
        TEAM_SIZE.check(self.team_size)?;
        PENALTY_MINUTES.check(self.penalty_minutes)?;
        HACK_MINUTES.check(self.hack_minutes)?;
        HACK_POINTS.check(self.hack_points)?;
        Ok(class.map(|class| class.id))
    }
}

pub(super) fn checked_title(title: &str) -> Result<String> {
    let title = tidy_line(title, "A contest's title", MAX_TITLE_CHARACTERS)?;
    if title.is_empty() { Err(Error::invalid("Give the contest a title.")) } else { Ok(title) }
}
