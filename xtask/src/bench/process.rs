//! Running one program, and measuring it from start to exit.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::io::{self, BufRead, BufReader, Seek};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// A program and its arguments.
#[derive(Clone)]
pub(super) struct Invocation(Vec<OsString>);

/// What a finished process cost, and what it said.
pub(super) struct Run {
    /// The time that counts: the whole process's, unless it has a clock of its own.
    pub(super) seconds: f64,
    pub(super) process_seconds: f64,
    pub(super) peak_bytes: u64,
    pub(super) stdout: String,
    pub(super) stderr: String,
}

pub(super) fn word_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    text.split_once(marker)?.1.split_whitespace().next()
}

impl Run {
    /// The time that our own `-v` gives for a phase.
    pub(super) fn span_seconds(&self, span: &str) -> Option<f64> {
        let line = self.stderr.lines().find(|line| line.contains(&format!("INFO {span}")))?;
        let time = word_after(line, "close time.busy=")?;
        let units = [("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3), ("s", 1.0)];
        units.into_iter().find_map(|(unit, seconds)| {
            Some(time.strip_suffix(unit)?.parse::<f64>().ok()? * seconds)
        })
    }

    pub(super) fn last_number(&self) -> Option<f64> {
        self.stdout.split_whitespace().rev().find_map(|word| word.parse().ok())
    }

    pub(super) fn first_number(&self) -> Option<u64> {
        self.stdout.split_whitespace().next()?.parse().ok()
    }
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

    /// The same with another value after `flag`, if it has that.
    pub(super) fn with_value(&self, flag: &str, value: &str) -> Option<Self> {
        let mut words = self.0.clone();
        words[self.0.iter().position(|word| word == flag)? + 1] = value.into();
        Some(Self(words))
    }

    /// Runs the program, and keeps its standard output or sends it to the null device. Gives
    /// `None` if it had to be stopped at `limit`.
    pub(super) fn measure(&self, keep_stdout: bool, limit: Duration) -> Result<Option<Run>> {
        let mut stdout = tempfile::tempfile()?;
        let destination = if keep_stdout { stdout.try_clone()?.into() } else { Stdio::null() };
        let Some(run) = self.run(destination, limit, |_| Ok(()))? else { return Ok(None) };
        stdout.rewind()?;
        Ok(Some(Run { stdout: io::read_to_string(stdout)?, ..run }))
    }

    /// Runs the program, and counts the lines of its standard output.
    pub(super) fn count_lines(&self) -> Result<u64> {
        let mut lines = 0;
        self.run(Stdio::piped(), Duration::MAX, |child| {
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

    fn run(
        &self,
        stdout: Stdio,
        limit: Duration,
        attend: impl FnOnce(&mut Child) -> Result<()>,
    ) -> Result<Option<Run>> {
        // Standard error closes when the program ends, so waiting for it needs no polling.
        let (stderr, stderr_end) = io::pipe()?;
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || sender.send(io::read_to_string(stderr)));

        let start = Instant::now();
        let mut child = Command::new(&self.0[0])
            .args(&self.0[1..])
            .stdin(Stdio::null())
            .stdout(stdout)
            .stderr(stderr_end)
            .spawn()
            .with_context(|| format!("cannot run `{self}`"))?;
        attend(&mut child)?;
        let stderr = match messages.recv_timeout(limit) {
            Err(RecvTimeoutError::Timeout) => {
                child.kill()?;
                child.wait()?;
                return Ok(None);
            }
            stderr => stderr??,
        };
        let end = child.wait4()?;
        let seconds = start.elapsed().as_secs_f64();

        ensure!(end.status.success(), "`{self}` failed ({}):\n{stderr}", end.status);
        let (peak_bytes, stdout) = (end.rusage.maxrss, String::new());
        Ok(Some(Run { seconds, process_seconds: seconds, peak_bytes, stdout, stderr }))
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.join(OsStr::new(" ")).display().fmt(f)
    }
}
