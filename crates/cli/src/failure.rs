//! The ways in which a run can fail, and the exit status of each.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use basketry::io::{ReadError, shell_word};

use crate::messages::say;

const BAD_INPUT: u8 = 1;
const BAD_USAGE: u8 = 2;
const LIMIT_REACHED: u8 = 3;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Query(#[from] basketry::Error),
    #[error("cannot write to {target}: {error}")]
    Write { target: String, error: io::Error },
    #[error("cannot start the threads ({0}): try fewer with --threads")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

impl Failure {
    /// A failure to write to a file or, without one, to standard output.
    pub(crate) fn write(path: Option<&Path>, error: io::Error) -> Self {
        let target = path.map_or("standard output".into(), Path::to_string_lossy);
        Self::Write { target: target.into_owned(), error }
    }

    /// Says what went wrong, and gives the exit status.
    pub(crate) fn report(self) -> ExitCode {
        let status = match &self {
            // The reader has all it wants, as with `| head`.
            Self::Write { error, .. } if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Usage(_) | Self::Query(basketry::Error::Usage(_)) => BAD_USAGE,
            Self::Read(error) if error.is_usage() => BAD_USAGE,
            Self::Read(error) if error.is_limit() => LIMIT_REACHED,
            Self::Query(basketry::Error::Limit(_)) => LIMIT_REACHED,
            Self::Read(_) | Self::Query(_) | Self::Write { .. } | Self::Threads(_) => BAD_INPUT,
        };
        say(format_args!("error: {self}"));
        if let Self::Read(error) = &self
            && let Some(flags) = error.likeliest_flags()
        {
            say(format_args!("The likeliest command is:\n  {}", command_with(flags)));
        }
        ExitCode::from(status)
    }
}

/// The command that was run, as it can be typed in a shell, with some more flags.
fn command_with(flags: &str) -> String {
    let quote = |argument: std::ffi::OsString| shell_word(&argument.to_string_lossy());
    let mut words: Vec<_> = std::env::args_os().skip(1).map(quote).collect();
    let end_of_flags = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.insert(end_of_flags, flags.to_owned());
    format!("basketry {}", words.join(" "))
}
