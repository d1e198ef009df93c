//! What the site's staff may do outside any class, and whose accounts an instructor may see and help with.

use super::Policy;
use super::permit::Permit;
use crate::account::audit::Scope;
use crate::account::{Administer, HelpUser, ListUsers, Teach, User, manage};
use crate::course::{OverseeClass, class};
use crate::db::PublicId;
use crate::error::{Error, Result};

impl Policy {
    pub fn teach(user: &User) -> Result<Permit<Teach>> {
        let refusal = || Error::forbidden("Only an instructor can do this.");
        user.is_staff().then(|| Permit::grant(Teach(user.clone()))).ok_or_else(refusal)
    }

    pub fn administer(user: &User) -> Result<Permit<Administer>> {
        let refusal = || Error::forbidden("Only an admin can do this.");
        user.is_admin().then(|| Permit::grant(Administer(user.clone()))).ok_or_else(refusal)
    }

    /// An admin stands as everyone's instructor.
    pub fn list_users(viewer: &User) -> Permit<ListUsers> {
        Permit::grant(ListUsers { taught_by: (!viewer.is_admin()).then_some(viewer.id) })
    }

    pub async fn help_user(&self, by: &User, id: PublicId) -> Result<Permit<HelpUser>> {
        let user = manage::find(&self.db, id).await?;
        let teaches = by.is_admin() || by.is_staff() && class::teaches(&self.db, by.id, user.id).await?;
        teaches.then(|| Permit::grant(HelpUser { by: by.clone(), user })).ok_or(Error::NotFound("user"))
    }

    pub fn site_audit(user: &User) -> Permit<Scope> {
        Permit::grant(if user.is_admin() { Scope::Site } else { Scope::ProblemChangesBy(user.id) })
    }

    pub fn class_audit(permit: &Permit<OverseeClass>) -> Permit<Scope> {
        Permit::grant(Scope::Class(permit.class.id))
    }
}
