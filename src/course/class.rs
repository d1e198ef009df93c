//! A class and the people in it.

use jiff::tz::TimeZone;
use sqlx::SqliteExecutor;

use super::{ClassRole, Member, member};
use crate::account::User;
use crate::account::audit::{Change, Topic};
use crate::db::{Db, PublicId, Scope, Time, Transaction};
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub struct Class {
    pub id: i64,
    pub public_id: PublicId,
    pub name: String,
    pub time_zone: String,
    pub join_code: Option<String>,
    /// An archived class can be read, but takes no work and no changes.
    pub archived: bool,
    /// Whether classmates may hack each other's practice code.
    pub allows_hacks: bool,
}

/// Whether the learner is in a class that the instructor runs.
pub async fn teaches(db: &Db, instructor_id: i64, learner_id: i64) -> Result<bool> {
    let query = sqlx::query!(
        "SELECT learner_id FROM taught WHERE instructor_id = ? AND learner_id = ? LIMIT 1",
        instructor_id,
        learner_id,
    );
    Ok(query.fetch_optional(db.read()).await?.is_some())
}

/// The ids of those who run the classes that the user is in, archived ones aside.
pub async fn instructors_of(db: &Db, user_id: i64) -> Result<Vec<i64>> {
    let read = async {
        let query = sqlx::query_scalar!(
            r#"SELECT DISTINCT staff.user_id AS "id!" FROM members own
               JOIN classes c ON c.id = own.class_id AND NOT c.archived
               JOIN members staff ON staff.class_id = c.id AND staff.role = 'instructor' AND staff.accepted
               JOIN users u ON u.id = staff.user_id AND u.role != 'learner'
               WHERE own.user_id = ? AND own.accepted"#,
            user_id,
        );
        Ok(query.fetch_all(db.read()).await?)
    };
    db.cached("instructors of", Scope::Site, user_id, read).await
}

/// A checked query for whole classes, given what follows `FROM classes c`.
macro_rules! select_classes {
    ($rest:literal $(, $argument:expr)*) => {
        sqlx::query_as!(
            $crate::course::Class,
            r#"SELECT c.id AS "id!", c.public_id AS "public_id!: _", c.name AS "name!", c.time_zone AS "time_zone!",
                      c.join_code, c.archived AS "archived!: _", c.hacks AS "allows_hacks!: _" FROM classes c "# + $rest
            $(, $argument)*
        )
    };
}

macro_rules! select_members {
    ($rest:literal $(, $argument:expr)*) => {
        sqlx::query_as!(
            Member,
            r#"SELECT m.user_id AS "user_id!", u.public_id AS "public_id!: _", u.name AS "user_name!", m.role AS "role!: _",
                      m.full_name AS "full_name!", m.email AS "email!", m.student_id AS "student_id!",
                      m.section AS "section!", m.canvas_id AS "canvas_id!", m.login AS "login!",
                      m.moodle_email AS "moodle_email!", m.listed AS "listed!: _", m.accepted AS "accepted!: _",
                      NULL AS "distinct_name?: String"
               FROM members m JOIN users u ON u.id = m.user_id "# + $rest
            $(, $argument)*
        )
    };
}

impl Member {
    /// Stores what the class knows of them, and leaves their role as it is.
    pub(super) async fn store_record(&self, tx: &mut Transaction, class: &Class) -> Result<()> {
        sqlx::query!(
            "UPDATE members SET full_name = ?, email = ?, student_id = ?, section = ?, canvas_id = ?, login = ?,
                                moodle_email = ?, listed = ?
             WHERE class_id = ? AND user_id = ?",
            self.full_name,
            self.email,
            self.student_id,
            self.section,
            self.canvas_id,
            self.login,
            self.moodle_email,
            self.listed,
            class.id,
            self.user_id,
        )
        .execute(&mut **tx)
        .await?;
        Ok(())
    }
}

impl Class {
    pub async fn find(db: &Db, id: PublicId) -> Result<Self> {
        select_classes!("WHERE public_id = ?", id).fetch_optional(db.read()).await?.ok_or(Error::NotFound("class"))
    }

