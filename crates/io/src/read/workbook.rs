//! One sheet of an xlsx, xls or ods workbook as a typed table.

use std::io::{self, Read};
use std::sync::Arc;

use calamine::{Data, ExcelDateTime, Range, Reader, SheetType, SheetVisible};
use jiff::civil::{self, DateTime};
use jiff::{SignedDuration, Span};

use super::error::Problem;
use super::guard::without_panic;
use super::input::Input;
use super::typed::{Cells, Column, Cursor, Table, Value};

const KIND: &str = "workbook";
/// Real workbooks unpack to some 5 to 50 times their size.
const MAX_RATIO: u64 = 250;
const ALWAYS_UNPACKED: u64 = 64 << 20;
const MAX_UNPACKED: u64 = 4 << 30;

pub(super) struct Sheet {
    name: String,
    cells: Arc<Range<Data>>,
}

impl Sheet {
    /// The sheet that is `wanted`, by name or number, or else the only visible one with cells.
    pub(super) fn open(mut input: Input, wanted: Option<&str>) -> Result<Self, Problem> {
        let mut bytes = Vec::new();
        input.stream.read_to_end(&mut bytes)?;
        check_unpacked_size(&bytes)?;
        let open = || calamine::open_workbook_auto_from_rs(io::Cursor::new(&bytes[..]));
        let mut book = without_panic(KIND, open)?;
        let sheets = book.sheets_metadata().to_vec();
        let mut load = |place: usize| {
            let name = sheets[place].name.clone();
            let cells = Arc::new(without_panic(KIND, || book.worksheet_range(&name))?);
            Ok::<_, Problem>(Self { name, cells })
        };
        let listing = |places: &[usize]| {
            let shown = places.iter().map(|&it| format!("{} {:?}", it + 1, sheets[it].name));
            shown.collect::<Vec<_>>().join(", ")
        };

        let places = 0..sheets.len();
        if let Some(wanted) = wanted.map(str::trim) {
            // A sheet may well be named 2024.
            let is_named =
                |&it: &usize| sheets[it].name.trim().to_lowercase() == wanted.to_lowercase();
            let numbered = || places.clone().find(|place| wanted.parse() == Ok(place + 1));
            let Some(place) = places.clone().find(is_named).or_else(numbered) else {
                let sheets = listing(&places.collect::<Vec<_>>());
                return Err(Problem::NoSuchSheet { name: wanted.to_owned(), sheets });
            };
            return load(place);
        }
        let (mut filled, mut first) = (Vec::new(), None);
        for place in places {
            if (sheets[place].typ, sheets[place].visible)
                == (SheetType::WorkSheet, SheetVisible::Visible)
            {
                let sheet = load(place)?;
                if sheet.cells.used_cells().next().is_some() {
                    filled.push(place);
                    first.get_or_insert(sheet);
                }
            }
        }
        match (first, filled.len()) {
            (Some(sheet), 1) => Ok(sheet),
            (Some(_), _) => Err(Problem::SeveralSheets(listing(&filled))),
            (None, _) => Ok(Self { name: String::new(), cells: Arc::default() }),
        }
    }
}

/// Refuses a zip bomb. The sizes that an archive declares may be false, so it is unpacked too.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), Problem> {
    let Ok(mut archive) = zip::ZipArchive::new(io::Cursor::new(bytes)) else { return Ok(()) };
    let limit = (bytes.len() as u64 * MAX_RATIO).clamp(ALWAYS_UNPACKED, MAX_UNPACKED);
    let mut room = limit;
    for place in 0..archive.len() {
        let size = without_panic(KIND, || {
            let entry = archive.by_index(place)?;
            match entry.size() {
                declared if declared > room => Ok(declared),
                _ => io::copy(&mut entry.take(room + 1), &mut io::sink()),
            }
        })?;
        room = room.checked_sub(size).ok_or(Problem::HugeWorkbook(limit >> 20))?;
    }
    Ok(())
}

impl Table for Sheet {
    fn describe(&self) -> String {
        let errors = self.cells.cells().filter(|(.., cell)| matches!(cell, Data::Error(_)));
        match errors.count() {
            0 => format!("sheet {:?}", self.name),
            1 => format!("sheet {:?} (1 error cell read as empty)", self.name),
            count => format!("sheet {:?} ({count} error cells read as empty)", self.name),
        }
    }

    fn columns(&self) -> Vec<Column> {
        vec![Column::default(); self.cells.width()]
    }

    /// The empty rows at the top count, so that messages give the sheet's own row numbers.
    fn parts(&self) -> Vec<usize> {
        self.cells.end().map(|(last_row, _)| last_row as usize + 1).into_iter().collect()
    }

    fn cursor(&self, _: usize, column: usize) -> Result<Box<dyn Cursor>, Problem> {
        let column = self.cells.start().map_or(0, |(_, first)| first) + column as u32;
        Ok(Box::new(SheetCursor { cells: self.cells.clone(), row: 0, column }))
    }
}

struct SheetCursor {
    cells: Arc<Range<Data>>,
    row: u32,
    column: u32,
}

impl Cursor for SheetCursor {
    fn read(&mut self, rows: usize, cells: &mut Cells<'_>) -> Result<(), Problem> {
        for _ in 0..rows {
            cells.push(self.cells.get_value((self.row, self.column)).map_or(Value::Null, value));
            self.row += 1;
        }
        Ok(())
    }
}

fn value(cell: &Data) -> Value<'_> {
    match cell {
        Data::Empty | Data::Error(_) => Value::Null,
        Data::String(text) => Value::Text(text.as_bytes()),
        &Data::Int(number) => Value::Integer(number),
        &Data::Float(number) => Value::Float(number),
        &Data::Bool(is_true) => Value::Boolean(is_true),
        Data::DateTime(serial) => serial_date(serial).unwrap_or(Value::Float(serial.as_f64())),
        Data::DateTimeIso(text) => {
            text.parse().map_or(Value::Text(text.as_bytes()), |moment| Value::Moment(moment, None))
        }
        // OpenDocument keeps a time of day as the time since midnight.
        Data::DurationIso(text) => (text.parse::<Span>().ok())
            .and_then(|since| civil::Time::midnight().checked_add(since).ok())
            .map_or(Value::Text(text.as_bytes()), Value::TimeOfDay),
    }
}

/// A number of days since 1900 or 1904, to the nearest second: 09:00 may be stored as 08:59:59.999.
fn serial_date(serial: &ExcelDateTime) -> Option<Value<'static>> {
    let (year, month, day, hour, minute, second, milli) = serial.to_ymd_hms_milli();
    let time = civil::Time::new(hour as i8, minute as i8, second as i8, 0).ok()?;
    let rounding = SignedDuration::from_secs((milli >= 500).into());
    if (0.0..1.0).contains(&serial.as_f64()) {
        return Some(Value::TimeOfDay(time.wrapping_add(rounding)));
    }
    let date = civil::Date::new(year as i16, month as i8, day as i8).ok()?;
    let moment = DateTime::from_parts(date, time).checked_add(rounding).ok()?;
    (!serial.is_duration()).then_some(Value::Moment(moment, None))
}
