//! Contest: feed.
