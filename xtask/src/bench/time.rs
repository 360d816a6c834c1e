//! Seasonal itemsets in the Online Retail invoices. No other miner finds periods, so the peer is
//! what an analyst would write: a script that mines every seven-day window.

use anyhow::Result;

use super::process::Invocation;
use super::race::{Answer, Entrant, Race};
use super::{Bench, installed};

const WORKLOAD: &str = "online-retail periods 2%";
const FLAGS: &str = "--id InvoiceNo --item StockCode --time InvoiceDate --when periods \
                     --min-support 2% --format csv";
const BASELINE: &str = "windows.py";

pub(super) fn races(bench: &Bench<'_>) -> Result<Vec<Race>> {
    let Some(input) = bench.input(WORKLOAD, "online-retail.csv")? else { return Ok(Vec::new()) };
    let script = bench.options.baselines.as_ref().map(|folder| folder.join(BASELINE));
    let Some(script) = script.filter(|script| script.is_file()) else {
        eprintln!("Skipping {WORKLOAD}: it needs --baselines, a folder with {BASELINE}");
        return Ok(Vec::new());
    };
    let ours = Entrant {
        name: "basketry".to_owned(),
        invocation: bench.basketry("itemsets", &input, FLAGS),
        answer: Answer::Lines { header: 1 },
    };
    let baseline = installed(&bench.options.python).map(|python| Entrant {
        name: BASELINE.to_owned(),
        invocation: Invocation::new(python).argument(script).argument(input),
        // Fixed windows miss most of the itemsets.
        answer: Answer::Incomparable,
    });
    let peers = baseline.into_iter().collect();
    Ok(vec![Race { group: "time", name: WORKLOAD.to_owned(), ours, peers }])
}
