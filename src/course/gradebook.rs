//! Course: gradebook.
