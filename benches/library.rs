//! Does what the words of a command ask through the crates alone, and prints the seconds that it
//! took. It knows only the flags of `cargo xtask bench --wide`.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use basketry::io::{
    Conversion, Format, ReadOptions, Target, read, read_weights, read_within, write,
};
use basketry::model::Progress;
use basketry::{Kind, Options, Query, RecommendOptions, Recommender, read_rules};

#[derive(Default)]
struct Words {
    paths: Vec<PathBuf>,
    output: PathBuf,
    reading: ReadOptions,
    options: Options,
}

fn main() -> Result<()> {
    let mut words = std::env::args().skip(1);
    let command = words.next().context("no command")?;
    let Words { paths, output, mut reading, options } = parse(words)?;

    let start = Instant::now();
    let mut out = BufWriter::new(File::create(&output)?);
    let format = || Format::from_path(&output).context("no format");
    let kind = match command.as_str() {
        "itemsets" => Some(Kind::Itemsets),
        "rules" => Some(Kind::Rules),
        "indirect" => Some(Kind::Indirect),
        _ => None,
    };
    if let Some(kind) = kind {
        let (memory, progress) = (options.memory, Progress::default());
        let query = Query::new(kind, options)?;
        reading.needs_time = query.is_temporal();
        let job = query.prepare(read_within(&paths, &reading, memory)?.dataset, &progress)?;
        let (results, summary) = job.collect()?;
        match format()? {
            Format::Html => job.report(&results, &summary).write(&results, &mut out)?,
            format => write(&results, format, &mut out)?,
        }
    } else if command == "recommend" {
        let (rules, baskets) = (read_rules(&paths[0])?, read(&paths[1..], &reading)?.dataset);
        let (offers, _) =
            Recommender::new(&rules, &RecommendOptions::default())?.for_data(&baskets);
        write(&offers, format()?, &mut out)?;
    } else {
        let data = read(&paths, &ReadOptions { needs_time: true, ..reading })?.dataset;
        let target = Target::from_path(&output).unwrap_or_else(|| Target::csv_for(&data));
        Conversion::new(&data, target)?.write(&mut out)?;
    }
    out.flush()?;
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}

fn parse(mut words: impl Iterator<Item = String>) -> Result<Words> {
    let mut parsed = Words::default();
    let Words { paths, output, reading, options } = &mut parsed;
    while let Some(word) = words.next() {
        let mut value = || words.next().with_context(|| format!("{word} needs a value"));
        match word.as_str() {
            "-o" => *output = value()?.into(),
            "--threads" => {
                rayon::ThreadPoolBuilder::new().num_threads(value()?.parse()?).build_global()?
            }
            "--layout" => reading.layout = Some(value()?.parse()?),
            "--time" => reading.time.push(value()?),
            "--quantity" => reading.quantity = Some(value()?),
            "--fuzzy" => reading.fuzzy = true,
            "--min-support" => options.min_support = Some(value()?.parse()?),
            "--min-count" => options.min_count = Some(value()?.parse()?),
            "--min-confidence" => options.min_confidence = Some(value()?.parse()?),
            "--max-length" => options.max_length = Some(value()?.parse()?),
            "--target" => options.target = Some(value()?.parse()?),
            "--algorithm" => options.algorithm = Some(value()?.parse()?),
            "--memory" => options.memory = value()?.parse()?,
            "--when" => options.when = Some(value()?.parse()?),
            "--weights" => options.weights = Some(read_weights(value()?.as_ref())?),
            "--include" => options.include.push(value()?),
            "--min" => options.min.push(value()?.parse()?),
            "--non-redundant" => options.non_redundant = true,
            "--significant" => options.significant = Some(value()?.parse()?),
            "--negative" => options.negative = true,
            "--measures" => options.measures.push(value()?),
            "--sort" => options.sort = Some(value()?),
            "--top" => options.top = Some(value()?.parse()?),
            flag if flag.starts_with('-') => bail!("{flag} is not known here"),
            path => paths.push(path.into()),
        }
    }
    Ok(parsed)
}
