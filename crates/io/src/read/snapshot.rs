//! A snapshot as the input: it is a whole data set, with nothing left to decide.

use std::io::Read;

use basketry_model::Dataset;

use super::ReadOptions;
use super::error::Problem;
use super::input::Input;

/// Reads `input`, if it `is_alone` among the files.
pub(super) fn load(
    mut input: Input,
    is_alone: bool,
    options: &ReadOptions,
) -> Result<Dataset, Problem> {
    if !is_alone {
        return Err(Problem::SnapshotAmongFiles);
    }
    if *options != (ReadOptions { needs_time: options.needs_time, ..ReadOptions::default() }) {
        let flag = options.columns().next().map_or("an input flag", |(flag, _)| flag);
        return Err(Problem::FlagOnSnapshot(flag));
    }
    if input.size > 0 {
        return Ok(crate::snapshot::read(input.stream, input.size)?);
    }
    // The size bounds what the header may ask for, and a pipe tells it only at its end.
    let mut bytes = Vec::new();
    input.stream.read_to_end(&mut bytes)?;
    Ok(crate::snapshot::read(&bytes[..], bytes.len() as u64)?)
}
