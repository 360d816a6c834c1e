//! Why a query gives no results.

use basketry_miners::Stopped;
use basketry_model::StorageError;

/// A failure, by what can be done about it. Messages name settings by their command-line flags.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The settings make no sense, alone or on this data. The message names the one to change.
    #[error("{0}")]
    Usage(String),
    /// There are more results than allowed. The message says why, and which settings give fewer.
    #[error("{0}")]
    Limit(String),
    /// The caller's sink wanted no more. It is the sink that knows why.
    #[error("the sink stopped the run")]
    Sink,
    /// [`Progress::cancel`](basketry_model::Progress::cancel) was called.
    #[error("the run was cancelled")]
    Cancelled,
    /// Data outside memory could not be read or written.
    #[error(transparent)]
    Storage(StorageError),
}

impl From<Stopped> for Error {
    fn from(stopped: Stopped) -> Self {
        match stopped {
            Stopped::BySink => Self::Sink,
            Stopped::Cancelled => Self::Cancelled,
            Stopped::Storage(failure) => Self::Storage(failure),
            Stopped::Unsupported => Self::Usage(stopped.to_string()),
            Stopped::TooManyCandidates | Stopped::TooLittleMemory | Stopped::TooManyResults => {
                Self::Limit(stopped.to_string())
            }
        }
    }
}

/// Returns an [`Error::Usage`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::Error::Usage(format!($($message)+)))
    };
}
pub(crate) use refuse;
