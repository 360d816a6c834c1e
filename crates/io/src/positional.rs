//! Reads and writes at a place in a file, which many threads can do at once.

use std::fs::File;
use std::io;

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
