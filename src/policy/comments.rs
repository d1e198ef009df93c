//! Who may comment on a submission.
