//! Reads and writes at a place in a file, which many threads can do at once.

use std::fs::File;
use std::io;

/// Reads on from a place in a file, whatever others do with it. To ask for more bytes than are
/// left is an error.
pub(crate) struct Cursor<'a> {
    file: &'a File,
    place: u64,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(file: &'a File, place: u64) -> Self {
        Self { file, place }
    }

    pub(crate) fn skip(&mut self, bytes: u64) {
        self.place += bytes;
    }
}

impl io::Read for Cursor<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        read_at(self.file, bytes, self.place)?;
        self.skip(bytes.len() as u64);
        Ok(bytes.len())
    }
}

/// Fills `bytes` from `place` on.
pub(crate) fn read_at(file: &File, bytes: &mut [u8], place: u64) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_exact_at(file, bytes, place);
    #[cfg(windows)]
    return repeat(bytes.len(), |done| {
        std::os::windows::fs::FileExt::seek_read(file, &mut bytes[done..], place + done as u64)
    });
}

/// Writes all of `bytes` from `place` on.
pub(crate) fn write_at(file: &File, bytes: &[u8], place: u64) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::write_all_at(file, bytes, place);
    #[cfg(windows)]
    return repeat(bytes.len(), |done| {
        std::os::windows::fs::FileExt::seek_write(file, &bytes[done..], place + done as u64)
    });
}

/// Takes a `step` until so many bytes have been moved.
#[cfg(windows)]
fn repeat(bytes: usize, mut step: impl FnMut(usize) -> io::Result<usize>) -> io::Result<()> {
    let mut done = 0;
    while done < bytes {
        match step(done)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            moved => done += moved,
        }
    }
    Ok(())
}
