//! More time on an assignment, for one learner or one section.

use super::bounds::{Bounds, MAX_MINUTES};
use super::edit_assignment::duration;
use super::schedule::MoreTime;
use super::{Assignment, ChangeAssignment, Class, Member, ReviewWork, Schedules, stale};
use crate::account::audit::Topic;
use crate::db::Db;
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

pub const EXTRA_MINUTES: Bounds = Bounds("extra time, in minutes,", 0..=MAX_MINUTES);

pub enum Holder<'a> {
    Learner(&'a Member),
    Section(String),
}

pub struct Extension<'a> {
    pub holder: Holder<'a>,
    pub more: MoreTime,
}

pub enum Recipient<'a> {
    /// By anything that the class knows them by.
    Learner(&'a str),
    Section(&'a str),
}

/// Sections first, and then those of `learners`, in their order.
pub async fn list<'a>(db: &Db, permit: &Permit<ReviewWork>, learners: &'a [Member]) -> Result<Vec<Extension<'a>>> {
    let assignment = &permit.assignment;
    let mut schedules = Schedules::load(db, std::slice::from_ref(assignment), None).await?;
    let sections = schedules.for_section.remove(&assignment.id).unwrap_or_default();
    let shared = sections.into_iter().map(|(section, more)| Extension { holder: Holder::Section(section), more });
    let own = learners.iter().filter_map(|learner| {
        let more = *schedules.for_learner.get(&(assignment.id, learner.user_id))?;
        Some(Extension { holder: Holder::Learner(learner), more })
    });
    Ok(shared.chain(own).collect())
}

/// Replaces any that the learner or the section had.
pub async fn grant(
    db: &Db,
    permit: &Permit<ChangeAssignment>,
    to: Recipient<'_>,
    more: MoreTime,
    seen: &str,
) -> Result<()> {
    let assignment = &permit.assignment;
    let learners = permit.class.learners(db).await?;
    let holder = to.among(&learners)?;
    if let Holder::Section(section) = &holder
        && !learners.iter().any(|learner| learner.section == *section)
    {
        return Err(Error::Invalid(format!("No learner of this class is in a section “{section}”.")));
    }
    more.check(&permit.class, assignment)?;
    let (user_id, section) = holder.columns();
    let mut tx = db.write().await?;
    if let Some(stored) = holder.granted(db, assignment).await? {
        stale::check(seen, &holder.shown(stored), "This extension")?;
    }
    let insert = sqlx::query!(
        "INSERT OR REPLACE INTO extensions (assignment_id, user_id, section, due_at, closes_at, extra_minutes)
         VALUES (?, ?, ?, ?, ?, ?)",
        assignment.id,
        user_id,
        section,
        more.due_at,
        more.closes_at,
        more.extra_minutes,
    );
    insert.execute(&mut *tx).await?;
    let text = format!("Extended “{}”{}: {}.", assignment.title, holder.mention(), more.in_words(&permit.class));
    permit.log(&mut tx, Topic::Deadlines, user_id, &text).await?;
    Ok(tx.commit().await?)
}

pub async fn revoke(db: &Db, permit: &Permit<ChangeAssignment>, to: Recipient<'_>, seen: &str) -> Result<()> {
    let assignment = &permit.assignment;
    let learners = permit.class.learners(db).await?;
    let holder = to.among(&learners)?;
    let (user_id, section) = holder.columns();
    let mut tx = db.write().await?;
    let stored = holder.granted(db, assignment).await?.ok_or(Error::NotFound("extension"))?;
    if stale::is_stale(seen, &holder.shown(stored)) {
        return Err(Error::Conflict("The extension was changed after you opened this page, so it stays.".into()));
    }
    let delete = sqlx::query!(
        "DELETE FROM extensions WHERE assignment_id = ? AND user_id IS ? AND section IS ?",
        assignment.id,
        user_id,
        section,
    );
    delete.execute(&mut *tx).await?;
    let text = format!("Revoked the extension of “{}”{}.", assignment.title, holder.mention());
    permit.log(&mut tx, Topic::Deadlines, user_id, &text).await?;
    Ok(tx.commit().await?)
}

