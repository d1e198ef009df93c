//! Contest: clarification.
