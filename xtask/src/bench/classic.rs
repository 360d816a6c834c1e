//! Frequent itemsets in six FIMI files, each at a moderate and a low count, against Christian
//! Borgelt's `fpgrowth` and `eclat` and Takeaki Uno's `lcm`.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::process::Invocation;
use super::race::{Answer, Entrant, Race};
use super::{Bench, installed, is_wanted};

/// Each file with its two minimum counts, and the variants of Borgelt's programs that suit it.
pub(super) const WORKLOADS: [(&str, [u32; 2], &[&str]); 6] = [
    ("chess", [1600, 640], DENSE),
    ("mushroom", [400, 40], DENSE),
    ("connect", [47_000, 27_000], DENSE),
    ("retail", [44, 3], SPARSE),
    ("T10I4D100K", [100, 2], SPARSE),
    ("BMS-WebView-1", [36, 33], SPARSE),
];
// The usual winner comes first, since its time limits the others'.
pub(super) const SPARSE: &[&str] = &["eclat -Ao", "eclat -Aa", "fpgrowth -Ac", "fpgrowth -Ad"];
pub(super) const DENSE: &[&str] =
    &["fpgrowth -Ac", "fpgrowth -Ad", "eclat -Ao", "eclat -Aa", "eclat -Ad"];

/// A job to do on each workload, in each program's own words.
pub(super) struct Mode {
    pub(super) name: &'static str,
    /// Whether the itemsets are written. Given no output file, the peers only count.
    writes: bool,
    /// Whether a family of itemsets with one count gives at most one result.
    is_condensed: bool,
    basketry: &'static str,
    borgelt: &'static str,
    lcm: &'static str,
}

pub(super) const COUNT: Mode = Mode {
    name: "count",
    writes: false,
    is_condensed: false,
    basketry: "--format count",
    borgelt: "-ts",
    lcm: "F",
};

pub(super) const MODES: [Mode; 4] = [
    COUNT,
    Mode {
        name: "write",
        writes: true,
        is_condensed: false,
        basketry: "--format fimi --max-results none",
        borgelt: "-ts",
        lcm: "Ff",
    },
    Mode {
        name: "closed",
        writes: true,
        is_condensed: true,
        basketry: "--target closed --format fimi --max-results none",
        borgelt: "-tc",
        lcm: "Cf",
    },
    Mode {
        name: "maximal",
        writes: true,
        is_condensed: true,
        basketry: "--target maximal --format fimi --max-results none",
        borgelt: "-tm",
        lcm: "Mf",
    },
];

pub(super) const LCM: &str = "lcm";
const NULL_DEVICE: &str = "/dev/null";

/// A file, a minimum count, and the variants of Borgelt's programs to try on them.
pub(super) struct Workload {
    pub(super) name: String,
    pub(super) input: PathBuf,
    pub(super) count: u32,
    pub(super) variants: &'static [&'static str],
}

pub(super) fn races(bench: &Bench<'_>) -> Result<Vec<Race>> {
    let mut workloads = Vec::new();
    for (file, counts, variants) in WORKLOADS {
        for count in counts {
            let name = format!("{file} {count}");
            let Some(input) = bench.input(&name, &format!("{file}.dat"))? else { continue };
            workloads.push(Workload { name, input, count, variants });
        }
    }
    in_every_mode(bench, &workloads)
}

pub(super) fn in_every_mode(bench: &Bench<'_>, workloads: &[Workload]) -> Result<Vec<Race>> {
    let programs = ["fpgrowth", "eclat", LCM].into_iter();
    let programs: Vec<_> = programs.filter(|name| installed(name).is_some()).collect();
    let takes_part = |peer: &&str| {
        is_wanted(peer, &bench.options.peers) && programs.iter().any(|name| peer.starts_with(name))
    };

    let mut races = Vec::new();
    for mode in MODES.iter().filter(|mode| is_wanted(mode.name, &bench.options.modes)) {
        for Workload { name, input, count, variants } in workloads {
            let job = Job { mode, input, count: *count };
            let universal = items_in_every_row(input)?;
            let variants = variants.iter().copied().filter(takes_part);
            let mut peers: Vec<_> = variants.map(|name| job.borgelt(name, universal)).collect();
            // It wins the longest closed and maximal runs, and then limits the others' time.
            if takes_part(&LCM) {
                peers.insert(if mode.is_condensed { 0 } else { peers.len() }, job.lcm(universal));
            }
            races.push(Race {
                group: mode.name,
                name: name.clone(),
                ours: job.basketry(bench, "auto"),
                peers,
            });
        }
    }
    Ok(races)
}

/// One workload in one mode.
pub(super) struct Job<'a> {
    pub(super) mode: &'a Mode,
    pub(super) input: &'a Path,
    pub(super) count: u32,
}

impl Job<'_> {
    pub(super) fn basketry(&self, bench: &Bench<'_>, algorithm: &str) -> Entrant {
        let flags =
            format!("--algorithm {algorithm} --min-count {} {}", self.count, self.mode.basketry);
        let answer =
            if self.mode.writes { Answer::Lines { header: 0 } } else { Answer::first_number() };
        let invocation = bench.basketry("itemsets", self.input, &flags);
        Entrant::new("basketry", invocation, answer)
    }

    pub(super) fn borgelt(&self, variant: &str, universal_items: usize) -> Entrant {
        let (program, flag) = variant.split_once(' ').unwrap_or((variant, ""));
        let flags = format!("{flag} {} -s-{}", self.mode.borgelt, self.count);
        // With any other format than this, it takes a slower writer.
        let invocation = self.with_output(
            Invocation::new(program).words(&flags).argument("-v (%a)").argument(self.input),
        );
        // It leaves out the itemsets that have only items that are in every row.
        let left_out = match self.mode.name {
            "closed" => u64::from(universal_items > 0),
            "maximal" => 0,
            _ => (1 << universal_items) - 1,
        };
        let answer = Answer::Printed(Box::new(move |run| {
            let (before, _) = run.stderr.rsplit_once(" set(s)]")?;
            Some(before.rsplit_once('[')?.1.parse::<u64>().ok()? + left_out)
        }));
        Entrant::new(variant, invocation, answer)
    }

    fn lcm(&self, universal_items: usize) -> Entrant {
        let invocation = Invocation::new(LCM).words(self.mode.lcm).argument(self.input);
        let invocation = self.with_output(invocation.argument(self.count.to_string()));
        // It counts the empty itemset, where that meets the target.
        let empty = u64::from(
            !self.mode.is_condensed || (self.mode.name == "closed" && universal_items == 0),
        );
        let answer = Answer::Printed(Box::new(move |run| run.first_number()?.checked_sub(empty)));
        Entrant::new(LCM, invocation, answer)
    }

    fn with_output(&self, peer: Invocation) -> Invocation {
        if self.mode.writes { peer.argument(NULL_DEVICE) } else { peer }
    }
}

/// Reads a line at a time: a child's peak memory is never reported as less than its parent's.
pub(super) fn items_in_every_row(input: &Path) -> Result<usize> {
    let mut lines = BufReader::new(File::open(input)?).lines();
    let first = lines.next().transpose()?.unwrap_or_default();
    let mut common: HashSet<_> = first.split_whitespace().collect();
    for line in lines {
        if common.is_empty() {
            break;
        }
        let line = line?;
        common.retain(|&item| line.split_whitespace().any(|other| other == item));
    }
    Ok(common.len())
}
