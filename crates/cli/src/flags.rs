//! The flags, as they are typed. Their defaults and the checks on them belong to the libraries.

use std::path::PathBuf;

use basketry::io::{
    Format, Layout, Memory, ReadError, ReadOptions, read_memberships, read_weights,
};
use basketry::miners::Partition;
use basketry::model::{Fraction, Granularity, Moment, TNorm, Target};
use basketry::{Algorithm, Bound, MaxLift, MaxResults, Options, TimeModel};
use clap::{Arg, Args, Parser, Subcommand, value_parser};
use clap_complete::Shell;

use crate::convert::Convert;
use crate::generate::Generate;
use crate::recommend::Recommend;
use crate::source::Source;

const EXAMPLES: &str = "\
Examples:
  basketry rules baskets.csv
  basketry rules sales.csv --id Invoice --item Product --time Date --when periods

Exit status: 0 success, 1 bad input or I/O, 2 bad usage, 3 a limit was reached.";

const ITEMSET_EXAMPLES: &str = "\
Examples:
  basketry itemsets baskets.csv --min-support 1% --min-length 2
  basketry itemsets baskets.dat --min-count 100 --format count
  basketry itemsets sales.csv --id Invoice --item Product --time Date --when lifespan";

const RULE_EXAMPLES: &str = "\
Examples:
  basketry rules baskets.csv
  basketry rules baskets.csv --min-support 0.5% --min-confidence 60% -o rules.csv
  basketry rules sales.csv --id Invoice --item Product --time Date --when periods";

const INDIRECT_EXAMPLES: &str = "\
Examples:
  basketry indirect baskets.csv
  basketry indirect baskets.csv --min-support 0.5% --min-dependence 0.1 --max-pair-lift 0.8";

/// The flags that only `indirect` takes, those that only `rules` takes, and those about time.
const PAIR_FLAGS: &[&str] = &["max_pair_support", "max_pair_lift", "min_dependence"];
const RULE_FLAGS: &[&str] = &["min_confidence", "negative", "non_redundant", "significant"];
const SIDE_FLAGS: &[&str] = &["antecedent", "consequent", "antecedent_from", "consequent_from"];
const TIME_FLAGS: &[&str] = &["when", "granule", "min_span", "active_since"];

/// Finds what sells together, and when.
#[derive(Parser)]
#[command(name = "basketry", version, max_term_width = 100, after_help = EXAMPLES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) general: General,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Find the sets of items that often occur together
    #[command(after_help = ITEMSET_EXAMPLES, allow_negative_numbers = true)]
    #[command(mut_args(hiding(RULE_FLAGS)), mut_args(hiding(PAIR_FLAGS)))]
    #[command(mut_args(hiding(SIDE_FLAGS)))]
    Itemsets(Mining),
    /// Find association rules: what else is in the transactions that hold some items
    #[command(after_help = RULE_EXAMPLES, allow_negative_numbers = true)]
    #[command(mut_args(hiding(PAIR_FLAGS)))]
    Rules(Mining),
    /// Find items that stand in for each other: they rarely meet, yet keep the same company
    #[command(after_help = INDIRECT_EXAMPLES, allow_negative_numbers = true)]
    #[command(mut_args(hiding(RULE_FLAGS)), mut_args(hiding(TIME_FLAGS)))]
    #[command(mut_args(hiding(SIDE_FLAGS)))]
    Indirect(Mining),
    /// Find what to offer with a basket, from saved rules
    Recommend(Recommend),
    /// Show how a file is read, what is in it, and what is odd about it
    Inspect(Source),
    /// Save transactions in another format or layout, or as a .bkt snapshot that loads fast
    Convert(Convert),
    /// Make synthetic transactions, with times and planted seasons if asked
    Generate(Generate),
    /// Print a script that completes commands and flags in a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

#[derive(Args)]
pub(crate) struct Mining {
    #[command(flatten)]
    pub(crate) source: Source,
    #[command(flatten)]
    thresholds: Thresholds,
    #[command(flatten)]
    items: Items,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    time: Time,
    #[command(flatten)]
    numbers: Numbers,
    #[command(flatten)]
    method: Method,
    #[command(flatten)]
    pub(crate) output: Output,
}

