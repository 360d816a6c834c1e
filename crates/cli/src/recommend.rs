//! `basketry recommend`: its flags, and the run from saved rules and baskets to recommendations.

use std::convert::Infallible;
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use basketry::io::Format;
use basketry::model::Moment;
use basketry::{RecommendOptions, Recommender, read_rules};
use clap::Args;

use crate::destination::Destination;
use crate::failure::Failure;
use crate::messages::Messages;
use crate::source::Source;

const EXAMPLES: &str = "\
Examples:
  basketry rules sales.csv --id Invoice --item Product -o rules.bkr
  basketry recommend rules.bkr --basket bread,butter
  basketry recommend rules.bkr carts.csv --top 3 --by lift -o offers.csv
  basketry recommend seasons.bkr --basket 'mince pies' --at 2025-12-20";

#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(mut_arg("files", |files| files.required(false)))]
pub(crate) struct Recommend {
    /// Rules that `basketry rules -o FILE.bkr` saved
    #[arg(value_name = "RULES")]
    rules: PathBuf,
    /// Names or codes of items with commas between them, in place of FILE; \, is a comma in a
    /// name; repeatable
    #[arg(long, value_name = "ITEMS", value_parser = basket, conflicts_with = "files")]
    basket: Vec<Basket>,
    /// Most items for each basket [default: 5]
    #[arg(long, value_name = "K")]
    top: Option<usize>,
    /// The measure that ranks rules, greatest first, or MEASURE:asc [default: confidence]
    #[arg(long, value_name = "MEASURE")]
    by: Option<String>,
    /// Use only the rules that hold at this ISO date and time, or integer time
    #[arg(long, value_name = "TIME")]
    at: Option<Moment>,
    /// Write to a file, whose extension picks the format
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    path: Option<PathBuf>,
    /// table, csv, jsonl, parquet or count [default: table on a terminal, else csv]
    #[arg(long)]
    format: Option<Format>,
    /// How many rows a table shows [default: 20]
    #[arg(long, value_name = "N")]
    rows: Option<usize>,
    #[command(flatten)]
    source: Source,
}

/// Under its own name, a list is one value to clap.
type Basket = Vec<String>;

impl Recommend {
    /// Nothing large is freed: the process is about to end, which is quicker.
    pub(crate) fn run(&self, messages: &Messages) -> Result<(), Failure> {
        let destination = self.destination()?;
        let load = || tracing::info_span!("load").in_scope(|| read_rules(&self.rules));
        let rules = ManuallyDrop::new(messages.during("Loading", None, load)?);
        self.check_baskets()?;
        let options = RecommendOptions { top: self.top, by: self.by.clone(), at: self.at };
        let index = || Recommender::new(&rules, &options);
        let recommender = ManuallyDrop::new(messages.during("Indexing", None, index)?);

        let (rows, coverage) = if self.source.files.is_empty() {
            recommender.for_names(&self.basket)?
        } else {
            let loaded = self.source.read_in_order(messages)?;
            messages.reading(&loaded.reading);
            messages.during("Recommending", None, || recommender.for_data(&loaded.dataset))
        };
        let rows = ManuallyDrop::new(rows);
        destination.write(&rows)?;
        messages.note(format_args!("Using {}", recommender.settings()));
        let notes = coverage.notes();
        notes.iter().for_each(|note| messages.note(note));
        if rows.is_empty() && notes.is_empty() {
            messages.note(
                "No rule in use adds an item: save more with a lower --min-confidence or --min-support",
            );
        }
        messages.found(coverage.found(), destination.path());
        Ok(())
    }

    fn destination(&self) -> Result<Destination, Failure> {
        let inputs = [&self.source.files[..], std::slice::from_ref(&self.rules)].concat();
        let destination =
            Destination::plain(self.path.as_deref(), self.format, self.rows, &inputs)?;
        match destination.format {
            Format::Table | Format::Csv | Format::Jsonl | Format::Parquet | Format::Count => {
                Ok(destination)
            }
            format => Err(Failure::Usage(format!(
                "{format} has no place for a basket: use --format csv, jsonl or parquet"
            ))),
        }
    }

    fn check_baskets(&self) -> Result<(), Failure> {
        let problem = match (self.source.files.is_empty(), self.basket.is_empty()) {
            (true, true) => "there are no baskets: give --basket a,b or a FILE of them",
            (true, false) if self.source.has_flags() => {
                "input flags apply to a FILE of baskets, and not to --basket"
            }
            _ => return Ok(()),
        };
        Err(Failure::Usage(problem.to_owned()))
    }
}

/// Splits at commas. A backslash keeps a comma, a brace or a backslash, as in our CSV, and is
/// otherwise itself.
fn basket(text: &str) -> Result<Basket, Infallible> {
    let (mut names, mut name, mut characters) =
        (Vec::new(), String::new(), text.chars().peekable());
    while let Some(character) = characters.next() {
        match character {
            ',' => names.push(std::mem::take(&mut name)),
            '\\' => name.push(characters.next_if(|&it| ",{}\\".contains(it)).unwrap_or('\\')),
            _ => name.push(character),
        }
    }
    names.push(name);
    Ok(names)
}
