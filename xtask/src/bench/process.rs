//! Running one program, and measuring it from start to exit.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// A program and its arguments.
pub(super) struct Invocation(Vec<OsString>);

/// What a finished process cost, and what it said.
pub(super) struct Run {
    pub(super) seconds: f64,
    pub(super) peak_bytes: u64,
    pub(super) stdout: String,
    pub(super) stderr: String,
}

impl Invocation {
    pub(super) fn new(program: impl AsRef<OsStr>) -> Self {
        Self(Vec::new()).argument(program)
    }

    pub(super) fn argument(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.0.push(argument.as_ref().to_owned());
        self
    }

    /// Adds an argument for each blank-separated word.
    pub(super) fn words(self, words: &str) -> Self {
        words.split_whitespace().fold(self, Self::argument)
    }

    /// Runs the program, and keeps its standard output or sends it to the null device.
    pub(super) fn measure(&self, keep_stdout: bool) -> Result<Run> {
        let stdout = tempfile::tempfile()?;
        let destination = if keep_stdout { stdout.try_clone()?.into() } else { Stdio::null() };
        let run = self.run(destination, |_| Ok(()))?;
        Ok(Run { stdout: read_back(stdout)?, ..run })
    }

    /// Runs the program, and counts the lines of its standard output.
    pub(super) fn count_lines(&self) -> Result<u64> {
        let mut lines = 0;
        self.run(Stdio::piped(), |child| {
            let mut pipe =
                BufReader::with_capacity(1 << 16, child.stdout.take().context("no pipe")?);
            while let bytes @ [_, ..] = pipe.fill_buf()? {
                lines += memchr::memchr_iter(b'\n', bytes).count() as u64;
                let read = bytes.len();
                pipe.consume(read);
            }
            Ok(())
        })?;
        Ok(lines)
    }

    fn run(&self, stdout: Stdio, attend: impl FnOnce(&mut Child) -> Result<()>) -> Result<Run> {
        let stderr = tempfile::tempfile()?;
        let mut command = Command::new(&self.0[0]);
        command.args(&self.0[1..]).stdin(Stdio::null()).stdout(stdout).stderr(stderr.try_clone()?);

        let start = Instant::now();
        let mut child = command.spawn().with_context(|| format!("cannot run `{self}`"))?;
        attend(&mut child)?;
        let end = child.wait4()?;
        let seconds = start.elapsed().as_secs_f64();

        let stderr = read_back(stderr)?;
        ensure!(end.status.success(), "`{self}` failed ({}):\n{stderr}", end.status);
        Ok(Run { seconds, peak_bytes: end.rusage.maxrss, stdout: String::new(), stderr })
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.join(OsStr::new(" ")).display().fmt(f)
    }
}

fn read_back(mut file: File) -> io::Result<String> {
    file.rewind()?;
    io::read_to_string(file)
}