#[derive(Args)]
#[command(next_help_heading = "Input (COL is a column's name, or its number from 1)")]
pub(crate) struct Input {
    /// A row is one transaction (baskets, one-hot), one item of it (long) or a record (table)
    #[arg(long)]
    layout: Option<Layout>,
    /// The column, or columns, that tell transactions apart
    #[arg(long, value_name = "COL", value_delimiter = ',')]
    id: Vec<String>,
    /// The column of items
    #[arg(long, value_name = "COL")]
    item: Option<String>,
    /// The character between items, when the --item column holds whole baskets
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    split: Option<char>,
    /// The column of names to show for the items
    #[arg(long, value_name = "COL")]
    label: Option<String>,
    /// The column of quantities; rows with 0 or less are returns, and left out
    #[arg(long, value_name = "COL")]
    quantity: Option<String>,
    /// Give each item fuzzy terms from its summed quantities
    #[arg(long)]
    fuzzy: bool,
    /// Columns to leave out
    #[arg(long, value_name = "COL", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Columns of a table that get fuzzy terms, however few their values
    #[arg(long, value_name = "COL", value_delimiter = ',')]
    numeric: Vec<String>,
    /// Columns of a table whose values are items, even if they are numbers
    #[arg(long, value_name = "COL", value_delimiter = ',')]
    categorical: Vec<String>,
    /// The column of times, or DATE,TIME for two
    #[arg(long, value_name = "COL", value_delimiter = ',')]
    time: Vec<String>,
    /// day-first, month-first, integer, or a pattern like %d/%m/%Y
    #[arg(long, value_name = "FORMAT")]
    time_format: Option<String>,
    /// Convert times that have an offset to this zone, such as Europe/Paris or +02:00
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    time_zone: Option<String>,
    /// The first row is data
    #[arg(long)]
    no_header: bool,
    /// The character between cells, or tab, or space
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<char>,
    /// The encoding of text, such as windows-1250, in place of a guess
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The sheet of a workbook, by name or number
    #[arg(long, value_name = "SHEET")]
    sheet: Option<String>,
    /// The mark before decimals, where 1,234 could be read in two ways
    #[arg(long, value_name = "CHAR")]
    decimal: Option<char>,
}

#[derive(Args)]
#[command(next_help_heading = "Thresholds (exact and inclusive)")]
struct Thresholds {
    /// Least share of transactions, as 0.01 or 1% [default: chosen]
    #[arg(long, value_name = "SHARE")]
    min_support: Option<Fraction>,
    /// Least number of transactions [default: 1; with --when, 30; with --weights, 5]
    #[arg(long, value_name = "N")]
    min_count: Option<u64>,
    /// Least confidence [default: 0.2]
    #[arg(long, value_name = "SHARE")]
    min_confidence: Option<Fraction>,
    /// The pair's support is below this [default: the least support]
    #[arg(long, value_name = "SHARE")]
    max_pair_support: Option<Fraction>,
    /// The pair's lift is below this, or none [default: 1]
    #[arg(long, value_name = "LIFT")]
    max_pair_lift: Option<MaxLift>,
    /// Least dependence of each item of the pair on the mediator, up to 1 [default: 0.2]
    #[arg(long, value_name = "COSINE")]
    min_dependence: Option<Fraction>,
    /// Which itemsets: frequent, closed, maximal or generators [default: frequent]
    #[arg(long, value_name = "NAME")]
    target: Option<Target>,
    /// Fewest items in a result
    #[arg(long, value_name = "N")]
    min_length: Option<usize>,
    /// Most items in a result
    #[arg(long, value_name = "N")]
    max_length: Option<usize>,
    /// Leave out the transactions that have more items than this
    #[arg(long, value_name = "N")]
    max_basket_size: Option<usize>,
    /// Fail past this many results or candidates, or none [default: 10,000,000]
    #[arg(long, value_name = "N")]
    max_results: Option<MaxResults>,
}

