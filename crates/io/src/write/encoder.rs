//! One row as one line of CSV, JSON or FIMI text.

use std::io;

use basketry_model::{Axis, Field, ItemId, MeasureKind, Offer, OfferPart, Row, Schema};

use super::Format;
use super::spelling::{self, Dates, FimiWords, Names};
use super::text::{Pieces, Text};

/// Turns rows into lines. All threads share one.
#[derive(Debug)]
pub(super) enum Encoder {
    Fimi(FimiWords),
    Records(Box<Records>),
}

impl Encoder {
    pub(super) fn new(schema: &Schema, format: Format) -> io::Result<Self> {
        let refuse = |reason| Err(io::Error::new(io::ErrorKind::InvalidInput, reason));
        let plain = |field| matches!(field, Field::Left | Field::Measure(_));
        match format {
            Format::Csv => Ok(Self::Records(Box::new(Records::new(schema, Syntax::Csv)))),
            Format::Jsonl => Ok(Self::Records(Box::new(Records::new(schema, Syntax::Json)))),
            Format::Fimi if schema.columns.iter().all(|column| plain(column.field)) => {
                Ok(Self::Fimi(FimiWords::new(&schema.catalog, schema.transactions)))
            }
            Format::Fimi => refuse("the fimi format has no place for rules, periods or mediators"),
            _ => refuse("only csv, jsonl and fimi can be streamed"),
        }
    }

    /// What comes before the first row, even if there is none.
    pub(super) fn header(&self) -> String {
        match self {
            Self::Records(records) if records.syntax == Syntax::Csv => {
                let names = records.schema.columns.iter().map(|column| column.name);
                names.collect::<Vec<_>>().join(",") + "\n"
            }
            _ => String::new(),
        }
    }

    #[inline]
    pub(super) fn push_row(&self, row: &Row<'_>, text: &mut Text) {
        match self {
            Self::Fimi(words) => {
                words.push_names(row.left, text);
                words.push_ending(row.count, text);
            }
            Self::Records(records) => records.push_row(row, None, &mut [], text),
        }
    }

    /// The same for a run of sorted rows, whose numbers are often those of the row above.
    pub(super) fn push_rows(&self, rows: &[Row<'_>], offers: &[Offer<'_>], text: &mut Text) {
        let Self::Records(records) = self else {
            return rows.iter().for_each(|row| self.push_row(row, text));
        };
        let mut above = vec![None; records.schema.columns.len()];
        for (place, row) in rows.iter().enumerate() {
            records.push_row(row, offers.get(place), &mut above, text);
        }
    }
}

/// A number, and where it was spelled.
#[derive(Clone, Copy)]
struct Spelled {
    bits: u64,
    start: usize,
    len: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Syntax {
    Csv,
    Json,
}

/// The formats that have a cell for each column.
#[derive(Debug)]
pub(super) struct Records {
    schema: Schema,
    syntax: Syntax,
    /// What stands before each cell, and last what ends the line.
    joints: Pieces,
    names: Names,
    /// The starts and the ends of the granules.
    dates: Option<[Dates; 2]>,
    /// For CSV, whether a cell needs quotes even when it holds this item alone.
    quoted: Vec<bool>,
}

impl Records {
    fn new(schema: &Schema, syntax: Syntax) -> Self {
        let names = schema.catalog.ids().map(|item| schema.catalog.name(item));
        let (spell, comma, quote, line_end): (fn(&str) -> String, _, _, _) = match syntax {
            Syntax::Csv => (spelling::csv_name, ", ", "", "\n"),
            Syntax::Json => (spelling::json_string, ",", "\"", "}\n"),
        };
        let joints =
            schema.columns.iter().enumerate().map(|(place, column)| match (syntax, place) {
                (Syntax::Csv, 0) => String::new(),
                (Syntax::Csv, _) => ",".to_owned(),
                (Syntax::Json, 0) => format!("{{{}:", spell(column.name)),
                (Syntax::Json, _) => format!(",{}:", spell(column.name)),
            });
        let dates = |axis| [Axis::start_of, Axis::end_of].map(|edge| Dates::new(axis, edge, quote));
        Self {
            schema: schema.clone(),
            syntax,
            joints: joints.chain([line_end.to_owned()]).collect(),
            names: Names::new(&schema.catalog, |name, text| {
                text.push_bytes((spell(name) + comma).as_bytes())
            }),
            dates: schema.axis.map(dates),
            quoted: names.map(spelling::needs_quotes).collect(),
        }
    }

