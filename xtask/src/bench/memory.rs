//! Files of over 4 GB under a hard cap on memory, against the same runs in memory.

use anyhow::Result;

use super::process::Invocation;
use super::race::{Answer, Entrant, Race};
use super::{Bench, installed};

const CAP_IN_MB: u64 = 512;
const SEASONAL: &str = "T10.I4.D14M --seasons 20 --lifespans 20";

/// A name, a recipe for the generator with the name of its file, and the command.
const RUNS: [(&str, &str, &str, &str); 3] = [
    ("4 GB classic", "T10.I4.D110M", "T10.I4.D110M.dat", "itemsets --min-support 0.1%"),
    ("4 GB periods", SEASONAL, "seasonal.csv", "itemsets --min-support 0.2% --when periods"),
    (
        "4 GB rules in periods",
        SEASONAL,
        "seasonal.csv",
        "rules --min-support 0.5% --min-confidence 0.8 --when periods",
    ),
];

pub(super) fn races(bench: &Bench<'_>) -> Result<Vec<Race>> {
    let Some(prlimit) = installed("prlimit") else { return Ok(Vec::new()) };
    let mut races = Vec::new();
    for (name, recipe, file, command) in RUNS.into_iter().filter(|run| bench.wants(run.0)) {
        let input = bench.generated(recipe, file)?;
        let run = |start: Invocation, memory: &str| {
            start.words(command).argument(&input).words("-q --memory").argument(memory)
        };
        let limit = format!("--data={}", CAP_IN_MB << 20);
        let capped = Invocation::new(&prlimit).argument(limit).argument(&bench.binary);
        let ours = Entrant::new("basketry", run(capped, &format!("{CAP_IN_MB}M")), Answer::Table);
        let unbounded = run(Invocation::new(&bench.binary), "1T");
        let peers = vec![Entrant::new("in memory", unbounded, Answer::Table)];
        races.push(Race { group: "memory", name: name.to_owned(), ours, peers });
    }
    Ok(races)
}
