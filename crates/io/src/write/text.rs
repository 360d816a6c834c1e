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
    pub(super) fn len(self) -> usize {
        self.len
    }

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

/// A short piece in `WIDTH` bytes, the last of which is its length, so one load fetches both.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot<const WIDTH: usize>([u8; WIDTH]);

impl<const WIDTH: usize> Default for Slot<WIDTH> {
    fn default() -> Self {
        Self([0; WIDTH])
    }
}

impl<const WIDTH: usize> Slot<WIDTH> {
    /// The parts end to end, if they fit.
    #[inline]
    pub(super) fn joining(parts: &[&[u8]]) -> Option<Self> {
        let (mut slot, mut len) = ([0; WIDTH], 0);
        for part in parts {
            slot[..WIDTH - 1].get_mut(len..len + part.len())?.copy_from_slice(part);
            len += part.len();
        }
        slot[WIDTH - 1] = len as u8;
        Some(Self(slot))
    }

    /// Becomes the `parts` end to end, if there is room to copy each whole. Working in place spares
    /// a load of bytes just stored, which stalls.
    #[inline(always)]
    pub(super) fn set<'a>(&mut self, parts: impl Iterator<Item = &'a Slot<16>>) -> Option<()> {
        let mut len = 0;
        for part in parts {
            *self.0.get_mut(usize::from(len)..)?.first_chunk_mut()? = part.0;
            len += part.len();
        }
        self.0[WIDTH - 1] = len;
        Some(())
    }

    #[inline]
    fn len(&self) -> u8 {
        self.0[WIDTH - 1]
    }
}

/// Room for up to 255 bytes of slots. A position is a byte, so no copy needs a bounds check.
pub(super) struct Window<'a> {
    bytes: &'a mut [u8; Window::ROOM],
    len: u8,
}

impl Window<'_> {
    const ROOM: usize = 256 + SLACK;

    #[inline(always)]
    pub(super) fn put<const WIDTH: usize>(&mut self, slot: &Slot<WIDTH>) {
        self.bytes[usize::from(self.len)..][..WIDTH].copy_from_slice(&slot.0);
        self.len = self.len.wrapping_add(slot.len());
    }

    /// Calls `fill` with the window at the start of `room`, and gives the length of what it put.
    #[inline(always)]
    fn fill(room: &mut [u8], fill: impl FnOnce(&mut Window<'_>)) -> usize {
        let bytes = room.first_chunk_mut().expect("room was made for a window");
        let mut window = Window { bytes, len: 0 };
        fill(&mut window);
        window.len.into()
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
            None => push_long(self, piece),
        }
    }

    #[inline(always)]
    pub(super) fn push_bytes(&mut self, bytes: &[u8]) {
        self.room(bytes.len())[..bytes.len()].copy_from_slice(bytes);
        self.len += bytes.len();
    }

    /// Appends the slots that `fill` puts, which must fit in a [`Window`].
    #[inline(always)]
    pub(super) fn push_slots(&mut self, fill: impl FnOnce(&mut Window<'_>)) {
        self.len += Window::fill(self.room(Window::ROOM), fill);
    }

    /// Appends a copy of the `len` bytes at `start`.
    #[inline(always)]
    pub(super) fn repeat(&mut self, start: usize, len: usize) {
        self.room(len);
        copy_forward::<SLACK>(&mut self.padded, Span { start, len }, self.len);
        self.len += len;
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

/// Copies `span` to a later place, quickly if it is no longer than `WIDTH`.
#[inline(always)]
fn copy_forward<const WIDTH: usize>(bytes: &mut [u8], Span { start, len }: Span, to: usize) {
    if len <= WIDTH {
        bytes.copy_within(start..start + WIDTH, to);
    } else {
        copy_long(bytes, Span { start, len }, to);
    }
}

/// Out of line, or the compiler would merge the fixed copy into this one.
#[inline(never)]
fn copy_long(bytes: &mut [u8], Span { start, len }: Span, to: usize) {
    bytes.copy_within(start..start + len, to);
}

#[inline(never)]
fn push_long(text: &mut Text, piece: Piece<'_>) {
    text.push_bytes(piece.as_bytes());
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

    /// Adds a piece for each of `keys`: the slots that `fill` puts, which must fit in a [`Window`].
    #[inline(always)]
    pub(super) fn extend_with_slots<K>(
        &mut self,
        keys: impl ExactSizeIterator<Item = K>,
        mut fill: impl FnMut(K, &mut Window<'_>),
    ) {
        self.text.room(keys.len() * Window::ROOM);
        let (bytes, mut end, mut widest) = (&mut self.text.padded[..], self.text.len, self.widest);
        self.spans.extend(keys.map(|key| {
            let span = Span { start: end, len: Window::fill(&mut bytes[end..], |w| fill(key, w)) };
            (end, widest) = (end + span.len, widest.max(span.len));
            span
        }));
        (self.text.len, self.widest) = (end, widest);
    }

    /// Adds a copy of each piece with `prefix` before it.
    #[inline]
    pub(super) fn double(&mut self, prefix: Piece<'_>) {
        let (pieces, short) = (self.len(), prefix.fixed::<16>().copied());
        self.text.room(self.text.len + pieces * prefix.len);
        self.spans.extend_from_within(..);
        let (bytes, mut end) = (&mut self.text.padded[..], self.text.len);
        for span in &mut self.spans[pieces..] {
            match short {
                Some(short) => *bytes[end..].first_chunk_mut().expect("room was made") = short,
                None => bytes[end..][..prefix.len].copy_from_slice(prefix.as_bytes()),
            }
            copy_forward::<32>(bytes, *span, end + prefix.len);
            *span = Span { start: end, len: prefix.len + span.len };
            end += span.len;
        }
        (self.text.len, self.widest) = (end, self.widest + prefix.len);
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
