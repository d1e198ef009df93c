//! One-time links with which a user chooses a password.
//!
//! Whoever makes a link can use it, so it must open nothing that its maker does not run already. The view
//! `link_makers` is that rule. It is asked again when the link is used, since an account may gain more meanwhile.

use jiff::SignedDuration;
use sqlx::SqliteExecutor;

use super::audit::Change;
use super::user::select_users;
use super::{HelpUser, User, password, password_hash, secret};
use crate::db::{Db, Time, Transaction};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

const LIFETIME: SignedDuration = SignedDuration::from_hours(24);

/// For an account that has no password yet: long enough for links to be printed and handed out.
pub const FIRST_LIFETIME: SignedDuration = SignedDuration::from_hours(14 * 24);

pub struct Link {
    pub secret: String,
    pub expires_at: Time,
}

pub struct Issued {
    pub owner: User,
    /// The account has no password yet.
    pub is_first: bool,
    pub link: Link,
}

/// Whether all that this account holds is within what `maker` runs.
pub async fn may_make(connection: impl SqliteExecutor<'_>, maker: &User, user_id: i64) -> Result<bool> {
    let query = sqlx::query_scalar!(
        r#"SELECT count(*) AS "count!: i64" FROM link_makers WHERE maker_id = ? AND user_id = ?"#,
        maker.id,
        user_id
    );
    Ok(query.fetch_one(connection).await? > 0)
}

/// Replaces the user's earlier link.
pub async fn create(db: &Db, permit: &Permit<HelpUser>) -> Result<Issued> {
    let maker = &permit.by;
    let mut transaction = db.write().await?;
    let owner = User::with_id(&mut *transaction, permit.user.public_id).await?;
    if !may_make(&mut *transaction, maker, owner.id).await? {
        return Err(refusal(&owner));
    }
    let is_first = password::stored_hash(&mut *transaction, Some(&owner)).await?.is_none();
    let lifetime = if is_first { FIRST_LIFETIME } else { LIFETIME };
    let link = replace(&mut transaction, maker, owner.id, lifetime).await?;
    Change::to_account(&owner, Some(maker), "Made a password reset link.").record(&mut transaction).await?;
    transaction.commit().await?;
    tracing::info!(by = %maker.public_id, user = %owner.public_id, "reset link made");
    Ok(Issued { owner, is_first, link })
}

fn refusal(owner: &User) -> Error {
    if owner.disabled {
        Error::Conflict(format!("The account “{}” is disabled. An admin must enable it.", owner.name))
    } else if owner.is_staff() {
        Error::forbidden(
            "Reset links are for learners only. Whoever runs the server can set a staff password with `counterplay user password`.",
        )
    } else {
        Error::forbidden(
            "This learner's account also reaches a class or a contest that you do not run, so ask an admin.",
        )
    }
}

/// Sets the password, and ends the link and the user's sessions and tokens.
pub async fn complete(db: &Db, secret: &str, new_password: &str) -> Result<User> {
    owner(db.read(), secret).await?;
    let hash = password_hash::create(new_password).await?;
    let mut transaction = db.write().await?;
    // The link may have ended while the password was being hashed.
    let owner = owner(&mut *transaction, secret).await?;
    password::store(&mut transaction, &owner, &hash).await?;
    Change::to_account(&owner, Some(&owner), "Set the password with a link.").record(&mut transaction).await?;
    transaction.commit().await?;
    tracing::info!(user = %owner.public_id, "password reset");
    Ok(owner)
}

/// Makes the user's one link from now on.
pub async fn replace(tx: &mut Transaction, maker: &User, user_id: i64, lifetime: SignedDuration) -> Result<Link> {
    let secret = secret::generate();
    let expires_at = Time::now().plus(lifetime);
    sqlx::query!(
        "INSERT OR REPLACE INTO reset_links (user_id, maker_id, digest, expires_at) VALUES (?, ?, ?, ?)",
        user_id,
        maker.id,
        secret::digest(&secret),
        expires_at
    )
    .execute(&mut **tx)
    .await?;
    Ok(Link { secret, expires_at })
}

/// Whose link this is. Asking does not use it up.
pub async fn owner(connection: impl SqliteExecutor<'_>, secret: &str) -> Result<User> {
    let query = select_users!(
        "JOIN reset_links link ON link.user_id = users.id
         WHERE digest = ? AND expires_at > ?
           AND EXISTS (SELECT 1 FROM link_makers m WHERE m.maker_id = link.maker_id AND m.user_id = link.user_id)",
        secret::digest(secret),
        Time::now()
    );
    let dead = Error::NotFound(
        "link: it has been used or has expired, or the account has since joined a class or a contest that the link's \
         maker does not run. Sign in, or ask your instructor or an admin for a new one",
    );
    query.fetch_optional(connection).await?.ok_or(dead)
}
