//! Workbooks, as openpyxl, xlwt and odfpy save them.

use std::io::{Cursor, Write};

use super::typed::{sample, timed, times};
use super::{Blame, ReadOptions, assert_refused, load, no_options, shown};

const XLSX: &str = "sales-1904.xlsx";

fn sheet(name: &str) -> ReadOptions {
    ReadOptions { sheet: Some(name.to_owned()), ..no_options() }
}

#[test]
fn titles_numbers_dates_and_times_read_alike_in_every_format() {
    for (name, sheet) in
        [(XLSX, Some("sales".to_owned())), ("sales.xls", None), ("sales.ods", None)]
    {
        let loaded = load(name, sample(name), &ReadOptions { sheet, ..timed() }).unwrap();
        assert_eq!(times(&loaded), ["2024-03-04 09:00", "2024-04-03 17:45"], "{name}");
        let reading = loaded.reading.to_string();
        assert!(reading.contains("1 row of titles"), "{reading}");
        assert_eq!(reading.contains("1 error cell"), name == XLSX, "{reading}");
        assert_eq!(shown(Ok(loaded)), "tea+85123 / tea", "{name}");
    }
}

#[test]
fn one_of_several_sheets_must_be_chosen() {
    let read = |options| load(XLSX, sample(XLSX), &options);
    assert_refused(read(no_options()), Blame::Usage, r#"--sheet: 1 "Sales", 3 "Lists""#);
    assert_refused(read(sheet("4")), Blame::Usage, r#"2 "Empty""#);
    assert_refused(read(sheet("Empty")), Blame::Input, "no transactions");
    assert_eq!(shown(read(sheet("3"))), "tea+jam / jam");
    assert_refused(load("a.csv", "a,b\n", &sheet("1")), Blame::Usage, "--sheet is for workbooks");
}

#[test]
fn a_message_gives_the_row_number_that_the_sheet_shows() {
    let options = ReadOptions { quantity: Some("Date".to_owned()), ..no_options() };
    assert_refused(
        load("a.xls", sample("sales.xls"), &options),
        Blame::Input,
        "line 5, column Date",
    );
}

#[test]
fn a_damaged_workbook_is_refused() {
    for name in [XLSX, "sales.xls", "sales.ods"] {
        let bytes = sample(name);
        let cut = load(name, &bytes[..bytes.len() / 3], &no_options());
        assert_refused(cut, Blame::Input, "not a whole and readable workbook");
    }
}

#[test]
fn a_zip_bomb_is_refused_by_the_size_that_it_declares() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("xl/sharedStrings.xml", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(b"<sst/>").unwrap();
    let mut bytes = archive.finish().unwrap().into_inner();
    let size = memchr::memmem::find(&bytes, b"PK\x01\x02").unwrap() + 24;
    bytes[size..size + 4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    assert!(load("a.xlsx", bytes, &no_options()).unwrap_err().is_limit());
}
