//! A snapshot as the input: it is a whole data set, with nothing left to decide.

use super::ReadOptions;
use super::error::Problem;
use super::files::name_of;
use super::input::{Input, MOST_GROWTH, Whole};
use super::room::{Kept, Room};
use crate::snapshot::{self, InPlace};

/// Reads `input`, if it `is_alone` among the files. One that does not fit stays where it is.
pub(super) fn load(
    input: Input,
    is_alone: bool,
    options: &ReadOptions,
    room: &Room,
) -> Result<Kept, Problem> {
    if !is_alone {
        return Err(Problem::SnapshotAmongFiles);
    }
    if *options != (ReadOptions { needs_time: options.needs_time, ..ReadOptions::default() }) {
        let flag = options.columns().next().map_or("an input flag", |(flag, _)| flag);
        return Err(Problem::FlagOnSnapshot(flag));
    }
    let (name, passes) = (name_of(&input.path), u32::from(input.size == 0));
    // The size bounds what the header may ask for, and a pipe tells it only at its end.
    let (file, bytes) = match input.into_whole(room)? {
        Whole::Bytes(bytes) => return Ok(snapshot::read(&bytes[..], bytes.len() as u64)?.into()),
        Whole::File(file, bytes) => (file, bytes),
    };
    if !room.has(bytes.saturating_mul(MOST_GROWTH)) {
        let size = snapshot::size(&file, bytes)?;
        if size.numbers > 0 {
            room.hold(size, "numeric data")?;
        } else if room.overflow(size)?.is_some() && size.transactions > 0 {
            return Ok(room.spilled(InPlace::open(file, bytes, name)?, passes));
        }
    }
    Ok(snapshot::read(crate::positional::Cursor::new(&file, 0), bytes)?.into())
}
