//! `cargo xtask bench`: basketry against its peers, as whole processes on the same files.
//!
//! A suite is a module that lists [`Race`]s. Running, checking and reporting are shared.

mod apriori;
mod classic;
mod data;
mod load;
mod memory;
mod numbers;
mod plot;
mod process;
mod python;
mod race;
mod recommend;
mod report;
mod rules;
mod spark;
mod threads;
mod time;
mod untuned;
mod wide;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};

use plot::Ratio;
use process::Invocation;
use report::Report;

#[derive(Args)]
pub(crate) struct Options {
    /// A folder with the data files, plain or gzipped, at any depth
    #[arg(required_unless_present = "wide")]
    data_dir: Option<PathBuf>,
    /// Time every feature through the command, the crates and Python, on generated data
    #[arg(long, conflicts_with = "suites")]
    wide: bool,
    /// Run only the workloads whose name holds this text, such as "chess 1600"; repeatable
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// The suites to run [default: all]
    #[arg(long, value_delimiter = ',')]
    suites: Vec<Suite>,
    /// The modes of the classic suite [default: all]
    #[arg(long, value_delimiter = ',', value_parser = classic::MODES.map(|mode| mode.name))]
    modes: Vec<String>,
    /// Run only the classic or Python peers whose name holds one of these, such as "eclat -Ao" [default: all]
    #[arg(long, value_delimiter = ',', value_name = "TEXT")]
    peers: Vec<String>,
    /// The threads that basketry may use
    #[arg(long, default_value_t = 2)]
    threads: usize,
    /// Time this binary instead of building one
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// For --wide, time this build of benches/library.rs instead of making one
    #[arg(long, value_name = "PATH")]
    library: Option<PathBuf>,
    /// A folder of baseline scripts, for work that has no peer
    #[arg(long, value_name = "DIR")]
    baselines: Option<PathBuf>,
    /// The Python that runs the baselines and the Python peers; for the python suite, it has basketry
    #[arg(long, value_name = "PATH", default_value = "python3")]
    python: PathBuf,
    /// SPMF's jar file
    #[arg(long, value_name = "PATH")]
    spmf: Option<PathBuf>,
    /// Draw the ratios into this SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Suite {
    /// Frequent itemsets in the FIMI files, against fpgrowth, eclat and lcm
    Classic,
    /// The same on other counts, disguised files and generated data
    Untuned,
    /// Rules in chess, against rusket
    Rules,
    /// Long runs, against the same on one thread
    Threads,
    /// --algorithm apriori in two of those files, against the peer of that name
    Apriori,
    /// Periods in Online Retail, against the baselines windows.py and periods, and by the minute
    Time,
    /// Fuzzy itemsets and indirect associations, against the baseline fuzzy.py and SPMF
    Numbers,
    /// Loading long CSV files, against Polars and against snapshots
    Load,
    /// Files of 4 GB within 512 MB, against the same in memory; takes 20 GB of it, and 25 GB of disk
    Memory,
    /// Recommendations for all of Online Retail, from saved rules
    Recommend,
    /// The Python package, against pyfim and rusket and against mlxtend; --peers picks either
    Python,
    /// basketry.spark, against MLlib in the same session; --python has basketry and PySpark
    Spark,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    if let Some(folder) = &options.data_dir {
        ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    }
    let suites = if options.suites.is_empty() { Suite::value_variants() } else { &options.suites };
    let binary = match (&options.binary, suites) {
        (Some(binary), _) => binary.clone(),
        (None, [Suite::Python]) => PathBuf::new(),
        (None, _) => build()?,
    };
    let bench = Bench { options, binary };
    if options.wide {
        return wide::run(&bench);
    }
    let (mut ran, mut ratios) = (0, Vec::new());
    for suite in suites {
        let races = match suite {
            Suite::Classic => classic::races(&bench)?,
            Suite::Apriori => apriori::races(&bench)?,
            Suite::Untuned => untuned::races(&bench)?,
            Suite::Rules => rules::races(&bench)?,
            Suite::Threads => threads::races(&bench)?,
            Suite::Time => time::races(&bench)?,
            Suite::Load => load::races(&bench)?,
            Suite::Memory => memory::races(&bench)?,
            Suite::Recommend => recommend::races(&bench)?,
            Suite::Python => python::races(&bench)?,
            Suite::Spark => {
                ran += spark::run(&bench)?;
                continue;
            }
            Suite::Numbers => numbers::races(&bench)?,
        };
        for group in races.chunk_by(|a, b| a.group == b.group) {
            let mut report = Report::begin(group[0].group, options.threads);
            for race in group {
                let outcome =
                    race.run().with_context(|| format!("{}, {}", race.name, race.group))?;
                let ratio = report.add(&race.name, &outcome, race.seconds_alone()?);
                ratios.extend(ratio.map(|ratio| Ratio {
                    group: race.group,
                    workload: race.name.clone(),
                    ratio,
                }));
            }
            report.end();
        }
        ran += races.len();
    }
    ensure!(ran > 0, "no workload was run");
    options.plot.as_ref().map_or(Ok(()), |path| plot::draw(&ratios, path))
}

