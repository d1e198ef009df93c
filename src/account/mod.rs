//! Users and their ways of signing in.

mod user;

pub use user::*;
