//! Contest: hack.
