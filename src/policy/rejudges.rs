//! Who may start, see and apply a rejudge.
