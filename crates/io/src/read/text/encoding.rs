//! Turns a stream in any encoding into UTF-8.
//!
//! ASCII reads the same in every encoding that has no byte-order mark, so it passes through as it
//! is, and the choice waits for the first other byte, however late that comes.

use std::io::{self, BufRead, Cursor, Read};
use std::mem::replace;
use std::str::Utf8Error;
use std::sync::{Arc, OnceLock};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memmem, memrchr2};

use crate::read::error::{Excerpt, Problem};
use crate::read::input::{Input, Stream};

/// How far to read ahead for lines that are not ASCII, which are what a guess is made from.
const LOOK_AHEAD: u64 = 4 << 20;
/// The most bytes of such lines that the detector is given, since it is slow.
const EVIDENCE: usize = 32 << 10;

/// The encoding of a text, from when it is known.
pub(super) type Chosen = Arc<OnceLock<&'static Encoding>>;

/// The encoding with a name such as `utf-16`, `latin1` or `windows-1250`.
pub(in crate::read) fn named(name: &str) -> Result<&'static Encoding, Problem> {
    let spellings = [name.to_owned(), name.replace('_', "-"), name.replace(['-', '_'], "")];
    let known = |name: &String| Encoding::for_label_no_replacement(name.as_bytes());
    spellings.iter().find_map(known).ok_or_else(|| Problem::UnknownEncoding(name.to_owned()))
}

/// The text of a file as UTF-8, with no byte-order mark.
pub(super) struct Utf8 {
    stream: Stream,
    pub(super) chosen: Chosen,
    /// The last bytes that passed as ASCII, which may be the start of a word that is not.
    recent: Vec<u8>,
}

impl Utf8 {
    /// A byte-order mark overrules the `given` encoding.
    pub(super) fn new(input: Input, given: Option<&'static Encoding>) -> io::Result<Self> {
        let (marked, mark_size) = Encoding::for_bom(&input.mark).unzip();
        let mut text = Self { stream: input.stream, chosen: Chosen::default(), recent: Vec::new() };
        text.stream.read_exact(&mut vec![0; mark_size.unwrap_or(0)])?;
        if let Some(encoding) = marked.or(given) {
            text.choose(encoding, Vec::new());
        }
        Ok(text)
    }

    /// Settles the encoding of the `unread` bytes and of all that follow.
    fn choose(&mut self, encoding: &'static Encoding, unread: Vec<u8>) {
        self.chosen.get_or_init(|| encoding);
        let rest = Cursor::new(unread).chain(replace(&mut self.stream, Box::new(io::empty())));
        self.stream = if encoding == UTF_8 {
            // Each distinct name is checked once, later, which is cheaper than checking all bytes.
            Box::new(rest)
        } else {
            let mut builder = DecodeReaderBytesBuilder::new();
            Box::new(builder.encoding(Some(encoding)).bom_sniffing(false).build(rest))
        };
    }

    /// Chooses the encoding of the `unread` bytes, which are not all ASCII.
    fn guess(&mut self, mut unread: Vec<u8>) -> io::Result<()> {
        let first = Encoding::ascii_valid_up_to(&unread);
        self.stream.by_ref().take(1 << 10).read_to_end(&mut unread)?;
        let letters = unread[first..].split(u8::is_ascii).next().unwrap_or_default();
        // The last letter may be cut off where the reading stopped.
        let is_cut = |why: Utf8Error| why.error_len().is_none() && why.valid_up_to() > 0;
        if str::from_utf8(letters).err().is_none_or(is_cut) {
            self.choose(UTF_8, unread);
            return Ok(());
        }
        self.stream.by_ref().take(LOOK_AHEAD).read_to_end(&mut unread)?;
        let lines =
            self.recent.as_slice().chain(unread.as_slice()).split(b'\n').map_while(Result::ok);
        let telling = lines.filter(|line| !line.is_ascii());
        let evidence: Vec<u8> = telling
            .flat_map(|line| line.into_iter().chain([b'\n']))
            .take(first + EVIDENCE)
            .collect();
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&evidence, false);
        self.choose(detector.guess(None, Utf8Detection::Deny), unread);
        Ok(())
    }
}

impl Read for Utf8 {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        let text = &buffer[..count];
        match self.chosen.get() {
            None if Encoding::ascii_valid_up_to(text) == count => {
                self.recent.clear();
                self.recent.extend_from_slice(&text[count.saturating_sub(64)..]);
            }
            None => {
                self.guess(text.to_vec())?;
                return self.read(buffer);
            }
            Some(&encoding) if encoding != UTF_8 => {
                if let Some(at) = memmem::find(text, "\u{FFFD}".as_bytes()) {
                    let start = memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |end| end + 1);
                    let line = Excerpt::new(&text[start..at + 3]);
                    return Err(io::Error::other(Problem::NotEncoded(line, encoding.name())));
                }
            }
            Some(_) => {}
        }
        Ok(count)
    }
}
