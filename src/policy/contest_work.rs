//! Policy: contest_work.
