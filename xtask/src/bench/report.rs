//! A Markdown table of outcomes, printed a row at a time since a race can take minutes.

use super::race::{Outcome, Timing};

pub(super) struct Report {
    ratios: Vec<f64>,
}

impl Report {
    pub(super) fn begin(title: &str, threads: usize) -> Self {
        println!("### {title} (threads: {threads})\n");
        println!(
            "| Workload | Results | basketry, s | Best peer | Its s | Ratio | basketry, MB | Its MB | Leanest peer, MB |"
        );
        println!("| --- | ---: | ---: | --- | ---: | ---: | ---: | ---: | ---: |");
        Self { ratios: Vec::new() }
    }

    /// Prints a row, and gives its ratio if a peer ran.
    pub(super) fn add(
        &mut self,
        workload: &str,
        Outcome { results, ours, peers }: &Outcome,
    ) -> Option<f64> {
        let megabytes = |timing: &Timing| format!("{:.0}", timing.peak_bytes as f64 / 1e6);
        let best = peers.iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let leanest = peers.iter().min_by_key(|peer| peer.peak_bytes);
        let ratio = best.map(|peer| peer.seconds / ours.seconds);
        self.ratios.extend(ratio);
        let cells = [
            Some(format!("{:.4}", ours.seconds)),
            best.map(|peer| peer.name.clone()),
            best.map(|peer| format!("{:.3}", peer.seconds)),
            ratio.map(|ratio| format!("{ratio:.2}")),
            Some(megabytes(ours)),
            best.map(megabytes),
            leanest.map(megabytes),
        ];
        let cells = cells.map(|cell| cell.unwrap_or_else(|| "-".to_owned()));
        println!("| {workload} | {results} | {} |", cells.join(" | "));
        ratio
    }

    pub(super) fn end(self) {
        let Some(least) = self.ratios.iter().copied().reduce(f64::min) else {
            return println!("\nNo peer ran, so nothing was compared.\n");
        };
        let logs = self.ratios.iter().map(|ratio| ratio.ln());
        let mean = (logs.sum::<f64>() / self.ratios.len() as f64).exp();
        println!("\nRatios: geometric mean {mean:.2}, least {least:.2}.\n");
    }
}
