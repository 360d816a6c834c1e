//! A Parquet file as a typed table: a part is a row group, and a column is a leaf of the schema.

mod cursor;
mod frames;
mod shared;

use jiff::tz::TimeZone;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::SchemaDescriptor;

use self::shared::SharedFile;
use super::error::Problem;
use super::guard::without_panic;
use super::input::Whole;
use super::typed::{Column, Cursor, Table};

const KIND: &str = "Parquet file";

pub(super) struct ParquetFile {
    reader: SerializedFileReader<SharedFile>,
    /// In the order in which a data frame shows them.
    leaves: Vec<Leaf>,
}

struct Leaf {
    place: usize,
    column: Column,
    zone: TimeZone,
}

impl ParquetFile {
    /// Parquet is read from its end, so all of it must be at hand.
    pub(super) fn open(input: Whole) -> Result<Self, Problem> {
        let file = SharedFile::open(input)?;
        let reader = guarded(|| SerializedFileReader::new(file))?;
        let metadata = reader.metadata().file_metadata();
        let schema = metadata.schema_descr();
        let zones = frames::time_zones(metadata);
        let leaf = |place| {
            let is_list = schema.column(place).max_rep_level() > 0;
            let is_text = schema.column(place).physical_type() == parquet::basic::Type::BYTE_ARRAY;
            let column = Column { name: Some(name(schema, place)), is_list, is_text };
            let zone = zones.get(schema.get_column_root_idx(place)).cloned().flatten();
            Leaf { place, column, zone: zone.unwrap_or(TimeZone::UTC) }
        };
        let mut leaves: Vec<_> = (0..schema.num_columns()).map(leaf).collect();
        let root = |leaf: &Leaf| schema.get_column_root(leaf.place).name();
        let index = frames::index_columns(metadata);
        leaves.retain(|leaf| !frames::is_unnamed_index(root(leaf)));
        leaves.sort_by_key(|leaf| !index.iter().any(|name| name == root(leaf)));
        Ok(Self { reader, leaves })
    }
}

impl Table for ParquetFile {
    fn describe(&self) -> String {
        "Parquet".to_owned()
    }

    fn columns(&self) -> Vec<Column> {
        self.leaves.iter().map(|leaf| leaf.column.clone()).collect()
    }

    fn parts(&self) -> Vec<usize> {
        // A negative count becomes one that the columns cannot meet, which is an error.
        self.reader.metadata().row_groups().iter().map(|group| group.num_rows() as usize).collect()
    }

    fn cursor(&self, part: usize, column: usize) -> Result<Box<dyn Cursor>, Problem> {
        let Leaf { place, zone, .. } = &self.leaves[column];
        let leaf = self.reader.metadata().file_metadata().schema_descr().column(*place);
        let reader = guarded(|| self.reader.get_row_group(part)?.get_column_reader(*place))?;
        Ok(cursor::new(reader, &leaf, zone.clone()))
    }
}

/// A leaf's column, or `column.field` if it is one of several there.
fn name(schema: &SchemaDescriptor, leaf: usize) -> String {
    let root = schema.get_column_root_idx(leaf);
    let is_sibling =
        |other| other < schema.num_columns() && schema.get_column_root_idx(other) == root;
    let column = schema.get_column_root(leaf).name().trim();
    if is_sibling(leaf.wrapping_sub(1)) || is_sibling(leaf + 1) {
        format!("{column}.{}", schema.column(leaf).name())
    } else {
        column.to_owned()
    }
}

fn guarded<T>(decode: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, Problem> {
    without_panic(KIND, decode)
}
