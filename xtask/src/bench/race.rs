//! One workload, run by basketry and its peers in turn, with their results checked.

use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::process::{Invocation, Run};

const ROUNDS: usize = 5;
/// A program is run again until it has had this many seconds.
const ENOUGH_SECONDS: f64 = 2.0;
/// A peer this many times slower than the best cannot win by luck, so it is not run again. One
/// that is also past [`ENOUGH_SECONDS`] is stopped, and left out: some would take many minutes.
const OUT_OF_REACH: f64 = 2.0;
/// What a program with its own clock may spend off that clock, on top of its limit.
const SETUP_SECONDS: f64 = 4.0;

pub(super) struct Race {
    /// Neighbouring races of one group share a table and a mean.
    pub(super) group: &'static str,
    pub(super) name: String,
    pub(super) ours: Entrant,
    pub(super) peers: Vec<Entrant>,
}

pub(super) struct Entrant {
    name: String,
    invocation: Invocation,
    answer: Answer,
    /// Reads the seconds that count from what it prints, where they are not the whole process's.
    own_clock: Option<fn(&Run) -> Option<f64>>,
}

/// How to learn the number of results that a program found.
pub(super) enum Answer {
    /// It prints the number.
    Printed(Box<ReadNumber>),
    /// It writes a line for each, after a header. Timed runs write to the null device, so the
    /// lines are counted in one more run.
    Lines { header: u64 },
    /// It writes a header and a line for each, and the same bytes as the others that do.
    Table,
    /// It answers another question, so its results are not compared.
    Incomparable,
}

impl Answer {
    /// It prints the number first.
    pub(super) fn first_number() -> Self {
        Self::Printed(Box::new(Run::first_number))
    }
}

type ReadNumber = dyn Fn(&Run) -> Option<u64>;

pub(super) struct Outcome {
    pub(super) results: u64,
    pub(super) ours: Timing,
    pub(super) peers: Vec<Timing>,
}

/// The least time and the most memory over a program's runs.
pub(super) struct Timing {
    pub(super) name: String,
    pub(super) seconds: f64,
    pub(super) peak_bytes: u64,
}

impl Race {
    /// Takes turns, so that a change in the machine's speed falls on all alike.
    pub(super) fn run(&self) -> Result<Outcome> {
        let entrants: Vec<_> = [&self.ours].into_iter().chain(&self.peers).collect();
        let mut runs: Vec<Vec<Run>> = entrants.iter().map(|_| Vec::new()).collect();
        for round in 0..ROUNDS {
            for (place, entrant) in entrants.iter().enumerate() {
                let best_peer = least_seconds(runs[1..].iter().flatten());
                let reach = if place == 0 { f64::INFINITY } else { OUT_OF_REACH * best_peer };
                let spent: f64 = runs[place].iter().map(|run| run.process_seconds).sum();
                if round == 0 || (least_seconds(&runs[place]) < reach && spent < ENOUGH_SECONDS) {
                    runs[place].extend(entrant.measure(reach.max(ENOUGH_SECONDS))?);
                }
            }
        }

        let mut answers = Vec::new();
        let finished = entrants.iter().zip(&runs).filter(|(_, runs)| !runs.is_empty());
        for (entrant, runs) in finished.clone() {
            answers.extend(entrant.answers(runs)?.into_iter().map(|n| (n, &entrant.invocation)));
        }
        let &(results, first) = answers.first().context("no program gave a number of results")?;
        if let Some((found, other)) = answers.iter().find(|&&(found, _)| found != results) {
            bail!("RESULTS DIFFER\n{results} from `{first}`\n{found} from `{other}`");
        }
        let mut tables =
            finished.clone().filter(|(entrant, _)| matches!(entrant.answer, Answer::Table));
        if let Some((other, _)) = tables.find(|(_, own)| own[0].stdout != runs[0][0].stdout) {
            bail!("RESULTS DIFFER\nin the rows of `{}`", other.invocation);
        }
        let peers = finished.skip(1).map(|(peer, runs)| peer.timing(runs));
        Ok(Outcome { results, ours: self.ours.timing(&runs[0]), peers: peers.collect() })
    }

