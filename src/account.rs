//! Users and their ways of signing in.

mod actions;
pub mod audit;
pub mod invite;
pub mod manage;
pub mod name;
pub mod password;
mod password_hash;
pub mod registration;
pub mod reset;
pub mod secret;
pub mod sent_form;
pub mod session;
pub mod setup;
mod throttle;
pub mod token;
mod user;

pub use actions::{Administer, HelpUser, ListUsers, Teach};
pub use throttle::{SignInThrottle, network_of};
pub use user::{Role, User};