    /// `above` has the latest number of each column, or is empty.
    fn push_row(
        &self,
        row: &Row<'_>,
        offer: Option<&Offer<'_>>,
        above: &mut [Option<Spelled>],
        text: &mut Text,
    ) {
        let period = self.dates.as_ref().zip(row.period);
        for (place, column) in self.schema.columns.iter().enumerate() {
            text.push::<32>(self.joints.get(place));
            match (column.field, period) {
                (Field::Left, _) => self.push_itemset(row.left, text),
                (Field::Right | Field::Mediator, _) => self.push_itemset(row.right, text),
                (Field::Offer(part), _) => match offer {
                    Some(offer) => self.push_offer(offer, part, text),
                    None => self.push_missing(text),
                },
                (Field::Dependences, _) => self.push_two(row.dependences(), text),
                (Field::Measure(measure), _) => {
                    let (value, start) = ((measure.value)(row, &self.schema), text.len());
                    match above.get_mut(place) {
                        Some(Some(same)) if same.bits == value.to_bits() => {
                            text.repeat(same.start, same.len)
                        }
                        latest => {
                            self.push_number(value, measure.kind, text);
                            if let Some(latest) = latest {
                                *latest = Some(Spelled {
                                    bits: value.to_bits(),
                                    start,
                                    len: text.len() - start,
                                });
                            }
                        }
                    }
                }
                (Field::Start, Some(([starts, _], period))) => {
                    text.push::<32>(starts.get(period.interval.start));
                }
                (Field::End, Some(([_, ends], period))) => {
                    text.push::<32>(ends.get(period.interval.end));
                }
                (Field::Start | Field::End, None) => self.push_missing(text),
            }
        }
        text.push::<8>(self.joints.get(self.schema.columns.len()));
    }

    /// In CSV the item keeps the braces of a list, so that no name is taken for a formula.
    fn push_offer(&self, offer: &Offer<'_>, part: OfferPart, text: &mut Text) {
        match (part, self.syntax) {
            (OfferPart::Number, _) => spelling::push_count(offer.number.into(), text),
            (OfferPart::Basket, _) => self.push_itemset(offer.basket, text),
            (OfferPart::Item, Syntax::Csv) => self.push_itemset(&[offer.item], text),
            (OfferPart::Item, Syntax::Json) => self.push_list(&[offer.item], b"", 1, b"", text),
        }
    }

    fn push_itemset(&self, items: &[ItemId], text: &mut Text) {
        match (self.syntax, items) {
            (Syntax::Json, _) => self.push_list(items, b"[", 1, b"]", text),
            (Syntax::Csv, [item]) if !self.quoted[item.index()] => {
                self.push_list(items, b"{", 2, b"}", text);
            }
            (Syntax::Csv, _) => self.push_list(items, b"\"{", 2, b"}\"", text),
        }
    }

    /// The `comma` bytes after the last name are taken back.
    #[inline(always)]
    fn push_list(
        &self,
        items: &[ItemId],
        open: &[u8],
        comma: usize,
        close: &[u8],
        text: &mut Text,
    ) {
        text.push_bytes(open);
        self.names.push(items, text);
        text.truncate(text.len() - comma * usize::from(!items.is_empty()));
        text.push_bytes(close);
    }

    fn push_two(&self, [first, second]: [f64; 2], text: &mut Text) {
        let [open, comma, close] = match self.syntax {
            Syntax::Json => ["[", ",", "]"],
            Syntax::Csv => ["\"[", ", ", "]\""],
        };
        for (lead, value) in [(open, first), (comma, second)] {
            text.push_bytes(lead.as_bytes());
            self.push_number(value, MeasureKind::Score, text);
        }
        text.push_bytes(close.as_bytes());
    }

    fn push_number(&self, value: f64, kind: MeasureKind, text: &mut Text) {
        if self.syntax == Syntax::Json && !value.is_finite() {
            self.push_missing(text);
        } else if kind == MeasureKind::Count {
            spelling::push_count(value, text);
        } else {
            spelling::push_float(value, text);
        }
    }

    fn push_missing(&self, text: &mut Text) {
        if self.syntax == Syntax::Json {
            text.push_bytes(b"null");
        }
    }
}
