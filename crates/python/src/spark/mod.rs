//! Mining on Apache Spark. A query on the driver has a [`Store`](basketry::Store) whose passes are
//! Spark jobs, which `python/basketry/spark/` runs. What their tasks do is in [`tasks`].
//!
//! Spark moves only bytes: blocks of transactions, surveys of them, plans, parcels of projected
//! rows, and families of itemsets.

mod block;
mod families;
mod plan;
mod store;
mod survey;
mod tasks;
mod wire;

use basketry::io::Memory;
use basketry::{Query, Report};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use self::store::Cluster;
use crate::keywords::Keywords;
use crate::options::query_options;
use crate::results::Found;
use crate::run::Run;
use crate::{error, mine};

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(collect_on_spark, module)?)?;
    module.add_class::<tasks::Executor>()
}

/// Every result of a query. `open` takes whether times are needed and the memory for each task, if
/// that is given, and makes the object that runs the jobs.
#[pyfunction]
fn collect_on_spark(
    kind: &str,
    open: &Bound<'_, PyAny>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Found> {
    let (keywords, mut files) = (Keywords::new(keywords)?, Vec::new());
    let memory = keywords.one::<Memory>("memory")?.and_then(Memory::given);
    let query = Query::new(mine::kind_named(kind)?, query_options(&keywords, &mut files)?);
    let (query, run) = (query.map_err(error::from_query)?, Run::new(&keywords)?);
    keywords.finish()?;

    let passes = open.call1((query.is_temporal(), memory))?;
    let reading: String = passes.getattr("reading")?.extract()?;
    let cluster = Cluster::new(passes)?;
    run.work_with_caller(open.py(), |progress, caller| {
        let job = query.prepare(cluster.store(caller), progress);
        let (results, summary) = job.and_then(|job| job.collect()).map_err(error::from_query)?;
        let summary = mine::describe(&reading, "Spark", &summary);
        Ok(Found::new(results, Report::default(), summary, !cluster.has_text(), files)
            .with_run(run))
    })?
}
