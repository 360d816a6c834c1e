//! Transactions and the planted truth as text.

use std::io::{self, Write};
use std::str::FromStr;

use crate::{Error, Generator, Planted, When};

const CHUNK_BYTES: usize = 1 << 16;

/// How transactions are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A line for each transaction, with the numbers of its items and nothing else.
    Fimi,
    /// A row for each item sold: `transaction`, `time` if any, `item`, and `quantity` if any.
    Csv,
}

impl FromStr for Format {
    type Err = Error;

    /// Reads a format's name or its files' extension.
    fn from_str(text: &str) -> Result<Self, Error> {
        match text.to_ascii_lowercase().as_str() {
            "fimi" | "dat" => Ok(Self::Fimi),
            "csv" => Ok(Self::Csv),
            _ => Err(Error::Format(text.to_owned())),
        }
    }
}

impl Generator {
    /// Whether the transactions are numbered items and no more, so that FIMI loses nothing.
    pub fn fits_fimi(&self) -> bool {
        !(self.options.is_timed() || self.options.quantities || self.options.names)
    }

    /// Writes the remaining transactions, and gives their number and the sum of their sizes.
    ///
    /// # Errors
    ///
    /// If `output` fails.
    pub fn write(&mut self, format: Format, mut output: impl Write) -> io::Result<Written> {
        let names: Vec<String> = self.names().map(str::to_owned).collect();
        let mut text = Vec::with_capacity(2 * CHUNK_BYTES);
        if format == Format::Csv {
            let time = if self.options.is_timed() { "time," } else { "" };
            let quantity = if self.options.quantities { ",quantity" } else { "" };
            writeln!(text, "transaction,{time}item{quantity}")?;
        }
        let mut written = Written { transactions: 0, items: 0 };
        let (mut digits, mut row_start) = (itoa::Buffer::new(), Vec::new());
        while let Some(basket) = self.next_basket() {
            written.transactions += 1;
            written.items += basket.items.len() as u64;
            match format {
                Format::Fimi => {
                    for &item in basket.items {
                        text.extend_from_slice(digits.format(item).as_bytes());
                        text.push(b' ');
                    }
                    text.pop();
                    text.push(b'\n');
                }
                Format::Csv => {
                    row_start.clear();
                    write!(row_start, "{},", written.transactions)?;
                    if let Some(time) = basket.time {
                        write!(row_start, "{},", time.to_civil())?;
                    }
                    for (position, &item) in basket.items.iter().enumerate() {
                        text.extend_from_slice(&row_start);
                        text.extend_from_slice(names[item as usize].as_bytes());
                        if let Some(&quantity) = basket.quantities.get(position) {
                            text.push(b',');
                            text.extend_from_slice(digits.format(quantity).as_bytes());
                        }
                        text.push(b'\n');
                    }
                }
            }
            if text.len() >= CHUNK_BYTES {
                output.write_all(&text)?;
                text.clear();
            }
        }
        output.write_all(&text)?;
        Ok(written)
    }
}

/// How much was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Written {
    /// The number of transactions.
    pub transactions: u64,
    /// The sum of their sizes.
    pub items: u64,
}

/// Writes what was planted as CSV: `kind`, `items`, `first`, `last` and `share`.
///
/// # Errors
///
/// If `output` fails.
pub fn write_truth(truth: &[Planted], mut output: impl Write) -> io::Result<()> {
    writeln!(output, "kind,items,first,last,share")?;
    for Planted { items, when, share } in truth {
        let (kind, ends) = match when {
            When::Lifespan { first, last } => ("lifespan", format!("{first},{last}")),
            When::Season { first, last } => ("season", format!("{first},{last}")),
            When::Hours { first, last } => ("hours", format!("{first},{last}")),
            When::Weekends => ("weekdays", "Saturday,Sunday".to_owned()),
        };
        writeln!(output, "{kind},\"{{{}}}\",{ends},{share}", items.join(", "))?;
    }
    Ok(())
}
