//! What the tests of Parquet files and of workbooks share.

use std::path::PathBuf;

use super::{Loaded, ReadOptions, no_options};

pub(super) fn sample(name: &str) -> Vec<u8> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../testdata");
    std::fs::read(folder.join(name)).unwrap()
}

pub(super) fn timed() -> ReadOptions {
    ReadOptions { needs_time: true, ..no_options() }
}

pub(super) fn times(loaded: &Loaded) -> Vec<String> {
    let times = loaded.dataset.times().unwrap();
    times.values.iter().map(|time| time.to_civil().strftime("%F %R").to_string()).collect()
}
