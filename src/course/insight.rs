//! Course: insight.
