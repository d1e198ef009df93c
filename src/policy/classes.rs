//! Who may see and change a class and its assignments.

use super::Policy;
use crate::account::User;
use crate::course::{Assignment, Class, ClassRole, Member};
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};

/// What a request wants of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassAction {
    /// To see what its learners see.
    Attend,
    /// To see everyone's work and grades.
    Assist,
    /// To see what only its instructors see, or to copy or reopen it.
    Oversee,
    /// To change it, which an archived class does not allow.
    Change,
}

/// A class, with the part that the user plays in it.
#[derive(Clone, Debug)]
pub struct ClassAccess {
    pub class: Class,
    /// An admin has an instructor's in every class.
    pub role: ClassRole,
    /// None for an admin who is not in the class.
    pub member: Option<Member>,
}

impl ClassAccess {
    pub fn assists(&self) -> bool {
        self.role >= ClassRole::Assistant
    }

    pub fn oversees(&self) -> bool {
        self.role == ClassRole::Instructor
    }

    pub fn may_change(&self) -> bool {
        self.oversees() && !self.class.archived
    }

    /// Learners hear of an assignment only once it has opened.
    pub fn sees(&self, assignment: &Assignment) -> bool {
        self.assists() || assignment.terms.opens_at <= Time::now()
    }

    fn meeting(self, action: ClassAction) -> Result<Self> {
        match action {
            ClassAction::Assist if !self.assists() => Err(Error::forbidden("Only the class's staff can see this.")),
            ClassAction::Oversee | ClassAction::Change if !self.oversees() => {
                Err(Error::forbidden("Only an instructor of this class can do this."))
            }
            ClassAction::Change if self.class.archived => {
                Err(Error::Conflict("This class is archived. Reopen it in its settings to change it.".into()))
            }
            _ => Ok(self),
        }
    }
}

impl Policy {
    /// To someone outside a class, it does not exist.
    pub async fn class(&self, user: &User, id: PublicId, action: ClassAction) -> Result<ClassAccess> {
        self.class_access(user, Class::find(&self.db, id).await?)
            .await?
            .ok_or(Error::NotFound("class"))?
            .meeting(action)
    }

    pub async fn assignment(
        &self,
        user: &User,
        id: PublicId,
        action: ClassAction,
    ) -> Result<(ClassAccess, Assignment)> {
        let assignment = Assignment::find(&self.db, id).await?;
        let access = self.class_access(user, Class::get(&self.db, assignment.class_id).await?).await?;
        let access = access.filter(|access| access.sees(&assignment)).ok_or(Error::NotFound("assignment"))?;
        Ok((access.meeting(action)?, assignment))
    }

    /// Those of the class's assignments that the user may know of, by due time.
    pub async fn assignments(&self, access: &ClassAccess) -> Result<Vec<Assignment>> {
        let mut assignments = Assignment::of_class(&self.db, access.class.id).await?;
        assignments.retain(|assignment| access.sees(assignment));
        Ok(assignments)
    }

    pub async fn class_access(&self, user: &User, class: Class) -> Result<Option<ClassAccess>> {
        let member = class.member(&self.db, user.public_id).await?.filter(|member| member.accepted);
        // Someone who is no longer an instructor of the site runs no class on it.
        let highest = if user.is_staff() { ClassRole::Instructor } else { ClassRole::Assistant };
        let as_member = member.as_ref().map(|member| member.role.min(highest));
        let role = if user.is_admin() { Some(ClassRole::Instructor) } else { as_member };
        Ok(role.map(|role| ClassAccess { class, role, member }))
    }
}
