//! Seasonal itemsets in the Online Retail invoices. No other miner finds periods, so the peer is
//! what an analyst would write: a script that mines every seven-day window.

use anyhow::Result;

use super::Bench;
use super::race::{Answer, Entrant, Race};

const WORKLOAD: &str = "online-retail periods 2%";
const FLAGS: &str = "--id InvoiceNo --item StockCode --time InvoiceDate --when periods \
                     --min-support 2% --format csv";
const BASELINE: &str = "windows.py";

pub(super) fn races(bench: &Bench<'_>) -> Result<Vec<Race>> {
    let Some(input) = bench.input(WORKLOAD, "online-retail.csv")? else { return Ok(Vec::new()) };
    let Some(script) = bench.baseline(WORKLOAD, BASELINE) else { return Ok(Vec::new()) };
    let ours = Entrant::new(
        "basketry",
        bench.basketry("itemsets", &input, FLAGS),
        Answer::Lines { header: 1 },
    );
    // Fixed windows miss most of the itemsets.
    let peers = vec![Entrant::new(BASELINE, script.argument(input), Answer::Incomparable)];
    Ok(vec![Race { group: "time", name: WORKLOAD.to_owned(), ours, peers }])
}
