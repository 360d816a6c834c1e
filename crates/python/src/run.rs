//! Work that is done without the GIL: its threads, its progress, and Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use basketry::model::Progress;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tracing_subscriber::fmt::format::FmtSpan;

use crate::error;
use crate::keywords::Keywords;

/// How often the waiting thread looks for signals. A finished job wakes it at once.
const TICK: Duration = Duration::from_millis(50);
/// A run that ends sooner shows no progress.
const METER_DELAY: Duration = Duration::from_secs(1);
const MOST_THREADS: usize = 1024;

/// The pool of the latest job. A job takes it out, so that no job waits behind another's tasks.
/// It is locked only with the GIL, so a fork never finds it locked.
static IDLE: Mutex<Option<Pool>> = Mutex::new(None);

/// [`Run::work`] with progress and no trace.
pub(crate) fn interruptible<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    work: impl FnOnce(&Progress) -> T + Send,
) -> PyResult<T> {
    Run { threads, ..Run::default() }.work(py, work)
}

/// The settings that change how a job runs, and not what it finds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Run {
    threads: Option<usize>,
    is_quiet: bool,
    is_traced: bool,
}

impl Run {
    pub(crate) fn new(keywords: &Keywords<'_>) -> PyResult<Self> {
        Ok(Self {
            threads: keywords.whole("threads")?,
            is_quiet: keywords.switch("quiet")?,
            is_traced: keywords.switch("verbose")?,
        })
    }

    /// Does `work` on a rayon pool while other Python threads run. If a signal handler raises, as
    /// that of Ctrl-C does, the work is cancelled and the exception is returned.
    pub(crate) fn work<T: Send>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&Progress) -> T + Send,
    ) -> PyResult<T> {
        self.work_with_caller(py, |progress, _| work(progress))
    }

    /// [`work`](Self::work) that has errands for the calling thread.
    pub(crate) fn work_with_caller<T: Send>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&Progress, &Caller) -> T + Send,
    ) -> PyResult<T> {
        let (pool, progress) = (Pool::take(self)?, &Progress::default());
        let shows_progress = !self.is_quiet && !self.is_traced;
        let mut watch = Watch { started: Instant::now(), shows_progress, meter: None };
        let outcome = py.detach(|| {
            let mut value = None;
            let waited: PyResult<()> = pool.workers.in_place_scope(|scope| {
                let ((sender, errands), value) = (mpsc::channel(), &mut value);
                scope.spawn(move |_| *value = Some(work(progress, &Caller(sender))));
                loop {
                    let turn = match errands.recv_timeout(TICK) {
                        Ok(errand) => Python::try_attach(errand),
                        Err(RecvTimeoutError::Timeout) => {
                            Python::try_attach(|py| watch.tick(py, progress))
                        }
                        Err(RecvTimeoutError::Disconnected) => return Ok(()),
                    };
                    turn.unwrap_or(Ok(())).inspect_err(|_| progress.cancel())?;
                }
            });
            waited.map(|()| value.expect("the scope resumes a panic"))
        });
        if !self.is_traced {
            pool.keep();
        }
        let cleared = watch.meter.map(|meter| meter.call_method0(py, "clear")).transpose();
        outcome.and_then(|value| cleared.map(|_| value))
    }
}

/// The thread that waits for a job. It has the user's thread-local settings, and gets the signals.
#[derive(Debug)]
pub(crate) struct Caller(Sender<Errand>);

type Errand = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

impl Caller {
    /// Has it do `errand`. If that raises, the job is cancelled and ends in the exception.
    pub(crate) fn ask<T: Send + 'static>(
        &self,
        errand: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (sender, answer) = mpsc::channel();
        self.0.send(Box::new(move |py| errand(py).map(|value| drop(sender.send(value))))).ok()?;
        answer.recv().ok()
    }
}

/// What the waiting thread does while a job lasts.
struct Watch {
    started: Instant,
    shows_progress: bool,
    meter: Option<Py<PyAny>>,
}

impl Watch {
    fn tick(&mut self, py: Python<'_>, progress: &Progress) -> PyResult<()> {
        py.check_signals()?;
        let elapsed = self.started.elapsed();
        if self.meter.is_none() && self.shows_progress && elapsed >= METER_DELAY {
            self.meter = Some(py.import("basketry._progress")?.call_method0("Meter")?.unbind());
        }
        if let Some(meter) = &self.meter {
            meter.call_method1(py, "show", (progress.share_done(), elapsed.as_secs()))?;
        }
        Ok(())
    }
}

struct Pool {
    workers: ThreadPool,
    threads: Option<usize>,
    process: u32,
}

impl Pool {
    fn take(Run { threads, is_traced, .. }: Run) -> PyResult<Self> {
        if let Some(threads) = threads.filter(|threads| !(1..=MOST_THREADS).contains(threads)) {
            let problem = format!("--threads {threads} is out of range: give 1 to {MOST_THREADS}");
            return Err(error::usage(problem));
        }
        let process = std::process::id();
        let idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner).take();
        match idle {
            // Its threads stayed in the parent, perhaps with locks that dropping it would take.
            Some(pool) if pool.process != process => std::mem::forget(pool),
            Some(pool) if pool.threads == threads && !is_traced => return Ok(pool),
            _ => {}
        }
        let mut builder = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
        if is_traced {
            let trace = trace();
            // The threads end with the job, and so does their subscriber.
            builder = builder
                .start_handler(move |_| std::mem::forget(tracing::dispatcher::set_default(&trace)));
        }
        let workers = builder.build().map_err(|why| {
            error::usage(format!("cannot start the threads ({why}): try fewer with --threads"))
        })?;
        Ok(Self { workers, threads, process })
    }

    fn keep(self) {
        *IDLE.lock().unwrap_or_else(PoisonError::into_inner) = Some(self);
    }
}

/// Each phase and its time, on the process's standard error.
fn trace() -> tracing::Dispatch {
    let lines = tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false);
    lines.with_max_level(tracing::Level::DEBUG).with_span_events(FmtSpan::CLOSE).into()
}
