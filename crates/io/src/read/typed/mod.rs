//! Tables whose cells have types, wherever they are kept. Their values are spelled as text, so
//! the layouts and their inference are those of a text file.

mod batches;
mod lists;
mod value;

pub(super) use self::batches::Cells;
use self::batches::{Arrangement, Batches};
pub(super) use self::value::{DAY, MICROSECOND, MILLISECOND, Value};
use super::Loader;
use super::error::{Problem, ReadError};
use super::plan::{self, Items, Sample, SampleRow, Shape};

/// How much of a table is looked at to decide how to read it.
const SAMPLE_CELLS: usize = 8 << 10;
const MIN_SAMPLE_ROWS: usize = 100;

/// Columns of typed cells.
pub(super) trait Table: Send {
    /// What the account of the reading calls it.
    fn describe(&self) -> String;

    fn columns(&self) -> Vec<Column>;

    /// The number of rows in each of the stretches that it is stored in.
    fn parts(&self) -> Vec<usize>;

    /// A cursor at the top of one column of one part.
    fn cursor(&self, part: usize, column: usize) -> Result<Box<dyn Cursor>, Problem>;
}

#[derive(Clone, Default)]
pub(super) struct Column {
    /// Absent where the header, if there is one, is among the cells.
    pub(super) name: Option<String>,
    pub(super) is_list: bool,
    /// Whether it is known to hold text, even where that looks like numbers.
    pub(super) is_text: bool,
}

/// Goes down one column.
pub(super) trait Cursor: Send {
    /// Pushes exactly the next `rows` rows, or fails.
    fn read(&mut self, rows: usize, cells: &mut Cells<'_>) -> Result<(), Problem>;
}

struct Blank;

impl Cursor for Blank {
    fn read(&mut self, rows: usize, cells: &mut Cells<'_>) -> Result<(), Problem> {
        (0..rows).for_each(|_| cells.push(Value::Null));
        Ok(())
    }
}

impl Loader<'_> {
    /// Adds the transactions of a table that messages call `name`.
    pub(super) fn add_table(&mut self, name: &str, table: impl Table) -> Result<(), ReadError> {
        let (options, number) = (self.options, self.files);
        let in_file = |why: Problem| why.in_file(name);
        let columns = table.columns();
        let names: Option<Vec<_>> = columns.iter().map(|column| column.name.clone()).collect();
        let names = names.filter(|_| !options.no_header);
        let header_lines = u32::from(names.is_some());
        let mut rows = first_rows(&table, columns.len(), header_lines).map_err(in_file)?;
        if rows.is_empty() {
            return Ok(());
        }
        rows.splice(..0, names.map(|cells| SampleRow { cells, lines: 0..1 }));

        let list = lists::item_column(&columns, &rows, options).map_err(in_file)?;
        let for_lists = list.map(|list| lists::as_long(list, &mut rows, options));
        let sample = Sample { has_names: header_lines > 0, ..Sample::of(rows) };
        let drops_totals = plan::totals_stand_out(&sample);
        let plan = plan::choose(sample, name, for_lists.as_ref().unwrap_or(options))?;
        let Some(mut plan) = plan else { return Ok(()) };
        if let (Some(_), Shape::Long(long)) = (list, &mut plan.shape) {
            long.list_id = Some(columns.len());
            // An element called "total" is an item, and no row of totals.
            long.keys.names.keep_all_rows();
        }
        let mut needed =
            needed_columns(&plan.shape).unwrap_or_else(|| (0..columns.len()).collect());
        needed.retain(|&column| column < columns.len());
        needed.sort_unstable();
        needed.dedup();
        if let Some(&other) = needed.iter().find(|&&it| columns[it].is_list && Some(it) != list) {
            return Err(in_file(Problem::ListIsNoItem(lists::listing(&columns, &[other]))));
        }

        self.reading.has_text_items |=
            item_columns(&plan.shape, &needed).iter().any(|&it| columns[it].is_text);
        let manner = if list.is_some() { " with a basket in each list" } else { "" };
        self.reading.add_file(format!("{}{manner}, {plan}", table.describe()), plan.title_rows);
        let skipped = plan.lines_before_data.saturating_sub(header_lines) as usize;
        let arrangement = Arrangement { needed, width: columns.len(), skipped, list, number };
        self.assembly.add(Batches::new(table, name, arrangement), &plan.shape, drops_totals)
    }
}

