//! Policy: hacks.
