//! Decides from a file's first rows what its layout is and what its columns mean.

mod advice;
mod baskets;
mod header;
mod keys;
mod long;
mod names;
mod one_hot;
mod profile;
mod rows;
mod sample;
mod table;

use std::fmt;

use self::advice::refusal;
pub(super) use self::baskets::totals_stand_out;
use self::header::Header;
pub(super) use self::keys::Keys;
pub(super) use self::long::LongColumns;
pub(crate) use self::profile::MAX_CATEGORIES;
pub(super) use self::profile::Profile;
pub(super) use self::rows::{Items, RowColumns};
pub(super) use self::sample::{Sample, SampleRow};
pub(super) use self::table::{Field, Kind, TableColumns};
use super::error::{Excerpt, Origin, Problem, ReadError};
use super::{Layout, ReadOptions};

/// The most columns in a layout that names them.
const MAX_COLUMNS: usize = 250_000;

/// How to read one file.
pub(super) struct Plan {
    pub(super) shape: Shape,
    pub(super) title_rows: usize,
    /// The lines of the titles and the header.
    pub(super) lines_before_data: u32,
}

/// A layout, with the columns that it needs.
pub(super) enum Shape {
    /// Every cell is an item.
    Baskets,
    Rows(RowColumns),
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
    let layout = match options.stated_layout() {
        Some(layout) => layout,
        None => infer(sample, options)?,
    };
    let header = match layout {
        Layout::Baskets => return plan_baskets(sample, options),
        Layout::Long => Header::find(sample, options),
        Layout::OneHot => one_hot::header(sample, options),
        Layout::Table => table_header(sample, options)?,
    };
    check_width(&header)?;
    let shape = match layout {
        Layout::Long => Shape::Long(LongColumns::choose(&header, options)?),
        Layout::OneHot => Shape::Rows(one_hot::columns(&header, options)?),
        _ => Shape::Table(TableColumns::choose(&header, options)?),
    };
    Ok(Plan::new(shape, &header))
}

/// The one layout that fits.
fn infer(sample: &Sample, options: &ReadOptions) -> Result<Layout, Problem> {
    let header = Header::find(sample, options);
    if !sample.is_words {
        check_width(&header)?;
    }
    let taken = |header: &Header<'_>| -> Result<Vec<_>, _> {
        options.columns().map(|(flag, name)| header.column(flag, name)).collect()
    };
    let answers = one_hot::header(sample, options);
    if !header.names_id_and_item() && one_hot::is_plainly_one_hot(&answers, &taken(&answers)?) {
        return Ok(Layout::OneHot);
    }
    if has_plain_lists(sample, &header, options) {
        return Ok(Layout::Baskets);
    }
    if header.names_id_and_item() {
        return Ok(Layout::Long);
    }
    let above_baskets = baskets::header(sample, options);
    let untimed = ReadOptions { needs_time: false, ..options.clone() };
    let doubt = match baskets::columns(sample, &above_baskets, &untimed) {
        Ok(columns) => baskets::doubt(sample, &above_baskets, &columns),
        Err(_) => Some("this may be a table or a long file"),
    };
    let may_be_table = doubt.is_some() || (sample.is_words && !sample.is_fimi);
    if may_be_table
        && let Ok(header) = table_header(sample, options)
        && profile::is_plainly_table(&header, &taken(&header)?)
    {
        return Ok(Layout::Table);
    }
    doubt.map_or(Ok(Layout::Baskets), |doubt| Err(refusal(&header, doubt, options)))
}

fn has_plain_lists(sample: &Sample, header: &Header<'_>, options: &ReadOptions) -> bool {
    let is_plain = |column| rows::is_plainly_listed(header, column);
    !sample.is_words && rows::list_column(header, options).is_some_and(is_plain)
}

fn check_width(header: &Header<'_>) -> Result<(), Problem> {
    if header.names.len() > MAX_COLUMNS {
        return Err(Problem::TooMany(MAX_COLUMNS, "columns"));
    }
    Ok(())
}

/// The header of a table, which has none if its first row is like the others.
fn table_header<'a>(sample: &'a Sample, options: &ReadOptions) -> Result<Header<'a>, Problem> {
    let header = Header::find(sample, options);
    if options.no_header || sample.has_names || !profile::is_data(&header) {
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
    let header = Header::find(sample, options);
    if options.item.is_some()
        || options.split.is_some()
        || has_plain_lists(sample, &header, options)
    {
        // Under a header of one name, the mark between items is taken for the delimiter.
        let is_cut = |row: &SampleRow| row.cells.len() > 1;
        let is_marked = |row: &SampleRow| {
            options.split.is_none_or(|mark| row.values().any(|cell| cell.contains(mark)))
        };
        let is_split_already = header.names.len() == 1
            && (!sample.is_words || options.split == Some(' '))
            && header.data.iter().any(is_cut)
            && !header.data.iter().any(is_marked);
        let columns = if is_split_already { RowColumns::flagged } else { RowColumns::listed };
        return Ok(Plan::new(Shape::Rows(columns(&header, options)?), &header));
    }
    let header = baskets::header(sample, options);
    let columns = baskets::columns(sample, &header, options)?;
    let is_plain = matches!(&columns.items, Items::Cells { except } if except.is_empty());
    let shape = if is_plain && !header.is_in_file { Shape::Baskets } else { Shape::Rows(columns) };
    Ok(Plan::new(shape, &header))
}

impl Plan {
    fn new(shape: Shape, header: &Header<'_>) -> Self {
        Self { shape, title_rows: header.title_rows, lines_before_data: header.lines_before_data }
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.shape {
            Shape::Baskets => write!(f, "{} layout", Layout::Baskets),
            Shape::Rows(columns) => columns.fmt(f),
            Shape::Long(columns) => write!(f, "{} layout: {columns}", Layout::Long),
            Shape::Table(columns) => write!(f, "{} layout with {columns}", Layout::Table),
        }
    }
}
