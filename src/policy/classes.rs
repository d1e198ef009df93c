//! Who may see and change a class and its assignments.

use super::Policy;
use crate::account::User;
use crate::course::{Assignment, Class, ClassRole, Member};
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};

/// What a request wants of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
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
pub struct Seat {
    pub class: Class,
    /// An admin has an instructor's in every class.
    pub role: ClassRole,
    /// None for an admin who is not in the class.
    pub member: Option<Member>,
}

impl Seat {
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

    fn meeting(self, need: Need) -> Result<Self> {
        match need {
            Need::Assist if !self.assists() => Err(Error::forbidden("Only the class's staff can see this.")),
            Need::Oversee | Need::Change if !self.oversees() => {
                Err(Error::forbidden("Only an instructor of this class can do this."))
            }
            Need::Change if self.class.archived => {
                Err(Error::Conflict("This class is archived. Reopen it in its settings to change it.".into()))
            }
            _ => Ok(self),
        }
    }
}

impl Policy {
    /// To someone outside a class, it does not exist.
    pub async fn class(&self, user: &User, id: PublicId, need: Need) -> Result<Seat> {
        self.seat(user, Class::find(&self.db, id).await?).await?.ok_or(Error::NotFound("class"))?.meeting(need)
    }

    pub async fn assignment(&self, user: &User, id: PublicId, need: Need) -> Result<(Seat, Assignment)> {
        let assignment = Assignment::find(&self.db, id).await?;
        let seat = self.seat(user, Class::get(&self.db, assignment.class_id).await?).await?;
        let seat = seat.filter(|seat| seat.sees(&assignment)).ok_or(Error::NotFound("assignment"))?;
        Ok((seat.meeting(need)?, assignment))
    }

    /// Those of the class's assignments that the user may know of, by due time.
    pub async fn assignments(&self, seat: &Seat) -> Result<Vec<Assignment>> {
        let mut assignments = Assignment::of_class(&self.db, seat.class.id).await?;
        assignments.retain(|assignment| seat.sees(assignment));
        Ok(assignments)
    }

    pub async fn seat(&self, user: &User, class: Class) -> Result<Option<Seat>> {
        let member = class.member(&self.db, user.public_id).await?.filter(|member| member.accepted);
        // Someone who is no longer an instructor of the site runs no class on it.
        let highest = if user.is_staff() { ClassRole::Instructor } else { ClassRole::Assistant };
        let as_member = member.as_ref().map(|member| member.role.min(highest));
        let role = if user.is_admin() { Some(ClassRole::Instructor) } else { as_member };
        Ok(role.map(|role| Seat { class, role, member }))
    }
}
