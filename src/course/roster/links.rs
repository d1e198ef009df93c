//! The links with which a class's new learners first sign in.

use std::collections::HashMap;

use sqlx::SqliteExecutor;

use super::Entry;
use crate::account::audit::{Change, Topic};
use crate::account::invite::{self, Link};
use crate::account::{User, secret};
use crate::course::Class;
use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};

pub struct SignInLink {
    pub name: String,
    pub email: String,
    pub student_id: String,
    pub section: String,
    pub user_name: String,
    pub link: Link,
}

impl SignInLink {
    pub(super) fn new(entry: &Entry, user_name: String, link: Link) -> Self {
        let Entry { name, email, student_id, section, .. } = entry.clone();
        Self { name, email, student_id, section, user_name, link }
    }
}

/// A learner who has never signed in.
pub struct Newcomer {
    user_id: i64,
    pub public_id: PublicId,
    pub user_name: String,
    pub name: String,
    pub email: String,
    student_id: String,
    pub section: String,
    digest: Option<String>,
    pub link_expires_at: Option<Time>,
}

impl Newcomer {
    fn with(self, link: Link) -> SignInLink {
        let Self { name, email, student_id, section, user_name, .. } = self;
        SignInLink { name, email, student_id, section, user_name, link }
    }
}

/// Whoever makes a link can use it, so these are only accounts that have joined the class and are staff nowhere.
pub async fn newcomers(db: impl SqliteExecutor<'_>, class: &Class) -> Result<Vec<Newcomer>> {
    let now = Time::now();
    let query = sqlx::query_as!(
        Newcomer,
        r#"SELECT u.id AS "user_id!", u.public_id AS "public_id!: _", u.name AS "user_name!", m.full_name AS "name!",
                  m.email AS "email!", m.student_id AS "student_id!", m.section AS "section!",
                  l.digest AS "digest?", l.expires_at AS "link_expires_at?: Time"
           FROM members m JOIN users u ON u.id = m.user_id
           LEFT JOIN reset_links l ON l.user_id = u.id AND l.expires_at > ?
           WHERE m.class_id = ? AND m.accepted AND u.role = 'learner' AND NOT u.disabled
             AND NOT EXISTS (SELECT 1 FROM passwords WHERE user_id = u.id)
             AND NOT EXISTS (SELECT 1 FROM members WHERE user_id = u.id AND role != 'learner')
           ORDER BY m.section, m.full_name COLLATE NOCASE, u.id"#,
        now,
        class.id,
    );
    Ok(query.fetch_all(db).await?)
}

/// Replaces the link of one newcomer, or of all.
pub async fn renew(db: &Db, actor: &User, class: &Class, only: Option<PublicId>) -> Result<Vec<SignInLink>> {
    let mut tx = db.write().await?;
    let mut chosen = newcomers(&mut *tx, class).await?;
    chosen.retain(|newcomer| only.is_none_or(|id| id == newcomer.public_id));
    let Some(first) = chosen.first() else {
        return Err(Error::Conflict("Nobody is waiting for a sign-in link.".into()));
    };
    let (subject_id, text) = (only.map(|_| first.user_id), format!("Made new sign-in links: {}.", chosen.len()));
    Change { actor_id: Some(actor.id), topic: Topic::Roles, class_id: Some(class.id), subject_id, text }
        .record(&mut tx)
        .await?;
    let mut links = Vec::new();
    for newcomer in chosen {
        let link = invite::link(&mut tx, actor, newcomer.user_id).await?;
        links.push(newcomer.with(link));
    }
    tx.commit().await?;
    Ok(links)
}

/// Those of these links that still work. Only digests are stored, so a download has to bring its secrets.
pub async fn still_open(db: &Db, class: &Class, secrets: impl Iterator<Item = &str>) -> Result<Vec<SignInLink>> {
    let by_digest: HashMap<_, _> = secrets.map(|secret| (secret::digest(secret), secret)).collect();
    let with_link = |newcomer: Newcomer| {
        let secret = (*by_digest.get(newcomer.digest.as_ref()?)?).to_owned();
        let expires_at = newcomer.link_expires_at?;
        Some(newcomer.with(Link { secret, expires_at }))
    };
    let links: Vec<_> = newcomers(db.read(), class).await?.into_iter().filter_map(with_link).collect();
    if links.is_empty() {
        return Err(Error::Conflict(
            "These links are used, replaced or expired. Make new ones on the Roster page.".into(),
        ));
    }
    Ok(links)
}
