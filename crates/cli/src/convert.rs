//! `basketry convert`: its flags, and the run that saves a data set in another form.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use basketry::io::{Conversion, Target, counted, shell_word};
use clap::Args;

use crate::destination::{check_file, has_foreign_extension, replace};
use crate::failure::Failure;
use crate::messages::Messages;
use crate::source::Source;

const EXAMPLES: &str = "\
Examples:
  basketry convert sales.csv --id Invoice --item Product --time Date -o sales.bkt
  basketry convert baskets.csv -o baskets.arff
  basketry convert baskets.dat --to one-hot -o flags.csv";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Convert {
    /// The file to write: .bkt, .dat, .arff or .csv; - is standard output
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    path: PathBuf,
    /// bkt, fimi, arff, or CSV as baskets, long, one-hot or table [default: by the extension; for
    /// .csv, the layout that holds the most]
    #[arg(long, value_name = "TARGET")]
    to: Option<Target>,
    #[command(flatten)]
    source: Source,
}

impl Convert {
    pub(crate) fn run(&self, messages: &Messages) -> Result<(), Failure> {
        let path = Some(&*self.path).filter(|&path| path != "-");
        let target = self.target(path)?;
        path.map_or(Ok(()), |path| check_file(path, &self.source.files))?;
        let (loaded, no_times) = self.source.read_all(messages)?;
        messages.reading(&loaded.reading);
        no_times.iter().for_each(|why| messages.note(format_args!("Times: {why}")));

        let data = &loaded.dataset;
        let target = target.unwrap_or_else(|| Target::csv_for(data));
        let conversion =
            Conversion::new(data, target).map_err(|why| Failure::Usage(why.to_string()))?;
        let write = || replace(path, |output| conversion.write(output));
        if path.is_some() { messages.during("Writing", None, write) } else { write() }?;

        let transactions = counted(data.transactions().len(), "transaction");
        let place = path.map(|path| format!(" to {}", path.display())).unwrap_or_default();
        messages.note(format_args!("Converted {transactions}{place} ({target})"));
        conversion.losses().iter().for_each(|loss| messages.note(format_args!("Left out: {loss}")));
        let flags: Vec<_> = conversion.read_flags().iter().map(|it| shell_word(it)).collect();
        if !flags.is_empty() {
            messages.note(format_args!("Read it back with: {}", flags.join(" ")));
        }
        Ok(())
    }

    /// The target, unless it is CSV in a layout that the data will settle.
    fn target(&self, path: Option<&Path>) -> Result<Option<Target>, Failure> {
        let is_csv =
            path.and_then(Path::extension).is_some_and(|it| it.eq_ignore_ascii_case("csv"));
        let name = self.path.display();
        let problem = match (self.to, path.and_then(Target::from_path)) {
            (Some(to), implied)
                if implied.is_some_and(|it| it != to) || (is_csv && !to.is_csv()) =>
            {
                format!("--to {to} does not suit the extension of -o {name}")
            }
            (_, None) if path.is_some_and(has_foreign_extension) => {
                format!("-o {name}: convert writes .bkt, .dat, .arff and .csv")
            }
            (None, None) if path.is_some() && !is_csv => {
                format!("-o {name} names no format; use .bkt, .dat, .arff or .csv, or give --to")
            }
            (Some(Target::Snapshot), _) if path.is_none() && io::stdout().is_terminal() => {
                "a snapshot is not text; give -o FILE.bkt".to_owned()
            }
            (to, implied) => return Ok(to.or(implied)),
        };
        Err(Failure::Usage(problem))
    }
}