    pub async fn get(db: &Db, id: i64) -> Result<Self> {
        select_classes!("WHERE id = ?", id).fetch_optional(db.read()).await?.ok_or(Error::NotFound("class"))
    }

    pub async fn with_join_code(db: &Db, code: &str) -> Result<Option<Self>> {
        Ok(select_classes!("WHERE join_code = ? AND NOT archived", code).fetch_optional(db.read()).await?)
    }

    /// Newest first, and archived ones last.
    pub async fn all(db: &Db) -> Result<Vec<Self>> {
        Ok(select_classes!("ORDER BY archived, id DESC").fetch_all(db.read()).await?)
    }

    /// In the order of [`Self::all`], with those that the user has yet to accept.
    pub async fn of_user(db: &Db, user_id: i64) -> Result<Vec<Self>> {
        let query = select_classes!(
            "JOIN members m ON m.class_id = c.id WHERE m.user_id = ? ORDER BY archived, id DESC",
            user_id
        );
        Ok(query.fetch_all(db.read()).await?)
    }

    /// Those that have the user on their staff and are not archived, newest first.
    pub async fn taught_by(db: &Db, user_id: i64) -> Result<Vec<Self>> {
        let query = select_classes!(
            "JOIN members m ON m.class_id = c.id
             WHERE m.user_id = ? AND m.role != 'learner' AND NOT archived ORDER BY id DESC",
            user_id
        );
        Ok(query.fetch_all(db.read()).await?)
    }

    /// Whether the user is an instructor or an assistant of any class, even an archived one.
    pub async fn any_staffed_by(db: &Db, user_id: i64) -> Result<bool> {
        let read = async {
            let query = sqlx::query!(
                "SELECT class_id FROM members WHERE user_id = ? AND role != 'learner' AND accepted",
                user_id
            );
            Ok(query.fetch_optional(db.read()).await?.is_some())
        };
        db.cached("staffs a class", Scope::Site, user_id, read).await
    }

    /// Staff too, by name.
    pub(super) async fn members(&self, db: impl SqliteExecutor<'_>) -> Result<Vec<Member>> {
        let mut members = select_members!("WHERE m.class_id = ?", self.id).fetch_all(db).await?;
        members.sort_by_cached_key(|member| (member.name().to_lowercase(), member.user_id));
        member::tell_namesakes_apart(&mut members);
        Ok(members)
    }

    pub(super) async fn learners(&self, db: &Db) -> Result<Vec<Member>> {
        let mut members = self.members(db.read()).await?;
        members.retain(|member| member.role == ClassRole::Learner);
        Ok(members)
    }

    /// For showing to staff. Unlike [`Self::member`], it reads the whole class, to know of namesakes.
    pub async fn member_told_apart(&self, db: &Db, user: PublicId) -> Result<Option<Member>> {
        Ok(self.members(db.read()).await?.into_iter().find(|member| member.public_id == user))
    }

    pub async fn member(&self, db: &Db, user: PublicId) -> Result<Option<Member>> {
        let query = select_members!("WHERE m.class_id = ? AND u.public_id = ?", self.id, user);
        Ok(query.fetch_optional(db.read()).await?)
    }

    pub(super) async fn log(
        &self,
        tx: &mut Transaction,
        actor: &User,
        topic: Topic,
        subject_id: Option<i64>,
        text: &str,
    ) -> Result<()> {
        Change { class_id: Some(self.id), subject_id, ..Change::by(actor, topic, text) }.record(tx).await
    }

    /// The zones are built in, and a name is checked before it is stored.
    pub fn zone(&self) -> TimeZone {
        TimeZone::get(&self.time_zone).unwrap_or(TimeZone::UTC)
    }

    /// An instant on the class's own clock, such as `Sun 28 Mar 2027, 23:59 CEST`.
    pub fn local(&self, instant: &Time) -> String {
        instant.0.to_zoned(self.zone()).strftime("%a %-d %b %Y, %H:%M %Z").to_string()
    }

    pub fn path(&self) -> String {
        format!("/classes/{}", self.public_id)
    }
}