    /// Our own best time on one thread, if the race sets its threads.
    pub(super) fn seconds_alone(&self) -> Result<Option<f64>> {
        let Some(invocation) = self.ours.invocation.with_value("--threads", "1") else {
            return Ok(None);
        };
        // What it prints is kept as in the race, since its clock may be there.
        let answer = match self.ours.answer {
            Answer::Printed(_) => Answer::first_number(),
            _ => Answer::Incomparable,
        };
        let alone =
            Entrant { own_clock: self.ours.own_clock, ..Entrant::new("", invocation, answer) };
        let mut runs = Vec::<Run>::new();
        while runs.len() < ROUNDS
            && runs.iter().map(|run| run.process_seconds).sum::<f64>() < ENOUGH_SECONDS
        {
            runs.extend(alone.measure(f64::INFINITY)?);
        }
        Ok(Some(least_seconds(&runs)))
    }
}

impl Entrant {
    pub(super) fn new(name: &str, invocation: Invocation, answer: Answer) -> Self {
        Self { name: name.to_owned(), invocation, answer, own_clock: None }
    }

    pub(super) fn timed_by(self, clock: fn(&Run) -> Option<f64>) -> Self {
        Self { own_clock: Some(clock), ..self }
    }

    fn measure(&self, limit_seconds: f64) -> Result<Option<Run>> {
        let setup = if self.own_clock.is_some() { SETUP_SECONDS } else { 0.0 };
        let limit = Duration::try_from_secs_f64(limit_seconds + setup).unwrap_or(Duration::MAX);
        let keep_stdout = matches!(self.answer, Answer::Printed(_) | Answer::Table);
        let Some(mut run) = self.invocation.measure(keep_stdout, limit)? else {
            eprintln!("Stopped {} after {limit:.1?}", self.name);
            return Ok(None);
        };
        if let Some(clock) = self.own_clock {
            run.seconds =
                clock(&run).with_context(|| format!("no time from `{}`", self.invocation))?;
        }
        Ok(Some(run))
    }

    /// The number of results, once for each time that it is known.
    fn answers(&self, runs: &[Run]) -> Result<Vec<u64>> {
        let unreadable = || format!("no number of results from `{}`", self.invocation);
        match &self.answer {
            Answer::Printed(read) => {
                runs.iter().map(|run| read(run).with_context(unreadable)).collect()
            }
            Answer::Lines { header } => {
                let lines = self.invocation.count_lines()?;
                Ok(vec![lines.checked_sub(*header).with_context(unreadable)?])
            }
            Answer::Table => {
                Ok(runs.iter().map(|run| run.stdout.lines().skip(1).count() as u64).collect())
            }
            Answer::Incomparable => Ok(Vec::new()),
        }
    }

    fn timing(&self, runs: &[Run]) -> Timing {
        let peak_bytes = runs.iter().map(|run| run.peak_bytes).max().unwrap_or(0);
        Timing { name: self.name.clone(), seconds: least_seconds(runs), peak_bytes }
    }
}

fn least_seconds<'a>(runs: impl IntoIterator<Item = &'a Run>) -> f64 {
    runs.into_iter().map(|run| run.seconds).fold(f64::INFINITY, f64::min)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn race(peer: Invocation) -> Result<Outcome> {
        let three_rows = Invocation::new("printf").argument(r"header\na\nb\nc\n");
        let printed = Answer::first_number();
        let entrant = |invocation, answer| Entrant::new("", invocation, answer);
        let ours = entrant(three_rows, Answer::Lines { header: 1 });
        Race { group: "", name: String::new(), ours, peers: vec![entrant(peer, printed)] }.run()
    }

    #[test]
    fn a_program_is_stopped_at_its_limit() {
        let endless = Invocation::new("sleep").words("1000");
        assert!(endless.measure(false, Duration::ZERO).unwrap().is_none());
    }

    #[test]
    fn tables_must_have_the_same_bytes() {
        let table =
            |text| Entrant::new("", Invocation::new("printf").argument(text), Answer::Table);
        let race = |peer| {
            Race {
                group: "",
                name: String::new(),
                ours: table(r"h\na\n"),
                peers: vec![table(peer)],
            }
            .run()
        };
        assert_eq!(race(r"h\na\n").unwrap().results, 1);
        assert!(race(r"h\nb\n").err().unwrap().to_string().contains("RESULTS DIFFER"));
    }

    #[test]
    fn a_race_fails_unless_every_peer_runs_and_agrees() {
        assert_eq!(race(Invocation::new("echo").words("3")).unwrap().results, 3);
        let failure = |peer| race(peer).err().unwrap().to_string();
        assert!(failure(Invocation::new("echo").words("4")).contains("4 from `echo 4`"));
        assert!(failure(Invocation::new("echo")).contains("no number of results"));
        assert!(failure(Invocation::new("false")).contains("`false` failed"));
    }
}
