//! A file that is replaced whole, or left as it was after an error or Ctrl-C.

use std::io::{self, Write};
use std::path::Path;

use basketry::io::Output;
use basketry::model::Progress;
use pyo3::prelude::*;

use crate::error;
use crate::run::Run;

/// Lets `write` fill the file at `path`, without the GIL.
pub(crate) fn replace(
    py: Python<'_>,
    run: Run,
    path: &Path,
    write: impl FnOnce(&mut Cancellable<'_>) -> io::Result<()> + Send,
) -> PyResult<()> {
    let written = run.work(py, |progress| {
        let mut file = Cancellable { output: Output::create(path)?, progress };
        write(&mut file)?;
        file.output.commit()
    })?;
    written.map_err(|why| error::from_io(why, path))
}

/// An output that fails once its job is cancelled, which is all that stops a writer.
pub(crate) struct Cancellable<'a> {
    output: Output,
    progress: &'a Progress,
}

impl Write for Cancellable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.progress.is_cancelled() {
            return Err(io::Error::other(basketry::Error::Cancelled));
        }
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
