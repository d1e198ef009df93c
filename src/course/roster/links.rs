//! The links with which a class's new learners first sign in.

use std::collections::{HashMap, HashSet};

use sqlx::SqliteExecutor;

use super::Entry;
use crate::account::audit::Topic;
use crate::account::reset::{self, FIRST_LIFETIME, Link};
use crate::account::secret;
use crate::course::{ChangeClass, OverseeClass};
use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

const TAG_LENGTH: usize = 12;

pub struct SignInLink {
    pub learner: Entry,
    pub user_name: String,
    pub link: Link,
}

/// A learner who has never signed in.
pub struct Newcomer {
    user_id: i64,
    pub public_id: PublicId,
    pub user_name: String,
    pub name: String,
    pub email: String,
    pub student_id: String,
    pub section: String,
    digest: Option<String>,
    pub link_expires_at: Option<Time>,
}

impl Newcomer {
    /// Names their working link, and gives nothing of it away.
    pub fn link_tag(&self) -> Option<String> {
        self.digest.as_deref().map(|digest| secret::digest(digest)[..TAG_LENGTH].into())
    }

    fn with(self, link: Link) -> SignInLink {
        let Self { name, email, student_id, section, user_name, .. } = self;
        SignInLink { learner: Entry { name, email, student_id, section, ..Entry::default() }, user_name, link }
    }
}

/// Whoever makes a link can use it, so these are only accounts that hold nothing beyond what the user runs.
pub async fn newcomers(db: impl SqliteExecutor<'_>, permit: &Permit<OverseeClass>) -> Result<Vec<Newcomer>> {
    let query = sqlx::query_as!(
        Newcomer,
        r#"SELECT u.id AS "user_id!", u.public_id AS "public_id!: _", u.name AS "user_name!", m.full_name AS "name!",
                  m.email AS "email!", m.student_id AS "student_id!", m.section AS "section!",
                  l.digest AS "digest?", l.expires_at AS "link_expires_at?: Time"
           FROM members m JOIN users u ON u.id = m.user_id
           LEFT JOIN reset_links l ON l.user_id = u.id AND l.expires_at > ?
           WHERE m.class_id = ? AND m.accepted AND m.role = 'learner' AND u.role = 'learner'
             AND NOT EXISTS (SELECT 1 FROM passwords WHERE user_id = u.id)
             AND EXISTS (SELECT 1 FROM link_makers WHERE maker_id = ? AND user_id = u.id)
           ORDER BY m.section, m.full_name COLLATE NOCASE, u.id"#,
        Time::now(),
        permit.class.id,
        permit.user.id,
    );
    Ok(query.fetch_all(db).await?)
}

/// Replaces the link of one newcomer, or of all. With `seen`, the tags of the links that the instructor agreed to end,
/// any other link is left working. So a form that is sent again, however much later, ends none that it made.
pub async fn renew(
    db: &Db,
    permit: &Permit<ChangeClass>,
    only: Option<PublicId>,
    seen: Option<HashSet<&str>>,
) -> Result<Vec<SignInLink>> {
    let mut tx = db.write().await?;
    let mut chosen = newcomers(&mut *tx, permit).await?;
    chosen.retain(|newcomer| only.is_none_or(|id| id == newcomer.public_id));
    match seen {
        Some(seen) => chosen.retain(|newcomer| newcomer.link_tag().is_none_or(|tag| seen.contains(tag.as_str()))),
        None if chosen.is_empty() => return Err(Error::Conflict("Nobody is waiting for a sign-in link.".into())),
        None => {}
    }
    let Some(first) = chosen.first() else { return Ok(Vec::new()) };
    let subject_id = only.map(|_| first.user_id);
    let text = format!("Made new sign-in links: {}.", chosen.len());
    permit.log(&mut tx, Topic::Roles, subject_id, &text).await?;
    let mut links = Vec::new();
    for newcomer in chosen {
        let link = reset::replace(&mut tx, &permit.user, newcomer.user_id, FIRST_LIFETIME).await?;
        links.push(newcomer.with(link));
    }
    tx.commit().await?;
    Ok(links)
}

/// Those of these links that still work. Only digests are stored, so a download has to bring its secrets.
pub async fn still_open(
    db: &Db,
    permit: &Permit<OverseeClass>,
    secrets: impl Iterator<Item = &str>,
) -> Result<Vec<SignInLink>> {
    let by_digest: HashMap<_, _> = secrets.map(|secret| (secret::digest(secret), secret)).collect();
    let with_link = |newcomer: Newcomer| {
        let secret = (*by_digest.get(newcomer.digest.as_ref()?)?).to_owned();
        let expires_at = newcomer.link_expires_at?;
        Some(newcomer.with(Link { secret, expires_at }))
    };
    let links: Vec<_> = newcomers(db.read(), permit).await?.into_iter().filter_map(with_link).collect();
    if links.is_empty() {
        return Err(Error::Conflict(
            "These links are used, replaced or expired. Make new ones on the Roster page.".into(),
        ));
    }
    Ok(links)
}
