//! Opens a file or standard input, takes off any compression, and tells its format by content.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use flate2::read::MultiGzDecoder;

use super::ReadOptions;
use super::error::Problem;
use super::room::{Room, Size};
use super::text::Text;

/// Enough bytes for any format's mark.
const MARK_SIZE: u64 = 8;
/// A compressed file may expand to this many bytes, or to [`MAX_RATIO`] times its size.
const FREE_EXPANSION: u64 = 64 << 20;
/// Sales data shrinks about 10 times, and dense tables about 30.
const MAX_RATIO: u64 = 500;

/// A byte of a snapshot takes no more than this many to mine.
pub(super) const MOST_GROWTH: u64 = 40;
/// How much of a pipe is taken at a time.
const GULP: u64 = 256 << 10;

pub(super) type Stream = Box<dyn Read + Send>;

/// An open file, by format.
pub(super) enum Content {
    Parquet(Input),
    /// A zip archive (xlsx, ods) or an OLE file (xls).
    Workbook(Input),
    Snapshot(Input),
    Text(Text),
}

impl Content {
    pub(super) fn open(path: &Path, options: &ReadOptions) -> Result<Self, Problem> {
        let input = Input::open(path)?;
        Ok(match input.mark[..] {
            // Text may begin with these letters too, but does not go on with a control byte.
            [b'P', b'A', b'R', b'1', ..=8 | 14..=31, ..] => Self::Parquet(input),
            [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => Self::Workbook(input),
            [0x89, b'B', b'K', b'T', ..] => Self::Snapshot(input),
            [0x89, b'B', b'K', b'R', ..] => return Err(Problem::RulesAsTransactions),
            _ => Self::Text(Text::open(input, options)?),
        })
    }
}

/// The bytes of a file, decompressed.
pub(super) struct Input {
    pub(super) path: PathBuf,
    /// All of the bytes, from the first on.
    pub(super) stream: Stream,
    /// Their number if they are those of a regular file at `path`, which can then be opened
    /// again to seek in; or else 0.
    pub(super) size: u64,
    /// The first few.
    pub(super) mark: Vec<u8>,
}

/// Input that can be read in any order.
pub(super) enum Whole {
    Bytes(Vec<u8>),
    /// With its length.
    File(File, u64),
}

impl Input {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let input = if path == "-" {
            Self::new(path, Box::new(io::stdin()), 0)?
        } else {
            let file = File::open(path)?;
            let size =
                Some(file.metadata()?).filter(|own| own.is_file()).map_or(0, |own| own.len());
            Self::new(path, Box::new(file), size)?
        };
        match input.mark[..] {
            [0x1F, 0x8B, ..] => input.expand("gzip", |packed| Ok(MultiGzDecoder::new(packed))),
            // The second is a skippable frame, with which parallel compressors begin.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
                input.expand("zstd", zstd::Decoder::new)
            }
            _ => Ok(input),
        }
    }

    /// Opens a regular file again, and takes in all of anything else: to disk, if it is large.
    pub(super) fn into_whole(mut self, room: &Room) -> Result<Whole, Problem> {
        if self.size > 0 {
            return Ok(Whole::File(File::open(self.path)?, self.size));
        }
        let mut gulp = |bytes: &mut _| self.stream.by_ref().take(GULP).read_to_end(bytes);
        let mut bytes = Vec::new();
        while gulp(&mut bytes)? > 0 {
            let held = Size { scaffolding: bytes.len(), ..Size::default() };
            match room.disk() {
                None => room.hold(held, "this data")?,
                Some(_) if room.has(bytes.len() as u64 * MOST_GROWTH) => {}
                Some(disk) => {
                    let file = disk.file()?;
                    while !bytes.is_empty() {
                        file.append(&bytes)?;
                        bytes.clear();
                        gulp(&mut bytes)?;
                    }
                    let (file, length) = file.finish();
                    return Ok(Whole::File(file, length));
                }
            }
        }
        Ok(Whole::Bytes(bytes))
    }

    fn new(path: &Path, mut stream: Stream, size: u64) -> io::Result<Self> {
        let mut mark = Vec::new();
        stream.by_ref().take(MARK_SIZE).read_to_end(&mut mark)?;
        let stream = Box::new(Cursor::new(mark.clone()).chain(stream));
        Ok(Self { path: path.to_owned(), stream, size, mark })
    }

    fn expand<D: Read + Send + 'static>(
        self,
        method: &'static str,
        decoder: impl FnOnce(Counted) -> io::Result<D>,
    ) -> io::Result<Self> {
        let packed = Arc::default();
        let decoder = decoder(Counted { stream: self.stream, bytes: Arc::clone(&packed) })?;
        Self::new(&self.path, Box::new(Expanded { decoder, method, packed, bytes: 0 }), 0)
    }
}

/// A stream that counts the bytes taken from it.
struct Counted {
    stream: Stream,
    bytes: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        self.bytes.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

/// A decompressed stream, which fails once it has grown as no real data does.
struct Expanded<D> {
    decoder: D,
    method: &'static str,
    packed: Arc<AtomicU64>,
    bytes: u64,
}

impl<D: Read> Read for Expanded<D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|why| match why.raw_os_error() {
            Some(_) => why,
            None => io::Error::other(Problem::Compression(self.method, why)),
        })?;
        self.bytes += count as u64;
        if self.bytes > FREE_EXPANSION.max(MAX_RATIO * self.packed.load(Ordering::Relaxed)) {
            return Err(io::Error::other(Problem::Expansion(MAX_RATIO)));
        }
        Ok(count)
    }
}
