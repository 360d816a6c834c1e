//! Recommendations for each of Online Retail's 20,728 invoices, from 356,424 saved rules. The time
//! covers loading both files, indexing, and writing CSV.

use std::time::Duration;

use anyhow::Result;

use super::race::{Answer, Entrant, Race};
use super::{Bench, cache};

const COLUMNS: &str = "--id InvoiceNo --item StockCode --label Description --quantity Quantity";

pub(super) fn races(bench: &Bench<'_>) -> Result<Vec<Race>> {
    let name = "online-retail recommending";
    let Some(sales) = bench.input(name, "online-retail.csv")? else { return Ok(Vec::new()) };
    let rules = cache()?.join("online-retail.bkr");
    let mine = bench.basketry("rules", &sales, COLUMNS).words("--min-count 77 -o");
    mine.argument(&rules).measure(false, Duration::MAX)?;

    let recommend = bench.basketry("recommend", &rules, COLUMNS).argument(&sales);
    let ours = Entrant::new("basketry", recommend, Answer::Lines { header: 1 });
    Ok(vec![Race { group: "recommending", name: name.to_owned(), ours, peers: Vec::new() }])
}
