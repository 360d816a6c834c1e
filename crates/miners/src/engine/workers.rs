//! Shares a search among rayon's threads, and stops them together.
//!
//! A worker is a sink with its working memory. Work that no idle thread steals stays with the
//! worker that offered it, so there are few more workers than threads.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use basketry_model::{Flow, Progress, Sink};

use crate::Stopped;

pub(super) struct Workers<'a, W, S> {
    idle: Mutex<Vec<W>>,
    /// What the sinks of new workers are forked from.
    template: Mutex<S>,
    threads: usize,
    stopped: AtomicBool,
    progress: Option<&'a Progress>,
    /// Whether the search is all of the job, so that its steps are the job's.
    is_whole: bool,
}

impl<'a, W: Send, S: Sink> Workers<'a, W, S> {
    pub(super) fn new(template: S, progress: Option<&'a Progress>, is_whole: bool) -> Self {
        let (idle, stopped) = Default::default();
        Self {
            idle,
            template: Mutex::new(template),
            threads: rayon::current_num_threads(),
            stopped,
            progress,
            is_whole,
        }
    }

    pub(super) fn begin(&self, steps: u64) {
        self.progress.filter(|_| self.is_whole).inspect(|progress| progress.begin(steps));
    }

    pub(super) fn advance(&self, steps: u64) {
        self.progress.filter(|_| self.is_whole).inspect(|progress| progress.advance(steps));
    }

    /// Whether another thread, were it idle, would find nothing to steal from this one.
    #[inline]
    pub(super) fn could_use_work(&self) -> bool {
        self.threads > 1 && rayon_core::current_thread_has_pending_tasks() != Some(true)
    }

    /// Passes on a sink's answer to every worker, and tells this one whether to go on.
    #[inline]
    pub(super) fn heed(&self, answer: Flow) -> Flow {
        if answer.is_break() || self.progress.is_some_and(Progress::is_cancelled) {
            self.stopped.store(true, Relaxed);
        }
        if self.stopped.load(Relaxed) { Flow::Break(()) } else { Flow::Continue(()) }
    }

    /// Does each of `jobs` with `worker`, unless another thread steals it. `recruit` readies an
    /// idle worker for a thief, or makes one from a new sink.
    pub(super) fn share(
        &self,
        worker: &mut W,
        jobs: Range<usize>,
        recruit: &(impl Fn(Result<W, S>) -> W + Sync),
        work: &(impl Fn(&mut W, usize) -> Flow + Sync),
    ) -> Flow {
        self.heed(Flow::Continue(()))?;
        if jobs.len() <= 1 || self.threads == 1 {
            return jobs.rev().try_for_each(|job| work(worker, job));
        }
        let middle = jobs.start.midpoint(jobs.end);
        // The second closure takes this lock only when it runs here, after the first.
        let worker = Mutex::new(worker);
        let (first, second) = rayon::join_context(
            |_| self.share(&mut lock(&worker), middle..jobs.end, recruit, work),
            |context| {
                if !context.migrated() {
                    return self.share(&mut lock(&worker), jobs.start..middle, recruit, work);
                }
                let idle = lock(&self.idle).pop();
                let mut thief = recruit(idle.ok_or_else(|| lock(&self.template).fork()));
                let flow = self.share(&mut thief, jobs.start..middle, recruit, work);
                lock(&self.idle).push(thief);
                flow
            },
        );
        first?;
        second
    }

    /// Hands over every recruit, and says how the search ended.
    pub(super) fn finish(self, retire: impl FnMut(W)) -> Result<(), Stopped> {
        lock(&self.idle).drain(..).for_each(retire);
        match self.stopped.load(Relaxed) {
            false => Ok(()),
            true if self.progress.is_some_and(Progress::is_cancelled) => Err(Stopped::Cancelled),
            true => Err(Stopped::BySink),
        }
    }
}

/// rayon passes a worker's panic on to the caller, so poison has nothing to add.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
