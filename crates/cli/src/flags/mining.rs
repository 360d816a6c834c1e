//! The flags that `itemsets`, `rules` and `indirect` share, in the groups that their help shows.

use std::path::PathBuf;

use basketry::io::{Format, Memory, ReadError, read_memberships, read_weights};
use basketry::miners::Partition;
use basketry::model::{Fraction, Granularity, Moment, TNorm, Target};
use basketry::{Algorithm, Bound, MaxLift, MaxResults, Options, TimeModel};
use clap::Args;

use crate::source::Source;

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
#[command(next_help_heading = "Thresholds (exact and inclusive)")]
struct Thresholds {
    /// Least share of transactions, as 0.01 or 1% [default: one that gives
    /// hundreds to a few thousand results]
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
