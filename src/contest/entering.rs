//! Contest: entering.
