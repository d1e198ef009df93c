//! Why a feature did not do what it was asked. Pages, the API and commands each show these their own way.

use std::io::{self, ErrorKind};
use std::time::Duration;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message is a whole sentence for the user, and names the cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The input is wrong; the user can mend it and send it again.
    #[error("{0}")]
    Invalid(String),
    /// The input is past a stated limit.
    #[error("{0}")]
    TooLarge(String),
    /// The request was overtaken by another one.
    #[error("{0}")]
    Conflict(String),
    #[error("Sign in to do this.")]
    SignInRequired,
    #[error("{0}")]
    Forbidden(String),
    /// Also stands for what exists but is hidden from this user.
    #[error("There is no such {0}.")]
    NotFound(&'static str),
    #[error("{reason} Try again in {} s.", wait.as_secs() + 1)]
    Throttled { reason: String, wait: Duration },
    /// This server cannot do it for anyone at present.
    #[error("{0}")]
    Unavailable(String),
    #[error("The server's disk is full, so nothing could be saved. Try again once its administrator has made room.")]
    DiskFull,
    /// A fault of ours: logged, and never shown to a visitor.
    #[error(transparent)]
    Internal(anyhow::Error),
}

impl Error {
    pub fn invalid(message: impl ToString) -> Self {
        Self::Invalid(message.to_string())
    }

    pub fn forbidden(message: impl ToString) -> Self {
        Self::Forbidden(message.to_string())
    }
}

impl From<crate::text::NotText> for Error {
    fn from(error: crate::text::NotText) -> Self {
        Self::invalid(error)
    }
}

impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        if !error.chain().any(means_disk_full) {
            return Self::Internal(error);
        }
        tracing::error!(error = format!("{error:#}"), "the disk is full");
        Self::DiskFull
    }
}

fn means_disk_full(cause: &(dyn std::error::Error + 'static)) -> bool {
    const SQLITE_FULL: &str = "13";
    /// The index of the write-ahead log could not grow.
    const SQLITE_IOERR_SHMSIZE: &str = "4874";
    if let Some(sqlx::Error::Database(error)) = cause.downcast_ref() {
        return matches!(error.code().as_deref(), Some(SQLITE_FULL | SQLITE_IOERR_SHMSIZE));
    }
    let kind = cause.downcast_ref().map(io::Error::kind);
    matches!(kind, Some(ErrorKind::StorageFull | ErrorKind::QuotaExceeded))
        || matches!(cause.downcast_ref(), Some(Error::DiskFull))
}

macro_rules! internal_errors {
    ($($source:ty),*) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                anyhow::Error::from(error).into()
            }
        }
    )*};
}

internal_errors!(sqlx::Error, serde_json::Error, io::Error, tokio::task::JoinError, askama::Error);
