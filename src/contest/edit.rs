//! Contest: edit.
