//! The Python package, from objects in memory to a usable result: lists of lists against pyfim and
//! rusket, and a one-hot frame against mlxtend. `python.py` holds the calls, and times them.

use anyhow::Result;

use super::classic::{WORKLOADS, items_in_every_row};
use super::race::{Answer, Entrant, Race};
use super::{Bench, is_wanted};

const SCRIPT: &str = include_str!("python.py");

/// Each group, with our entrant and the peers. An entrant is a module and a function of it.
/// rusket's `eclat` is left out, as it is slower than its `fpgrowth` on these files.
const GROUPS: [(&str, &str, &[&str]); 2] = [
    ("lists of lists", "basketry.itemsets", &["pyfim.fpgrowth", "pyfim.eclat", "rusket.fpgrowth"]),
    ("one-hot frames", "basketry.mlxtend.fpgrowth", &["mlxtend.fpgrowth"]),
];

pub(super) fn races(bench: &Bench<'_>) -> Result<Vec<Race>> {
    let script = |entrant: &str| {
        let package = entrant.split('.').next()?;
        let script = bench.python(SCRIPT, if package == "pyfim" { "fim" } else { package })?;
        Some(script.argument(entrant).words(&format!("--threads {}", bench.options.threads)))
    };
    let mut races = Vec::new();
    for (group, ours, peers) in GROUPS {
        let peers = peers.iter().filter(|peer| is_wanted(peer, &bench.options.peers));
        let peers = Vec::from_iter(peers.filter_map(|&peer| Some((peer, script(peer)?))));
        let Some(our_script) = script(ours).filter(|_| !peers.is_empty()) else { continue };
        for (file, [count, _], _) in WORKLOADS {
            let name = format!("{file} {count}");
            let Some(input) = bench.input(&name, &format!("{file}.dat"))? else { continue };
            let universal = items_in_every_row(&input)?;
            let entrant = |name: &str, script: &super::Invocation| {
                // pyfim leaves out the itemsets that have only items that are in every row.
                let left_out = if name.starts_with("pyfim") { (1 << universal) - 1 } else { 0 };
                let answer =
                    Answer::Printed(Box::new(move |run| Some(run.first_number()? + left_out)));
                let script = script.clone().argument(&input).argument(count.to_string());
                Entrant::new(name, script, answer).timed_by(|run| run.last_number())
            };
            let peers = peers.iter().map(|(peer, script)| entrant(peer, script)).collect();
            races.push(Race { group, name, ours: entrant(ours, &our_script), peers });
        }
    }
    Ok(races)
}
