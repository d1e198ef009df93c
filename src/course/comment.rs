//! Course: comment.
