//! Course: roster.
