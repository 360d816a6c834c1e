//! `cargo xtask bench --wide`: every feature through every interface, at three sizes.
//!
//! The command is timed as a whole process. `benches/library.rs` and `wide.py` take the same words,
//! and time their calls to the crates and to the Python package.

mod cases;
mod inputs;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use self::cases::FAMILIES;
use self::inputs::Inputs;
use super::process::{Invocation, Run, word_after};
use super::{Bench, cache};

/// The transactions of a small input, a usual one, and one ten times that.
const SIZES: [u32; 3] = [1000, 100_000, 1_000_000];
/// A command is run again, up to five times, until it has had this many seconds.
const ENOUGH_SECONDS: f64 = 0.3;
const ROUNDS: usize = 5;

pub(super) fn run(bench: &Bench<'_>) -> Result<()> {
    let inputs = SIZES.iter().map(|&size| inputs::make(bench, size)).collect::<Result<Vec<_>>>()?;
    // On Linux a child starts with its parent's peak of memory, which making the inputs has raised.
    std::fs::write("/proc/self/clear_refs", "5").ok();
    let command = Invocation::new(&bench.binary);
    let library = Invocation::new(bench.options.library.clone().map_or_else(build_library, Ok)?);
    let python = bench.python(include_str!("wide.py"), "basketry");

    println!("Milliseconds for {SIZES:?} transactions (threads: {})\n", bench.options.threads);
    println!("| Feature | Results at most | Command | Crates | Python | Growth | MB |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    for family in &FAMILIES {
        for (case, rest) in family.cases {
            let (name, words) =
                (format!("{}: {case}", family.name), format!("{} {rest}", family.start));
            let is_missing = |word: &str| {
                word.starts_with("IN/") && !inputs::place(word, &inputs[0].folder).exists()
            };
            if !bench.wants(&name) || words.split_whitespace().any(is_missing) {
                continue;
            }
            let time = |program: &Invocation, has_clock| -> Result<Vec<Run>> {
                let each = inputs
                    .iter()
                    .map(|it| best(&invocation(program, &words, it, bench)?, has_clock));
                each.collect::<Result<_>>().with_context(|| name.clone())
            };
            let by_command = time(&command, false)?;
            // The package converts nothing.
            let python = python.as_ref().filter(|_| family.name != "convert");
            let by_python = python.map(|python| time(python, true)).transpose()?;
            let [.., usual, large] = &by_command[..] else { unreachable!("there are three sizes") };
            println!(
                "| {name} | {} | {} | {} | {} | {:.1} | {:.0} |",
                word_after(&large.stderr, "Found").unwrap_or("-"),
                milliseconds(&by_command),
                milliseconds(&time(&library, true)?),
                by_python.as_deref().map_or("-".to_owned(), milliseconds),
                large.seconds / usual.seconds,
                large.peak_bytes as f64 / 1e6,
            );
        }
    }
    Ok(())
}

/// With no link-time optimisation and the system's allocator, as a user's program would have it.
fn build_library() -> Result<PathBuf> {
    crate::cargo("build --profile profiling --package basketry-benches --bin library", &[])?;
    Ok(crate::target_dir().join("profiling").join("library"))
}

fn invocation(
    program: &Invocation,
    words: &str,
    inputs: &Inputs,
    bench: &Bench<'_>,
) -> Result<Invocation> {
    let (words, extension) = words.split_once("-o ").unwrap_or((words, "csv"));
    let words = words.split_whitespace().map(|word| match word {
        "ITEM" => inputs.item.clone().into(),
        word => inputs::place(word, &inputs.folder),
    });
    let output = cache()?.join(Path::new("wide").with_extension(extension));
    let common = format!("--threads {} -o", bench.options.threads);
    Ok(words.fold(program.clone(), Invocation::argument).words(&common).argument(output))
}

fn best(invocation: &Invocation, has_clock: bool) -> Result<Run> {
    let (mut runs, mut spent) = (Vec::new(), 0.0);
    while runs.len() < ROUNDS && spent < ENOUGH_SECONDS {
        let mut run = invocation.measure(true, Duration::MAX)?.context("it has no limit")?;
        if has_clock {
            run.seconds =
                run.last_number().with_context(|| format!("no time from `{invocation}`"))?;
        }
        spent += run.process_seconds;
        runs.push(run);
    }
    runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).context("it has run")
}

fn milliseconds(runs: &[Run]) -> String {
    Vec::from_iter(runs.iter().map(|run| format!("{:.0}", run.seconds * 1000.0))).join(" / ")
}
