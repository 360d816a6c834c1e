//! Unsigned numbers as one byte string, at the narrowest width that holds them all. serde sees
//! the string alone, and unpacking is a loop that compilers vectorise.

use std::borrow::Cow;

use basketry_model::{ItemId, StorageError};
use serde::{Deserialize, Serialize, Serializer};

use super::{Fault, ensure};

#[derive(Serialize, Deserialize)]
pub(crate) struct Packed<'a> {
    width: Width,
    #[serde(borrow, serialize_with = "as_byte_string")]
    bytes: Cow<'a, [u8]>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Width {
    One,
    Two,
    Four,
    Eight,
}

/// Appends `words` to `bytes` at the narrowest width that holds them all, after a byte that says
/// which that is.
pub fn pack_words(words: &[u32], bytes: &mut Vec<u8>) {
    let width = Width::holding(words.iter().fold(0, |bits, word| bits | word).into());
    bytes.push(width as u8);
    width.pack(words.iter().map(|&word| word.into()), words.len(), bytes);
}

/// Appends to `words` those that one call of [`pack_words`] made `bytes` of.
pub fn unpack_words(bytes: &[u8], words: &mut Vec<u32>) -> Result<(), StorageError> {
    let damaged = || StorageError("a parcel of numbers is damaged".to_owned());
    let (&width, bytes) = bytes.split_first().ok_or_else(damaged)?;
    let width = *[Width::One, Width::Two, Width::Four].get(width as usize).ok_or_else(damaged)?;
    let (packed, start) = (Packed { width, bytes: bytes.into() }, words.len());
    words.resize(start + packed.len(), 0);
    packed.unpack(&mut words[start..], |word| word as u32).map_err(|_| damaged())
}

impl Width {
    fn holding(bits: u64) -> Self {
        match bits {
            ..=0xFF => Self::One,
            0x100..=0xFFFF => Self::Two,
            0x1_0000..=0xFFFF_FFFF => Self::Four,
            _ => Self::Eight,
        }
    }

    /// Appends so many `numbers` to `bytes`.
    #[inline]
    fn pack(self, numbers: impl Iterator<Item = u64>, count: usize, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.resize(start + (count << self as u32), 0);
        match self {
            Self::One => narrow(numbers, &mut bytes[start..], |it| [it as u8]),
            Self::Two => narrow(numbers, &mut bytes[start..], |it| (it as u16).to_le_bytes()),
            Self::Four => narrow(numbers, &mut bytes[start..], |it| (it as u32).to_le_bytes()),
            Self::Eight => narrow(numbers, &mut bytes[start..], u64::to_le_bytes),
        }
    }
}

impl Packed<'_> {
    pub(crate) fn new(numbers: impl Iterator<Item = u64> + Clone) -> Self {
        let width = Width::holding(numbers.clone().fold(0, |bits, number| bits | number));
        let mut bytes = Vec::new();
        width.pack(numbers.clone(), numbers.count(), &mut bytes);
        Self { width, bytes: bytes.into() }
    }

    pub(crate) fn of_items(items: &[ItemId]) -> Self {
        Self::new(items.iter().map(|item| item.index() as u64))
    }

    /// Whether `values` are all whole and below 2^32; and they themselves if so, or else their bits.
    pub(crate) fn of_floats(values: impl Iterator<Item = f64> + Clone) -> (bool, Self) {
        let is_whole =
            values.clone().all(|value| f64::from(value as u32).to_bits() == value.to_bits());
        (is_whole, Self::new(values.map(|it| if is_whole { it as u64 } else { it.to_bits() })))
    }

    pub(crate) fn len(&self) -> usize {
        self.bytes.len() >> self.width as u32
    }

    /// Fills `out`, which must be as long as this, with what `convert` makes of each number.
    #[inline]
    pub(crate) fn unpack<T>(
        &self,
        out: &mut [T],
        convert: impl FnMut(u64) -> T,
    ) -> Result<(), Fault> {
        let fits = self.bytes.len() == out.len() << self.width as u32;
        ensure(fits, "an array has the wrong length")?;
        match self.width {
            Width::One => widen(&self.bytes, out, |[byte]| byte.into(), convert),
            Width::Two => widen(&self.bytes, out, |it| u16::from_le_bytes(it).into(), convert),
            Width::Four => widen(&self.bytes, out, |it| u32::from_le_bytes(it).into(), convert),
            Width::Eight => widen(&self.bytes, out, u64::from_le_bytes, convert),
        }
        Ok(())
    }

    /// Fills `out` with the finite numbers that [`of_floats`](Self::of_floats) packed.
    pub(crate) fn unpack_floats(&self, out: &mut [f64], is_whole: bool) -> Result<(), Fault> {
        if is_whole {
            return self.unpack(out, |whole| f64::from(whole as u32));
        }
        self.unpack(out, f64::from_bits)?;
        ensure(out.iter().fold(true, |all, it| all & it.is_finite()), "a number is not finite")
    }

    pub(crate) fn to_vec(&self) -> Result<Vec<usize>, Fault> {
        let mut numbers = vec![0; self.len()];
        self.unpack(&mut numbers, |number| number as usize).map(|()| numbers)
    }
}

#[inline]
fn narrow<const WIDTH: usize>(
    numbers: impl Iterator<Item = u64>,
    out: &mut [u8],
    low_bytes: impl Fn(u64) -> [u8; WIDTH],
) {
    for (slot, number) in out.as_chunks_mut().0.iter_mut().zip(numbers) {
        *slot = low_bytes(number);
    }
}

#[inline]
fn widen<const WIDTH: usize, T>(
    bytes: &[u8],
    out: &mut [T],
    number: impl Fn([u8; WIDTH]) -> u64,
    mut convert: impl FnMut(u64) -> T,
) {
    for (slot, &bytes) in out.iter_mut().zip(bytes.as_chunks().0) {
        *slot = convert(number(bytes));
    }
}

fn as_byte_string<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}
