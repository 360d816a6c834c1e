//! Loading a long CSV and grouping it into baskets: against Polars, and against our own snapshot.
//! Each side times itself, and then counts the items that are in 1% of the baskets.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::race::{Answer, Entrant, Race};
use super::{Bench, cache};

const POLARS: &str = "
import sys, time, polars as pl
path, id, item, *text = sys.argv[1:]
start = time.perf_counter()
lines = pl.scan_csv(path, schema_overrides=dict.fromkeys(text, pl.String))
baskets = lines.group_by(id).agg(item).collect()
seconds = time.perf_counter() - start
counts = baskets[item].list.unique().explode().value_counts()['count']
print((counts * 100 >= len(baskets)).sum(), seconds)
";

pub(super) fn races(bench: &Bench<'_>) -> Result<Vec<Race>> {
    let (retail, large) = ("online-retail loading", "1 GB loading");
    let generated = || bench.generated("T10.I4.D8M --format csv", "T10.I4.D8M.csv");
    let files: [(_, Option<PathBuf>, _, _, _); 2] = [
        (
            retail,
            bench.input(retail, "online-retail.csv")?,
            "InvoiceNo",
            "StockCode",
            "InvoiceNo StockCode",
        ),
        (large, bench.wants(large).then(generated).transpose()?, "transaction", "item", ""),
    ];
    let (mut against_polars, mut snapshots) = (Vec::new(), Vec::new());
    // Polars has to be told of columns that begin with numbers and turn out to be text.
    for (name, csv, id, item, text_columns) in files {
        let Some(csv) = csv else { continue };
        let columns = format!("--id {id} --item {item}");
        let polars = bench.python(POLARS, "polars").map(|script| {
            Entrant::new(
                "Polars",
                script.argument(&csv).argument(id).argument(item).words(text_columns),
                Answer::first_number(),
            )
            .timed_by(|run| run.last_number())
        });
        against_polars.push(Race {
            group: "loading",
            name: name.to_owned(),
            ours: loading(bench, "basketry", &csv, &columns),
            peers: Vec::from_iter(polars),
        });

        let snapshot = cache()?.join(format!("{id}.bkt"));
        let convert = bench.basketry("convert", &csv, &columns).words("-o").argument(&snapshot);
        convert.measure(false, Duration::MAX)?;
        snapshots.push(Race {
            group: "loading a snapshot",
            name: name.to_owned(),
            ours: loading(bench, "basketry", &snapshot, ""),
            peers: vec![loading(bench, "its CSV", &csv, &columns)],
        });
    }
    against_polars.append(&mut snapshots);
    Ok(against_polars)
}

fn loading(bench: &Bench<'_>, name: &str, file: &Path, columns: &str) -> Entrant {
    let flags = format!("{columns} --min-support 1% --max-length 1 --format count -v");
    Entrant::new(name, bench.basketry("itemsets", file, &flags), Answer::first_number())
        .timed_by(|run| run.span_seconds("read"))
}
