//! The keywords of a query and of its input, each put where its flag would be.

use std::path::{Path, PathBuf};

use basketry::Options;
use basketry::io::{ReadError, ReadOptions, read_memberships, read_weights};
use basketry::model::{NamedTerm, Trapezoid};
use pyo3::prelude::*;

use crate::error;
use crate::keywords::{self, Entries, Keywords};

pub(crate) fn read_options(given: &Keywords<'_>, needs_time: bool) -> PyResult<ReadOptions> {
    Ok(ReadOptions {
        layout: given.one("layout")?,
        id: given.many("id")?,
        item: given.one("item")?,
        split: mark(given, "split")?,
        label: given.one("label")?,
        quantity: given.one("quantity")?,
        fuzzy: given.switch("fuzzy")?,
        ignore: given.many("ignore")?,
        numeric: given.many("numeric")?,
        categorical: given.many("categorical")?,
        time: given.many("time")?,
        time_format: given.one("time_format")?,
        time_zone: given.one("time_zone")?,
        needs_time,
        sheet: given.one("sheet")?,
        no_header: given.switch("no_header")?,
        delimiter: mark(given, "delimiter")?,
        encoding: given.one("encoding")?,
        decimal: mark(given, "decimal")?,
    })
}

/// The settings, with the contents of the small files that they name. Those are added to `files`.
pub(crate) fn query_options(given: &Keywords<'_>, files: &mut Vec<PathBuf>) -> PyResult<Options> {
    Ok(Options {
        memory: given.one("memory")?.unwrap_or_default(),
        min_support: given.one("min_support")?,
        min_count: given.whole("min_count")?,
        min_confidence: given.one("min_confidence")?,
        max_pair_support: given.one("max_pair_support")?,
        max_pair_lift: given.one("max_pair_lift")?,
        min_dependence: given.one("min_dependence")?,
        target: given.one("target")?,
        min_length: given.whole("min_length")?,
        max_length: given.whole("max_length")?,
        max_basket_size: given.whole("max_basket_size")?,
        max_results: given.one("max_results")?,
        include: given.many("include")?,
        exclude: given.many("exclude")?,
        antecedent: given.many("antecedent")?,
        consequent: given.many("consequent")?,
        antecedent_from: given.many("antecedent_from")?,
        consequent_from: given.many("consequent_from")?,
        min: bounds(given, "min")?,
        max: bounds(given, "max")?,
        non_redundant: given.switch("non_redundant")?,
        significant: given.one("significant")?,
        negative: given.switch("negative")?,
        when: given.one("when")?,
        granule: given.one("granule")?,
        min_span: given.whole("min_span")?,
        min_surge: given.one("min_surge")?,
        active_since: given.one("active_since")?,
        terms: given.whole("terms")?,
        partition: given.one("partition")?,
        memberships: memberships(given, files)?,
        dominant_term: given.switch("dominant_term")?,
        t_norm: given.one("t_norm")?,
        weights: weights(given, files)?,
        algorithm: given.one("algorithm")?,
        block_size: given.whole("block_size")?,
        measures: given.many("measures")?,
        sort: given.one("sort")?,
        top: given.whole("top")?,
    })
}

fn mark(given: &Keywords<'_>, name: &str) -> PyResult<Option<char>> {
    let character = |text: String| {
        let problem = || format!(r#"{name}={text:?} is not one character, such as "," or "\t""#);
        text.parse().map_err(|_| error::usage(problem()))
    };
    given.one(name)?.map(character).transpose()
}

/// Reads `{"lift": 3, "coverage": "5%"}`.
fn bounds(given: &Keywords<'_>, name: &str) -> PyResult<Vec<basketry::Bound>> {
    let Some(value) = given.take(name)? else { return Ok(Vec::new()) };
    let bound = |(measure, value): (String, Bound<'_, PyAny>)| {
        let text = format!("{measure}={}", keywords::parsed::<String>(name, &value)?);
        text.parse().map_err(|why| error::usage(format!("{name}: {why}")))
    };
    keywords::pairs(name, &value)?.into_iter().map(bound).collect()
}

fn weights(given: &Keywords<'_>, files: &mut Vec<PathBuf>) -> PyResult<Option<Vec<(String, f64)>>> {
    let weights = |entries: Entries<'_>| match entries {
        Entries::File(path) => read(path, read_weights, files),
        Entries::Given(weights) => (weights.into_iter())
            .map(|(name, weight)| Ok((name, keywords::parsed("weights", &weight)?)))
            .collect(),
    };
    given.entries("weights")?.map(weights).transpose()
}

/// Reads `{attribute: {term: (a, b, c, d)}}`, in which an open side's corners are `None`.
fn memberships(given: &Keywords<'_>, files: &mut Vec<PathBuf>) -> PyResult<Vec<NamedTerm>> {
    const NAME: &str = "memberships";
    let attributes = match given.entries(NAME)? {
        Some(Entries::File(path)) => return read(path, read_memberships, files),
        Some(Entries::Given(attributes)) => attributes,
        None => Vec::new(),
    };
    let mut named = Vec::new();
    for (attribute, terms) in attributes {
        for (term, corners) in keywords::pairs(NAME, &terms)? {
            let [a, b, c, d]: [Option<f64>; 4] = (corners.extract())
                .map_err(|_| keywords::mistyped(NAME, "four corners for each term", &corners))?;
            let [a, b] = [a, b].map(|corner| corner.unwrap_or(f64::NEG_INFINITY));
            let [c, d] = [c, d].map(|corner| corner.unwrap_or(f64::INFINITY));
            let shape = Trapezoid { corners: [a, b, c, d] };
            named.push(NamedTerm { attribute: attribute.clone(), term, shape });
        }
    }
    Ok(named)
}

fn read<T>(
    path: PathBuf,
    reader: fn(&Path) -> Result<T, ReadError>,
    files: &mut Vec<PathBuf>,
) -> PyResult<T> {
    let contents = reader(&path).map_err(|why| error::from_read(&why, std::slice::from_ref(&path)));
    files.push(path);
    contents
}
