//! One generated shop in every form that there is a reader for, beside a table of numbers.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use basketry_queue::Random;
use flate2::{Compression, write::GzEncoder};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::bench::process::Invocation;
use crate::bench::{Bench, cache};

/// No other benchmark has this shape or this seed.
const SHOP: &str =
    "--seed 4711 --items 1500 --names --quantities --seasons 12 --lifespans 12 --hours 6";
const TO_PARQUET: &str = "import sys, pyarrow.csv, pyarrow.parquet
pyarrow.parquet.write_table(pyarrow.csv.read_csv(sys.argv[1]), sys.argv[2])";

/// The folder of inputs for one size, and an item that is in them.
pub(super) struct Inputs {
    pub(super) folder: PathBuf,
    pub(super) item: String,
}

pub(super) fn make(bench: &Bench<'_>, transactions: u32) -> Result<Inputs> {
    let folder = cache()?.join(format!("wide-{transactions}"));
    // It is written last, so that half a folder is never taken for a whole one.
    let marker = folder.join("item.txt");
    if !marker.exists() {
        fs::create_dir_all(&folder)?;
        by_basketry(bench, &folder, transactions)?;
        let sales = fs::read_to_string(folder.join("sales.csv"))?;
        respell(&folder, &sales)?;
        workbook(&folder)?;
        fs::write(folder.join("table.csv"), table(transactions))?;
        if let Some(python) = bench.python(TO_PARQUET, "pyarrow") {
            let paths = ["sales.csv", "sales.parquet"].map(|name| folder.join(name));
            python.argument(&paths[0]).argument(&paths[1]).measure(false, Duration::MAX)?;
        }
        let mut items = sales.lines().skip(1).take(200).filter_map(|line| line.split(',').nth(2));
        let item = items.next().context("no item")?;
        let weights = std::collections::BTreeSet::from_iter(items.map(|it| format!("{it},2\n")));
        fs::write(folder.join("weights.csv"), String::from_iter(weights))?;
        fs::write(&marker, item)?;
    }
    Ok(Inputs { item: fs::read_to_string(marker)?, folder })
}

fn by_basketry(bench: &Bench<'_>, folder: &Path, transactions: u32) -> Result<()> {
    for command in [
        &format!("generate T8.I3.D{transactions} {SHOP} -o IN/sales.csv"),
        &format!("generate T8.I3.D{transactions} --seed 4711 --items 1500 -o IN/baskets.dat"),
        &format!("generate T8.I3.D{transactions} --seed 4711 --items 60 -o IN/narrow.dat"),
        "convert IN/sales.csv -o IN/sales.bkt",
        "convert IN/sales.bkt --to baskets -o IN/baskets.csv",
        "convert IN/narrow.dat --to one-hot -o IN/one-hot.csv",
        "convert IN/narrow.dat -o IN/baskets.arff",
        "rules IN/sales.bkt --min-support 0.3% --min-count 10 -o IN/rules.bkr",
    ] {
        let words = command.split_whitespace().map(|word| place(word, folder));
        words
            .fold(Invocation::new(&bench.binary), Invocation::argument)
            .measure(false, Duration::MAX)?;
    }
    Ok(())
}

/// A word of a command, with `folder` in place of `IN`.
pub(super) fn place(word: &str, folder: &Path) -> PathBuf {
    word.strip_prefix("IN/").map_or_else(|| word.into(), |name| folder.join(name))
}

fn respell(folder: &Path, sales: &str) -> Result<()> {
    let zipped = File::create(folder.join("sales.csv.gz"))?;
    GzEncoder::new(zipped, Compression::fast()).write_all(sales.as_bytes())?;
    let units = "\u{feff}".encode_utf16().chain(sales.encode_utf16());
    fs::write(folder.join("utf-16.csv"), Vec::from_iter(units.flat_map(u16::to_le_bytes)))?;

    let (mut lines, mut random) = (Vec::from_iter(sales.split_inclusive('\n')), Random::new(1));
    for last in (2..lines.len()).rev() {
        lines.swap(last, 1 + random.below(last));
    }
    Ok(fs::write(folder.join("shuffled.csv"), lines.concat())?)
}

/// The baskets as the least that a reader of xlsx needs.
fn workbook(folder: &Path) -> Result<()> {
    let mut sheet = String::from("<worksheet><sheetData>");
    for line in fs::read_to_string(folder.join("baskets.csv"))?.lines() {
        sheet += "<row>";
        for item in line.split(',') {
            write!(sheet, r#"<c t="inlineStr"><is><t>{item}</t></is></c>"#)?;
        }
        sheet += "</row>";
    }
    sheet += "</sheetData></worksheet>";
    let link = |kind: &str, target: &str| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(
            r#"<Relationships><Relationship Id="r" Type="{kinds}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let mut zip = ZipWriter::new(File::create(folder.join("baskets.xlsx"))?);
    for (name, text) in [
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")[..]),
        (
            "xl/workbook.xml",
            r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="a" r:id="r"/></sheets></workbook>"#,
        ),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/a.xml")),
        ("xl/worksheets/a.xml", &sheet),
    ] {
        zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1)))?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish().map(drop)?)
}

/// Eight numbers that follow two hidden ones, and two categories.
fn table(rows: u32) -> String {
    let (mut text, mut random) = (String::from("a,b,c,d,e,f,g,h,kind,region\n"), Random::new(4711));
    for _ in 0..rows {
        let hidden = [random.below(500), random.below(500)];
        for column in 0..8 {
            text += &format!("{:.1},", (hidden[column % 2] + random.below(700)) as f64 / 10.0);
        }
        text += &format!("k{},r{}\n", hidden[0] / 200, random.below(6));
    }
    text
}