impl Extension<'_> {
    pub fn fingerprint(&self) -> String {
        stale::fingerprint(&self.holder.shown(self.more))
    }
}

impl Holder<'_> {
    async fn granted(&self, db: &Db, assignment: &Assignment) -> Result<Option<MoreTime>> {
        let schedules = Schedules::load(db, std::slice::from_ref(assignment), None).await?;
        let granted = match self {
            Self::Learner(learner) => schedules.for_learner.get(&(assignment.id, learner.user_id)),
            Self::Section(section) => schedules.for_section.get(&assignment.id).and_then(|all| all.get(section)),
        };
        Ok(granted.copied())
    }

    fn shown(&self, more: MoreTime) -> ((Option<i64>, Option<&str>), MoreTime) {
        (self.columns(), more)
    }

    fn columns(&self) -> (Option<i64>, Option<&str>) {
        match self {
            Self::Learner(learner) => (Some(learner.user_id), None),
            Self::Section(section) => (None, Some(section)),
        }
    }

    /// The audit log names a learner by id, never in its text.
    fn mention(&self) -> String {
        self.columns().1.map(|section| format!(" for section “{section}”")).unwrap_or_default()
    }
}

impl Recipient<'_> {
    fn among(self, learners: &[Member]) -> Result<Holder<'_>> {
        match self {
            Self::Learner(name) => find_learner(learners, name).map(Holder::Learner),
            Self::Section(section) => Ok(Holder::Section(section.into())),
        }
    }
}

impl MoreTime {
    pub fn in_words(&self, class: &Class) -> String {
        let granted = [
            self.due_at.map(|due_at| format!("due {}", class.local(&due_at))),
            self.closes_at.map(|closes_at| format!("cut-off {}", class.local(&closes_at))),
            (self.extra_minutes > 0).then(|| format!("{} extra", duration(&self.extra_minutes))),
        ];
        granted.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }

    fn check(self, class: &Class, assignment: &Assignment) -> Result<()> {
        let Self { due_at, closes_at, extra_minutes } = self;
        let terms = &assignment.terms;
        EXTRA_MINUTES.check(extra_minutes)?;
        let earliest_cut_off = due_at.map_or(terms.closes_at, |due_at| due_at.max(terms.closes_at));
        let moves = due_at > Some(terms.due_at) || closes_at > Some(terms.closes_at);
        let refusal = if due_at.is_some_and(|due_at| due_at < terms.due_at) {
            format!("An extension cannot bring the due time forward from {}.", class.local(&terms.due_at))
        } else if closes_at.is_some_and(|closes_at| closes_at < earliest_cut_off) {
            format!("The cut-off cannot come before {}.", class.local(&earliest_cut_off))
        } else if extra_minutes > 0 && terms.window_minutes.is_none() {
            "This assignment has no timed window to add minutes to. Give a later due time instead.".into()
        } else if !moves && extra_minutes == 0 {
            "Give a later due time, a later cut-off or extra time.".into()
        } else {
            return Ok(());
        };
        Err(Error::Invalid(refusal))
    }
}

/// By user name or id, which are unique, and else by what the class has on record.
fn find_learner<'a>(learners: &'a [Member], typed: &str) -> Result<&'a Member> {
    let wanted = typed.to_lowercase();
    let is_wanted = |text: &str| text.to_lowercase() == wanted;
    let by_account = |learner: &&Member| is_wanted(&learner.user_name) || is_wanted(&learner.public_id.to_string());
    if let Some(learner) = learners.iter().find(by_account) {
        return Ok(learner);
    }
    let mut found = learners
        .iter()
        .filter(|learner| is_wanted(&learner.full_name) || is_wanted(&learner.student_id) || is_wanted(&learner.email));
    match (found.next(), found.next()) {
        (Some(learner), None) => Ok(learner),
        (None, _) => Err(Error::Invalid(format!("This class has no learner “{typed}”."))),
        (Some(one), Some(other)) => Err(Error::Invalid(format!(
            "“{typed}” fits more than one learner. Give the user name, such as {} or {}.",
            one.user_name, other.user_name
        ))),
    }
}