#[derive(Args)]
#[command(next_help_heading = "Items (each flag can be repeated)")]
struct Items {
    /// Only results that hold this item
    #[arg(long, value_name = "ITEM")]
    include: Vec<String>,
    /// Take an item, or all those of an attribute, out of the transactions
    #[arg(long, value_name = "ITEM")]
    exclude: Vec<String>,
    /// Only rules with this item on the left
    #[arg(long, value_name = "ITEM")]
    antecedent: Vec<String>,
    /// Only rules with this item on the right
    #[arg(long, value_name = "ITEM")]
    consequent: Vec<String>,
    /// The left holds only these: an item, an attribute, or a glob such as 'class=*'
    #[arg(long, value_name = "ITEMS")]
    antecedent_from: Vec<String>,
    /// The right holds only these
    #[arg(long, value_name = "ITEMS")]
    consequent_from: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Filters")]
struct Filters {
    /// Keep results whose measure is at least V, as in lift=3; repeatable
    #[arg(long, value_name = "MEASURE=V")]
    min: Vec<Bound>,
    /// Keep results whose measure is at most V; repeatable
    #[arg(long, value_name = "MEASURE=V")]
    max: Vec<Bound>,
    /// Drop a rule if a part of its antecedent gives at least the same confidence
    #[arg(long)]
    non_redundant: bool,
    /// Keep rules that pass Fisher's test at this level, such as 0.01, under Holm's correction
    #[arg(long, value_name = "ALPHA")]
    significant: Option<Fraction>,
    /// Find substitutes: frequent items that a frequent itemset makes less likely
    #[arg(long)]
    negative: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Time")]
struct Time {
    /// Measure support while all the items were on sale (lifespan), or find the stretches in which
    /// it is reached (periods), also in hour-of-day, day-of-week, week-of-year or month-of-year
    #[arg(long, value_name = "MODEL")]
    when: Option<TimeModel>,
    /// minute, hour, day, week, month, or a width for integer times [default: day, or 1]
    #[arg(long, value_name = "SIZE")]
    granule: Option<Granularity>,
    /// Fewest granules in an interval [default: 7 by day, else 1]
    #[arg(long, value_name = "N")]
    min_span: Option<u32>,
    /// Least support in a period, as a multiple of the overall support [default: 0; 1 for hour-of-day
    /// and the like]
    #[arg(long, value_name = "B")]
    min_surge: Option<Fraction>,
    /// Drop results that end before this ISO date or integer time
    #[arg(long, value_name = "TIME")]
    active_since: Option<Moment>,
}

#[derive(Args)]
#[command(next_help_heading = "Numbers (each numeric attribute becomes terms, such as age=low)")]
struct Numbers {
    /// How many terms an attribute gets [default: 3]
    #[arg(long, value_name = "K")]
    terms: Option<usize>,
    /// Where terms peak: quantile, or uniform from least to greatest [default: quantile]
    #[arg(long, value_name = "NAME")]
    partition: Option<Partition>,
    /// Your own terms: a CSV of attribute,term,a,b,c,d, the corners of trapezoids
    #[arg(long, value_name = "FILE")]
    memberships: Option<PathBuf>,
    /// Keep only the term of each attribute that has the greatest count
    #[arg(long)]
    dominant_term: bool,
    /// How memberships combine: product or min [default: product]
    #[arg(long, value_name = "NAME")]
    t_norm: Option<TNorm>,
    /// A CSV of name,weight for attributes or items; support and confidence are then weighted
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Algorithm (all give the same results)")]
struct Method {
    /// auto or apriori; without --when also apriori-tid, apriori-hybrid or dic; with it, tdic.
    /// Only the first two mine terms and weights [default: auto, the fastest]
    #[arg(long, value_name = "NAME")]
    algorithm: Option<Algorithm>,
    /// Transactions in a block of dic or tdic [default: a tenth of them]
    #[arg(long, value_name = "M")]
    block_size: Option<usize>,
    /// The most memory to use, such as 512M or 4G. Data that does not fit is mined from temporary
    /// files in TMPDIR [default: what the machine or its container has]
    #[arg(long, value_name = "SIZE")]
    memory: Option<Memory>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Output {
    /// Write to a file, whose extension picks the format
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    pub(crate) path: Option<PathBuf>,
    /// table, csv, jsonl, html, parquet, pmml, bkr, fimi or count [default: table on a terminal,
    /// else csv]
    #[arg(long)]
    pub(crate) format: Option<Format>,
    /// More columns, such as leverage,conviction,fisher_p, or all
    #[arg(long, value_name = "MEASURE", value_delimiter = ',')]
    pub(crate) measures: Vec<String>,
    /// Any measure, greatest first; MEASURE:asc; or none [default: count, lift for rules,
    /// dependence for indirect, surprise with --when]
    #[arg(long, value_name = "MEASURE")]
    pub(crate) sort: Option<String>,
    /// Keep only the first K in that order; by count or support they need no threshold
    #[arg(long, value_name = "K")]
    top: Option<usize>,
    /// How many rows a table shows [default: 20]
    #[arg(long, value_name = "N")]
    pub(crate) rows: Option<usize>,
}

#[derive(Args)]
#[command(next_help_heading = "General", next_display_order = 100)]
pub(crate) struct General {
    /// Show no summary and no progress
    #[arg(short, long, global = true)]
    pub(crate) quiet: bool,
    /// Show each phase and the time that it takes
    #[arg(short, long, global = true)]
    pub(crate) verbose: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
}

impl Input {
    pub(crate) fn read_options(&self, needs_time: bool) -> ReadOptions {
        let input = self;
        ReadOptions {
            layout: input.layout,
            id: input.id.clone(),
            item: input.item.clone(),
            split: input.split,
            label: input.label.clone(),
            quantity: input.quantity.clone(),
            fuzzy: input.fuzzy,
            ignore: input.ignore.clone(),
            numeric: input.numeric.clone(),
            categorical: input.categorical.clone(),
            time: input.time.clone(),
            time_format: input.time_format.clone(),
            needs_time,
            time_zone: input.time_zone.clone(),
            no_header: input.no_header,
            delimiter: input.delimiter,
            encoding: input.encoding.clone(),
            sheet: input.sheet.clone(),
            decimal: input.decimal,
        }
    }
}

impl Mining {
    pub(crate) fn needs_time(&self) -> bool {
        self.time.when.is_some()
    }

