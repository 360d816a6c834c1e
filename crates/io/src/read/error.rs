//! What can go wrong in reading, and where.

use std::fmt;

use basketry_model::StorageError;

use super::Layout;
use super::number::NoNumber;
use crate::Memory;

const MAKE_RULES: &str = "make those with `basketry rules FILE -o rules.bkr`";

/// Input that cannot be read, or not without a setting that the message names.
#[derive(Debug, thiserror::Error)]
#[error("{}{}", .0.place, .0.problem)]
pub struct ReadError(Box<Located>);

#[derive(Debug)]
struct Located {
    place: Place,
    problem: Problem,
}

impl ReadError {
    /// Whether the cure is another setting, rather than another file.
    pub fn is_usage(&self) -> bool {
        use Problem::*;
        matches!(
            self.0.problem,
            UnknownLayout(_)
                | Delimiter(_)
                | UnknownEncoding(_)
                | NotFor(..)
                | TooManyTimeColumns
                | WithoutTime(_)
                | TimeZone(_)
                | TimeFormat(_)
                | Split(_)
                | NoListColumn(_)
                | NoSuchSheet { .. }
                | SeveralSheets(_)
                | SheetWithoutWorkbook
                | SeveralLists(_)
                | ListIsNoItem(_)
                | NoSuchColumn { .. }
                | RepeatedColumn { .. }
                | SameColumn(..)
                | OtherLayout(..)
                | FlagsOfTwoLayouts(..)
                | FuzzyWithoutQuantity
                | Decimal(_)
                | AmbiguousNumber(_)
                | TwinColumns { .. }
                | NoColumnsLeft
                | SnapshotAmongFiles
                | FlagOnSnapshot(_)
                | SplitNumbers(_)
                | HeaderIsData(_)
                | AmbiguousDelimiter(_)
                | AmbiguousLayout { .. }
                | AmbiguousDates(_)
                | NoTimes
                | NoSoleTime(_)
                | MixedFiles
        )
    }

    /// Whether the input is past one of the limits on its size.
    pub fn is_limit(&self) -> bool {
        matches!(
            self.0.problem,
            Problem::TooMany(..)
                | Problem::LongRow(_)
                | Problem::Expansion(_)
                | Problem::HugeWorkbook(_)
                | Problem::HugeCells(_)
                | Problem::TooSparse(_)
                | Problem::NoRoom(_)
                | Problem::NotFromDisk(..)
        )
    }

    /// Whether the fault lies with a temporary file, and not with the input.
    pub fn is_storage(&self) -> bool {
        matches!(self.0.problem, Problem::Storage(_))
    }

    /// The flags to add for the likeliest reading, as typed in a shell, if the layout is in doubt.
    pub fn likeliest_flags(&self) -> Option<&str> {
        match &self.0.problem {
            Problem::AmbiguousLayout { likeliest, .. } => likeliest.as_deref(),
            _ => None,
        }
    }

    /// Whether the input is sound, but has no transaction.
    pub fn is_without_transactions(&self) -> bool {
        matches!(self.0.problem, Problem::NoTransactions(_))
    }

    /// The same for a piece of some input, whose lines would mean nothing to the user.
    pub fn without_line(mut self) -> Self {
        self.0.place.line = None;
        self
    }

    /// Whether times were needed, and the input has no place for them.
    pub fn is_without_times(&self) -> bool {
        matches!(self.0.problem, Problem::NoTimes)
    }

    /// Whether times were needed, and no one column plainly has them.
    pub fn is_unsure_of_times(&self) -> bool {
        matches!(self.0.problem, Problem::NoSoleTime(_))
    }

    pub(super) fn in_column(mut self, column: &str) -> Self {
        self.0.place.column = Some(column.to_owned());
        self
    }

    pub(super) fn on_line(mut self, line: u32) -> Self {
        self.0.place.line = Some(line.into());
        self
    }

    /// Places an error whose line was counted from 0 within a batch of records.
    pub(super) fn in_batch(mut self, origin: Origin<'_>) -> Self {
        self.0.place.file = Some(origin.file.to_owned());
        self.0.place.line = self.0.place.line.map(|line| origin.line + line);
        self
    }
}

impl From<Problem> for ReadError {
    fn from(problem: Problem) -> Self {
        Self(Box::new(Located { place: Place::default(), problem }))
    }
}

/// A stream can fail only with an I/O error, so its own problems travel inside one.
impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Io)
    }
}

/// Where a batch of records begins.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub(super) file: &'a str,
    pub(super) line: u64,
}

