//! basketry against itself on one thread, on runs that take over half a second there.

use std::path::PathBuf;

use anyhow::Result;

use super::process::Invocation;
use super::race::{Answer, Entrant, Race};
use super::{Bench, time};

pub(super) fn races(bench: &Bench<'_>) -> Result<Vec<Race>> {
    let write = |count: u32, target| {
        format!("--min-count {count} --target {target} --format fimi --max-results none")
    };
    let mut runs: Vec<(&str, Option<PathBuf>, String)> = Vec::new();
    for (name, file, flags) in [
        ("chess 640, write", "chess.dat", write(640, "frequent")),
        ("connect 27000, write", "connect.dat", write(27_000, "frequent")),
        ("chess 400, closed", "chess.dat", write(400, "closed")),
        ("T10I4D100K 2, closed", "T10I4D100K.dat", write(2, "closed")),
        ("T10I4D100K 2, maximal", "T10I4D100K.dat", write(2, "maximal")),
        (
            "online-retail periods 1%",
            "online-retail.csv",
            format!("{} {}", time::PERIODS, time::MANY),
        ),
    ] {
        runs.push((name, bench.input(name, file)?, flags));
    }
    let (name, shape) = ("T10.I4.D10M 10000, write", "T10.I4.D10M");
    let generated = bench.wants(name).then(|| bench.generated(shape, &format!("{shape}.dat")));
    runs.push((name, generated.transpose()?, write(10_000, "frequent")));

    let race = |(name, input, flags): (&str, Option<PathBuf>, String)| {
        let input = input?;
        let answer = || {
            if flags.ends_with("count") {
                Answer::first_number()
            } else {
                Answer::Lines { header: 0 }
            }
        };
        let alone =
            Invocation::new(&bench.binary).words("itemsets -q --threads 1").argument(&input);
        Some(Race {
            group: "threads",
            name: name.to_owned(),
            ours: Entrant::new("basketry", bench.basketry("itemsets", &input, &flags), answer()),
            peers: vec![Entrant::new("one thread", alone.words(&flags), answer())],
        })
    };
    Ok(runs.into_iter().filter_map(race).collect())
}
