//! WEKA's ARFF, dense and sparse: a table whose columns are declared.

mod header;
mod rows;
mod tokens;

use self::header::{Attribute, Type};
use self::rows::{Rows, Target};
use super::error::{Excerpt, Problem, ReadError};
use super::pipeline::Source;
use super::plan::{self, Items, Kind, Plan, RowColumns, Sample, SampleRow, Shape};
use super::text::Text;
use super::{Layout, ReadOptions};

/// How far to look for the end of the comments at the top.
const MAX_COMMENTS: usize = 1 << 20;

/// Whether a text declares a relation or an attribute.
pub(super) fn is_arff(text: &mut Text) -> Result<bool, Problem> {
    let is_comment = |line: &[u8]| matches!(line.trim_ascii(), [] | [b'%', ..]);
    while text.head.len() < MAX_COMMENTS && text.lines().all(is_comment) && text.read_more()? {}
    let declares = |line: &[u8], keyword: &[u8]| {
        let first = line.trim_ascii().split(u8::is_ascii_whitespace).next();
        first.is_some_and(|word| word.eq_ignore_ascii_case(keyword))
    };
    let mut statements = text.lines().filter(|line| !is_comment(line)).take(10);
    Ok(statements.any(|line| declares(line, b"@relation") || declares(line, b"@attribute")))
}

/// Reads the header, and gives the plan for the rows that follow it.
pub(super) fn open(
    mut text: Text,
    options: &ReadOptions,
    block_size: usize,
) -> Result<(Plan, impl Source + use<>), ReadError> {
    options.refuse_for("ARFF").map_err(|why| why.in_file(&text.name))?;
    let (attributes, lines) = header::read(&mut text)?;
    let is_plain = options.stated_layout().is_none() && options.columns().next().is_none();
    let is_absent_or_one = |own: &Attribute| own.is_flag() && own.omitted() == b"0";
    let (plan, target) =
        if is_plain && !options.needs_time && attributes.iter().all(is_absent_or_one) {
            (Plan { shape: Shape::Baskets, title_rows: 0, lines_before_data: lines }, Target::Items)
        } else {
            let plan = plan_columns(&attributes, &text.name, options)?;
            // A table would skip a row of empty cells, and other layouts would take `?` for an item.
            let missing: &[u8] = if matches!(plan.shape, Shape::Table(_)) { b"?" } else { b"" };
            (plan, Target::Cells { missing })
        };
    Ok((plan, text.parse_with(Rows { attributes, target, omitted: 0 }, lines, block_size)))
}

/// Plans as for any file with this header, but with declarations in place of a look at the rows.
fn plan_columns(
    attributes: &[Attribute],
    file: &str,
    given: &ReadOptions,
) -> Result<Plan, ReadError> {
    let mut options = ReadOptions { decimal: Some('.'), ..given.clone() };
    let mut dates = (1..).zip(attributes).filter(|(_, own)| matches!(own.kind, Type::Date(_)));
    if let (Some((column, _)), None) = (dates.next(), dates.next())
        && options.needs_time
        && options.time.is_empty()
    {
        options.time.push(format!("{column}"));
    }
    let plan_as = |layout| {
        let cells = attributes.iter().map(|own| own.name.clone()).collect();
        let sample = Sample::of(vec![SampleRow { cells, lines: 0..1 }]);
        let options = ReadOptions { layout: Some(layout), ..options.clone() };
        plan::choose(sample, file, &options).map(|plan| plan.expect("the sample has a row"))
    };
    let has_only_flags = |plan: &Plan| match &plan.shape {
        Shape::Rows(RowColumns { items: Items::Answers { columns, .. }, .. }) => {
            columns.iter().all(|&(column, _)| attributes[column].is_flag())
        }
        _ => false,
    };
    let mut plan = match options.stated_layout() {
        Some(layout) => plan_as(layout)?,
        None => plan_as(Layout::OneHot)
            .ok()
            .filter(has_only_flags)
            .map_or_else(|| plan_as(Layout::Table), Ok)?,
    };
    match &mut plan.shape {
        Shape::Baskets => {}
        Shape::Long(columns) => columns.keys.names.keep_all_rows(),
        Shape::Rows(columns) => {
            columns.keys.names.keep_all_rows();
            if let Items::Answers { counts_empty_rows, .. } = &mut columns.items {
                *counts_empty_rows = true;
            }
        }
        Shape::Table(columns) => {
            columns.names.keep_all_rows();
            for field in columns.fields.iter_mut().filter(|field| field.kind == Kind::Open) {
                let is_numeric = matches!(attributes[field.column].kind, Type::Numeric);
                field.kind = if is_numeric { Kind::Numeric } else { Kind::Categorical };
            }
        }
    }
    Ok(plan)
}

/// What can be wrong with an ARFF file.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("the quote that opens {0} is not closed on its line")]
    OpenQuote(Excerpt),
    #[error("expected @relation, @attribute or a % comment, and then @data, but found {0}")]
    NoDeclaration(Excerpt),
    #[error(
        "{0} is not numeric, string, date or a list in braces; a name with spaces needs quotes"
    )]
    UnknownType(Excerpt),
    #[error("a relational attribute holds a table in each row; flatten it in WEKA first")]
    Relational,
    #[error("two attributes are named {0}; rename one")]
    Twins(Excerpt),
    #[error("{0} is not among the values that the attribute declares")]
    Undeclared(Excerpt),
    #[error("the index {0} is out of place: indexes rise within a row, from 0 to {1}")]
    Index(Excerpt, usize),
    #[error("the row has the weight {0}, but every row counts once; repeat it or drop the weight")]
    Weight(Excerpt),
}

impl From<Fault> for ReadError {
    fn from(fault: Fault) -> Self {
        Problem::from(fault).into()
    }
}
