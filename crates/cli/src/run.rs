//! One run, from flags to results: check the usage, read, mine, write, and sum up.

use std::io::{self, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::sync::{Mutex, PoisonError};

use basketry::io::{Format, Stream, counted};
use basketry::model::Progress;
use basketry::{Job, Kind, Query, Report, Summary};

use crate::destination::{Destination, open, replace};
use crate::failure::Failure;
use crate::flags::{Cli, Command, Mining};
use crate::messages::Messages;
use crate::{allocator, inspect};

pub(crate) fn run(Cli { command, general }: Cli) -> Result<(), Failure> {
    let messages = &Messages::start(&general);
    if !matches!(command, Command::Generate(_) | Command::Completions(_)) {
        // As one of the pool, this thread need not hand each job over and sleep until it is done.
        rayon::ThreadPoolBuilder::new()
            .num_threads(general.threads.map_or(0, usize::from))
            .use_current_thread()
            .build_global()?;
    }
    match command {
        Command::Itemsets(flags) => mine(Kind::Itemsets, &flags, messages),
        Command::Rules(flags) => mine(Kind::Rules, &flags, messages),
        Command::Indirect(flags) => mine(Kind::Indirect, &flags, messages),
        Command::Recommend(flags) => flags.run(messages),
        Command::Inspect(source) => inspect::run(&source, messages),
        Command::Convert(flags) => flags.run(messages),
        Command::Generate(flags) => flags.run(messages),
        Command::Completions(flags) => flags.run(),
    }
}

/// The data and the results are never freed: the process is about to end, which is quicker.
fn mine(kind: Kind, flags: &Mining, messages: &Messages) -> Result<(), Failure> {
    allocator::keep_within(flags.memory());
    let query = Query::new(kind, flags.query_options()?)?;
    let destination = Destination::new(flags, kind, &query)?;
    let loaded = flags.source.read_within(flags.memory(), flags.needs_time(), messages)?;
    messages.reading(&loaded.reading);

    let progress = Progress::default();
    let prepare = || query.prepare(loaded.dataset, &progress);
    let job = ManuallyDrop::new(messages.during("Preparing", None, prepare)?);
    let summary = if destination.format == Format::Count {
        let summary = messages.during("Counting", Some(&progress), || job.count())?;
        replace(destination.path(), |output| writeln!(output, "{}", summary.results()))?;
        summary
    } else if destination.format == Format::Html {
        let (results, summary) = messages.during("Mining", Some(&progress), || job.collect())?;
        let report =
            messages.during("Preparing the report", None, || job.report(&results, &summary));
        let report = report.titled(flags.source.title()).with_fact("Input", &loaded.reading);
        replace(destination.path(), |output| report.write(&results, output))?;
        if results.len() > Report::MAX_ROWS {
            let held = counted(Report::MAX_ROWS, "result");
            messages
                .note(format_args!("The report holds the first {held}: CSV or Parquet holds all"));
        }
        summary
    } else if !destination.is_streamed {
        let (results, summary) = messages.during("Mining", Some(&progress), || job.collect())?;
        destination.write(&ManuallyDrop::new(results))?;
        summary
    } else if destination.path().is_none() && io::stdout().is_terminal() {
        // A bar would be drawn among the rows.
        stream(&job, &destination)?
    } else {
        messages.during("Mining", Some(&progress), || stream(&job, &destination))?
    };
    // A table has its own legend.
    messages.terms(&summary, (destination.format != Format::Table).then(|| &*job.schema().catalog));
    messages.summary(&summary, destination.path());
    Ok(())
}

fn stream(job: &Job<'_>, destination: &Destination) -> Result<Summary, Failure> {
    let failure = |error| destination.failure(error);
    let output = Mutex::new(open(destination.path())?);
    let mut sink = Stream::new(job.schema(), destination.format, &output).map_err(failure)?;
    let summary = job.stream(&mut sink);
    // When the sink stopped the run, it is the sink's error that says why.
    sink.finish().map_err(failure)?;
    let summary = summary?;
    output.into_inner().unwrap_or_else(PoisonError::into_inner).commit().map_err(failure)?;
    Ok(summary)
}
