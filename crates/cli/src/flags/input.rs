//! The flags that say how a file is read.

use basketry::io::{Layout, ReadOptions};
use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Input (COL is a column's name, or its number from 1)")]
pub(crate) struct Input {
    /// A row is one transaction (baskets, one-hot), one item of it (long) or a record (table)
    #[arg(long)]
    layout: Option<Layout>,
    /// The column, or columns, that tell transactions apart
    #[arg(long, value_name = "COL", value_delimiter = ',')]
    id: Vec<String>,
    /// The column of items
    #[arg(long, value_name = "COL")]
    item: Option<String>,
    /// The character between items, when the --item column holds whole baskets
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    split: Option<char>,
    /// The column of names to show for the items
    #[arg(long, value_name = "COL")]
    label: Option<String>,
    /// The column of quantities; rows with 0 or less are returns, and left out
    #[arg(long, value_name = "COL")]
    quantity: Option<String>,
    /// Give each item fuzzy terms from its summed quantities
    #[arg(long)]
    fuzzy: bool,
    /// Columns to leave out
    #[arg(long, value_name = "COL", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Columns of a table that get fuzzy terms, however few their values
    #[arg(long, value_name = "COL", value_delimiter = ',')]
    numeric: Vec<String>,
    /// Columns of a table whose values are items, even if they are numbers
    #[arg(long, value_name = "COL", value_delimiter = ',')]
    categorical: Vec<String>,
    /// The column of times, or DATE,TIME for two
    #[arg(long, value_name = "COL", value_delimiter = ',')]
    time: Vec<String>,
    /// day-first, month-first, integer, or a pattern like %d/%m/%Y
    #[arg(long, value_name = "FORMAT")]
    time_format: Option<String>,
    /// Convert times that have an offset to this zone, such as Europe/Paris or +02:00
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    time_zone: Option<String>,
    /// The first row is data
    #[arg(long)]
    no_header: bool,
    /// The character between cells, or tab, or space
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<char>,
    /// The encoding of text, such as windows-1250, in place of a guess
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The sheet of a workbook, by name or number
    #[arg(long, value_name = "SHEET")]
    sheet: Option<String>,
    /// The mark before decimals, where 1,234 could be read in two ways
    #[arg(long, value_name = "CHAR")]
    decimal: Option<char>,
}

impl Input {
    pub(crate) fn read_options(&self, needs_time: bool) -> ReadOptions {
        ReadOptions {
            layout: self.layout,
            id: self.id.clone(),
            item: self.item.clone(),
            split: self.split,
            label: self.label.clone(),
            quantity: self.quantity.clone(),
            fuzzy: self.fuzzy,
            ignore: self.ignore.clone(),
            numeric: self.numeric.clone(),
            categorical: self.categorical.clone(),
            time: self.time.clone(),
            time_format: self.time_format.clone(),
            needs_time,
            time_zone: self.time_zone.clone(),
            no_header: self.no_header,
            delimiter: self.delimiter,
            encoding: self.encoding.clone(),
            sheet: self.sheet.clone(),
            decimal: self.decimal,
        }
    }
}

/// A tab is hard to type in a shell, so it has names.
fn delimiter(text: &str) -> Result<char, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "tab" | "\\t" => Ok('\t'),
        "space" => Ok(' '),
        _ => text.parse().map_err(|_| "give one character, or tab, or space"),
    }
}