fn build() -> Result<PathBuf> {
    crate::cargo("build --release --package basketry-cli", &[])?;
    Ok(crate::target_dir().join("release").join("basketry"))
}

/// What suites draw on.
struct Bench<'a> {
    options: &'a Options,
    binary: PathBuf,
}

impl Bench<'_> {
    /// The plain file for a workload, unless the workload is not wanted or the file is missing.
    fn input(&self, workload: &str, file: &str) -> Result<Option<PathBuf>> {
        let data_dir = self.options.data_dir.as_deref().context("no folder of data was given")?;
        if !self.wants(workload) {
            return Ok(None);
        }
        let found = data::find_plain(data_dir, file, &cache()?)?;
        if found.is_none() {
            eprintln!("Skipping {workload}: no {file} under {}", data_dir.display());
        }
        Ok(found)
    }

    fn wants(&self, workload: &str) -> bool {
        is_wanted(workload, &self.options.only)
    }

    /// The file that `basketry generate` makes from `recipe`. It is kept under the name `file`.
    fn generated(&self, recipe: &str, file: &str) -> Result<PathBuf> {
        let path = cache()?.join(file);
        if !path.exists() {
            let generate = Invocation::new(&self.binary).words("generate -q").words(recipe);
            generate.words("-o").argument(&path).measure(false, Duration::MAX)?;
        }
        Ok(path)
    }

    /// The start of a command that runs a baseline script, if the workload is wanted and it is there.
    fn baseline(&self, workload: &str, file: &str) -> Option<Invocation> {
        self.wants(workload).then_some(())?;
        let script = self.options.baselines.as_ref().map(|folder| folder.join(file));
        let Some(script) = script.filter(|script| script.is_file()) else {
            eprintln!("Skipping {workload}: it needs --baselines, a folder with {file}");
            return None;
        };
        Some(Invocation::new(installed(&self.options.python)?).argument(script))
    }

    /// The start of a command that runs `code`, if Python has the package that it needs.
    fn python(&self, code: &str, package: &str) -> Option<Invocation> {
        let python = installed(&self.options.python)?;
        let run = |code: &str| Invocation::new(&python).argument("-c").argument(code);
        let import = run(&format!("import {package}")).measure(false, Duration::MAX);
        import.inspect_err(|_| eprintln!("Skipping {package}: it is not installed")).ok()?;
        Some(run(code))
    }

    /// Our own command, quiet and on the chosen threads.
    fn basketry(&self, command: &str, input: impl AsRef<OsStr>, flags: &str) -> Invocation {
        let common = format!("-q --threads {}", self.options.threads);
        Invocation::new(&self.binary).words(command).argument(input).words(&common).words(flags)
    }
}

/// The folder for the files that benchmarks make.
fn cache() -> Result<PathBuf> {
    let folder = crate::target_dir().join("bench-data");
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Whether `name` holds one of `filters`, if there are any.
fn is_wanted(name: &str, filters: &[String]) -> bool {
    filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
}

/// The path of a program, or a note that it is left out.
fn installed(program: impl AsRef<Path>) -> Option<PathBuf> {
    let program = program.as_ref();
    let note = |_: &_| eprintln!("Skipping {}: it is not installed", program.display());
    which::which(program).inspect_err(note).ok()
}
