//! Who may see and change a class and its assignments.

use super::Policy;
use super::permit::Permit;
use crate::account::User;
use crate::course::{
    AssignProblems, Assignment, AssistClass, ChangeClass, Class, ClassAccess, ClassRole, OnAssignment, OnGrade,
    OverseeClass,
};
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};

/// What a request wants of a class, with the rule for it.
pub trait ClassAction: Sized {
    fn allow(access: Permit<ClassAccess>) -> Result<Permit<Self>>;
}

impl ClassAction for ClassAccess {
    fn allow(access: Permit<ClassAccess>) -> Result<Permit<Self>> {
        Ok(access)
    }
}

impl ClassAction for AssistClass {
    fn allow(access: Permit<ClassAccess>) -> Result<Permit<Self>> {
        if !access.assists() {
            return Err(Error::forbidden("Only the class's staff can see this."));
        }
        Ok(Permit::grant(Self(access)))
    }
}

impl ClassAction for OverseeClass {
    fn allow(access: Permit<ClassAccess>) -> Result<Permit<Self>> {
        if !access.oversees() {
            return Err(Error::forbidden("Only an instructor of this class can do this."));
        }
        Ok(Permit::grant(Self(AssistClass::allow(access)?)))
    }
}

impl ClassAction for ChangeClass {
    fn allow(access: Permit<ClassAccess>) -> Result<Permit<Self>> {
        let oversight = OverseeClass::allow(access)?;
        if oversight.class.archived {
            return Err(Error::Conflict("This class is archived. Reopen it in its settings to change it.".into()));
        }
        Ok(Permit::grant(Self(oversight)))
    }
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
}

impl Policy {
    /// To someone outside a class, it does not exist.
    pub async fn class<A: ClassAction>(&self, user: &User, id: PublicId) -> Result<Permit<A>> {
        let access = self.class_access(user, Class::find(&self.db, id).await?).await?;
        A::allow(Permit::grant(access.ok_or(Error::NotFound("class"))?))
    }

    pub async fn assignment<A: ClassAction>(&self, user: &User, id: PublicId) -> Result<Permit<OnAssignment<A>>> {
        let assignment = Assignment::find(&self.db, id).await?;
        let access = self.class_access(user, Class::get(&self.db, assignment.class_id).await?).await?;
        let access = access.filter(|access| access.sees(&assignment)).ok_or(Error::NotFound("assignment"))?;
        Ok(Permit::grant(OnAssignment { access: A::allow(Permit::grant(access))?, assignment }))
    }

    /// A grade is for its learner and the class's staff.
    pub async fn grade<A: ClassAction>(
        &self,
        user: &User,
        id: PublicId,
        learner: PublicId,
    ) -> Result<Permit<OnGrade<A>>> {
        let OnAssignment { access, assignment } = self.assignment::<ClassAccess>(user, id).await?.into_inner();
        let may_see = access.assists() || user.public_id == learner;
        let member = access.class.member_told_apart(&self.db, learner).await?;
        let access = A::allow(access)?;
        let learner = member.filter(|member| may_see && member.role == ClassRole::Learner);
        Ok(Permit::grant(OnGrade { access, assignment, learner: learner.ok_or(Error::NotFound("learner"))? }))
    }

    pub async fn assign(&self, permit: &Permit<ChangeClass>) -> Result<Permit<AssignProblems>> {
        Ok(Permit::grant(AssignProblems(self.assignable_problems(&permit.user, permit.class.id).await?)))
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
        Ok(role.map(|role| ClassAccess { user: user.clone(), class, role, member }))
    }
}
