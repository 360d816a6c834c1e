//! What goes to standard error: the summary, the progress bar and the trace.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use basketry::Summary;
use basketry::io::{legend, printable};
use basketry::model::{Catalog, Progress};
use indicatif::{ProgressBar, ProgressStyle};
use tracing_subscriber::fmt::format::FmtSpan;

use crate::flags::General;

/// A run that ends sooner shows no bar.
const BAR_DELAY: Duration = Duration::from_secs(1);
const BAR_REFRESH: Duration = Duration::from_millis(100);
const BAR_STEPS: u64 = 1000;
/// The meanings of more attributes would flood the screen.
const MOST_EXPLAINED: usize = 24;

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub(crate) fn say(line: impl Display) {
    let _ = io::stderr().write_all(format!("{}\n", harmless(line)).as_bytes());
}

/// Lines in which no name from a file can steer the terminal.
pub(crate) fn harmless(lines: impl Display) -> String {
    lines.to_string().split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

pub(crate) struct Messages {
    started: Instant,
    is_quiet: bool,
    shows_progress: bool,
}

impl Messages {
    /// Starts the clock, and the trace if it was asked for.
    pub(crate) fn start(flags: &General) -> Self {
        if flags.verbose {
            tracing_subscriber::fmt()
                .with_max_level(tracing::Level::DEBUG)
                .with_span_events(FmtSpan::CLOSE)
                .with_timer(tracing_subscriber::fmt::time::uptime())
                .with_target(false)
                .log_internal_errors(false)
                .with_writer(io::stderr)
                .init();
        }
        let shows_progress = !flags.quiet && !flags.verbose && io::stderr().is_terminal();
        Self { started: Instant::now(), is_quiet: flags.quiet, shows_progress }
    }

    /// Does `work`, with a bar while it lasts, or a spinner if it reports no `progress`.
    pub(crate) fn during<T>(
        &self,
        phase: &'static str,
        progress: Option<&Progress>,
        work: impl FnOnce() -> T,
    ) -> T {
        if !self.shows_progress {
            return work();
        }
        std::thread::scope(|threads| {
            let (_working, finished) = mpsc::channel();
            threads.spawn(move || self.draw(phase, progress, &finished));
            work()
        })
    }

    fn draw(&self, phase: &'static str, progress: Option<&Progress>, finished: &Receiver<()>) {
        let outlasts = |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
        if !outlasts(BAR_DELAY.saturating_sub(self.started.elapsed()).max(BAR_REFRESH)) {
            return;
        }
        let template = match progress {
            Some(_) => "{spinner} {msg} {bar:30} {percent}% {elapsed}",
            None => "{spinner} {msg} {elapsed}",
        };
        let bar = ProgressBar::new(BAR_STEPS)
            .with_style(ProgressStyle::with_template(template).expect("the templates are valid"))
            .with_message(phase)
            .with_elapsed(self.started.elapsed());
        while outlasts(BAR_REFRESH) {
            bar.set_position(
                (progress.map_or(0.0, Progress::share_done) * BAR_STEPS as f64) as u64,
            );
        }
        bar.finish_and_clear();
    }

    /// Says how the input was read. That comes first, since it may explain a later failure.
    pub(crate) fn reading(&self, reading: impl Display) {
        self.note(format_args!("Input: {reading}"));
    }

    /// Adds a line to the summary.
    pub(crate) fn note(&self, line: impl Display) {
        if !self.is_quiet {
            say(line);
        }
    }

    /// Says how terms were made, if there are any, and what those of `catalog` mean.
    pub(crate) fn terms(&self, summary: &Summary, catalog: Option<&Catalog>) {
        let Some(terms) = summary.terms().filter(|_| !self.is_quiet) else { return };
        say(format_args!("Terms: {terms}"));
        let Some(catalog) = catalog else { return };
        if catalog.attributes().iter().filter(|it| !it.shapes.is_empty()).count() > MOST_EXPLAINED {
            return say("  --format table shows what the terms in its rows mean");
        }
        legend(catalog, catalog.ids()).iter().for_each(|line| say(format_args!("  {line}")));
    }

    pub(crate) fn summary(&self, summary: &Summary, file: Option<&Path>) {
        self.note(format_args!("Thresholds: {}", summary.thresholds()));
        summary.work().iter().for_each(|work| self.note(format_args!("Algorithm: {work}")));
        summary.traffic().iter().for_each(|traffic| self.note(format_args!("Disk: {traffic}")));
        self.found(summary.found(), file);
        summary.closest().iter().for_each(|row| self.note(format_args!("Closest: {row}")));
    }

    /// Says what was found, how long that took, and where it went.
    pub(crate) fn found(&self, results: impl Display, file: Option<&Path>) {
        let seconds = self.started.elapsed().as_secs_f64();
        let places = if seconds < 0.1 { 3 } else { 2 };
        let written =
            file.map(|file| format!(", written to {}", file.display())).unwrap_or_default();
        self.note(format_args!("Found {results} ({seconds:.places$} s){written}"));
    }
}
