//! Plain values as bytes. Both ends have the same version of this module.

use basketry::io::{pack_words, unpack_words};
use basketry::model::{ItemId, StorageError};
use bincode::config;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error;

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(value, &mut bytes);
    bytes
}

pub(super) fn append(value: &impl Serialize, bytes: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(value, bytes, config::standard())
        .expect("a Vec takes any plain value");
}

pub(super) fn decode<'a, T: Deserialize<'a>>(mut bytes: &'a [u8]) -> PyResult<T> {
    take(&mut bytes).map_err(failure)
}

/// Decodes the value that `bytes` begin with, and moves past it.
pub(super) fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T, StorageError> {
    let (value, length) = bincode::serde::borrow_decode_from_slice(bytes, config::standard())
        .map_err(|why| StorageError(format!("data that Spark passed on is damaged: {why}")))?;
    *bytes = &bytes[length..];
    Ok(value)
}

/// A value and then many words, which are too many to encode one by one.
pub(super) fn encode_with_words(head: &impl Serialize, words: &[u32]) -> Vec<u8> {
    let mut bytes = encode(head);
    pack_words(words, &mut bytes);
    bytes
}

pub(super) fn decode_with_words<'a, T: Deserialize<'a>>(
    mut bytes: &'a [u8],
) -> PyResult<(T, Vec<u32>)> {
    let (head, mut words) = (take(&mut bytes).map_err(failure)?, Vec::new());
    unpack_words(bytes, &mut words).map_err(failure)?;
    Ok((head, words))
}

pub(super) fn numbers(items: &[ItemId]) -> Vec<u32> {
    items.iter().map(|item| item.index() as u32).collect()
}

pub(super) fn items(numbers: &[u32]) -> Vec<ItemId> {
    numbers.iter().map(|&number| ItemId::new(number as usize)).collect()
}

pub(super) fn failure(why: StorageError) -> PyErr {
    error::from_query(basketry::Error::Storage(why))
}
