//! What the policy can permit in a class. Each action holds the permit of the next lesser one, and serves in its place.

use std::sync::Arc;

use derive_more::Deref;

use super::{Assignment, Class, ClassRole, Member};
use crate::account::User;
use crate::account::audit::Topic;
use crate::catalog::StoredProblem;
use crate::db::{Db, Transaction};
use crate::error::Result;
use crate::policy::permit::{Permit, includes};

/// A class, with the part that a user plays in it. Its permit is to see what the learners see.
#[derive(Clone)]
pub struct ClassAccess {
    pub user: User,
    pub class: Class,
    /// An admin has an instructor's in every class.
    pub role: ClassRole,
    /// None for an admin who is not in the class.
    pub member: Option<Member>,
}

/// To see everyone's work and grades.
pub struct AssistClass(pub Permit<ClassAccess>);
/// To see what only its instructors see, or to copy or reopen it.
pub struct OverseeClass(pub Permit<AssistClass>);
/// To change it, which an archived class does not allow.
pub struct ChangeClass(pub Permit<OverseeClass>);
includes!(AssistClass.0 => ClassAccess, OverseeClass.0 => AssistClass, ChangeClass.0 => OverseeClass);

/// One of those actions, on an assignment of the class that the user may know of.
#[derive(Deref)]
pub struct OnAssignment<A> {
    #[deref]
    pub access: Permit<A>,
    pub assignment: Assignment,
}

pub type ReviewWork = OnAssignment<AssistClass>;
pub type ChangeAssignment = OnAssignment<ChangeClass>;

/// Likewise on one learner's grade at it.
pub struct OnGrade<A> {
    pub access: Permit<A>,
    pub assignment: Assignment,
    pub learner: Member,
}

/// To give points for these.
pub struct AssignProblems(pub Vec<Arc<StoredProblem>>);

impl ClassAccess {
    /// None for staff.
    pub fn learner(&self) -> Option<&Member> {
        self.member.as_ref().filter(|member| member.role == ClassRole::Learner)
    }

    pub async fn log(&self, tx: &mut Transaction, topic: Topic, subject_id: Option<i64>, text: &str) -> Result<()> {
        self.class.log(tx, &self.user, topic, subject_id, text).await
    }
}

impl Permit<AssistClass> {
    /// Staff too, by name.
    pub async fn members(&self, db: &Db) -> Result<Vec<Member>> {
        self.class.members(db.read()).await
    }

    pub async fn learners(&self, db: &Db) -> Result<Vec<Member>> {
        self.class.learners(db).await
    }
}
