//! Whose submissions and games a user may see or rejudge. These rules are SQL, because a list must apply them before it is paged.

use crate::account::User;
use crate::submission::search::Restriction;

/// Their own work and their team's, what was sent to classes that they staff and to contests that they judge, and their
/// learners' practice. An admin staffs everything. Whoever has entered a contest, even an admin, sees only their own
/// team's work in it.
pub(super) fn seen_by(user: &User) -> Restriction {
    let condition = "EXISTS (
        SELECT 1 FROM users viewer WHERE viewer.id = ? AND (s.user_id = viewer.id OR CASE WHEN t.id IS NULL THEN
            viewer.role = 'admin'
            OR EXISTS (SELECT 1 FROM members WHERE class_id = a.class_id AND user_id = viewer.id AND role != 'learner')
            OR a.id IS NULL AND EXISTS (SELECT 1 FROM taught WHERE instructor_id = viewer.id AND learner_id = s.user_id)
        ELSE coalesce(
            (SELECT team_id = t.id FROM team_members WHERE user_id = viewer.id AND contest_id = c.id),
            viewer.role = 'admin' OR EXISTS (SELECT 1 FROM jurors WHERE contest_id = c.id AND user_id = viewer.id))
        END))";
    Restriction { condition, user_id: user.id }
}

/// All work on the problems that a member of staff may edit, as [`super::may_edit`] has it.
pub(super) fn on_problems_of(user: &User) -> Restriction {
    let condition = "s.problem_id IN (
        SELECT edited.id FROM users editor, problems edited WHERE editor.id = ? AND (editor.role = 'admin'
            OR edited.owner_id = editor.id
            OR EXISTS (SELECT 1 FROM problem_shares WHERE problem_id = edited.id AND user_id = editor.id)))";
    Restriction { condition, user_id: user.id }
}
