//! An assembler for each layout, and what they share.

mod attributes;
mod baskets;
mod items;
mod labels;
mod long;
mod rows;
mod runs;
mod spill;
mod table;

use std::ops::Range;

use basketry_model::Transactions;

use self::baskets::Baskets;
use self::long::Long;
use self::rows::Rows;
use self::table::Table;
use super::dates::TimeFormat;
use super::dictionary::Dictionary;
use super::error::{Problem, ReadError};
use super::pipeline::{self, Assembler, Source};
use super::plan::Shape;
use super::room::{Kept, Room};
use super::{ReadOptions, Reading};

/// The data set so far. The first file settles its layout.
pub(super) struct Assembly {
    pub(super) room: Room,
    time_format: TimeFormat,
    state: Option<State>,
}

enum State {
    Baskets(Box<Baskets>, Vec<<Baskets as Assembler>::Worker>),
    Rows(Box<Rows>, Vec<<Rows as Assembler>::Worker>),
    Long(Box<Long>, Vec<<Long as Assembler>::Worker>),
    Table(Box<Table>, Vec<<Table as Assembler>::Worker>),
}

impl Assembly {
    pub(super) fn new(options: &ReadOptions, room: Room) -> Result<Self, ReadError> {
        Ok(Self { room, time_format: TimeFormat::new(options)?, state: None })
    }

    /// Adds the transactions of one file. `drops_totals` is for plain baskets, which have no
    /// columns to say so.
    pub(super) fn add(
        &mut self,
        source: impl Source,
        shape: &Shape,
        drops_totals: bool,
    ) -> Result<(), ReadError> {
        let (threads, room) = (0..rayon::current_num_threads(), &self.room);
        let state = self.state.get_or_insert_with(|| match shape {
            Shape::Baskets => State::Baskets(
                Box::new(Baskets::new(room.clone())),
                threads.map(|_| Default::default()).collect(),
            ),
            Shape::Rows(_) => State::Rows(
                Box::new(Rows(Long::new(self.time_format.clone(), room.clone()))),
                threads.map(|_| long::Worker::new(self.time_format.clone())).collect(),
            ),
            Shape::Long(_) => State::Long(
                Box::new(Long::new(self.time_format.clone(), room.clone())),
                threads.map(|_| long::Worker::new(self.time_format.clone())).collect(),
            ),
            Shape::Table(columns) => State::Table(
                Box::new(Table::new(columns.clone(), self.time_format.clone(), room.clone())),
                threads.map(|_| table::Worker::new(self.time_format.clone())).collect(),
            ),
        });
        match (state, shape) {
            (State::Baskets(baskets, workers), Shape::Baskets) => {
                baskets.expect_bytes(source.size());
                pipeline::run(source, &drops_totals, &mut **baskets, workers, room)
            }
            (State::Rows(rows, workers), Shape::Rows(columns)) => {
                pipeline::run(source, columns, &mut **rows, workers, room)
            }
            (State::Long(long, workers), Shape::Long(columns)) => {
                long.expect_bytes(source.size());
                pipeline::run(source, columns, &mut **long, workers, room)
            }
            (State::Table(table, workers), Shape::Table(columns)) => {
                let file = source.origin().file;
                let columns = columns.following(&table.first).map_err(|why| why.in_file(file))?;
                table.start_file(file, source.size());
                pipeline::run(source, &columns, &mut **table, workers, room)
            }
            _ => Err(Problem::MixedFiles.in_file(source.origin().file)),
        }
    }

    /// The data set, if any file was added.
    pub(super) fn finish(self, reading: &mut Reading) -> Result<Option<Kept>, ReadError> {
        let dataset = match self.state {
            Some(State::Baskets(baskets, workers)) => baskets.finish(workers, reading).map(Some),
            Some(State::Rows(rows, workers)) => rows.0.finish(workers, reading).map(Some),
            Some(State::Long(long, workers)) => long.finish(workers, reading).map(Some),
            Some(State::Table(table, workers)) => {
                table.finish(workers, reading).map(|data| Some(data.into()))
            }
            None => Ok(None),
        }?;
        // Each worker has counted only the items that it met.
        if dataset.as_ref().is_some_and(|own| own.catalog().len() > Dictionary::MAX_ITEMS) {
            return Err(Problem::TooMany(Dictionary::MAX_ITEMS, "distinct items").into());
        }
        Ok(dataset)
    }
}

/// Appends `parts` to `text` with `glue` between them, and returns where they are.
fn join<'a>(parts: impl Iterator<Item = &'a [u8]>, glue: u8, text: &mut Vec<u8>) -> Range<usize> {
    let start = text.len();
    for part in parts {
        if text.len() > start {
            text.push(glue);
        }
        text.extend_from_slice(part);
    }
    start..text.len()
}

fn check_count(transactions: usize) -> Result<(), Problem> {
    if transactions > Transactions::MAX_LEN {
        return Err(Problem::TooMany(Transactions::MAX_LEN, "transactions"));
    }
    Ok(())
}
