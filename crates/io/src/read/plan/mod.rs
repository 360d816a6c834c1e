//! Decides from a file's first rows what its layout is and what its columns mean.

mod baskets;
mod header;
mod long;
mod names;
mod profile;
mod sample;
mod table;

use std::fmt;

use self::header::Header;
pub(super) use self::long::LongColumns;
pub(super) use self::profile::Profile;
pub(super) use self::sample::{Sample, SampleRow};
pub(super) use self::table::{Field, Kind, TableColumns};
use super::error::{Excerpt, Origin, Problem, ReadError};
use super::{Layout, ReadOptions};

/// How to read one file.
pub(super) struct Plan {
    pub(super) shape: Shape,
    pub(super) title_rows: usize,
    /// The lines of the titles and the header.
    pub(super) lines_before_data: u32,
}

/// A layout, with the columns that it needs.
pub(super) enum Shape {
    Baskets,
    Long(LongColumns),
    Table(TableColumns),
}

/// The plan for the file that begins with `sample`, unless it has no rows.
pub(super) fn choose(
    mut sample: Sample,
    file: &str,
    options: &ReadOptions,
) -> Result<Option<Plan>, ReadError> {
    // A fault that cut the sample short is the real cause of any doubt about it.
    let fault = sample.fault.take().map(|fault| fault.in_batch(Origin { file, line: 1 }));
    if sample.rows.is_empty() {
        return fault.map_or(Ok(None), Err);
    }
    plan(&sample, options).map(Some).map_err(|doubt| fault.unwrap_or_else(|| doubt.in_file(file)))
}

fn plan(sample: &Sample, options: &ReadOptions) -> Result<Plan, Problem> {
    let header = Header::find(sample, options);
    let layout = match options.stated_layout() {
        Some(layout) => layout,
        None => infer(sample, &header, options)?,
    };
    let (shape, header) = match layout {
        Layout::Baskets => return plan_baskets(sample, options),
        Layout::Long => (Shape::Long(LongColumns::choose(&header, options)?), header),
        Layout::Table => {
            let header = table_header(sample, options)?;
            (Shape::Table(TableColumns::choose(&header, options)?), header)
        }
    };
    Ok(Plan { shape, title_rows: header.title_rows, lines_before_data: header.lines_before_data })
}

/// The one layout that fits.
fn infer(sample: &Sample, header: &Header<'_>, options: &ReadOptions) -> Result<Layout, Problem> {
    if header.names_id_and_item() {
        return Ok(Layout::Long);
    }
    let has_columns = options.columns().next().is_some();
    let doubt =
        baskets::doubt(sample).or(has_columns.then_some("this may be a table or a long file"));
    let may_be_table = doubt.is_some() || (sample.is_words && !sample.is_fimi);
    if may_be_table && let Ok(header) = table_header(sample, options) {
        let taken = options.columns().map(|(flag, name)| header.column(flag, name));
        if profile::is_plainly_table(&header, &taken.collect::<Result<Vec<_>, _>>()?) {
            return Ok(Layout::Table);
        }
    }
    doubt.map_or(Ok(Layout::Baskets), |doubt| Err(header.ambiguity(doubt, options)))
}

/// The header of a table, which has none if its first row is like the others.
fn table_header<'a>(sample: &'a Sample, options: &ReadOptions) -> Result<Header<'a>, Problem> {
    let header = Header::find(sample, options);
    if options.no_header || !profile::is_data(&header) {
        return Ok(header);
    }
    if let ([title], [_, _]) = (&sample.rows[..header.title_rows], &header.names[..])
        && let [name] = &title.cells[..]
        && header.names.iter().all(|part| part.parse::<i64>().is_ok())
    {
        return Err(Problem::SplitNumbers(Excerpt::new(name)));
    }
    Ok(Header::below(sample, header.title_rows, false))
}

fn plan_baskets(sample: &Sample, options: &ReadOptions) -> Result<Plan, Problem> {
    if options.needs_time {
        return Err(Problem::NoTimes);
    }
    let title_rows = baskets::titles(sample);
    let lines_before_data = sample.rows[title_rows].lines.start;
    Ok(Plan { shape: Shape::Baskets, title_rows, lines_before_data })
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.shape {
            Shape::Baskets => write!(f, "{} layout", Layout::Baskets),
            Shape::Long(columns) => write!(f, "{} layout: {columns}", Layout::Long),
            Shape::Table(columns) => write!(f, "{} layout with {columns}", Layout::Table),
        }
    }
}
