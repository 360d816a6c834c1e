//! `basketry completions`: a shell's script for the commands, their flags and the flags' values.

use std::io::Write;

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command, CommandFactory, ValueHint};
use clap_complete::Shell;

use crate::destination::replace;
use crate::failure::Failure;
use crate::flags::Cli;

const EXAMPLES: &str = "\
Examples:
  source <(basketry completions bash)    # in ~/.bashrc
  source <(basketry completions zsh)     # in ~/.zshrc, after compinit
  basketry completions fish > ~/.config/fish/completions/basketry.fish";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Completions {
    /// The shell that will run the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(&self) -> Result<(), Failure> {
        let mut command = Cli::command().mut_subcommands(with_values);
        // clap_complete panics if it cannot write, as to a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "basketry", &mut script);
        replace(None, |output| output.write_all(&script))
    }
}

/// Has each flag offer its words, and only those that take a file offer files. This copy of the
/// command parses nothing: the libraries do, and they know more spellings.
fn with_values(command: Command) -> Command {
    let name = command.get_name().to_owned();
    command.mut_args(|flag: Arg| match words(&name, flag.get_long().unwrap_or_default()) {
        Some(words) => flag.value_parser(PossibleValuesParser::new(words.split(' '))),
        None if flag.get_action().takes_values() && flag.get_value_hint() == ValueHint::Unknown => {
            flag.value_hint(ValueHint::Other)
        }
        None => flag,
    })
}

/// The words that a flag of this command takes, with spaces between them.
fn words(command: &str, flag: &str) -> Option<&'static str> {
    Some(match (flag, command) {
        ("format", "itemsets") => "table csv jsonl html parquet pmml fimi count",
        ("format", "rules") => "table csv jsonl html parquet pmml bkr count",
        ("format", "indirect") => "table csv jsonl html parquet count",
        ("format", "recommend") => "table csv jsonl parquet count",
        ("format", "generate") => "fimi csv",
        ("sort", "itemsets") => "count support none",
        ("sort", "rules") => "count support confidence lift interest none",
        ("sort", "indirect") => "pair_support dependence none",
        ("by", _) => "count support confidence lift interest",
        ("to", _) => "bkt fimi arff baskets long one-hot table",
        ("layout", _) => "baskets long one-hot table",
        ("time-format", _) => "day-first month-first integer",
        ("target", _) => "frequent closed maximal generators",
        ("when", _) => "lifespan periods hour-of-day day-of-week week-of-year month-of-year",
        ("granule", _) => "minute hour day week month",
        ("partition", _) => "quantile uniform",
        ("t-norm", _) => "product min",
        ("algorithm", _) => "auto apriori apriori-tid apriori-hybrid dic tdic",
        _ => return None,
    })
}
