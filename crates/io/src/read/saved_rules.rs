//! Opens saved rules, and says what a file is if it is something else.

use std::io::Read;
use std::path::Path;

use basketry_model::Results;

use super::ReadError;
use super::error::Problem;
use super::files::name_of;
use super::input::Input;
use crate::saved_rules::{self, MeasureLookup};

/// Reads rules that were written in [`Format::Bkr`](crate::Format::Bkr), in their order; the path
/// `-` is standard input.
pub fn read_rules(path: &Path, measure: MeasureLookup) -> Result<Results, ReadError> {
    load(path, measure).map_err(|why| why.in_file(&name_of(path)))
}

fn load(path: &Path, measure: MeasureLookup) -> Result<Results, Problem> {
    let mut input = Input::open(path)?;
    match input.mark[..] {
        [0x89, b'B', b'K', b'R', ..] => {}
        [0x89, b'B', b'K', b'T', ..] => return Err(Problem::SnapshotAsRules),
        _ => return Err(Problem::NotRules),
    }
    let mut bytes = Vec::with_capacity(input.size as usize);
    input.stream.read_to_end(&mut bytes)?;
    Ok(saved_rules::read(&bytes[..], bytes.len() as u64, measure)?)
}
