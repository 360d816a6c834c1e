//! `basketry generate`: its flags, and the run that turns them into synthetic transactions.

use std::io;
use std::path::{Path, PathBuf};

use basketry::io::Output;
use basketry_generator::{Error, Format, Generator, Options, write_truth};
use clap::Args;
use jiff::civil::Date;

use crate::destination::{has_foreign_extension, open};
use crate::failure::Failure;
use crate::messages::Messages;

const EXAMPLES: &str = "\
Examples:
  basketry generate T10.I4.D100K --seed 1 -o baskets.dat
  basketry generate T10.I4.D1M --seasons 20 --names -o sales.csv --truth planted.csv
  basketry generate shop -o shop.csv";

#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub(crate) struct Generate {
    /// Mean basket size, mean pattern size and transactions, as in T10.I4.D100K; or shop, for a
    /// corner shop's year
    name: String,
    /// The same seed gives the same bytes
    #[arg(long, value_name = "N", default_value_t = Options::DEFAULT_SEED)]
    seed: u64,
    /// Write to a file; .csv or .dat picks the format
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    path: Option<PathBuf>,
    /// fimi or csv [default: fimi, unless there are times, quantities or names]
    #[arg(long)]
    format: Option<Format>,
    /// Write what was planted to this file, as CSV
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Baskets")]
struct Settings {
    /// The size of the catalogue [default: 1000]
    #[arg(long, value_name = "N")]
    items: Option<usize>,
    /// How many patterns baskets are made from [default: 2000]
    #[arg(long, value_name = "N")]
    patterns: Option<usize>,
    /// Mean part of a pattern taken from the one before, 0 to 1 [default: 0.5]
    #[arg(long, value_name = "X")]
    correlation: Option<f64>,
    /// Mean chance that a pattern loses one more item, 0 to 1 [default: 0.5]
    #[arg(long, value_name = "X")]
    corruption: Option<f64>,
    /// Give each item of a basket a quantity
    #[arg(long)]
    quantities: bool,
    /// Give items readable names
    #[arg(long)]
    names: bool,
    #[command(flatten)]
    timing: Timing,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Time (each flag implies --timed)")]
struct Timing {
    /// Give each transaction a time from a simulated checkout queue
    #[arg(long)]
    timed: bool,
    /// The first day [default: 2025-01-01]
    #[arg(long, value_name = "DATE")]
    start: Option<Date>,
    /// The number of days [default: 365]
    #[arg(long, value_name = "N")]
    days: Option<u16>,
    /// The number of checkouts [default: enough for the busiest hour]
    #[arg(long, value_name = "N")]
    checkouts: Option<u32>,
    /// Put N items on sale for a limited time, each with a pattern of its own
    #[arg(long, value_name = "N")]
    lifespans: Option<usize>,
    /// Plant N patterns, each in a run of days
    #[arg(long, value_name = "N")]
    seasons: Option<usize>,
    /// Plant N patterns, each in some hours of every day
    #[arg(long, value_name = "N")]
    hours: Option<usize>,
}

impl Generate {
    pub(crate) fn run(&self, messages: &Messages) -> Result<(), Failure> {
        let mut generator = self.generator()?;
        let path = file(self.path.as_deref());
        let format = self.format(path, &generator)?;
        let truth = self.draft_truth(&generator)?;

        let failure = |error| Failure::write(path, error);
        let mut output = open(path)?;
        let mut write = || generator.write(format, &mut output);
        // On standard output, a spinner could be drawn among the rows.
        let written = match path {
            Some(_) => messages.during("Generating", None, write),
            None => write(),
        };
        let written = written.and_then(|written| output.commit().map(|()| written));
        // A reader that stops early, as `head` does, still gets the truth.
        let is_kept = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
        if let Some(truth) = truth.filter(|_| written.as_ref().err().is_none_or(is_kept)) {
            truth.commit().map_err(|error| Failure::write(file(self.truth.as_deref()), error))?;
        }
        let written = written.map_err(failure)?;

        if let Some(queue) = generator.queue_report() {
            messages.note(format_args!(
                "Queue: {:.1}% waited, at most {:.0} s; mean wait {:.1} s; longest line {}",
                100.0 * queue.share_waiting,
                queue.longest_wait,
                queue.mean_wait,
                queue.longest_line,
            ));
        }
        let mean = written.items as f64 / written.transactions as f64;
        let count = written.transactions;
        messages.note(format_args!("Transactions: {count}, with a mean of {mean:.2} items"));
        Ok(())
    }

