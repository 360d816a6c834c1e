//! Room on disk for what does not fit in memory, in files that have no names: the system takes
//! them back however the process ends.

use std::cell::RefCell;
use std::fmt::Display;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use basketry_model::{Disk, Parcel, Shelf, StorageError};

use crate::container::{pack_words, unpack_words};
use crate::positional::{read_at, write_at};

thread_local! {
    /// A parcel on its way to or from a file.
    static BYTES: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Temporary files, by default in the system's folder for them (`TMPDIR`). Its clones share one
/// count of the bytes written.
#[derive(Clone, Debug, Default)]
pub struct TempDisk {
    folder: Option<PathBuf>,
    written: Arc<AtomicU64>,
}

impl TempDisk {
    /// Temporary files in `folder`.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..Self::default() }
    }

    /// A new and empty file.
    pub(crate) fn file(&self) -> Result<TempFile, StorageError> {
        let file = tempfile::tempfile_in(self.folder()).map_err(|why| self.failure("make", why))?;
        Ok(TempFile { file, length: AtomicU64::new(0), disk: self.clone() })
    }

    fn folder(&self) -> PathBuf {
        self.folder.clone().unwrap_or_else(std::env::temp_dir)
    }

    fn failure(&self, action: &str, cause: impl Display) -> StorageError {
        let cure = match self.folder {
            Some(_) => "it must be a writable folder with room",
            None => "set TMPDIR to a writable folder with room",
        };
        let folder = self.folder();
        StorageError(format!(
            "cannot {action} a temporary file in {}: {cause}; {cure}",
            folder.display()
        ))
    }
}

impl Disk for TempDisk {
    fn shelf(&self) -> Result<Box<dyn Shelf + '_>, StorageError> {
        Ok(Box::new(self.file()?))
    }

    fn written(&self) -> u64 {
        self.written.load(Relaxed)
    }
}

/// A file that many threads add to and read at once.
#[derive(Debug)]
pub(crate) struct TempFile {
    file: File,
    length: AtomicU64,
    disk: TempDisk,
}

impl TempFile {
    /// Adds `bytes`, and says where they begin.
    pub(crate) fn append(&self, bytes: &[u8]) -> Result<u64, StorageError> {
        let place = self.length.fetch_add(bytes.len() as u64, Relaxed);
        write_at(&self.file, bytes, place).map_err(|why| self.disk.failure("write", why))?;
        self.disk.written.fetch_add(bytes.len() as u64, Relaxed);
        Ok(place)
    }

    /// The file, and its length.
    pub(crate) fn finish(self) -> (File, u64) {
        (self.file, self.length.into_inner())
    }

    /// The error for a failure to get back what was written.
    pub(crate) fn unreadable(&self, cause: impl Display) -> StorageError {
        self.disk.failure("read", cause)
    }
}

impl AsRef<File> for TempFile {
    fn as_ref(&self) -> &File {
        &self.file
    }
}

impl Shelf for TempFile {
    fn put(&self, words: &[u32]) -> Result<Parcel, StorageError> {
        BYTES.with_borrow_mut(|bytes| {
            bytes.clear();
            pack_words(words, bytes);
            let size = u32::try_from(bytes.len()).map_err(|why| self.disk.failure("write", why))?;
            Ok(Parcel { place: self.append(bytes)?, words: words.len() as u32, bytes: size })
        })
    }

    fn get(&self, parcel: Parcel, words: &mut Vec<u32>) -> Result<(), StorageError> {
        BYTES.with_borrow_mut(|bytes| {
            bytes.resize(parcel.bytes as usize, 0);
            read_at(&self.file, bytes, parcel.place).map_err(|why| self.unreadable(why))?;
            unpack_words(bytes, words).map_err(|why| self.unreadable(why))
        })
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    #[test]
    fn parcels_come_back_from_a_file_with_no_name_and_take_their_narrowest_width() {
        let folder = tempfile::tempdir().unwrap();
        let disk = TempDisk::in_folder(folder.path());
        let shelf = disk.shelf().unwrap();
        let widths = [(0, 1), (255, 1), (256, 2), (65_535, 2), (65_536, 4), (u32::MAX, 4)];
        widths.into_par_iter().for_each(|(greatest, width)| {
            let words = Vec::from_iter((0..100).map(|less| greatest.saturating_sub(less)));
            let parcel = shelf.put(&words).unwrap();
            assert_eq!((parcel.words, parcel.bytes), (100, 1 + 100 * width));
            let mut found = vec![7];
            shelf.get(parcel, &mut found).unwrap();
            assert_eq!(found, [&[7], &words[..]].concat());
        });
        assert_eq!(disk.written(), 1406);
        assert!(cfg!(windows) || folder.path().read_dir().unwrap().next().is_none());
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_full_disk_is_named() {
        let file = File::options().write(true).open("/dev/full").unwrap();
        let full = TempFile { file, length: AtomicU64::new(0), disk: TempDisk::default() };
        let message = full.put(&[1]).unwrap_err().0;
        let folder = std::env::temp_dir().display().to_string();
        assert!(["No space", "TMPDIR", &folder].iter().all(|it| message.contains(it)), "{message}");
    }
}
