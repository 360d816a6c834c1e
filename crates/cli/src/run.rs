//! One run, from flags to results: check the usage, read, mine, write, and sum up.

use std::io::{self, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::sync::{Mutex, PoisonError};

use basketry::io::{Format, Stream};
use basketry::model::Progress;
use basketry::{Job, Kind, Query, Summary};

use crate::destination::Destination;
use crate::failure::Failure;
use crate::flags::{Cli, Command};
use crate::messages::Messages;

/// The data and the results are never freed: the process is about to end, which is quicker.
pub(crate) fn run(cli: Cli) -> Result<(), Failure> {
    let messages = Messages::start(&cli.general);
    let (kind, flags) = match cli.command {
        Command::Itemsets(flags) => (Kind::Itemsets, flags),
        Command::Rules(flags) => (Kind::Rules, flags),
        Command::Indirect(flags) => (Kind::Indirect, flags),
        Command::Generate(flags) => return flags.run(&messages),
    };
    let query = Query::new(kind, flags.query_options()?)?;
    let destination = Destination::new(&flags, kind, &query)?;

    // As one of the pool, this thread need not hand each job over and sleep until it is done.
    rayon::ThreadPoolBuilder::new()
        .num_threads(cli.general.threads.map_or(0, usize::from))
        .use_current_thread()
        .build_global()?;

    let read = || {
        let _span = tracing::info_span!("read").entered();
        basketry::io::read(&flags.files, &flags.read_options())
    };
    // Someone who types transactions at the terminal must not be interrupted by a spinner.
    let is_typed =
        flags.files.iter().any(|file| file.as_os_str() == "-") && io::stdin().is_terminal();
    let loaded = if is_typed { read() } else { messages.during("Reading", None, read) }?;
    messages.reading(&loaded.reading);

    let progress = Progress::default();
    let prepare = || query.prepare(loaded.dataset, &progress);
    let job = ManuallyDrop::new(messages.during("Preparing", None, prepare)?);
    let summary = if destination.format == Format::Count {
        let summary = messages.during("Counting", Some(&progress), || job.count())?;
        destination.replace(|output| writeln!(output, "{}", summary.results()))?;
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
    let output = Mutex::new(destination.open()?);
    let mut sink = Stream::new(job.schema(), destination.format, &output).map_err(failure)?;
    let summary = job.stream(&mut sink);
    // When the sink stopped the run, it is the sink's error that says why.
    sink.finish().map_err(failure)?;
    let summary = summary?;
    output.into_inner().unwrap_or_else(PoisonError::into_inner).commit().map_err(failure)?;
    Ok(summary)
}
