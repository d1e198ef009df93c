//! hacks
