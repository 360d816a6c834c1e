//! How the machine formats spell names, numbers and times. Whatever recurs is spelled once.

use std::sync::OnceLock;

use basketry_model::{Axis, Catalog, Granule, ItemId, Moment};

use super::text::{Piece, Pieces, Slot, Text, Window};

/// A name inside a CSV cell's braces. The cell opens with a brace, so no name can make it a
/// formula in a spreadsheet.
pub(super) fn csv_name(name: &str) -> String {
    let mut spelled = String::with_capacity(name.len());
    for character in name.chars() {
        match character {
            ',' | '{' | '}' | '\\' => spelled.push('\\'),
            '"' => spelled.push('"'),
            _ => {}
        }
        spelled.push(character);
    }
    spelled
}

/// Whether a cell with this name needs quotes. Spreadsheets also split at semicolons and tabs.
pub(super) fn needs_quotes(name: &str) -> bool {
    name.contains(|character: char| matches!(character, ',' | '"' | ';') || character.is_control())
}

pub(super) fn json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Appends the shortest decimal that reads back as `count`, with no point if it is whole.
#[inline]
pub(super) fn push_count(count: f64, text: &mut Text) {
    let whole = count as u64;
    if whole as f64 == count {
        text.push_bytes(itoa::Buffer::new().format(whole).as_bytes());
    } else {
        push_float(count, text);
    }
}

/// Appends the shortest decimal that reads back as `value`, or `inf`, `-inf` or `NaN`.
#[inline]
pub(super) fn push_float(value: f64, text: &mut Text) {
    text.push_bytes(zmij::Buffer::new().format(value).as_bytes());
}

/// The name of each item, with a separator after it.
#[derive(Debug)]
pub(super) struct Names {
    pieces: Pieces,
    /// The same, if all are short, as the numbers in most FIMI files are.
    short: Option<Vec<Slot<16>>>,
}

impl Names {
    pub(super) fn new(catalog: &Catalog, spell: impl Fn(&str, &mut Text)) -> Self {
        let mut pieces = Pieces::default();
        catalog.ids().for_each(|item| pieces.push_with(|text| spell(catalog.name(item), text)));
        let short =
            (0..pieces.len()).map(|name| Slot::joining(&[pieces.get(name).as_bytes()])).collect();
        Self { pieces, short }
    }

    #[inline(always)]
    pub(super) fn push(&self, items: &[ItemId], text: &mut Text) {
        let Some(names) = &self.short else {
            return items.iter().for_each(|item| text.push::<48>(self.pieces.get(item.index())));
        };
        for items in items.chunks(16) {
            text.push_slots(|window| {
                items.iter().for_each(|item| window.put(&names[item.index()]))
            });
        }
    }
}

/// The words of `fimi` lines: each name with a space after it, and `(count)` with the line's end.
#[derive(Debug)]
pub(super) struct FimiWords {
    names: Names,
    small_counts: Vec<Slot<16>>,
}

impl FimiWords {
    /// Bulk output comes from low thresholds, so nearly all of its counts are below this.
    const SMALL_COUNTS: u64 = 1 << 13;

    pub(super) fn new(catalog: &Catalog, transactions: u64) -> Self {
        let names = Names::new(catalog, Self::spell_name);
        let small_counts = 0..=transactions.min(Self::SMALL_COUNTS) as u32;
        Self { names, small_counts: small_counts.map(Self::spell_whole).collect() }
    }

    #[inline]
    pub(super) fn name(&self, item: ItemId) -> Piece<'_> {
        self.names.pieces.get(item.index())
    }

    /// The name of each item in a slot, if all fit.
    #[inline]
    pub(super) fn short_names(&self) -> Option<&[Slot<16>]> {
        self.names.short.as_deref()
    }

    #[inline(always)]
    pub(super) fn push_names(&self, items: &[ItemId], text: &mut Text) {
        self.names.push(items, text);
    }

    #[inline(always)]
    pub(super) fn push_ending(&self, count: f64, text: &mut Text) {
        let whole = count as u32;
        if f64::from(whole) == count {
            text.push_slots(|window| self.put_ending(whole, window));
        } else {
            Self::spell_ending(count, text);
        }
    }

    #[inline(always)]
    pub(super) fn put_ending(&self, count: u32, window: &mut Window<'_>) {
        match self.small_counts.get(count as usize) {
            Some(ending) => window.put(ending),
            None => window.put(&Self::spell_whole(count)),
        }
    }

    #[cold]
    fn spell_whole(count: u32) -> Slot<16> {
        let mut digits = itoa::Buffer::new();
        Slot::joining(&[b"(", digits.format(count).as_bytes(), b")\n"]).expect("ten digits fit")
    }

    fn spell_name(name: &str, text: &mut Text) {
        for character in name.chars() {
            let mut buffer = [0; 4];
            let bytes = character.encode_utf8(&mut buffer).as_bytes();
            if character.is_whitespace() || character.is_control() || character == '%' {
                bytes.iter().for_each(|byte| text.push_bytes(format!("%{byte:02X}").as_bytes()));
            } else {
                text.push_bytes(bytes);
            }
        }
        text.push_bytes(b" ");
    }

    fn spell_ending(count: f64, text: &mut Text) {
        text.push_bytes(b"(");
        push_count(count, text);
        text.push_bytes(b")\n");
    }
}

/// The starts, or the ends, of an axis's granules. A long axis has far more granules than a
/// result mentions, so they are spelled a page at a time, when first needed.
#[derive(Debug)]
pub(super) struct Dates {
    axis: Axis,
    edge: fn(&Axis, Granule) -> Moment,
    quote: &'static str,
    pages: Vec<OnceLock<Pieces>>,
}

impl Dates {
    const PAGE: u32 = 64;

    /// `quote` goes around dates, but not around integer times.
    pub(super) fn new(axis: Axis, edge: fn(&Axis, Granule) -> Moment, quote: &'static str) -> Self {
        let pages = axis.whole().span().div_ceil(Self::PAGE) as usize;
        Self { axis, edge, quote, pages: vec![OnceLock::new(); pages] }
    }

    #[inline]
    pub(super) fn get(&self, Granule(granule): Granule) -> Piece<'_> {
        let (page, place) = (granule / Self::PAGE, granule % Self::PAGE);
        self.pages[page as usize].get_or_init(|| self.spell_page(page)).get(place as usize)
    }

    fn spell_page(&self, page: u32) -> Pieces {
        let spell = |granule| match (self.edge)(&self.axis, Granule(granule)) {
            Moment::Integer(time) => time.to_string(),
            moment => format!("{0}{moment}{0}", self.quote),
        };
        (page * Self::PAGE..self.axis.whole().span()).take(Self::PAGE as usize).map(spell).collect()
    }
}