    pub(crate) fn memory(&self) -> Memory {
        self.method.memory.unwrap_or_default()
    }

    pub(crate) fn is_negative(&self) -> bool {
        self.filters.negative
    }

    /// Every file or folder that is read.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        let Numbers { memberships, weights, .. } = &self.numbers;
        self.source.files.iter().chain(memberships).chain(weights).cloned().collect()
    }

    /// The settings, with the contents of the small files that they name.
    pub(crate) fn query_options(&self) -> Result<Options, ReadError> {
        let Self { thresholds, time, numbers, method, output, .. } = self;
        let memberships = numbers.memberships.as_deref().map(read_memberships).transpose()?;
        Ok(Options {
            memory: self.memory(),
            min_support: thresholds.min_support,
            min_count: thresholds.min_count,
            min_confidence: thresholds.min_confidence,
            max_pair_support: thresholds.max_pair_support,
            max_pair_lift: thresholds.max_pair_lift,
            min_dependence: thresholds.min_dependence,
            target: thresholds.target,
            min_length: thresholds.min_length,
            max_length: thresholds.max_length,
            max_basket_size: thresholds.max_basket_size,
            include: self.items.include.clone(),
            exclude: self.items.exclude.clone(),
            antecedent: self.items.antecedent.clone(),
            consequent: self.items.consequent.clone(),
            antecedent_from: self.items.antecedent_from.clone(),
            consequent_from: self.items.consequent_from.clone(),
            min: self.filters.min.clone(),
            max: self.filters.max.clone(),
            non_redundant: self.filters.non_redundant,
            significant: self.filters.significant,
            negative: self.filters.negative,
            measures: output.measures.clone(),
            when: time.when,
            granule: time.granule,
            min_surge: time.min_surge,
            min_span: time.min_span,
            active_since: time.active_since,
            terms: numbers.terms,
            partition: numbers.partition,
            memberships: memberships.unwrap_or_default(),
            dominant_term: numbers.dominant_term,
            t_norm: numbers.t_norm,
            weights: numbers.weights.as_deref().map(read_weights).transpose()?,
            sort: output.sort.clone(),
            top: output.top,
            max_results: thresholds.max_results,
            algorithm: method.algorithm,
            block_size: method.block_size,
        })
    }
}

/// Keeps flags out of a command's help. They still parse, so that the refusal can say why.
fn hiding(ids: &'static [&str]) -> impl Fn(Arg) -> Arg {
    |flag| if ids.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag }
}

/// A tab is hard to type in a shell, so it has names.
fn delimiter(text: &str) -> Result<char, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "tab" | "\\t" => Ok('\t'),
        "space" => Ok(' '),
        _ => text.parse().map_err(|_| "give one character, or tab, or space"),
    }
}
