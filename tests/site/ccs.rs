//! ccs
