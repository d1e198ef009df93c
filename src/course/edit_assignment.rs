//! Course: edit_assignment.
