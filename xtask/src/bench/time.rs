//! Seasonal itemsets in the Online Retail invoices. No other miner finds periods, so the peers are
//! baselines: a script that mines every seven-day window, and a plain search for periods.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::process::{Invocation, Run, word_after};
use super::race::{Answer, Entrant, Race};
use super::{Bench, cache, installed};

pub(super) const PERIODS: &str =
    "--id InvoiceNo --item StockCode --time InvoiceDate --when periods";
pub(super) const MANY: &str = "--min-support 1% --min-count 10 --max-length 3 --format count";

/// Writes the plain search's input: a line of `day item item ...` for each invoice, by day.
const NUMBER_BASKETS: &str = "
import csv, datetime, sys
days, baskets, numbers = {}, {}, {}
for row in csv.DictReader(open(sys.argv[1], encoding='utf-8')):
    day = datetime.date.fromisoformat(row['InvoiceDate'][:10]).toordinal()
    days[row['InvoiceNo']] = min(day, days.get(row['InvoiceNo'], day))
    baskets.setdefault(row['InvoiceNo'], []).append(numbers.setdefault(row['StockCode'], len(numbers)))
first = min(days.values())
with open(sys.argv[2], 'w') as out:
    for invoice in sorted(days, key=days.get):
        print(days[invoice] - first, *baskets[invoice], file=out)
";

pub(super) fn races(bench: &Bench<'_>) -> Result<Vec<Race>> {
    let names =
        ["online-retail periods 2%", "online-retail periods 1%", "online-retail by the minute"];
    let mut races = Vec::new();
    for name in names {
        let Some(input) = bench.input(name, "online-retail.csv")? else { continue };
        let ours = |flags: &str| bench.basketry("itemsets", &input, &format!("{PERIODS} {flags}"));
        let counting = |flags: &str| Entrant::new("basketry", ours(flags), Answer::first_number());
        let (ours, peer) = if name == names[0] {
            let written = ours("--min-support 2% --format csv");
            // Fixed windows miss most of the itemsets.
            let windows = |script: Invocation| {
                Entrant::new("windows.py", script.argument(&input), Answer::Incomparable)
            };
            (
                Entrant::new("basketry", written, Answer::Lines { header: 1 }),
                bench.baseline(name, "windows.py").map(windows),
            )
        } else if name == names[1] {
            (counting(MANY), plain_search(bench, &input)?)
        } else {
            let by_day = Entrant::new("by the day", ours(MANY), Answer::Incomparable);
            (counting(&format!("{MANY} --granule minute --min-span 10080")), Some(by_day))
        };
        races.push(Race {
            group: "time",
            name: name.to_owned(),
            ours,
            peers: Vec::from_iter(peer),
        });
    }
    Ok(races)
}

/// The program `periods`, whose arguments are a support as a fraction, a span, a count and a length.
fn plain_search(bench: &Bench<'_>, input: &Path) -> Result<Option<Entrant>> {
    let Some((program, script)) = installed("periods").zip(bench.python(NUMBER_BASKETS, "csv"))
    else {
        return Ok(None);
    };
    let baskets = cache()?.join("online-retail-days.txt");
    script.argument(input).argument(&baskets).measure(false, Duration::MAX)?;
    let search = Invocation::new("sh").argument("-c").argument(r#"exec "$0" 1 100 7 10 3 < "$1""#);
    let printed = |run: &Run| word_after(&run.stdout, "periods")?.parse().ok();
    Ok(Some(Entrant::new(
        "periods",
        search.argument(program).argument(baskets),
        Answer::Printed(Box::new(printed)),
    )))
}
