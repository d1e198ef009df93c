//! Classes, their assignments, and the grades that come of them.

mod actions;
pub mod assignment;
pub mod bounds;
pub mod class;
pub mod comment;
pub mod edit_assignment;
pub mod edit_class;
pub mod edit_track;
pub mod extension;
pub mod grade;
pub mod gradebook;
pub mod in_force;
pub mod insight;
pub mod member;
pub mod personal_data;
mod points;
pub mod regrade;
pub mod roster;
pub mod schedule;
pub mod similarity;
pub mod stale;

pub use actions::{
    AssignProblems, AssistClass, ChangeAssignment, ChangeClass, ClassAccess, OnAssignment, OnGrade, OverseeClass,
    ReviewWork,
};
pub use assignment::{Assignment, Counting, Feedback, Part, SuspectLines, Terms};
pub use class::Class;
pub use member::{ClassRole, Member};
pub use points::Points;
pub use schedule::{Phase, Schedule, Schedules};
