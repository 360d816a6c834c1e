//! Unsigned numbers as one byte string, at the narrowest width that holds them all. serde sees
//! the string alone, and unpacking is a loop that compilers vectorise.

use std::borrow::Cow;

use basketry_model::ItemId;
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

impl Packed<'_> {
    pub(crate) fn new(numbers: impl Iterator<Item = u64> + Clone) -> Self {
        let (width, bytes) = match numbers.clone().max().unwrap_or(0) {
            ..=0xFF => (Width::One, narrow::<1>(numbers)),
            0x100..=0xFFFF => (Width::Two, narrow::<2>(numbers)),
            0x1_0000..=0xFFFF_FFFF => (Width::Four, narrow::<4>(numbers)),
            _ => (Width::Eight, narrow::<8>(numbers)),
        };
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

fn narrow<const WIDTH: usize>(numbers: impl Iterator<Item = u64>) -> Vec<u8> {
    let low_bytes = |number: u64| std::array::from_fn(|place| number.to_le_bytes()[place]);
    numbers.map(low_bytes).collect::<Vec<[u8; WIDTH]>>().into_flattened()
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
