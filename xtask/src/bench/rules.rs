//! Half a million rules, against rusket. We read the file, sort the rules and write them as CSV;
//! it starts from lists in memory and ends with a data frame.

use anyhow::Result;

use super::Bench;
use super::race::{Answer, Entrant, Race};

/// It loses results that sit exactly on a threshold, so it gets slightly lower ones.
const RUSKET: &str = "
import sys, time, pandas, rusket
baskets = [line.split() for line in open(sys.argv[1])]
start = time.perf_counter()
itemsets = rusket.fpgrowth(rusket.from_transactions(baskets), min_support=2556.5 / len(baskets))
rules = rusket.association_rules(itemsets, len(baskets), min_threshold=0.8 - 1e-9)
print(len(rules), time.perf_counter() - start)
";

pub(super) fn races(bench: &Bench<'_>) -> Result<Vec<Race>> {
    let name = "chess 2557, confidence 0.8";
    let Some(input) = bench.input(name, "chess.dat")? else { return Ok(Vec::new()) };
    let ours =
        bench.basketry("rules", &input, "--min-count 2557 --min-confidence 0.8 --format csv");
    let peer = bench.python(RUSKET, "rusket").map(|script| {
        Entrant::new("rusket", script.argument(&input), Answer::first_number())
            .timed_by(|run| run.last_number())
    });
    let ours = Entrant::new("basketry", ours, Answer::Lines { header: 1 });
    Ok(vec![Race { group: "rules", name: name.to_owned(), ours, peers: Vec::from_iter(peer) }])
}
