//! Like against like: `--algorithm apriori` and Christian Borgelt's `apriori`, both counting.

use anyhow::Result;

use super::classic::{COUNT, Job, items_in_every_row};
use super::race::Race;
use super::{Bench, installed};

const APRIORI: &str = "apriori";
const WORKLOADS: [(&str, u32); 2] = [("T10I4D100K", 100), ("retail", 44)];

pub(super) fn races(bench: &Bench<'_>) -> Result<Vec<Race>> {
    let has_peer = installed(APRIORI).is_some();
    let mut races = Vec::new();
    for (file, count) in WORKLOADS {
        let name = format!("{file} {count}");
        let Some(input) = bench.input(&name, &format!("{file}.dat"))? else { continue };
        let job = Job { mode: &COUNT, input: &input, count };
        let universal = items_in_every_row(&input)?;
        let peers = Vec::from_iter(has_peer.then(|| job.borgelt(APRIORI, universal)));
        races.push(Race { group: APRIORI, name, ours: job.basketry(bench, APRIORI), peers });
    }
    Ok(races)
}
