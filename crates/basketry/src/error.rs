//! Why a query gives no results.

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
}

/// Returns an [`Error::Usage`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::Error::Usage(format!($($message)+)))
    };
}
pub(crate) use refuse;
