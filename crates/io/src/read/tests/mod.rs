//! Tests that read whole files.

mod arff;
#[cfg(feature = "arrow")]
mod arrow;
mod baskets;
mod encodings;
mod files;
mod fuzz;
mod lists;
mod long;
#[cfg(feature = "parquet")]
mod parquet;
mod quantities;
mod rows;
mod spills;
mod spmf;
mod tables;
mod times;
mod twins;
#[cfg(any(feature = "parquet", feature = "workbooks"))]
mod typed;
#[cfg(feature = "workbooks")]
mod workbooks;

use std::path::PathBuf;

use basketry_model::Dataset;
use tempfile::TempDir;

use super::{Layout, Loaded, ReadError, ReadOptions, read};

/// Writes files into a folder that lasts as long as the first value.
fn save(files: &[(&str, &[u8])]) -> (TempDir, Vec<PathBuf>) {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<_> = files.iter().map(|(name, _)| folder.path().join(name)).collect();
    paths.iter().zip(files).for_each(|(path, (_, bytes))| std::fs::write(path, bytes).unwrap());
    (folder, paths)
}

fn load(name: &str, bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Loaded, ReadError> {
    read(&save(&[(name, bytes.as_ref())]).1, options)
}

fn names(dataset: &Dataset) -> Vec<Vec<&str>> {
    let baskets = dataset.transactions().iter();
    baskets.map(|items| items.iter().map(|&item| dataset.catalog().name(item)).collect()).collect()
}

/// Each numeric attribute's name, and its values after their transactions.
fn numbers(dataset: &Dataset) -> Vec<(&str, Vec<(u32, f64)>)> {
    dataset.numbers().iter().map(|own| (&*own.name, own.values.iter().collect())).collect()
}

/// The transactions as `a+b / c`.
#[track_caller]
fn shown(loaded: Result<Loaded, ReadError>) -> String {
    let dataset = loaded.unwrap().dataset;
    names(&dataset).iter().map(|basket| basket.join("+")).collect::<Vec<_>>().join(" / ")
}

#[derive(Debug, PartialEq)]
enum Blame {
    Input,
    Usage,
}

#[track_caller]
fn assert_refused(loaded: Result<Loaded, ReadError>, blame: Blame, mention: &str) {
    let error = loaded.unwrap_err();
    assert!(error.to_string().contains(mention), "{error}\ndoes not mention {mention}");
    assert_eq!(if error.is_usage() { Blame::Usage } else { Blame::Input }, blame, "{error}");
}

fn no_options() -> ReadOptions {
    ReadOptions::default()
}

fn as_baskets() -> ReadOptions {
    ReadOptions { layout: Some(Layout::Baskets), ..no_options() }
}

fn as_long(id: &str, item: &str) -> ReadOptions {
    let id = id.split(',').map(str::to_owned).collect();
    ReadOptions { id, item: Some(item.to_owned()), ..no_options() }
}
