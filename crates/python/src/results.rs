//! Results as they were found, and what can be made of them: Arrow, text, files, recommendations.

use std::path::PathBuf;

use basketry::io::{Format, ReadOptions, legend, printable, write, write_table};
use basketry::model::{Field, Results};
use basketry::{RecommendOptions, Recommender, Report};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrow::{self, Batches};
use crate::input::Source;
use crate::keywords::{self, Keywords};
use crate::options::read_options;
use crate::run::{Run, interruptible};
use crate::{error, mine, output};

/// The rows behind a `basketry.Results`.
#[pyclass(frozen, module = "basketry._native")]
pub(crate) struct Found {
    results: Results,
    report: Report,
    /// What was found, and then how.
    #[pyo3(get)]
    summary: Vec<String>,
    are_integers: bool,
    /// The files that must not be written over. They are absolute, so `os.chdir` does no harm.
    #[pyo3(get)]
    inputs: Vec<PathBuf>,
    run: Run,
}

/// The rules of a `.bkr` file.
#[pyfunction]
pub(crate) fn read_rules(py: Python<'_>, path: PathBuf) -> PyResult<Found> {
    let inputs = vec![path];
    let results = interruptible(py, None, |_| basketry::read_rules(&inputs[0]))?;
    let results = results.map_err(|why| error::from_read(&why, &inputs))?;
    let found = basketry::io::counted(results.len(), "rule");
    let summary = vec![found, format!("Input: {}", inputs[0].display())];
    Ok(Found::new(results, Report::default(), summary, false, inputs))
}

impl Found {
    pub(crate) fn new(
        results: Results,
        report: Report,
        summary: Vec<String>,
        are_integers: bool,
        inputs: Vec<PathBuf>,
    ) -> Self {
        let summary = summary.iter().map(|line| printable(line)).collect();
        let inputs = inputs.into_iter().map(|it| std::path::absolute(&it).unwrap_or(it)).collect();
        Self { results, report, summary, are_integers, inputs, run: Run::default() }
    }

    /// Has later work on the results keep to the threads and the silence of the run that made them.
    pub(crate) fn with_run(self, run: Run) -> Self {
        Self { run, ..self }
    }

    /// Refuses what the writers would take, and yet is of no use.
    fn check(&self, format: Format) -> PyResult<()> {
        use Format::{Bkr, Fimi, Html, Pmml};
        let results = &self.results;
        let has_offers =
            results.schema().columns.iter().any(|it| matches!(it.field, Field::Offer(_)));
        if has_offers && matches!(format, Bkr | Fimi | Html | Pmml) {
            let problem = format!("{format} has no place for a basket: use csv, jsonl or parquet");
            return Err(error::usage(problem));
        }
        Ok(())
    }
}

#[pymethods]
impl Found {
    fn __len__(&self) -> usize {
        self.results.len()
    }

    #[getter]
    fn columns(&self) -> Vec<&'static str> {
        self.results.schema().columns.iter().map(|column| column.name).collect()
    }

    /// The first `rows` rows as Arrow.
    fn batches(&self, py: Python<'_>, rows: usize) -> PyResult<Batches> {
        let rows = rows.min(self.results.len());
        self.run.work(py, |progress| {
            arrow::of_results(&self.results, rows, self.are_integers, progress)
        })?
    }

    /// The first `rows` rows, laid out for a terminal of this `width`.
    fn table(&self, rows: usize, width: u16) -> PyResult<String> {
        let mut text = Vec::new();
        write_table(&self.results, rows, Some(width), &mut text)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// What the terms in the first `rows` rows mean.
    fn legend(&self, rows: usize) -> Vec<String> {
        let items = self.results.iter().take(rows).flat_map(|row| [row.left, row.right]);
        legend(&self.results.schema().catalog, items.flatten().copied())
    }

    /// The name of the format that is given, or else of the one that `path` stands for.
    #[staticmethod]
    fn format_of(path: PathBuf, format: Option<&str>) -> PyResult<String> {
        let format = match format {
            Some(name) => name.parse().map_err(|why| error::usage(format!("format: {why}")))?,
            None => Format::from_path(&path).ok_or_else(|| {
                error::usage(format!(
                    "{path:?} names no format: end it in .csv, .jsonl, .html, .parquet, .pmml, .bkr or .fimi, or give --format"
                ))
            })?,
        };
        Ok(format.to_string())
    }

    fn write(&self, py: Python<'_>, path: PathBuf, format: &str) -> PyResult<()> {
        let format = format.parse().map_err(error::usage)?;
        self.check(format)?;
        output::replace(py, self.run, &path, |file| match format {
            Format::Html => self.report.write(&self.results, file),
            format => write(&self.results, format, file),
        })
    }

    /// Answers `baskets`: the names of one basket's items if `is_one`, and otherwise a data set.
    fn recommend(
        &self,
        baskets: &Bound<'_, PyAny>,
        is_one: bool,
        keywords: &Bound<'_, PyDict>,
    ) -> PyResult<Self> {
        let given = Keywords::new(keywords)?;
        let options = RecommendOptions {
            top: given.whole("top")?,
            by: given.one("by")?,
            at: given.one("at")?,
        };
        let (mut reading, run) = (read_options(&given, false)?, Run::new(&given)?);
        given.finish()?;
        if is_one && reading != ReadOptions::default() {
            return Err(error::usage("input keywords apply to many baskets, and this is one"));
        }
        // Times would reorder the baskets.
        if !reading.time.is_empty() {
            reading.ignore.append(&mut reading.time);
            (reading.time_format, reading.time_zone) = (None, None);
        }
        let names = if is_one { keywords::each("a basket", baskets)? } else { Vec::new() };
        let source = (!is_one).then(|| Source::extract(baskets)).transpose()?;

        run.work(baskets.py(), |_| {
            let recommender =
                Recommender::new(&self.results, &options).map_err(error::from_query)?;
            let (mut inputs, mut summary) = (self.inputs.clone(), Vec::new());
            let (rows, coverage) = match source {
                None => recommender.for_names(&[names]).map_err(error::from_query)?,
                Some(source) => {
                    let (input, files) = mine::load(source, |source| source.load(&reading))?;
                    inputs.extend(files);
                    summary.push(format!("Input: {}", input.reading));
                    recommender.for_data(&input.dataset)
                }
            };
            summary.insert(0, coverage.found());
            summary.push(format!("Using {}", recommender.settings()));
            summary.extend(coverage.notes());
            Ok(Self::new(rows, Report::default(), summary, self.are_integers, inputs).with_run(run))
        })?
    }
}
