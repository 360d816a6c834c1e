//! Fuzzy itemsets and indirect associations, against a NumPy script and against SPMF.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::process::{Invocation, Run, word_after};
use super::race::{Answer, Entrant, Race};
use super::{Bench, cache, installed};

/// The terms that SPMF's fuzzy miners give every item's quantity.
const SPMF_TERMS: [&str; 3] = ["L,0,1,1,3", "M,1,2.5,2.5,4", "H,2,4,inf,inf"];

pub(super) fn races(bench: &Bench<'_>) -> Result<Vec<Race>> {
    Ok([table(bench)?, quantities(bench)?, indirect(bench)?].into_iter().flatten().collect())
}

/// A million rows of 20 numbers. Each side times itself, from the numbers in memory to the count.
fn table(bench: &Bench<'_>) -> Result<Option<Race>> {
    let name = "1M rows of 20 numbers, 6%";
    let Some(script) = bench.baseline(name, "fuzzy.py") else { return Ok(None) };
    let input = cache()?.join("fuzzy.csv");
    let script = script.argument(&input);
    if !input.exists() {
        // The script writes the table that it mines.
        script.measure(false, Duration::MAX)?;
    }
    let flags = "--layout table --min-support 6% --format count -v";
    let ours =
        Entrant::new("basketry", bench.basketry("itemsets", &input, flags), Answer::first_number())
            .timed_by(|run| Some(run.span_seconds("terms")? + run.span_seconds("mine")?));
    let peer =
        Entrant::new("fuzzy.py", script, Answer::first_number()).timed_by(|run| run.last_number());
    Ok(Some(Race { group: "fuzzy, loading apart", name: name.to_owned(), ours, peers: vec![peer] }))
}

/// Quantities in generated baskets, with SPMF's terms and its t-norm, so that results are equal.
fn quantities(bench: &Bench<'_>) -> Result<Option<Race>> {
    let (name, count) = ("T10.I4.D100K quantities 200", 200);
    let Some(spmf) = spmf(bench, name, "MFFI-Miner") else { return Ok(None) };
    let input = bench.generated("T10.I4.D100K --quantities", "quantities.csv")?;
    let (theirs, terms) = (input.with_extension("spmf"), input.with_extension("terms.csv"));
    write_for_spmf(&input, &theirs, &terms)?;

    let flags = format!(
        "--quantity quantity --fuzzy --t-norm min --min-count {count} --format csv --memberships"
    );
    let ours = bench.basketry("itemsets", &input, &flags).argument(terms);
    let spmf =
        spmf.argument(theirs).argument(cache()?.join("spmf.out")).argument(count.to_string());
    let printed = |run: &Run| word_after(&run.stdout, "MFFI count :")?.parse().ok();
    Ok(Some(Race {
        group: "SPMF",
        name: name.to_owned(),
        ours: Entrant::new("basketry", ours, Answer::Lines { header: 1 }),
        peers: vec![Entrant::new("MFFI-Miner", spmf, Answer::Printed(Box::new(printed)))],
    }))
}

/// SPMF measures dependence by confidence and not by cosine, so its results are not ours.
fn indirect(bench: &Bench<'_>) -> Result<Option<Race>> {
    let name = "T10I4D100K indirect 0.5%";
    let Some(spmf) = spmf(bench, name, "Indirect_association_rules") else { return Ok(None) };
    let Some(input) = bench.input(name, "T10I4D100K.dat")? else { return Ok(None) };
    let flags = "--min-support 0.5% --max-pair-lift none --min-dependence 0.1 --format csv";
    let spmf = spmf.argument(&input).argument(cache()?.join("spmf.out")).words("0.005 0.005 0.1");
    Ok(Some(Race {
        group: "SPMF",
        name: name.to_owned(),
        ours: Entrant::new(
            "basketry",
            bench.basketry("indirect", &input, flags),
            Answer::Lines { header: 1 },
        ),
        peers: vec![Entrant::new("Indirect", spmf, Answer::Incomparable)],
    }))
}

fn spmf(bench: &Bench<'_>, workload: &str, algorithm: &str) -> Option<Invocation> {
    bench.wants(workload).then_some(())?;
    let Some(jar) = &bench.options.spmf else {
        eprintln!("Skipping {workload}: it needs --spmf");
        return None;
    };
    Some(
        Invocation::new(installed("java")?)
            .words("-jar")
            .argument(jar)
            .words("run")
            .words(algorithm),
    )
}

/// Turns `transaction,item,quantity` into SPMF's `items:total:quantities`, and lists its terms.
fn write_for_spmf(long: &Path, baskets: &Path, terms: &Path) -> Result<()> {
    let text = fs::read_to_string(long)?;
    let rows: Vec<Vec<&str>> = text.lines().skip(1).map(|line| line.split(',').collect()).collect();
    let mut lines = String::new();
    for basket in rows.chunk_by(|a, b| a[0] == b[0]) {
        let column = |place: usize| Vec::from_iter(basket.iter().map(|row| row[place]));
        let total: Result<u32, _> = column(2).into_iter().map(str::parse::<u32>).sum();
        let total = total.context("a quantity is not whole")?;
        writeln!(lines, "{}:{total}:{}", column(1).join(" "), column(2).join(" "))?;
    }
    fs::write(baskets, lines)?;

    let items = BTreeSet::from_iter(rows.iter().map(|row| row[1]));
    let shapes = items.iter().flat_map(|item| SPMF_TERMS.map(|term| format!("{item},{term}\n")));
    Ok(fs::write(terms, "attribute,term,a,b,c,d\n".to_owned() + &String::from_iter(shapes))?)
}
