//! The driver's side: a store whose passes are run by a Python object, on the user's own thread.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use basketry::Store;
use basketry::io::{Memory, counted};
use basketry::miners::groups::{Division, Grouping};
use basketry::miners::{Stopped, Task};
use basketry::model::{AnySink, Axis, Catalog, Census, Clock, Progress, View};
use basketry::rules::Subset;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use super::block::Manner;
use super::plan::{CountingPlan, MiningPlan, SentView};
use super::survey::Survey;
use super::{families, wire};
use crate::error;
use crate::run::Caller;

/// More would even out the work, but a transaction is sent once for each group that it meets.
const GROUPS_FOR_A_SLOT: usize = 2;
/// The least memory for each group in a projector.
const LEAST_FOR_A_BUFFER: u64 = 4 << 10;
/// The memory that a task takes for each subset that it counts, roughly.
const SUBSET_BYTES: u64 = 128;

/// A Spark session and a frame in it.
#[derive(Debug)]
pub(super) struct Cluster {
    /// A `basketry.spark._passes.Passes`.
    passes: Arc<Py<PyAny>>,
    /// The tasks that can run at once, and the memory of each.
    slots: usize,
    memory: u64,
    /// The most bytes that one task's counts may take.
    partial_bytes: u64,
    /// Taken when it is first needed, so that a refusal comes before any job. Nothing, if it failed.
    first: OnceLock<Option<(Census, Manner)>>,
    no_items: Arc<Catalog>,
    made: AtomicU32,
}

impl Cluster {
    pub(super) fn new(passes: Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self {
            slots: passes.getattr("slots")?.extract()?,
            memory: passes.getattr("memory")?.extract()?,
            partial_bytes: passes.getattr("partial_bytes")?.extract()?,
            passes: Arc::new(passes.unbind()),
            first: OnceLock::new(),
            no_items: Arc::default(),
            made: AtomicU32::new(0),
        })
    }

    pub(super) fn store<'a>(&'a self, caller: &'a Caller) -> OnSpark<'a> {
        OnSpark { cluster: self, caller }
    }

    /// Whether the items came from a column of text.
    pub(super) fn has_text(&self) -> bool {
        self.first.get().and_then(Option::as_ref).is_some_and(|(_, manner)| manner.has_text)
    }

    /// The rest is for Python, for Spark's buffers and for the results.
    fn working_memory(&self) -> u64 {
        self.memory / 2
    }
}

#[derive(Debug)]
pub(super) struct OnSpark<'a> {
    cluster: &'a Cluster,
    caller: &'a Caller,
}

impl OnSpark<'_> {
    /// An exception ends the whole run, so the query need only be told to stop.
    fn pass<T: Send + 'static>(
        &self,
        jobs: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, Stopped> {
        self.cluster.made.fetch_add(1, Relaxed);
        let passes = self.cluster.passes.clone();
        self.caller.ask(move |py| jobs(passes.bind(py))).ok_or(Stopped::Cancelled)
    }

    fn survey(&self, view: View) -> Result<(Census, Manner), Stopped> {
        let plan = wire::encode(&SentView::new(view));
        let survey = self.pass(move |passes| {
            let bytes: PyBackedBytes = passes.call_method1("survey", (plan,))?.extract()?;
            checked(wire::decode(&bytes)?)
        })?;
        Ok((survey.census(view), survey.manner))
    }

    /// Any survey tells the names and the clock.
    fn first(&self, view: View) -> Option<&(Census, Manner)> {
        self.cluster.first.get_or_init(|| self.survey(view).ok()).as_ref()
    }
}

/// Refuses what no one block could show.
fn checked(survey: Survey) -> PyResult<Survey> {
    if survey.is_empty() {
        return Err(error::input("the data frame: there are no transactions"));
    }
    let formats = Vec::from_iter(survey.manner.time_formats.iter().map(String::as_str));
    if formats.len() > 1 {
        return Err(error::usage(format!(
            "parts of the column of times read differently ({}): give --time-format, or cast it to a date or a timestamp",
            formats.join("; ")
        )));
    }
    Ok(survey)
}

impl Store for OnSpark<'_> {
    fn catalog(&self) -> &Arc<Catalog> {
        self.first(View::default()).map_or(&self.cluster.no_items, |(census, _)| &census.catalog)
    }

    fn clock(&self) -> Option<Clock> {
        self.first(View::default())?.1.clock()
    }

    fn place(&self) -> String {
        "on Spark".to_owned()
    }

    fn census(&self, view: View, _: &Progress) -> Result<Census, Stopped> {
        let (first, _) = self.first(view).ok_or(Stopped::Cancelled)?;
        if first.view == view { Ok(first.clone()) } else { Ok(self.survey(view)?.0) }
    }

    fn mine(
        &self,
        task: &Task<'_, Census>,
        most: u64,
        sink: &mut AnySink<'_>,
    ) -> Result<(), Stopped> {
        let (memory, least) =
            (self.cluster.working_memory(), GROUPS_FOR_A_SLOT * self.cluster.slots);
        let buffers = (memory / LEAST_FOR_A_BUFFER) as usize;
        let grouping = Grouping { memory, least, most: buffers.max(2 * least) };
        let groups = Division::new(task, grouping)?.groups();
        if groups == 0 {
            return Ok(());
        }
        let plan = wire::encode(&MiningPlan::new(task, grouping, most));
        let pages: Option<Vec<PyBackedBytes>> =
            self.pass(move |passes| passes.call_method1("mine", (plan, groups, most))?.extract())?;
        pages.ok_or(Stopped::TooManyResults)?.into_iter().try_for_each(|page| {
            if task.progress.is_some_and(Progress::is_cancelled) {
                return Err(Stopped::Cancelled);
            }
            families::replay(&page, sink)
        })
    }

    fn count(
        &self,
        subsets: &[Subset],
        census: &Census,
        _: Option<Axis>,
        _: &Progress,
    ) -> Result<Vec<u64>, Stopped> {
        let half = self.cluster.working_memory() / 2;
        let at_once =
            (half / SUBSET_BYTES).min(self.cluster.partial_bytes / size_of::<u64>() as u64);
        let mut counts = Vec::with_capacity(subsets.len());
        for some in subsets.chunks(at_once.max(1) as usize) {
            let plan = wire::encode(&CountingPlan::new(some, census, half));
            counts.extend(self.pass(move |passes| {
                let bytes: PyBackedBytes = passes.call_method1("count", (plan,))?.extract()?;
                wire::decode::<Vec<u64>>(&bytes)
            })?);
        }
        Ok(counts)
    }

    fn traffic(&self) -> String {
        let rounds = counted(self.cluster.made.load(Relaxed) as usize, "round");
        format!("{rounds} of jobs, within {} for each task", Memory::of(self.cluster.memory))
    }
}
