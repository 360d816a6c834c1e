//! The files that a command reads, and the guard that keeps its output off them.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use basketry::io::{Kept, Loaded, Memory, ReadError, ReadOptions, input_files};
use clap::Args;

use crate::failure::Failure;
use crate::flags::Input;
use crate::messages::Messages;

#[derive(Args)]
pub(crate) struct Source {
    /// Transactions as CSV, FIMI, ARFF, Parquet, a workbook or a .bkt snapshot, or a folder of
    /// such files; - is standard input
    #[arg(value_name = "FILE", required = true)]
    pub(crate) files: Vec<PathBuf>,
    #[command(flatten)]
    input: Input,
}

impl Source {
    pub(crate) fn read(&self, needs_time: bool, messages: &Messages) -> Result<Loaded, ReadError> {
        self.read_with(&self.input.read_options(needs_time), messages)
    }

    /// Keeps on disk what does not fit in `memory`.
    pub(crate) fn read_within(
        &self,
        memory: Memory,
        needs_time: bool,
        messages: &Messages,
    ) -> Result<Loaded<Kept>, ReadError> {
        let options = self.input.read_options(needs_time);
        self.reading(messages, || basketry::io::read_within(&self.files, &options, memory))
    }

    /// The files' names without their folders, which a page's readers need not know.
    pub(crate) fn title(&self) -> String {
        let name = |file: &PathBuf| match file.file_name().unwrap_or(file.as_os_str()) {
            name if name == "-" => "standard input".to_owned(),
            name => name.display().to_string(),
        };
        match &self.files[..] {
            [first, rest @ ..] if rest.len() > 2 => {
                format!("{} and {} more", name(first), rest.len())
            }
            files => Vec::from_iter(files.iter().map(name)).join(", "),
        }
    }

    /// Leaves the columns of `--time` unread, since times would reorder the transactions.
    pub(crate) fn read_in_order(&self, messages: &Messages) -> Result<Loaded, ReadError> {
        let mut options = self.input.read_options(false);
        if !options.time.is_empty() {
            options.ignore.append(&mut options.time);
            (options.time_format, options.time_zone) = (None, None);
        }
        self.read_with(&options, messages)
    }

    pub(crate) fn has_flags(&self) -> bool {
        self.input.read_options(false) != ReadOptions::default()
    }

    /// Reads the times too if it is plain where they are, and otherwise says why it could not.
    pub(crate) fn read_all(
        &self,
        messages: &Messages,
    ) -> Result<(Loaded, Option<String>), ReadError> {
        let options = self.input.read_options(true);
        if !options.time.is_empty() || options.time_format.is_some() {
            return Ok((self.read_with(&options, messages)?, None));
        }
        let can_be_read_again = |file: &PathBuf| file != "-" && (file.is_file() || file.is_dir());
        let attempt =
            self.files.iter().all(can_be_read_again).then(|| self.read_with(&options, messages));
        let hint = "none were read; if a column has them, name it with --time".to_owned();
        let why = match attempt {
            // A table's dates are values like any other, unless --time says otherwise.
            Some(Ok(loaded)) if !options.fuzzy && loaded.dataset.is_table() => Some(hint),
            Some(Ok(loaded)) => return Ok((loaded, None)),
            Some(Err(error)) if error.is_without_times() => None,
            Some(Err(error)) if error.is_unsure_of_times() => Some(hint),
            Some(Err(error)) => Some(format!("none were read: {error}")),
            None => Some(hint),
        };
        let loaded = self.read(false, messages)?;
        let why = why.filter(|_| loaded.dataset.times().is_none());
        Ok((loaded, why))
    }

    fn read_with(&self, options: &ReadOptions, messages: &Messages) -> Result<Loaded, ReadError> {
        self.reading(messages, || basketry::io::read(&self.files, options))
    }

    fn reading<T>(&self, messages: &Messages, read: impl FnOnce() -> T) -> T {
        let read = || tracing::info_span!("read").in_scope(read);
        // Someone who types transactions at the terminal must not be interrupted by a spinner.
        let is_typed = self.files.iter().any(|file| file == "-") && io::stdin().is_terminal();
        if is_typed { read() } else { messages.during("Reading", None, read) }
    }
}

/// Refuses an `output` that is one of `inputs`, or in a folder among them, under any name.
pub(crate) fn protect(inputs: &[PathBuf], output: &Path) -> Result<(), Failure> {
    let Some(target) = identity(output) else { return Ok(()) };
    for input in input_files(inputs)? {
        let input = if input == Path::new("-") { "/dev/stdin".into() } else { input };
        if identity(&input).as_ref() == Some(&target) {
            return Err(Failure::Usage(format!("-o {} would replace the input", output.display())));
        }
    }
    Ok(())
}

#[cfg(unix)]
fn identity(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().map(|file| (file.dev(), file.ino()))
}

#[cfg(not(unix))]
fn identity(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()
}
