//! clarifications