/// The first rows that are not blank, with lines counted from `first_line`. A list is shown by
/// its first element.
fn first_rows(
    table: &impl Table,
    width: usize,
    first_line: u32,
) -> Result<Vec<SampleRow>, Problem> {
    let wanted = (SAMPLE_CELLS / width.max(1)).max(MIN_SAMPLE_ROWS);
    let (mut sample, mut line) = (Vec::new(), first_line);
    for (part, mut rows_left) in table.parts().into_iter().enumerate().filter(|_| width > 0) {
        if sample.len() >= wanted {
            break;
        }
        // A column that cannot be read is an error only if it turns out to be needed.
        let cursors = (0..width).map(|column| match table.cursor(part, column) {
            Err(Problem::ColumnType(..)) => Ok(Box::new(Blank) as Box<dyn Cursor>),
            cursor => cursor,
        });
        let mut cursors = cursors.collect::<Result<Vec<_>, _>>()?;
        while rows_left > 0 && sample.len() < wanted {
            let (rows, mut text) = (rows_left.min(wanted), Vec::new());
            let read = cursors.iter_mut().map(|cursor| Cells::read(&mut **cursor, rows, &mut text));
            let columns = read.collect::<Result<Vec<_>, _>>()?;
            for row in 0..rows {
                let cells = columns.iter().map(|spans| {
                    let [start, end] = spans.list(row)[0].map(|place| place as usize);
                    String::from_utf8_lossy(&text[start..end]).trim().to_owned()
                });
                let cells: Vec<_> = cells.collect();
                let has_list = || columns.iter().any(|spans| spans.has_list(row));
                if cells.iter().any(|cell| !cell.is_empty()) || has_list() {
                    sample.push(SampleRow { cells, lines: line..line.saturating_add(1) });
                }
                line = line.saturating_add(1);
            }
            rows_left -= rows;
        }
    }
    Ok(sample)
}

/// Those of the `needed` columns whose cells are the names of items.
fn item_columns(shape: &Shape, needed: &[usize]) -> Vec<usize> {
    match shape {
        Shape::Long(long) => vec![long.label.unwrap_or(long.item)],
        Shape::Rows(rows) => match &rows.items {
            Items::Cells { except } => {
                needed.iter().copied().filter(|it| !except.contains(it)).collect()
            }
            Items::Listed { column, .. } => vec![*column],
            Items::Answers { .. } => Vec::new(),
        },
        Shape::Baskets => needed.to_vec(),
        Shape::Table(_) => Vec::new(),
    }
}

/// The columns that a layout looks at, unless it looks at all.
fn needed_columns(shape: &Shape) -> Option<Vec<usize>> {
    match shape {
        Shape::Long(long) => {
            let single = [Some(long.item), long.label, long.quantity.map(|(column, _)| column)];
            Some(
                long.keys
                    .id
                    .iter()
                    .chain(&long.keys.time)
                    .chain(single.iter().flatten())
                    .copied()
                    .collect(),
            )
        }
        Shape::Table(table) => {
            Some(table.fields.iter().map(|field| field.column).chain(table.time.clone()).collect())
        }
        Shape::Rows(rows) => {
            let items = match &rows.items {
                Items::Cells { .. } => return None,
                Items::Listed { column, .. } => vec![*column],
                Items::Answers { columns, .. } => columns.iter().map(|answer| answer.0).collect(),
            };
            Some([&items[..], &rows.keys.id, &rows.keys.time].concat())
        }
        Shape::Baskets => None,
    }
}
