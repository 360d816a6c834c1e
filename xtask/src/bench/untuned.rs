//! The classic races on inputs that the engine was not tuned to: other counts, the same files with
//! their rows shuffled and their items renamed, and generated data of growing size.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use basketry_queue::Random;

use super::classic::{DENSE, SPARSE, Workload, in_every_mode};
use super::race::Race;
use super::{Bench, cache};

const DISGUISED: [(&str, u32, &[&str]); 6] = [
    ("chess", 1100, DENSE),
    ("mushroom", 120, DENSE),
    ("connect", 36_000, DENSE),
    ("retail", 10, SPARSE),
    ("T10I4D100K", 15, SPARSE),
    ("BMS-WebView-1", 35, SPARSE),
];
const GENERATED: [(&str, u32); 3] =
    [("T40.I10.D100K", 500), ("T10.I4.D1M", 1000), ("T10.I4.D10M", 10_000)];

pub(super) fn races(bench: &Bench<'_>) -> Result<Vec<Race>> {
    let mut workloads = Vec::new();
    for (file, count, variants) in DISGUISED {
        let name = format!("{file} {count}, disguised");
        let Some(original) = bench.input(&name, &format!("{file}.dat"))? else { continue };
        workloads.push(Workload { name, input: disguise(&original, file)?, count, variants });
    }
    for (shape, count) in GENERATED {
        let name = format!("{shape} {count}");
        if bench.wants(&name) {
            let input = bench.generated(shape, &format!("{shape}.dat"))?;
            workloads.push(Workload { name, input, count, variants: SPARSE });
        }
    }
    in_every_mode(bench, &workloads)
}

/// Shuffles the rows, and the items of each, and gives every item another number.
fn disguise(original: &Path, name: &str) -> Result<PathBuf> {
    /// Multiplying modulo a prime above every item's number keeps the items apart.
    const PRIME: u64 = 99_991;
    let path = cache()?.join(format!("{name}-disguised.dat"));
    let (text, mut random) = (fs::read_to_string(original)?, Random::new(1));
    let mut rows = Vec::from_iter(text.lines());
    rows.sort_by_cached_key(|_| random.seed());
    let mut out = BufWriter::new(File::create(&path)?);
    for row in rows {
        let mut items = Vec::from_iter(row.split_whitespace());
        items.sort_by_cached_key(|_| random.seed());
        for item in items {
            write!(out, "{} ", item.parse::<u64>()? * 7919 % PRIME)?;
        }
        writeln!(out)?;
    }
    out.flush()?;
    Ok(path)
}
