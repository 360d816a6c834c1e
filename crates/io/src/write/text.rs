//! Buffers for output that is put together from many short pieces.
//!
//! A copy whose length is known only at run time is a call and a hard-to-predict branch; one of
//! fixed width is an instruction or two. So a [`Text`] keeps spare bytes past its end, a piece is
//! copied with whatever follows it, and the next piece overwrites the excess.

/// The widest fixed copy, and so the spare bytes that a text keeps.
pub(super) const SLACK: usize = 64;

/// Some bytes, followed by spare ones that may be read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece<'a> {
    padded: &'a [u8],
    len: usize,
}

impl<'a> Piece<'a> {
    #[inline]
    pub(super) fn as_bytes(self) -> &'a [u8] {
        &self.padded[..self.len]
    }

    /// The piece and its excess, if it fits in `WIDTH` bytes.
    #[inline]
    pub(super) fn fixed<const WIDTH: usize>(self) -> Option<&'a [u8; WIDTH]> {
        self.padded.first_chunk().filter(|_| self.len <= WIDTH)
    }
}

/// A growing run of bytes.
#[derive(Clone, Debug, Default)]
pub(super) struct Text {
    padded: Vec<u8>,
    len: usize,
}

impl Text {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn as_piece(&self) -> Piece<'_> {
        Piece { padded: &self.padded, len: self.len }
    }

    #[inline]
    pub(super) fn as_bytes(&self) -> &[u8] {
        self.as_piece().as_bytes()
    }

    #[inline]
    pub(super) fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.truncate(0);
    }

    /// Appends a piece, quickly if it is no longer than `WIDTH`.
    #[inline(always)]
    pub(super) fn push<const WIDTH: usize>(&mut self, piece: Piece<'_>) {
        match piece.fixed::<WIDTH>() {
            Some(bytes) => {
                self.room(WIDTH)[..WIDTH].copy_from_slice(bytes);
                self.len += piece.len;
            }
            None => self.push_bytes(piece.as_bytes()),
        }
    }

    #[inline(always)]
    pub(super) fn push_bytes(&mut self, bytes: &[u8]) {
        self.room(bytes.len())[..bytes.len()].copy_from_slice(bytes);
        self.len += bytes.len();
    }

    /// The space past the end: at least `bytes`, and [`SLACK`] more.
    #[inline(always)]
    fn room(&mut self, bytes: usize) -> &mut [u8] {
        let needed = self.len + bytes + SLACK;
        if needed > self.padded.len() {
            // By value, so that the callers' loops can keep `self` in registers.
            self.padded = grown(std::mem::take(&mut self.padded), needed);
        }
        &mut self.padded[self.len..]
    }
}

#[cold]
fn grown(mut bytes: Vec<u8>, needed: usize) -> Vec<u8> {
    bytes.resize(needed + needed / 2, 0);
    bytes
}

/// Numbered pieces, end to end.
#[derive(Clone, Debug, Default)]
pub(super) struct Pieces {
    text: Text,
    spans: Vec<Span>,
    widest: usize,
}

#[derive(Clone, Copy, Debug)]
struct Span {
    start: usize,
    len: usize,
}

impl Pieces {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.spans.len()
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Piece<'_> {
        let Span { start, len } = self.spans[index];
        Piece { padded: &self.text.padded[start..], len }
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.spans.clear();
        self.widest = 0;
    }

    /// Adds the piece that `spell` appends.
    #[inline(always)]
    pub(super) fn push_with(&mut self, spell: impl FnOnce(&mut Text)) {
        let start = self.text.len;
        spell(&mut self.text);
        let len = self.text.len - start;
        self.spans.push(Span { start, len });
        self.widest = self.widest.max(len);
    }

    /// Adds a copy of each piece with `prefix` before it.
    #[inline]
    pub(super) fn double(&mut self, prefix: Piece<'_>) {
        const USUAL: usize = 32;
        for index in 0..self.len() {
            let Span { start, len } = self.spans[index];
            self.push_with(|text| {
                text.push::<16>(prefix);
                text.room(len);
                if len <= USUAL {
                    text.padded.copy_within(start..start + USUAL, text.len);
                } else {
                    text.padded.copy_within(start..start + len, text.len);
                }
                text.len += len;
            });
        }
    }

    /// Appends every piece to `out`, each with `head` before it.
    #[inline]
    pub(super) fn write_each_after(&self, head: Piece<'_>, out: &mut Text) {
        match (head.fixed::<32>(), head.fixed::<SLACK>(), self.widest) {
            (Some(short), _, ..=32) => self.write_fixed::<_, 32>(*short, head.len, out),
            (Some(short), _, ..=SLACK) => self.write_fixed::<_, SLACK>(*short, head.len, out),
            (_, Some(long), ..=32) => self.write_fixed::<_, 32>(*long, head.len, out),
            (_, Some(long), ..=SLACK) => self.write_fixed::<_, SLACK>(*long, head.len, out),
            _ => (0..self.len()).for_each(|index| {
                out.push_bytes(head.as_bytes());
                out.push::<SLACK>(self.get(index));
            }),
        }
    }

    /// The inner loop of bulk output: the head stays in registers, and a line is a few stores.
    #[inline]
    fn write_fixed<const HEAD: usize, const TAIL: usize>(
        &self,
        head: [u8; HEAD],
        head_len: usize,
        out: &mut Text,
    ) {
        let total = head_len * self.len() + self.text.len;
        let (source, mut room) = (&self.text.padded[..], out.room(total + SLACK));
        for &Span { start, len } in &self.spans {
            let line = &mut room[..HEAD + TAIL];
            line[..HEAD].copy_from_slice(&head);
            line[head_len..][..TAIL].copy_from_slice(&source[start..start + TAIL]);
            room = &mut room[head_len + len..];
        }
        out.len += total;
    }
}

impl<S: AsRef<str>> FromIterator<S> for Pieces {
    fn from_iter<I: IntoIterator<Item = S>>(strings: I) -> Self {
        let mut pieces = Self::default();
        for string in strings {
            pieces.push_with(|text| text.push_bytes(string.as_ref().as_bytes()));
        }
        pieces
    }
}
