//! Course: extension.
