//! Why a feature did not do what it was asked. Pages, the API and commands each show these their own way.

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
    /// A fault of ours: logged, and never shown to a visitor.
    #[error(transparent)]
    Internal(#[from] anyhow::Error),
}

impl Error {
    pub fn invalid(message: impl ToString) -> Self {
        Self::Invalid(message.to_string())
    }

    pub fn forbidden(message: impl ToString) -> Self {
        Self::Forbidden(message.to_string())
    }
}

macro_rules! internal_errors {
    ($($source:ty),*) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                Self::Internal(error.into())
            }
        }
    )*};
}

internal_errors!(sqlx::Error, serde_json::Error, std::io::Error, tokio::task::JoinError, askama::Error);