#[derive(Debug, Default)]
struct Place {
    file: Option<String>,
    line: Option<u64>,
    column: Option<String>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(file) = self.file.as_ref().filter(|file| !file.is_empty()) else { return Ok(()) };
        f.write_str(file)?;
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        if let Some(column) = &self.column {
            write!(f, ", column {column}")?;
        }
        f.write_str(": ")
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error("{0}")]
    Io(std::io::Error),
    #[error("there are no transactions{}", .0.as_ref().map_or(String::new(), |why| format!("; {why}")))]
    NoTransactions(Option<String>),
    #[error("there are more than {0} {1}, which is the limit")]
    TooMany(usize, &'static str),
    #[error(
        "this data does not fit in the {0} of memory that there is; only itemsets and rules of files can work from disk"
    )]
    NoRoom(Memory),
    #[error("{0} cannot be mined from disk, and this does not fit in --memory {1}")]
    NotFromDisk(&'static str, Memory),
    #[error(transparent)]
    Storage(#[from] StorageError),
    #[error("a row is longer than the limit of {0} MiB; a quote may have been left open")]
    LongRow(usize),
    #[error("the quote that opens {0} is not closed at the end of a cell")]
    OpenQuote(Excerpt),
    #[error("{0} is not UTF-8 text; give --encoding, or save the file as UTF-8")]
    NotUtf8(Excerpt),
    #[error("{0} is not {1} text; give --encoding, or save the file as UTF-8")]
    NotEncoded(Excerpt, &'static str),
    #[error("this is not text, unless it is UTF-16 with no mark; for that, give --encoding utf-16")]
    NotText,
    #[error(transparent)]
    Arff(#[from] super::arff::Fault),
    #[error(transparent)]
    Spmf(#[from] super::spmf::Fault),
    #[error("the sparse rows leave out more than {0} values, which is the limit")]
    TooSparse(usize),
    #[error("{0} has no meaning for {1} files; drop it")]
    NotFor(&'static str, &'static str),
    #[error("the folder has no files to read")]
    EmptyFolder,
    #[error(
        "the column {0:?} has the type {1}, which cannot be read: convert it, or leave it out with --ignore"
    )]
    ColumnType(String, String),
    #[error("the {0} data is cut short or damaged: {1}")]
    Compression(&'static str, std::io::Error),
    #[error(
        "it expands to over {0} times its size, the limit; if you trust it, decompress it first"
    )]
    Expansion(u64),
    #[error("expected {expected} cells but found {found}: {row}")]
    CellCount { expected: usize, found: usize, row: Excerpt },
    #[error("{value} is not {expected}")]
    BadTime { value: Excerpt, expected: String },
    #[error("{value} is not written like {earlier} before it, and a column has one format")]
    MixedTimes { value: Excerpt, earlier: Excerpt },
    #[error("{value} {}; {advice}", match why {
        NoNumber::Text => "is not a number",
        NoNumber::NotFinite => "is not a finite number",
        NoNumber::Ambiguous => "has a comma that may mark decimals or thousands",
    })]
    Number { value: Excerpt, why: NoNumber, advice: String },
    #[error("{0} is negative, and a weight is 0 or more")]
    NegativeWeight(Excerpt),
    #[error("the corners {0} are no trapezoid: a ≤ b ≤ c ≤ d, and only an outer side can be open")]
    Corners(Excerpt),
    #[error("{name} is already on line {first}")]
    Repeated { name: Excerpt, first: u32 },
    #[error("{0} is neither yes nor no; mend it, or give --ignore {1} or --layout table")]
    NotYesOrNo(Excerpt, usize),
    #[error("this is not a whole and readable {kind}: {cause}")]
    Undecodable { kind: &'static str, cause: Excerpt },
    #[error("the workbook unpacks to more than {0} MiB, which is the limit for its size")]
    HugeWorkbook(u64),
    #[error("a few rows hold more than {0} MiB of text, which is the limit")]
    HugeCells(usize),
    #[cfg(not(all(feature = "parquet", feature = "workbooks")))]
    #[error("reading this file needs the Cargo feature `{0}`, which this build lacks")]
    Feature(&'static str),
    #[error("the name is empty")]
    NoName,
    #[error("there are no rows of {0}")]
    NoEntries(String),
    #[error("its columns are not those of the files before it")]
    OtherColumns,
    #[error("two columns both make the item {0}; rename one")]
    SharedItem(Excerpt),

    #[error("{0:?} is not a layout; the layouts are baskets, long, one-hot and table")]
    UnknownLayout(String),
    #[error("--delimiter {0:?} cannot separate cells; use an ASCII character such as , or ;")]
    Delimiter(char),
    #[error("--encoding {0:?} is not known; try utf-8, utf-16, windows-1252 or shift_jis")]
    UnknownEncoding(String),
    #[error("--time takes one column, or a column of dates and one of times of day")]
    TooManyTimeColumns,
    #[error("--sheet {name:?} is not a sheet; the sheets are {sheets}")]
    NoSuchSheet { name: String, sheets: String },
    #[error("more than one sheet has cells, so choose one with --sheet: {0}")]
    SeveralSheets(String),
    #[error("--sheet is for workbooks, and this is none")]
    SheetWithoutWorkbook,
    #[error("more than one column may hold the items, so choose one with --item: {0}")]
    SeveralLists(String),
    #[error("column {0} holds lists, which can only be items; name it with --item or --ignore")]
    ListIsNoItem(String),
    #[error("{0} has no times to read; name their column with --time")]
    WithoutTime(&'static str),
    #[error("--time-zone {0:?} is not a zone such as Europe/Paris, UTC or +02:00")]
    TimeZone(String),
    #[error(
        "--time-format {0:?} is not day-first, month-first, integer or a pattern such as %d/%m/%Y"
    )]
    TimeFormat(String),
    #[error("--split {0:?} cannot separate items; use an ASCII character such as , or ;")]
    Split(char),
    #[error("--split needs the column that lists the items, so give --item; the columns are {0}")]
    NoListColumn(String),
    #[error("{flag} {name:?} is not a column; the columns are {columns}")]
    NoSuchColumn { flag: &'static str, name: String, columns: String },
    #[error("{flag} {name:?} names more than one column, so give its number: {columns}")]
    RepeatedColumn { flag: &'static str, name: String, columns: String },
    #[error("{0} and {1} both name the column {2}")]
    SameColumn(&'static str, &'static str, Excerpt),
    #[error("{0} has no meaning in --layout {1}; drop one of the two")]
    OtherLayout(&'static str, Layout),
    #[error("{0} and {1} are for different layouts; drop one of the two")]
    FlagsOfTwoLayouts(&'static str, &'static str),
    #[error("--fuzzy makes terms of quantities; name their column with --quantity")]
    FuzzyWithoutQuantity,
    #[error("--decimal {0:?} is not a decimal mark; use . or ,")]
    Decimal(char),
    #[error("the comma in {0} may mark decimals or thousands; give --decimal ',' or --decimal '.'")]
    AmbiguousNumber(Excerpt),
    #[error("two columns are named {name}; rename one, or give --ignore {number}")]
    TwinColumns { name: Excerpt, number: usize },
    #[error("no column is left to mine; drop an --ignore")]
    NoColumnsLeft,
    #[error(transparent)]
    Snapshot(#[from] crate::container::Fault),
    #[error("a snapshot is a whole data set; give it alone, or convert all its sources together")]
    SnapshotAmongFiles,
    #[error("{0} has no meaning for a snapshot; give it to `basketry convert` when making one")]
    FlagOnSnapshot(&'static str),
    #[error(
        "these are saved rules (.bkr), not transactions; give them first to `basketry recommend`"
    )]
    RulesAsTransactions,
    #[error("this is a snapshot of transactions (.bkt), not saved rules (.bkr); {MAKE_RULES}")]
    SnapshotAsRules,
    #[error("this is not a file of saved rules (.bkr); {MAKE_RULES}")]
    NotRules,
    #[error("{0} may name one column with decimal commas; give --delimiter ';' or --no-header")]
    SplitNumbers(Excerpt),
    #[error("the first row, {0}, looks like data; give --no-header, or add a header")]
    HeaderIsData(Excerpt),
    #[error("{0} may be one item or several; give --delimiter ',' or --delimiter ' '")]
    AmbiguousDelimiter(Excerpt),
    #[error("{doubt}\nThe columns are {columns}.{advice}")]
    AmbiguousLayout {
        doubt: &'static str,
        columns: String,
        advice: String,
        likeliest: Option<String>,
    },
    #[error(
        "day and month could be swapped in every date, such as {0}; \
         give --time-format day-first or --time-format month-first"
    )]
    AmbiguousDates(Excerpt),
    #[error("--when needs times, and no one column has dates; name it with --time")]
    NoTimes,
    #[error("--when needs one column of dates, so name it with --time; the columns are {0}")]
    NoSoleTime(String),
    #[error("its layout is not that of the files before it; give --layout to read all alike")]
    MixedFiles,
}

impl Problem {
    /// A cell of the data that should be a number. The `advice` is for one that plainly is not.
    pub(super) fn number(value: &[u8], why: NoNumber, advice: String) -> Self {
        match why {
            NoNumber::Ambiguous => Self::AmbiguousNumber(Excerpt::new(value)),
            _ => Self::Number { value: Excerpt::new(value), why, advice },
        }
    }

    pub(super) fn in_file(self, file: &str) -> ReadError {
        ReadError::from(self).in_batch(Origin { file, line: 0 })
    }

    /// An error on a line of a batch, for [`ReadError::in_batch`] to place.
    pub(super) fn on_line(self, line: u32) -> ReadError {
        ReadError::from(self).on_line(line)
    }
}

/// The start of some input, quoted and escaped so that it is safe on a terminal.
#[derive(Clone, Debug)]
pub(super) struct Excerpt(String);

impl Excerpt {
    pub(super) fn new(text: impl AsRef<[u8]>) -> Self {
        const LONGEST: usize = 100;
        let text = text.as_ref();
        let start = String::from_utf8_lossy(&text[..text.len().min(LONGEST)]);
        Self(if text.len() > LONGEST { format!("{start}…") } else { start.into_owned() })
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}
