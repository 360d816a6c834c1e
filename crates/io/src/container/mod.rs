//! The checked envelope of our binary files: a magic number, a format version, and then frames,
//! each of which is one bincode value behind its length and checksums.

mod catalog;
#[cfg(test)]
pub(crate) mod forgery;
mod packed;

use std::fs::File;
use std::io::{self, Read, Write};

use bincode::config::{self, Configuration, Fixint, LittleEndian};
use serde::{Deserialize, Serialize};

pub(crate) use self::catalog::CatalogEntry;
pub(crate) use self::packed::Packed;
pub use self::packed::{pack_words, unpack_words};
use crate::positional::Cursor;

const ENCODING: Configuration<LittleEndian, Fixint> = config::standard().with_fixed_int_encoding();

/// What a file holds, and in which version of its format.
#[derive(Clone, Copy)]
pub(crate) struct Signature {
    pub(crate) magic: [u8; 8],
    pub(crate) version: u32,
}

/// Why a binary file cannot be read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("the file does not begin as one of its kind does; it is damaged, or something else")]
    Foreign,
    #[error("the file has format version {found}, and this basketry reads {known}; upgrade it")]
    Newer { found: u32, known: u32 },
    #[error("the file is truncated; copy it or make it again")]
    Truncated,
    #[error("the file is damaged ({0}); copy it or make it again")]
    Damaged(&'static str),
}

/// Fails with `flaw` unless the file `is_sound`.
pub(crate) fn ensure(is_sound: bool, flaw: &'static str) -> Result<(), Fault> {
    if is_sound { Ok(()) } else { Err(Fault::Damaged(flaw)) }
}

impl Signature {
    /// Begins a file.
    pub(crate) fn write(self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&self.magic)?;
        out.write_all(&sealed(self.version.into()))
    }
}

/// The bytes of a frame that holds `value`.
pub(crate) fn frame(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let payload = bincode::serde::encode_to_vec(value, ENCODING).map_err(io::Error::other)?;
    let checksum = crc32fast::hash(&payload).to_le_bytes();
    Ok([&sealed(payload.len() as u64)[..], &payload, &checksum].concat())
}

/// A number with a checksum of its own, so that damage is not taken for a later version or for
/// a file that was cut short.
fn sealed(number: u64) -> Vec<u8> {
    let bytes = number.to_le_bytes();
    [&bytes[..], &crc32fast::hash(&bytes).to_le_bytes()].concat()
}

/// The frames of a file, in order.
pub(crate) struct Frames<R> {
    input: R,
    unread: u64,
}

impl<R: Read> Frames<R> {
    /// Checks the start of `input`, which has `size` bytes.
    pub(crate) fn open(input: R, size: u64, signature: Signature) -> Result<Self, Fault> {
        let mut frames = Self { input, unread: size };
        if frames.array()? != signature.magic {
            return Err(Fault::Foreign);
        }
        let known = signature.version;
        match u32::try_from(frames.sealed_number()?) {
            Ok(found) if found == known => Ok(frames),
            Ok(found) if found > known => Err(Fault::Newer { found, known }),
            _ => Err(Fault::Damaged("there is no such version")),
        }
    }

    /// The bytes that are left. Nothing may be allocated that they could not fill.
    pub(crate) fn unread(&self) -> u64 {
        self.unread
    }

    /// Reads the next frame into the memory of an earlier one. It is checked when it is decoded,
    /// which another thread can do.
    pub(crate) fn next_into(&mut self, frame: &mut Frame) -> Result<(), Fault> {
        let length = self.sealed_number()?;
        self.claim(length)?;
        frame.payload.resize(length as usize, 0);
        self.input.read_exact(&mut frame.payload)?;
        frame.checksum = u32::from_le_bytes(self.array()?);
        Ok(())
    }

    /// Checks that the file ends here.
    pub(crate) fn finish(self) -> Result<(), Fault> {
        ensure(self.unread == 0, "there are bytes after its end")
    }

    fn sealed_number(&mut self) -> Result<u64, Fault> {
        let (number, checksum) = (self.array()?, u32::from_le_bytes(self.array()?));
        verify(&number, checksum).map(|()| u64::from_le_bytes(number))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        self.claim(N as u64)?;
        let mut bytes = [0; N];
        self.input.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn claim(&mut self, bytes: u64) -> Result<(), Fault> {
        self.unread = self.unread.checked_sub(bytes).ok_or(Fault::Truncated)?;
        Ok(())
    }
}

impl Frames<Cursor<'_>> {
    /// Passes over the next frame.
    pub(crate) fn skip(&mut self) -> Result<(), Fault> {
        let length = self.sealed_number()?.saturating_add(size_of::<u32>() as u64);
        self.claim(length).map(|()| self.input.skip(length))
    }
}

/// One frame's bytes.
#[derive(Default)]
pub(crate) struct Frame {
    payload: Vec<u8>,
    checksum: u32,
}

impl Frame {
    /// The frame that takes so many `bytes` at a `place` in `file`.
    pub(crate) fn at(file: &File, place: u64, bytes: u64) -> Result<Self, Fault> {
        let mut frame = Self::default();
        Frames { input: Cursor::new(file, place), unread: bytes }.next_into(&mut frame)?;
        Ok(frame)
    }

    /// The value in the frame. Its texts and byte strings must be borrowed: bincode would
    /// allocate an owned one at whatever length the file claims.
    pub(crate) fn decode<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Fault> {
        verify(&self.payload, self.checksum)?;
        match bincode::serde::borrow_decode_from_slice(&self.payload, ENCODING) {
            Ok((value, length)) if length == self.payload.len() => Ok(value),
            _ => Err(Fault::Damaged("a frame is malformed")),
        }
    }
}

fn verify(bytes: &[u8], checksum: u32) -> Result<(), Fault> {
    ensure(crc32fast::hash(bytes) == checksum, "a checksum does not match")
}
