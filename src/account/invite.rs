//! Accounts that a roster makes, and their first sign-in.
