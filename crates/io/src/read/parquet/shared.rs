//! One open file that many threads read, each at a place of its own.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{ChunkReader, Length};

use crate::read::input::Whole;

/// Enough for the header of a page.
const HEADER_SIZE: usize = 1 << 10;

trait File: Read + Seek + Send {}
impl<T: Read + Seek + Send> File for T {}

/// The library's own reader of files moves one position for all of its clones.
#[derive(Clone)]
pub(super) struct SharedFile {
    file: Arc<Mutex<dyn File>>,
    length: u64,
    position: u64,
}

impl SharedFile {
    pub(super) fn open(input: Whole) -> io::Result<Self> {
        match input {
            Whole::File(file, _) => Self::new(file),
            Whole::Bytes(bytes) => Self::new(io::Cursor::new(bytes)),
        }
    }

    fn new(mut file: impl Read + Seek + Send + 'static) -> io::Result<Self> {
        let length = file.seek(SeekFrom::End(0))?;
        Ok(Self { file: Arc::new(Mutex::new(file)), length, position: 0 })
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = crate::lock::lock(&self.file);
        file.seek(SeekFrom::Start(self.position))?;
        file.read(buffer).inspect(|&read| self.position += read as u64)
    }
}

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for SharedFile {
    type T = BufReader<Self>;

    fn get_read(&self, position: u64) -> Result<Self::T> {
        Ok(BufReader::with_capacity(HEADER_SIZE, Self { position, ..self.clone() }))
    }

    fn get_bytes(&self, position: u64, length: usize) -> Result<Bytes> {
        if length as u64 > self.length.saturating_sub(position) {
            return Err(ParquetError::EOF("a part lies past the end".to_owned()));
        }
        let mut bytes = vec![0; length];
        Self { position, ..self.clone() }.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
