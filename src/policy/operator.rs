//! Permits for commands that are run on the machine itself. Whoever can run them holds the data folder already.

use super::permit::Permit;
use crate::account::User;
use crate::contest::{Contest, ContestAccess, Participate};
use crate::course::{AssistClass, ChangeClass, Class, ClassAccess, ClassRole, OverseeClass};
use crate::db::Time;

pub fn permit<A>(action: A) -> Permit<A> {
    Permit::grant(action)
}

pub fn participate(user: &User, contest: &Contest) -> Permit<Participate> {
    let access = ContestAccess { contest: contest.clone(), is_juror: false, team: None, now: Time::now() };
    permit(Participate { access: permit(access), user: user.clone() })
}

pub fn change_class(user: &User, class: Class) -> Permit<ChangeClass> {
    let access = ClassAccess { user: user.clone(), class, role: ClassRole::Instructor, member: None };
    permit(ChangeClass(permit(OverseeClass(permit(AssistClass(permit(access)))))))
}
