//! One run, from keywords to results: check the usage, load, and mine.

use std::path::PathBuf;

use basketry::io::input_files;
use basketry::{Job, Kind, Query, Summary};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt};

use crate::error;
use crate::input::{Input, LoadError, Source};
use crate::keywords::Keywords;
use crate::options::{query_options, read_options};
use crate::results::Found;
use crate::run::Run;

/// Every result of a query.
#[pyfunction]
pub(crate) fn collect(
    kind: &str,
    data: &Bound<'_, PyAny>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Found> {
    mine(kind, data, keywords, |job, origin| {
        let (results, summary) = job.collect()?;
        let mut report = job.report(&results, &summary).with_fact("Input", &origin.reading);
        if let Some(title) = origin.title {
            report = report.titled(title);
        }
        let summary = describe(&origin.reading, "Disk", &summary);
        Ok(Found::new(results, report, summary, origin.are_integers, origin.files)
            .with_run(origin.run))
    })
}

/// The number of those results, which can be too great for any machine integer.
#[pyfunction]
pub(crate) fn count<'py>(
    kind: &str,
    data: &Bound<'py, PyAny>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyAny>> {
    let summary = mine(kind, data, keywords, |job, _| job.count())?;
    data.py().get_type::<PyInt>().call1((summary.results().to_str_radix(16), 16))
}

/// What results remember of their input and their run.
struct Origin {
    /// The name of the file or folder, if there is just one.
    title: Option<String>,
    reading: String,
    are_integers: bool,
    files: Vec<PathBuf>,
    run: Run,
}

fn mine<T: Send>(
    kind: &str,
    data: &Bound<'_, PyAny>,
    keywords: &Bound<'_, PyDict>,
    take: impl FnOnce(&Job<'_>, Origin) -> Result<T, basketry::Error> + Send,
) -> PyResult<T> {
    let kind = kind_named(kind)?;
    let (keywords, mut side_files) = (Keywords::new(keywords)?, Vec::new());
    let settings = query_options(&keywords, &mut side_files)?;
    let memory = settings.memory;
    let query = Query::new(kind, settings).map_err(error::from_query)?;
    let (options, run) = (read_options(&keywords, query.is_temporal())?, Run::new(&keywords)?);
    keywords.finish()?;

    let source = Source::extract(data)?;
    let title = match source.paths() {
        [path] => path.file_name().map(|name| name.display().to_string()),
        _ => None,
    };
    run.work(data.py(), |progress| {
        let (Input { dataset, reading, are_integers }, mut files) =
            load(source, |source| source.load_within(&options, memory))?;
        files.extend(side_files);
        let job = query.prepare(dataset, progress);
        let origin = Origin { title, reading, are_integers, files, run };
        job.and_then(|job| take(&job, origin)).map_err(error::from_query)
    })?
}

pub(crate) fn kind_named(name: &str) -> PyResult<Kind> {
    match name {
        "itemsets" => Ok(Kind::Itemsets),
        "rules" => Ok(Kind::Rules),
        "indirect" => Ok(Kind::Indirect),
        _ => Err(error::usage(format!("{name:?} is not itemsets, rules or indirect"))),
    }
}

/// The transactions of `source`, and the files that they came from.
pub(crate) fn load<D>(
    source: Source,
    read: impl FnOnce(Source) -> Result<Input<D>, LoadError>,
) -> PyResult<(Input<D>, Vec<PathBuf>)> {
    let paths = source.paths().to_vec();
    let input = tracing::info_span!("read").in_scope(|| read(source));
    match input.and_then(|input| Ok((input, input_files(&paths).map_err(LoadError::Read)?))) {
        Ok(loaded) => Ok(loaded),
        Err(LoadError::Read(why)) => Err(error::from_read(&why, &paths)),
        Err(LoadError::Usage(message)) => Err(error::usage(message)),
    }
}

/// `store` heads the line on the passes, if the data was not in memory.
pub(crate) fn describe(reading: &str, store: &str, summary: &Summary) -> Vec<String> {
    let lines = [
        Some(summary.found()),
        Some(format!("Input: {reading}")),
        summary.terms().map(|terms| format!("Terms: {terms}")),
        Some(format!("Thresholds: {}", summary.thresholds())),
        summary.work().map(|work| format!("Algorithm: {work}")),
        summary.traffic().map(|traffic| format!("{store}: {traffic}")),
        summary.closest().map(|row| format!("Closest: {row}")),
    ];
    lines.into_iter().flatten().collect()
}
