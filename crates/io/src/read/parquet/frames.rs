//! What data frame libraries note in a file beyond Parquet's own schema: pandas its index, and
//! Arrow the zones of times. A note that cannot be understood is passed over.

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;
use parquet::file::metadata::FileMetaData;

/// Whether a column holds the labels that pandas gives rows, which are no data.
pub(super) fn is_unnamed_index(name: &str) -> bool {
    name.starts_with("__index_level_")
}

/// The columns that pandas shows first, though it stores them last.
pub(super) fn index_columns(metadata: &FileMetaData) -> Vec<String> {
    let notes = note(metadata, "pandas").and_then(|json| serde_json::from_str(json).ok());
    let notes: serde_json::Value = notes.unwrap_or_default();
    let columns = notes["index_columns"].as_array().into_iter().flatten();
    columns.filter_map(|name| Some(name.as_str()?.to_owned())).collect()
}

/// The zone of each top-level column that has one. Parquet itself keeps only the instants.
pub(super) fn time_zones(metadata: &FileMetaData) -> Vec<Option<TimeZone>> {
    // Slots in the tables of Arrow's Message.fbs and Schema.fbs.
    const MESSAGE_HEADER: usize = 2;
    const SCHEMA_FIELDS: usize = 1;
    const FIELD_TYPE_TAG: usize = 2;
    const FIELD_TYPE: usize = 3;
    const TIMESTAMP_ZONE: usize = 1;
    const TIMESTAMP_TAG: u8 = 10;
    const PREFIX: usize = 8;

    let zones = || {
        let bytes = BASE64_STANDARD.decode(note(metadata, "ARROW:schema")?).ok()?;
        let message = FlatBuffer(bytes.get(PREFIX..)?);
        let schema = message.child(message.follow(0)?, MESSAGE_HEADER)?;
        let fields = message.child(schema, SCHEMA_FIELDS)?;
        let zone = |column: usize| {
            let field = message.follow(fields + 4 + 4 * column)?;
            message
                .0
                .get(message.slot(field, FIELD_TYPE_TAG)?)
                .filter(|&&it| it == TIMESTAMP_TAG)?;
            let text = message.child(message.child(field, FIELD_TYPE)?, TIMESTAMP_ZONE)?;
            let name = message.0.get(text + 4..)?.get(..message.number(text)? as usize)?;
            DateTimeParser::new().parse_time_zone(name).ok()
        };
        Some((0..metadata.schema().get_fields().len()).map(zone).collect())
    };
    zones().unwrap_or_default()
}

fn note<'a>(metadata: &'a FileMetaData, key: &str) -> Option<&'a str> {
    metadata.key_value_metadata()?.iter().find(|note| note.key == key)?.value.as_deref()
}

/// Just enough of the FlatBuffers encoding to go from table to table.
struct FlatBuffer<'a>(&'a [u8]);

impl FlatBuffer<'_> {
    fn number(&self, at: usize) -> Option<u32> {
        Some(u32::from_le_bytes(*self.0.get(at..)?.first_chunk()?))
    }

    fn follow(&self, at: usize) -> Option<usize> {
        at.checked_add(self.number(at)? as usize)
    }

    /// Where a table keeps a slot's value, if it has one.
    fn slot(&self, table: usize, slot: usize) -> Option<usize> {
        let index = table.checked_add_signed(-(self.number(table)? as i32 as isize))?;
        let entries = self.0.get(index..)?.as_chunks().0;
        let entry = |place: usize| Some(usize::from(u16::from_le_bytes(*entries.get(place)?)));
        let (size, offset) = (entry(0)?, entry(2 + slot)?);
        (2 * (2 + slot) < size && offset > 0).then_some(table + offset)
    }

    fn child(&self, table: usize, slot: usize) -> Option<usize> {
        self.follow(self.slot(table, slot)?)
    }
}
