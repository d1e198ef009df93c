//! What the policy can permit on the site as a whole, and on other people's accounts.

use super::User;

/// To make classes, contests and problems of one's own.
pub struct Teach(pub User);

/// To change any account, and how the site is run.
pub struct Administer(pub User);

pub struct ListUsers {
    /// Only this instructor's learners.
    pub taught_by: Option<i64>,
}

/// To see an account, and to help its owner back in.
pub struct HelpUser {
    pub by: User,
    pub user: User,
}