    fn generator(&self) -> Result<Generator, Failure> {
        if !self.name.eq_ignore_ascii_case("shop") {
            return self.options().and_then(|options| Generator::new(&options)).map_err(usage);
        }
        if self.settings != Settings::default() {
            let problem = "shop takes only --seed, -o and --truth: for other settings, give a name like T10.I4.D100K";
            return Err(Failure::Usage(problem.to_owned()));
        }
        Generator::shop(self.seed).map_err(usage)
    }

    fn options(&self) -> Result<Options, Error> {
        let (settings, timing) = (&self.settings, &self.settings.timing);
        let usual = Options::new(self.name.parse()?);
        Ok(Options {
            shape: usual.shape,
            seed: self.seed,
            items: settings.items.unwrap_or(usual.items),
            patterns: settings.patterns.unwrap_or(usual.patterns),
            correlation: settings.correlation.unwrap_or(usual.correlation),
            corruption: settings.corruption.unwrap_or(usual.corruption),
            timed: *timing != Timing::default(),
            start: timing.start.unwrap_or(usual.start),
            days: timing.days.unwrap_or(usual.days),
            checkouts: timing.checkouts,
            lifespans: timing.lifespans.unwrap_or(usual.lifespans),
            seasons: timing.seasons.unwrap_or(usual.seasons),
            hours: timing.hours.unwrap_or(usual.hours),
            quantities: settings.quantities,
            names: settings.names,
        })
    }

    fn format(&self, path: Option<&Path>, generator: &Generator) -> Result<Format, Failure> {
        let extension = path.and_then(Path::extension).and_then(|extension| extension.to_str());
        match self.format.or_else(|| extension?.parse().ok()) {
            Some(Format::Fimi) if !generator.fits_fimi() => Err(Failure::Usage(
                "fimi has no place for times, quantities or names: use a .csv file or --format csv"
                    .to_owned(),
            )),
            Some(format) => Ok(format),
            None if path.is_some_and(has_foreign_extension) || extension == Some("jsonl") => {
                let problem = "-o: generate writes plain .csv and .dat files. Use one of those, or give --format";
                Err(Failure::Usage(problem.to_owned()))
            }
            None if generator.fits_fimi() => Ok(Format::Fimi),
            None => Ok(Format::Csv),
        }
    }

    /// The truth, written but not yet in place, so that a failed run leaves a matching pair of files.
    fn draft_truth(&self, generator: &Generator) -> Result<Option<Output>, Failure> {
        if self.truth.is_none() {
            return Ok(None);
        }
        let (path, truth) = (file(self.truth.as_deref()), generator.truth());
        if truth.is_empty() {
            let problem = "--truth has nothing to record: add --seasons, --lifespans or --hours";
            return Err(Failure::Usage(problem.to_owned()));
        }
        if path.map(resolved) == file(self.path.as_deref()).map(resolved) {
            return Err(Failure::Usage("--truth and -o must name different files".to_owned()));
        }
        let mut output = open(path)?;
        write_truth(&truth, &mut output).map_err(|error| Failure::write(path, error))?;
        Ok(Some(output))
    }
}

/// `None` is standard output, which `-` also names.
fn file(path: Option<&Path>) -> Option<&Path> {
    path.filter(|&path| path != Path::new("-"))
}

/// One spelling for all the ways to name a file, which need not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let in_folder = || {
        let folder = std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
        Some(folder.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
}

/// The library names a setting by its field, which is also its flag, or by its letter.
fn usage(error: Error) -> Failure {
    Failure::Usage(match error {
        Error::Setting { setting, .. } if setting.len() > 1 => format!("--{error}"),
        Error::Queue(problem) => format!("{problem}. Give more --checkouts or more --days"),
        _ => error.to_string(),
    })
}
