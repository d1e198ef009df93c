//! Accounts that a roster or an admin makes, and their first sign-in.

use std::collections::HashMap;

use super::audit::Change;
use super::name::Name;
use super::{Administer, Role, User, reset};
use crate::db::{Db, Transaction};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

/// Leaves room for a number within a name's limit.
const STEM_CHARACTERS: usize = 48;

/// Makes accounts that have no password yet.
#[derive(Default)]
pub struct Accounts {
    /// The last number tried after each stem, so that many namesakes do not each start from 1.
    tried: HashMap<String, u32>,
}

impl Accounts {
    /// The user name is the email's first part or else the full name, with a number after it if it is taken.
    pub async fn create(&mut self, tx: &mut Transaction, full_name: &str, email: &str) -> Result<User> {
        let stem = |text: &str| Name::parse(&text.chars().take(STEM_CHARACTERS).collect::<String>());
        let mailbox = email.split('@').next().unwrap_or_default();
        let stem = stem(mailbox).or_else(|_| stem(full_name)).or_else(|_| stem("learner"))?;
        let number = self.tried.entry(stem.key).or_default();
        let user = loop {
            *number += 1;
            let name = if *number == 1 { stem.shown.clone() } else { format!("{}-{number}", stem.shown) };
            match User::insert(tx, Name::parse(&name)?, Role::Learner).await {
                Err(Error::Conflict(_)) => {}
                inserted => break inserted?,
            }
        };
        if !email.is_empty() {
            sqlx::query!("UPDATE users SET roster_email = ? WHERE id = ?", email, user.id).execute(&mut **tx).await?;
        }
        Ok(user)
    }
}

/// Adds a user whether or not registration is open. They choose their own password.
pub async fn add(db: &Db, permit: &Permit<Administer>, name: &str, role: Role) -> Result<reset::Issued> {
    let admin = &permit.0;
    let name = Name::parse(name)?;
    let mut tx = db.write().await?;
    let owner = User::insert(&mut tx, name, role).await?;
    let link = reset::replace(&mut tx, admin, owner.id, reset::FIRST_LIFETIME).await?;
    Change::to_account(&owner, Some(admin), &format!("Added the account, as {role}.")).record(&mut tx).await?;
    tx.commit().await?;
    tracing::info!(by = %admin.public_id, user = %owner.public_id, %role, "user added");
    Ok(reset::Issued { owner, is_first: true, link })
}
