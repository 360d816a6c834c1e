//! The commands, as they are typed. The defaults of their flags, and the checks on them, belong to
//! the libraries.

mod input;
mod mining;

use clap::{Arg, Args, Parser, Subcommand, value_parser};

pub(crate) use self::input::Input;
pub(crate) use self::mining::Mining;
use crate::completions::Completions;
use crate::convert::Convert;
use crate::generate::Generate;
use crate::recommend::Recommend;
use crate::source::Source;

const EXAMPLES: &str = "\
Examples:
  basketry inspect sales.csv
  basketry rules sales.csv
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
  basketry rules sales.csv --id Invoice --item Code --label Description --quantity Quantity
  basketry rules sales.csv --when periods -o report.html
  basketry rules sales.csv --when hour-of-day --include Coffee
  basketry rules census.csv --layout table --consequent-from income --non-redundant";

const INDIRECT_EXAMPLES: &str = "\
Examples:
  basketry indirect baskets.csv
  basketry indirect baskets.csv --min-support 0.5% --min-dependence 0.1 --max-pair-lift 0.8";

const INSPECT_EXAMPLES: &str = "\
Examples:
  basketry inspect sales.csv
  basketry inspect sales.xlsx --sheet 2 --id Invoice --item Product --time Date";

/// The flags that only `indirect` takes, those that only `rules` takes, and those that `indirect`
/// alone does not take.
const PAIR_FLAGS: &[&str] = &["max_pair_support", "max_pair_lift", "min_dependence"];
const RULE_FLAGS: &[&str] = &["min_confidence", "negative", "non_redundant", "significant"];
const SIDE_FLAGS: &[&str] = &["antecedent", "consequent", "antecedent_from", "consequent_from"];
const DIRECT_FLAGS: &[&str] =
    &["target", "when", "granule", "min_span", "min_surge", "active_since"];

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
    #[command(mut_args(hiding(RULE_FLAGS)), mut_args(hiding(DIRECT_FLAGS)))]
    #[command(mut_args(hiding(SIDE_FLAGS)))]
    Indirect(Mining),
    /// Find what to offer with a basket, from saved rules
    Recommend(Recommend),
    /// Show how a file is read, what is in it, and what is odd about it
    #[command(after_help = INSPECT_EXAMPLES)]
    Inspect(Source),
    /// Save transactions in another format or layout, or as a .bkt snapshot that loads fast
    Convert(Convert),
    /// Make synthetic transactions, with times and planted seasons if asked
    Generate(Generate),
    /// Print a script that completes commands, flags and their values in a shell
    Completions(Completions),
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

/// Keeps flags out of a command's help. They still parse, so that the refusal can say why.
fn hiding(ids: &'static [&str]) -> impl Fn(Arg) -> Arg {
    |flag| if ids.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag }
}
