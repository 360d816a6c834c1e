//! Where results go and in what form, settled before any input is read.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use basketry::io::{Format, Output};
use basketry::model::Results;
use basketry::{Kind, Query};

use crate::failure::Failure;
use crate::flags::Mining;
use crate::source::protect;

const DEFAULT_TABLE_ROWS: usize = 20;
/// A file with such a name would mislead if it held the default, CSV.
const FOREIGN_EXTENSIONS: [&str; 12] =
    ["json", "tsv", "parquet", "xlsx", "xls", "html", "xml", "pmml", "bkr", "gz", "zst", "zip"];

pub(crate) struct Destination {
    /// `None` is standard output.
    path: Option<PathBuf>,
    pub(crate) format: Format,
    /// Whether rows are written as they are found, and so never held.
    pub(crate) is_streamed: bool,
    table_rows: usize,
}

impl Destination {
    pub(crate) fn new(flags: &Mining, kind: Kind, query: &Query) -> Result<Self, Failure> {
        let output = &flags.output;
        let plain =
            Self::plain(output.path.as_deref(), output.format, output.rows, &flags.inputs())?;
        let format = plain.format;
        if format == Format::Fimi && (kind != Kind::Itemsets || query.is_temporal()) {
            let problem =
                "fimi has no place for a rule, a mediator or a period: use --format csv or jsonl";
            return Err(Failure::Usage(problem.to_owned()));
        }
        if format == Format::Pmml && kind == Kind::Indirect {
            let problem = "pmml has no place for a mediator: use --format csv, jsonl or parquet";
            return Err(Failure::Usage(problem.to_owned()));
        }
        if matches!(format, Format::Fimi | Format::Count) && !output.measures.is_empty() {
            return Err(Failure::Usage(format!("--format {format} has no place for --measures")));
        }
        if format == Format::Bkr && flags.is_negative() {
            let problem = "bkr holds rules to recommend by, and --negative finds what to avoid: use another --format";
            return Err(Failure::Usage(problem.to_owned()));
        }
        if format == Format::Bkr && kind != Kind::Rules {
            let problem = "bkr holds only rules: use `basketry rules`, or another --format";
            return Err(Failure::Usage(problem.to_owned()));
        }
        let is_streamed = match format {
            Format::Table
            | Format::Count
            | Format::Parquet
            | Format::Pmml
            | Format::Html
            | Format::Bkr => false,
            Format::Csv | Format::Jsonl => !query.is_sorted(),
            Format::Fimi => !query.is_sorted() || output.sort.is_none(),
        };
        Ok(Self { is_streamed, ..plain })
    }

    /// What `-o`, `--format` and `--rows` ask for, whatever the results are.
    pub(crate) fn plain(
        path: Option<&Path>,
        format: Option<Format>,
        rows: Option<usize>,
        inputs: &[PathBuf],
    ) -> Result<Self, Failure> {
        let path = path.filter(|&path| path != "-");
        let format = match (format, path) {
            (Some(format), _) => format,
            (None, Some(path)) => format_of(path)?,
            (None, None) if rows.is_some() || io::stdout().is_terminal() => Format::Table,
            (None, None) => Format::Csv,
        };
        let is_binary = matches!(format, Format::Parquet | Format::Bkr);
        if is_binary && path.is_none() && io::stdout().is_terminal() {
            return Err(Failure::Usage(format!("{format} is not for a terminal: give -o FILE")));
        }
        if format != Format::Table && rows.is_some() {
            return Err(Failure::Usage(format!("--rows applies to --format table, not {format}")));
        }
        path.map_or(Ok(()), |path| check_file(path, inputs))?;
        let table_rows = rows.unwrap_or(DEFAULT_TABLE_ROWS);
        Ok(Self { path: path.map(Path::to_owned), format, is_streamed: false, table_rows })
    }

    pub(crate) fn write(&self, results: &Results) -> Result<(), Failure> {
        replace(self.path(), |output| match self.format {
            Format::Table => {
                let size =
                    self.path.is_none().then(|| terminal_size::terminal_size_of(io::stdout()));
                let width = size.flatten().map(|(width, _)| width.0);
                basketry::io::write_table(results, self.table_rows, width, output)
            }
            format => basketry::io::write(results, format, output),
        })
    }

    /// The file that results go to, unless it is standard output.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(crate) fn failure(&self, error: io::Error) -> Failure {
        Failure::write(self.path(), error)
    }
}

/// Finds out now, and not after a long run, whether a regular file can and should be written.
pub(crate) fn check_file(path: &Path, inputs: &[PathBuf]) -> Result<(), Failure> {
    // Opening and closing a pipe would end its reader's input.
    if path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir()) {
        return Ok(());
    }
    protect(inputs, path)?;
    open(Some(path)).map(drop)
}

/// Opens a file or, without one, standard output.
pub(crate) fn open(path: Option<&Path>) -> Result<Output, Failure> {
    let output = path.map_or_else(|| Ok(Output::stdout()), Output::create);
    output.map_err(|error| Failure::write(path, error))
}

/// Opens the output, lets `write` fill it, and puts it in place.
pub(crate) fn replace(
    path: Option<&Path>,
    write: impl FnOnce(&mut Output) -> io::Result<()>,
) -> Result<(), Failure> {
    let _span = tracing::info_span!("write").entered();
    let mut output = open(path)?;
    write(&mut output).and_then(|()| output.commit()).map_err(|error| Failure::write(path, error))
}

fn format_of(path: &Path) -> Result<Format, Failure> {
    match Format::from_path(path) {
        Some(format) => Ok(format),
        None if has_foreign_extension(path) => Err(Failure::Usage(format!(
            "-o {}: that is not a format basketry writes. Use .csv, .jsonl, .html, .parquet, .pmml, .bkr or .fimi, or give --format",
            path.display()
        ))),
        None => Ok(Format::Csv),
    }
}

pub(crate) fn has_foreign_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    FOREIGN_EXTENSIONS.iter().any(|name| extension.eq_ignore_ascii_case(name))
}
