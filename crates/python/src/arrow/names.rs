//! Items as an Arrow column of their names, or of the integers that those spell.

use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, StringArray};
use arrow_buffer::OffsetBuffer;
use arrow_schema::ArrowError;
use basketry::model::ItemId;

use crate::input::integer;

/// A name up to this long is copied with what follows it, in one move and with no call.
const SHORT: usize = 32;

/// What each item is called.
pub(crate) enum Names {
    Integers(Vec<i64>),
    /// The names end to end and then padding, and the start and length of each.
    Text {
        bytes: Vec<u8>,
        spans: Vec<(usize, usize)>,
    },
}

impl Names {
    /// They are integers if that is wanted and loses nothing, as it would of `007`.
    pub(crate) fn new(names: &[&str], wants_integers: bool) -> Self {
        if wants_integers && let Some(integers) = names.iter().map(|name| integer(name)).collect() {
            return Self::Integers(integers);
        }
        let (mut bytes, mut spans) = (Vec::new(), Vec::with_capacity(names.len()));
        for name in names {
            spans.push((bytes.len(), name.len()));
            bytes.extend_from_slice(name.as_bytes());
        }
        bytes.extend([0; SHORT]);
        Self::Text { bytes, spans }
    }

    pub(crate) fn array(&self, items: &[ItemId]) -> Result<ArrayRef, ArrowError> {
        let (bytes, spans) = match self {
            Self::Text { bytes, spans } => (bytes, spans),
            Self::Integers(integers) => {
                let values = Vec::from_iter(items.iter().map(|item| integers[item.index()]));
                return Ok(Arc::new(Int64Array::from(values)));
            }
        };
        let total: usize = items.iter().map(|item| spans[item.index()].1).sum();
        i32::try_from(total).map_err(|_| ArrowError::OffsetOverflowError(total))?;
        let (mut text, mut offsets, mut end) =
            (vec![0; total + SHORT], vec![0; items.len() + 1], 0);
        for (item, offset) in items.iter().zip(&mut offsets[1..]) {
            let (start, length) = spans[item.index()];
            if length <= SHORT {
                text[end..end + SHORT].copy_from_slice(&bytes[start..start + SHORT]);
            } else {
                text[end..end + length].copy_from_slice(&bytes[start..start + length]);
            }
            end += length;
            *offset = end as i32;
        }
        text.truncate(total);
        let (offsets, text) =
            (OffsetBuffer::new(offsets.into()), arrow_buffer::Buffer::from_vec(text));
        Ok(Arc::new(StringArray::try_new(offsets, text, None)?))
    }
}
