//! Course: similarity.
