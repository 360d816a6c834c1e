//! Items as an Arrow column of their names, or of the integers that those spell.

use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, StringArray};
use arrow_buffer::OffsetBuffer;
use arrow_schema::ArrowError;
use basketry::model::ItemId;

use crate::input::integer;

/// A name up to this long is copied with its padding, in one move and with no call.
const SHORT: usize = 32;

/// What each item is called.
pub(crate) enum Names {
    Integers(Vec<i64>),
    /// Each name's first bytes, padded, and its length; and the whole names.
    Text {
        heads: Vec<[u8; SHORT]>,
        lengths: Vec<u32>,
        names: Vec<String>,
    },
}

impl Names {
    /// They are integers if that is wanted and loses nothing, as it would of `007`.
    pub(crate) fn new(names: &[&str], wants_integers: bool) -> Self {
        if wants_integers && let Some(integers) = names.iter().map(|name| integer(name)).collect() {
            return Self::Integers(integers);
        }
        let head =
            |name: &&str| std::array::from_fn(|at| name.as_bytes().get(at).map_or(0, |&it| it));
        Self::Text {
            heads: names.iter().map(head).collect(),
            lengths: names.iter().map(|name| name.len() as u32).collect(),
            names: names.iter().map(|&name| name.to_owned()).collect(),
        }
    }

    pub(crate) fn array(&self, items: &[ItemId]) -> Result<ArrayRef, ArrowError> {
        let (heads, lengths, names) = match self {
            Self::Text { heads, lengths, names } => (heads, lengths, names),
            Self::Integers(integers) => {
                let values = Vec::from_iter(items.iter().map(|item| integers[item.index()]));
                return Ok(Arc::new(Int64Array::from(values)));
            }
        };
        let (mut offsets, mut total) = (Vec::with_capacity(items.len() + 1), 0);
        offsets.push(0);
        offsets.extend(items.iter().map(|item| {
            total += lengths[item.index()] as usize;
            total as i32
        }));
        i32::try_from(total).map_err(|_| ArrowError::OffsetOverflowError(total))?;

        let mut text = vec![0; total + SHORT];
        for (item, ends) in items.iter().zip(offsets.windows(2)) {
            let (start, end) = (ends[0] as usize, ends[1] as usize);
            if end - start <= SHORT {
                text[start..start + SHORT].copy_from_slice(&heads[item.index()]);
            } else {
                text[start..end].copy_from_slice(names[item.index()].as_bytes());
            }
        }
        text.truncate(total);
        // SAFETY: the offsets ascend from 0 to the length of `text`, and between each two lies one
        // whole `str`. Checking that again takes as long as writing it.
        #[allow(unsafe_code)]
        Ok(Arc::new(unsafe {
            let offsets = OffsetBuffer::new_unchecked(offsets.into());
            StringArray::new_unchecked(offsets, arrow_buffer::Buffer::from_vec(text), None)
        }))
    }
}
