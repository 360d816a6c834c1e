//! A Markdown table of outcomes, printed a row at a time since a race can take minutes.

use super::classic::LCM;
use super::race::{Outcome, Timing};

pub(super) struct Report {
    ratios: Vec<f64>,
    ratios_alone: Vec<f64>,
}

impl Report {
    pub(super) fn begin(title: &str, threads: usize) -> Self {
        println!("### {title} (threads: {threads})\n");
        println!(
            "| Workload | Results | basketry, s | Best peer | Its s | Ratio | On one thread | basketry, MB | Leanest peer, MB |"
        );
        println!("| --- | ---: | ---: | --- | ---: | ---: | ---: | ---: | ---: |");
        Self { ratios: Vec::new(), ratios_alone: Vec::new() }
    }

    /// Prints a row, and gives its ratio if a peer ran.
    pub(super) fn add(
        &mut self,
        workload: &str,
        outcome: &Outcome,
        seconds_alone: Option<f64>,
    ) -> Option<f64> {
        let Outcome { results, ours, peers } = outcome;
        let megabytes = |timing: &Timing| format!("{:.0}", timing.peak_bytes as f64 / 1e6);
        let best = peers.iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds));
        // Memory is held against Borgelt's programs and not against LCM.
        let leanest =
            peers.iter().filter(|peer| peer.name != LCM).min_by_key(|peer| peer.peak_bytes);
        let [ratio, alone] =
            [Some(ours.seconds), seconds_alone].map(|ours| Some(best?.seconds / ours?));
        self.ratios.extend(ratio);
        self.ratios_alone.extend(alone);
        let cells = [
            Some(format!("{:.4}", ours.seconds)),
            best.map(|peer| peer.name.clone()),
            best.map(|peer| format!("{:.3}", peer.seconds)),
            ratio.map(|ratio| format!("{ratio:.1}")),
            alone.map(|ratio| format!("{ratio:.1}")),
            Some(megabytes(ours)),
            leanest.map(megabytes),
        ];
        let cells = cells.map(|cell| cell.unwrap_or_else(|| "-".to_owned()));
        println!("| {workload} | {results} | {} |", cells.join(" | "));
        ratio
    }

    pub(super) fn end(self) {
        let alone = sum_up(&self.ratios_alone).map(|it| format!(" On one thread: {it}."));
        match sum_up(&self.ratios) {
            Some(shared) => println!("\nRatios: {shared}.{}\n", alone.unwrap_or_default()),
            None => println!("\nNo peer ran, so nothing was compared.\n"),
        }
    }
}

fn sum_up(ratios: &[f64]) -> Option<String> {
    let least = ratios.iter().copied().reduce(f64::min)?;
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    Some(format!("geometric mean {mean:.2}, least {least:.2}"))
}
