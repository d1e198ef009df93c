//! Course: grade.
