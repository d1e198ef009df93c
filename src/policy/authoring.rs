//! Who may change which problem.

use crate::account::User;
use crate::catalog::StoredProblem;

pub fn may_edit(user: &User, problem: &StoredProblem) -> bool {
    user.is_admin() || user.is_staff() && (problem.owner_id == Some(user.id) || problem.shared_with.contains(&user.id))
}
