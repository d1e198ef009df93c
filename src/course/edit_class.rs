//! Course: edit_class.
