//! Synthetic transactions: their keywords, and their rows as Arrow or as a file.

use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, RecordBatch};
use arrow_schema::ArrowError;
use basketry::model::{ItemId, Progress};
use basketry_generator::{Format, Generator, Options, write_truth};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrow::{BATCH_ROWS, Batches, Names, timestamps};
use crate::keywords::Keywords;
use crate::run::Run;
use crate::{error, output};

/// The keywords that give transactions times.
const TIMING: [&str; 6] = ["start", "days", "checkouts", "lifespans", "seasons", "hours"];

/// A generator that has not started. Each use draws the same transactions from a copy of it.
#[pyclass(frozen, module = "basketry._native")]
pub(crate) struct Synthetic {
    generator: Generator,
    run: Run,
}

#[pymethods]
impl Synthetic {
    #[new]
    fn new(name: &str, keywords: &Bound<'_, PyDict>) -> PyResult<Self> {
        let given = Keywords::new(keywords)?;
        let (seed, run) =
            (given.whole("seed")?.unwrap_or(Options::DEFAULT_SEED), Run::new(&given)?);
        let generator = if name.eq_ignore_ascii_case("shop") {
            if given.names().next().is_some() {
                let problem =
                    "shop takes only seed: for other settings, give a name like T10.I4.D100K";
                return Err(error::usage(problem));
            }
            Generator::shop(seed)
        } else {
            let options = options(
                &given,
                Options { seed, ..Options::new(name.parse().map_err(error::usage)?) },
            )?;
            given.finish()?;
            run.work(keywords.py(), |_| Generator::new(&options))?
        };
        Ok(Self { generator: generator.map_err(error::usage)?, run })
    }

    /// A row for each item sold.
    fn batches(&self, py: Python<'_>) -> PyResult<Batches> {
        self.run.work(py, |progress| Batches::new(batches(self.generator.clone(), progress)))?
    }

    /// What was planted, as CSV.
    fn truth(&self) -> PyResult<String> {
        let mut text = Vec::new();
        write_truth(&self.generator.truth(), &mut text)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    fn write(&self, py: Python<'_>, path: PathBuf, format: &str) -> PyResult<()> {
        let format = format.parse().map_err(|why| {
            error::usage(format!("{why}: use a .csv or .dat file, or give --format"))
        })?;
        if format == Format::Fimi && !self.generator.fits_fimi() {
            return Err(error::usage("fimi has no place for times, quantities or names: use csv"));
        }
        output::replace(py, self.run, &path, |file| {
            self.generator.clone().write(format, file).map(drop)
        })
    }
}

fn options(given: &Keywords<'_>, usual: Options) -> PyResult<Options> {
    let has_timing = given.names().any(|name| TIMING.contains(&name.as_str()));
    Ok(Options {
        shape: usual.shape,
        seed: usual.seed,
        items: given.whole("items")?.unwrap_or(usual.items),
        patterns: given.whole("patterns")?.unwrap_or(usual.patterns),
        correlation: given.one("correlation")?.unwrap_or(usual.correlation),
        corruption: given.one("corruption")?.unwrap_or(usual.corruption),
        timed: given.switch("timed")? || has_timing,
        start: given.one("start")?.unwrap_or(usual.start),
        days: given.whole("days")?.unwrap_or(usual.days),
        checkouts: given.whole("checkouts")?,
        lifespans: given.whole("lifespans")?.unwrap_or(usual.lifespans),
        seasons: given.whole("seasons")?.unwrap_or(usual.seasons),
        hours: given.whole("hours")?.unwrap_or(usual.hours),
        quantities: given.switch("quantities")?,
        names: given.switch("names")?,
    })
}

/// The columns of the generator's CSV.
fn batches(mut generator: Generator, progress: &Progress) -> Result<Vec<RecordBatch>, ArrowError> {
    let names = Names::new(&Vec::from_iter(generator.names()), true);
    let (mut batches, mut number) = (Vec::new(), 0);
    while !progress.is_cancelled() {
        let (mut numbers, mut times, mut items, mut quantities) = (vec![], vec![], vec![], vec![]);
        while items.len() < BATCH_ROWS
            && let Some(basket) = generator.next_basket()
        {
            number += 1;
            items.extend(basket.items.iter().map(|&item| ItemId::new(item as usize)));
            quantities.extend(basket.quantities.iter().copied().map(i64::from));
            numbers.resize(items.len(), number);
            basket.time.inspect(|time| times.resize(items.len(), time.0));
        }
        if items.is_empty() {
            break;
        }
        let integers = |values: Vec<i64>| Arc::new(Int64Array::from(values)) as ArrayRef;
        let columns = [
            ("transaction", integers(numbers)),
            ("time", timestamps(&times)),
            ("item", names.array(&items)?),
            ("quantity", integers(quantities)),
        ];
        let filled = columns.into_iter().filter(|(_, column)| !column.is_empty());
        batches.push(RecordBatch::try_from_iter(filled)?);
    }
    Ok(batches)
}
