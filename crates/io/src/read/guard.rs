//! Keeps another library's failure on a damaged file from ending the program.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::error::{Excerpt, Problem};

/// Runs `decode` on a file of some `kind`. Its errors, and its panics too, are the file's fault.
pub(super) fn without_panic<T, E: Display>(
    kind: &'static str,
    decode: impl FnOnce() -> Result<T, E>,
) -> Result<T, Problem> {
    let cause = match catch_unwind(AssertUnwindSafe(decode)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "its parts contradict each other".to_owned(),
    };
    Err(Problem::Undecodable { kind, cause: Excerpt::new(cause) })
}
