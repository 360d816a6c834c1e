//! Decides from a file's first rows what its layout is and what its columns mean.

mod baskets;
mod header;
mod long;
mod sample;

use std::fmt;

use self::header::Header;
pub(super) use self::long::LongColumns;
pub(super) use self::sample::{Sample, SampleRow};
use super::error::{Origin, Problem, ReadError};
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
    let is_long = match options.layout {
        Some(layout) => layout == Layout::Long,
        None => options.columns().next().is_some() || header.names_id_and_item(),
    };
    if is_long {
        return Ok(Plan {
            shape: Shape::Long(LongColumns::choose(&header, options)?),
            title_rows: header.title_rows,
            lines_before_data: header.lines_before_data,
        });
    }
    if options.layout.is_none()
        && let Some(doubt) = baskets::doubt(sample)
    {
        return Err(header.ambiguity(doubt, options));
    }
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
        }
    }
}
